package jobs

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"
)

// Tier names how a page was obtained.
type Tier string

// The tiers, cheapest first.
const (
	TierMarkdown Tier = "markdown"
	TierHTTP     Tier = "http"
	TierBrowser  Tier = "browser"
)

// Hash is a SHA-256 digest.
type Hash [sha256.Size]byte

// HashOf returns the digest of b.
func HashOf(b []byte) Hash { return sha256.Sum256(b) }

// String returns lowercase hex.
func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// Headers are response headers under lowercase names, without Set-Cookie.
// The values of a repeated header are joined with ", ".
type Headers map[string]string

// Redirect is one hop: URL answered Status, and pointed to Location.
type Redirect struct {
	URL    URL `json:"url"`
	Status int `json:"status"`
	// Location is as the origin wrote it.
	Location string `json:"location"`
}

// Validators make a request conditional. The zero value does not.
type Validators struct {
	ETag         string
	LastModified string
}

// Response is what an origin answered. It holds all that is needed to read the page again with no request.
type Response struct {
	// URL is the one that answered, after Redirects.
	URL       URL
	Status    int
	Headers   Headers
	Redirects []Redirect
	Body      Body
	FetchedAt time.Time
	UserAgent string
	// Rendering is set once the browser has run the page.
	Rendering *Rendering
}

// Landing returns the URL at which the fetch ended, in the browser if one ran.
func (r *Response) Landing() URL {
	if r.Rendering != nil {
		return r.Rendering.URL
	}
	return r.URL
}

// Body is a response body after transfer decompression and before charset decoding.
type Body struct {
	Bytes []byte
	// Complete is false if the body was cut at the size cap, or is a range.
	Complete bool
	// Unframed says that only the end of the connection marked its end, so that a cut would not show.
	Unframed bool
	// Packed is the body as it travelled, if that was exactly one whole gzip, br or zstd
	// stream, which Packing names. The store keeps it, and so need not compress Bytes again.
	Packed  []byte
	Packing string
}

// Rendering is a page as the browser left it.
type Rendering struct {
	// URL is where the browser ended, which a script may have changed.
	URL URL
	// HTML is UTF-8, with shadow DOM and content frames written in place.
	HTML []byte
	// Partial is set if the page had more to show when the browser left it.
	Partial PartialReason
	// Screenshot is a PNG, if the job asked for one.
	Screenshot []byte
}

// Page is the readable content of a response.
type Page struct {
	Tier Tier
	// ContentType is the media type without parameters, sniffed if the origin's was of no use.
	ContentType string
	Title       string
	Author      string
	// PublishedAt is zero if unknown.
	PublishedAt time.Time
	Lang        string
	Markdown    string
	// Anchors are in the order of their offsets.
	Anchors []Anchor
	// Partial is set when we know that the page has more than Markdown holds.
	Partial PartialReason
	// KeptShare is the share, from 0 to 1, of an HTML page's visible words that Markdown has. It is nil for other formats.
	KeptShare *float32
	Signals   Signals
	Facts
	// Fields is an object with the value of each of the job's fields, or nil if it has none.
	Fields json.RawMessage `json:",omitempty"`
	// FromHTML says that Markdown, and not the bytes, decides whether the page has changed.
	FromHTML bool
}

// Facts are what a page declares for machines.
type Facts struct {
	Description  string
	CanonicalURL URL
	// Data is the column of that name: an HTML page's JSON-LD and Open Graph tags. It is nil for other formats.
	Data json.RawMessage `json:",omitempty"`
}

// Anchor is a place in a page's Markdown at which a URL's fragment opens.
type Anchor struct {
	// Offset is where the heading, the term or the document's page begins, in bytes.
	Offset int `json:"offset"`
	// Fragment has no "#": an element's id, or "page=7" in a PDF.
	Fragment string `json:"fragment"`
}

// PartialReason says why a page is known to lack something. It is the partial_reason column of the views.
type PartialReason string

