package firecrawl

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/jobs"
)

const defaultCrawlLimit = 10_000

// sitemapUse says whether URLs come from sitemaps, from links, or from both.
type sitemapUse string

func (u *sitemapUse) UnmarshalText(text []byte) error {
	if *u = sitemapUse(text); !slices.Contains([]sitemapUse{"include", "skip", "only"}, *u) {
		return errors.New("no such choice")
	}
	return nil
}

// discovery is what a crawl and a map share.
type discovery struct {
	url         string
	sitemap     sitemapUse
	limit       int
	ignoreQuery bool
}

func (d *discovery) members() members {
	return members{"url": &d.url, "sitemap": &d.sitemap, "limit": &d.limit, "ignoreQueryParameters": &d.ignoreQuery}
}

// applyTo returns the start URL.
func (d *discovery) applyTo(o *fetchmill.Options) (jobs.URL, error) {
	if o.Crawl = d.sitemap != "only"; d.ignoreQuery {
		o.StripParams = []string{"*"}
	}
	start, failure := jobs.ParseURL(absolute(d.url))
	switch {
	case failure != nil:
		return "", cmp.Or(needURL(d.url), error(failure))
	case d.limit < 1:
		return "", badRequest("limit must be at least 1")
	default:
		return start, nil
	}
}

type crawlRequest struct {
	discovery
	scrape                                 scrapeOptions
	depth                                  *int
	include, exclude                       []string
	onFullURL                              bool
	entireDomain, subdomains, ignoreRobots bool
	webhook                                *webhook
	delay                                  float64
	concurrency                            int
}

func (s *Server) crawl(r *http.Request) (none started, err error) {
	c := crawlRequest{discovery: discovery{limit: defaultCrawlLimit}}
	body, err := c.members().with(members{
		"scrapeOptions": &c.scrape, "maxDiscoveryDepth": &c.depth, "includePaths": &c.include, "excludePaths": &c.exclude,
		"crawlEntireDomain": &c.entireDomain, "allowSubdomains": &c.subdomains, "ignoreRobotsTxt": &c.ignoreRobots,
		"regexOnFullURL": &c.onFullURL, "delay": &c.delay, "maxConcurrency": &c.concurrency, "webhook": &c.webhook,
	}).read(r)
	if err != nil {
		return none, err
	}
	options := c.options(s.Options)
	start, err := c.applyTo(&options)
	if err != nil {
		return none, err
	}
	submission := fetchmill.Submission{URLs: []string{string(start)}, Options: &options}
	if c.sitemap != "skip" {
		submission.Sitemaps, options.Within = []string{start.Origin() + "/"}, string(start)
	}
	return s.start(r, newJobID(r, body), order{kindCrawl, c.scrape.wanted(), c.webhook}, submission)
}

func (c *crawlRequest) options(server fetchmill.Options) fetchmill.Options {
	o := c.scrape.over(server)
	o.MaxPages, o.Depth, o.IncludeRegex, o.ExcludeRegex = c.limit, c.depth, c.include, c.exclude
	if c.onFullURL {
		o.IncludeRegex, o.ExcludeRegex, o.IncludeURL, o.ExcludeURL = nil, nil, c.include, c.exclude
	}
	o.IgnoreRobots, o.SiteConcurrency = o.IgnoreRobots || c.ignoreRobots, min(o.SiteConcurrency, cmp.Or(c.concurrency, o.SiteConcurrency))
	if rpm := 60 / c.delay; c.delay != 0 {
		o.SiteRPM, o.SiteConcurrency = min(rpm, cmp.Or(o.SiteRPM, rpm)), 1
	}
	switch {
	case c.subdomains:
		o.Scope = fetchmill.ScopeSite
	case c.entireDomain:
		o.Scope = fetchmill.ScopeHost
	default:
		o.Scope = fetchmill.ScopeBelow
	}
	return o
}

func (s *Server) batchScrape(r *http.Request) (none started, err error) {
	var given scrapeOptions
	var urls []string
	var appendTo *jobID
	var hook *webhook
	concurrency, ignoreInvalid := s.Options.SiteConcurrency, true
	body, err := given.members().with(members{
		"urls": &urls, "appendToId": &appendTo, "ignoreInvalidURLs": &ignoreInvalid, "maxConcurrency": &concurrency, "webhook": &hook,
	}).read(r)
	if err != nil {
		return none, err
	}
	options := given.over(s.Options)
	options.SiteConcurrency = min(options.SiteConcurrency, concurrency)
	submission, invalid := fetchmill.Submission{Options: &options}, []string{}
	var origins []string
	for _, url := range urls {
		switch parsed, failure := jobs.ParseURL(absolute(url)); {
		case failure == nil:
			submission.URLs = append(submission.URLs, absolute(url))
			origins = append(origins, parsed.Origin())
		case !ignoreInvalid:
			return none, badRequest("urls has %.200q: %s", jobs.HideUserinfo(url), failure.Message)
		default:
			invalid = append(invalid, url)
		}
	}
	if len(submission.URLs) == 0 {
		return none, badRequest("urls has no valid URL")
	}
	id := newJobID(r, body)
	if appendTo != nil {
		id = *appendTo
		if submission.Options, err = s.appendTo(r.Context(), id, &given, hook, options); err != nil {
			return none, err
		}
		if err := s.checkActions(r.Context(), id, origins, options.Steps); err != nil {
			return none, err
		}
	}
	answer, err := s.start(r, id, order{kindBatch, given.wanted(), hook}, submission)
	answer.InvalidURLs = invalid
	return answer, err
}

// appendTo returns the options of an existing job, which all of its URLs share.
func (s *Server) appendTo(ctx context.Context, id jobID, given *scrapeOptions, hook *webhook, asked jobs.Options) (*jobs.Options, error) {
	j, err := s.job(ctx, id.batch())
	if err != nil {
		return nil, err
	}
	kept := j.batch.Options
	switch {
	case len(given.formats.Names) > 0 && !j.Formats.cover(given.wanted()),
		asked.Extraction != s.Options.Extraction && asked.Extraction != kept.Extraction,
		asked.Screenshot != "" && asked.Screenshot != kept.Screenshot,
		given.waitFor != 0 && asked.WaitFor != kept.WaitFor:
		return nil, badRequest("appendToId names a job with other formats or options")
	case j.Formats.has(asChanges) && j.Formats.Tracking.Credentials != given.credentials():
		return nil, badRequest("appendToId names a job that tracks changes under other headers")
	case hook != nil && (j.Webhook == nil || j.Webhook.URL != hook.URL):
		return nil, badRequest("appendToId names a job that does not have this webhook")
	}
	kept.Headers, kept.Steps = asked.Headers, asked.Steps
	return &kept, nil
}

// checkActions refuses steps that would replace those of a job's earlier URLs, since all the URLs of an origin share theirs.
func (s *Server) checkActions(ctx context.Context, id jobID, origins []string, steps []jobs.Step) error {
	if steps == nil {
		return nil
	}
	origin, err := s.Client.Store.Frontier.OriginWithOtherSteps(ctx, id.batch(), origins, steps)
	if err != nil || origin == "" {
		return err
	}
	return badRequest("appendToId names a job that has URLs of %s with other actions; give the same ones, or start a new job", origin)
}
