package politeness

import (
	"context"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// callPatience is how long a call waits for Crawl-delay or Retry-After. Past it, it is told when to come back.
const callPatience = 10 * time.Second

// ChargeCall borrows a slot from the site's next minute, or says why it cannot. The caller holds the site's lock.
func ChargeCall(ctx context.Context, tx pgx.Tx, site jobs.Site, batch jobs.BatchID) (*jobs.Failure, error) {
	var gap, debt, held, untilTomorrow time.Duration
	var daySpent bool
	err := tx.QueryRow(ctx, `
		SELECT coalesce(s.rule_gap, b.gap), greatest(s.next_at, at) - at,
		       greatest(s.blocked_until, s.answered_at + delay, at) - at + delay * (s.running + coalesce(l.queued, 0)),
		       s.day = fetchmill.today() AND (s.day_calls >= nullif(coalesce(s.rule_daily, b.daily), 0)) IS TRUE,
		       (fetchmill.today() + 1)::timestamp AT TIME ZONE 'UTC' - at
		FROM fetchmill.site s
		JOIN fetchmill.batch b ON b.id = $2
		LEFT JOIN fetchmill.lane l ON (l.site, l.batch_id, l.class) = (s.name, b.id, 'call'),
		clock_timestamp() AS at,
		LATERAL (SELECT CASE WHEN b.obeys_delay AND NOT s.rule_waive_delay THEN s.crawl_delay ELSE '0' END AS delay) crawl
		WHERE s.name = $1`, site, batch).Scan(&gap, &debt, &held, &daySpent, &untilTomorrow)
	credit := max(0, time.Minute-gap)
	switch {
	case err != nil:
		return nil, err
	case daySpent:
		return exhausted(jobs.HostDay, untilTomorrow, "%s has had today's calls (--site-daily)", site), nil
	case held > callPatience:
		return exhausted(jobs.HostMinute, held, "%s has asked for a pause, by Retry-After or Crawl-delay", site), nil
	case gap > 0 && debt > credit:
		return exhausted(jobs.HostMinute, debt-credit, "%s has had this minute's fetches (--site-rpm)", site), nil
	}
	_, err = tx.Exec(ctx, `
		UPDATE fetchmill.site
		SET next_at = greatest(next_at, clock_timestamp()) + $2::interval,
		    day_calls = CASE WHEN day = fetchmill.today() THEN day_calls ELSE 0 END + 1,
		    day_fetches = CASE WHEN day = fetchmill.today() THEN day_fetches ELSE 0 END,
		    day = fetchmill.today()
		WHERE name = $1`, site, gap)
	return nil, err
}

func exhausted(budget jobs.BudgetName, wait time.Duration, cause string, site jobs.Site) *jobs.Failure {
	seconds := int(math.Ceil(wait.Seconds()))
	failure := jobs.Fail(jobs.BudgetExhausted, cause+"; try again in %d s", site, seconds)
	failure.Budget, failure.RetryAfterS = budget, seconds
	return failure
}
