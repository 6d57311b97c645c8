// Package natsserver runs a JetStream server inside this process.
package natsserver

import (
	"context"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/fetchmill/fetchmill/internal/local/reserve"
	natsconf "github.com/fetchmill/fetchmill/nats"
)

// Config is what a server adds to nats/server.conf.
type Config struct {
	Dir   string // where streams are stored
	Port  int    // on 127.0.0.1
	Token string
	Name  string // as clients see it; may be empty
}

// URL returns the server's address, with its token.
func (c Config) URL() string {
	return (&url.URL{Scheme: "nats", User: url.User(c.Token), Host: reserve.Address(c.Port)}).String()
}

// Server is a running server.
type Server struct{ nats *server.Server }

// Start returns once the server accepts clients.
func Start(ctx context.Context, c Config, log *slog.Logger) (*Server, error) {
	options := &server.Options{}
	if err := options.ProcessConfigString(natsconf.Server); err != nil {
		return nil, fmt.Errorf("reading the NATS settings: %w", err)
	}
	options.Host, options.Port, options.Authorization = "127.0.0.1", c.Port, c.Token
	options.ServerName, options.StoreDir, options.NoSigs = c.Name, c.Dir, true
	nats, err := server.NewServer(options)
	if err != nil {
		return nil, fmt.Errorf("starting NATS: %w", err)
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	nats.SetLogger(logger{log.With("server", "nats"), fail}, false, false)
	nats.Start()
	s := &Server{nats}
	if err := reserve.Await(ctx, func() (bool, error) { return nats.ReadyForConnections(time.Millisecond), nil }); err != nil {
		s.Stop()
		return nil, fmt.Errorf("starting NATS: %w", err)
	}
	return s, nil
}

// Stop writes the streams out and ends the server.
func (s *Server) Stop() {
	s.nats.Shutdown()
	s.nats.WaitForShutdown()
}

// logger passes the server's complaints on. The server reports a failure to
// start only through Fatalf.
type logger struct {
	log  *slog.Logger
	fail context.CancelCauseFunc
}

func (l logger) Fatalf(format string, v ...any) {
	l.Errorf(format, v...)
	l.fail(fmt.Errorf(format, v...))
}
func (l logger) Errorf(format string, v ...any) { l.log.Error(fmt.Sprintf(format, v...)) }
func (l logger) Warnf(format string, v ...any)  { l.log.Warn(fmt.Sprintf(format, v...)) }
func (logger) Noticef(string, ...any)           {}
func (logger) Debugf(string, ...any)            {}
func (logger) Tracef(string, ...any)            {}
