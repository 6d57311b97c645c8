package runs

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// restAfterRun is how long a batch reads as finished before an overdue run begins, so that whoever polls for its end sees it.
const restAfterRun = time.Second

// The types of an Event.
const (
	eventFinished = "batch.finished"
	eventStopped  = "batch.stopped"
)

// Event is the body of a webhook's POST. Receivers rely on its JSON.
type Event struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      RunCounts `json:"data"`
}

// RunCounts are those of a batch at the end of a run.
type RunCounts struct {
	Batch string `json:"batch"`
	Run   int    `json:"run"`
	// Stopped is set if the run was stopped before its end, or if some of its losses are held. Held counts those.
	Stopped jobs.StopReason `json:"stopped,omitempty"`
	Held    int64           `json:"held,omitempty"`
	Done    int64           `json:"done"`
	Failed  int64           `json:"failed"`
	Changes struct {
		New     int64 `json:"new"`
		Changed int64 `json:"changed"`
		Same    int64 `json:"same"`
		Gone    int64 `json:"gone"`
	} `json:"changes"`
}

// AnnounceEnd queues the webhook of a run that has ended, unless a worker has already.
// A submission calls it first, since it would hide that end from the workers.
func (r *Runs) AnnounceEnd(ctx context.Context, batch jobs.BatchID) error {
	return r.withBatch(ctx, batch, func(tx pgx.Tx) error { return announceEnd(ctx, tx, batch) })
}

// announceEnd needs the lock of the batch's row. A submission that brought no work is not announced.
func announceEnd(ctx context.Context, tx pgx.Tx, batch jobs.BatchID) error {
	var wanted, holds bool
	err := tx.QueryRow(ctx, `
		SELECT b.webhook IS NOT NULL AND b.watched_from <> `+counts+`, EXISTS (SELECT FROM fetchmill.loss WHERE batch_id = b.id AND held)
		FROM fetchmill.batch b
		WHERE b.id = $1 AND `+watched+` AND `+finished, batch).Scan(&wanted, &holds)
	if errors.Is(postgres.NotFound(err), postgres.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `
		UPDATE fetchmill.batch
		SET watched_from = NULL, next_run_at = CASE WHEN every IS NOT NULL THEN greatest(next_run_at, now() + $2::interval) END
		WHERE id = $1`, batch, restAfterRun)
	if err != nil || !wanted {
		return err
	}
	if holds {
		if err := queueEvent(ctx, tx, batch, eventStopped); err != nil {
			return err
		}
	}
	return queueEvent(ctx, tx, batch, eventFinished)
}

// queueEvent queues a POST with the batch's present counts. The webhook of a job of /v2 has other events, which the API queues.
func queueEvent(ctx context.Context, tx pgx.Tx, batch jobs.BatchID, eventType string) error {
	event := Event{Type: eventType}
	data := &event.Data
	err := tx.QueryRow(ctx, `
		SELECT now(), v.name, v.run, coalesce(v.stopped, ''), v.held, v.done, v.failed,
		       (SELECT coalesce(json_object_agg(change, n), '{}')
		        FROM (SELECT change, sum(n) AS n FROM fetchmill.tally WHERE batch_id = b.id GROUP BY change) changes)
		FROM fetchmill.batch b JOIN public.batches v USING (name) WHERE b.id = $1`, batch,
	).Scan(&event.Timestamp, &data.Batch, &data.Run, &data.Stopped, &data.Held, &data.Done, &data.Failed, &data.Changes)
	if err != nil {
		return err
	}
	event.Timestamp = event.Timestamp.UTC()
	body, _ := json.Marshal(event) // plain data
	_, err = tx.Exec(ctx, `
		INSERT INTO fetchmill.delivery (batch_id, body)
		SELECT $1, $2 WHERE NOT EXISTS (SELECT FROM fetchmill.scrape_job WHERE batch_id = $1 AND request ? 'webhook')`, batch, string(body))
	return err
}
