package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/local"
	"github.com/fetchmill/fetchmill/internal/operator"
)

// connection is a client, and in local mode its hold on the service.
type connection struct {
	*operator.Client
	// session is nil in cluster mode.
	session *local.Session
}

func (c *connection) Close() {
	c.Client.Close()
	if c.session != nil {
		c.session.Close()
	}
}

// whileServed returns a context that also ends, with the reason, if the local service does.
func (c *connection) whileServed(ctx context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	if c.session != nil {
		go func() {
			select {
			case <-c.session.Lost():
				cancel(c.session.Err())
			case <-ctx.Done():
			}
		}()
	}
	return ctx, cancel
}

func (a *app) isLocal() bool { return a.servers.DatabaseURL == "" }

func (a *app) localDir() (string, error) {
	if a.dataDir != "" {
		return a.dataDir, nil
	}
	return local.DefaultDir()
}

func localServers(e local.Endpoints) fetchmill.Config {
	return fetchmill.Config{DatabaseURL: e.DatabaseURL, NATS: fetchmill.NATSConfig{URL: e.NATSURL, Replicas: 1}}
}

// withClient runs a verb that reads or manages.
func (a *app) withClient(ctx context.Context, do func(*operator.Client) error) error {
	conn, err := a.connectToRead(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return do(conn.Client)
}

// connectToRead, in cluster mode, migrates nothing and needs no NATS.
func (a *app) connectToRead(ctx context.Context) (*connection, error) { return a.connect(ctx, nil) }

// connectToSubmit also creates streams, migrates and records --bodies and --embed-url. The flags are for local mode's worker.
func (a *app) connectToSubmit(ctx context.Context, flags workerFlags) (*connection, error) {
	return a.connect(ctx, &flags)
}

func (a *app) connect(ctx context.Context, flags *workerFlags) (_ *connection, err error) {
	conn, config := &connection{}, a.servers
	if a.isLocal() {
		if conn.session, err = a.attach(ctx, flags); err != nil {
			return nil, err
		}
		config = localServers(conn.session.Endpoints)
	}
	config.Migrate = flags != nil || a.isLocal()
	if conn.Client, err = operator.Open(ctx, config); err != nil {
		if conn.session != nil {
			conn.session.Close()
		}
		return nil, err
	}
	if err = a.applyCorpusFlags(ctx, conn.Client, flags != nil); err != nil {
		conn.Close()
	}
	return conn, err
}

// applyCorpusFlags applies those that a corpus remembers. Only a command that stores records them.
func (a *app) applyCorpusFlags(ctx context.Context, cl *operator.Client, stores bool) error {
	if !stores {
		return cmp.Or(cl.Store.Bodies.Use(ctx, a.bodies), cl.Store.Index.UseEmbedder(ctx, a.embed))
	}
	if err := cl.Store.Bodies.Record(ctx, a.bodies, a.isLocal()); err != nil {
		return err
	}
	return cl.Store.Index.RecordEmbedder(ctx, a.embed)
}

// attach joins the local service, or starts it with these flags, which may be nil.
func (a *app) attach(ctx context.Context, flags *workerFlags) (*local.Session, error) {
	dir, err := a.localDir()
	if err != nil {
		return nil, err
	}
	args := []string{serviceVerb, "--data-dir", dir}
	if flags == nil {
		return local.Attach(ctx, dir, args)
	}
	wanted := flags.encode()
	session, err := local.Attach(ctx, dir, append(args, "--settings", wanted))
	if err != nil {
		return nil, err
	}
	var ours, running map[string]json.RawMessage
	_, _ = json.Unmarshal([]byte(wanted), &ours), json.Unmarshal([]byte(session.Settings), &running) // what is unreadable differs
	for flag, value := range ours {
		if a.gave(flag) && string(running[flag]) != string(value) {
			session.Close()
			return nil, fmt.Errorf("the local service runs with another --%s; run `fetchmill stop`, and then this command again", flag)
		}
	}
	return session, nil
}
