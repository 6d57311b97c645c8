// Package client submits, awaits and manages jobs. It is the one API behind every face.
package client

import (
	"context"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/queue"
	"github.com/fetchmill/fetchmill/internal/store"
)

// Servers say where Postgres and NATS are. Their fields are flags.
type Servers struct {
	DatabaseURL string       `placeholder:"URL" help:"Postgres, such as postgres://user:password@host:5432/database. With --nats-url it means cluster mode."`
	NATS        queue.Config `embed:""`
}

// Client is safe for concurrent use. It reads through its Store, and so needs NATS only to submit.
type Client struct {
	*store.Store
	nats queue.Config

	mu    sync.Mutex
	queue *queue.Queue
}

// Open connects to Postgres. Follow it with Prepare to submit, or with CheckSchema to read.
func Open(ctx context.Context, servers Servers) (*Client, error) {
	c, err := New(ctx, servers)
	if err != nil {
		return nil, err
	}
	if err := c.DB.Ping(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// New returns a client that connects on first use.
func New(ctx context.Context, servers Servers) (*Client, error) {
	db, err := store.Open(ctx, servers.DatabaseURL)
	if err != nil {
		return nil, err
	}
	return &Client{Store: db, nats: servers.NATS}, nil
}

// Close ends all connections.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.queue != nil {
		c.queue.Close()
	}
	c.Store.Close()
}

// Queue connects to NATS on first use.
func (c *Client) Queue() (_ *queue.Queue, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.queue == nil {
		c.queue, err = queue.Connect(c.nats)
	}
	return c.queue, err
}

// Prepare creates missing streams, and then applies migrations.
func (c *Client) Prepare(ctx context.Context) error {
	q, err := c.Queue()
	if err != nil {
		return err
	}
	if err := q.CreateStreams(ctx); err != nil {
		return err
	}
	return c.DB.Migrate(ctx)
}

// WakeWorkers follows a change that may have made jobs due. Without NATS, workers notice at their next heartbeat.
func (c *Client) WakeWorkers() {
	if q, err := c.Queue(); err == nil {
		q.WakeWorkers()
	}
}

// WorkerAlive asks NATS, which knows at once of a worker's death, and failing that the heartbeats.
func (c *Client) WorkerAlive(ctx context.Context) bool {
	if q, err := c.Queue(); err == nil {
		if alive, err := q.PingWorkers(ctx); err == nil {
			return alive
		}
	}
	workers, err := c.Fleet.Workers(ctx)
	return err != nil || len(workers) > 0
}

// Busy reports whether there is work that will go on by itself, or whether that cannot be told.
func (c *Client) Busy(ctx context.Context) bool {
	q, err := c.Queue()
	if err != nil {
		return true
	}
	if backlog, err := q.Backlog(ctx); err != nil || backlog > 0 {
		return true
	}
	busy, err := c.Fleet.HasWork(ctx)
	return busy || err != nil
}

// absence tells a fleet with no worker from one whose workers are starting or reconnecting.
type absence struct {
	seenAt, askedAt time.Time
}

const (
	absenceGrace = 3 * time.Second
	pingEvery    = 500 * time.Millisecond
)

func newAbsence() *absence { return &absence{seenAt: time.Now(), askedAt: time.Now()} }

func (a *absence) lasting(ctx context.Context, c *Client) bool {
	if time.Since(a.askedAt) >= pingEvery {
		alive := c.WorkerAlive(ctx)
		if a.askedAt = time.Now(); alive {
			a.seenAt = a.askedAt
		}
	}
	return a.askedAt.Sub(a.seenAt) >= absenceGrace
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
