package corpus

import (
	"context"
	"encoding/json"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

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
