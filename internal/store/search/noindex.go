package search

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// recountAtOnce is how many URLs one transaction puts into search or takes out.
const recountAtOnce = 500

const (
	beginNoIndexSQL = `
		UPDATE fetchmill.batch SET applied_no_index = NULL WHERE id = @batch AND applied_no_index IS DISTINCT FROM @no_index`
	endNoIndexSQL = `
		UPDATE fetchmill.batch SET applied_no_index = @no_index WHERE id = @batch AND options @> '{"no-index": true}' = @no_index`
	selectJobsSQL = `
		SELECT key, site FROM fetchmill.job WHERE batch_id = @batch AND key > @after AND site <> '' ORDER BY key LIMIT @limit`
	// recountSQL asks, of each copy that the batch has fetched, all of the operator's batches that have.
	recountSQL = `
		WITH vote AS MATERIALIZED (
			SELECT key, v.* FROM unnest(@keys::uuid[]) AS key, LATERAL (
				SELECT audience, bool_and(b.options @> '{"no-index": true}') AS no_index
				FROM (SELECT DISTINCT batch, fetchmill.audience(private, batch) AS audience FROM fetchmill.visit
				      WHERE url_key = key AND version_id IS NOT NULL AND NOT aside) voter,
				LATERAL (SELECT id, options FROM fetchmill.batch WHERE name = voter.batch AND source IN ('enqueue', 'nats') LIMIT 1) b
				GROUP BY audience HAVING bool_or(b.id = @batch)) v
		), behind AS (
			UPDATE fetchmill.page_behind p SET no_index = v.no_index FROM vote v
			WHERE (p.url_key, p.audience) = (v.key, v.audience) AND p.no_index IS DISTINCT FROM v.no_index)
		UPDATE fetchmill.page p SET no_index = v.no_index FROM vote v
		WHERE p.url_key = v.key AND p.no_index IS DISTINCT FROM v.no_index
		  AND v.audience = (SELECT fetchmill.audience(private, batch) FROM fetchmill.visit WHERE id = p.visit_id)`
)

// ApplyNoIndex takes the pages that a batch has stored out of search, or puts them back, if its NoIndex has changed.
// A page stays while another batch without the option has fetched it. If it is cut short, the next call does it all.
func (s *Index) ApplyNoIndex(ctx context.Context, batch frontier.Batch) error {
	args := pgx.NamedArgs{"batch": batch.ID, "no_index": batch.Options.NoIndex, "after": postgres.Key{}, "limit": recountAtOnce}
	begun, err := s.db.Engine.Exec(ctx, beginNoIndexSQL, args)
	if err != nil || begun.RowsAffected() == 0 {
		return err
	}
	type job struct {
		Key  postgres.Key
		Site jobs.Site
	}
	for {
		slice, err := postgres.Collect[job](ctx, s.db.Engine, selectJobsSQL, args)
		if err != nil {
			return err
		}
		if len(slice) == 0 {
			_, err := s.db.Engine.Exec(ctx, endNoIndexSQL, args)
			return err
		}
		args["keys"], args["after"] = postgres.Column(slice, func(j job) postgres.Key { return j.Key }), slice[len(slice)-1].Key
		// A worker reads the option under the same locks, so it either has stored its page by then or sees the new value.
		err = s.db.Transact(ctx, func(tx pgx.Tx) error {
			var steps pgx.Batch
			steps.Queue(politeness.LockSQL, postgres.Column(slice, func(j job) jobs.Site { return j.Site }))
			steps.Queue(recountSQL, args)
			return tx.SendBatch(ctx, &steps).Close()
		})
		if err != nil {
			return err
		}
	}
}
