package corpus

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// PagesOf returns what some visits found. It leaves out those that stored no page.
func (s *Corpus) PagesOf(ctx context.Context, visits []VisitID) (map[VisitID]Page, error) {
	pages, err := postgres.Collect[Page](ctx, s.db.Engine, `SELECT `+pageColumns+` FROM fetchmill.reading WHERE visit_id = ANY ($1)`, visits)
	byVisit := make(map[VisitID]Page, len(pages))
	for _, page := range pages {
		byVisit[page.Visit] = page
	}
	return byVisit, err
}
