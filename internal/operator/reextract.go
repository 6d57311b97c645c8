package operator

import (
	"context"
	"encoding/json"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/options"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/jobs"
)

// Reextraction says which stored versions to extract again, and how.
type Reextraction struct {
	// URLs, Site and Batch narrow it unless they are empty.
	URLs  []jobs.URL
	Site  jobs.Site
	Batch string
	// Outdated takes only what an extractor older than ExtractorVersion wrote.
	Outdated bool
	// History takes earlier versions too.
	History bool
	// Extraction is laid over that of each version.
	Extraction options.Patch
	// Scraping, if it has fields, replaces those of Batch.
	Scraping jobs.Scraping

	// Extract is today's extractor. It is passed in so that the faces need not link it, and is called concurrently.
	Extract          func(context.Context, *fetch.Response, jobs.Extraction) fetch.Result
	ReadFields       func(context.Context, *fetch.Response, jobs.Scraping) (json.RawMessage, error)
	ExtractorVersion int
	// OnProgress, if set, is called after every few hundred versions.
	OnProgress func(ReextractCounts)
	// OnLost, if set, is called concurrently for each version whose bytes the bucket has lost.
	OnLost func(jobs.URL, error)
}

// ReextractCounts says what came of the versions.
type ReextractCounts struct {
	Changed int `json:"changed"`
	Same    int `json:"same"`
	// These three keep their old text.
	NoBytes   int `json:"no_bytes"`
	Lost      int `json:"lost,omitempty"`
	NoContent int `json:"no_content"`
	// Fields counts the jobs whose fields were read again.
	Fields int `json:"fields,omitempty"`
}

// Total counts the versions that were looked at.
func (c ReextractCounts) Total() int { return c.Changed + c.Same + c.NoBytes + c.Lost + c.NoContent }

// Reextract reads stored bytes again, with no request, and rewrites their versions in place. The counts hold beside an error too.
func (c *Client) Reextract(ctx context.Context, r Reextraction) (counts ReextractCounts, err error) {
	filter := corpus.VersionFilter{URLs: r.URLs, Site: r.Site, Current: !r.History}
	if r.Outdated {
		filter.Before = r.ExtractorVersion
	}
	if filter.Batch, err = c.batchID(ctx, r.Batch); err != nil {
		return counts, err
	}
	if len(r.Scraping.Fields) > 0 {
		if err := c.saveFields(ctx, r.Batch, r.Scraping); err != nil {
			return counts, err
		}
	}
	if counts, err = c.rewriteVersions(ctx, r, filter); err == nil && (!r.Outdated || len(r.Scraping.Fields) > 0) {
		counts.Fields, err = c.rereadFields(ctx, r, filter)
	}
	return counts, err
}

func (c *Client) rewriteVersions(ctx context.Context, r Reextraction, filter corpus.VersionFilter) (counts ReextractCounts, err error) {
	for versions, err := range c.Store.Corpus.Versions(ctx, filter) {
		if err != nil {
			return counts, err
		}
		outcomes := make([]ReextractCounts, len(versions))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(runtime.GOMAXPROCS(0) + 1)
		for i, version := range versions {
			group.Go(func() (err error) {
				outcomes[i], err = c.reextractOne(ctx, r, version)
				return err
			})
		}
		err = group.Wait()
		for _, o := range outcomes {
			counts = ReextractCounts{
				Changed:   counts.Changed + o.Changed,
				Same:      counts.Same + o.Same,
				NoBytes:   counts.NoBytes + o.NoBytes,
				NoContent: counts.NoContent + o.NoContent,
				Lost:      counts.Lost + o.Lost,
			}
		}
		if err != nil {
			return counts, err
		}
		if r.OnProgress != nil {
			r.OnProgress(counts)
		}
	}
	return counts, nil
}

func (c *Client) reextractOne(ctx context.Context, r Reextraction, version corpus.Extracted) (none ReextractCounts, err error) {
	response, err := c.Store.Corpus.Response(ctx, version.Visit)
	if errors.Is(err, ErrLostBytes) {
		if r.OnLost != nil {
			r.OnLost(version.URL, err)
		}
		return ReextractCounts{Lost: 1}, nil
	}
	if errors.Is(err, ErrNoBytes) || errors.Is(err, fetchmill.ErrNotFound) {
		return ReextractCounts{NoBytes: 1}, nil
	} else if err != nil {
		return none, err
	}
	version = version.Using(r.Extraction.Over(jobs.Options{Extraction: version.Extraction}).Extraction)
	result := r.Extract(ctx, response, version.Extraction)
	if result.Page == nil {
		return ReextractCounts{NoContent: 1}, ctx.Err()
	}
	switch differs, err := c.Store.Corpus.Rewrite(ctx, version, result, r.ExtractorVersion); {
	case errors.Is(err, fetchmill.ErrNotFound): // pruned meanwhile
		return none, nil
	case err != nil:
		return none, err
	case differs:
		return ReextractCounts{Changed: 1}, nil
	default:
		return ReextractCounts{Same: 1}, nil
	}
}
