// Package backend is the connection to Postgres and NATS that the public client and package operator share.
package backend

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fetchmill/fetchmill/internal/queue"
	"github.com/fetchmill/fetchmill/internal/store"
	"github.com/fetchmill/fetchmill/jobs"
)

// StatementTimeout keeps a server that has gone silent from holding up a wait.
const StatementTimeout = 10 * time.Second

// Conn is safe for concurrent use. It must have no exported or embedded field: fetchmill.Client is defined as a Conn,
// so that package operator can convert one into the other while a program outside the module cannot.
type Conn struct {
	store *store.Store
	nats  queue.Config

	mu    sync.Mutex
	queue *queue.Queue
	// ownsStreams is set once the streams are known not to feed another database.
	ownsStreams atomic.Bool
}

// New returns a Conn that connects to each server on its first use.
func New(ctx context.Context, databaseURL string, nats queue.Config) (*Conn, error) {
	db, err := store.Open(ctx, databaseURL)
	if err != nil {
		return nil, err
	}
	return &Conn{store: db, nats: nats}, nil
}

// Close ends all connections.
func (c *Conn) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.queue != nil {
		c.queue.Close()
	}
	c.store.Close()
}

// Store returns the database.
func (c *Conn) Store() *store.Store { return c.store }

// Queue connects to NATS on first use.
func (c *Conn) Queue() (_ *queue.Queue, err error) {
	if c.nats.URL == "" { // nats.go would try a server on this machine
		return nil, jobs.BadOption("nats-url", "is required to submit or fetch")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.queue == nil {
		c.queue, err = queue.Connect(c.nats)
	}
	return c.queue, err
}

// QueueToSubmit is Queue for those who send work. It refuses streams that feed another database.
func (c *Conn) QueueToSubmit(ctx context.Context) (*queue.Queue, error) {
	q, err := c.Queue()
	if err != nil || c.ownsStreams.Load() {
		return q, err
	}
	corpus, err := c.store.DB.CorpusID(ctx)
	if err == nil {
		err = q.CheckOwner(ctx, corpus)
	}
	if errors.Is(err, queue.ErrOtherCorpus) {
		return nil, err
	}
	c.ownsStreams.Store(err == nil) // any other error is an outage, which the caller will meet and wait out
	return q, nil
}

// Prepare creates missing streams, applies migrations, and marks the streams as this database's.
func (c *Conn) Prepare(ctx context.Context) error {
	q, err := c.Queue()
	if err != nil {
		return err
	}
	if err := q.CreateStreams(ctx); err != nil {
		return err
	}
	if err := c.store.DB.Migrate(ctx); err != nil {
		return err
	}
	corpus, err := c.store.DB.CorpusID(ctx)
	if err != nil {
		return err
	}
	return q.Adopt(ctx, corpus)
}
