package frontier

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// CallLife is how long a call's options and answer are kept.
const CallLife = time.Hour

// Maintain does the work that no job waits for. Workers that call it at once leave it to the first.
func (s *Frontier) Maintain(ctx context.Context) error {
	return errors.Join(s.mendLanes(ctx), s.foldAndExpire(ctx))
}

// mendLanes catches up with the lanes that missed a change of their batch's state: they were made at that very moment,
// or the command was killed halfway.
func (s *Frontier) mendLanes(ctx context.Context) error {
	type behind struct {
		Batch     jobs.BatchID
		Cancelled bool
	}
	batches, err := postgres.Collect[behind](ctx, s.db.Reads, `
		SELECT id, state = 'cancelled' FROM fetchmill.batch b
		WHERE state = 'cancelled' AND EXISTS (SELECT FROM fetchmill.lane WHERE batch_id = b.id)
		   OR state = 'active' AND id IN (SELECT batch_id FROM fetchmill.lane WHERE ready_at IS NULL)`)
	for _, b := range batches {
		if b.Cancelled {
			err = errors.Join(err, s.CancelQueued(ctx, b.Batch))
		} else {
			err = errors.Join(err, s.Reschedule(ctx, b.Batch))
		}
	}
	return err
}

// foldAndExpire folds tallies into one row for each ten seconds of the last hour, and one for all before.
func (s *Frontier) foldAndExpire(ctx context.Context) error {
	const bucket = `CASE WHEN at < now() - interval '1 hour' THEN '-infinity' ELSE date_bin('10 seconds', at, 'epoch') END`
	return pgx.BeginFunc(ctx, s.db.Reads, func(tx pgx.Tx) error {
		var first bool
		if err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock($1, $2)`, postgres.LockSpace, postgres.MaintenanceLock).Scan(&first); err != nil || !first {
			return err
		}
		var steps pgx.Batch
		steps.Queue(`
			WITH loose AS (DELETE FROM fetchmill.tally WHERE at > '-infinity' AND at <> ` + bucket + ` RETURNING *)
			INSERT INTO fetchmill.tally AS t
			SELECT batch_id, ` + bucket + `, kind, state, error, tier, change, sum(n), partial_reason
			FROM loose GROUP BY 1, 2, 3, 4, 5, 6, 7, 9
			ON CONFLICT ON CONSTRAINT tally_pkey DO UPDATE SET n = t.n + excluded.n`)
		steps.Queue(`
			DELETE FROM fetchmill.call c
			WHERE created_at < now() - $1::interval AND NOT EXISTS (
				SELECT FROM fetchmill.job j WHERE (j.batch_id, j.key) = (c.batch_id, c.id) AND j.state IN ('queued', 'running'))`, CallLife)
		steps.Queue(`DELETE FROM fetchmill.worker WHERE seen_at < now() - interval '1 hour'`)
		return tx.SendBatch(ctx, &steps).Close()
	})
}
