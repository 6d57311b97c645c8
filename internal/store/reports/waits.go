package reports

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// WaitReason says what holds a site's jobs back.
type WaitReason string

// The reasons, in the order in which they are looked for.
const (
	WaitPaused      WaitReason = "paused"
	WaitVerdict     WaitReason = "losses_withheld"
	WaitDaily       WaitReason = "site_daily"
	WaitRetryAfter  WaitReason = "retry_after"
	WaitRobots      WaitReason = "robots_unreachable"
	WaitFailing     WaitReason = "site_failing"
	WaitCrawlDelay  WaitReason = "crawl_delay"
	WaitTurn        WaitReason = "other_batch"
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
		WaitVerdict:     "the end of the run, which shows whether the site is broken",
		WaitDaily:       "--site-daily is spent",
		WaitRetryAfter:  "the site sent Retry-After",
		WaitRobots:      "robots.txt cannot be reached",
		WaitFailing:     "the site keeps failing, and is slowed",
		WaitCrawlDelay:  "the site's Crawl-delay",
		WaitTurn:        "its turn with a slower batch at the site",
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

const (
	// sampledLanes of a batch are those with most jobs. As many sites are sampled from those that are due last.
	sampledLanes = 100
	// sampledBatches stand for all, in a report that names none.
	sampledBatches = 20
)

// waitingLane is a lane, and what only a report needs to know of it.
type waitingLane struct {
	frontier.Lane
	batch         string
	robotsFailing bool
}

// SiteWaits returns the lanes that will take longest, of one batch or, with zero, of the recent ones.
// It looks at a sample, so that its cost grows with neither sites nor batches.
func (s *Reports) SiteWaits(ctx context.Context, batch jobs.BatchID, limit int) ([]SiteWait, error) {
	lanes, err := s.sampleLanes(ctx, batch)
	if err != nil || len(lanes) == 0 {
		return []SiteWait{}, err
	}
	names := postgres.Column(lanes, func(l *waitingLane) jobs.Site { return l.Site })
	slices.Sort(names)
	names = slices.Compact(names)

	rivals := map[jobs.Site][]*frontier.Lane{}
	var steps pgx.Batch
	sites := politeness.QueueLoad(&steps, names)
	steps.Queue(`SELECT `+frontier.LaneColumns+` FROM `+frontier.FrontLanesSQL(`$1::text[]`), names).Query(func(rows pgx.Rows) error {
		front, err := pgx.CollectRows(rows, frontier.ScanLane)
		for _, lane := range front {
			rivals[lane.Site] = append(rivals[lane.Site], lane)
		}
		return err
	})
	if err := s.db.Engine.SendBatch(ctx, &steps).Close(); err != nil {
		return nil, err
	}

	waits := make([]SiteWait, 0, len(lanes))
	for _, lane := range lanes {
		if site := sites[lane.Site]; site != nil {
			waits = append(waits, lane.wait(site, rivals[lane.Site]))
		}
	}
	paused := func(w SiteWait) int {
		if w.Reason == WaitPaused {
			return 1
		}
		return 0
	}
	slices.SortFunc(waits, func(a, b SiteWait) int {
		return cmp.Or(paused(a)-paused(b), cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(b.Queued, a.Queued), cmp.Compare(a.Site, b.Site))
	})
	return waits[:min(limit, len(waits))], nil
}

func (s *Reports) sampleLanes(ctx context.Context, batch jobs.BatchID) (_ []*waitingLane, err error) {
	var names []string
	if batch == 0 {
		if names, _, err = s.RecentBatches(ctx, sampledBatches); err != nil {
			return nil, err
		}
	}
	rows, err := s.db.Engine.Query(ctx, `
		WITH due_last AS MATERIALIZED (
			SELECT site, class FROM unnest(enum_range(NULL::fetchmill.class)) AS each (class),
			LATERAL (SELECT site FROM fetchmill.site_due WHERE class = each.class AND due_at > now() ORDER BY due_at DESC LIMIT $3) due
		)
		SELECT `+frontier.LaneColumns+`, b.name, EXISTS (
		           SELECT FROM fetchmill.robots_failure f
		           WHERE (f.batch_id, f.site, f.state) = (l.batch_id, l.site, 'failing') AND f.until > now() - interval '1 minute')
		FROM (SELECT * FROM fetchmill.batch WHERE id = $1 UNION ALL SELECT * FROM fetchmill.batch WHERE name = ANY ($2)) b,
		LATERAL (
			(SELECT * FROM fetchmill.lane WHERE batch_id = b.id ORDER BY queued DESC LIMIT $3)
			UNION
			SELECT own.* FROM due_last d,
			LATERAL (SELECT * FROM fetchmill.lane WHERE (site, batch_id, class) = (d.site, b.id, d.class) LIMIT 1) own
		) l`, batch, names, sampledLanes)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (*waitingLane, error) {
		var l waitingLane
		return &l, row.Scan(append(l.Fields(), &l.batch, &l.robotsFailing)...)
	})
}

