package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

type getCommand struct {
	URL        string   `arg:"" help:"A URL as it was submitted, or as it ended after redirects."`
	At         timeFlag `placeholder:"TIME" help:"What it said then: a time such as 2026-05-01T09:30Z, or an age such as 7d."`
	Raw        bool     `xor:"form" help:"Print the bytes that the origin sent."`
	Diff       bool     `xor:"form" help:"Print its last change or, with --at, all that has changed since."`
	Screenshot bool     `xor:"form" help:"Print the PNG that enqueue --screenshot has kept."`
	JSON       bool     `xor:"form" help:"Print its row of pages as a JSON object."`
}

func (*getCommand) Help() string {
	return `It prints stored Markdown, and makes no request.

Examples:

    fetchmill get https://example.org/pricing
    fetchmill get https://example.org/pricing --at 2026-05-01 --diff
    fetchmill get https://example.org/report.pdf --raw > report.pdf`
}

// lookup is a question about one URL.
type lookup struct {
	*operator.Client
	app *app
	url jobs.URL
	// at is zero for the present.
	at time.Time
}

// foundPage is a page and, for a moment in the past, the checks on either side of it.
type foundPage struct {
	operator.Page
	Before *operator.Visit `json:"check_before,omitempty"`
	After  *operator.Visit `json:"check_after,omitempty"`
}

// errNoPage says that a URL has never had a page, or had none yet.
var errNoPage = errors.New("no page is stored")

func (c *getCommand) Run(ctx context.Context, a *app) error {
	u, failure := jobs.ParseURL(c.URL)
	if failure != nil {
		return wrongUsage("%w", failure)
	}
	return a.withClient(ctx, func(cl *operator.Client) error {
		u, err := cl.Store.Corpus.StoredUnder(ctx, u)
		if err != nil {
			return err
		}
		l := lookup{cl, a, u, c.At.Time}
		found, err := l.find(ctx)
		switch {
		case c.Raw && errors.Is(err, errNoPage):
			visit, lacking := cl.Store.Corpus.LastBytes(ctx, u, cmp.Or(l.at, endOfTime))
			if lacking != nil {
				return err
			}
			return l.printBytes(ctx, visit)
		case err != nil:
			return err
		case c.JSON:
			return printJSON(found)
		case c.Raw:
			return l.printBytes(ctx, found.Visit)
		case c.Screenshot:
			return l.printScreenshot(ctx, found.Visit)
		case c.Diff:
			return l.printDiff(ctx, found.Page)
		default:
			notePartial(found.Row)
			return printDocument(strings.TrimSuffix(found.Markdown, "\n") + "\n")
		}
	})
}

func notePartial(page fetchmill.Page) {
	if page.PartialReason == nil {
		return
	}
	line := fmt.Sprintf("This page is partial (%s): %s.", *page.PartialReason, jobs.ExplainPartial(*page.PartialReason))
	if page.KeptShare != nil {
		line += fmt.Sprintf(" Its Markdown has %.0f%% of the visible words that were fetched.", 100**page.KeptShare)
	}
	note("%s", line)
}

var endOfTime = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

func (l lookup) find(ctx context.Context) (found foundPage, err error) {
	if l.at.IsZero() {
		if found.Page, err = l.Store.Corpus.Page(ctx, l.url); !errors.Is(err, fetchmill.ErrNotFound) {
			return found, err
		}
	}
	if found.Before, found.After, err = l.Store.Corpus.VisitsAround(ctx, l.url, cmp.Or(l.at, endOfTime)); err != nil {
		return found, err
	}
	switch before, after := found.Before, found.After; {
	case before == nil && after == nil:
		return found, l.explainAbsence(ctx)
	case before == nil:
		return found, fmt.Errorf("%w for %s at %s; its first is of %s", errNoPage, l.url, stamp(l.at), stamp(after.At))
	case before.Version == 0:
		return found, l.explainGone(ctx, *before)
	case after == nil:
		note("As checked at %s. It has not been checked since.", stamp(before.At))
	case after.Version == before.Version:
		note("As checked at %s. The next check, at %s, found the same.", stamp(before.At), stamp(after.At))
	case after.Version == 0:
		note("As checked at %s. The next check, at %s, found it gone.", stamp(before.At), stamp(after.At))
	default:
		note("As checked at %s. The next check, at %s, found it changed.", stamp(before.At), stamp(after.At))
	}
	found.Page, err = l.Store.Corpus.PageAt(ctx, l.url, found.Before.Version, found.Before.At)
	return found, err
}

