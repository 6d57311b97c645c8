// Package storetest gives a test a store of its own, on a real Postgres.
package storetest

import (
	"fmt"
	"testing"

	"github.com/fetchmill/fetchmill/internal/store"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/jobs"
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

// URLs returns n URLs on an origin.
func URLs(origin string, n int) []jobs.URL {
	urls := make([]jobs.URL, n)
	for i := range urls {
		urls[i] = jobs.URL(fmt.Sprint(origin, "/", i))
	}
	return urls
}

// Queue saves a batch, and makes a job of each URL.
func Queue(t testing.TB, s *store.Store, name string, options jobs.Options, urls ...jobs.URL) frontier.Batch {
	t.Helper()
	batch, err := s.Frontier.SaveBatch(t.Context(), name, jobs.SourceEnqueue, options)
	if err != nil {
		t.Fatal(err)
	}
	admission := frontier.Admission{Batch: batch.ID}
	for _, u := range urls {
		admission.Jobs = append(admission.Jobs, frontier.NewJob{URL: u, Input: string(u), Kind: jobs.KindPage})
	}
	if err := s.Frontier.Admit(t.Context(), admission); err != nil {
		t.Fatal(err)
	}
	return batch
}
