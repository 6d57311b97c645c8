package frontier

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Batch is a batch's identity and options.
type Batch struct {
	ID       jobs.BatchID
	Name     string
	Source   jobs.Source
	Revision int32
	Options  jobs.Options
	// Cancelled says that its jobs to come are cancelled too.
	Cancelled bool
	// HasCredentials says that some origins have headers, cookies or steps that type a password, and HasSteps that some have any steps.
	// CredentialsOf returns them.
	HasCredentials, HasSteps bool
}

// Private reports whether some of the batch's requests carry credentials.
func (b *Batch) Private() bool { return b.HasCredentials || b.Options.Private() }

const selectBatch = `
	SELECT id, name, source, revision, options, state = 'cancelled',
	       EXISTS (SELECT FROM fetchmill.origin_header WHERE batch_id = id)
	       OR EXISTS (SELECT FROM fetchmill.site_cookies WHERE batch_id = id)
	       OR EXISTS (SELECT FROM fetchmill.origin_steps WHERE batch_id = id AND private),
	       EXISTS (SELECT FROM fetchmill.origin_steps WHERE batch_id = id AND steps <> '[]')
	FROM fetchmill.batch `

func scanBatch(row pgx.Row) (Batch, error) {
	var b Batch
	var options []byte
	if err := row.Scan(&b.ID, &b.Name, &b.Source, &b.Revision, &options, &b.Cancelled, &b.HasCredentials, &b.HasSteps); err != nil {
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
	Source jobs.Source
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
func (s *Frontier) SaveBatch(ctx context.Context, name string, source jobs.Source, options jobs.Options) (Batch, error) {
	args := []any{name, source, postgres.JSONB(options), options.Gap(), options.SiteConcurrency, options.SiteDaily, !options.IgnoreRobots}
	var saved Batch
	var changed bool
	var steps pgx.Batch
	// An insert uses up an id even if it meets a conflict, so it is tried only for a name that is free.
	steps.Queue(`
		INSERT INTO fetchmill.batch (name, source, options, gap, concurrency, daily, obeys_delay)
		SELECT $1, $2, $3, $4, $5, $6, $7 WHERE NOT EXISTS (SELECT FROM fetchmill.batch WHERE name = $1 FOR KEY SHARE)
		ON CONFLICT (name) DO NOTHING`, args...)
	steps.Queue(`
		UPDATE fetchmill.batch
		SET (source, options, gap, concurrency, daily, obeys_delay, revision) = ($2, $3, $4, $5, $6, $7, revision + 1)
		WHERE name = $1 AND (source, options) <> ($2, $3)
		  AND (source = $2 OR source = 'nats' OR source IN ('mcp', 'scrape') AND $2 = 'enqueue')`, args...,
	).Exec(func(tag pgconn.CommandTag) error {
		changed = tag.RowsAffected() > 0
		return nil
	})
	steps.Queue(selectBatch+`WHERE name = $1`, name).QueryRow(func(row pgx.Row) (err error) {
		saved, err = scanBatch(row)
		return err
	})
	if err := s.db.Engine.SendBatch(ctx, &steps).Close(); err != nil || !changed {
		return saved, err
	}
	return saved, s.Reschedule(ctx, saved.ID)
}
