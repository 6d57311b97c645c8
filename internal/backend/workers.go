package backend

import (
	"context"
	"errors"
	"time"
)

// ErrNoWorker says that nobody is there to run a job.
var ErrNoWorker = errors.New("no fetchmill worker is running; start one with `fetchmill worker`")

const (
	// missingAfter is long enough for a worker to start or reconnect.
	missingAfter = 3 * time.Second
	pingEvery    = 500 * time.Millisecond
)

// WakeWorkers follows a change that may have made jobs due. Without NATS, workers notice at their next heartbeat.
func (c *Conn) WakeWorkers() {
	if q, err := c.Queue(); err == nil {
		q.WakeWorkers()
	}
}

// WorkerAlive asks NATS, which knows at once of a worker's death, and failing that the heartbeats.
func (c *Conn) WorkerAlive(ctx context.Context) bool {
	if q, err := c.Queue(); err == nil {
		if alive, err := q.PingWorkers(ctx); err == nil {
			return alive
		}
	}
	workers, err := c.store.Fleet.Workers(ctx)
	return err != nil || len(workers) > 0
}

// WorkerWatch tells a fleet with no worker from one whose workers are starting or reconnecting.
type WorkerWatch struct {
	conn            *Conn
	seenAt, askedAt time.Time
}

// WatchWorkers starts a watch, for one goroutine.
func (c *Conn) WatchWorkers() *WorkerWatch {
	return &WorkerWatch{conn: c, seenAt: time.Now(), askedAt: time.Now()}
}

// Missing reports whether no worker has answered for some seconds. It is cheap to call often.
func (w *WorkerWatch) Missing(ctx context.Context) bool {
	if time.Since(w.askedAt) >= pingEvery {
		alive := w.conn.WorkerAlive(ctx)
		if w.askedAt = time.Now(); alive {
			w.seenAt = w.askedAt
		}
	}
	return w.askedAt.Sub(w.seenAt) >= missingAfter
}
