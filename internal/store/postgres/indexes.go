package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/sleep"
)

// pendingIndex is an index that a migration has left to be built later, since its table is large.
type pendingIndex struct{ Name, Definition string }

// BuildIndexes returns once every pending index is built, here or by another process. It blocks no write.
func (db *DB) BuildIndexes(ctx context.Context) error {
	for wait := time.Duration(0); ; wait = min(2*wait+10*time.Millisecond, 10*time.Second) {
		pending, err := Collect[pendingIndex](ctx, db.Reads, `SELECT name, definition FROM fetchmill.pending_index ORDER BY name LIMIT 1`)
		if err != nil || len(pending) == 0 {
			return err
		}
		if err := sleep.For(ctx, wait); err != nil {
			return err
		}
		if err := db.buildIndex(ctx, pending[0]); err != nil {
			return fmt.Errorf("build the index %s: %w", pending[0].Name, err)
		}
	}
}

// buildIndex does nothing if another process is building one. A build that was interrupted starts again.
func (db *DB) buildIndex(ctx context.Context, index pendingIndex) error {
	conn, err := db.TakeConn(ctx)
	if err != nil {
		return err
	}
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
