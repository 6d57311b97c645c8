package frontier

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// One transaction moves at most this many jobs, and locks at most this many sites, so that no site stays locked for long.
const jobsAtOnce, sitesAtOnce = 5000, 500

// Pause holds a batch's queued jobs back. Those that run go on to their end.
func (s *Frontier) Pause(ctx context.Context, batch jobs.BatchID) error {
	return s.setState(ctx, batch, "paused", "active")
}

// Resume lets a paused batch go on, a stopped one with the jobs that stopped it, and a cancelled one with its cancelled jobs.
func (s *Frontier) Resume(ctx context.Context, batch Batch) error {
	if err := s.requeueStopping(ctx, batch.ID); err != nil {
		return err
	}
	if err := s.setState(ctx, batch.ID, "active", "paused", "cancelled"); err != nil || !batch.Cancelled {
		return err
	}
	_, err := s.Retry(ctx, batch.ID, RetryFilter{cancelled: true})
	return err
}

// requeueStopping queues the jobs that have failed for the reason that their batch is stopped for, if it is.
func (s *Frontier) requeueStopping(ctx context.Context, batch jobs.BatchID) error {
	var reason *jobs.StopReason
	err := s.db.Engine.QueryRow(ctx, `SELECT (SELECT stopped FROM fetchmill.batch WHERE id = $1)`, batch).Scan(&reason)
	if err != nil || reason == nil {
		return err
	}
	_, err = s.requeue(ctx, batch, `run = j.run`, `state = 'failed' AND detail ->> 'reason' = @reason`, pgx.NamedArgs{"reason": *reason})
	return err
}

// Reopen lets a cancelled batch take new jobs, once all of its old ones are cancelled.
func (s *Frontier) Reopen(ctx context.Context, batch jobs.BatchID) error {
	if err := s.CancelQueued(ctx, batch); err != nil {
		return err
	}
	return s.setState(ctx, batch, "active", "cancelled")
}

// ForgetKilledUploads stops a batch from waiting for input that will not come, and reports whether it did.
func (s *Frontier) ForgetKilledUploads(ctx context.Context, batch jobs.BatchID) (killed bool, err error) {
	err = s.db.Engine.QueryRow(ctx, `
		WITH dropped AS (`+dropAbandonedUploads+` RETURNING chunks)
		SELECT EXISTS (SELECT FROM dropped WHERE chunks IS NULL)`, batch, false).Scan(&killed)
	return killed, err
}

// Cancel ends a batch's queued jobs, and all that it may still get. Those that run go on to their end.
func (s *Frontier) Cancel(ctx context.Context, batch jobs.BatchID) error {
	if err := s.setState(ctx, batch, "cancelled", "active", "paused"); err != nil {
		return err
	}
	return s.CancelQueued(ctx, batch)
}

// setState takes effect with its first commit, since a claim reads the batch's state. The lanes follow.
func (s *Frontier) setState(ctx context.Context, batch jobs.BatchID, state string, from ...string) error {
	tag, err := s.db.Engine.Exec(ctx, `
		UPDATE fetchmill.batch SET state = $2, stopped = CASE WHEN $2 <> 'active' THEN stopped END
		WHERE id = $1 AND state = ANY ($3)`, batch, state, from)
	if err != nil || tag.RowsAffected() == 0 {
		return err
	}
	return s.Reschedule(ctx, batch)
}

// Reschedule follows a committed change of a batch's state or pace, a few sites at a time.
// It also takes the locks of the sites where the batch has running jobs, and so outwaits every writer that saw the old state.
func (s *Frontier) Reschedule(ctx context.Context, batch jobs.BatchID) error {
	var sites []jobs.Site
	err := s.db.Engine.QueryRow(ctx, `
		SELECT ARRAY(
			SELECT site FROM fetchmill.lane WHERE batch_id = $1
			UNION SELECT lane_site FROM (SELECT lane_site, batch_id FROM fetchmill.job WHERE state = 'running' OFFSET 0) running WHERE batch_id = $1)`,
		batch).Scan(&sites)
	for some := range slices.Chunk(sites, sitesAtOnce) {
		if err == nil {
			err = s.db.Transact(ctx, func(tx pgx.Tx) error { return politeness.Reschedule(ctx, tx, some, batch) })
		}
	}
	return err
}

