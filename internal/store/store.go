// Package store opens the database, and hands out its parts. Every query lives in one of the packages below this one.
//
// Locks are taken in one order: body, batch, site (each in key order), then the rest.
package store

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/calls"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/erase"
	"github.com/fetchmill/fetchmill/internal/store/finish"
	"github.com/fetchmill/fetchmill/internal/store/fleet"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/losses"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/prune"
	"github.com/fetchmill/fetchmill/internal/store/reports"
	"github.com/fetchmill/fetchmill/internal/store/runs"
	"github.com/fetchmill/fetchmill/internal/store/scrapes"
	"github.com/fetchmill/fetchmill/internal/store/search"
)

// Store is the database, part by part.
type Store struct {
	DB       *postgres.DB
	Frontier *frontier.Frontier
	Sites    *politeness.Sites
	Calls    *calls.Calls
	Finisher *finish.Finisher
	Bodies   *bodies.Store
	Corpus   *corpus.Corpus
	Index    *search.Index
	Fleet    *fleet.Fleet
	Reports  *reports.Reports
	Pruner   *prune.Pruner
	Runs     *runs.Runs
	Losses   *losses.Losses
	Eraser   *erase.Eraser
	Scrapes  *scrapes.Scrapes
}

// Open prepares a store, which connects on first use.
func Open(ctx context.Context, databaseURL string) (*Store, error) {
	db, err := postgres.Open(ctx, databaseURL)
	if err != nil {
		return nil, err
	}
	s := &Store{
		DB: db, Frontier: frontier.New(db), Sites: politeness.New(db), Bodies: bodies.New(db),
		Fleet: fleet.New(db), Reports: reports.New(db),
	}
	s.Corpus = corpus.New(db, s.Bodies)
	s.Pruner = prune.New(db, s.Corpus, s.Bodies)
	s.Calls, s.Finisher, s.Index = calls.New(db, s.Frontier, s.Corpus), finish.New(s.Corpus), search.New(db, s.Frontier)
	s.Losses = losses.New(db, s.Corpus)
	s.Runs, s.Eraser = runs.New(db, s.Frontier, s.Losses), erase.New(db, s.Corpus, s.Bodies, s.Frontier)
	s.Scrapes = scrapes.New(db, s.Corpus)
	return s, nil
}

// Close ends all connections.
func (s *Store) Close() { s.DB.Close() }
