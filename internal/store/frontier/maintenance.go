package frontier

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

const (
	// suspectCrashes makes a job a suspect, and fatalCrashes ends it. A call gets only the first.
	suspectCrashes = 2
	fatalCrashes   = 5
	// CallLife is how long a call's options and answer are kept.
	CallLife = time.Hour
)

// Maintain does the work that no job waits for. Workers that call it at once leave it to the first.
func (s *Frontier) Maintain(ctx context.Context) error {
	return errors.Join(s.cancelQueued(ctx), s.scheduleMissedLanes(ctx), s.foldAndExpire(ctx))
}

// scheduleMissedLanes finds the lanes that were made while their batch was being resumed, and so were never scheduled.
func (s *Frontier) scheduleMissedLanes(ctx context.Context) error {
	var sites []jobs.Site
	err := s.db.Reads.QueryRow(ctx, `
		SELECT ARRAY(SELECT site FROM fetchmill.lane_limits WHERE ready_at IS NULL AND active AND running = 0)`).Scan(&sites)
	if err != nil || len(sites) == 0 {
		return err
	}
	return s.db.Transact(ctx, func(tx pgx.Tx) error { return politeness.Repace(ctx, tx, sites) })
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
