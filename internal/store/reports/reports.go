// Package reports answers questions about batches and jobs, and runs users' SQL. It writes nothing.
package reports

import "github.com/fetchmill/fetchmill/internal/store/postgres"

// Reports reads counts, waits and lists of jobs.
type Reports struct{ db *postgres.DB }

// New returns the Reports of a database.
func New(db *postgres.DB) *Reports { return &Reports{db} }
