package scrapes

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/jobs"
)

// Track adds a visit to a series, and returns the page that came before it there. That is nil for the first, and after a removal.
// A private visit is compared only with a private one, and a public one with a public one. It is safe to repeat.
func (s *Scrapes) Track(ctx context.Context, series jobs.Hash, visit corpus.VisitID) (*corpus.Page, error) {
	var previous corpus.VisitID
	err := s.db.Engine.QueryRow(ctx, `
		WITH added AS (
			INSERT INTO fetchmill.snapshot (visit_id, series)
			SELECT id, @series FROM fetchmill.visit WHERE id = @visit
			ON CONFLICT DO NOTHING)
		SELECT coalesce((
			SELECT visit_id FROM fetchmill.snapshot s JOIN fetchmill.visit v ON v.id = s.visit_id
			WHERE series = @series AND visit_id < @visit AND v.private = (SELECT private FROM fetchmill.visit WHERE id = @visit)
			ORDER BY visit_id DESC LIMIT 1), 0)`,
		pgx.NamedArgs{"series": series[:], "visit": visit}).Scan(&previous)
	if err != nil || previous == 0 {
		return nil, err
	}
	pages, err := s.corpus.PagesOf(ctx, []corpus.VisitID{previous})
	if page, found := pages[previous]; found {
		return &page, nil
	}
	return nil, err
}
