package politeness

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// robotsGrace keeps an expired robots.txt for the Content-Signal of reused pages, and a failure for its count.
	robotsGrace = 24 * time.Hour
	// siteIdleDays is how long a site is remembered after its last fetch.
	siteIdleDays  = 7
	expiredAtOnce = 5000
)

// Expire deletes old copies of robots.txt, and the idle sites among the next few thousand after a name.
// It returns the name to pass the next time, so that no call reads all sites.
func (s *Sites) Expire(ctx context.Context, after jobs.Site) (jobs.Site, error) {
	next, err := s.expireSites(ctx, after)
	return next, errors.Join(err, s.expireRows(ctx, "fetchmill.robots"), s.expireRows(ctx, "fetchmill.robots_failure"))
}

func (s *Sites) expireRows(ctx context.Context, table string) error {
	for {
		tag, err := s.db.Reads.Exec(ctx, `
			DELETE FROM `+table+` WHERE ctid = ANY (ARRAY(
				SELECT ctid FROM `+table+` WHERE until < now() - $1::interval LIMIT $2 FOR UPDATE SKIP LOCKED))`, robotsGrace, expiredAtOnce)
		if err != nil || tag.RowsAffected() < expiredAtOnce {
			return err
		}
	}
}

// idleSite is true of a site that has no rule, no job, and no wait that still holds.
const idleSite = `
	num_nonnulls(rule_gap, rule_concurrency, rule_daily) = 0 AND NOT rule_waive_delay
	AND day < fetchmill.today() - $2::integer AND greatest(next_at, blocked_until, answered_at + crawl_delay) < now()
	AND (SELECT true FROM fetchmill.lane WHERE site = name LIMIT 1) IS NULL
	AND (SELECT true FROM fetchmill.site_lease WHERE site = name LIMIT 1) IS NULL`

func (s *Sites) expireSites(ctx context.Context, after jobs.Site) (next jobs.Site, err error) {
	var idle []jobs.Site
	err = s.db.Engine.QueryRow(ctx, `
		SELECT CASE WHEN count(*) = $3 THEN max(name) ELSE '' END, array_agg(name) FILTER (WHERE `+idleSite+`)
		FROM (SELECT * FROM fetchmill.site WHERE name > $1 ORDER BY name LIMIT $3) slice`, after, siteIdleDays, expiredAtOnce).Scan(&next, &idle)
	if err != nil || len(idle) == 0 {
		return next, err
	}
	return next, s.db.Transact(ctx, func(tx pgx.Tx) error {
		err := tx.QueryRow(ctx, `SELECT ARRAY(SELECT name FROM fetchmill.site WHERE name = ANY ($1) FOR UPDATE SKIP LOCKED)`, idle).Scan(&idle)
		if err == nil { // a statement of its own, which sees the jobs that arrived before the locks
			_, err = tx.Exec(ctx, `DELETE FROM fetchmill.site WHERE name = ANY ($1) AND `+idleSite, idle, siteIdleDays)
		}
		return err
	})
}
