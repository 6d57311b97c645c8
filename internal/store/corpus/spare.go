package corpus

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// HTML with a request id has new bytes at every check. Of one content, only the first bytes and each batch's latest are kept.
// Bytes that gave no version, as those with which a job waited for the browser, go once their batch has later ones.

// spareAtOnce is how many bodies one transaction drops. No worker stores a body meanwhile.
const spareAtOnce = 200

const (
	noteSpareSQL = `
		INSERT INTO fetchmill.spare_body
		SELECT DISTINCT hash
		FROM fetchmill.visit v,
		LATERAL (
			SELECT body_sha256, rendered_sha256, screenshot_sha256 FROM fetchmill.visit
			WHERE url_key = v.url_key AND (version_id IS NULL OR version_id = v.version_id) AND batch = v.batch
			  AND bytes IS NOT NULL AND id <> v.id
			ORDER BY fetched_at DESC LIMIT 3) earlier,
		unnest(ARRAY[earlier.body_sha256, earlier.rendered_sha256, earlier.screenshot_sha256]) AS hash
		WHERE v.id = ANY (@visits) AND hash <> v.body_sha256 AND hash IS DISTINCT FROM v.rendered_sha256
		  AND hash IS DISTINCT FROM v.screenshot_sha256 AND (SELECT true FROM fetchmill.body WHERE sha256 = hash)`
	takeSpareSQL = `
		WITH taken AS (
			DELETE FROM fetchmill.spare_body WHERE ctid = ANY (ARRAY(SELECT ctid FROM fetchmill.spare_body LIMIT @limit)) RETURNING sha256)
		SELECT (SELECT count(*) FROM taken), ARRAY(
			SELECT sha256 FROM taken
			WHERE NOT EXISTS (
				SELECT FROM (
					SELECT * FROM fetchmill.visit WHERE body_sha256 = taken.sha256
					UNION ALL
					SELECT * FROM fetchmill.visit WHERE rendered_sha256 = taken.sha256
					UNION ALL
					SELECT * FROM fetchmill.visit WHERE screenshot_sha256 = taken.sha256) v
				WHERE v.id = (SELECT visit_id FROM fetchmill.version WHERE id = v.version_id)
				   OR v.id IN (SELECT visit_id FROM fetchmill.copy WHERE url_key = v.url_key)
				   OR v.id IN (SELECT visit_id FROM fetchmill.loss WHERE url_key = v.url_key)
				   OR v.version_id IS NULL AND (SELECT source = 'calls' FROM fetchmill.batch WHERE name = v.batch)
				   OR NOT EXISTS (
					SELECT FROM fetchmill.visit later
					WHERE later.url_key = v.url_key AND later.fetched_at > v.fetched_at AND later.id > v.id
					  AND (v.version_id IS NULL OR later.version_id = v.version_id)
					  AND later.batch = v.batch AND later.bytes IS NOT NULL AND later.status < 300)
				OFFSET 0))`
)

// queueSpareBodies notes the bytes that these visits supersede.
func queueSpareBodies(steps *pgx.Batch, visits []VisitID) {
	if len(visits) > 0 {
		steps.Queue(noteSpareSQL, pgx.NamedArgs{"visits": visits})
	}
}

// DropSpareBodies drops the bytes that later checks of the same content have superseded, unless some other visit needs them.
// It waits for the indexes that it goes by, should a migration have left them to be built.
func (s *Corpus) DropSpareBodies(ctx context.Context) error {
	var more bool
	err := s.db.Reads.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM fetchmill.spare_body) AND NOT EXISTS (SELECT FROM fetchmill.pending_index)`).Scan(&more)
	for more && err == nil {
		err = bodies.WhileNoneArrives(ctx, s.db, func(tx pgx.Tx) error {
			var taken int
			var unneeded [][]byte
			if err := tx.QueryRow(ctx, takeSpareSQL, pgx.NamedArgs{"limit": spareAtOnce}).Scan(&taken, &unneeded); err != nil {
				return err
			}
			more = taken == spareAtOnce
			_, _, err := bodies.Delete(ctx, tx, postgres.Column(unneeded, func(hash []byte) jobs.Hash { return jobs.Hash(hash) }))
			return err
		})
	}
	return err
}
