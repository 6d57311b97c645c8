package search

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/search/embeddings"
	"github.com/fetchmill/fetchmill/jobs"
)

// noServer is the URL that ends all embedding.
const noServer = "none"

// EmbedFlags are what a process was given. What is left out is as the corpus has recorded it.
type EmbedFlags struct {
	URL, Model string
	// Prefixes is "QUERY|TEXT".
	Prefixes string
}

// Embedder is how a corpus gets its vectors. It is zero if it has none.
type Embedder struct {
	embeddings.Server
	QueryPrefix, TextPrefix string
}

// model is the same for two embedders if their vectors may mix.
func (e Embedder) model() int64 {
	hash := jobs.HashOf([]byte(e.Model + "\x00" + e.TextPrefix))
	return int64(binary.BigEndian.Uint64(hash[:]) >> 1)
}

// Embedding says how far a corpus is embedded.
type Embedding struct {
	Embedder
	// Dimensions is 0 until the model has given a vector.
	Dimensions int
	// Fault says why pages wait, if the server is the cause.
	Fault string
	// Waiting counts the pages whose chunks are not all embedded. Pages counts all, but only while some wait.
	Waiting, Pages int64
}

// Over returns the embedder that results from laying the flags over a recorded one, or an OptionError.
func (f EmbedFlags) Over(e Embedder) (_ Embedder, err error) {
	if f.URL == noServer {
		return Embedder{}, nil
	}
	if f.URL != "" {
		if e.URL, err = embeddings.CleanURL(jobs.CleanText(f.URL)); err != nil {
			return e, jobs.BadOption("embed-url", "%v", err)
		}
	}
	if model := strings.TrimSpace(jobs.CleanText(f.Model)); model != "" && model != e.Model {
		e = Embedder{Server: embeddings.Server{URL: e.URL, Model: model}} // prefixes belong to a model
	}
	if f.Prefixes != "" {
		var found bool
		if e.QueryPrefix, e.TextPrefix, found = strings.Cut(jobs.CleanText(f.Prefixes), "|"); !found {
			return e, jobs.BadOption("embed-prefixes", "must have a | between the two, as in 'query: |passage: '")
		}
	}
	switch {
	case e.URL == "" && f != (EmbedFlags{}):
		return e, jobs.BadOption("embed-url", "is needed for --embed-model and --embed-prefixes")
	case e.URL != "" && e.Model == "":
		return e, jobs.BadOption("embed-model", "is needed for --embed-url")
	default:
		return e, nil
	}
}

// Embedding returns the corpus's embedder as this process reaches it, and how far that is.
func (s *Index) Embedding(ctx context.Context) (Embedding, error) {
	state, err := postgres.One[Embedding](ctx, s.db.Reads, `SELECT * FROM fetchmill.embedding_state()`)
	if errors.Is(err, postgres.ErrNotFound) {
		return Embedding{}, nil
	}
	state.Embedder = s.asReached(state.Embedder)
	return state, err
}

// asReached applies the address that this process was given, since one server may have several, unless the model has changed since.
func (s *Index) asReached(recorded Embedder) Embedder {
	if own := s.ownServer.Load(); own != nil && own.Model == recorded.Model {
		recorded.Server = *own
	}
	return recorded
}

// UseEmbedder applies the flags of a process that only reads, and records nothing. Another model than the corpus's is an OptionError.
func (s *Index) UseEmbedder(ctx context.Context, given EmbedFlags) error {
	if given == (EmbedFlags{}) {
		return nil
	}
	recorded, err := s.Embedding(ctx)
	if err != nil {
		return err
	}
	wanted, err := given.Over(recorded.Embedder)
	if err != nil || recorded.URL == "" {
		return err
	}
	if wanted.Model != recorded.Model || wanted.QueryPrefix != recorded.QueryPrefix || wanted.TextPrefix != recorded.TextPrefix {
		return jobs.BadOption("embed-model", "must be %q, with the prefixes %q, as this corpus has it; only a command that stores changes that",
			recorded.Model, recorded.QueryPrefix+"|"+recorded.TextPrefix)
	}
	if given.URL != "" {
		s.ownServer.Store(&wanted.Server)
	}
	return nil
}

const (
	selectEmbedderSQL = `SELECT url, name, query_prefix, text_prefix FROM fetchmill.embedder`
	saveEmbedderSQL   = `
		INSERT INTO fetchmill.embedder (url, name, query_prefix, text_prefix, model) VALUES (@url, @name, @query_prefix, @text_prefix, @model)
		ON CONFLICT (only_row) DO UPDATE
		SET url = @url, name = @name, query_prefix = @query_prefix, text_prefix = @text_prefix, model = @model,
		    fault = NULL, retry_at = DEFAULT`
	// The lock makes each indexer either finish first, or see the new embedder.
	embedAllSQL = `
		LOCK fetchmill.embed_backlog IN EXCLUSIVE MODE;
		DELETE FROM fetchmill.embed_backlog;
		INSERT INTO fetchmill.embed_backlog (url_key, due_at)
		SELECT url_key, now() FROM fetchmill.copy WHERE NOT gone AND no_index IS NOT TRUE GROUP BY url_key`
	embedNoneSQL = `
		DELETE FROM fetchmill.embedder;
		LOCK fetchmill.embed_backlog IN EXCLUSIVE MODE;
		DELETE FROM fetchmill.embed_backlog;
		TRUNCATE fetchmill.search_chunk, fetchmill.search_vector`
)

// RecordEmbedder is UseEmbedder for a process that stores: its flags become the corpus's. With another model, all pages are embedded again.
// It makes no request, and the vectors of the former model stay until the new one has answered, so a mistyped name loses nothing.
func (s *Index) RecordEmbedder(ctx context.Context, given EmbedFlags) error {
	if given == (EmbedFlags{}) {
		return nil
	}
	err := pgx.BeginTxFunc(ctx, s.db.Reads, pgx.TxOptions{BeginQuery: beginIndexing}, func(tx pgx.Tx) error {
		recorded, err := postgres.One[Embedder](ctx, tx, selectEmbedderSQL+` FOR UPDATE`)
		if err != nil && !errors.Is(err, postgres.ErrNotFound) {
			return err
		}
		wanted, err := given.Over(recorded)
		switch {
		case err != nil || wanted == recorded:
			return err
		case wanted.URL == "":
			_, err = tx.Exec(ctx, embedNoneSQL)
			return err
		}
		_, err = tx.Exec(ctx, saveEmbedderSQL, pgx.NamedArgs{
			"url": wanted.URL, "name": wanted.Model, "query_prefix": wanted.QueryPrefix, "text_prefix": wanted.TextPrefix, "model": wanted.model(),
		})
		if err == nil && wanted.model() != recorded.model() {
			_, err = tx.Exec(ctx, embedAllSQL)
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.UseEmbedder(ctx, given)
}

// CheckDimensions keeps out the vectors of another model that goes by the same name.
func (e Embedder) CheckDimensions(stored, given int) error {
	if stored == 0 || stored == given {
		return nil
	}
	return fmt.Errorf("%s gives vectors of %d numbers, where %q had %d; if it has another model now, give that another --embed-model",
		e.Server, given, e.Model, stored)
}
