// Package search keeps the full-text index of pages, and searches it.
package search

import (
	"context"
	"fmt"
	"sync"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/terms"
)

// Index is the full-text index.
type Index struct {
	db       *postgres.DB
	frontier *frontier.Frontier

	vocabularyLock sync.Mutex
	vocabulary     terms.Vocabulary
}

// New returns the Index of a database.
func New(db *postgres.DB, frontier *frontier.Frontier) *Index {
	return &Index{db: db, frontier: frontier}
}

// MaxQuery is the longest search query, in bytes.
const MaxQuery = 1000

// ErrLongQuery refuses a query past MaxQuery.
var ErrLongQuery = fmt.Errorf("a search query has at most %d bytes", MaxQuery)

// Query asks for the pages that have some words.
type Query struct {
	// Text is words, "quoted phrases" and -unwanted words. With no word in it nothing is found.
	Text string
	// Any also finds the pages that lack some of the words.
	Any bool
	// Site and Batch narrow the search unless they are empty.
	Site  jobs.Site
	Batch string
	// PublicOnly leaves out what was fetched with --header or a profile.
	PublicOnly bool
	// Offset is how many of the best matches to skip.
	Limit, Offset int
}

// Match is a row of the SQL function search.
type Match struct {
	URL   jobs.URL `json:"url"`
	Title string   `json:"title"`
	Rank  float32  `json:"rank"`
	// Snippet is one line of plain text, with ** around the words that matched.
	Snippet string `json:"snippet"`
	// Section is the snippet's heading path, and Anchor a URL that opens there.
	Section string `json:"section"`
	Anchor  string `json:"anchor"`
}

// Search returns the best matches first. An unknown batch is ErrNotFound.
func (s *Index) Search(ctx context.Context, q Query) ([]Match, error) {
	if len(q.Text) > MaxQuery {
		return nil, ErrLongQuery
	}
	if q.Batch != "" {
		if _, err := s.frontier.Identify(ctx, jobs.CleanText(q.Batch)); err != nil {
			return nil, err
		}
	}
	return postgres.Collect[Match](ctx, s.db.Reads, `
		SELECT url, coalesce(title, ''), rank, snippet, coalesce(section, ''), anchor
		FROM public.search($1, $2, $3, $4, $5, CASE WHEN $6 THEN 'any' ELSE 'all' END, $7)`,
		jobs.CleanText(q.Text), postgres.OrNull(q.Site), postgres.OrNull(jobs.CleanText(q.Batch)), q.Limit, q.PublicOnly, q.Any, q.Offset)
}
