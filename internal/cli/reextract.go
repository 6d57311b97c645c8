package cli

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fetchmill/fetchmill/internal/client"
	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/tiers"
)

type reextractCommand struct {
	URLs       []string        `arg:"" optional:"" name:"url" help:"Only these URLs."`
	Batch      string          `placeholder:"NAME" help:"Only the URLs of this batch."`
	Site       jobs.Site       `placeholder:"SITE" help:"Only the URLs of this site."`
	Outdated   bool            `help:"Only what an older extractor wrote."`
	History    bool            `help:"Earlier versions too, so that their diffs show no change of extractor."`
	Extraction extractionFlags `embed:""`
	JSON       bool            `help:"Print the counts as a JSON object."`
}

func (*reextractCommand) Help() string {
	return `It runs today's extractor over stored bytes, with no request, and rewrites pages in place. Each keeps the --extractor and --selector that it was fetched with, unless you give one.

Examples:

    fetchmill reextract --outdated
    fetchmill reextract --batch docs --selector main`
}

// reextractCounts says what came of the versions.
type reextractCounts struct {
	Changed int `json:"changed"`
	Same    int `json:"same"`
	// These two keep their old text.
	NoBytes   int `json:"no_bytes"`
	NoContent int `json:"no_content"`
}

func (c reextractCounts) total() int { return c.Changed + c.Same + c.NoBytes + c.NoContent }

// reextraction is one run of the command.
type reextraction struct {
	*client.Client
	ladder *tiers.Ladder
	// how is nil if each version keeps its own.
	how *jobs.Extraction

	mu     sync.Mutex
	counts reextractCounts
}

func (c *reextractCommand) Run(ctx context.Context, a *app) error {
	filter, err := c.filter()
	if err != nil {
		return err
	}
	options := jobs.Defaults()
	options.Extraction = jobs.Extraction(c.Extraction)
	if err := completeOptions(&options); err != nil {
		return err
	}
	return a.withClient(ctx, func(cl *client.Client) error {
		if c.Batch != "" {
			batch, err := cl.Frontier.Batch(ctx, c.Batch)
			if filter.Batch = batch.ID; err != nil {
				return err
			}
		}
		r := &reextraction{Client: cl, ladder: tiers.New(tiers.Config{CacheDir: cacheDir(), Log: a.log})}
		defer r.ladder.Close()
		if a.gave("extractor", "selector") {
			r.how = &options.Extraction
		}
		err := r.walk(ctx, filter)
		return errors.Join(err, c.report(r))
	})
}

func (c *reextractCommand) filter() (corpus.VersionFilter, error) {
	filter := corpus.VersionFilter{Site: c.Site, Current: !c.History}
	if c.Outdated {
		filter.Before = extract.Version
	}
	for _, input := range c.URLs {
		u, failure := jobs.ParseURL(input)
		if failure != nil {
			return filter, wrongUsage("%q: %w; a batch is named with --batch", input, failure)
		}
		filter.URLs = append(filter.URLs, u)
	}
	return filter, nil
}

func (r *reextraction) walk(ctx context.Context, filter corpus.VersionFilter) error {
	const progressEvery = 5 * time.Second
	for after, shownAt := corpus.VersionID(0), time.Now(); ; {
		versions, err := r.Corpus.VersionsAfter(ctx, after, filter)
		if err != nil || len(versions) == 0 {
			return err
		}
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(runtime.GOMAXPROCS(0) + 1)
		for _, version := range versions {
			group.Go(func() error { return r.reread(ctx, version) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
		if after = versions[len(versions)-1].Version; time.Since(shownAt) > progressEvery {
			note("%s read so far", count(r.counts.total(), "page"))
			shownAt = time.Now()
		}
	}
}

func (r *reextraction) reread(ctx context.Context, version corpus.Extracted) error {
	response, err := r.Corpus.Response(ctx, version.Visit)
	if errors.Is(err, corpus.ErrNoBytes) || errors.Is(err, postgres.ErrNotFound) {
		r.add(&r.counts.NoBytes)
		return nil
	} else if err != nil {
		return err
	}
	if r.how != nil {
		version.Extraction = *r.how
	}
	result := r.ladder.Read(ctx, response, version.Extraction)
	if result.Page == nil {
		r.add(&r.counts.NoContent)
		return ctx.Err()
	}
	switch differs, err := r.Corpus.Rewrite(ctx, version, result, extract.Version); {
	case errors.Is(err, postgres.ErrNotFound): // pruned meanwhile
	case err != nil:
		return err
	case differs:
		r.add(&r.counts.Changed)
	default:
		r.add(&r.counts.Same)
	}
	return nil
}

func (r *reextraction) add(counter *int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	*counter++
}

func (c *reextractCommand) report(r *reextraction) error {
	if r.how != nil && r.counts.Changed > 0 {
		note("Give the next --refresh the same --extractor and --selector, or it changes these pages back.")
	}
	if c.JSON {
		return printJSON(r.counts)
	}
	say("Read %s again: %s changed, %s the same.", count(r.counts.total(), "page"), number(r.counts.Changed), number(r.counts.Same))
	if r.counts.NoBytes > 0 {
		say("Left %s alone whose bytes were pruned.", count(r.counts.NoBytes, "page"))
	}
	if r.counts.NoContent > 0 {
		say("Left %s alone in which no content was found.", count(r.counts.NoContent, "page"))
	}
	return nil
}
