package reports

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// BatchState is the state column of the batches view.
type BatchState string

// The states of a batch.
const (
	BatchReceiving BatchState = "receiving"
	BatchRunning   BatchState = "running"
	BatchPaused    BatchState = "paused"
	BatchCancelled BatchState = "cancelled"
	BatchFinished  BatchState = "finished"
)

// Progress is a batch's counts. Reading them costs the same for ten jobs as for ten million.
type Progress struct {
	ID        jobs.BatchID `json:"-"`
	Name      string       `json:"batch"`
	Source    jobs.Source  `json:"source"`
	State     BatchState   `json:"state"`
	Run       int          `json:"run"`
	CreatedAt time.Time    `json:"created_at"`
	Total     int64        `json:"total"`
	Queued    int64        `json:"queued"`
	Running   int64        `json:"running"`
	Done      int64        `json:"done"`
	Failed    int64        `json:"failed"`
	Cancelled int64        `json:"cancelled"`
	// Listings counts the sitemaps and feeds among Total.
	Listings int64                 `json:"listings"`
	Errors   map[jobs.Code]int64   `json:"errors"`
	Tiers    map[jobs.Tier]int64   `json:"tiers"`
	Changes  map[jobs.Change]int64 `json:"changes"`
	// Partial counts the pages that are known to lack something, by the reason.
	Partial map[jobs.PartialReason]int64 `json:"partial"`
	// Limits names what kept links out of a crawl.
	Limits []string `json:"limits"`
	// PerSecond is the rate at which jobs ended in the last minute.
	PerSecond float64         `json:"per_second"`
	NextRunAt *time.Time      `json:"next_run_at"`
	Stopped   jobs.StopReason `json:"stopped,omitempty"`
	Held      int64           `json:"held,omitempty"`
}

// Open counts the jobs that have not ended.
func (p Progress) Open() int64 { return p.Queued + p.Running }

// countsBy sums the column n of some rows into a JSON object, by each value that another column has.
func countsBy(column, rows string) string {
	return `(SELECT coalesce(jsonb_object_agg(name, n), '{}') FROM (
		SELECT ` + column + `, sum(n) FROM ` + rows + ` WHERE ` + column + ` <> '' GROUP BY 1 HAVING sum(n) > 0) AS counts (name, n))`
}

const batchTally = `(SELECT * FROM fetchmill.tally WHERE batch_id = b.id) own`

var selectProgress = `
	SELECT b.id, b.name, b.source, v.state, v.run, v.created_at, v.total, v.queued, v.running, v.done, v.failed, v.cancelled,
	       (SELECT coalesce(sum(n), 0) FROM fetchmill.tally WHERE batch_id = b.id AND kind = 'listing'),
	       ` + countsBy("error", batchTally) + `, ` + countsBy("tier", batchTally) + `, ` + countsBy("change", batchTally) + `,
	       ` + countsBy("partial_reason", batchTally) + `, v.limits,
	       (SELECT coalesce(sum(n), 0) / greatest(1, extract(epoch FROM now() - greatest(since, b.started_at)))
	        FROM fetchmill.tally
	        WHERE batch_id = b.id AND state IN ('done', 'failed') AND n > 0
	          AND at >= greatest(since, date_bin('10 seconds', b.started_at, 'epoch')))::float8,
	       v.next_run_at, coalesce(v.stopped, ''), v.held
	FROM fetchmill.batch b JOIN public.batches v USING (name),
	date_bin('10 seconds', now() - interval '1 minute', 'epoch') AS since `

// Progress returns the counts of one batch.
func (s *Reports) Progress(ctx context.Context, batch jobs.BatchID) (Progress, error) {
	return postgres.One[Progress](ctx, s.db.Reads, selectProgress+`WHERE b.id = $1`, batch)
}

// ProgressSince counts, one by one, the jobs that a batch has got since a moment, and those of them that no link or listing led to.
func (s *Reports) ProgressSince(ctx context.Context, batch jobs.BatchID, since time.Time) (p Progress, given int64, err error) {
	// Ids rise with time, give or take a transaction, and so lead past the old jobs of a large batch.
	var older jobs.ID
	err = s.db.Reads.QueryRow(ctx, `
		SELECT coalesce((SELECT id FROM fetchmill.job WHERE created_at < $1::timestamptz - interval '5 minutes' ORDER BY id DESC LIMIT 1), 0)`, since).Scan(&older)
	if err != nil {
		return p, 0, err
	}
	var states map[jobs.State]int64
	err = s.db.Reads.QueryRow(ctx, `
		WITH own AS (
			SELECT state, error, tier, change, partial_reason, start_url IS NULL AS given, count(*) AS n
			FROM fetchmill.job WHERE batch_id = $1 AND created_at >= $2 AND id > $3 GROUP BY 1, 2, 3, 4, 5, 6
		)
		SELECT coalesce(sum(n), 0), coalesce(sum(n) FILTER (WHERE given), 0),
		       `+countsBy("state", "own")+`, `+countsBy("error", "own")+`, `+countsBy("tier", "own")+`, `+countsBy("change", "own")+`,
		       `+countsBy("partial_reason", "own")+`
		FROM own`, batch, since, older).Scan(&p.Total, &given, &states, &p.Errors, &p.Tiers, &p.Changes, &p.Partial)
	p.Queued, p.Running, p.Done = states[jobs.Queued], states[jobs.Running], states[jobs.Done]
	p.Failed, p.Cancelled = states[jobs.Failed], states[jobs.Cancelled]
	return p, given, err
}

// RecentBatches names up to limit batches each that have queued jobs, that have a schedule, and that are the latest, newest first.
// It also reports whether more batches have queued jobs.
func (s *Reports) RecentBatches(ctx context.Context, limit int) (names []string, more bool, err error) {
	err = s.db.Engine.QueryRow(ctx, `
		WITH RECURSIVE open (id, n) AS (
			SELECT max(batch_id), 1 FROM fetchmill.lane
			UNION ALL
			SELECT (SELECT max(batch_id) FROM fetchmill.lane WHERE batch_id < id), n + 1 FROM open WHERE id IS NOT NULL AND n <= $1
		)
		SELECT ARRAY(
			SELECT name FROM (
				SELECT name, started_at FROM fetchmill.batch WHERE id = ANY (ARRAY(SELECT id FROM open WHERE n <= $1))
				UNION (SELECT name, started_at FROM fetchmill.batch WHERE every IS NOT NULL ORDER BY next_run_at LIMIT $1)
				UNION (SELECT name, started_at FROM fetchmill.batch ORDER BY started_at DESC LIMIT $1)
			) listed ORDER BY started_at DESC),
		       EXISTS (SELECT FROM open WHERE n > $1 AND id IS NOT NULL)`, limit).Scan(&names, &more)
	return names, more, err
}
