package frontier

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Upload is one submission's URLs on their way in. While it is open, or any of
// its chunks is still in JetStream, its batch reads as receiving.
type Upload struct {
	ID uuid.UUID
	// BeganAt is on the database's clock.
	BeganAt time.Time
	db      *postgres.DB
	// alive holds an advisory lock, by which a later submission tells this one from one that was killed.
	alive *pgx.Conn
}

const (
	uploadLock = `hashtextextended(id::text, 0)`
	// dropAbandonedUploads also drops the chunk numbers of uploads that are all in.
	dropAbandonedUploads = `
		DELETE FROM fetchmill.upload
		WHERE batch_id = $1 AND (chunks IS NULL OR chunks <= admitted OR $2) AND pg_try_advisory_xact_lock(` + uploadLock + `)`
	keptInputs = 100
)

// BeginUpload opens an upload, which takes the place of the batch's killed ones, and notes its inputs.
// From then on no prune takes the batch. If one just has, the error is postgres.ErrNotFound.
func (s *Frontier) BeginUpload(ctx context.Context, batch jobs.BatchID, inputs []string) (*Upload, error) {
	conn, err := s.db.TakeConn(ctx)
	if err != nil {
		return nil, err
	}
	u := &Upload{ID: uuid.New(), db: s.db, alive: conn}
	var steps pgx.Batch
	steps.Queue(`
		UPDATE fetchmill.batch
		SET started_at = now(), inputs = (inputs || ARRAY(SELECT unnest($2::text[]) EXCEPT SELECT unnest(inputs)))[:$3]
		WHERE id = $1 RETURNING now()`, batch, inputs[:min(len(inputs), keptInputs)], keptInputs,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&u.BeganAt) })
	// An upload that brings URLs also replaces one whose chunks JetStream may have lost.
	steps.Queue(dropAbandonedUploads, batch, len(inputs) > 0)
	steps.Queue(`INSERT INTO fetchmill.upload (id, batch_id) VALUES ($1, $2) RETURNING pg_advisory_lock(`+uploadLock+`)`, u.ID, batch)
	if err := u.alive.SendBatch(ctx, &steps).Close(); err != nil {
		u.Close()
		return nil, postgres.NotFound(err)
	}
	return u, nil
}

// End records that the input has ended, after this many chunks.
func (u *Upload) End(ctx context.Context, chunks int) error {
	_, err := u.db.Engine.Exec(ctx, `UPDATE fetchmill.upload SET chunks = $2 WHERE id = $1`, u.ID, chunks)
	return err
}

// Admitted returns how many chunks are in Postgres, and how many jobs they added.
func (u *Upload) Admitted(ctx context.Context) (chunks int, added int64, err error) {
	err = u.db.Engine.QueryRow(ctx, `SELECT admitted, added FROM fetchmill.upload WHERE id = $1`, u.ID).Scan(&chunks, &added)
	return chunks, added, postgres.NotFound(err)
}

// Close lets go of the upload. Unless it has ended, it then counts as killed.
func (u *Upload) Close() { postgres.CloseConn(u.alive) }

// PartOfChunk stands for the number of a chunk that is admitted in parts, in all but the last, so that it is counted once.
const PartOfChunk = -1

// countChunk is idempotent, since JetStream may deliver a chunk again.
func countChunk(ctx context.Context, tx pgx.Tx, upload uuid.UUID, number int, added int64) error {
	_, err := tx.Exec(ctx, `
		WITH first_time AS (
			INSERT INTO fetchmill.upload_chunk SELECT id, $2 FROM fetchmill.upload WHERE id = $1 AND $2 >= 0 FOR KEY SHARE
			ON CONFLICT DO NOTHING RETURNING number
		)
		UPDATE fetchmill.upload SET admitted = admitted + (SELECT count(*) FROM first_time), added = added + $3
		WHERE id = $1`, upload, number, added)
	return err
}
