// Package queue holds every use of NATS: URLs and calls in, results out, and hints between processes.
package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	natsconf "github.com/fetchmill/fetchmill/nats"
)

// requestTimeout bounds one request to the server.
const requestTimeout = 5 * time.Second

// ErrUnreachable says that no server answered, which may mend itself, unlike a refusal or a bad setting.
var ErrUnreachable = errors.New("cannot reach NATS")

var validPrefix = regexp.MustCompile(`^[a-z0-9_-]{1,32}$`)

// Config says how to reach NATS. It has the fields of fetchmill.NATSConfig, which describes them.
type Config struct {
	URL, Creds, CA, Cert, Key string
	Replicas                  int
	Prefix                    string
}

func (c Config) options() []nats.Option {
	options := []nats.Option{
		nats.Name("fetchmill"), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond), nats.IgnoreAuthErrorAbort(),
		// A server that has gone silent is given up after three missed pings.
		nats.PingInterval(2 * time.Second), nats.MaxPingsOutstanding(3), nats.FlusherTimeout(requestTimeout),
		nats.ReconnectBufSize(-1), // whoever publishes tries again by itself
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
	prefix natsconf.Prefix
	// corpus is set once it has adopted the streams.
	corpus atomic.Pointer[uuid.UUID]
	denial atomic.Pointer[denial]
	conn   *nats.Conn
	js     jetstream.JetStream
}

// Connect returns an error that names the servers, and none of their secrets.
func Connect(config Config) (*Queue, error) {
	q := &Queue{config: config, prefix: cmp.Or(natsconf.Prefix(config.Prefix), natsconf.Default)}
	if !validPrefix.MatchString(string(q.prefix)) {
		return nil, fmt.Errorf("--nats-prefix %q must be 1 to 32 lowercase letters, digits, - or _", q.prefix)
	}
	conn, err := nats.Connect(config.URL, append(config.options(), nats.ErrorHandler(q.noteError))...)
	if _, malformed := errors.AsType[*url.Error](err); malformed {
		return nil, errors.New("--nats-url is not a NATS URL such as nats://user:password@host:4222")
	}
	if isOutage(err) {
		return nil, fmt.Errorf("%w at %s (check that it runs, and --nats-url): %w", ErrUnreachable, config.servers(), err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use NATS at %s (check --nats-url, --nats-creds and the TLS flags): %w", config.servers(), err)
	}
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(requestTimeout), jetstream.WithPublishAsyncTimeout(requestTimeout))
	if err != nil {
		conn.Close()
		return nil, err
	}
	q.conn, q.js = conn, js
	return q, nil
}

func isOutage(err error) bool {
	failed, ok := errors.AsType[*net.OpError](err)
	return ok && failed.Op != "remote error" || errors.Is(err, nats.ErrNoServers) || errors.Is(err, io.EOF)
}

// Close sends what is buffered, and ends the connection.
func (q *Queue) Close() { q.conn.Close() }

func (q *Queue) publish(ctx context.Context, subject string, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	_, err := q.js.Publish(ctx, subject, data)
	return q.mend(ctx, err)
}
