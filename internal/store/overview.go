package store

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// Server describes the Postgres server and its database.
type Server struct {
	Major    int
	Encoding string
	Bytes    uint64
	// Writable is false on a standby, or for a user who could not make the schema.
	Writable bool
}

// Server describes the server. It needs no schema.
func (s *Store) Server(ctx context.Context) (Server, error) {
	return one[Server](ctx, s.reads, `
		SELECT current_setting('server_version_num')::integer / 10000, current_setting('server_encoding'),
		       pg_database_size(current_database()),
		       NOT current_setting('transaction_read_only')::boolean AND (
		           to_regnamespace('fetchmill') IS NOT NULL
		           OR has_database_privilege(current_database(), 'CREATE') AND has_schema_privilege('public', 'CREATE'))`)
}

// Totals are counts over all batches.
type Totals struct {
	Queued, Running, Done, Failed, Cancelled int64
	Errors                                   map[jobs.Code]int64
	Tiers                                    map[jobs.Tier]int64
	// Unindexed counts the pages that search does not find yet.
	Unindexed int64
}

// Totals reads the tallies, and so costs the same for any number of ended or queued jobs.
func (s *Store) Totals(ctx context.Context) (Totals, error) {
	in := func(state string) string {
		return `(SELECT coalesce(sum(n), 0) FROM tally WHERE state = '` + state + `')`
	}
	return one[Totals](ctx, s.reads, `
		WITH tally AS (SELECT state, error, tier, sum(n) AS n FROM fetchmill.tally GROUP BY 1, 2, 3)
		SELECT `+in("queued")+` - running, running, `+in("done")+`, `+in("failed")+`, `+in("cancelled")+`,
		       `+countsBy("error", "tally")+`, `+countsBy("tier", "tally")+`, (SELECT count(*) FROM fetchmill.search_backlog)
		FROM (SELECT count(*) AS running FROM fetchmill.job WHERE state = 'running') r`)
}

// ThroughputStep is the finest grain in which endings are kept.
const ThroughputStep = 10 * time.Second

// Throughput counts the jobs that ended in one step.
type Throughput struct {
	At           time.Time
	Done, Failed int64
}

// Throughput returns the latest steps, oldest first, of one batch or, with zero, of all. They reach back an hour at most.
func (s *Store) Throughput(ctx context.Context, batch BatchID, steps int) ([]Throughput, error) {
	return collect[Throughput](ctx, s.reads, `
		SELECT step, coalesce(sum(n) FILTER (WHERE state = 'done'), 0), coalesce(sum(n) FILTER (WHERE state = 'failed'), 0)
		FROM date_bin($2::interval, now(), 'epoch') AS latest
		CROSS JOIN generate_series(latest - ($3::integer - 1) * $2::interval, latest, $2::interval) AS step
		LEFT JOIN fetchmill.tally t ON date_bin($2::interval, t.at, 'epoch') = step AND t.at > '-infinity' AND n > 0 AND $1 IN (0, batch_id)
		GROUP BY step ORDER BY step`, batch, ThroughputStep, steps)
}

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
func (s *Store) SampleJobs(ctx context.Context, batch BatchID, failure jobs.Code, limit int) ([]SampledJob, error) {
	return collect[SampledJob](ctx, s.engine, `
		SELECT url, state, coalesce(tier, ''), coalesce(change, ''), coalesce(error, ''), coalesce(detail ->> 'message', '')
		FROM (SELECT * FROM fetchmill.job WHERE batch_id = $1 ORDER BY key LIMIT 10000) sample
		WHERE $2 IN ('', error) ORDER BY finished_at DESC NULLS LAST, id LIMIT $3`, batch, failure, limit)
}
