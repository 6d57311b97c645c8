package runs

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// The wait after a failed attempt doubles from firstRetry to lastRetry. The first failure after retryFor is final.
const (
	firstRetry = 2 * time.Second
	lastRetry  = time.Hour
	retryFor   = 24 * time.Hour
)

// Delivery is one attempt to announce the end of a run, to the webhook that its batch has at that moment.
type Delivery struct {
	// ID is the same in every attempt.
	ID      uuid.UUID
	Attempt int
	Batch   jobs.BatchID
	Body    string
	URL     jobs.URL
	// Secret is empty if the POST is not to be signed.
	Secret string
	// Last says that no attempt follows this one.
	Last bool
	// Headers are those that a job of /v2 has asked for.
	Headers map[string]string
}

// ClaimDeliveries leases up to limit deliveries that are due. One that is not settled within the lease is due again.
func (r *Runs) ClaimDeliveries(ctx context.Context, limit int, lease time.Duration) ([]Delivery, error) {
	return postgres.Collect[Delivery](ctx, r.db.Engine, `
		UPDATE fetchmill.delivery d SET attempts = attempts + 1, due_at = now() + $2::interval
		FROM fetchmill.batch b
		WHERE b.id = d.batch_id AND d.id = ANY (ARRAY(
			SELECT id FROM fetchmill.delivery WHERE due_at <= now() ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED))
		RETURNING d.id, d.attempts, b.id, d.body, b.webhook, coalesce(b.webhook_secret, ''), d.created_at < now() - $3::interval, d.headers`,
		limit, lease, retryFor)
}

// Settle records how an attempt ended. A failure must hold no secret, since status shows it.
func (r *Runs) Settle(ctx context.Context, d Delivery, failure error) error {
	refusal, _ := errors.AsType[jobs.WebhookRefusal](failure)
	if refusal.Gone() {
		return r.removeWebhook(ctx, d, refusal)
	}
	var problem *string
	if failure != nil {
		problem = new(jobs.CleanText(failure.Error()))
	}
	var steps pgx.Batch
	steps.Queue(`UPDATE fetchmill.batch SET webhook_error = $2 WHERE id = $1 AND webhook IS NOT NULL AND webhook_error IS DISTINCT FROM $2`, d.Batch, problem)
	if failure == nil || d.Last {
		steps.Queue(`DELETE FROM fetchmill.delivery WHERE id = $1`, d.ID)
	} else {
		wait := max(backoff(d.Attempt), refusal.RetryAfter)
		steps.Queue(`UPDATE fetchmill.delivery SET due_at = now() + $3::interval WHERE id = $1 AND attempts = $2`, d.ID, d.Attempt, wait)
	}
	return r.db.Engine.SendBatch(ctx, &steps).Close()
}

// backoff adds up to a quarter at random, so that the deliveries which one outage has failed do not return together.
func backoff(attempt int) time.Duration {
	wait := min(firstRetry<<min(attempt-1, 20), lastRetry)
	return wait + rand.N(wait/4)
}

// removeWebhook spares a webhook that was given meanwhile. The secret stays, so that the next URL gets signed messages too.
func (r *Runs) removeWebhook(ctx context.Context, d Delivery, cause error) error {
	_, err := r.db.Engine.Exec(ctx, `
		WITH removed AS (UPDATE fetchmill.batch SET webhook = NULL, webhook_error = @cause WHERE id = @batch AND webhook = @url RETURNING id)
		DELETE FROM fetchmill.delivery WHERE batch_id = (SELECT id FROM removed)`,
		pgx.NamedArgs{"batch": d.Batch, "url": d.URL, "cause": cause.Error() + ", so it was removed"})
	return err
}
