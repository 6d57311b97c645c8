// Package frontier keeps the work that is to be done: batches, their jobs, and the lanes in which jobs wait for their site.
package frontier

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Frontier admits jobs, leases them to workers, and manages their batches.
type Frontier struct{ db *postgres.DB }

// New returns the Frontier of a database.
func New(db *postgres.DB) *Frontier { return &Frontier{db} }

// Now reads the database's clock, on which all time is booked.
func (s *Frontier) Now(ctx context.Context) (now time.Time, err error) {
	err = s.db.Engine.QueryRow(ctx, `SELECT clock_timestamp()`).Scan(&now)
	return now, err
}
