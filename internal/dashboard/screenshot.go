package dashboard

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
)

// screenshot serves the picture that a page's screen shows.
func (s *Server) screenshot(w http.ResponseWriter, r *http.Request) {
	visit, _ := strconv.ParseInt(r.URL.Query().Get("check"), 10, 64)
	picture, err := s.Client.Store.Corpus.Screenshot(r.Context(), operator.VisitID(visit))
	switch {
	case errors.Is(err, fetchmill.ErrNotFound), errors.Is(err, operator.ErrNoBytes):
		http.NotFound(w, r)
	case err != nil:
		problem := s.problemOf(r.Context(), err)
		http.Error(w, problem.Title, problem.status)
	default:
		w.Header().Set("Content-Type", "image/png")
		_, _ = w.Write(picture) //nolint:gosec // a PNG, under that type
	}
}
