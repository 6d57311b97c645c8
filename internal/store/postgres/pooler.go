package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// ErrTransactionPooler refuses a pooler that gives each transaction another session.
var ErrTransactionPooler = errors.New("--database-url leads to a pooler in transaction mode, which cannot keep fetchmill's locks and settings; " +
	"connect to Postgres itself, or to a pooler in session mode (PgBouncer: pool_mode = session)")

// checkPooler finds out whether two clients keep a session each. It changes nothing in any session.
func checkPooler(ctx context.Context, config *pgx.ConnConfig) error {
	const rounds = 4
	var clients [2]*pgx.Conn
	for i := range clients {
		conn, err := pgx.ConnectConfig(ctx, config)
		if err != nil {
			return err
		}
		defer CloseConn(conn)
		clients[i] = conn
	}
	var first [len(clients)]int32
	for range rounds {
		for i, conn := range clients {
			var pid int32
			if err := conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeSimpleProtocol).Scan(&pid); err != nil {
				return err
			}
			if first[i] == 0 {
				first[i] = pid
			}
			if pid != first[i] || first[0] == first[1] {
				return ErrTransactionPooler
			}
		}
	}
	return nil
}
