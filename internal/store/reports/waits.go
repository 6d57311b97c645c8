package reports

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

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
	WaitOCR         WaitReason = "ocr"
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
		WaitOCR:         "a free slot for OCR",
		WaitWorker:      "a free worker",
	}[r]
}

// SiteWait is one batch's lane at one site.
type SiteWait struct {
	Site    jobs.Site  `json:"site"`
	Batch   string     `json:"batch"`
	Queued  int64      `json:"queued"`
	Running int        `json:"running"`
	Reason  WaitReason `json:"reason"`
	// Until is when its next job is due, nil if that hangs on something else than time.
	Until *time.Time `json:"until"`
	// Seconds is the least time in which the budgets let the lane through, turns with other batches included.
	Seconds float64 `json:"seconds_left"`
}

// SiteWaits returns the lanes that will take longest, of one batch or, with zero, of all.
// To stay cheap it looks only at the thousand with most jobs, and the thousand that are due last.
func (s *Reports) SiteWaits(ctx context.Context, batch jobs.BatchID, limit int) ([]SiteWait, error) {
	return postgres.Collect[SiteWait](ctx, s.db.Reads, `
		WITH lanes AS (SELECT * FROM fetchmill.lane WHERE $1 IN (0, batch_id))
		SELECT l.site, b.name, l.queued, l.running,
		       CASE WHEN NOT l.active THEN 'paused'
		            WHEN l.left_today <= 0 THEN 'site_daily'
		            WHEN l.blocked_until > now() THEN 'retry_after'
		            WHEN EXISTS (SELECT FROM fetchmill.robots_failure f
		                         WHERE (f.batch_id, f.site, f.state) = (l.batch_id, l.site, 'failing') AND f.until > now() - interval '1 minute')
		                THEN 'robots_unreachable'
		            WHEN l.strikes >= fetchmill.strike_limit() THEN 'site_failing'
		            WHEN l.delayed_until > greatest(now(), l.paced_until) OR l.crawl_delay > '0' AND l.running > 0 THEN 'crawl_delay'
		            WHEN l.ready_at IS NULL THEN 'site_concurrency'
		            WHEN l.ready_at > now() AND l.paced_until >= l.ready_at THEN 'site_rpm'
		            WHEN l.ready_at > now() THEN 'retry_wait'
		            WHEN l.class = 'browser' THEN 'browser'
		            WHEN l.class = 'scan' THEN 'ocr'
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
