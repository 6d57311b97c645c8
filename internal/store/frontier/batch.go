package frontier

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Source says what made a batch.
type Source string

// The sources of a batch.
const (
	// FromEnqueue has the options that it was submitted with.
	FromEnqueue Source = "enqueue"
	// FromNATS was named by bare messages, and has the options of the worker that admitted the latest.
	FromNATS Source = "nats"
	// FromCalls holds the calls of the MCP servers that have one pace.
	FromCalls Source = "calls"
	// FromMCP was made by submit_batch, and is the only kind that MCP tools see. enqueue may take it over.
	FromMCP Source = "mcp"
)

// Batch is a batch's identity and options.
type Batch struct {
	ID       jobs.BatchID
	Name     string
	Source   Source
	Revision int32
	Options  jobs.Options
	// Cancelled says that its jobs to come are cancelled too.
	Cancelled bool
	// HasHeaders says that some origins have headers, which HeadersOf returns.
	HasHeaders bool
}

const selectBatch = `
	SELECT id, name, source, revision, options, state = 'cancelled', EXISTS (SELECT FROM fetchmill.origin_header WHERE batch_id = id)
	FROM fetchmill.batch `

func scanBatch(row pgx.Row) (Batch, error) {
	var b Batch
	var options []byte
	if err := row.Scan(&b.ID, &b.Name, &b.Source, &b.Revision, &options, &b.Cancelled, &b.HasHeaders); err != nil {
		return b, postgres.NotFound(err)
	}
	b.Options = jobs.Defaults() // for flags that are younger than the batch
	return b, json.Unmarshal(options, &b.Options)
}

// Batch returns the batch with this name.
func (s *Frontier) Batch(ctx context.Context, name string) (Batch, error) {
	b, err := scanBatch(s.db.Engine.QueryRow(ctx, selectBatch+`WHERE name = $1`, jobs.CleanText(name)))
	if errors.Is(err, postgres.ErrNotFound) {
		err = &jobs.BatchError{Batch: name, Err: err}
	}
	return b, err
}

// Identity is what a reader needs to know of a batch.
type Identity struct {
	ID     jobs.BatchID
	Name   string
	Source Source
}

// Identify finds a batch without its options, which may hold secrets that the Postgres user may not read.
func (s *Frontier) Identify(ctx context.Context, name string) (Identity, error) {
	b, err := postgres.One[Identity](ctx, s.db.Reads, `SELECT id, name, source FROM fetchmill.batch WHERE name = $1`, jobs.CleanText(name))
	if errors.Is(err, postgres.ErrNotFound) {
		err = &jobs.BatchError{Batch: name, Err: err}
	}
	return b, err
}

// BatchByID returns a batch.
func (s *Frontier) BatchByID(ctx context.Context, id jobs.BatchID) (Batch, error) {
	return scanBatch(s.db.Engine.QueryRow(ctx, selectBatch+`WHERE id = $1`, id))
}

// SaveBatch creates a batch, or gives an existing one these options for all its jobs to come.
func (s *Frontier) SaveBatch(ctx context.Context, name string, source Source, options jobs.Options) (saved Batch, err error) {
	err = s.db.Transact(ctx, func(tx pgx.Tx) error {
		tag, err := tx.Exec(ctx, `
			INSERT INTO fetchmill.batch AS b (name, source, options, gap, concurrency, daily, obeys_delay)
			VALUES ($1, $2, $3, $4, $5, $6, $7)
			ON CONFLICT (name) DO UPDATE
			SET (source, options, gap, concurrency, daily, obeys_delay, revision) =
			    ($2, $3, $4, $5, $6, $7, b.revision + 1)
			WHERE (b.source, b.options) <> ($2, $3) AND (b.source = $2 OR b.source = 'nats' OR (b.source, $2) = ('mcp', 'enqueue'))`,
			name, source, postgres.JSONB(options), options.Gap(), options.SiteConcurrency, options.SiteDaily, !options.IgnoreRobots)
		if err != nil {
			return err
		}
		if saved, err = scanBatch(tx.QueryRow(ctx, selectBatch+`WHERE name = $1`, name)); err != nil || tag.RowsAffected() == 0 {
			return err
		}
		return rescheduleBatch(ctx, tx, saved.ID)
	})
	return saved, err
}

// rescheduleBatch follows a change of a batch's state or pace.
func rescheduleBatch(ctx context.Context, tx pgx.Tx, batch jobs.BatchID) error {
	var sites []jobs.Site
	err := tx.QueryRow(ctx, `SELECT ARRAY(SELECT DISTINCT site FROM fetchmill.lane WHERE batch_id = $1)`, batch).Scan(&sites)
	if err != nil {
		return err
	}
	return politeness.Repace(ctx, tx, sites)
}
