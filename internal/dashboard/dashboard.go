// Package dashboard serves the web pages, /metrics and /healthz.
package dashboard

import (
	"context"
	"embed"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/fetchmill/fetchmill/internal/access"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

//go:embed static templates
var files embed.FS

// answerTime bounds the queries of one request.
const answerTime = 20 * time.Second

// Server is the dashboard of one corpus. It starts and stays up while Postgres or NATS is down.
type Server struct {
	Client  *operator.Client
	Metrics *Metrics
	// Token, if set, is needed for all but /healthz.
	Token string
	// Control adds the buttons that change a batch.
	Control bool
	// Command words a command line of fetchmill's for the user to copy.
	Command func(args ...string) string
	// Extract is today's extractor, which makes no request.
	Extract func(context.Context, *fetch.Response, jobs.Extraction) fetch.Result
	Log     *slog.Logger
}

// Serve returns nil once ctx has ended.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	return access.Serve(ctx, listener, s.routes(), s.Log)
}

func (s *Server) routes() http.Handler {
	private := http.NewServeMux()
	private.Handle("GET /{$}", s.view("overview", s.overview))
	private.Handle("GET /batch", s.view("batch", s.batch))
	private.Handle("GET /patterns", s.view("patterns", s.patterns))
	private.Handle("GET /search", s.view("search", s.search))
	private.Handle("GET /page", s.view("page", s.page))
	private.HandleFunc("GET /screenshot", s.screenshot)
	private.Handle("GET /batches", s.view("batches", s.batches))
	private.Handle("GET /next", s.view("error", s.next))
	private.Handle("GET /", s.view("error", unknownPath))
	if s.Control {
		private.Handle("POST /batch/{action}", s.view("error", s.act))
	}
	private.Handle("GET /static/{file}", http.FileServerFS(files))
	private.Handle("GET /metrics", s.Metrics.handler(s.Client))

	all := http.NewServeMux()
	all.HandleFunc("GET /healthz", s.health)
	all.Handle("/", s.guard(private))
	return withSecurityHeaders(all)
}

func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	if fault := s.Client.Fault(r.Context()); fault != "" {
		http.Error(w, fault, http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}
