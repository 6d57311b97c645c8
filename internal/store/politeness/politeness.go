// Package politeness keeps what the whole fleet must know to spare a site: its budget, its health and its robots.txt.
package politeness

import "github.com/fetchmill/fetchmill/internal/store/postgres"

// Sites reads and changes the state of sites and their origins.
type Sites struct{ db *postgres.DB }

// New returns the Sites of a database.
func New(db *postgres.DB) *Sites { return &Sites{db} }
