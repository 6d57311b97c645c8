package store

import (
	"context"
	"fmt"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// MaxQuery is the longest search query, in bytes.
const MaxQuery = 1000

// ErrLongQuery refuses a query past MaxQuery.
var ErrLongQuery = fmt.Errorf("a search query has at most %d bytes", MaxQuery)

// SearchQuery asks for the pages that have all of some words.
type SearchQuery struct {
	// Text is words, "quoted phrases" and -unwanted words. With no word in it nothing is found.
	Text string
	// Site and Batch narrow the search unless they are empty.
	Site  jobs.Site
	Batch string
	// PublicOnly leaves out what was fetched with --header or a profile.
	PublicOnly bool
	Limit      int
}

// Match is a row of the SQL function search.
type Match struct {
	URL   jobs.URL `json:"url"`
	Title string   `json:"title"`
	Rank  float32  `json:"rank"`
	// Snippet is one line of plain text, with ** around the words that matched.
	Snippet string `json:"snippet"`
}

// Search returns the best matches first. An unknown batch is ErrNotFound.
func (s *Store) Search(ctx context.Context, q SearchQuery) ([]Match, error) {
	if len(q.Text) > MaxQuery {
		return nil, ErrLongQuery
	}
	if q.Batch != "" {
		if _, err := s.Batch(ctx, jobs.CleanText(q.Batch)); err != nil {
			return nil, err
		}
	}
	return collect[Match](ctx, s.reads, `
		SELECT url, coalesce(title, ''), rank, snippet FROM public.search($1, $2, $3, $4, $5)`,
		jobs.CleanText(q.Text), orNull(q.Site), orNull(jobs.CleanText(q.Batch)), q.Limit, q.PublicOnly)
}
