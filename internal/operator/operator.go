// Package operator adds to the public client what only fetchmill's own faces need: reports, history, SQL, export,
// site rules, prune, re-extraction and MCP's calls. Unlike the public package, it may change in any release.
//
// The faces import no store package. The rows that they show have their names here.
package operator

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/backend"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/queue"
	"github.com/fetchmill/fetchmill/internal/store"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// ErrViewsOnly says that the Postgres user may at most read the views.
var ErrViewsOnly = postgres.ErrViewsOnly

// Client is the public client with more methods, on the same connections.
type Client struct {
	*fetchmill.Client
	conn  *backend.Conn
	store *store.Store
}

// Extend returns the operator's view of a client. Closing either closes both.
func Extend(client *fetchmill.Client) *Client {
	conn := (*backend.Conn)(client)
	return &Client{Client: client, conn: conn, store: conn.Store()}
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

// PingPostgres names the server if it cannot be reached.
func (c *Client) PingPostgres(ctx context.Context) error { return c.store.DB.Ping(ctx) }

// PingNATS names the servers if they cannot be reached.
func (c *Client) PingNATS() error {
	q, err := c.conn.Queue()
	if err != nil {
		return err
	}
	return q.Check()
}

// CheckSchema returns fetchmill.ErrOlderSchema or fetchmill.ErrNewerSchema unless the schema is this program's.
func (c *Client) CheckSchema(ctx context.Context) error { return c.store.DB.CheckSchema(ctx) }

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
	if pending, err := c.store.Runs.Pending(ctx); err != nil || pending {
		return true
	}
	busy, err := c.store.Fleet.HasWork(ctx)
	return busy || err != nil
}

// batchID returns zero, which means all batches, for an empty name.
func (c *Client) batchID(ctx context.Context, name string) (jobs.BatchID, error) {
	if name == "" {
		return 0, nil
	}
	batch, err := c.store.Frontier.Identify(ctx, name)
	return batch.ID, err
}

// Fault says why no work can be done, or is empty. Anyone may ask, and so it names no host or user.
func (c *Client) Fault(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	switch {
	case c.PingPostgres(ctx) != nil:
		return "Postgres cannot be reached"
	case c.CheckSchema(ctx) != nil:
		return "the schema is not that of this fetchmill"
	case c.PingNATS() != nil:
		return "NATS cannot be reached"
	}
	switch troubles, err := c.Troubles(ctx); {
	case err != nil:
		return "Postgres does not answer"
	case len(troubles) > 0 && troubles[0].Stops:
		return troubles[0].Message
	default:
		return ""
	}
}
