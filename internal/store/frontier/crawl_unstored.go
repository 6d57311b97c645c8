package frontier

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// forgetUnstored makes way for the URLs that were given or listed, where a link has led to them and their page was not stored.
func forgetUnstored(ctx context.Context, tx pgx.Tx, batch jobs.BatchID, found []*NewJob, keys []postgres.Key) error {
	var given []postgres.Key
	for i, job := range found {
		if job.Depth == 0 {
			given = append(given, keys[i])
		}
	}
	if len(given) == 0 {
		return nil
	}
	_, err := tx.Exec(ctx, `
		DELETE FROM fetchmill.job
		WHERE batch_id = @batch AND key = ANY (@keys) AND lead IS NOT NULL AND state = 'done' AND good_visit_id IS NULL
		  AND EXISTS (SELECT FROM fetchmill.crawl_ledger WHERE batch_id = @batch)`, pgx.NamedArgs{"batch": batch, "keys": given})
	return err
}
