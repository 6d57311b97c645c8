package mcptools

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

var submitBatchTool = tool{
	name: "submit_batch",
	description: "Fetch many URLs, or crawl a site, in the background at a polite pace. Returns a batch name at once. " +
		"Follow it with batch_status, then use search_pages or read_page.",
	hints:      mcp.ToolAnnotation{DestructiveHint: new(false)},
	newRequest: func() request { return new(submitBatch) },
	output:     reflect.TypeFor[batchResult](),
}

const (
	maxBatchPages     = 1000
	defaultCrawlPages = 50
	maxGlobs          = 50
	// withdrawTimeout bounds the cancelling of a batch whose name no caller will learn.
	withdrawTimeout = 2 * time.Second
)

type submitBatch struct {
	ownTool
	urls, include, exclude []string
	sitemap                string
	crawl                  bool
	maxPages, depth        int64
	scope                  jobs.Scope
	maxAge                 maxAge
}

func (r *submitBatch) params() []param {
	return []param{
		texts("urls", &r.urls, "Up to 1000"),
		address("sitemap", &r.sitemap, "Take URLs from this sitemap, feed, llms.txt or site root"),
		flag("crawl", &r.crawl, false, "Follow links"),
		number("max_pages", &r.maxPages, span{byDefault: unset, least: 1, most: maxBatchPages}, "Bounds a crawl or sitemap: 50 by default, up to 1000"),
		number("depth", &r.depth, span{byDefault: unset, most: maxBatchPages}, "Follow links this deep"),
		choice("scope", &r.scope, "path stays in the start URL's folder", jobs.ScopePath, jobs.ScopeHost, jobs.ScopeSite),
		texts("include", &r.include, "Path globs, such as /docs/**"),
		texts("exclude", &r.exclude, ""),
		r.maxAge.param(),
	}
}

// batchResult is the result of submit_batch and of cancel_batch.
type batchResult struct {
	Batch string               `json:"batch"`
	State fetchmill.BatchState `json:"state"`
	Total int64                `json:"total"`
	Note  string               `json:"note,omitempty"`
}

func (r *submitBatch) answer(ctx context.Context, s *Server) (reply, error) {
	options := r.maxAge.applyTo(s.options)
	options.Crawling = r.crawling()
	if err := r.check(options.Crawling); err != nil {
		return reply{}, err
	}
	if failure := s.hour.spend(max(len(r.urls), options.MaxPages)); failure != nil {
		return reply{}, failure
	}
	submission := fetchmill.Submission{URLs: r.urls, Options: &options, Source: fetchmill.SourceMCP, Inputs: []string{"submit_batch"}}
	if r.sitemap != "" {
		submission.Sitemaps = []string{r.sitemap}
	}
	submitted, err := withClient(ctx, s, func(ctx context.Context, c *operator.Client) (batchResult, error) {
		return submit(ctx, c, submission)
	})
	return jsonReply(submitted), err
}

// crawling gives every crawl a bound. A bound alone starts none, since some models fill in every argument.
func (r *submitBatch) crawling() jobs.Crawling {
	c := jobs.Crawling{Scope: r.scope, Include: r.include, Exclude: r.exclude}
	c.Crawl = r.crawl || r.depth != unset
	if r.depth != unset {
		c.Depth = new(int(r.depth))
	}
	if c.Crawl || r.sitemap != "" {
		c.MaxPages = cmp.Or(int(max(r.maxPages, 0)), max(defaultCrawlPages, len(r.urls)))
	}
	return c
}

func (r *submitBatch) check(c jobs.Crawling) error {
	globs := slices.Concat(r.include, r.exclude)
	switch {
	case len(r.urls) == 0 && r.sitemap == "":
		return invalid("give urls or sitemap")
	case len(r.urls) > maxBatchPages:
		return invalid("urls has %d entries, and a batch takes at most %d", len(r.urls), maxBatchPages)
	case c.MaxPages > 0 && len(r.urls) > c.MaxPages:
		return invalid("urls has %d entries, which is more than max_pages", len(r.urls))
	case slices.ContainsFunc(r.urls, func(u string) bool { return len(u) > jobs.MaxURLLength }):
		return invalid("a URL may be at most %d bytes long", jobs.MaxURLLength)
	case len(globs) > 0 && c.MaxPages == 0:
		return invalid("include and exclude filter what crawl or sitemap finds; give one of those")
	case len(globs) > maxGlobs || slices.ContainsFunc(globs, func(glob string) bool { return len(glob) > longestText }):
		return invalid("include and exclude take at most %d globs of %d bytes", maxGlobs, longestText)
	}
	_, err := discover.NewRules(c)
	return err
}

// submit returns once the URLs are counted in Postgres, or wait in JetStream for a worker.
func submit(ctx context.Context, c *operator.Client, submission fetchmill.Submission) (none batchResult, err error) {
	var batch fetchmill.Batch
	submission.OnProgress = func(p fetchmill.Progress) { batch = p.Batch }
	receipt, err := c.Submit(ctx, submission)
	if err != nil {
		if receipt.Batch != "" {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), withdrawTimeout)
			defer cancel()
			_ = c.Cancel(ctx, receipt.Batch) // failing that, it runs within its bound for nobody
		}
		return none, err
	}
	submitted := batchResult{Batch: receipt.Batch, State: batch.State, Total: batch.Total}
	if !receipt.Admitted {
		submitted.Note = "the URLs wait in JetStream: " + fetchmill.ErrNoWorker.Error()
	}
	return submitted, nil
}
