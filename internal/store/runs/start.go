package runs

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// refreshLease is how long a client that was killed in a refresh keeps the workers from finishing it.
const refreshLease = 30 * time.Second

// The conditions under which a batch b needs a worker.
const (
	scheduled = `b.state = 'active' AND b.next_run_at <= now()`
	stalled   = `b.requeue_lease < now()`
	watched   = `b.watched_from IS NOT NULL AND b.state <> 'cancelled'`
	finished  = `(SELECT state = 'finished' FROM public.batches WHERE name = b.name)`
)

// Due is what needs a worker at one moment.
type Due struct {
	// Batches may have ended, or may be due for a run. Advance finds out.
	Batches    []jobs.BatchID
	Deliveries bool
}

// Due takes no lock, and reads only the batches that have a schedule or whose end is watched for.
func (r *Runs) Due(ctx context.Context) (Due, error) {
	return postgres.One[Due](ctx, r.db.Engine, `
		SELECT ARRAY(
		           SELECT id FROM fetchmill.batch b
		           WHERE (next_run_at IS NOT NULL OR requeue_lease IS NOT NULL OR watched_from IS NOT NULL)
		             AND (`+stalled+` OR (`+scheduled+` OR `+watched+`) AND (
		                  SELECT coalesce(sum(n), 0) = 0 FROM fetchmill.tally WHERE batch_id = b.id AND state = 'queued'))),
		       EXISTS (SELECT FROM fetchmill.delivery WHERE due_at <= now())`)
}

// Start is a run whose jobs its holder must queue, with Requeue.
type Start struct {
	Batch jobs.BatchID
	Name  string
	Run   int
	// AcceptsLosses says that the run holds none.
	AcceptsLosses bool
}

// beginRun counts the next run from this moment, so any downtime is followed by one run.
const beginRun = `
	UPDATE fetchmill.batch b
	SET run = run + 1, limits = '{}', started_at = now(), run_began_at = now(), next_run_at = now() + every,
	    requeue_lease = now() + $2::interval,
	    watched_from = CASE WHEN every IS NOT NULL OR webhook IS NOT NULL THEN '{0,0,0}'::bigint[] END
	WHERE id = $1`

// Advance announces a batch's end, begins its next run if that is due, or takes over a start whose lease has run out.
// It returns nil if there are no jobs to queue.
func (r *Runs) Advance(ctx context.Context, batch jobs.BatchID, lease time.Duration) (*Start, error) {
	var starts []Start
	err := r.withBatch(ctx, batch, func(tx pgx.Tx) (err error) {
		if err := announceEnd(ctx, tx, batch); err != nil {
			return err
		}
		for _, update := range []string{
			beginRun + ` AND ` + scheduled + ` AND ` + finished,
			`UPDATE fetchmill.batch b SET requeue_lease = now() + $2::interval WHERE id = $1 AND ` + stalled,
		} {
			starts, err = postgres.Collect[Start](ctx, tx, update+` RETURNING id, name, run, false`, batch, lease)
			if err != nil || len(starts) > 0 {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(starts) > 0 {
		return &starts[0], nil
	}
	return nil, r.unstick(ctx, batch)
}

// unstick keeps a killed submission, which leaves its batch receiving, from holding a schedule back for good.
func (r *Runs) unstick(ctx context.Context, batch jobs.BatchID) error {
	var overdue bool
	err := r.db.Engine.QueryRow(ctx, `SELECT EXISTS (SELECT FROM fetchmill.batch b WHERE id = $1 AND `+scheduled+`
		AND EXISTS (SELECT FROM fetchmill.upload WHERE batch_id = b.id AND chunks IS NULL))`, batch).Scan(&overdue)
	if overdue {
		_, err = r.frontier.ForgetKilledUploads(ctx, batch)
	}
	return err
}

// withBatch holds the lock of a batch's row. Each statement in do has a snapshot that was taken after it.
func (r *Runs) withBatch(ctx context.Context, batch jobs.BatchID, do func(pgx.Tx) error) error {
	return r.db.Transact(ctx, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT FROM fetchmill.batch WHERE id = $1 FOR NO KEY UPDATE`, batch); err != nil {
			return err
		}
		return do(tx)
	})
}

// Refresh begins a batch's next run at once, and queues its jobs. If it is cut short, a worker goes on.
func (r *Runs) Refresh(ctx context.Context, batch jobs.BatchID, acceptLosses bool) error {
	start, err := postgres.One[Start](ctx, r.db.Engine, beginRun+` RETURNING id, name, run, $3::boolean`, batch, refreshLease, acceptLosses)
	if err != nil {
		return err
	}
	return r.Requeue(ctx, start, refreshLease)
}

// Requeue queues the ended jobs of a run that has begun, and renews its lease meanwhile. Until it has succeeded, the batch
// does not read as finished. The lease only saves work: any number of callers queue each job once.
func (r *Runs) Requeue(ctx context.Context, start Start, lease time.Duration) error {
	const ofRun = ` WHERE id = $1 AND run = $2 AND requeue_lease IS NOT NULL`
	queued := make(chan struct{})
	var renewals sync.WaitGroup
	renewals.Go(func() {
		for {
			select {
			case <-queued:
				return
			case <-time.After(lease / 3):
				_, _ = r.db.Engine.Exec(ctx, `UPDATE fetchmill.batch SET requeue_lease = now() + $3::interval`+ofRun, start.Batch, start.Run, lease)
			}
		}
	})
	err := r.losses.BeginRun(ctx, start.Batch, start.Run, start.AcceptsLosses)
	if err == nil {
		_, err = r.frontier.RequeueForRun(ctx, start.Batch, start.Run)
	}
	close(queued)
	if renewals.Wait(); err != nil {
		return err
	}
	_, err = r.db.Engine.Exec(ctx, `UPDATE fetchmill.batch SET requeue_lease = NULL`+ofRun, start.Batch, start.Run)
	return err
}
