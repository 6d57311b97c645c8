package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

const (
	// suspectCrashes makes a job a suspect, and fatalCrashes ends it. A call gets only the first.
	suspectCrashes = 2
	fatalCrashes   = 5
	// callLife is how long a call's options and answer are kept.
	callLife = time.Hour
)

// Reap takes back the jobs whose leases have run out, and returns how many.
func (s *Store) Reap(ctx context.Context) (reaped int64, err error) {
	failure := jobs.Fail(jobs.InternalError, "the worker died or froze each time that it ran this job")
	failure.Reason = "kills_worker"
	err = s.transact(ctx, func(tx pgx.Tx) error {
		var sites []jobs.Site
		err := tx.QueryRow(ctx, `
			SELECT ARRAY(
				SELECT name FROM fetchmill.site
				WHERE name = ANY (ARRAY(SELECT lane_site FROM fetchmill.job WHERE state = 'running' AND lease_until < now()))
				FOR NO KEY UPDATE SKIP LOCKED)`).Scan(&sites)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `UPDATE fetchmill.site SET answered_at = now() WHERE name = ANY ($1)`, sites); err != nil {
			return err
		}
		tag, err := tx.Exec(ctx, `
			UPDATE fetchmill.job j
			SET lease_until = NULL, crashes = crashes + 1,
			    class = CASE WHEN class <> 'call' AND crashes + 1 >= $2 THEN 'suspect' ELSE class END,
			    (state, error, detail, finished_at) = (
					SELECT CASE WHEN fatal THEN 'failed' ELSE 'queued' END, CASE WHEN fatal THEN $4 END,
					       CASE WHEN fatal THEN $5::jsonb END, CASE WHEN fatal THEN now() END
					FROM (SELECT j.crashes + 1 >= CASE WHEN j.class = 'call' THEN $2 ELSE $3 END AS fatal) verdict)
			WHERE state = 'running' AND lease_until < now() AND lane_site = ANY ($1)`,
			sites, suspectCrashes, fatalCrashes, failure.Code, jsonb(failure.Detail))
		reaped = tag.RowsAffected()
		return err
	})
	return reaped, err
}

// Tidy does the chores that no job waits for. Workers that call it at once leave it to the first.
func (s *Store) Tidy(ctx context.Context) error {
	return errors.Join(s.cancelQueued(ctx), s.mendLanes(ctx), s.foldAndExpire(ctx))
}

// mendLanes finds the lanes that were made while their batch was being resumed, and so were never scheduled.
func (s *Store) mendLanes(ctx context.Context) error {
	var sites []jobs.Site
	err := s.reads.QueryRow(ctx, `
		SELECT ARRAY(SELECT site FROM fetchmill.lane_limits WHERE ready_at IS NULL AND active AND running = 0)`).Scan(&sites)
	if err != nil || len(sites) == 0 {
		return err
	}
	return s.transact(ctx, func(tx pgx.Tx) error { return repace(ctx, tx, sites) })
}

// foldAndExpire folds tallies into one row for each ten seconds of the last hour, and one for all before.
func (s *Store) foldAndExpire(ctx context.Context) error {
	const bucket = `CASE WHEN at < now() - interval '1 hour' THEN '-infinity' ELSE date_bin('10 seconds', at, 'epoch') END`
	return pgx.BeginFunc(ctx, s.reads, func(tx pgx.Tx) error {
		var first bool
		if err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock($1, $2)`, lockSpace, choreLock).Scan(&first); err != nil || !first {
			return err
		}
		var steps pgx.Batch
		steps.Queue(`
			WITH loose AS (DELETE FROM fetchmill.tally WHERE at > '-infinity' AND at <> ` + bucket + ` RETURNING *)
			INSERT INTO fetchmill.tally AS t
			SELECT batch_id, ` + bucket + `, kind, state, error, tier, change, sum(n) FROM loose GROUP BY 1, 2, 3, 4, 5, 6, 7
			ON CONFLICT ON CONSTRAINT tally_pkey DO UPDATE SET n = t.n + excluded.n`)
		steps.Queue(`
			DELETE FROM fetchmill.call c
			WHERE created_at < now() - $1::interval AND NOT EXISTS (
				SELECT FROM fetchmill.job j WHERE (j.batch_id, j.key) = (c.batch_id, c.id) AND j.state IN ('queued', 'running'))`, callLife)
		steps.Queue(`DELETE FROM fetchmill.worker WHERE seen_at < now() - interval '1 hour'`)
		return tx.SendBatch(ctx, &steps).Close()
	})
}

// DrainEvents hands waiting events to publish, and forgets them once it has returned nil. It reports whether there may be more.
func (s *Store) DrainEvents(ctx context.Context, publish func([]jobs.Event) error) (more bool, err error) {
	const atOnce = 2000
	err = s.transact(ctx, func(tx pgx.Tx) error {
		// To lose this commit is only to publish again.
		events, err := collect[jobs.Event](ctx, tx, `
			DELETE FROM fetchmill.outbox
			WHERE id = ANY (ARRAY(SELECT id FROM fetchmill.outbox ORDER BY id LIMIT $1 FOR UPDATE SKIP LOCKED))
			  AND (SELECT set_config('synchronous_commit', 'off', true)) = 'off'
			RETURNING state, event`, atOnce)
		if err != nil || len(events) == 0 {
			return err
		}
		more = len(events) == atOnce
		return publish(events)
	})
	return more, err
}
