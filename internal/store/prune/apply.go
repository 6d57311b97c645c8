package prune

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// One transaction drops this many rows, so that no worker waits long for a lock.
const (
	smallRowsAtOnce = 5000
	largeRowsAtOnce = 200
)

// inSlice picks a slice of one of the plan's tables.
const inSlice = ` WHERE place > @from AND place <= @to`

// Apply drops what the plan lists, but for what has come into use since, and returns what it dropped.
// Workers may run meanwhile. If it is interrupted, the next prune goes on from there.
func (p *Plan) Apply(ctx context.Context) (Prunable, error) {
	dropped := Prunable{Batches: []string{}}
	_, err := p.conn.Exec(ctx, `CREATE INDEX ON old_body (sha256); CREATE INDEX ON old_visit (id); SET enable_seqscan = off`)
	for _, step := range []struct {
		rows, perSlice int64
		drop           func(context.Context, pgx.NamedArgs, *Prunable) error
	}{
		{int64(len(p.Batches)), 1, p.dropBatch},
		{p.Jobs, smallRowsAtOnce, p.dropJobs},
		{p.Versions, largeRowsAtOnce, p.dropVersions},
		{p.Checks, smallRowsAtOnce, p.dropVisits},
		{p.Bodies, largeRowsAtOnce, p.dropBodies},
	} {
		for from := int64(0); from < step.rows && err == nil; from += step.perSlice {
			err = step.drop(ctx, pgx.NamedArgs{"from": from, "to": from + step.perSlice, "planned": p.madeAt}, &dropped)
		}
	}
	return dropped, err
}