func (l *waitingLane) wait(site *politeness.Site, rivals []*frontier.Lane) SiteWait {
	limits := l.Limits(site)
	next := politeness.Latest(l.ReadyAt, limits.OpensAt(), limits.PacedUntil)
	if limits.DaySpent() {
		next = politeness.Latest(next, site.Tomorrow())
	}
	// The lane's jobs follow one another, and before each of them every rival may have a turn.
	yields := false
	left := max(0, next.Sub(site.Now)).Seconds() + float64(l.Queued-1)*limits.Spacing().Seconds()
	for _, rival := range rivals {
		if theirs := rival.Limits(site); rival.Active && (rival.Batch != l.Batch || rival.Class != l.Class) {
			left += float64(min(rival.Queued, l.Queued)) * theirs.Spacing().Seconds()
			isDue := !theirs.DaySpent() && !rival.ReadyAt.After(next.Add(theirs.Spacing()))
			isSlower := theirs.Gap > limits.Gap || theirs.Gap == limits.Gap && theirs.Concurrency < limits.Concurrency
			yields = yields || isDue && isSlower && rival.Batch != l.Batch
		}
	}
	left = max(left, site.DailyWait(limits, l.Queued))

	full := site.Leased.Slots >= limits.Concurrency
	wait := SiteWait{
		Site: l.Site, Batch: l.batch, Queued: int64(l.Queued), Running: site.Leased.Jobs, Seconds: left,
		Reason: l.reason(site, limits, full, yields, next),
	}
	if politeness.IsUnmetered(l.Site) {
		wait.Site = politeness.NoSite
	}
	switch {
	case l.IsParked():
		wait.Reason, wait.Seconds = WaitVerdict, 0
	case l.Active && wait.Reason != WaitTurn && (!full || limits.DaySpent()):
		wait.Until = &next
	}
	return wait
}

func (l *waitingLane) reason(site *politeness.Site, limits politeness.Limits, full, yields bool, next time.Time) WaitReason {
	now := site.Now
	// A worker may hold all slots for jobs that only wait for their moments. It then books no more than a gap for each.
	booked := limits.PacedUntil.Sub(now)
	paced := booked > 0 && limits.PacedUntil.Equal(next) && (!full || booked <= limits.Gap*time.Duration(site.Leased.Jobs+1))
	switch {
	case !l.Active:
		return WaitPaused
	case limits.DaySpent():
		return WaitDaily
	case limits.BlockedUntil.After(now):
		return WaitRetryAfter
	case l.robotsFailing:
		return WaitRobots
	case site.Health.Slowed(), l.Health().Slowed():
		return WaitFailing
	case limits.DelayedUntil.After(politeness.Latest(now, limits.PacedUntil)), limits.CrawlDelay > 0 && full:
		return WaitCrawlDelay
	case yields:
		return WaitTurn
	case paced:
		return WaitRPM
	case full:
		return WaitConcurrency
	case next.After(now):
		return WaitRetry
	case l.Class == frontier.ClassBrowser:
		return WaitBrowser
	case l.Class == frontier.ClassScan:
		return WaitOCR
	default:
		return WaitWorker
	}
}