// CancelQueued cancels a batch's queued jobs, for as long as the batch is cancelled.
func (s *Frontier) CancelQueued(ctx context.Context, batch jobs.BatchID) error {
	for {
		var sites []jobs.Site
		err := s.db.Engine.QueryRow(ctx, `
			SELECT ARRAY(
				SELECT site FROM fetchmill.lane
				WHERE batch_id = $1 AND (SELECT state = 'cancelled' FROM fetchmill.batch WHERE id = $1) ORDER BY queued LIMIT $2)`,
			batch, sitesAtOnce).Scan(&sites)
		if err != nil || len(sites) == 0 {
			return err
		}
		var steps pgx.Batch
		steps.Queue(politeness.LockSQL, sites)
		QueueCancellation(&steps, []jobs.BatchID{batch}, sites)
		if err := s.db.Engine.SendBatch(ctx, &steps).Close(); err != nil {
			return err
		}
	}
}

// RetryFilter narrows a retry. The zero value takes every failed job.
type RetryFilter struct {
	Error     jobs.Code
	Site      jobs.Site
	cancelled bool
}

// Retry queues a batch's failed jobs again, and returns how many. It leaves out input that is no URL.
func (s *Frontier) Retry(ctx context.Context, batch jobs.BatchID, filter RetryFilter) (int64, error) {
	state := `state = 'failed'` // no parameter, so that the partial index job_notable applies
	if filter.cancelled {
		state = `state = 'cancelled'`
	}
	return s.requeue(ctx, batch, `run = j.run`, state+` AND (@error = '' OR error = @error) AND (@site = '' OR site = @site)`,
		pgx.NamedArgs{"error": filter.Error, "site": filter.Site})
}

// RequeueForRun has every job that ended or was parked in an earlier run ask its origin again. It is safe to repeat.
func (s *Frontier) RequeueForRun(ctx context.Context, batch jobs.BatchID, run int) (int64, error) {
	return s.requeue(ctx, batch, `run = @run, refresh = true`,
		`(state NOT IN ('queued', 'running') OR fetchmill.is_parked(run_at)) AND run < @run`, pgx.NamedArgs{"run": run})
}

// requeue starts afresh, slice by slice, the ended jobs that match.
func (s *Frontier) requeue(ctx context.Context, batch jobs.BatchID, set, match string, args pgx.NamedArgs) (int64, error) {
	const home = `CASE WHEN trusted THEN '' ELSE site END`
	type candidate struct {
		ID   jobs.ID
		Key  postgres.Key
		Site jobs.Site
	}
	args["batch"], args["slice"], args["after"] = batch, jobsAtOnce, postgres.Key{}
	var total int64
	for {
		found, err := postgres.Collect[candidate](ctx, s.db.Engine, `
			SELECT id, key, `+home+` FROM fetchmill.job
			WHERE batch_id = @batch AND key > @after AND site <> '' AND class <> 'call' AND `+match+`
			ORDER BY key LIMIT @slice`, args)
		if err != nil || len(found) == 0 {
			return total, err
		}
		args["after"], args["ids"] = found[len(found)-1].Key, postgres.Column(found, func(c candidate) jobs.ID { return c.ID })
		sites := postgres.Column(found, func(c candidate) jobs.Site { return c.Site })
		err = s.db.Transact(ctx, func(tx pgx.Tx) error {
			if err := politeness.Lock(ctx, tx, sites...); err != nil {
				return err
			}
			tag, err := tx.Exec(ctx, `
				UPDATE fetchmill.job j
				SET state = 'queued', lane_site = `+home+`, error = NULL, detail = NULL, finished_at = NULL, `+set+`, `+startAfresh+`
				WHERE id = ANY (@ids) AND `+match, args)
			total += tag.RowsAffected()
			return err
		})
		if err != nil {
			return total, err
		}
	}
}

// QueueCancellation adds a step that cancels what those of the batches that are cancelled have queued on some sites.
// The caller holds the sites' locks.
func QueueCancellation(steps *pgx.Batch, batches []jobs.BatchID, sites []jobs.Site) {
	steps.Queue(`
		UPDATE fetchmill.job SET state = 'cancelled', finished_at = now()
		WHERE id = ANY (ARRAY(
			SELECT j.id
			FROM (SELECT id FROM fetchmill.batch WHERE id = ANY ($1) AND state = 'cancelled' OFFSET 0) b,
			LATERAL (SELECT * FROM fetchmill.lane WHERE site = ANY ($2) AND batch_id = b.id OFFSET 0) l,
			LATERAL (
				SELECT id FROM fetchmill.job
				WHERE (lane_site, batch_id, class) = (l.site, l.batch_id, l.class) AND state = 'queued'
				ORDER BY run_at, id LIMIT $3
			) j
			LIMIT $3))`, batches, sites, jobsAtOnce)
}
