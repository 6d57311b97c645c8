package corpus

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Row is what the views pages and versions show of a page.
type Row = jobs.Page

// Page is a Row with what the views do not show.
type Page struct {
	Visit   VisitID      `json:"-"`
	Edition jobs.Edition `json:"-"`
	Row
	// Anchors are what chunks and search hits are cited by.
	Anchors []fetch.Anchor `json:"-"`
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
