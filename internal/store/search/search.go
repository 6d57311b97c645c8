// Package search keeps the index of pages, by their words and by their meaning, and searches it.
package search

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/search/embeddings"
	"github.com/fetchmill/fetchmill/internal/terms"
	"github.com/fetchmill/fetchmill/jobs"
)

// Index is the search index.
type Index struct {
	db       *postgres.DB
	frontier *frontier.Frontier

	vocabularyLock sync.Mutex
	vocabulary     terms.Vocabulary
	// stemmers names those from which the vocabulary has its stems.
	stemmers string

	// ownServer is set if this process was given an --embed-url.
	ownServer atomic.Pointer[embeddings.Server]
}

// New returns the Index of a database.
func New(db *postgres.DB, frontier *frontier.Frontier) *Index {
	return &Index{db: db, frontier: frontier}
}

// MaxQuery is the longest search query, in bytes.
const MaxQuery = 10_000

// ErrLongQuery refuses a query past MaxQuery.
var ErrLongQuery = fmt.Errorf("a search query has at most %d bytes", MaxQuery)

// Query asks for the pages that have some words.
type Query struct {
	// Text is words, "quoted phrases" and -unwanted words. With no word in it nothing is found.
	Text string
	// Any also finds the pages that lack some of the words, and ranks by meaning too if the corpus has vectors.
	Any bool
	// Copies gives a place to each of the pages that have the same Markdown.
	Copies bool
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

const searchSQL = `
	SELECT url, coalesce(title, ''), rank, snippet, coalesce(section, ''), anchor
	FROM public.search(@text, @site, @batch, @limit, @public_only, @match, @offset, @vector::real[], @copies)`

// Search returns the best matches first. Its Meaning is nil unless q has Any and the corpus an embedder. An unknown batch is ErrNotFound.
func (s *Index) Search(ctx context.Context, q Query) ([]Match, *Meaning, error) {
	if len(q.Text) > MaxQuery {
		return nil, nil, ErrLongQuery
	}
	q.Text, q.Batch = jobs.CleanText(q.Text), jobs.CleanText(q.Batch)
	if q.Batch != "" {
		if _, err := s.frontier.Identify(ctx, q.Batch); err != nil {
			return nil, nil, err
		}
	}
	args := pgx.NamedArgs{
		"text": q.Text, "site": postgres.OrNull(q.Site), "batch": postgres.OrNull(q.Batch), "limit": q.Limit, "offset": q.Offset,
		"public_only": q.PublicOnly, "copies": q.Copies, "match": "all", "vector": nil,
	}
	var meaning *Meaning
	if q.Any {
		state, err := s.Embedding(ctx)
		if err != nil {
			return nil, nil, err
		}
		var vector []float32
		vector, meaning = embedQuery(ctx, state, q.Text)
		args["match"], args["vector"] = "any", vector
	}
	matches, err := postgres.Collect[Match](ctx, s.db.Reads, searchSQL, args)
	return matches, meaning, err
}
