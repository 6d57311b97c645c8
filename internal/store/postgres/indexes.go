package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// PendingIndex is an index that a migration has left to be built later, since its table is large.
type PendingIndex struct{ Name, Definition string }

// PendingIndexes lists the indexes that are not yet built.
func (db *DB) PendingIndexes(ctx context.Context) ([]PendingIndex, error) {
	return Collect[PendingIndex](ctx, db.Reads, `SELECT name, definition FROM fetchmill.pending_index ORDER BY name`)
}

// BuildIndex builds a pending index without blocking writes, unless another process is building one.
// A build that was interrupted starts again.
func (db *DB) BuildIndex(ctx context.Context, index PendingIndex) error {
	pooled, err := db.Reads.Acquire(ctx)
	if err != nil {
		return err
	}
	conn := pooled.Hijack() // to close it releases the lock
	defer CloseConn(conn)
	var locked, pending, valid bool
	if err := conn.QueryRow(ctx, `SELECT pg_try_advisory_lock($1, $2)`, LockSpace, indexLock).Scan(&locked); err != nil || !locked {
		return err
	}
	name := pgx.Identifier{index.Name}.Sanitize()
	err = conn.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM fetchmill.pending_index WHERE name = $1),
		       EXISTS (SELECT FROM pg_index WHERE indexrelid = to_regclass($2) AND indisvalid)`, index.Name, "fetchmill."+name).Scan(&pending, &valid)
	if err != nil || !pending {
		return err
	}
	if !valid { // else the server has finished the build of a worker that stopped
		for _, statement := range []string{
			`SET statement_timeout = 0; SET lock_timeout = 0`,
			`DROP INDEX CONCURRENTLY IF EXISTS fetchmill.` + name,
			`CREATE INDEX CONCURRENTLY ` + name + ` ON ` + index.Definition,
		} {
			if _, err := conn.Exec(ctx, statement); err != nil {
				return err
			}
		}
	}
	_, err = conn.Exec(ctx, `DELETE FROM fetchmill.pending_index WHERE name = $1`, index.Name)
	return err
}
