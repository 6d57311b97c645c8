package api

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/options"
	"github.com/fetchmill/fetchmill/jobs"
)

// FetchOptions are the flags that a request may set. One that is left out keeps the value of the server, or of the batch.
// Each field has the name of its option, as options.Of needs. The address guard, the proxy and the browser's profile are the server's alone.
type FetchOptions struct {
	SiteRPM          *float64              `json:"site_rpm,omitempty" doc:"Fetches a minute from one site; no more than the server allows."`
	SiteConcurrency  *int                  `json:"site_concurrency,omitempty" doc:"Fetches in flight to one site; no more than the server allows."`
	SiteDaily        *int                  `json:"site_daily,omitempty" doc:"Fetches a UTC day from one site; no more than the server allows."`
	MaxAge           *Seconds              `json:"max_age_s,omitempty" minimum:"0" maximum:"1e9" doc:"Reuse a response this fresh; 0 always fetches."`
	MaxBytes         *fetchmill.ByteSize   `json:"max_bytes,omitempty" doc:"Cap on a body; no more than the server allows."`
	MaxDocumentBytes *fetchmill.ByteSize   `json:"max_document_bytes,omitempty" doc:"Cap on a PDF, Office or EPUB file; no more than the server allows."`
	Timeout          *Seconds              `json:"timeout_s,omitempty" minimum:"0" maximum:"300"`
	MaxRedirects     *int                  `json:"max_redirects,omitempty"`
	UserAgent        *string               `json:"user_agent,omitempty"`
	Contact          *string               `json:"contact,omitempty"`
	Headers          Headers               `json:"headers,omitempty" doc:"Sent only to the origins of this request's URLs."`
	Locale           *string               `json:"locale,omitempty"`
	HTMLOnly         *bool                 `json:"html_only,omitempty" doc:"Ask for HTML, and not for the Markdown that an origin may offer."`
	Extractor        *fetchmill.Extractor  `json:"extractor,omitempty" enum:"auto,trafilatura,full"`
	Selector         *string               `json:"selector,omitempty" doc:"CSS: keep only what matches."`
	Drop             *string               `json:"drop,omitempty" doc:"CSS: leave out what matches."`
	Comments         *bool                 `json:"comments,omitempty" doc:"Keep the readers' comments under an article."`
	Fields           *[]fetchmill.Field    `json:"fields,omitempty" doc:"Each is NAME=CSS or NAME=CSS@ATTR; NAME[] takes every match."`
	OCR              *fetchmill.OCRMode    `json:"ocr,omitempty" enum:"auto,never"`
	OCRLang          *string               `json:"ocr_lang,omitempty"`
	NoIndex          *bool                 `json:"no_index,omitempty"`
	Render           *fetchmill.RenderMode `json:"render,omitempty" enum:"auto,never,always"`
	WaitFor          *Seconds              `json:"wait_for_s,omitempty" minimum:"0" maximum:"60"`
	Steps            *[]fetchmill.Step     `json:"steps,omitempty" doc:"What the browser does on each page before it is read, for the origins of this request's URLs."`
	Screenshot       *fetchmill.Screenshot `json:"screenshot,omitempty" enum:"viewport,page" doc:"Keep a PNG with each page."`
}

// BatchOptions add what only a batch has.
type BatchOptions struct {
	FetchOptions
	Retries      *int                `json:"retries,omitempty" maximum:"20"`
	RetryWait    *Seconds            `json:"retry_wait_s,omitempty" minimum:"0" maximum:"86400"`
	Crawl        *bool               `json:"crawl,omitempty" doc:"Follow links. No other option implies it."`
	Depth        *int                `json:"depth,omitempty"`
	MaxPages     *int                `json:"max_pages,omitempty"`
	Scope        *fetchmill.Scope    `json:"scope,omitempty" enum:"below,path,host,site"`
	Within       *string             `json:"within,omitempty" doc:"Take only the entries of sitemaps that lie in this URL's scope."`
	Include      *[]string           `json:"include,omitempty" doc:"Globs on the path."`
	Exclude      *[]string           `json:"exclude,omitempty"`
	IncludeRegex *[]string           `json:"include_regex,omitempty"`
	ExcludeRegex *[]string           `json:"exclude_regex,omitempty"`
	IncludeURL   *[]string           `json:"include_url,omitempty"`
	ExcludeURL   *[]string           `json:"exclude_url,omitempty"`
	FollowAll    *bool               `json:"follow_all,omitempty"`
	Cookies      *[]fetchmill.Cookie `json:"cookies,omitempty" doc:"The cookies of Playwright's storage state. They go only to the sites of the batch's URLs."`
	SignIn       *fetchmill.SignIn   `json:"sign_in,omitempty" doc:"Run in the browser for the batch's cookies, and again when its session ends."`
	SignedInIf   *string             `json:"signed_in_if,omitempty" doc:"CSS: what a page has only while the session holds."`
	StripParams  *[]string           `json:"strip_params,omitempty"`
}

// Seconds is a length of time.
type Seconds float64

// Option returns the value that an option holds.
func (s *Seconds) Option() time.Duration { return time.Duration(float64(*s) * float64(time.Second)) }

func (s *Seconds) duration() *time.Duration {
	if s == nil {
		return nil
	}
	return new(s.Option())
}

// Headers are request headers by name.
type Headers map[string]string

// Option returns the value that an option holds.
func (h Headers) Option() (headers []fetchmill.Header) {
	for _, name := range slices.Sorted(maps.Keys(h)) {
		headers = append(headers, fetchmill.Header(name+": "+h[name]))
	}
	return headers
}

// within lays what a request gives over some options, unless that goes beyond the server's. Only its own headers go with it.
func (s *Server) within(given options.Patch, base fetchmill.Options) (fetchmill.Options, error) {
	base.Headers = nil
	merged := given.Over(base)
	return merged, options.CheckWithin(&merged, &s.Options)
}

// checkCrawl refuses the limits of a crawl for a batch that has none, unless they bear on its listings or crawl was set to false.
func (b *BatchOptions) checkCrawl(hasListings bool) error {
	filter := cmp.Or(b.Include, b.Exclude, b.IncludeRegex, b.ExcludeRegex, b.IncludeURL, b.ExcludeURL)
	limitsLinks := b.MaxPages != nil || b.Scope != nil || filter != nil
	if b.Crawl == nil && (b.Depth != nil || limitsLinks && !hasListings) {
		return jobs.BadOption("crawl", "must be true for depth, max_pages, scope or a filter to have an effect")
	}
	return nil
}
