package store

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// PublicVersion returns a version of a URL, or with zero the latest, as a fetch without credentials last saw it.
// Beside a version, the URL may also be the one at which that fetch ended.
func (s *Store) PublicVersion(ctx context.Context, u jobs.URL, id VersionID) (Page, error) {
	return one[Page](ctx, s.engine, `
		SELECT `+pageColumns+`, v.fetched_at, v.fetched_at
		FROM fetchmill.visit v JOIN fetchmill.version c ON c.id = v.version_id
		WHERE v.url_key = coalesce((SELECT url_key FROM fetchmill.version WHERE id = $2), $1) AND $2 IN (0, c.id)
		  AND $3 IN (v.url, v.final_url, v.rendered_url) AND NOT v.private AND NOT c.private AND v.bytes IS NOT NULL
		ORDER BY v.fetched_at DESC, v.id DESC LIMIT 1`, urlKey(u), id, u)
}

// CurrentVersions returns the version of each URL's page, or zero where there is none.
func (s *Store) CurrentVersions(ctx context.Context, urls []jobs.URL) (versions []VersionID, err error) {
	err = s.engine.QueryRow(ctx, `
		SELECT ARRAY(
			SELECT coalesce((SELECT version_id FROM fetchmill.page WHERE url_key = wanted.key), 0)
			FROM unnest($1::uuid[]) WITH ORDINALITY AS wanted (key, number) ORDER BY number)`, column(urls, urlKey)).Scan(&versions)
	return versions, err
}

// ListedJob is a job, with the page that it found unless that took credentials.
type ListedJob struct {
	URL     string
	State   jobs.State
	Error   jobs.Code
	Message string
	Version VersionID
	Title   string
}

// BatchJobs returns some of a batch's jobs, in the order of their admission. It reads them all, and so suits a small batch.
func (s *Store) BatchJobs(ctx context.Context, batch BatchID, skip, limit int64) ([]ListedJob, error) {
	return collect[ListedJob](ctx, s.engine, `
		SELECT j.url, j.state, coalesce(j.error, ''), coalesce(j.detail ->> 'message', ''), coalesce(c.id, 0), coalesce(c.title, '')
		FROM (SELECT * FROM fetchmill.job WHERE batch_id = $1 ORDER BY id + 0 OFFSET $2 LIMIT $3) j -- + 0 keeps the plan on the batch's index
		LEFT JOIN fetchmill.visit v ON v.id = j.visit_id AND NOT v.private
		LEFT JOIN fetchmill.version c ON c.id = v.version_id
		ORDER BY j.id`, batch, skip, limit)
}
