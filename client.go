// Package fetchmill is the Go client of fetchmill, which turns URLs into a Markdown corpus in Postgres.
//
// A [Client] submits batches of URLs, waits for them, manages them, and reads and searches the stored pages.
// It fetches nothing itself: it needs Postgres, NATS and at least one running "fetchmill worker", and so a program
// that imports it links neither the extractor nor the browser.
//
// Later releases add fields, constants and methods, and remove none. Write struct literals with field names.
package fetchmill

import (
	"cmp"
	"context"

	"github.com/fetchmill/fetchmill/internal/backend"
	"github.com/fetchmill/fetchmill/internal/queue"
)

// Config says where a fleet's servers are.
type Config struct {
	// DatabaseURL is such as postgres://user:password@host:5432/database.
	DatabaseURL string
	// NATS is connected to on first use. A client that only reads needs none.
	NATS NATSConfig
	// Migrate lets Open create the streams, and create or upgrade the schema, as a worker does when it starts.
	// Workers of an earlier release stop after an upgrade, so it is off by default.
	Migrate bool
}

// NATSConfig says how to reach NATS. Only URL is required.
type NATSConfig struct {
	// URL is one server, such as nats://user:password@host:4222, or several separated by commas.
	URL string
	// Creds is the path of a credentials file.
	Creds string
	// CA is the path of the authority that signed the servers' certificates.
	CA string
	// Cert and Key are the paths of a client certificate and its key.
	Cert, Key string
	// Replicas is the number of replicas of each stream that this client creates. The default is 1.
	Replicas int
	// Prefix starts the names of the subjects and streams. The default is "fetchmill". Databases that share a NATS account need one each.
	Prefix string
}

// Client is a connection to a fleet's Postgres and NATS. It is safe for concurrent use, and reconnects by itself.
// Make one with [Open]. It has no exported fields.
type Client backend.Conn

// Open connects to Postgres, and checks that the schema is that of this release.
// If it is not, the error is [ErrOlderSchema] or [ErrNewerSchema].
func Open(ctx context.Context, config Config) (*Client, error) {
	if config.DatabaseURL == "" {
		return nil, &OptionError{Option: "database-url", Problem: "is required"}
	}
	config.NATS.Replicas = cmp.Or(config.NATS.Replicas, 1)
	conn, err := backend.New(ctx, config.DatabaseURL, queue.Config(config.NATS))
	if err != nil {
		return nil, err
	}
	prepare := conn.Store().DB.CheckSchema
	if config.Migrate {
		prepare = conn.Prepare
	}
	if err = conn.Store().DB.Ping(ctx); err == nil {
		err = prepare(ctx)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return (*Client)(conn), nil
}

// Close ends the client's connections. Call it once all other calls have returned. Submitted batches go on.
func (c *Client) Close() { c.conn().Close() }

func (c *Client) conn() *backend.Conn { return (*backend.Conn)(c) }
