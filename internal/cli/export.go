package cli

import (
	"context"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/fetchmill/fetchmill/internal/export"
	"github.com/fetchmill/fetchmill/internal/operator"
)

type exportCommand struct {
	Format       export.Format `enum:",jsonl,parquet,warc,markdown,chunks" default:"" placeholder:"FORMAT" help:"jsonl, parquet, warc, markdown or chunks (default: by the name of --out, or else jsonl)."`
	Out          string        `short:"o" placeholder:"PATH" help:"File to write, gzipped if it ends in .gz; for markdown, a folder (default: standard output)."`
	ChunkSize    int           `default:"2000" placeholder:"N" help:"Most characters in a chunk (default: ${default})."`
	ChunkOverlap int           `placeholder:"N" help:"Most characters that a chunk repeats of the previous one in its section."`
	Links        export.Links  `enum:"keep,text" default:"keep" placeholder:"MODE" help:"keep, or text to drop the targets of links and images (default: ${default})."`

	Batch          string        `group:"Filters" placeholder:"NAME" help:"Only this batch's pages, in the versions that it last saw."`
	Site           []export.Host `group:"Filters" placeholder:"HOST" help:"Only pages of this site or host, with its subdomains. Repeatable."`
	Where          string        `group:"Filters" placeholder:"SQL" help:"Only pages for which this condition on the columns of pages, and meta, holds."`
	DropDuplicates bool          `group:"Filters" help:"Of pages with the same Markdown, keep the canonical one, or else the one that has had it longest."`
	DropOptedOut   bool          `group:"Filters" help:"Drop pages whose signals opt out of AI use."`
	ChangedSince   timeFlag      `group:"Filters" placeholder:"TIME" help:"Only what came, changed or went after this time, or in this long, such as 2026-05-01T09:00Z or 24h."`
}

func (*exportCommand) Help() string {
	return `Examples:

    fetchmill export --batch docs > docs.jsonl
    fetchmill export --site example.org --drop-duplicates --out pages.parquet
    fetchmill export --format markdown --where "lang = 'en'" --out corpus
    fetchmill export --format chunks --batch docs --changed-since 24h
    fetchmill export --format chunks --links text --chunk-overlap 200 --out chunks.parquet`
}

func (c *exportCommand) Run(ctx context.Context, a *app) error {
	options := export.Options{
		Format: c.Format, Out: c.Out, ChunkSize: c.ChunkSize, ChunkOverlap: c.ChunkOverlap, Links: c.Links,
		Batch: c.Batch, Site: c.Site, ChangedSince: c.ChangedSince.Time,
		Where: c.Where, DropDuplicates: c.DropDuplicates, DropOptedOut: c.DropOptedOut, OnLost: noteLost,
	}
	if err := options.Check(); err != nil {
		return err
	}
	format := options.ChosenFormat()
	if (format == export.Parquet || format == export.WARC) && options.ToStdout() && term.IsTerminal(int(os.Stdout.Fd())) {
		return wrongUsage("--format %s is not for a terminal; name a file with --out", format)
	}
	if options.IsMisnamed() {
		note("The file is written as %s, as --format says, though its name suggests another format.", format)
	}
	return a.withClient(ctx, func(cl *operator.Client) error {
		summary, err := export.Run(ctx, cl, options, os.Stdout)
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
	if s.Lost > 0 {
		note("The bucket has lost the origin's bytes for %s, so the WARC has only the Markdown there.", count(s.Lost, "page"))
	}
	if s.WithoutBytes > 0 {
		note("The origin's bytes were pruned for %s, so the WARC has only the Markdown there.", count(s.WithoutBytes, "page"))
	}
}
