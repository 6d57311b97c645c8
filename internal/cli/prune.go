package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/fetchmill/fetchmill/internal/operator"
)

type pruneCommand struct {
	Batches   []string `arg:"" optional:"" name:"batch" help:"Drop just these batches, whatever their age."`
	OlderThan string   `default:"30d" placeholder:"AGE" help:"The age from which things go, such as 12h or 90d (default: ${default})."`
	History   bool     `help:"Also drop old checks and earlier versions, with their bytes."`
	Bytes     bool     `help:"Also drop the origins' old bytes, but not those of current pages."`
	AllBytes  bool     `help:"Drop the old bytes of current pages too. Their Markdown stays, and can no longer be extracted again."`
	DryRun    bool     `short:"n" help:"Say what would go, and drop nothing."`
	JSON      bool     `help:"Print the counts as a JSON object."`
}

func (*pruneCommand) Help() string {
	return `It drops the batches that ended long ago, with their jobs. No URL ever loses its current page, and workers may run meanwhile.

Examples:

    fetchmill prune --dry-run
    fetchmill prune --older-than 90d --history
    fetchmill prune trial-run`
}

func (c *pruneCommand) Run(ctx context.Context, a *app) error {
	age, ok := parseDuration(c.OlderThan)
	if !ok {
		return wrongUsage("--older-than %q is no age such as 12h or 90d", c.OlderThan)
	}
	if len(c.Batches) > 0 && (c.History || c.Bytes || c.AllBytes || a.gave("older-than")) {
		return wrongUsage("--older-than, --history, --bytes and --all-bytes are about the whole corpus, and so take no batch")
	}
	rules := operator.PruneRules{OlderThan: age, Batches: c.Batches, History: c.History, Bytes: c.Bytes, PageBytes: c.AllBytes}
	return a.withClient(ctx, func(cl *operator.Client) error { return c.prune(ctx, cl, rules) })
}

func (c *pruneCommand) prune(ctx context.Context, cl *operator.Client, rules operator.PruneRules) error {
	plan, err := cl.PlanPrune(ctx, rules)
	if err != nil {
		return err
	}
	if c.DryRun {
		return c.report("Would drop", plan.Prunable)
	}
	dropped, err := plan.Apply(ctx)
	return errors.Join(err, c.report("Dropped", dropped))
}

func (c *pruneCommand) report(verb string, p operator.PruneCounts) error {
	if c.JSON {
		return printJSON(p)
	}
	t := newTable()
	t.row(verb + ":")
	t.row("  batches", number(len(p.Batches)), someOf(p.Batches))
	t.row("  jobs", number(p.Jobs))
	if c.History {
		t.row("  checks", number(p.Checks))
		t.row("  earlier versions", number(p.Versions))
	}
	if c.History || c.Bytes || c.AllBytes {
		t.row("  bodies", number(p.Bodies)+" ("+humanize.IBytes(uint64(p.BodyBytes))+")")
	}
	return t.Flush()
}

func someOf(names []string) string {
	const shown = 10
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + ", and more that --json lists"
	}
	return strings.Join(names, ", ")
}
