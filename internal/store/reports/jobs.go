package reports

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// SampledJob is a job as the dashboard lists it.
type SampledJob struct {
	URL     string
	State   jobs.State
	Tier    jobs.Tier
	Change  jobs.Change
	Error   jobs.Code
	Message string
}

// SampleJobs returns the jobs that ended last among up to 10,000 of a batch, taken at random. With an error, only those that failed so.
func (s *Reports) SampleJobs(ctx context.Context, batch jobs.BatchID, failure jobs.Code, limit int) ([]SampledJob, error) {
	return postgres.Collect[SampledJob](ctx, s.db.Engine, `
		SELECT url, state, coalesce(tier, ''), coalesce(change, ''), coalesce(error, ''), coalesce(detail ->> 'message', '')
		FROM (SELECT * FROM fetchmill.job WHERE batch_id = $1 ORDER BY key LIMIT 10000) sample
		WHERE $2 IN ('', error) ORDER BY finished_at DESC NULLS LAST, id LIMIT $3`, batch, failure, limit)
}

// FailedJob is an example of a failure.
type FailedJob struct {
	URL     string    `json:"url"`
	Error   jobs.Code `json:"error"`
	Message string    `json:"message"`
}

// FailureExamples returns a failed job for each error that occurs among a batch's first jobs by key, a random sample.
func (s *Reports) FailureExamples(ctx context.Context, batch jobs.BatchID) ([]FailedJob, error) {
	return postgres.Collect[FailedJob](ctx, s.db.Engine, `
		SELECT DISTINCT ON (error) url, error, coalesce(detail ->> 'message', '')
		FROM (SELECT url, error, detail FROM fetchmill.job WHERE batch_id = $1 ORDER BY key LIMIT 10000) sample
		WHERE error IS NOT NULL ORDER BY error`, batch)
}

// LastJob is the latest job for a URL, which tells why there is no page.
type LastJob struct {
	Batch   string
	State   jobs.State
	Error   jobs.Code
	Message string
}

// LastJob returns the latest job that any batch has for a URL.
func (s *Reports) LastJob(ctx context.Context, u jobs.URL) (LastJob, error) {
	return postgres.One[LastJob](ctx, s.db.Engine, `
		SELECT b.name, j.state, coalesce(j.error, ''), coalesce(j.detail ->> 'message', '')
		FROM fetchmill.batch b, LATERAL (SELECT * FROM fetchmill.job WHERE batch_id = b.id AND key = $1 LIMIT 1) j
		ORDER BY j.finished_at DESC LIMIT 1`, postgres.URLKey(u))
}

// ListedJob is a job, with the page that it found unless that took credentials.
type ListedJob struct {
	URL     string
	State   jobs.State
	Error   jobs.Code
	Message string
	Edition jobs.Edition
	Title   string
	Partial jobs.PartialReason
}

// BatchJobs returns some of a batch's jobs, in the order of their admission. It reads them all, and so suits a small batch.
func (s *Reports) BatchJobs(ctx context.Context, batch jobs.BatchID, skip, limit int64) ([]ListedJob, error) {
	return postgres.Collect[ListedJob](ctx, s.db.Engine, `
		SELECT j.url, j.state, coalesce(j.error, ''), coalesce(j.detail ->> 'message', ''),
		       coalesce(fetchmill.edition(c.id, c.rewrites), 0), coalesce(c.title, ''), coalesce(j.partial_reason, '')
		FROM (SELECT * FROM fetchmill.job WHERE batch_id = $1 ORDER BY id + 0 OFFSET $2 LIMIT $3) j -- + 0 keeps the plan on the batch's index
		LEFT JOIN fetchmill.visit v ON v.id = j.visit_id AND NOT v.private
		LEFT JOIN fetchmill.version c ON c.id = v.version_id
		ORDER BY j.id`, batch, skip, limit)
}

// GoneJobs counts a batch's failed jobs whose URL had a page, and now answers 404 or 410.
func (s *Reports) GoneJobs(ctx context.Context, batch jobs.BatchID) (n int64, err error) {
	err = s.db.Reads.QueryRow(ctx, `
		SELECT count(*) FROM fetchmill.job j
		WHERE batch_id = $1 AND state = 'failed' AND (change = 'gone' OR detail ->> 'status' IN ('404', '410')
		  AND (SELECT gone FROM fetchmill.page WHERE url_key = j.key))`, batch).Scan(&n)
	return n, err
}
