package store

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// VersionFilter narrows a walk over versions. The zero value takes all.
type VersionFilter struct {
	URLs  []jobs.URL
	Site  jobs.Site
	Batch BatchID
	// Before, if set, takes only what an older extractor than this one wrote.
	Before int
	// Current takes only each URL's page.
	Current bool
}

// VersionsAfter returns the next few versions in the order of their ids, each with the last visit that brought its bytes.
// What a public version says is never taken from a fetch with credentials.
func (s *Store) VersionsAfter(ctx context.Context, after VersionID, filter VersionFilter) ([]Extracted, error) {
	return collect[Extracted](ctx, s.reads, `
		SELECT c.id, coalesce((
		           SELECT v.id FROM fetchmill.visit v
		           WHERE v.url_key = c.url_key AND v.version_id = c.id AND v.bytes IS NOT NULL AND (c.private OR NOT v.private)
		           ORDER BY v.fetched_at DESC, v.id DESC LIMIT 1), 0),
		       c.url, c.extractor, c.selector
		FROM fetchmill.version c
		WHERE c.id > $1 AND ($2::uuid[] = '{}' OR c.url_key = ANY ($2)) AND $3 IN ('', c.site) AND ($4 = 0 OR c.extractor_version < $4)
		  AND ($5 = 0 OR (SELECT true FROM fetchmill.job j WHERE j.batch_id = $5 AND j.key = c.url_key))
		  AND (NOT $6 OR (SELECT p.version_id = c.id AND NOT p.gone FROM fetchmill.page p WHERE p.url_key = c.url_key))
		ORDER BY c.id LIMIT 500`, after, column(filter.URLs, urlKey), filter.Site, filter.Before, filter.Batch, filter.Current)
}
