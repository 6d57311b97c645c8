package store

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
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
	ID        BatchID    `json:"-"`
	Name      string     `json:"batch"`
	Source    Source     `json:"source"`
	State     BatchState `json:"state"`
	Run       int        `json:"run"`
	CreatedAt time.Time  `json:"created_at"`
	Total     int64      `json:"total"`
	Queued    int64      `json:"queued"`
	Running   int64      `json:"running"`
	Done      int64      `json:"done"`
	Failed    int64      `json:"failed"`
	Cancelled int64      `json:"cancelled"`
	// Listings counts the sitemaps and feeds among Total.
	Listings int64                 `json:"listings"`
	Errors   map[jobs.Code]int64   `json:"errors"`
	Tiers    map[jobs.Tier]int64   `json:"tiers"`
	Changes  map[jobs.Change]int64 `json:"changes"`
	// Limits names what kept links out of a crawl.
	Limits []string `json:"limits"`
	// PerSecond is the rate at which jobs ended in the last minute.
	PerSecond float64 `json:"per_second"`
}

// Open counts the jobs that have not ended.
func (p Progress) Open() int64 { return p.Queued + p.Running }

func countsBy(column string) string {
	return `(SELECT coalesce(jsonb_object_agg(name, n), '{}') FROM (
		SELECT ` + column + ` AS name, sum(n) AS n FROM fetchmill.tally
		WHERE batch_id = b.id AND ` + column + ` <> '' GROUP BY 1 HAVING sum(n) > 0) counts)`
}

var selectProgress = `
	SELECT b.id, b.name, b.source, v.state, v.run, v.created_at, v.total, v.queued, v.running, v.done, v.failed, v.cancelled,
	       (SELECT coalesce(sum(n), 0) FROM fetchmill.tally WHERE batch_id = b.id AND kind = 'listing'),
	       ` + countsBy("error") + `, ` + countsBy("tier") + `, ` + countsBy("change") + `, v.limits,
	       (SELECT coalesce(sum(n), 0) / greatest(1, extract(epoch FROM now() - greatest(since, b.started_at)))
	        FROM fetchmill.tally
	        WHERE batch_id = b.id AND state IN ('done', 'failed') AND n > 0
	          AND at >= greatest(since, date_bin('10 seconds', b.started_at, 'epoch')))::float8
	FROM fetchmill.batch b JOIN public.batches v USING (name),
	date_bin('10 seconds', now() - interval '1 minute', 'epoch') AS since `

// Progress returns the counts of one batch.
func (s *Store) Progress(ctx context.Context, batch BatchID) (Progress, error) {
	return one[Progress](ctx, s.reads, selectProgress+`WHERE b.id = $1`, batch)
}

// ProgressSince counts, one by one, the jobs that a batch has got since a moment, and those of them that no link or listing led to.
func (s *Store) ProgressSince(ctx context.Context, batch BatchID, since time.Time) (p Progress, given int64, err error) {
	by := func(column string) string {
		return `(SELECT coalesce(jsonb_object_agg(name, n), '{}')
		         FROM (SELECT ` + column + `, sum(n) FROM own WHERE ` + column + ` IS NOT NULL GROUP BY 1) AS counts (name, n))`
	}
	var states map[jobs.State]int64
	err = s.reads.QueryRow(ctx, `
		WITH own AS (
			SELECT state, error, tier, change, start_url IS NULL AS given, count(*) AS n
			FROM fetchmill.job WHERE batch_id = $1 AND created_at >= $2 GROUP BY 1, 2, 3, 4, 5
		)
		SELECT coalesce(sum(n), 0), coalesce(sum(n) FILTER (WHERE given), 0),
		       `+by("state")+`, `+by("error")+`, `+by("tier")+`, `+by("change")+`
		FROM own`, batch, since).Scan(&p.Total, &given, &states, &p.Errors, &p.Tiers, &p.Changes)
	p.Queued, p.Running, p.Done = states[jobs.Queued], states[jobs.Running], states[jobs.Done]
	p.Failed, p.Cancelled = states[jobs.Failed], states[jobs.Cancelled]
	return p, given, err
}

// Batches returns the counts of the batches that have queued jobs and of the latest others, newest first.
func (s *Store) Batches(ctx context.Context, latest int) ([]Progress, error) {
	return collect[Progress](ctx, s.reads, selectProgress+`
		WHERE b.id = ANY (ARRAY(
			SELECT batch_id FROM fetchmill.lane UNION (SELECT id FROM fetchmill.batch ORDER BY started_at DESC LIMIT $1)))
		ORDER BY b.started_at DESC`, latest)
}

// WaitReason says what holds a site's jobs back.
type WaitReason string

// The reasons, in the order in which they are looked for.
const (
	WaitPaused      WaitReason = "paused"
	WaitDaily       WaitReason = "site_daily"
	WaitRetryAfter  WaitReason = "retry_after"
	WaitRobots      WaitReason = "robots_unreachable"
	WaitFailing     WaitReason = "site_failing"
	WaitCrawlDelay  WaitReason = "crawl_delay"
	WaitConcurrency WaitReason = "site_concurrency"
	WaitRPM         WaitReason = "site_rpm"
	WaitRetry       WaitReason = "retry_wait"
	WaitBrowser     WaitReason = "browser"
	WaitWorker      WaitReason = "worker"
)