// withTallies keeps out the maintenance that folds them, which locks the same rows in another order.
func (p *Plan) withTallies(ctx context.Context, do func(pgx.Tx) error) error {
	return pgx.BeginFunc(ctx, p.conn, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1, $2)`, postgres.LockSpace, postgres.MaintenanceLock); err != nil {
			return err
		}
		return do(tx)
	})
}

// dropBatch takes a batch out of every view at once. Its jobs follow in slices.
func (p *Plan) dropBatch(ctx context.Context, args pgx.NamedArgs, dropped *Prunable) error {
	return p.withTallies(ctx, func(tx pgx.Tx) error {
		const listed = `b.id = (SELECT id FROM old_batch` + inSlice + `)`
		if _, err := tx.Exec(ctx, `SELECT FROM fetchmill.batch b WHERE `+listed+` FOR UPDATE`, args); err != nil {
			return err
		}
		var names []string
		err := tx.QueryRow(ctx, `
			WITH batch AS (DELETE FROM fetchmill.batch b WHERE `+listed+` AND started_at <= @planned AND `+idleBatch+` RETURNING id, name),
			     tally AS (DELETE FROM fetchmill.tally WHERE batch_id = (SELECT id FROM batch))
			SELECT ARRAY(SELECT name FROM batch)`, args).Scan(&names)
		dropped.Batches = append(dropped.Batches, names...)
		return err
	})
}

func (p *Plan) dropJobs(ctx context.Context, args pgx.NamedArgs, dropped *Prunable) error {
	return p.withTallies(ctx, func(tx pgx.Tx) error {
		var n int64
		// A locked job is being queued again.
		err := tx.QueryRow(ctx, `
			WITH job AS (
				DELETE FROM fetchmill.job WHERE id = ANY (ARRAY(
					SELECT j.id FROM fetchmill.job j LEFT JOIN fetchmill.batch b ON b.id = j.batch_id
					WHERE j.id = ANY (ARRAY(SELECT id FROM old_job`+inSlice+`)) AND j.state NOT IN ('queued', 'running')
					  AND (b.id IS NULL OR b.source IN ('nats', 'calls') AND j.finished_at <= @planned)
					FOR UPDATE OF j SKIP LOCKED))
				RETURNING *
			), tally AS (
				INSERT INTO fetchmill.tally AS t
				SELECT batch_id, '-infinity', kind, state, coalesce(error, ''), coalesce(tier, ''), coalesce(change, ''), -count(*),
				       coalesce(partial_reason, '')
				FROM job WHERE batch_id IN (SELECT id FROM fetchmill.batch) GROUP BY 1, 3, 4, 5, 6, 7, 9
				ON CONFLICT ON CONSTRAINT tally_pkey DO UPDATE SET n = t.n + excluded.n
			)
			SELECT count(*) FROM job`, args).Scan(&n)
		dropped.Jobs += n
		return err
	})
}

// listedVisit leaves out the visits of jobs whose batch was submitted again, and so has stayed.
const listedVisit = `EXISTS (SELECT FROM old_visit WHERE id = v.id) AND NOT EXISTS (
	SELECT FROM fetchmill.batch b JOIN fetchmill.job j ON j.batch_id = b.id
	WHERE b.name = v.batch AND j.key = v.url_key AND v.id IN (j.visit_id, j.good_visit_id))`

// dropVersions holds the locks of their sites, under which a worker may find that a URL has gone back to one of them.
func (p *Plan) dropVersions(ctx context.Context, args pgx.NamedArgs, dropped *Prunable) error {
	return pgx.BeginFunc(ctx, p.conn, func(tx pgx.Tx) error {
		const listed = `fetchmill.version c WHERE c.id = ANY (ARRAY(SELECT id FROM old_version` + inSlice + `))`
		var sites []jobs.Site
		if err := tx.QueryRow(ctx, `SELECT ARRAY(SELECT site FROM `+listed+`)`, args).Scan(&sites); err != nil {
			return err
		}
		if err := politeness.Lock(ctx, tx, sites...); err != nil {
			return err
		}
		var versions, visits int64
		err := tx.QueryRow(ctx, `
			WITH version AS (
				DELETE FROM `+listed+` AND NOT EXISTS (
					SELECT FROM fetchmill.visit v WHERE v.url_key = c.url_key AND v.version_id = c.id AND NOT (`+listedVisit+`))
				RETURNING url_key, id
			), visit AS (
				DELETE FROM fetchmill.visit v USING version c WHERE v.url_key = c.url_key AND v.version_id = c.id RETURNING v.id
			)
			SELECT (SELECT count(*) FROM version), (SELECT count(*) FROM visit)`, args).Scan(&versions, &visits)
		dropped.Versions, dropped.Checks = dropped.Versions+versions, dropped.Checks+visits
		return err
	})
}

func (p *Plan) dropVisits(ctx context.Context, args pgx.NamedArgs, dropped *Prunable) error {
	tag, err := p.conn.Exec(ctx, `
		DELETE FROM fetchmill.visit v
		WHERE id = ANY (ARRAY(SELECT id FROM old_visit`+inSlice+`)) AND `+listedVisit+`
		  AND NOT EXISTS (SELECT FROM fetchmill.version c WHERE c.id = v.version_id AND c.visit_id = v.id)`, args)
	dropped.Checks += tag.RowsAffected()
	return err
}

// whileNoBodyArrives waits for the workers that are storing bodies, and holds back the next. A worker that finds
// its body stored takes no lock on the row, but it has one on the table from then until its visit is committed.
func (p *Plan) whileNoBodyArrives(ctx context.Context, do func(pgx.Tx) error) error {
	return pgx.BeginTxFunc(ctx, p.conn, pgx.TxOptions{BeginQuery: `BEGIN; LOCK fetchmill.body IN SHARE ROW EXCLUSIVE MODE`}, do)
}

func (p *Plan) dropBodies(ctx context.Context, args pgx.NamedArgs, dropped *Prunable) error {
	return p.whileNoBodyArrives(ctx, func(tx pgx.Tx) error {
		err := tx.QueryRow(ctx, `
			WITH since AS (SELECT id, body_sha256, rendered_sha256 FROM fetchmill.visit WHERE id > $1),
			     spared AS (DELETE FROM old_body WHERE sha256 = ANY (ARRAY(SELECT unnest(ARRAY[body_sha256, rendered_sha256]) FROM since)))
			SELECT coalesce(max(id), $1) FROM since`, p.seen).Scan(&p.seen)
		if err != nil {
			return err
		}
		var bodies, size int64
		err = tx.QueryRow(ctx, `
			WITH body AS (
				DELETE FROM fetchmill.body WHERE sha256 = ANY (ARRAY(SELECT sha256 FROM old_body`+inSlice+`)) RETURNING octet_length(data) AS size)
			SELECT count(*), coalesce(sum(size), 0) FROM body`, args).Scan(&bodies, &size)
		dropped.Bodies, dropped.BodyBytes = dropped.Bodies+bodies, dropped.BodyBytes+size
		return err
	})
}
