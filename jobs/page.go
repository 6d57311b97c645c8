package jobs

import (
	"encoding/json"
	"time"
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

// Tier names how a page was obtained.
type Tier string

// The tiers, cheapest first.
const (
	TierMarkdown Tier = "markdown"
	TierHTTP     Tier = "http"
	TierBrowser  Tier = "browser"
)
