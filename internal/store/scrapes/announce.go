package scrapes

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// patience is how long a message that is not yet delivered holds back those after it.
const patience = time.Minute

// ToAnnounce returns the jobs whose webhooks are ready for more.
func (s *Scrapes) ToAnnounce(ctx context.Context) ([]Job, error) {
	return postgres.Collect[Job](ctx, s.db.Engine, selectJobsSQL+`
		WHERE s.announcing AND b.webhook IS NOT NULL
		  AND NOT EXISTS (SELECT FROM fetchmill.delivery WHERE batch_id = b.id AND created_at > now() - $1::interval)`, patience)
}

// Announcement is the next thing that a webhook is to hear.
type Announcement struct {
	Messages []Message
	Headers  map[string]string
	// Through is the job's next Announced.
	Through int64
	// Last says that the job has ended.
	Last bool
}

// Message is the body of one POST.
type Message struct {
	ID   uuid.UUID
	Body string
	// Visit is set if it holds a page.
	Visit corpus.VisitID
}

// Announce queues messages for the workers to deliver. It does nothing if the job has changed since it was read.
func (s *Scrapes) Announce(ctx context.Context, job Job, a Announcement) error {
	_, err := s.db.Engine.Exec(ctx, `
		WITH job AS (
			UPDATE fetchmill.scrape_job SET announced = @through, announcing = NOT @last, revision = revision + 1
			WHERE batch_id = @batch AND revision = @revision RETURNING batch_id)
		INSERT INTO fetchmill.delivery (id, batch_id, body, headers, visit_id)
		SELECT m.id, batch_id, m.body, @headers, nullif(m.visit, 0)
		FROM job, unnest(@ids::uuid[], @bodies::text[], @visits::bigint[]) AS m (id, body, visit)`,
		pgx.NamedArgs{
			"batch": job.Batch, "revision": job.Revision, "through": a.Through, "last": a.Last, "headers": a.Headers,
			"ids":    postgres.Column(a.Messages, func(m Message) uuid.UUID { return m.ID }),
			"bodies": postgres.Column(a.Messages, func(m Message) string { return m.Body }),
			"visits": postgres.Column(a.Messages, func(m Message) corpus.VisitID { return m.Visit }),
		})
	return err
}
