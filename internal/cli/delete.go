package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
)

// No variable may choose what is erased.
type deleteCommand struct {
	URLs    []string `arg:"" optional:"" name:"url" help:"Pages to erase, as they were submitted or as they ended after redirects."`
	Site    string   `env:"-" placeholder:"HOST" help:"Only pages of this host and its subdomains."`
	Batch   string   `env:"-" placeholder:"NAME" help:"Only URLs that this batch has. Other batches lose them too."`
	Where   string   `env:"-" placeholder:"SQL" help:"Only pages for which this condition on the view pages holds."`
	Block   bool     `env:"-" xor:"block" help:"Also refuse those URLs, or that site, from now on."`
	Unblock bool     `env:"-" xor:"block" help:"Erase nothing, and lift the blocks of these URLs or this site."`
	DryRun  bool     `short:"n" help:"Say what would go, and erase nothing."`
	Yes     bool     `env:"-" short:"y" help:"Do not ask first on a terminal."`
	JSON    bool     `help:"Print the counts as a JSON object."`
}

func (*deleteCommand) Help() string {
	return `It erases pages with their versions, checks, bytes, index entries and jobs. A page must match every filter. Workers may run meanwhile, and after an interruption the same command erases the rest.

Examples:

    fetchmill delete https://example.org/people/ada --block
    fetchmill delete --site forum.example.org --dry-run
    fetchmill delete --batch docs --where "url LIKE '%/drafts/%'"`
}

func (c *deleteCommand) Run(ctx context.Context, a *app) error {
	for flag, value := range map[string]string{"site": c.Site, "batch": c.Batch, "where": c.Where} {
		if a.gave(flag) && strings.TrimSpace(value) == "" { // an unset shell variable must not widen a delete
			return wrongUsage("--%s is empty", flag)
		}
	}
	switch {
	case len(c.URLs) == 0 && c.Site+c.Batch+strings.TrimSpace(c.Where) == "":
		return wrongUsage("say what to erase: give URLs, --site, --batch or --where")
	case c.Unblock && (c.Batch+c.Where != "" || c.DryRun):
		return wrongUsage("--unblock takes only URLs and --site; to list the blocks: %s", a.command("sql", "SELECT * FROM fetchmill.blocks"))
	case c.Unblock:
		return a.withClient(ctx, func(cl *operator.Client) error { return c.unblock(ctx, cl) })
	}
	deletion := fetchmill.Deletion{URLs: c.URLs, Site: c.Site, Batch: c.Batch, Where: c.Where, Block: c.Block, DryRun: c.DryRun}
	return a.withClient(ctx, func(cl *operator.Client) error {
		if !c.DryRun && !c.Yes && term.IsTerminal(int(os.Stdin.Fd())) {
			if err := confirmDeletion(ctx, cl, deletion); err != nil {
				return err
			}
		}
		deleted, err := cl.Delete(ctx, deletion)
		if err != nil && deleted != (fetchmill.Deleted{}) {
			say("Erased %s so far; run the same command to erase whatever is left.", describeDeleted(deleted))
		}
		if err != nil {
			return err
		}
		return c.report(deleted)
	})
}

func confirmDeletion(ctx context.Context, cl *operator.Client, deletion fetchmill.Deletion) error {
	deletion.DryRun = true
	doomed, err := cl.Delete(ctx, deletion)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Erase %s? This cannot be undone. [y/N] ", describeDeleted(doomed))
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		if slices.Contains([]string{"y", "yes"}, answer) {
			return nil
		}
	case <-ctx.Done():
	}
	return errors.New("nothing was erased")
}

func describeDeleted(d fetchmill.Deleted) string {
	return fmt.Sprintf("%s, with %s, %s and %s",
		count(d.Pages, "page"), count(d.Versions, "version"), count(d.Checks, "check"), count(d.Jobs, "job"))
}

func (c *deleteCommand) report(deleted fetchmill.Deleted) error {
	switch {
	case c.JSON:
		return printJSON(deleted)
	case c.DryRun:
		say("Would erase %s.", describeDeleted(deleted))
		return nil
	case deleted == fetchmill.Deleted{}:
		say("Nothing that is stored matches.")
		return nil
	}
	say("Erased %s.", describeDeleted(deleted))
	if c.Block {
		say("Added %s; the view fetchmill.blocks lists them.", count(deleted.Blocks, "block"))
	} else {
		say("A crawl or a call can fetch them again, unless you add --block.")
	}
	say("What remains: each URL, so that export --changed-since can send its delete; the same text under any other URL; links on other pages; " +
		"result events in NATS, for up to 7 days; and earlier exports and backups.")
	return nil
}

func (c *deleteCommand) unblock(ctx context.Context, cl *operator.Client) error {
	lifted, err := cl.Unblock(ctx, c.URLs, c.Site)
	switch {
	case err != nil:
		return err
	case c.JSON:
		return printJSON(fetchmill.Deleted{Blocks: lifted})
	}
	say("Lifted %s.", count(lifted, "block"))
	return nil
}
