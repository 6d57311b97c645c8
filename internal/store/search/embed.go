package search

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/fleet"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/search/embeddings"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// embedAtOnce is how many URLs one round takes, unless they have more than groupBytes.
	embedAtOnce = 64
	// roundTime is how long a round starts requests before it saves what it has.
	roundTime = 5 * time.Second
	// The pause after a fault doubles from the least to the most. A server may ask for up to the longest.
	leastPause, mostPause, longestPause = time.Second, 30 * time.Second, time.Hour
)

// Sender embeds the pages that wait, for one worker. One worker sends at a time, so that a fleet is one client to the server.
type Sender struct {
	index   *Index
	worker  uuid.UUID
	batcher embeddings.Batcher
	pause   time.Duration
}

// Sender returns that of a worker.
func (s *Index) Sender(worker uuid.UUID) *Sender { return &Sender{index: s, worker: worker} }

const takeTurnSQL = `
	UPDATE fetchmill.embedder e SET worker = @worker
	WHERE retry_at <= now() AND EXISTS (SELECT FROM fetchmill.embed_backlog WHERE due_at <= now())
	  AND NOT EXISTS (SELECT FROM fetchmill.worker w WHERE w.id = e.worker AND w.id <> @worker AND seen_at > now() - @silence::interval)
	RETURNING url, name, query_prefix, text_prefix`

// EmbedPages embeds some pages, and reports whether there may be more. It holds no lock while it waits for the server.
// A fault of the server's is an error, and pauses all workers.
func (s *Sender) EmbedPages(ctx context.Context) (more bool, err error) {
	db := s.index.db
	embedder, err := postgres.One[Embedder](ctx, db.Engine, takeTurnSQL, pgx.NamedArgs{"worker": s.worker, "silence": 3 * fleet.MaxBeat})
	if errors.Is(err, postgres.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	r := &round{embedder: s.index.asReached(embedder)}
	var fault error
	if err = r.read(ctx, db); err == nil {
		fault = s.send(ctx, r)
	}
	// What the server has given is saved even if the worker stops.
	saving, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, cancel) })()
	if err == nil {
		err = r.save(saving, db)
	}
	if ctx.Err() != nil {
		fault = nil
	}
	err = errors.Join(fault, err, s.endTurn(saving, embedder, fault))
	return err == nil, err
}

// send gets the vectors that a round lacks, until its time is up.
func (s *Sender) send(ctx context.Context, r *round) error {
	keys, texts := r.newTexts()
	for start := time.Now(); len(texts) > 0 && time.Since(start) < roundTime; {
		vectors, err := s.batcher.Next(ctx, r.embedder.Server, r.embedder.TextPrefix, texts)
		if err != nil {
			return err
		}
		for i, vector := range vectors {
			if err := r.add(keys[i], vector); err != nil {
				return err
			}
		}
		keys, texts, s.pause = keys[len(vectors):], texts[len(vectors):], 0
	}
	return nil
}

const endTurnSQL = `
	UPDATE fetchmill.embedder SET worker = NULL, fault = CASE WHEN url = @url AND model = @model THEN @fault END,
	       retry_at = CASE WHEN url = @url AND model = @model THEN now() + @pause::interval ELSE retry_at END
	WHERE worker = @worker`

// endTurn records a fault, unless the embedder has been changed meanwhile.
func (s *Sender) endTurn(ctx context.Context, embedder Embedder, fault error) error {
	var message *string
	var pause time.Duration
	if fault != nil {
		s.pause = min(max(leastPause, 2*s.pause), mostPause)
		message, pause = new(jobs.CleanText(fault.Error())), s.pause
	}
	if refusal, ok := errors.AsType[*embeddings.Fault](fault); ok {
		pause = max(pause, min(refusal.RetryAfter, longestPause))
	}
	_, err := s.index.db.Engine.Exec(ctx, endTurnSQL, pgx.NamedArgs{
		"worker": s.worker, "url": embedder.URL, "model": embedder.model(), "fault": message, "pause": pause,
	})
	return err
}

// IndexVectors gives the vectors an index if the server has pgvector, and returns once that is built.
func (s *Index) IndexVectors(ctx context.Context) error {
	if _, err := s.db.Engine.Exec(ctx, `CALL fetchmill.index_signs()`); err != nil {
		return err
	}
	return s.db.BuildIndexes(ctx)
}
