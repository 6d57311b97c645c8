package api

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/jobs"
)

// FetchOptions are the flags that a request may set. One that is left out keeps the value of the server, or of the batch.
// The address guard, the proxy and the browser's profile are the server's alone.
type FetchOptions struct {
	SiteRPM         *float64              `json:"site_rpm,omitempty" doc:"Fetches a minute from one site; no more than the server allows."`
	SiteConcurrency *int                  `json:"site_concurrency,omitempty" doc:"Fetches in flight to one site; no more than the server allows."`
	SiteDaily       *int                  `json:"site_daily,omitempty" doc:"Fetches a UTC day from one site; no more than the server allows."`
	MaxAge          *Seconds              `json:"max_age_s,omitempty" minimum:"0" maximum:"1e9" doc:"Reuse a response this fresh; 0 always fetches."`
	MaxBytes        *fetchmill.ByteSize   `json:"max_bytes,omitempty" doc:"Cap on a body; no more than the server allows."`
	Timeout         *Seconds              `json:"timeout_s,omitempty" minimum:"0" maximum:"300"`
	MaxRedirects    *int                  `json:"max_redirects,omitempty"`
	UserAgent       *string               `json:"user_agent,omitempty"`
	Contact         *string               `json:"contact,omitempty"`
	Headers         map[string]string     `json:"headers,omitempty" doc:"Sent only to the origins of this request's URLs."`
	Locale          *string               `json:"locale,omitempty"`
	Extractor       *fetchmill.Extractor  `json:"extractor,omitempty" enum:"auto,trafilatura,full"`
	Selector        *string               `json:"selector,omitempty" doc:"CSS: keep only what matches."`
	Drop            *string               `json:"drop,omitempty" doc:"CSS: leave out what matches."`
	Fields          *[]fetchmill.Field    `json:"fields,omitempty" doc:"Each is NAME=CSS or NAME=CSS@ATTR; NAME[] takes every match."`
	OCR             *fetchmill.OCRMode    `json:"ocr,omitempty" enum:"auto,never"`
	OCRLang         *string               `json:"ocr_lang,omitempty"`
	NoIndex         *bool                 `json:"no_index,omitempty"`
	Render          *fetchmill.RenderMode `json:"render,omitempty" enum:"auto,never,always"`
	WaitFor         *Seconds              `json:"wait_for_s,omitempty" minimum:"0" maximum:"60"`
}

// BatchOptions add what only a batch has.
type BatchOptions struct {
	FetchOptions
	Retries      *int             `json:"retries,omitempty" maximum:"20"`
	RetryWait    *Seconds         `json:"retry_wait_s,omitempty" minimum:"0" maximum:"86400"`
	Crawl        *bool            `json:"crawl,omitempty" doc:"Follow links. No other option implies it."`
	Depth        *int             `json:"depth,omitempty"`
	MaxPages     *int             `json:"max_pages,omitempty"`
	Scope        *fetchmill.Scope `json:"scope,omitempty" enum:"below,path,host,site"`
	Within       *string          `json:"within,omitempty" doc:"Take only the entries of sitemaps that lie in this URL's scope."`
	Include      *[]string        `json:"include,omitempty" doc:"Globs on the path."`
	Exclude      *[]string        `json:"exclude,omitempty"`
	IncludeRegex *[]string        `json:"include_regex,omitempty"`
	ExcludeRegex *[]string        `json:"exclude_regex,omitempty"`
	StripParams  *[]string        `json:"strip_params,omitempty"`
}

// Seconds is a length of time.
type Seconds float64

func (s *Seconds) duration() *time.Duration {
	if s == nil {
		return nil
	}
	return new(time.Duration(float64(*s) * float64(time.Second)))
}

func set[T any](option, given *T) {
	if given != nil {
		*option = *given
	}
}

func (f *FetchOptions) applyTo(o *fetchmill.Options) {
	set(&o.SiteRPM, f.SiteRPM)
	set(&o.SiteConcurrency, f.SiteConcurrency)
	set(&o.SiteDaily, f.SiteDaily)
	set(&o.MaxAge, f.MaxAge.duration())
	set(&o.MaxBytes, f.MaxBytes)
	set(&o.Timeout, f.Timeout.duration())
	set(&o.MaxRedirects, f.MaxRedirects)
	set(&o.UserAgent, f.UserAgent)
	set(&o.Contact, f.Contact)
	set(&o.Locale, f.Locale)
	set(&o.Extractor, f.Extractor)
	set(&o.Selector, f.Selector)
	set(&o.Drop, f.Drop)
	set(&o.Fields, f.Fields)
	set(&o.OCR, f.OCR)
	set(&o.OCRLang, f.OCRLang)
	set(&o.NoIndex, f.NoIndex)
	set(&o.Render, f.Render)
	set(&o.WaitFor, f.WaitFor.duration())
	o.Headers = nil
	for _, name := range slices.Sorted(maps.Keys(f.Headers)) {
		o.Headers = append(o.Headers, fetchmill.Header(name+": "+f.Headers[name]))
	}
}

func (b *BatchOptions) applyTo(o *fetchmill.Options) {
	b.FetchOptions.applyTo(o)
	set(&o.Retries, b.Retries)
	set(&o.RetryWait, b.RetryWait.duration())
	set(&o.Crawl, b.Crawl)
	set(&o.MaxPages, b.MaxPages)
	set(&o.Scope, b.Scope)
	set(&o.Within, b.Within)
	set(&o.Include, b.Include)
	set(&o.Exclude, b.Exclude)
	set(&o.IncludeRegex, b.IncludeRegex)
	set(&o.ExcludeRegex, b.ExcludeRegex)
	set(&o.StripParams, b.StripParams)
	if b.Depth != nil {
		o.Depth = b.Depth
	}
}

// checkCrawl refuses the limits of a crawl for a batch that has none, unless they bear on its listings or crawl was set to false.
func (b *BatchOptions) checkCrawl(hasListings bool) error {
	limitsLinks := b.MaxPages != nil || b.Scope != nil || cmp.Or(b.Include, b.Exclude, b.IncludeRegex, b.ExcludeRegex) != nil
	if b.Crawl == nil && (b.Depth != nil || limitsLinks && !hasListings) {
		return jobs.BadOption("crawl", "must be true for depth, max_pages, scope or a filter to have an effect")
	}
	return nil
}
