// Package scrapes keeps what Firecrawl's protocol needs beyond a batch: what each job asked for, the order of its pages,
// how far its webhook has been told, and what its callers last saw of a URL.
package scrapes

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Scrapes keeps those of a database.
type Scrapes struct {
	db     *postgres.DB
	corpus *corpus.Corpus
}

// New returns the Scrapes of a database.
func New(db *postgres.DB, corpus *corpus.Corpus) *Scrapes { return &Scrapes{db, corpus} }

// Job is a crawl or a batch of the protocol.
type Job struct {
	Batch jobs.BatchID
	Name  string
	// Request is whatever Save was first given.
	Request json.RawMessage
	// Announced is the number of the last page that the webhook was told of. It is nil before the start was.
	Announced *int64
	Revision  int32
}

const selectJobsSQL = `
	SELECT b.id, b.name, s.request, s.announced, s.revision
	FROM fetchmill.scrape_job s JOIN fetchmill.batch b ON b.id = s.batch_id `

// Job returns the job of the batch with this name.
func (s *Scrapes) Job(ctx context.Context, name string) (Job, error) {
	return postgres.One[Job](ctx, s.db.Engine, selectJobsSQL+`WHERE b.name = $1`, name)
}

// Save follows each submission. The first sets the request and the webhook, which may be empty.
// After a later one that has added URLs, the webhook hears of another end.
func (s *Scrapes) Save(ctx context.Context, name string, request json.RawMessage, webhook jobs.URL, added bool) error {
	_, err := s.db.Engine.Exec(ctx, `
		WITH batch AS (
			UPDATE fetchmill.batch SET webhook = coalesce(webhook, nullif(@webhook, '')) WHERE name = @name RETURNING id)
		INSERT INTO fetchmill.scrape_job AS s (batch_id, request, announcing)
		SELECT id, @request, @webhook <> '' FROM batch
		ON CONFLICT (batch_id) DO UPDATE SET
			announcing = s.announcing OR @added AND s.request ? 'webhook', revision = s.revision + 1`,
		pgx.NamedArgs{"name": name, "request": request, "webhook": webhook, "added": added})
	return err
}
