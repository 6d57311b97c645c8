// Package dashboard serves the read-only web pages, /metrics and /healthz.
package dashboard

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/fetchmill/fetchmill/internal/operator"
)

//go:embed static templates
var files embed.FS

const (
	// answerTime bounds the queries of one request, and healthTime those of a probe.
	answerTime = 20 * time.Second
	healthTime = 3 * time.Second
)

// Server is the dashboard of one corpus. It starts and stays up while Postgres or NATS is down.
type Server struct {
	Client  *operator.Client
	Metrics *Metrics
	// Token, if set, is needed for all but /healthz.
	Token string
	Log   *slog.Logger
}

// Serve returns nil once ctx has ended.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	web := &http.Server{
		Handler: s.routes(), ReadTimeout: answerTime, WriteTimeout: 2 * answerTime, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) routes() http.Handler {
	private := http.NewServeMux()
	private.Handle("GET /{$}", s.view("overview", s.overview))
	private.Handle("GET /batch", s.view("batch", s.batch))
	private.Handle("GET /search", s.view("search", s.search))
	private.Handle("GET /page", s.view("page", s.page))
	private.Handle("GET /static/{file}", http.FileServerFS(files))
	private.Handle("GET /metrics", s.Metrics.handler(s.Client))

	all := http.NewServeMux()
	all.HandleFunc("GET /healthz", s.health)
	all.Handle("GET /", s.guard(private))
	return withSecurityHeaders(all)
}

// health answers anyone, and so names no host or user.
func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), healthTime)
	defer cancel()
	if fault := s.fault(ctx); fault != "" {
		http.Error(w, fault, http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

func (s *Server) fault(ctx context.Context) string {
	switch {
	case s.Client.PingPostgres(ctx) != nil:
		return "Postgres cannot be reached"
	case s.Client.CheckSchema(ctx) != nil:
		return "the schema is not that of this fetchmill"
	case s.Client.PingNATS() != nil:
		return "NATS cannot be reached"
	}
	switch troubles, err := s.Client.Troubles(ctx); {
	case err != nil:
		return "Postgres does not answer"
	case len(troubles) > 0 && troubles[0].Stops:
		return troubles[0].Message
	default:
		return ""
	}
}
