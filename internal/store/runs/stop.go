package runs

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/jobs"
)

// Stop pauses a batch for a reason, and tells its webhook. It reports whether the batch is stopped now.
// It is not if it was cancelled, or if its options or credentials have changed since the revision at which the reason was found.
func (r *Runs) Stop(ctx context.Context, batch jobs.BatchID, revision int32, reason jobs.StopReason) (stopped bool, err error) {
	err = r.withBatch(ctx, batch, func(tx pgx.Tx) error {
		var already, hasWebhook bool
		err := tx.QueryRow(ctx, `
			SELECT revision = $2 AND state <> 'cancelled', stopped IS NOT NULL, webhook IS NOT NULL FROM fetchmill.batch WHERE id = $1`,
			batch, revision).Scan(&stopped, &already, &hasWebhook)
		if err != nil || !stopped || already {
			return err
		}
		_, err = tx.Exec(ctx, `UPDATE fetchmill.batch SET state = 'paused', stopped = $2 WHERE id = $1`, batch, reason)
		if err != nil || !hasWebhook {
			return err
		}
		return queueEvent(ctx, tx, batch, eventStopped)
	})
	if err != nil || !stopped {
		return false, err
	}
	return true, r.frontier.Reschedule(ctx, batch)
}

// AcceptLosses applies a batch's held losses, and returns how many there were. Its webhook then gets the run's new counts.
func (r *Runs) AcceptLosses(ctx context.Context, batch jobs.BatchID) (accepted int64, err error) {
	if err := r.AnnounceEnd(ctx, batch); err != nil {
		return 0, err
	}
	if accepted, err = r.losses.Accept(ctx, batch); err != nil || accepted == 0 {
		return accepted, err
	}
	_, err = r.db.Engine.Exec(ctx, `UPDATE fetchmill.batch SET watched_from = '{0,0,0}' WHERE id = $1 AND webhook IS NOT NULL`, batch)
	return accepted, err
}
