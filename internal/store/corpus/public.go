package corpus

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// PublicVersion returns a version of a URL, or with zero the latest, as a fetch without credentials last saw it.
// Beside a version, the URL may also be the one at which that fetch ended.
func (s *Corpus) PublicVersion(ctx context.Context, u jobs.URL, id VersionID) (Page, error) {
	return postgres.One[Page](ctx, s.db.Engine, `
		SELECT `+pageColumns("v.fetched_at", "v.fetched_at", versionFields)+`
		FROM fetchmill.visit v JOIN fetchmill.version c ON c.id = v.version_id
		WHERE v.url_key = coalesce((SELECT url_key FROM fetchmill.version WHERE id = $2), $1) AND $2 IN (0, c.id)
		  AND $3 IN (v.url, v.final_url, v.rendered_url) AND NOT v.private AND NOT c.private AND v.bytes IS NOT NULL
		ORDER BY v.fetched_at DESC, v.id DESC LIMIT 1`, postgres.URLKey(u), id, u)
}

// CurrentEditions returns the edition of each URL's page, or zero where there is none.
func (s *Corpus) CurrentEditions(ctx context.Context, urls []jobs.URL) (editions []jobs.Edition, err error) {
	err = s.db.Engine.QueryRow(ctx, `
		SELECT ARRAY(
			SELECT coalesce((
				SELECT fetchmill.edition(c.id, c.rewrites) FROM fetchmill.page p JOIN fetchmill.version c ON c.id = p.version_id
				WHERE p.url_key = wanted.key), 0)
			FROM unnest($1::uuid[]) WITH ORDINALITY AS wanted (key, number) ORDER BY number)`, postgres.Column(urls, postgres.URLKey)).Scan(&editions)
	return editions, err
}

// ExtractionOf returns the settings with which a URL's page was extracted, or postgres.ErrNotFound.
// A page that only custom scrapes have stored counts as none, so that no reader inherits their settings.
func (s *Corpus) ExtractionOf(ctx context.Context, u jobs.URL) (jobs.Extraction, error) {
	type stored struct {
		jobs.Extraction
		FirstBatch, LastBatch string
	}
	page, err := postgres.One[stored](ctx, s.db.Engine, `
		SELECT c.extractor, c.selector, c.dropped,
		       coalesce((SELECT batch FROM fetchmill.visit WHERE id = c.visit_id), ''),
		       coalesce((SELECT batch FROM fetchmill.visit WHERE id = p.visit_id), '')
		FROM fetchmill.page p JOIN fetchmill.version c ON c.id = p.version_id
		WHERE p.url_key = $1 AND NOT c.private`, postgres.URLKey(u))
	if jobs.IsCustomScrape(page.FirstBatch, page.Extraction) && jobs.IsCustomScrape(page.LastBatch, page.Extraction) {
		return jobs.Extraction{}, postgres.ErrNotFound
	}
	return page.Extraction, err
}
