// Package queue holds every use of NATS: URLs and calls in, results out, and hints between processes.
package queue

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	natsconf "github.com/fetchmill/fetchmill/nats"
)

// patience bounds one request to the server.
const patience = 5 * time.Second

// electionPatience is enough for a cluster to choose a leader twice.
const electionPatience = 30 * time.Second

// ErrUnreachable says that no server answered, which may mend itself, unlike a refusal or a bad setting.
var ErrUnreachable = errors.New("cannot reach NATS")

// Config says how to reach NATS. It has the fields of fetchmill.NATSConfig, which describes them.
type Config struct {
	URL, Creds, CA, Cert, Key string
	Replicas                  int
}

func (c Config) options() []nats.Option {
	options := []nats.Option{
		nats.Name("fetchmill"), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond), nats.IgnoreAuthErrorAbort(),
		nats.PingInterval(10 * time.Second),
		// Whoever publishes tries again by itself, and nats.go would print what goes wrong.
		nats.ReconnectBufSize(-1), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}),
	}
	if c.Creds != "" {
		options = append(options, nats.UserCredentials(c.Creds))
	}
	if c.CA != "" {
		options = append(options, nats.RootCAs(c.CA))
	}
	if c.Cert != "" || c.Key != "" {
		options = append(options, nats.ClientCert(c.Cert, c.Key))
	}
	return options
}

// servers returns the addresses without their credentials.
func (c Config) servers() string {
	var servers []string
	for server := range strings.SplitSeq(c.URL, ",") {
		address := server[strings.LastIndex(server, "@")+1:]
		servers = append(servers, strings.TrimPrefix(strings.TrimSpace(address), "nats://"))
	}
	return strings.Join(servers, ", ")
}

// Queue is a connection to NATS. It reconnects by itself.
type Queue struct {
	config Config
	conn   *nats.Conn
	js     jetstream.JetStream
}

// Connect returns an error that names the servers, and none of their secrets.
func Connect(config Config) (*Queue, error) {
	conn, err := nats.Connect(config.URL, config.options()...)
	if _, malformed := errors.AsType[*url.Error](err); malformed {
		return nil, errors.New("--nats-url is not a NATS URL such as nats://user:password@host:4222")
	}
	if isOutage(err) {
		return nil, fmt.Errorf("%w at %s (check that it runs, and --nats-url): %w", ErrUnreachable, config.servers(), err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use NATS at %s (check --nats-url, --nats-creds and the TLS flags): %w", config.servers(), err)
	}
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(patience), jetstream.WithPublishAsyncTimeout(patience))
	if err != nil {
		conn.Close()
		return nil, err
	}
	return &Queue{config: config, conn: conn, js: js}, nil
}

func isOutage(err error) bool {
	failed, ok := errors.AsType[*net.OpError](err)
	return ok && failed.Op != "remote error" || errors.Is(err, nats.ErrNoServers) || errors.Is(err, io.EOF)
}

// Close sends what is buffered, and ends the connection.
func (q *Queue) Close() { q.conn.Close() }

// Check names the servers if the connection is down.
func (q *Queue) Check() error {
	if !q.conn.IsConnected() {
		return fmt.Errorf("%w at %s", ErrUnreachable, q.config.servers())
	}
	return nil
}

// CreateStreams creates those that are missing. It waits for a cluster that is choosing its leader.
func (q *Queue) CreateStreams(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, electionPatience)
	defer cancel()
	for _, stream := range []jetstream.StreamConfig{natsconf.URLs, natsconf.Calls, natsconf.Results} {
		err := q.createStream(ctx, stream)
		for isElection(err) && ctx.Err() == nil {
			time.Sleep(100 * time.Millisecond)
			err = q.createStream(ctx, stream)
		}
		if err != nil && !errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
			return fmt.Errorf("create the stream %s at %s (NATS needs JetStream on, 2 GiB of room, and --nats-replicas servers): %w",
				stream.Name, q.config.servers(), err)
		}
	}
	return nil
}

func (q *Queue) createStream(ctx context.Context, stream jetstream.StreamConfig) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err := q.js.Stream(ctx, stream.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream.Replicas = q.config.Replicas
		_, err = q.js.CreateStream(ctx, stream)
	}
	return err
}

// isElection reports whether a request met a cluster with no leader, which drops it or says so.
func isElection(err error) bool {
	const clusterUnavailable = 10008
	refusal, refused := errors.AsType[*jetstream.APIError](err)
	return refused && refusal.ErrorCode == clusterUnavailable || errors.Is(err, context.DeadlineExceeded)
}

// mend makes the streams anew if err says that the server came back without them.
func (q *Queue) mend(ctx context.Context, err error) error {
	if errors.Is(err, jetstream.ErrNoStreamResponse) || errors.Is(err, jetstream.ErrStreamNotFound) {
		return errors.Join(err, q.CreateStreams(ctx))
	}
	if down := q.Check(); err != nil && down != nil {
		return down
	}
	return err
}

func (q *Queue) publish(ctx context.Context, subject string, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err := q.js.Publish(ctx, subject, data)
	return q.mend(ctx, err)
}
