package frontier

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// suspectCrashes makes a batch job a suspect, and ends a call.
	suspectCrashes = 2
	// From isolationCrashes on, a suspect runs alone.
	isolationCrashes = 4
)

// Lease is a worker's hold on a job. A job that was claimed again no longer answers to it.
type Lease struct {
	Job    jobs.ID
	Claims int32
}

// Renew extends leases, and returns the jobs that are still held.
func (s *Frontier) Renew(ctx context.Context, leases []Lease, by time.Duration) (held []jobs.ID, err error) {
	// A locked job is being finished, and waiting for it could deadlock.
	err = s.db.Engine.QueryRow(ctx, `
		WITH held AS (
			SELECT j.id FROM unnest($1::bigint[], $2::integer[]) AS lease (id, claims),
			LATERAL (SELECT id, claims, state FROM fetchmill.job WHERE id = lease.id LIMIT 1) j
			WHERE j.claims = lease.claims AND j.state = 'running'
		), renewed AS (
			UPDATE fetchmill.job SET lease_until = now() + $3::interval
			WHERE id = ANY (ARRAY(
				SELECT id FROM fetchmill.job WHERE id = ANY (ARRAY(SELECT id FROM held)) AND lease_until IS NOT NULL
				FOR NO KEY UPDATE SKIP LOCKED))
		)
		SELECT ARRAY(SELECT id FROM held)`,
		postgres.Column(leases, func(l Lease) jobs.ID { return l.Job }), postgres.Column(leases, func(l Lease) int32 { return l.Claims }), by,
	).Scan(&held)
	return held, err
}

// QueueHeld adds a step that reports which leases still hold. It follows the locks of their sites, without which no job is reaped.
func QueueHeld(steps *pgx.Batch, leases []Lease, held *[]Lease) {
	steps.Queue(`
		SELECT id, claims FROM unnest($1::bigint[], $2::integer[]) AS lease (id, claims)
		WHERE (SELECT j.claims = lease.claims AND j.state = 'running' FROM fetchmill.job j WHERE j.id = lease.id)`,
		postgres.Column(leases, func(l Lease) jobs.ID { return l.Job }), postgres.Column(leases, func(l Lease) int32 { return l.Claims }),
	).Query(func(rows pgx.Rows) (err error) {
		*held, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Lease])
		return err
	})
}

// NeedsIsolation reports whether the job has seen so many crashes that it must run as its worker's only batch job.
func (c *Claim) NeedsIsolation() bool {
	return c.Class == ClassSuspect && c.Crashes >= isolationCrashes
}

// MarkIsolated records that a job now runs alone. If its worker dies, it fails.
func (s *Frontier) MarkIsolated(ctx context.Context, lease Lease) error {
	_, err := s.db.Engine.Exec(ctx, `
		UPDATE fetchmill.job SET isolated = true WHERE id = $1 AND claims = $2 AND state = 'running'`, lease.Job, lease.Claims)
	return err
}

// Reap takes back the jobs whose leases have run out, and returns how many.
// A batch job fails only if it ran alone, since any other crash may have been a neighbour's.
func (s *Frontier) Reap(ctx context.Context) (reaped int64, err error) {
	failure := jobs.Fail(jobs.InternalError, "the worker died or froze each time that it ran this job")
	failure.Reason = "kills_worker"
	err = s.db.Transact(ctx, func(tx pgx.Tx) error {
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
			SET lease_until = NULL, crashes = least(crashes + 1, 1000),
			    class = CASE WHEN class <> 'call' AND crashes + 1 >= $2 THEN 'suspect' ELSE class END,
			    (state, error, detail, finished_at) = (
					SELECT CASE WHEN fatal THEN 'failed' ELSE 'queued' END, CASE WHEN fatal THEN $3 END,
					       CASE WHEN fatal THEN $4::jsonb END, CASE WHEN fatal THEN now() END
					FROM (SELECT j.isolated IS TRUE OR j.class = 'call' AND j.crashes + 1 >= $2 AS fatal) verdict)
			WHERE state = 'running' AND lease_until < now() AND lane_site = ANY ($1)`,
			sites, suspectCrashes, failure.Code, postgres.JSONB(failure.Detail))
		reaped = tag.RowsAffected()
		return err
	})
	return reaped, err
}
