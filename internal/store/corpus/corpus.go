// Package corpus keeps what was fetched. A visit is one fetch of a URL, a version is one distinct content
// that a URL has had, and a page is a URL's latest good version.
package corpus

import (
	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Corpus reads and writes visits, versions and pages.
type Corpus struct {
	db     *postgres.DB
	bodies *bodies.Store
}

// New returns the Corpus of a database.
func New(db *postgres.DB, bodies *bodies.Store) *Corpus { return &Corpus{db, bodies} }