// stamp rounds up, so that --at with the time that it prints finds that check.
func stamp(at time.Time) string {
	return at.Add(time.Millisecond - 1).UTC().Format("2006-01-02T15:04:05.000Z")
}

func (l lookup) explainGone(ctx context.Context, check operator.Visit) error {
	history, err := l.Store.Corpus.History(ctx, l.url)
	if err != nil {
		return err
	}
	advice := ""
	for _, period := range history {
		if period.Version != 0 && period.To.Before(check.At) {
			advice = "; to read what it said before: " + l.app.command("get", string(l.url), "--at", stamp(period.To))
		}
	}
	return fmt.Errorf("%s was gone (%d) at %s%s", l.url, check.Status, stamp(check.At), advice)
}

func (l lookup) explainAbsence(ctx context.Context) error {
	if blocked, err := l.Store.Eraser.Blocked(ctx, l.url); err != nil || blocked {
		return cmp.Or(err, fmt.Errorf("%w for %s: `fetchmill delete --block` has blocked it or its site, until `--unblock`", errNoPage, l.url))
	}
	job, err := l.Store.Reports.LastJob(ctx, l.url)
	switch {
	case errors.Is(err, fetchmill.ErrNotFound):
		return fmt.Errorf("%w for %s; to fetch it: %s", errNoPage, l.url, l.app.command("enqueue", string(l.url)))
	case err != nil:
		return err
	case job.State == jobs.Failed:
		return fmt.Errorf("%w for %s: its job in batch %s failed with %s: %s", errNoPage, l.url, job.Batch, job.Error, job.Message)
	default:
		return fmt.Errorf("%w for %s: its job in batch %s is %s", errNoPage, l.url, job.Batch, job.State)
	}
}

func (l lookup) printBytes(ctx context.Context, visit operator.VisitID) error {
	response, err := l.Store.Corpus.Response(ctx, visit)
	if errors.Is(err, operator.ErrNoBytes) && !errors.Is(err, operator.ErrLostBytes) {
		return fmt.Errorf("%w any more: they were pruned", err)
	} else if err != nil {
		return err
	}
	if !response.Body.Complete {
		note("This is only the start of the body, which was cut at --max-bytes.")
	}
	return printDocument(string(response.Body.Bytes))
}

func (l lookup) printScreenshot(ctx context.Context, visit operator.VisitID) error {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		return wrongUsage("--screenshot prints a PNG; send it to a file, as with > page.png")
	}
	picture, err := l.Store.Corpus.Screenshot(ctx, visit)
	if errors.Is(err, fetchmill.ErrNotFound) {
		again := l.app.command("enqueue", "--screenshot", "page", string(l.url))
		return fmt.Errorf("no screenshot is stored for %s: none was taken, or it was pruned; to take one: %s", l.url, again)
	} else if err != nil {
		return err
	}
	return printDocument(string(picture))
}

func (l lookup) printDiff(ctx context.Context, found operator.Page) error {
	old, current, err := l.ToCompare(ctx, found, !l.at.IsZero())
	if errors.Is(err, fetchmill.ErrNotFound) {
		note("There is no other version to compare it with.")
		return nil
	} else if err != nil {
		return err
	}
	diff := operator.Diff(old.Row, current.Row)
	if diff == "" {
		note("The Markdown is the same.")
	}
	return printDocument(diff)
}

// printDocument writes exact bytes to a file or a pipe, and to a terminal nothing that it would obey.
func printDocument(text string) error {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		text = printable(strings.ReplaceAll(text, "\r\n", "\n"))
	}
	_, err := os.Stdout.WriteString(text)
	return err
}
