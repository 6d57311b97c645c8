package corpus

import (
	"context"

	"github.com/fetchmill/fetchmill/jobs"
)

// StoredUnder returns the URL under which a page is stored: u itself, unless it has none and another URL's page ended at u.
func (s *Corpus) StoredUnder(ctx context.Context, u jobs.URL) (stored jobs.URL, err error) {
	err = s.db.Engine.QueryRow(ctx, `
		SELECT coalesce(
			(SELECT $1::text FROM fetchmill.page WHERE url_key = fetchmill.url_key($1)),
			(SELECT v.url FROM fetchmill.redirected_to($1) v JOIN fetchmill.page p USING (url_key, visit_id)
			 ORDER BY p.gone, p.fetched_at DESC LIMIT 1),
			$1)`, u).Scan(&stored)
	return stored, err
}

// StoredAmong returns those of some URLs for which StoredUnder finds a page.
func (s *Corpus) StoredAmong(ctx context.Context, urls []jobs.URL) (stored []jobs.URL, err error) {
	err = s.db.Engine.QueryRow(ctx, `
		SELECT ARRAY(
			SELECT wanted FROM unnest($1::text[]) AS wanted
			WHERE coalesce(
				(SELECT true FROM fetchmill.page WHERE url_key = fetchmill.url_key(wanted)),
				(SELECT true FROM fetchmill.redirected_to(wanted) JOIN fetchmill.page USING (url_key, visit_id) LIMIT 1)))`,
		urls).Scan(&stored)
	return stored, err
}
