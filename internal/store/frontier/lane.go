package frontier

import (
	"cmp"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/jobs"
)

// Class names the kind of room in a worker that a job needs.
type Class string

// The classes.
const (
	// ClassCall jobs have a caller who waits, and go before all others.
	ClassCall Class = "call"
	// ClassSuspect jobs were twice on a worker that died. Few of them run at once, so that the one to blame shows.
	ClassSuspect Class = "suspect"
	// ClassBrowser jobs need a browser and found none free.
	ClassBrowser Class = "browser"
	// ClassScan jobs need OCR and found no slot free.
	ClassScan  Class = "scan"
	ClassPlain Class = "plain"
)

// FrontLanes is how many lanes of each class on a site are read, so that no cost grows with the number of batches.
const FrontLanes = 16

// Lane is the queued jobs that share a site, a batch and a class. The lanes of a site take turns.
type Lane struct {
	Site   jobs.Site
	Batch  jobs.BatchID
	Class  Class
	Queued int
	// ReadyAt is its place in the order of turns, and no later than its first job may run.
	ReadyAt time.Time
	// Active says that its batch is neither paused nor cancelled.
	Active bool
	Pace   politeness.Pace
	// Strikes and DoubtedAt are the failures that its jobs have met through a proxy.
	Strikes   int
	DoubtedAt *time.Time
}

// LaneColumns reads the lane l of the batch b, for Fields to scan.
const LaneColumns = `l.site, l.batch_id, l.class::text, l.queued, coalesce(l.ready_at, now()), b.state = 'active',
	l.strikes, l.doubted_at, ` + politeness.PaceColumns

// Fields are the destinations of LaneColumns.
func (l *Lane) Fields() []any {
	return append([]any{&l.Site, &l.Batch, &l.Class, &l.Queued, &l.ReadyAt, &l.Active, &l.Strikes, &l.DoubtedAt}, l.Pace.Fields()...)
}

// FrontLanesSQL is a FROM clause with the first lanes l, and their batches b, on the sites that an SQL array names.
func FrontLanesSQL(sites string) string {
	return `
		unnest(` + sites + `) AS named (site)
		CROSS JOIN unnest(enum_range(NULL::fetchmill.class)) AS each (class)
		CROSS JOIN LATERAL (
			SELECT * FROM fetchmill.lane
			WHERE (site, class) = (named.site COLLATE "C", each.class) AND ready_at IS NOT NULL ORDER BY ready_at LIMIT ` + strconv.Itoa(FrontLanes) + `
		) l
		CROSS JOIN LATERAL (SELECT * FROM fetchmill.batch WHERE id = l.batch_id LIMIT 1) b`
}

// Limits returns what holds the lane's next job back on its site.
func (l *Lane) Limits(site *politeness.Site) politeness.Limits {
	if l.Class == ClassCall {
		return site.CallLimits(l.Pace)
	}
	limits := site.Limits(l.Pace)
	if l.Health().Slowed() {
		limits.Concurrency = 1
	}
	return limits
}

// Health is that of the site as the lane's proxy shows it. It is zero without one.
func (l *Lane) Health() politeness.Health {
	return politeness.Health{Strikes: l.Strikes, DoubtedAt: *cmp.Or(l.DoubtedAt, new(time.Time))}
}

// ScanLane reads a row of LaneColumns.
func ScanLane(row pgx.CollectableRow) (*Lane, error) {
	var l Lane
	return &l, row.Scan(l.Fields()...)
}
