// Package storetest gives a test a store of its own, on a real Postgres.
package storetest

import (
	"testing"

	"github.com/fetchmill/fetchmill/internal/store"
	"github.com/fetchmill/fetchmill/internal/testenv"
)

// Open returns a store on a fresh, migrated database.
func Open(t testing.TB) *store.Store {
	t.Helper()
	return OpenAt(t, testenv.Database(t))
}

// OpenAt returns a store on the database at a URL, which it migrates.
func OpenAt(t testing.TB, databaseURL string) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), databaseURL)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	if err := s.DB.Migrate(t.Context()); err != nil {
		t.Fatal(err)
	}
	return s
}
