package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// Page is a row of the views pages and versions.
type Page struct {
	Version        VersionID       `json:"-"`
	Visit          VisitID         `json:"-"`
	Private        bool            `json:"-"`
	URL            jobs.URL        `json:"url"`
	FinalURL       jobs.URL        `json:"final_url"`
	Site           jobs.Site       `json:"site"`
	Status         int             `json:"status"`
	Tier           jobs.Tier       `json:"tier"`
	ContentType    string          `json:"content_type"`
	Title          *string         `json:"title"`
	Author         *string         `json:"author"`
	PublishedAt    *time.Time      `json:"published_at"`
	Lang           *string         `json:"lang"`
	Markdown       string          `json:"markdown"`
	SHA256         *string         `json:"sha256"`
	MarkdownSHA256 string          `json:"markdown_sha256"`
	Bytes          int             `json:"bytes"`
	BodyComplete   bool            `json:"body_complete"`
	Partial        bool            `json:"partial"`
	Headers        json.RawMessage `json:"headers"`
	Redirects      json.RawMessage `json:"redirects"`
	Signals        json.RawMessage `json:"signals"`
	FetchedAt      time.Time       `json:"fetched_at"`
	ChangedAt      time.Time       `json:"changed_at"`
}

// pageColumns are the fields of Page, but for its two times, from a version c and a visit v.
const pageColumns = `
	c.id, v.id, c.private, c.url, coalesce(v.rendered_url, v.final_url), c.site, v.status, v.tier, c.content_type,
	c.title, c.author, c.published_at, c.lang, c.markdown,
	CASE WHEN v.body_complete THEN encode(v.body_sha256, 'hex') END, encode(c.markdown_sha256, 'hex'),
	v.bytes, v.body_complete, v.partial, v.headers, v.redirects, v.signals`

// Page returns a URL's latest good version.
func (s *Store) Page(ctx context.Context, u jobs.URL) (Page, error) {
	return one[Page](ctx, s.engine, `
		SELECT `+pageColumns+`, p.fetched_at, p.changed_at
		FROM fetchmill.page p
		JOIN fetchmill.version c ON c.id = p.version_id
		JOIN fetchmill.visit v ON v.id = p.visit_id
		WHERE p.url_key = $1 AND NOT p.gone`, urlKey(u))
}

// Version returns a version as it was first fetched.
func (s *Store) Version(ctx context.Context, id VersionID) (Page, error) {
	return one[Page](ctx, s.engine, `
		SELECT `+pageColumns+`, v.fetched_at, v.fetched_at
		FROM fetchmill.version c JOIN fetchmill.visit v ON v.id = c.visit_id
		WHERE c.id = $1`, id)
}

// LastJob is the latest job for a URL, which tells why there is no page.
type LastJob struct {
	Batch   string
	State   jobs.State
	Error   jobs.Code
	Message string
}

// LastJob returns the latest job that any batch has for a URL.
func (s *Store) LastJob(ctx context.Context, u jobs.URL) (LastJob, error) {
	return one[LastJob](ctx, s.engine, `
		SELECT b.name, j.state, coalesce(j.error, ''), coalesce(j.detail ->> 'message', '')
		FROM fetchmill.batch b, LATERAL (SELECT * FROM fetchmill.job WHERE batch_id = b.id AND key = $1 LIMIT 1) j
		ORDER BY j.finished_at DESC LIMIT 1`, urlKey(u))
}
