// Package corpus keeps what was fetched. A visit is one fetch of a URL, a version is one distinct content
// that a URL has had, and a page is a URL's latest good version.
package corpus

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Bodies keeps the bytes that origins sent, by their hash. They are most of a corpus, and need not be in Postgres.
type Bodies interface {
	// Save stores bodies, at the latest when tx commits. It is safe to repeat.
	Save(ctx context.Context, tx pgx.Tx, packed []bodies.Packed) error
	// Load returns a body, or postgres.ErrNotFound.
	Load(ctx context.Context, hash jobs.Hash) ([]byte, error)
}

// Corpus reads and writes visits, versions and pages.
type Corpus struct {
	db     *postgres.DB
	bodies Bodies
}

// New returns the Corpus of a database.
func New(db *postgres.DB, bodies Bodies) *Corpus { return &Corpus{db, bodies} }
