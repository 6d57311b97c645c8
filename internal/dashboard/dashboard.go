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

// health names only the server at fault, since anyone may ask.
func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), healthTime)
	defer cancel()
	switch {
	case s.Client.PingPostgres(ctx) != nil:
		http.Error(w, "Postgres cannot be reached", http.StatusServiceUnavailable)
	case s.Client.CheckSchema(ctx) != nil:
		http.Error(w, "the schema is not that of this fetchmill", http.StatusServiceUnavailable)
	case s.Client.PingNATS() != nil:
		http.Error(w, "NATS cannot be reached", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ok")
	}
}
