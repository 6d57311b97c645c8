package politeness

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// NoSite schedules the jobs that cost no budget: reuse, and --allow-host.
const NoSite jobs.Site = ""

// LockSQL is the statement of Lock, for use in a batch of statements.
const LockSQL = `
	INSERT INTO fetchmill.site (name)
	SELECT DISTINCT name COLLATE "C" FROM unnest($1::text[]) AS name ORDER BY 1
	ON CONFLICT (name) DO UPDATE SET running = 0 WHERE false`

// RescheduleSQL works out again when the lanes of some locked sites are due.
const RescheduleSQL = `SELECT fetchmill.reschedule($1)`

// Lock creates or locks sites, in key order.
func Lock(ctx context.Context, tx pgx.Tx, sites ...jobs.Site) error {
	_, err := tx.Exec(ctx, LockSQL, sites)
	return err
}

// Repace follows a change of the pace on these sites: none waits out a gap that no longer holds.
func Repace(ctx context.Context, tx pgx.Tx, sites []jobs.Site) error {
	var steps pgx.Batch
	steps.Queue(LockSQL, sites)
	steps.Queue(`
		UPDATE fetchmill.site s SET next_at = clock_timestamp() + widest.gap
		FROM (SELECT site, max(gap) AS gap FROM fetchmill.lane_limits WHERE site = ANY ($1) GROUP BY site) widest
		WHERE s.name = widest.site AND s.next_at > clock_timestamp() + widest.gap
		  AND s.strikes < fetchmill.strike_limit() AND (s.day < fetchmill.today() OR s.day_calls = 0)`, sites)
	steps.Queue(RescheduleSQL, sites)
	return tx.SendBatch(ctx, &steps).Close()
}
