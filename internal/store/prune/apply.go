package prune

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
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
		func() error { return p.corpus.DropSpareBodies(ctx) },
		func() error { return p.cutLog(ctx) },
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

// cutLog drops the changes that are as old as the history that has gone. It first tells exports where the log will start.
func (p *Plan) cutLog(ctx context.Context) error {
	if p.historyBefore.IsZero() {
		return nil
	}
	var start time.Time
	err := p.db.Engine.QueryRow(ctx, `
		INSERT INTO fetchmill.feed_start AS s
		SELECT '', max(at) FROM fetchmill.change WHERE at < least($1, (SELECT fetchmill.watermark())) HAVING max(at) IS NOT NULL
		ON CONFLICT (batch) DO UPDATE SET at = greatest(s.at, excluded.at)
		RETURNING at`, p.historyBefore).Scan(&start)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	if err == nil {
		_, err = p.db.Reads.Exec(ctx, `
			WITH passed AS (DELETE FROM fetchmill.feed_start WHERE at < $1)
			DELETE FROM fetchmill.change WHERE at <= $1`, start)
	}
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

// dropBatchesSQL also drops what only the batches' credentials could see. A later batch of the same name has no part in their log,
// and the pages to which they had lent meta lose that.
const dropBatchesSQL = `
	WITH batch AS (DELETE FROM fetchmill.batch b WHERE id = ANY (@ids) AND started_at <= @made_at AND ` + idleBatch + ` RETURNING id, name),
	tally AS (DELETE FROM fetchmill.tally WHERE batch_id IN (SELECT id FROM batch)),
	behind AS (
		DELETE FROM fetchmill.page_behind p USING batch b JOIN fetchmill.job j ON j.batch_id = b.id
		WHERE (p.url_key, p.audience) = (j.key, b.name)),
	restarted AS (
		INSERT INTO fetchmill.feed_start SELECT name, fetchmill.change_stamp() FROM batch
		ON CONFLICT (batch) DO UPDATE SET at = excluded.at),
	logged AS (
		INSERT INTO fetchmill.change (url_key, feeds, former)
		SELECT j.key, '{0}', ARRAY(SELECT markdown_sha256 FROM fetchmill.version WHERE url_key = j.key)
		FROM batch b JOIN fetchmill.job j ON j.batch_id = b.id WHERE j.meta IS NOT NULL AND j.good_visit_id IS NOT NULL)
	SELECT ARRAY(SELECT name FROM batch)`

// dropBatches takes batches out of every view at once. Their jobs follow in slices.
func (p *Plan) dropBatches(ctx context.Context, ids []jobs.BatchID, dropped *Prunable) error {
	var names []string
	var steps pgx.Batch
	// This keeps out the maintenance that folds tallies, which locks the same rows in another order.
	steps.Queue(`SELECT pg_advisory_xact_lock($1, $2)`, postgres.LockSpace, postgres.MaintenanceLock)
	steps.Queue(`SELECT FROM fetchmill.batch WHERE id = ANY ($1) FOR UPDATE`, ids)
	steps.Queue(`SELECT set_config('statement_timeout', '0', true)`) // its time grows with the batch
	steps.Queue(dropBatchesSQL, pgx.NamedArgs{"ids": ids, "made_at": p.madeAt}).QueryRow(func(row pgx.Row) error { return row.Scan(&names) })
	if err := p.db.Engine.SendBatch(ctx, &steps).Close(); err != nil {
		return err
	}
	dropped.Batches = append(dropped.Batches, names...)
	return nil
}

// dropJobs passes over a locked job, which is being queued again. A trigger keeps the counts and the log.
func (p *Plan) dropJobs(ctx context.Context, ids []jobs.ID, dropped *Prunable) error {
	tag, err := p.db.Engine.Exec(ctx, `
		DELETE FROM fetchmill.job WHERE id = ANY (ARRAY(
			SELECT j.id FROM fetchmill.job j LEFT JOIN fetchmill.batch b ON b.id = j.batch_id
			WHERE j.id = ANY ($1) AND j.state NOT IN ('queued', 'running')
			  AND (b.id IS NULL OR b.source IN ('nats', 'calls') AND j.finished_at <= $2)
			FOR UPDATE OF j SKIP LOCKED))`, ids, p.madeAt)
	dropped.Jobs += tag.RowsAffected()
	return err
}

// inUse is true for a visit v that a page has turned to since the plan, or whose batch was submitted again and so has stayed.
// A batch needs its job's visits, and the last that was news to it, whose time it exports.
const inUse = `(v.id IN (SELECT visit_id FROM fetchmill.copy WHERE url_key = v.url_key) OR EXISTS (
	SELECT FROM fetchmill.batch b JOIN fetchmill.job j ON j.batch_id = b.id
	WHERE b.name = v.batch AND j.key = v.url_key AND (
		v.id IN (j.visit_id, j.good_visit_id)
		OR v.change IN ('new', 'changed') AND NOT EXISTS (
			SELECT FROM fetchmill.visit later
			WHERE later.url_key = v.url_key AND later.fetched_at > v.fetched_at AND later.batch = v.batch AND later.change IN ('new', 'changed')))))`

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
					SELECT count(*) = old.visits AND NOT bool_or(`+inUse+`)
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
		WHERE id = ANY ($1) AND NOT `+inUse+`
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
		SELECT id, hash FROM fetchmill.visit, unnest(ARRAY[body_sha256, rendered_sha256, screenshot_sha256]) AS hash
		WHERE id > $1 AND hash IS NOT NULL ORDER BY id`, p.seen) // rows carry the error
	_, err := pgx.ForEachRow(rows, []any{&p.seen, &hash}, func() error {
		p.spared[jobs.Hash(hash)] = true
		return nil
	})
	return err
}
