package corpus

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// These pieces of SQL on the table visit are written as its indexes are.
const (
	// FinalURL is where a visit ended.
	FinalURL = `coalesce(rendered_url, final_url)`
	// Redirected is true of a visit that ended at another URL.
	Redirected = FinalURL + ` <> url`
)

// OnHost is the SQL condition that a URL is on a host or one of its subdomains. Both are SQL expressions.
func OnHost(url, host string) string {
	key := `fetchmill.host_key('//' || ` + host + `)`
	return `fetchmill.host_key(` + url + `) COLLATE "C" BETWEEN ` + key + ` AND ` + key + ` || '~~'`
}

// RedirectedTo selects the visits of other URLs that ended at the URL which an SQL expression gives.
func RedirectedTo(url string) string {
	return `SELECT * FROM fetchmill.visit
		WHERE ` + Redirected + ` AND fetchmill.host_key(` + FinalURL + `) COLLATE "C" = fetchmill.host_key(` + url + `)
		  AND hashtextextended(` + FinalURL + `, 0) = hashtextextended(` + url + `, 0) AND ` + FinalURL + ` = ` + url
}

// StoredUnder returns the URL under which a page is stored: u itself, unless it has none and another URL's page ended at u.
func (s *Corpus) StoredUnder(ctx context.Context, u jobs.URL) (stored jobs.URL, err error) {
	err = s.db.Engine.QueryRow(ctx, `
		SELECT coalesce(
			(SELECT $1::text FROM fetchmill.page WHERE url_key = fetchmill.url_key($1)),
			(SELECT v.url FROM (`+RedirectedTo("$1")+`) v JOIN fetchmill.page p ON (p.url_key, p.visit_id) = (v.url_key, v.id)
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
				(SELECT true FROM (`+RedirectedTo("wanted")+`) v JOIN fetchmill.page p ON (p.url_key, p.visit_id) = (v.url_key, v.id) LIMIT 1)))`,
		urls).Scan(&stored)
	return stored, err
}
