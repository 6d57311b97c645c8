package prune

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// One transaction drops this many rows, so that no worker waits long for a lock.
const (
	smallRowsAtOnce = 5000
	largeRowsAtOnce = 200
)

// Apply drops what the plan lists, but for what has come into use since, and returns what it dropped.
// Workers may run meanwhile. If it is interrupted, the next prune goes on from there.
func (p *Plan) Apply(ctx context.Context) (Prunable, error) {
	dropped := Prunable{Batches: []string{}}
	for _, step := range []func() error{
		func() error { return inSlices(ctx, p.batches, 1, p.dropBatches, &dropped) },
		func() error { return inSlices(ctx, p.jobs, smallRowsAtOnce, p.dropJobs, &dropped) },
		func() error { return inSlices(ctx, p.versions, largeRowsAtOnce, p.dropVersions, &dropped) },
		func() error { return inSlices(ctx, p.visits, smallRowsAtOnce, p.dropVisits, &dropped) },
		func() error { return inSlices(ctx, p.bodies, largeRowsAtOnce, p.dropBodies, &dropped) },
		func() error { return p.dropTombstones(ctx) },
		func() error { return p.vacuum(ctx, dropped) },
		func() error { return p.store.Sweep(ctx) },
	} {
		if err := step(); err != nil {
			return dropped, err
		}
	}
	return dropped, nil
}

func inSlices[Row any](ctx context.Context, rows []Row, size int, drop func(context.Context, []Row, *Prunable) error, dropped *Prunable) error {
	for slice := range slices.Chunk(rows, size) {
		if err := drop(ctx, slice, dropped); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) dropTombstones(ctx context.Context) error {
	_, err := p.db.Reads.Exec(ctx, `DELETE FROM fetchmill.tombstone WHERE removed_at < $1`, p.historyBefore)
	return err
}

// vacuum lets new rows take the room of the dropped ones at once. It shrinks no file, since that would lock writers out.
func (p *Plan) vacuum(ctx context.Context, dropped Prunable) error {
	for table, rows := range map[string]int64{"body": dropped.Bodies, "version": dropped.Versions, "visit": dropped.Checks, "job": dropped.Jobs} {
		if rows == 0 {
			continue
		}
		if _, err := p.db.Reads.Exec(ctx, `VACUUM (SKIP_LOCKED, TRUNCATE false, PARALLEL 0) fetchmill.`+table); err != nil {
			return fmt.Errorf("vacuum the table %s after its rows were dropped: %w", table, err)
		}
	}
	return nil
}

// withTallies keeps out the maintenance that folds them, which locks the same rows in another order.
func (p *Plan) withTallies(ctx context.Context, do func(pgx.Tx) error) error {
	return p.db.Transact(ctx, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1, $2)`, postgres.LockSpace, postgres.MaintenanceLock); err != nil {
			return err
		}
		return do(tx)
	})
}

// dropBatches takes batches out of every view at once. Their jobs follow in slices.
func (p *Plan) dropBatches(ctx context.Context, ids []jobs.BatchID, dropped *Prunable) error {
	return p.withTallies(ctx, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT FROM fetchmill.batch WHERE id = ANY ($1) FOR UPDATE`, ids); err != nil {
			return err
		}
		var names []string
		err := tx.QueryRow(ctx, `
			WITH batch AS (DELETE FROM fetchmill.batch b WHERE id = ANY ($1) AND started_at <= $2 AND `+idleBatch+` RETURNING id, name),
			     tombstone AS (DELETE FROM fetchmill.tombstone WHERE batch_id IN (SELECT id FROM batch)),
			     tally AS (DELETE FROM fetchmill.tally WHERE batch_id IN (SELECT id FROM batch))
			SELECT ARRAY(SELECT name FROM batch)`, ids, p.madeAt).Scan(&names)
		dropped.Batches = append(dropped.Batches, names...)
		return err
	})
}

