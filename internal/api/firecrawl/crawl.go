package firecrawl

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/options"
)

const (
	defaultCrawlLimit = 10_000
	defaultMapLimit   = 5000
	maxMapLimit       = 100_000
)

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

// started is the answer to a new crawl or batch.
type started struct {
	Success     bool     `json:"success"`
	ID          jobID    `json:"id"`
	URL         string   `json:"url"`
	InvalidURLs []string `json:"invalidURLs,omitzero"`
}

type crawlRequest struct {
	discovery
	scrape                                 scrapeOptions
	depth                                  *int
	include, exclude                       []string
	onFullURL                              bool
	entireDomain, subdomains, ignoreRobots bool
	delay                                  float64
	concurrency                            int
}

func (s *Server) crawl(r *http.Request) (none started, err error) {
	c := crawlRequest{discovery: discovery{limit: defaultCrawlLimit}}
	body, err := c.members().with(members{
		"scrapeOptions": &c.scrape, "maxDiscoveryDepth": &c.depth, "includePaths": &c.include, "excludePaths": &c.exclude,
		"crawlEntireDomain": &c.entireDomain, "allowSubdomains": &c.subdomains, "ignoreRobotsTxt": &c.ignoreRobots,
		"regexOnFullURL": &c.onFullURL, "delay": &c.delay, "maxConcurrency": &c.concurrency,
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
	return s.start(r, newJobID(r, body, c.scrape.wanted()), submission)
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
	concurrency, ignoreInvalid := s.Options.SiteConcurrency, true
	body, err := given.members().with(members{
		"urls": &urls, "appendToId": &appendTo, "ignoreInvalidURLs": &ignoreInvalid, "maxConcurrency": &concurrency,
	}).read(r)
	if err != nil {
		return none, err
	}
	options := given.over(s.Options)
	options.SiteConcurrency = min(options.SiteConcurrency, concurrency)
	submission, invalid := fetchmill.Submission{Options: &options}, []string{}
	for _, url := range urls {
		switch _, failure := jobs.ParseURL(absolute(url)); {
		case failure == nil:
			submission.URLs = append(submission.URLs, absolute(url))
		case !ignoreInvalid:
			return none, badRequest("urls has %.200q: %s", jobs.HideUserinfo(url), failure.Message)
		default:
			invalid = append(invalid, url)
		}
	}
	if len(submission.URLs) == 0 {
		return none, badRequest("urls has no valid URL")
	}
	id := newJobID(r, body, given.wanted())
	if appendTo != nil {
		if id, submission.Options, err = s.appendTo(r.Context(), *appendTo, &given, options); err != nil {
			return none, err
		}
	}
	answer, err := s.start(r, id, submission)
	answer.InvalidURLs = invalid
	return answer, err
}

// appendTo returns the options of an existing job, which all of its URLs share.
func (s *Server) appendTo(ctx context.Context, id jobID, given *scrapeOptions, asked fetchmill.Options) (jobID, *fetchmill.Options, error) {
	batch, err := s.Client.Batch(ctx, id.batch())
	if err != nil {
		return id, nil, err
	}
	kept := batch.Options
	if given.formats&^id.formats() != 0 || asked.Extraction != s.Options.Extraction && asked.Extraction != kept.Extraction ||
		given.waitFor != 0 && asked.WaitFor != kept.WaitFor {
		return id, nil, badRequest("appendToId names a job with other formats or options")
	}
	kept.Headers = asked.Headers
	return id, &kept, nil
}

func (s *Server) start(r *http.Request, id jobID, submission fetchmill.Submission) (started, error) {
	answer := started{Success: true, ID: id, URL: baseURL(r) + r.URL.Path + "/" + id.String()}
	if err := options.CheckWithin(submission.Options, &s.Options); err != nil {
		return answer, err
	}
	submission.Batch, submission.Source, submission.Inputs = id.batch(), fetchmill.SourceScrape, []string{"API"}
	if batch, err := s.Client.Batch(r.Context(), id.batch()); err == nil && batch.State == fetchmill.BatchCancelled {
		return answer, &problem{status: http.StatusConflict, Code: "CONFLICT", Message: "this job has been cancelled"}
	}
	_, err := s.Client.SubmitWhole(r.Context(), submission)
	return answer, err
}

// jobID names a crawl or a batch. Its last four bits are the formats, so that the server keeps no state of its own.
type jobID struct{ uuid.UUID }

const formatBits = 0xf

// newJobID is the same for a request that is repeated with its idempotency key.
func newJobID(r *http.Request, body []byte, wanted formats) jobID {
	id := uuid.New()
	if key := cmp.Or(r.Header.Get("X-Idempotency-Key"), r.Header.Get("Idempotency-Key")); key != "" {
		hash := jobs.HashOf(append([]byte(key+"\n"+r.URL.Path+"\n"), body...))
		id = uuid.NewSHA1(uuid.Nil, hash[:])
	}
	id[len(id)-1] = id[len(id)-1]&^formatBits | byte(wanted)
	return jobID{id}
}

func (id jobID) formats() formats { return formats(id.UUID[len(id.UUID)-1] & formatBits) }

func (id jobID) batch() string { return "v2-" + id.String() }

// baseURL is this server's address as the caller knows it.
func baseURL(r *http.Request) string {
	if r.Header.Get("X-Forwarded-Proto") == "https" {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

type mapped struct {
	Success bool         `json:"success"`
	Links   []mappedLink `json:"links"`
	Warning string       `json:"warning,omitempty"`
}

type mappedLink struct {
	URL   jobs.URL `json:"url"`
	Title string   `json:"title,omitempty"`
}

func (s *Server) mapSite(r *http.Request) (none mapped, err error) {
	given, subdomains, timeout := discovery{limit: defaultMapLimit, ignoreQuery: true}, true, milliseconds(defaultTimeout)
	var search string
	var place location
	if _, err := given.members().with(members{"includeSubdomains": &subdomains, "timeout": &timeout, "search": &search, "location": &place}).read(r); err != nil {
		return none, err
	}
	request := operator.MapRequest{Options: s.Options, Sitemaps: given.sitemap != "skip", Limit: given.limit, Wanted: func(link jobs.Link) bool {
		text := strings.ToLower(string(link.URL) + " " + link.Text)
		return !slices.ContainsFunc(strings.Fields(strings.ToLower(search)), func(word string) bool { return !strings.Contains(text, word) })
	}}
	place.applyTo(&request.Options)
	if request.Start, err = given.applyTo(&request.Options); err != nil {
		return none, err
	} else if given.limit > maxMapLimit {
		return none, badRequest("limit must be at most %d", maxMapLimit)
	}
	if request.Options.Scope = fetchmill.ScopeBelow; subdomains && request.Start.Path() == "/" {
		request.Options.Scope = fetchmill.ScopeSite
	}
	if err := request.Options.Check(); err != nil {
		return none, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), min(time.Duration(timeout), maxTimeout))
	defer cancel()
	found, err := s.Client.Map(ctx, request)
	if err != nil {
		return none, err
	}
	answer := mapped{Success: true, Links: make([]mappedLink, len(found.Links))}
	for i, link := range found.Links {
		answer.Links[i] = mappedLink{link.URL, link.Text}
	}
	if found.Gap != nil {
		answer.Warning = "The site may have more URLs: " + found.Gap.Error()
	}
	return answer, nil
}
