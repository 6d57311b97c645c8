package calls

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// repeatCall ends a call with the answer of an equal one, if that read the very response which this one would reuse.
// It leaves the rows that a run would, and spares the claim and the extraction, of which paging would need one for each window.
// The job is never in a lane, so it needs no site's lock.
func repeatCall(ctx context.Context, tx pgx.Tx, batch jobs.BatchID, row frontier.JobRow, request []byte, reuse corpus.Reuse) (bool, error) {
	tag, err := tx.Exec(ctx, `
		WITH earlier AS (
			SELECT c.id, found AS visit, nextval('fetchmill.visit_id_seq') AS new_id
			FROM fetchmill.call c
			JOIN fetchmill.visit found ON found.id = (
				SELECT visit_id FROM fetchmill.job j WHERE (j.batch_id, j.key) = (c.batch_id, c.id) AND j.state = 'done')
			WHERE c.url_key = $3 AND c.request = $4 AND c.created_at > now() - $7::interval
			  AND found.fetched_at = (
			      SELECT fetched_at FROM fetchmill.visit
			      WHERE url_key = $3 AND reuse_scope = $5 AND fetched_at > now() - $6::interval ORDER BY fetched_at DESC LIMIT 1)
			  AND (SELECT true FROM fetchmill.body WHERE sha256 = found.body_sha256)
			  AND (found.version_id IS NULL OR (SELECT true FROM fetchmill.version WHERE id = found.version_id))
			LIMIT 1
		), visit AS (
			INSERT INTO fetchmill.visit
			SELECT again.* FROM earlier,
			jsonb_populate_record(visit, jsonb_build_object('id', new_id, 'reused', true, 'reuse_scope', NULL)) again
			RETURNING id, url, tier, change
		), answer AS (
			UPDATE fetchmill.call c SET follows = earlier.id FROM earlier WHERE c.id = $2
		)
		INSERT INTO fetchmill.job (
			batch_id, key, run, url, input, site, lane_site, kind, class, trusted, state, attempts, finished_at, visit_id, tier, change)
		SELECT $1, $2, 1, url, $8, $9, '', 'page', 'call', false, 'done', 1, now(), id, tier, change FROM visit`,
		batch, row.Key, postgres.URLKey(row.URL), request, reuse.Scope, reuse.MaxAge, frontier.CallLife/2, postgres.OrNull(row.Input), row.Site)
	return tag.RowsAffected() > 0, err
}
