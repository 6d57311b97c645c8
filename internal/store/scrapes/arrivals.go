package scrapes

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// loadBytes is the Markdown after which Arrivals loads no further page.
const loadBytes = 4 << 20

// Arrival is a page with its place among those of its job. The numbers start at 1, and a page keeps its own.
type Arrival struct {
	Number int64
	corpus.Page
}

// place is an arrival whose page has yet to be loaded.
type place struct {
	Number int64
	Visit  corpus.VisitID
	Size   int
}

const (
	selectPlacesSQL = `
		SELECT a.number, r.visit_id, r.size
		FROM fetchmill.arrival a,
		LATERAL (SELECT good_visit_id FROM fetchmill.job WHERE id = a.job_id LIMIT 1) j,
		LATERAL (SELECT visit_id, octet_length(markdown) AS size FROM fetchmill.reading WHERE visit_id = j.good_visit_id LIMIT 1) r
		WHERE a.batch_id = @batch AND a.number > @after ORDER BY a.number LIMIT @limit`
	// beginNumberingSQL returns the time from which the change log has the pages that lack a number. That is NULL if the log
	// may not reach so far, or may have more since then than the job has pages.
	beginNumberingSQL = `
		SELECT CASE WHEN numbered_to > now() - interval '1 minute' AND NOT EXISTS (
		                 SELECT FROM fetchmill.feed_start WHERE batch = '' AND at > numbered_to) THEN numbered_to END,
		       fetchmill.watermark()
		FROM fetchmill.scrape_job WHERE batch_id = @batch FOR NO KEY UPDATE`
	endNumberingSQL = `UPDATE fetchmill.scrape_job SET numbered_to = @watermark WHERE batch_id = @batch`
	// EXCEPT keeps the cost linear, whatever the planner believes of a batch that has just been filled.
	numberSQL = `
		INSERT INTO fetchmill.arrival (batch_id, job_id, number)
		SELECT @batch, id, row_number() OVER (ORDER BY id) + (SELECT coalesce(max(number), 0) FROM fetchmill.arrival WHERE batch_id = @batch)
		FROM (
			SELECT id FROM fetchmill.job WHERE @since::timestamptz IS NULL AND batch_id = @batch AND good_visit_id IS NOT NULL
			EXCEPT SELECT job_id FROM fetchmill.arrival WHERE @since IS NULL AND batch_id = @batch
			UNION
			SELECT j.id FROM fetchmill.change c,
			LATERAL (SELECT id, good_visit_id FROM fetchmill.job WHERE (batch_id, key) = (@batch, c.url_key) LIMIT 1) j
			WHERE c.at > @since AND @batch = ANY (c.feeds) AND j.good_visit_id IS NOT NULL
			  AND (SELECT true FROM fetchmill.arrival WHERE (batch_id, job_id) = (@batch, j.id)) IS NULL) unnumbered`
)

// Arrivals returns up to limit of the pages after a number, in order. It returns none only if the job has no more so far.
func (s *Scrapes) Arrivals(ctx context.Context, batch jobs.BatchID, after int64, limit int) ([]Arrival, error) {
	args := pgx.NamedArgs{"batch": batch, "after": after, "limit": limit}
	places, err := postgres.Collect[place](ctx, s.db.Engine, selectPlacesSQL, args)
	if err == nil && len(places) < limit {
		places, err = s.numberAndSelect(ctx, args)
	}
	if err != nil {
		return nil, err
	}
	size := 0
	for i, p := range places {
		size += p.Size
		if size > loadBytes {
			places = places[:i+1]
			break
		}
	}
	pages, err := s.corpus.PagesOf(ctx, postgres.Column(places, func(p place) corpus.VisitID { return p.Visit }))
	var arrivals []Arrival
	for _, p := range places {
		if page, found := pages[p.Visit]; found {
			arrivals = append(arrivals, Arrival{p.Number, page})
		}
	}
	return arrivals, err
}

// numberAndSelect numbers under the lock of the job's row, which no worker takes.
func (s *Scrapes) numberAndSelect(ctx context.Context, args pgx.NamedArgs) (places []place, err error) {
	err = s.db.Transact(ctx, func(tx pgx.Tx) error {
		var since *time.Time
		var watermark time.Time
		if err := tx.QueryRow(ctx, beginNumberingSQL, args).Scan(&since, &watermark); err != nil {
			return postgres.NotFound(err)
		}
		args["since"], args["watermark"] = since, watermark
		var steps pgx.Batch
		steps.Queue(numberSQL, args)
		steps.Queue(endNumberingSQL, args)
		if err := tx.SendBatch(ctx, &steps).Close(); err != nil {
			return err
		}
		places, err = postgres.Collect[place](ctx, tx, selectPlacesSQL, args)
		return err
	})
	return places, err
}
