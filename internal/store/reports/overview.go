package reports

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Totals are counts over all batches.
type Totals struct {
	Queued, Running, Done, Failed, Cancelled int64
	Errors                                   map[jobs.Code]int64
	Tiers                                    map[jobs.Tier]int64
	// Unindexed counts the pages that search does not find yet.
	Unindexed int64
}

// Totals reads the tallies, and so costs the same for any number of ended or queued jobs.
func (s *Reports) Totals(ctx context.Context) (Totals, error) {
	in := func(state string) string {
		return `(SELECT coalesce(sum(n), 0) FROM tally WHERE state = '` + state + `')`
	}
	return postgres.One[Totals](ctx, s.db.Reads, `
		WITH tally AS (SELECT state, error, tier, sum(n) AS n FROM fetchmill.tally GROUP BY 1, 2, 3)
		SELECT `+in("queued")+` - running, running, `+in("done")+`, `+in("failed")+`, `+in("cancelled")+`,
		       `+countsBy("error", "tally")+`, `+countsBy("tier", "tally")+`, fetchmill.unindexed_pages(NULL)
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
func (s *Reports) Throughput(ctx context.Context, batch jobs.BatchID, steps int) ([]Throughput, error) {
	return postgres.Collect[Throughput](ctx, s.db.Reads, `
		SELECT step, coalesce(sum(n) FILTER (WHERE state = 'done'), 0), coalesce(sum(n) FILTER (WHERE state = 'failed'), 0)
		FROM date_bin($2::interval, now(), 'epoch') AS latest
		CROSS JOIN generate_series(latest - ($3::integer - 1) * $2::interval, latest, $2::interval) AS step
		LEFT JOIN fetchmill.tally t ON date_bin($2::interval, t.at, 'epoch') = step AND t.at > '-infinity' AND n > 0 AND $1 IN (0, batch_id)
		GROUP BY step ORDER BY step`, batch, ThroughputStep, steps)
}
