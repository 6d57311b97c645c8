package mcptools

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/fetchmill/fetchmill/internal/client"
	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/reports"
)

var submitBatchTool = tool{
	name: "submit_batch",
	description: "Fetch many URLs, or crawl a site, in the background at a polite pace. Returns a batch name at once. " +
		"Follow it with batch_status, then use search_pages or read_page.",
	hints:      mcp.ToolAnnotation{DestructiveHint: new(false)},
	newRequest: func() request { return new(submitBatch) },
	output:     reflect.TypeFor[handle](),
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

// handle is the result of submit_batch and of cancel_batch.
type handle struct {
	Batch string             `json:"batch"`
	State reports.BatchState `json:"state"`
	Total int64              `json:"total"`
	Note  string             `json:"note,omitempty"`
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
	submission := client.Submission{
		Batch: "mcp-" + client.NewBatchName(), Source: frontier.FromMCP, Options: options, Inputs: []string{"submit_batch"}, Entries: r.entries,
	}
	submitted, err := withClient(ctx, s, func(ctx context.Context, c *client.Client) (handle, error) { return submit(ctx, c, submission) })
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

func (r *submitBatch) entries(yield func(jobs.Entry, error) bool) {
	for _, u := range r.urls {
		if !yield(jobs.Entry{Input: u}, nil) {
			return
		}
	}
	if r.sitemap != "" {
		yield(jobs.Entry{Input: r.sitemap, Kind: jobs.KindListing}, nil)
	}
}

// submit returns once the URLs are counted in Postgres, or wait in JetStream for a worker.
func submit(ctx context.Context, c *client.Client, submission client.Submission) (none handle, err error) {
	receipt, err := c.Submit(ctx, submission)
	if receipt == nil {
		return none, err
	}
	defer receipt.Close()
	var standing client.Standing
	if err == nil {
		standing, err = receipt.Await(ctx, func(s client.Standing) bool { return s.Admitted || s.NoWorker })
	}
	if err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), withdrawTimeout)
		defer cancel()
		_ = c.Frontier.Cancel(ctx, receipt.Batch.ID) // failing that, it runs within its bound for nobody
		return none, err
	}
	submitted := handle{Batch: submission.Batch, State: standing.State, Total: standing.Total}
	if !standing.Admitted {
		submitted.Note = "the URLs wait in JetStream: " + client.ErrNoWorker.Error()
	}
	return submitted, nil
}
