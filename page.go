package fetchmill

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
)

// Page is a row of the view pages, and has the same JSON as an export. A nil pointer is a NULL: the value is not known.
type Page struct {
	// Version identifies this content of this URL. It stays the same until the content changes.
	Version VersionID `json:"-"`
	URL     URL       `json:"url"`
	// FinalURL is where redirects or scripts led.
	FinalURL URL  `json:"final_url"`
	Site     Site `json:"site"`
	// Status is the HTTP status.
	Status int  `json:"status"`
	Tier   Tier `json:"tier"`
	// ContentType is the media type, without parameters.
	ContentType string     `json:"content_type"`
	Title       *string    `json:"title"`
	Author      *string    `json:"author"`
	PublishedAt *time.Time `json:"published_at"`
	Lang        *string    `json:"lang"`
	Markdown    string     `json:"markdown"`
	// SHA256 is the hash of the origin's body, in hex, and nil unless BodyComplete.
	SHA256         *string `json:"sha256"`
	MarkdownSHA256 string  `json:"markdown_sha256"`
	// Bytes is the size of the body after decompression. BodyComplete is false if it was cut at Options.MaxBytes.
	Bytes        int  `json:"bytes"`
	BodyComplete bool `json:"body_complete"`
	// Partial says that the page is known to have more than Markdown holds. PartialReason says why.
	Partial bool `json:"partial"`
	// Headers is an object of the response's headers, under lower-case names.
	Headers json.RawMessage `json:"headers"`
	// Redirects is an array of objects with url, status and location.
	Redirects json.RawMessage `json:"redirects"`
	// Signals is an object of what the page asks of its users, such as noindex and ai_opt_out.
	Signals json.RawMessage `json:"signals"`
	// FetchedAt is when the page was last seen, and ChangedAt when it was first seen with this content.
	FetchedAt     time.Time      `json:"fetched_at"`
	ChangedAt     time.Time      `json:"changed_at"`
	PartialReason *PartialReason `json:"partial_reason"`
	// KeptShare is the share, from 0 to 1, of an HTML page's visible words that Markdown has.
	KeptShare *float32 `json:"kept_share"`
	// Description and CanonicalURL are as the page declares them.
	Description  *string `json:"description"`
	CanonicalURL *URL    `json:"canonical_url"`
	// Data is what an HTML page declares for machines: {"json_ld": [objects], "open_graph": {property: text}}.
	Data json.RawMessage `json:"data"`
	// Fields is an object with the value of each of Options.Fields: a batch's own, or else the latest that were read at the URL.
	Fields json.RawMessage `json:"fields,omitempty"`
	// Private says that the page was fetched with credentials.
	Private bool `json:"private"`
}

// The types of the fields of [Page].
type (
	// URL is a string: an http or https URL in WHATWG normal form.
	URL = jobs.URL
	// Site is a string: a registrable domain such as example.co.uk, or an IP address. Budgets count by site.
	Site = jobs.Site
	// VersionID is an int64.
	VersionID = jobs.VersionID
	// Tier is a string that says how a page was obtained.
	Tier = jobs.Tier
	// PartialReason is a string that says why a page is known to lack something.
	PartialReason = jobs.PartialReason
)

// The tiers, cheapest first.
const (
	TierMarkdown = jobs.TierMarkdown // the origin sent Markdown
	TierHTTP     = jobs.TierHTTP
	TierBrowser  = jobs.TierBrowser
)

// The reasons why a page is partial.
const (
	PartialStillChanging    = jobs.PartialStillChanging    // when the browser's time ran out
	PartialMoreOnScroll     = jobs.PartialMoreOnScroll     // when the browser's time ran out
	PartialStillLoading     = jobs.PartialStillLoading     // part of it still said "Loading…"
	PartialMoreInTabs       = jobs.PartialMoreInTabs       // some tabs or sections load on a click, and were not read
	PartialFrameFailed      = jobs.PartialFrameFailed      // a large frame could not be loaded
	PartialNeedsBrowser     = jobs.PartialNeedsBrowser     // a script fills part of it, and no browser ran
	PartialCut              = jobs.PartialCut              // at a size limit
	PartialPagesWithoutText = jobs.PartialPagesWithoutText // a PDF has scanned pages that were not read
)

// Page returns the latest stored content of a URL, or [ErrNotFound] if it has none or is gone. It makes no request.
// The URL may also be the one at which another's redirects ended.
func (c *Client) Page(ctx context.Context, url string) (Page, error) {
	u, err := parseURL("url", url)
	if err != nil {
		return Page{}, err
	}
	pages := c.conn().Store().Corpus
	if u, err = pages.StoredUnder(ctx, u); err != nil {
		return Page{}, err
	}
	stored, err := pages.Page(ctx, u)
	if errors.Is(err, ErrNotFound) {
		err = fmt.Errorf("page %s %w", u, err)
	}
	return Page(stored.Row), err
}

// PageFilter narrows [Client.Pages]. A page must match every field that is set, and the zero value takes all.
type PageFilter struct {
	// Batch takes that batch's pages, in the versions that it last saw.
	Batch string
	// Site is a domain, an IP address or a URL, and stands for its whole [Site].
	Site string
	// ChangedSince takes the pages that were new or changed after this time. One that the change log no longer reaches is an [OptionError].
	ChangedSince time.Time
	// After is the URL of the last page of an earlier listing, to go on from there.
	After string
}

// Pages yields stored pages, in an order that is arbitrary but fixed. It holds about 8 MiB of them at a time and is
// no snapshot: each URL is yielded at most once, and one that is stored meanwhile may be missed.
// An error is the last thing that it yields.
func (c *Client) Pages(ctx context.Context, filter PageFilter) iter.Seq2[Page, error] {
	return func(yield func(Page, error) bool) {
		selection, err := c.selection(ctx, filter)
		site, siteErr := parseSite(filter.Site)
		if err = cmp.Or(siteErr, err); err != nil {
			yield(Page{}, err)
			return
		}
		if host, err := jobs.ParseHost(string(site)); err == nil {
			selection.Hosts = []string{host.Authority()}
		}
		export, err := c.conn().Store().Corpus.Export(ctx, selection)
		if err != nil {
			yield(Page{}, err)
			return
		}
		for page, err := range export.Pages(ctx, func(s corpus.ExportStatus) bool { return site == "" || s.URL.Site() == site }) {
			if !yield(Page(page.Row), err) {
				return
			}
		}
	}
}

func (c *Client) selection(ctx context.Context, filter PageFilter) (selection corpus.Selection, err error) {
	selection.Since = filter.ChangedSince
	if filter.After != "" {
		if selection.After, err = parseURL("after", filter.After); err != nil {
			return selection, err
		}
	}
	if filter.Batch == "" {
		return selection, nil
	}
	batch, err := c.ordinaryBatch(ctx, filter.Batch)
	selection.Batch = batch.ID
	return selection, err
}