// Explain says it for people.
func (r WaitReason) Explain() string {
	return map[WaitReason]string{
		WaitPaused:      "the batch is paused",
		WaitDaily:       "--site-daily is spent",
		WaitRetryAfter:  "the site sent Retry-After",
		WaitRobots:      "robots.txt cannot be reached",
		WaitFailing:     "the site keeps failing, and is slowed",
		WaitCrawlDelay:  "the site's Crawl-delay",
		WaitConcurrency: "--site-concurrency",
		WaitRPM:         "--site-rpm",
		WaitRetry:       "--retry-wait",
		WaitBrowser:     "a free tab (--browser-tabs)",
		WaitWorker:      "a free worker",
	}[r]
}

// SiteWait is one batch's line at one site.
type SiteWait struct {
	Site    jobs.Site  `json:"site"`
	Batch   string     `json:"batch"`
	Queued  int64      `json:"queued"`
	Running int        `json:"running"`
	Reason  WaitReason `json:"reason"`
	// Until is when its next job is due, nil if that hangs on something else than time.
	Until *time.Time `json:"until"`
	// Seconds is the least time in which the budgets let the line through, turns with other batches included.
	Seconds float64 `json:"seconds_left"`
}

// SiteWaits returns the lines that will take longest, of one batch or, with zero, of all.
// To stay cheap it looks only at the thousand with most jobs, and the thousand that are due last.
func (s *Store) SiteWaits(ctx context.Context, batch BatchID, limit int) ([]SiteWait, error) {
	return collect[SiteWait](ctx, s.reads, `
		WITH lanes AS (SELECT * FROM fetchmill.lane WHERE $1 IN (0, batch_id))
		SELECT l.site, b.name, l.queued, l.running,
		       CASE WHEN NOT l.active THEN 'paused'
		            WHEN l.left_today <= 0 THEN 'site_daily'
		            WHEN l.blocked_until > now() THEN 'retry_after'
		            WHEN l.site IN (SELECT site FROM fetchmill.origin WHERE state = 'failing' AND until > now() - interval '1 minute')
		                THEN 'robots_unreachable'
		            WHEN l.strikes >= fetchmill.strike_limit() THEN 'site_failing'
		            WHEN l.delayed_until > greatest(now(), l.paced_until) OR l.crawl_delay > '0' AND l.running > 0 THEN 'crawl_delay'
		            WHEN l.ready_at IS NULL THEN 'site_concurrency'
		            WHEN l.ready_at > now() AND l.paced_until >= l.ready_at THEN 'site_rpm'
		            WHEN l.ready_at > now() THEN 'retry_wait'
		            WHEN l.class = 'browser' THEN 'browser'
		            ELSE 'worker' END,
		       l.ready_at,
		       greatest(
		           extract(epoch FROM greatest(l.ready_at, now()) - now()) + (
		               SELECT coalesce(sum(
		                   (least(rival.queued, l.queued) - ((rival.batch_id, rival.class) = (l.batch_id, l.class))::integer)
		                   * extract(epoch FROM greatest(rival.gap, rival.crawl_delay))), 0)
		               FROM fetchmill.lane_limits rival WHERE rival.site = l.site AND (rival.active OR rival.batch_id = l.batch_id)),
		           CASE WHEN l.queued > l.left_today THEN extract(epoch FROM
		               (fetchmill.today() + 1 + (l.queued - greatest(l.left_today, 0) - 1) / l.daily)::timestamp AT TIME ZONE 'UTC' - now()) END
		       )::float8 AS seconds
		FROM ((SELECT site, batch_id, class FROM lanes ORDER BY queued DESC LIMIT 1000)
		      UNION (SELECT site, batch_id, class FROM lanes ORDER BY ready_at DESC NULLS LAST LIMIT 1000)) longest
		JOIN fetchmill.lane_limits l USING (site, batch_id, class)
		JOIN fetchmill.batch b ON b.id = l.batch_id
		ORDER BY l.active DESC, seconds DESC, l.queued DESC, l.site LIMIT $2`, batch, limit)
}

// FailedJob is an example of a failure.
type FailedJob struct {
	URL     string    `json:"url"`
	Error   jobs.Code `json:"error"`
	Message string    `json:"message"`
}

// FailureExamples returns a failed job for each error that occurs among a batch's first jobs by key, a random sample.
func (s *Store) FailureExamples(ctx context.Context, batch BatchID) ([]FailedJob, error) {
	return collect[FailedJob](ctx, s.engine, `
		SELECT DISTINCT ON (error) url, error, coalesce(detail ->> 'message', '')
		FROM (SELECT url, error, detail FROM fetchmill.job WHERE batch_id = $1 ORDER BY key LIMIT 10000) sample
		WHERE error IS NOT NULL ORDER BY error`, batch)
}
