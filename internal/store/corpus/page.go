package corpus

import (
	"context"
	"encoding/json"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Page is a Row with what the views do not show.
type Page struct {
	Visit   VisitID      `json:"-"`
	Edition jobs.Edition `json:"-"`
	Row
	// Anchors are what chunks and search hits are cited by.
	Anchors []jobs.Anchor `json:"-"`
}

// Row is a row of the views pages and versions. The public fetchmill.Page is converted from it, and so has the same fields.
type Row struct {
	Version        VersionID           `json:"-"`
	URL            jobs.URL            `json:"url"`
	FinalURL       jobs.URL            `json:"final_url"`
	Site           jobs.Site           `json:"site"`
	Status         int                 `json:"status"`
	Tier           jobs.Tier           `json:"tier"`
	ContentType    string              `json:"content_type"`
	Title          *string             `json:"title"`
	Author         *string             `json:"author"`
	PublishedAt    *time.Time          `json:"published_at"`
	Lang           *string             `json:"lang"`
	Markdown       string              `json:"markdown"`
	SHA256         *string             `json:"sha256"`
	MarkdownSHA256 string              `json:"markdown_sha256"`
	Bytes          int                 `json:"bytes"`
	BodyComplete   bool                `json:"body_complete"`
	Partial        bool                `json:"partial"`
	Headers        json.RawMessage     `json:"headers"`
	Redirects      json.RawMessage     `json:"redirects"`
	Signals        json.RawMessage     `json:"signals"`
	FetchedAt      time.Time           `json:"fetched_at"`
	ChangedAt      time.Time           `json:"changed_at"`
	PartialReason  *jobs.PartialReason `json:"partial_reason"`
	KeptShare      *float32            `json:"kept_share"`
	Description    *string             `json:"description"`
	CanonicalURL   *jobs.URL           `json:"canonical_url"`
	Data           json.RawMessage     `json:"data"`
	Fields         json.RawMessage     `json:"fields,omitempty"`
	Private        bool                `json:"private"`
}

// pageColumns are the fields of Page, which the views reading, corpus_page and batch_page all have.
const pageColumns = `
	visit_id, edition, version_id, url, final_url, site, status, tier, content_type, title, author, published_at, lang, markdown,
	sha256, markdown_sha256, bytes, body_complete, partial, headers, redirects, signals, fetched_at, changed_at,
	partial_reason, kept_share, description, canonical_url, data, fields, private, anchors`

// Page returns a URL's latest good version.
func (s *Corpus) Page(ctx context.Context, u jobs.URL) (Page, error) {
	return postgres.One[Page](ctx, s.db.Engine, `
		SELECT `+pageColumns+` FROM fetchmill.corpus_page WHERE url_key = $1 AND NOT gone`, postgres.URLKey(u))
}

// Version returns a version as it was first fetched.
func (s *Corpus) Version(ctx context.Context, id VersionID) (Page, error) {
	return postgres.One[Page](ctx, s.db.Engine, `
		SELECT `+pageColumns+` FROM fetchmill.reading WHERE visit_id = (SELECT visit_id FROM fetchmill.version WHERE id = $1)`, id)
}
