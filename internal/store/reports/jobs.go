package reports

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// FailedJob is an example of a failure.
type FailedJob struct {
	URL     string    `json:"url"`
	Error   jobs.Code `json:"error"`
	Message string    `json:"message"`
}

// FailureExamples returns a failed job for each error that occurs among a batch's first failures by key, a random sample.
func (s *Reports) FailureExamples(ctx context.Context, batch jobs.BatchID) ([]FailedJob, error) {
	return postgres.Collect[FailedJob](ctx, s.db.Engine, `
		SELECT DISTINCT ON (error) url, error, coalesce(detail ->> 'message', '')
		FROM (SELECT url, error, detail FROM fetchmill.job WHERE batch_id = $1 AND error <> '' ORDER BY key LIMIT 10000) sample
		ORDER BY error`, batch)
}

// LastJob is the latest job for a URL, which tells why there is no page.
type LastJob struct {
	Batch   string
	State   jobs.State
	Error   jobs.Code
	Message string
	// Cursor continues a listing of any batch's jobs after this URL.
	Cursor string
}

// LastJob returns the latest job that any batch has for a URL.
func (s *Reports) LastJob(ctx context.Context, u jobs.URL) (LastJob, error) {
	return postgres.One[LastJob](ctx, s.db.Engine, `
		SELECT b.name, j.state, coalesce(j.error, ''), coalesce(j.detail ->> 'message', ''), j.key::text
		FROM fetchmill.batch b, LATERAL (SELECT * FROM fetchmill.job WHERE batch_id = b.id AND key = $1 LIMIT 1) j
		ORDER BY j.finished_at DESC LIMIT 1`, postgres.URLKey(u))
}

// FailedCheck is an attempt at a URL that gave no page.
type FailedCheck struct {
	At      time.Time
	Batch   string
	Error   jobs.Code
	Message string
}

// FailedSince returns a URL's latest failure after a moment. Its job says most, but only its visit outlasts a retry or a prune.
func (s *Reports) FailedSince(ctx context.Context, u jobs.URL, since time.Time) (FailedCheck, error) {
	return postgres.One[FailedCheck](ctx, s.db.Engine, `
		SELECT j.finished_at AS at, b.name, j.error, coalesce(j.detail ->> 'message', '')
		FROM fetchmill.batch b, LATERAL (SELECT * FROM fetchmill.job WHERE batch_id = b.id AND key = $1 LIMIT 1) j
		WHERE j.state = 'failed' AND j.finished_at > $2
		UNION ALL
		SELECT fetched_at, batch, error, coalesce('the origin answered ' || nullif(status, 0), '')
		FROM fetchmill.visit WHERE url_key = $1 AND fetched_at > $2 AND error IS NOT NULL
		ORDER BY at DESC LIMIT 1`, postgres.URLKey(u), since)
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

// GoneJobs counts a batch's failed jobs whose URL had a page, and is now missing.
func (s *Reports) GoneJobs(ctx context.Context, batch jobs.BatchID) (n int64, err error) {
	err = s.db.Reads.QueryRow(ctx, `
		SELECT count(*) FROM fetchmill.job j
		WHERE batch_id = $1 AND state = 'failed' AND (
			change = 'gone'
			OR ((detail -> 'status')::integer = ANY ($2) OR detail ->> 'reason' = $3) AND (SELECT gone FROM fetchmill.page WHERE url_key = j.key))`,
		batch, jobs.MissingStatuses, jobs.ReasonSoft404).Scan(&n)
	return n, err
}
