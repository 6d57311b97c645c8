package bodies

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Table keeps bodies in the Postgres table body.
type Table struct{ db *postgres.DB }

// NewTable returns the bodies of a database.
func NewTable(db *postgres.DB) *Table { return &Table{db} }

// Save adds the bodies that are not stored yet. It locks them in the order of their hashes.
func (*Table) Save(ctx context.Context, tx pgx.Tx, bodies []Packed) error {
	if len(bodies) == 0 {
		return nil
	}
	// Sorted here, since the database would copy the bytes to sort them.
	slices.SortFunc(bodies, func(a, b Packed) int { return bytes.Compare(a.hash[:], b.hash[:]) })
	// One value of a known length, since pgx would copy an array each time that it grows.
	data := slices.Concat(postgres.Column(bodies, func(b Packed) []byte { return b.data })...)
	_, err := tx.Exec(ctx, `
		INSERT INTO fetchmill.body (sha256, packing, data)
		SELECT sha256, packing, substr(coalesce($4::bytea, ''), (sum(size) OVER (ROWS UNBOUNDED PRECEDING))::integer - size + 1, size)
		FROM unnest($1::bytea[], $2::text[], $3::integer[]) AS b (sha256, packing, size)
		WHERE (SELECT true FROM pg_advisory_xact_lock_shared($5, $6))
		ON CONFLICT DO NOTHING`,
		postgres.Column(bodies, func(b Packed) []byte { return b.hash[:] }),
		postgres.Column(bodies, func(b Packed) string { return b.packing }),
		postgres.Column(bodies, func(b Packed) int { return len(b.data) }), data, postgres.LockSpace, postgres.BodyLock)
	return err
}

// Load returns the body with this hash, or postgres.ErrNotFound.
func (t *Table) Load(ctx context.Context, hash jobs.Hash) ([]byte, error) {
	var packing string
	var data []byte
	err := t.db.Engine.QueryRow(ctx, `SELECT packing, data FROM fetchmill.body WHERE sha256 = $1`, hash[:]).Scan(&packing, &data)
	if err != nil {
		return nil, postgres.NotFound(err)
	}
	return unpack(packing, data)
}

// WhileNoneArrives runs a transaction in which each stored body is either unused or named by a committed visit.
// A worker that finds its body stored takes no lock on the row, but shares this one until it has committed its visit.
// Workers queue behind whoever waits for the lock, so it waits only briefly, and tries again.
func WhileNoneArrives(ctx context.Context, db *postgres.DB, do func(pgx.Tx) error) error {
	const patience = 200 * time.Millisecond
	begin := fmt.Sprintf(`
		BEGIN ISOLATION LEVEL READ COMMITTED;
		SET LOCAL idle_in_transaction_session_timeout = '10s'; SET LOCAL enable_seqscan = off; SET LOCAL lock_timeout = %d;
		SELECT pg_advisory_xact_lock(%d, %d)`, patience.Milliseconds(), postgres.LockSpace, postgres.BodyLock)
	for wait := patience; ; wait = min(2*wait, 5*time.Second) {
		err := pgx.BeginTxFunc(ctx, db.Reads, pgx.TxOptions{BeginQuery: begin}, do)
		if !postgres.IsLockTimeout(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

// Delete drops bodies within WhileNoneArrives, and returns how many there were, and how many bytes they took.
func Delete(ctx context.Context, tx pgx.Tx, hashes []jobs.Hash) (count, size int64, err error) {
	err = tx.QueryRow(ctx, `
		WITH body AS (DELETE FROM fetchmill.body WHERE sha256 = ANY ($1) RETURNING octet_length(data) AS size)
		SELECT count(*), coalesce(sum(size), 0) FROM body`, postgres.Column(hashes, func(hash jobs.Hash) []byte { return hash[:] })).Scan(&count, &size)
	return count, size, err
}
