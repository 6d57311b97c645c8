// Package runs starts the runs of batches, by hand or on a schedule, notices their ends, and queues the webhooks that announce them.
//
// Every worker looks at every batch. The lock of the batch's row makes one of them the one that acts.
package runs

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/losses"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Runs keeps the schedules and webhooks of a database.
type Runs struct {
	db       *postgres.DB
	frontier *frontier.Frontier
	losses   *losses.Losses
}

// New returns the Runs of a database.
func New(db *postgres.DB, frontier *frontier.Frontier, losses *losses.Losses) *Runs {
	return &Runs{db, frontier, losses}
}

// counts is the value of batch.watched_from for a batch b. One with no jobs has had no run yet.
const counts = `(SELECT ARRAY[CASE WHEN total > 0 THEN run ELSE 0 END, done, failed] FROM public.batches WHERE name = b.name)`

// Watch applies a submission's change to its batch, and has the workers watch for the batch's end if anything follows from that.
// The caller holds an upload open, so that the batch neither ends nor starts a run meanwhile.
func (r *Runs) Watch(ctx context.Context, batch jobs.BatchID, change jobs.ScheduleChange) error {
	var steps pgx.Batch
	if change.Every != nil {
		steps.Queue(`UPDATE fetchmill.batch SET every = $2, next_run_at = run_began_at + $2 WHERE id = $1`, batch, postgres.OrNull(*change.Every))
	}
	if change.Webhook != nil && *change.Webhook == "" {
		steps.Queue(`UPDATE fetchmill.batch SET webhook = NULL, webhook_secret = NULL, webhook_error = NULL WHERE id = $1`, batch)
		steps.Queue(`DELETE FROM fetchmill.delivery WHERE batch_id = $1`, batch)
	} else if change.Webhook != nil {
		steps.Queue(`UPDATE fetchmill.batch SET webhook = $2 WHERE id = $1`, batch, *change.Webhook)
	}
	if change.Secret != "" {
		steps.Queue(`UPDATE fetchmill.batch SET webhook_secret = $2 WHERE id = $1 AND webhook IS NOT NULL`, batch, change.Secret)
	}
	steps.Queue(`
		UPDATE fetchmill.batch b SET watched_from = `+counts+`
		WHERE id = $1 AND watched_from IS NULL AND (every IS NOT NULL OR webhook IS NOT NULL)`, batch)
	return r.db.Engine.SendBatch(ctx, &steps).Close()
}

// Status is a batch's schedule, and how its webhook fares.
type Status struct {
	// EverySeconds is 0 if there is no schedule.
	EverySeconds float64 `json:"every_seconds"`
	// Webhook is only the origin, since a path may hold a token. It is empty if there is no webhook.
	Webhook string `json:"webhook"`
	Signed  bool   `json:"signed"`
	// Undelivered counts the runs whose POST is still being tried.
	Undelivered int `json:"undelivered"`
	// WebhookError says why the latest attempt failed, and is empty if it did not.
	WebhookError string `json:"webhook_error"`
}

// Every returns the time between the starts of two runs.
func (s Status) Every() time.Duration { return time.Duration(s.EverySeconds * float64(time.Second)) }

// Status returns that of the batch with this name.
func (r *Runs) Status(ctx context.Context, batch string) (Status, error) {
	s, err := postgres.One[Status](ctx, r.db.Engine, `
		SELECT coalesce(extract(epoch FROM every), 0)::float8, coalesce(webhook, ''), webhook_secret IS NOT NULL,
		       (SELECT count(*) FROM fetchmill.delivery WHERE batch_id = b.id), coalesce(webhook_error, '')
		FROM fetchmill.batch b WHERE name = $1`, batch)
	s.Webhook = jobs.URL(s.Webhook).Origin()
	return s, err
}

// Pending reports whether a worker will have something to do later: a run to start or a webhook to retry.
func (r *Runs) Pending(ctx context.Context) (pending bool, err error) {
	err = r.db.Engine.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM fetchmill.batch WHERE state = 'active' AND next_run_at IS NOT NULL OR requeue_lease IS NOT NULL)
		    OR EXISTS (SELECT FROM fetchmill.delivery)`).Scan(&pending)
	return pending, err
}
