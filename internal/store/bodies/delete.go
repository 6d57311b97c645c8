package bodies

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/sleep"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Size is the SQL for the bytes that a row of body takes, wherever they are.
const Size = `coalesce(size, octet_length(data))`

// WhileNoneArrives runs a transaction in which each stored body is either unused or named by a committed visit.
// A worker that finds its body stored takes no lock on the row, but shares this one until it has committed its visit.
// Workers queue behind whoever waits for the lock, so it waits only briefly, and tries again.
func WhileNoneArrives(ctx context.Context, db *postgres.DB, do func(pgx.Tx) error) error {
	const patience = 200 * time.Millisecond
	begin := fmt.Sprintf(`
		BEGIN ISOLATION LEVEL READ COMMITTED;
		SET LOCAL idle_in_transaction_session_timeout = '10s'; SET LOCAL enable_seqscan = off; SET LOCAL jit = off; SET LOCAL lock_timeout = %d;
		SELECT pg_advisory_xact_lock(%d, %d)`, patience.Milliseconds(), postgres.LockSpace, postgres.BodyLock)
	for wait := patience; ; wait = min(2*wait, 5*time.Second) {
		err := pgx.BeginTxFunc(ctx, db.Reads, pgx.TxOptions{BeginQuery: begin}, do)
		if !postgres.IsLockTimeout(err) {
			return err
		}
		if err := sleep.For(ctx, wait); err != nil {
			return err
		}
	}
}

// Delete drops bodies within WhileNoneArrives, and returns how many there were, and how many bytes they took.
// The bytes of those in a bucket go with the next Sweep.
func Delete(ctx context.Context, tx pgx.Tx, hashes []jobs.Hash) (count, size int64, err error) {
	err = tx.QueryRow(ctx, `
		WITH body AS (DELETE FROM fetchmill.body WHERE sha256 = ANY ($1) RETURNING pack, `+Size+` AS size),
		     loose AS (INSERT INTO fetchmill.loose_pack SELECT DISTINCT pack FROM body WHERE pack IS NOT NULL
		               ON CONFLICT (pack) DO UPDATE SET due_at = now() WHERE NOT loose_pack.sweeping)
		SELECT count(*), coalesce(sum(size), 0) FROM body`, postgres.Column(hashes, func(hash jobs.Hash) []byte { return hash[:] })).Scan(&count, &size)
	return count, size, err
}