func (p *Plan) dropJobs(ctx context.Context, ids []jobs.ID, dropped *Prunable) error {
	return p.withTallies(ctx, func(tx pgx.Tx) error {
		var n int64
		// A locked job is being queued again.
		err := tx.QueryRow(ctx, `
			WITH job AS (
				DELETE FROM fetchmill.job WHERE id = ANY (ARRAY(
					SELECT j.id FROM fetchmill.job j LEFT JOIN fetchmill.batch b ON b.id = j.batch_id
					WHERE j.id = ANY ($1) AND j.state NOT IN ('queued', 'running')
					  AND (b.id IS NULL OR b.source IN ('nats', 'calls') AND j.finished_at <= $2)
					FOR UPDATE OF j SKIP LOCKED))
				RETURNING *
			), tally AS (
				INSERT INTO fetchmill.tally AS t
				SELECT batch_id, '-infinity', kind, state, coalesce(error, ''), coalesce(tier, ''), coalesce(change, ''), -count(*),
				       coalesce(partial_reason, '')
				FROM job WHERE batch_id IN (SELECT id FROM fetchmill.batch) GROUP BY 1, 3, 4, 5, 6, 7, 9
				ON CONFLICT ON CONSTRAINT tally_pkey DO UPDATE SET n = t.n + excluded.n
			)
			SELECT count(*) FROM job`, ids, p.madeAt).Scan(&n)
		dropped.Jobs += n
		return err
	})
}

// heldByJob is true for the visits of jobs whose batch was submitted again, and so has stayed.
const heldByJob = `EXISTS (
	SELECT FROM fetchmill.batch b JOIN fetchmill.job j ON j.batch_id = b.id
	WHERE b.name = v.batch AND j.key = v.url_key AND v.id IN (j.visit_id, j.good_visit_id))`

// dropVersions holds the locks of their sites, under which a worker may find that a URL has gone back to one of them.
func (p *Plan) dropVersions(ctx context.Context, old []oldVersion, dropped *Prunable) error {
	ids := postgres.Column(old, func(v oldVersion) corpus.VersionID { return v.id })
	return p.db.Transact(ctx, func(tx pgx.Tx) error {
		var sites []jobs.Site
		if err := tx.QueryRow(ctx, `SELECT ARRAY(SELECT site FROM fetchmill.version WHERE id = ANY ($1))`, ids).Scan(&sites); err != nil {
			return err
		}
		if err := politeness.Lock(ctx, tx, sites...); err != nil {
			return err
		}
		var versions, visits int64
		err := tx.QueryRow(ctx, `
			WITH version AS (
				DELETE FROM fetchmill.version c USING unnest($1::bigint[], $2::bigint[]) AS old (id, visits)
				WHERE c.id = old.id AND (
					SELECT count(*) = old.visits AND NOT bool_or(`+heldByJob+`)
					FROM fetchmill.visit v WHERE v.url_key = c.url_key AND v.version_id = c.id)
				RETURNING c.url_key, c.id
			), visit AS (
				DELETE FROM fetchmill.visit v USING version c WHERE v.url_key = c.url_key AND v.version_id = c.id RETURNING v.id
			)
			SELECT (SELECT count(*) FROM version), (SELECT count(*) FROM visit)`,
			ids, postgres.Column(old, func(v oldVersion) int64 { return v.visits })).Scan(&versions, &visits)
		dropped.Versions, dropped.Checks = dropped.Versions+versions, dropped.Checks+visits
		return err
	})
}

func (p *Plan) dropVisits(ctx context.Context, ids []corpus.VisitID, dropped *Prunable) error {
	tag, err := p.db.Engine.Exec(ctx, `
		DELETE FROM fetchmill.visit v
		WHERE id = ANY ($1) AND NOT `+heldByJob+`
		  AND NOT EXISTS (SELECT FROM fetchmill.version c WHERE c.id = v.version_id AND c.visit_id = v.id)`, ids)
	dropped.Checks += tag.RowsAffected()
	return err
}

func (p *Plan) dropBodies(ctx context.Context, hashes []jobs.Hash, dropped *Prunable) error {
	return bodies.WhileNoneArrives(ctx, p.db, func(tx pgx.Tx) error {
		if err := p.spareBodiesInUse(ctx, tx); err != nil {
			return err
		}
		unused := slices.DeleteFunc(slices.Clone(hashes), func(hash jobs.Hash) bool { return p.spared[hash] })
		count, size, err := bodies.Delete(ctx, tx, unused)
		dropped.Bodies, dropped.BodyBytes = dropped.Bodies+count, dropped.BodyBytes+size
		return err
	})
}

// spareBodiesInUse notes the bodies of the visits that were stored since it last looked.
func (p *Plan) spareBodiesInUse(ctx context.Context, tx pgx.Tx) error {
	var hash []byte
	rows, _ := tx.Query(ctx, `
		SELECT id, hash FROM fetchmill.visit, unnest(ARRAY[body_sha256, rendered_sha256]) AS hash
		WHERE id > $1 AND hash IS NOT NULL ORDER BY id`, p.seen) // rows carry the error
	_, err := pgx.ForEachRow(rows, []any{&p.seen, &hash}, func() error {
		p.spared[jobs.Hash(hash)] = true
		return nil
	})
	return err
}
