// Package fetch has the types of one fetch: what a call asks for, what the origin answered, and what was read from that.
// It does no I/O.
package fetch

import (
	"encoding/json"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

// Headers are response headers under lowercase names, without Set-Cookie.
// The values of a repeated header are joined with ", ".
type Headers map[string]string

// Redirect is one hop: URL answered Status, and pointed to Location.
type Redirect struct {
	URL    jobs.URL `json:"url"`
	Status int      `json:"status"`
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
	URL       jobs.URL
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
func (r *Response) Landing() jobs.URL {
	if r.Rendering != nil {
		return r.Rendering.URL
	}
	return r.URL
}

// HTML returns the bytes from which a page is extracted: the browser's, if one ran.
func (r *Response) HTML() []byte {
	if r.Rendering != nil {
		return r.Rendering.HTML
	}
	return r.Body.Bytes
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
	URL jobs.URL
	// HTML is UTF-8, with shadow DOM and content frames written in place.
	HTML []byte
	// Partial is set if the page had more to show when the browser left it.
	Partial jobs.PartialReason
	// Screenshot is a PNG, if the job asked for one.
	Screenshot []byte
}

// Page is the readable content of a response.
type Page struct {
	Tier jobs.Tier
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
	Partial jobs.PartialReason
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
	CanonicalURL jobs.URL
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
	Failure *jobs.Failure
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
