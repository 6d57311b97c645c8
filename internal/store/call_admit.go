package store

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

const (
	// callPatience is how long a call waits for Crawl-delay or Retry-After. Past it, it is told when to come back.
	callPatience = 10 * time.Second
	// followerPatience is when a call that waits for another's response goes by itself.
	followerPatience = 2 * time.Minute
)

// AdmitCall makes a job of a saved call, as plan describes it, and reports whether the call has ended already.
// A call that can reuse a response, or wait for one, is free; any other is charged now, or refused.
func (s *Store) AdmitCall(ctx context.Context, id uuid.UUID, plan func(CallRequest) (NewJob, Reuse)) (ended bool, err error) {
	err = s.transact(ctx, func(tx pgx.Tx) error {
		call := CallRequest{ID: id}
		var batch BatchID
		var request []byte
		// The claim that follows waits for the disk. The row's lock comes before the sites', but only a cancel waits for it.
		err := tx.QueryRow(ctx, `
			SELECT batch_id, input, request FROM fetchmill.call c, set_config('synchronous_commit', 'off', true)
			WHERE id = $1 AND NOT cancelled AND (SELECT true FROM fetchmill.job j WHERE (j.batch_id, j.key) = (c.batch_id, c.id)) IS NULL
			FOR NO KEY UPDATE OF c`, id).Scan(&batch, &call.Input, &request)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(request, &call); err != nil {
			return err
		}
		job, reuse := plan(call)
		row := newJobRow(job)
		row.Key, row.Class = id, ClassCall
		budgeted := job.Failure == nil && !job.Trusted
		if budgeted {
			if ended, err = repeatCall(ctx, tx, batch, row, request, reuse); ended || err != nil {
				return err
			}
		}
		if err := lockSites(ctx, tx, row.Site, NoSite); err != nil {
			return err
		}
		if budgeted {
			if err := placeCall(ctx, tx, batch, &row, reuse); err != nil {
				return err
			}
		}
		ended = row.Error != ""
		_, err = insertJobs(ctx, tx, batch, []jobRow{row}, false)
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil // cancelled, expired or delivered twice
	}
	return ended, err
}

func placeCall(ctx context.Context, tx pgx.Tx, batch BatchID, row *jobRow, reuse Reuse) error {
	var reusable bool
	var leader *uuid.UUID
	err := tx.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM fetchmill.visit WHERE url_key = $1 AND reuse_scope = $2 AND fetched_at > now() - $3::interval),
		       (SELECT c.id FROM fetchmill.call c
		        WHERE c.url_key = $1 AND c.reuse_scope = $2 AND c.created_at > now() - $4::interval
		          AND (SELECT state IN ('queued', 'running') FROM fetchmill.job j WHERE (j.batch_id, j.key) = (c.batch_id, c.id))
		        LIMIT 1)
		WHERE $2::bigint <> 0 AND $3 > '0'`, urlKey(row.URL), reuse.Scope, reuse.MaxAge, followerPatience).Scan(&reusable, &leader)
	switch {
	case err != nil && !errors.Is(err, pgx.ErrNoRows):
		return err
	case reusable:
		row.LaneSite = NoSite
		_, err = tx.Exec(ctx, `UPDATE fetchmill.call SET url_key = $2 WHERE id = $1`, row.Key, urlKey(row.URL))
		return err
	case leader != nil:
		row.LaneSite, row.WaitS = NoSite, followerPatience.Seconds()
		_, err = tx.Exec(ctx, `UPDATE fetchmill.call SET follows = $2 WHERE id = $1`, row.Key, leader)
		return err
	}
	refusal, err := chargeCall(ctx, tx, row.Site, batch)
	if refusal != nil {
		row.fail(refusal)
	}
	if err == nil {
		_, err = tx.Exec(ctx, `UPDATE fetchmill.call SET url_key = $2, reuse_scope = $3 WHERE id = $1`, row.Key, urlKey(row.URL), reuse.Scope)
	}
	return err
}

// chargeCall borrows a slot from the site's next minute, or says why it cannot. The caller holds the site's lock.
func chargeCall(ctx context.Context, tx pgx.Tx, site jobs.Site, batch BatchID) (*jobs.Failure, error) {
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