// The reasons why a page is partial.
const (
	// PartialStillChanging says that the browser's wait ran out while the page was still changing.
	PartialStillChanging PartialReason = "still_changing"
	// PartialMoreOnScroll says that scrolling still brought more when the browser's time ran out.
	PartialMoreOnScroll PartialReason = "more_on_scroll"
	// PartialStillLoading says that part of the page still showed "Loading…" when the browser left it.
	PartialStillLoading PartialReason = "still_loading"
	// PartialMoreInTabs says that some tabs or collapsed sections load on a click, and the browser did not read them all.
	PartialMoreInTabs PartialReason = "more_in_tabs"
	// PartialMoreBehindButton says that a "Load more" button or a pager had more when a limit was reached.
	PartialMoreBehindButton PartialReason = "more_behind_button"
	// PartialDataFailed says that a request for some of the page's own data failed.
	PartialDataFailed PartialReason = "data_failed"
	// PartialFrameFailed says that a large frame of the page could not be loaded.
	PartialFrameFailed PartialReason = "frame_failed"
	// PartialNeedsBrowser says that a script fills part of the page, and no browser ran it.
	PartialNeedsBrowser PartialReason = "needs_browser"
	// PartialCut says that the body or the text was cut at a size limit.
	PartialCut PartialReason = "cut"
	// PartialPagesWithoutText says that some of a PDF's pages are images that OCR did not read.
	PartialPagesWithoutText PartialReason = "pages_without_text"
	// PartialUnreadParts says that a document names a slide, sheet or chapter that it lacks, or includes a file that is not read.
	PartialUnreadParts PartialReason = "unread_parts"
)

// Unfinished reports whether the fetch was cut short or ran out of time, so that another might bring the whole page.
func (reason PartialReason) Unfinished() bool {
	return reason != "" && reason != PartialNeedsBrowser && reason != PartialPagesWithoutText && reason != PartialUnreadParts
}

// ExplainPartial says for people what a partial page lacks.
func ExplainPartial(reason PartialReason) string {
	return cmp.Or(map[PartialReason]string{
		PartialStillChanging:    "it was still changing when the browser's time ran out",
		PartialMoreOnScroll:     "scrolling still brought more when the browser's time ran out",
		PartialStillLoading:     "part of it still said that it was loading when the browser left it",
		PartialMoreInTabs:       "some of its tabs or sections load on a click, and the browser did not read them all",
		PartialMoreBehindButton: `a "Load more" button or a pager had more than the browser read`,
		PartialDataFailed:       "a request for some of its data failed",
		PartialFrameFailed:      "one of its large frames could not be loaded",
		PartialNeedsBrowser:     "a script fills part of it, and no browser ran that script",
		PartialCut:              "it was cut at a size limit, or the origin broke off",
		PartialPagesWithoutText: "some of its pages are images that were not read",
		PartialUnreadParts:      "it names a slide, sheet or chapter that it lacks, or includes a file that is not read",
	}[reason], "it has more than was stored")
}

// Result is what one run of a job yields. At most one of Page and Failure is set:
// neither is after a 304, for a listing, or for a verbatim call.
type Result struct {
	// Response is nil if no origin answered. It may stand beside a Failure.
	Response *Response
	Page     *Page
	// Links come from the whole page, each URL once. A page with no content may have some.
	Links []Link
	// Plain is set for a verbatim call whose body is HTML, or a PDF whose text was asked for.
	Plain   *Plain
	Failure *Failure
	// SignedIn says that the response was fetched with credentials, and has the sign of a session.
	SignedIn bool
}

// Plain is the whole text of a response, as fetch_url gives it.
type Plain struct {
	// Text is empty unless the call asked for it.
	Text string `json:"text"`
	// Unreadable says why a PDF gave no text.
	Unreadable  string `json:"unreadable,omitempty"`
	ScriptShell bool   `json:"script_shell,omitempty"`
}
