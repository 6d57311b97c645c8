package corpus

import (
	"context"
	"encoding/json"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// versionFields are the fields of a visit v, or else the latest that were read beside its version c.
const versionFields = `coalesce(v.fields, (
	SELECT fields FROM fetchmill.visit WHERE url_key = v.url_key AND version_id = c.id AND fields IS NOT NULL
	ORDER BY fetched_at DESC LIMIT 1))`

// fieldReadings are the visits f that have read fields for the page with the version c. Those of other versions count,
// so that a job which asks for no fields takes none away, unless only one of the two was fetched with credentials.
const fieldReadings = `
	fetchmill.visit f
	WHERE f.url_key = c.url_key AND f.fields IS NOT NULL AND f.version_id IS NOT NULL AND (f.version_id = c.id OR f.private = c.private)
	  AND NOT (f.batch ~ '` + jobs.ScrapeBatchPattern + `' AND f.fields - '` + jobs.RawHTMLField + `' = '{}')`

const latestReading = ` ORDER BY f.fetched_at DESC, f.id DESC LIMIT 1`

// pageFields are the fields of the page with the version c.
const pageFields = `(SELECT f.fields FROM ` + fieldReadings + latestReading + `)`

// touchOnNewFields lets exports find the pages to which the visits $1 have brought other fields, even if that is no news to their batch.
const touchOnNewFields = `
	UPDATE fetchmill.page SET touched_at = clock_timestamp() WHERE url_key = ANY (ARRAY(
		SELECT v.url_key FROM fetchmill.visit v,
		LATERAL (SELECT version_id FROM fetchmill.page WHERE url_key = v.url_key LIMIT 1) p,
		LATERAL (SELECT id, url_key, private FROM fetchmill.version WHERE id = p.version_id LIMIT 1) c
		WHERE v.id = ANY ($1) AND v.fields IS DISTINCT FROM (SELECT f.fields FROM ` + fieldReadings + ` AND f.id <> v.id` + latestReading + `)))`

// pageFieldsChanged says whether the fields of a row of pages have changed after $4, other than with the arrival of its text.
const pageFieldsChanged = `EXISTS (
	SELECT FROM fetchmill.version c, LATERAL (
		SELECT f.id, f.fields_read_at, f.fields IS DISTINCT FROM lag(f.fields) OVER (ORDER BY f.fetched_at, f.id) AS differs
		FROM ` + fieldReadings + `) r
	WHERE c.id = pages.version_id AND r.differs AND r.id <> c.visit_id AND r.fields_read_at > $4)`

// JobVisit is the visit that last gave a batch a page at a URL, and so holds that job's fields.
type JobVisit struct {
	Key   postgres.Key
	Visit VisitID
}

// JobVisitsAfter returns the next few visits of the filter's batch, in the order of their URLs' keys.
func (s *Corpus) JobVisitsAfter(ctx context.Context, after postgres.Key, filter VersionFilter) ([]JobVisit, error) {
	return postgres.Collect[JobVisit](ctx, s.db.Reads, `
		SELECT key, good_visit_id FROM fetchmill.job
		WHERE batch_id = $1 AND key > $2 AND good_visit_id IS NOT NULL AND ($3::uuid[] = '{}' OR key = ANY ($3)) AND $4 IN ('', site)
		ORDER BY key LIMIT 500`, filter.Batch, after, postgres.Column(filter.URLs, postgres.URLKey), filter.Site)
}

// BatchesWithFields returns the names of the batches that take fields from their pages.
func (s *Corpus) BatchesWithFields(ctx context.Context) (names []string, err error) {
	err = s.db.Reads.QueryRow(ctx, `
		SELECT ARRAY(SELECT name FROM fetchmill.batch WHERE jsonb_typeof(options -> 'field' -> 0) = 'string' ORDER BY id)`).Scan(&names)
	return names, err
}

// RewriteFields replaces a visit's fields with a new reading of its bytes, which no refresh then takes for a change.
func (s *Corpus) RewriteFields(ctx context.Context, visit VisitID, asked jobs.Scraping, fields json.RawMessage) error {
	_, err := s.db.Engine.Exec(ctx, `
		UPDATE fetchmill.visit SET (fields, fields_digest) = ($2, $3)
		WHERE id = $1 AND (fields, fields_digest) IS DISTINCT FROM ($2::jsonb, $3::bigint)`, visit, fields, asked.FieldsDigest())
	return err
}
