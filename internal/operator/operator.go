// Package operator composes what only fetchmill's own faces need: status, history, export, prune, re-extraction and MCP's calls.
// Unlike the public package, it may change in any release.
//
// The faces import no store package. They ask Client.Store for single queries, whose rows have their names here.
package operator

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/backend"
	"github.com/fetchmill/fetchmill/internal/queue"
	"github.com/fetchmill/fetchmill/internal/store"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// ErrViewsOnly says that the Postgres user may at most read the views.
var ErrViewsOnly = postgres.ErrViewsOnly

// ErrTooLarge says that one URL with its meta is more than NATS takes in a message.
var ErrTooLarge = queue.ErrTooLarge

// IsRefusedValue reports whether Postgres has refused a value, such as text with a NUL in it, and so would refuse it again.
func IsRefusedValue(err error) bool { return postgres.IsDataError(err) }

// Client is the public client with more methods, on the same connections.
type Client struct {
	*fetchmill.Client
	// Store answers what one query can.
	Store *store.Store
	conn  *backend.Conn
}

// Extend returns the operator's view of a client. Closing either closes both.
func Extend(client *fetchmill.Client) *Client {
	conn := (*backend.Conn)(client)
	return &Client{Client: client, conn: conn, Store: conn.Store()}
}

// Open is fetchmill.Open.
func Open(ctx context.Context, config fetchmill.Config) (*Client, error) {
	client, err := fetchmill.Open(ctx, config)
	if err != nil {
		return nil, err
	}
	return Extend(client), nil
}

// New returns a client that has checked nothing and connects on first use, for those who must start while a server is down.
func New(ctx context.Context, config fetchmill.Config) (*Client, error) {
	conn, err := backend.New(ctx, config.DatabaseURL, queue.Config(config.NATS))
	if err != nil {
		return nil, err
	}
	return Extend((*fetchmill.Client)(conn)), nil
}

// PingNATS names the servers if they cannot be reached.
func (c *Client) PingNATS() error {
	q, err := c.conn.Queue()
	if err != nil {
		return err
	}
	return q.Check()
}

// WorkerAlive reports whether any worker runs now.
func (c *Client) WorkerAlive(ctx context.Context) bool { return c.conn.WorkerAlive(ctx) }

// Busy reports whether there is work that will go on by itself, or whether that cannot be told.
func (c *Client) Busy(ctx context.Context) bool {
	q, err := c.conn.Queue()
	if err != nil {
		return true
	}
	if backlog, err := q.Backlog(ctx); err != nil || backlog > 0 {
		return true
	}
	if pending, err := c.Store.Runs.Pending(ctx); err != nil || pending {
		return true
	}
	busy, err := c.Store.Fleet.HasWork(ctx)
	return busy || err != nil
}

// batchID returns zero, which means all batches, for an empty name.
func (c *Client) batchID(ctx context.Context, name string) (jobs.BatchID, error) {
	if name == "" {
		return 0, nil
	}
	batch, err := c.Store.Frontier.Identify(ctx, name)
	return batch.ID, err
}

// Fault says why no work can be done, or is empty. Anyone may ask, and so it names no host or user.
func (c *Client) Fault(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	switch {
	case c.Store.DB.Ping(ctx) != nil:
		return "Postgres cannot be reached"
	case c.Store.DB.CheckSchema(ctx) != nil:
		return "the schema is not that of this fetchmill"
	case c.PingNATS() != nil:
		return "NATS cannot be reached"
	}
	switch troubles, err := c.Store.Fleet.Troubles(ctx); {
	case err != nil:
		return "Postgres does not answer"
	case len(troubles) > 0 && troubles[0].Stops:
		return troubles[0].Message
	default:
		return ""
	}
}
