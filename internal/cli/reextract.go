package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/options"
	"github.com/fetchmill/fetchmill/internal/tiers"
	"github.com/fetchmill/fetchmill/jobs"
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
	return `It runs today's extractor over stored bytes, with no request, and rewrites pages in place. Each keeps the --extractor, --selector and --drop that it has, but for those that you give, and its refreshes go on with them. Scans are read with the --ocr-lang given here.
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
		return errors.Join(err, c.report(counts))
	})
}

// reextract runs the extractor in this process.
func (a *app) reextract(ctx context.Context, cl *operator.Client, r operator.Reextraction, scans jobs.Scans) (operator.ReextractCounts, error) {
	ladder := tiers.New(tiers.Config{CacheDir: cacheDir(), Log: a.log})
	defer ladder.Close()
	r.ReadFields, r.ExtractorVersion = ladder.ReadFields, extract.Version
	r.Extract = func(ctx context.Context, response *fetch.Response, how jobs.Extraction) fetch.Result {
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
	given := jobs.Defaults()
	given.Extraction, given.Scraping = jobs.Extraction(c.Extraction), jobs.Scraping(c.Scraping)
	if len(given.Fields) > 0 && c.Batch == "" {
		return r, wrongUsage("--field needs --batch: fields belong to a batch's jobs")
	}
	named := slices.Clone(a.given)
	if a.gave("extractor") {
		named = append(named, "selector") // which would overrule it
	}
	r.Extraction, r.Scraping = options.Pick(given, named...), given.Scraping
	return r, given.Check()
}

func (c *reextractCommand) report(counts operator.ReextractCounts) error {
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
