package cli

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/fetchmill/fetchmill/internal/client"
	"github.com/fetchmill/fetchmill/internal/local"
	"github.com/fetchmill/fetchmill/internal/queue"
)

// connection is a client, and in local mode its hold on the service.
type connection struct {
	*client.Client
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

func localServers(e local.Endpoints) client.Servers {
	return client.Servers{DatabaseURL: e.DatabaseURL, NATS: queue.Config{URL: e.NATSURL, Replicas: 1}}
}

// withClient runs a verb that reads or manages.
func (a *app) withClient(ctx context.Context, do func(*client.Client) error) error {
	conn, err := a.connectToRead(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return do(conn.Client)
}

// connectToRead, in cluster mode, migrates nothing and needs no NATS.
func (a *app) connectToRead(ctx context.Context) (*connection, error) {
	conn, err := a.open(ctx, nil)
	if err != nil {
		return nil, err
	}
	ready := conn.DB.CheckSchema
	if a.isLocal() {
		ready = conn.DB.Migrate
	}
	if err := ready(ctx); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// connectToSubmit also creates streams and migrates. The flags are for local mode's worker.
func (a *app) connectToSubmit(ctx context.Context, flags workerFlags) (*connection, error) {
	conn, err := a.open(ctx, &flags)
	if err != nil {
		return nil, err
	}
	if err := conn.Prepare(ctx); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func (a *app) open(ctx context.Context, flags *workerFlags) (_ *connection, err error) {
	conn, servers := &connection{}, a.servers
	if a.isLocal() {
		if conn.session, err = a.attach(ctx, flags); err != nil {
			return nil, err
		}
		servers = localServers(conn.session.Endpoints)
	}
	if conn.Client, err = client.Open(ctx, servers); err != nil && conn.session != nil {
		conn.session.Close()
	}
	return conn, err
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
