package cli

import (
	"context"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/fetchmill/fetchmill/internal/client"
	"github.com/fetchmill/fetchmill/internal/export"
)

type exportCommand struct {
	Options      export.Options `embed:""`
	ChangedSince moment         `group:"Filters" placeholder:"TIME" help:"Only what came, changed or went after this time, or in this long, such as 2026-05-01T09:00Z or 24h."`
}

func (*exportCommand) Help() string {
	return `Examples:

    fetchmill export --batch docs > docs.jsonl
    fetchmill export --site example.org --drop-duplicates --out pages.parquet
    fetchmill export --format markdown --where "lang = 'en'" --out corpus
    fetchmill export --format chunks --batch docs --changed-since 24h`
}

func (c *exportCommand) Run(ctx context.Context, a *app) error {
	c.Options.ChangedSince = c.ChangedSince.Time
	if err := c.Options.Check(); err != nil {
		return wrongUsage("%w", err)
	}
	format := c.Options.ChosenFormat()
	if (format == export.Parquet || format == export.WARC) && c.Options.ToStdout() && term.IsTerminal(int(os.Stdout.Fd())) {
		return wrongUsage("--format %s is not for a terminal; name a file with --out", format)
	}
	return a.withClient(ctx, func(cl *client.Client) error {
		summary, err := export.Run(ctx, cl.Store, c.Options, os.Stdout)
		if err == nil {
			reportExport(summary)
		}
		return err
	})
}

func reportExport(s export.Summary) {
	line := "Exported " + count(s.Pages, "page")
	if s.Chunks > 0 {
		line += " in " + count(s.Chunks, "chunk")
	}
	if s.Deleted > 0 {
		line += ", and " + count(s.Deleted, "delete")
	}
	if s.Duplicates > 0 {
		line += "; dropped " + count(s.Duplicates, "duplicate")
	}
	note("%s. To follow on from here: --changed-since %s", line, s.Watermark.UTC().Format(time.RFC3339Nano))
	if s.WithoutBytes > 0 {
		note("The origin's bytes were pruned for %s, so the WARC has only the Markdown there.", count(s.WithoutBytes, "page"))
	}
}
