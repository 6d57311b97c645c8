// Package prune drops old batches, history and bytes while workers run.
package prune

import (
	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Pruner plans prunes.
type Pruner struct {
	db     *postgres.DB
	corpus *corpus.Corpus
	store  *bodies.Store
}

// New returns the Pruner of a database.
func New(db *postgres.DB, corpus *corpus.Corpus, store *bodies.Store) *Pruner {
	return &Pruner{db, corpus, store}
}
