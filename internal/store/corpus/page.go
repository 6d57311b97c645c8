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
	Private bool         `json:"-"`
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
}

// partialReason reads the visit too, since a version of format v1 has no reason of its own.
const partialReason = `coalesce(c.partial_reason, CASE WHEN NOT v.body_complete THEN 'cut' WHEN v.partial THEN 'still_changing' END)`

// pageColumns selects the fields of Page from a version c, a visit v, and the expressions for its times and fields.
func pageColumns(fetchedAt, changedAt, fields string) string {
	return `
		v.id AS visit_id, c.private, fetchmill.edition(c.id, c.rewrites), c.id AS version_id,
		c.url, coalesce(v.rendered_url, v.final_url) AS final_url, c.site,
		v.status, v.tier, c.content_type, c.title, c.author, c.published_at, c.lang, c.markdown,
		CASE WHEN v.body_complete THEN encode(v.body_sha256, 'hex') END AS sha256, encode(c.markdown_sha256, 'hex') AS markdown_sha256,
		v.bytes, v.body_complete, ` + partialReason + ` IS NOT NULL AS partial, v.headers, v.redirects, v.signals,
		` + fetchedAt + ` AS fetched_at, ` + changedAt + ` AS changed_at,
		` + partialReason + ` AS partial_reason, c.kept_share, c.description, c.canonical_url, c.data,
		` + fields + ` AS fields, c.anchors`
}

// Page returns a URL's latest good version.
func (s *Corpus) Page(ctx context.Context, u jobs.URL) (Page, error) {
	return postgres.One[Page](ctx, s.db.Engine, `
		SELECT `+pageColumns("p.fetched_at", "p.changed_at", pageFields)+`
		FROM fetchmill.page p
		JOIN fetchmill.version c ON c.id = p.version_id
		JOIN fetchmill.visit v ON v.id = p.visit_id
		WHERE p.url_key = $1 AND NOT p.gone`, postgres.URLKey(u))
}

// Version returns a version as it was first fetched.
func (s *Corpus) Version(ctx context.Context, id VersionID) (Page, error) {
	return postgres.One[Page](ctx, s.db.Engine, `
		SELECT `+pageColumns("v.fetched_at", "v.fetched_at", versionFields)+`
		FROM fetchmill.version c JOIN fetchmill.visit v ON v.id = c.visit_id
		WHERE c.id = $1`, id)
}
