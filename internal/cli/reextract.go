package cli

import (
	"context"
	"errors"
	"time"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/tiers"
)

type reextractCommand struct {
	URLs       []string        `arg:"" optional:"" name:"url" help:"Only these URLs."`
	Batch      string          `placeholder:"NAME" help:"Only the URLs of this batch."`
	Site       jobs.Site       `placeholder:"SITE" help:"Only the URLs of this site."`
	Outdated   bool            `help:"Only what an older extractor wrote."`
	History    bool            `help:"Earlier versions too, so that their diffs show no change of extractor."`
	Extraction extractionFlags `embed:""`
	Scans      scansFlags      `embed:""`
	Scraping   scrapingFlags   `embed:""`
	JSON       bool            `help:"Print the counts as a JSON object."`
}

func (*reextractCommand) Help() string {
	return `It runs today's extractor over stored bytes, with no request, and rewrites pages in place. Each keeps the --extractor and --selector that it was fetched with, unless you give one. Scans are read with the --ocr-lang given here.
It also fills in jobs.fields. With --batch, --field replaces that batch's fields, for its refreshes too.

Examples:

    fetchmill reextract --outdated
    fetchmill reextract --batch docs --selector main
    fetchmill reextract --batch shop --field price=.price`
}

func (c *reextractCommand) Run(ctx context.Context, a *app) error {
	r, err := c.reextraction(a)
	if err != nil {
		return err
	}
	return a.withClient(ctx, func(cl *operator.Client) error {
		counts, err := a.reextract(ctx, cl, r, jobs.Scans(c.Scans))
		if err != nil && counts.Total() == 0 {
			return err
		}
		return errors.Join(err, c.report(r, counts))
	})
}

// reextract runs the extractor in this process.
func (a *app) reextract(ctx context.Context, cl *operator.Client, r operator.Reextraction, scans jobs.Scans) (operator.ReextractCounts, error) {
	ladder := tiers.New(tiers.Config{CacheDir: cacheDir(), Log: a.log})
	defer ladder.Close()
	r.ReadFields, r.ExtractorVersion = ladder.ReadFields, extract.Version
	r.Extract = func(ctx context.Context, response *jobs.Response, how jobs.Extraction) jobs.Result {
		return ladder.Read(ctx, response, how, scans)
	}
	return cl.Reextract(ctx, r)
}

func (c *reextractCommand) reextraction(a *app) (operator.Reextraction, error) {
	const progressEvery = 5 * time.Second
	r := operator.Reextraction{Site: c.Site, Batch: c.Batch, Outdated: c.Outdated, History: c.History, OnLost: noteLost}
	shownAt := time.Now()
	r.OnProgress = func(counts operator.ReextractCounts) {
		if time.Since(shownAt) > progressEvery {
			note("%s read so far", count(counts.Total(), "page"))
			shownAt = time.Now()
		}
	}
	for _, input := range c.URLs {
		u, failure := jobs.ParseURL(input)
		if failure != nil {
			return r, wrongUsage("%q: %w; a batch is named with --batch", input, failure)
		}
		r.URLs = append(r.URLs, u)
	}
	options := jobs.Defaults()
	if options.Extraction = jobs.Extraction(c.Extraction); a.gave("extractor", "selector", "drop") {
		r.Extraction = &options.Extraction
	}
	if options.Scraping = jobs.Scraping(c.Scraping); len(options.Fields) > 0 && c.Batch == "" {
		return r, wrongUsage("--field needs --batch: fields belong to a batch's jobs")
	}
	r.Scraping = options.Scraping
	return r, options.Check()
}

func (c *reextractCommand) report(r operator.Reextraction, counts operator.ReextractCounts) error {
	if r.Extraction != nil && counts.Changed > 0 {
		note("Give the next --refresh the same --extractor and --selector, or it changes these pages back.")
	}
	if c.JSON {
		return printJSON(counts)
	}
	say("Read %s again: %s changed, %s the same.", count(counts.Total(), "page"), number(counts.Changed), number(counts.Same))
	if counts.Fields > 0 {
		say("Filled in the fields of %s.", count(counts.Fields, "job"))
	}
	if counts.NoBytes > 0 {
		say("Left %s alone whose bytes were pruned.", count(counts.NoBytes, "page"))
	}
	if counts.Lost > 0 {
		say("Left %s alone whose bytes the bucket has lost.", count(counts.Lost, "page"))
	}
	if counts.NoContent > 0 {
		say("Left %s alone in which no content was found.", count(counts.NoContent, "page"))
	}
	return nil
}
