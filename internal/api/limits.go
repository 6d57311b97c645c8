package api

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/fetchmill/fetchmill/internal/access"
	"github.com/fetchmill/fetchmill/internal/api/firecrawl"
)

const (
	// maxOpen is how many requests are served at once. Of those that hold many pages in memory, fewer are, and the rest wait.
	maxOpen    = 512
	maxLists   = 4
	maxExports = 8

	// A caller is cut off if it reads no piece of its answer for so long. The third holds while others wait for its turn.
	piece           = 64 << 10
	patience        = 30 * time.Second
	exportPatience  = 5 * time.Minute
	crowdedPatience = 3 * time.Second
)

func (s *Server) limit(next http.Handler) http.Handler {
	limiter, open := rate.NewLimiter(rate.Limit(s.RequestsPerSecond), 10*s.RequestsPerSecond), make(chan struct{}, maxOpen)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		excess := fmt.Sprintf("this server takes %d requests a second; see --requests-per-second", s.RequestsPerSecond)
		if s.RequestsPerSecond == 0 || limiter.Allow() {
			select {
			case open <- struct{}{}:
				defer func() { <-open }()
				next.ServeHTTP(w, r)
				return
			default:
				excess = fmt.Sprintf("this server works on at most %d requests at once", maxOpen)
			}
		}
		w.Header().Set("Retry-After", "1")
		refuse(w, r, access.Refusal{Status: http.StatusTooManyRequests, Message: excess})
	})
}

// listPath matches the routes that read stored pages or jobs.
var listPath = regexp.MustCompile(`^/v1/pages|^/v1/batches/.+/jobs$|^/v2/(crawl|batch/scrape)/`)

// paced bounds the memory that answers hold, and how long a caller can make them hold it.
func paced(next http.Handler) http.Handler {
	lists := &turns{taken: make(chan struct{}, maxLists), patience: patience, crowdedPatience: crowdedPatience}
	// An export's reader may work on each page before it takes the next.
	exports := &turns{taken: make(chan struct{}, maxExports), patience: exportPatience, crowdedPatience: patience}
	others := &turns{taken: make(chan struct{}, maxOpen), patience: patience}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case access.IsWebSocket(r) && firecrawl.Speaks(r):
			others.serve(next, w, r)
		case r.URL.Path == "/v1/export":
			exports.serve(next, w, r)
		case r.Method == http.MethodGet && listPath.MatchString(r.URL.Path):
			lists.serve(next, w, r)
		default:
			others.serve(next, w, r)
		}
	})
}

// turns lets a few requests of one kind run at once.
type turns struct {
	taken                     chan struct{}
	waiting                   atomic.Int32
	patience, crowdedPatience time.Duration
}

func (t *turns) serve(next http.Handler, w http.ResponseWriter, r *http.Request) {
	if t.take(r.Context()) {
		defer func() { <-t.taken }()
		next.ServeHTTP(pacedWriter{w, t}, r)
	}
}

func (t *turns) take(ctx context.Context) bool {
	t.waiting.Add(1)
	defer t.waiting.Add(-1)
	select {
	case t.taken <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

// pacedWriter fails once its caller has stopped reading.
type pacedWriter struct {
	http.ResponseWriter
	turns *turns
}

func (w pacedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w pacedWriter) Write(data []byte) (written int, err error) {
	for part := range slices.Chunk(data, piece) {
		n, err := w.writePiece(part)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

func (w pacedWriter) writePiece(part []byte) (int, error) {
	connection := http.NewResponseController(w.ResponseWriter)
	if err := connection.SetWriteDeadline(time.Now().Add(w.turns.patience)); err != nil {
		return 0, err
	}
	if w.turns.crowdedPatience > 0 {
		written := make(chan struct{})
		defer close(written)
		defer time.AfterFunc(w.turns.crowdedPatience, func() { w.turns.cutWhenCrowded(connection, written) }).Stop()
	}
	return w.ResponseWriter.Write(part)
}

// cutWhenCrowded ends a write that has stalled, as soon as another request waits.
func (t *turns) cutWhenCrowded(connection *http.ResponseController, written <-chan struct{}) {
	for t.waiting.Load() == 0 {
		select {
		case <-written:
			return
		case <-time.After(100 * time.Millisecond):
		}
	}
	_ = connection.SetWriteDeadline(time.Now()) // it fails only if the connection has ended
}
