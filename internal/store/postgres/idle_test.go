package postgres_test

import (
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
)

func TestClosedConnectionIsNotHandedOut(t *testing.T) {
	t.Parallel()
	a := newAdmin(t)
	db := open(t, a.url.String())
	for _, pool := range []*pgxpool.Pool{db.Engine, db.Reads} {
		var first, second int
		check(t, pool.QueryRow(t.Context(), `SELECT pg_backend_pid()`).Scan(&first))
		a.exec(`SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`)
		check(t, pool.QueryRow(t.Context(), `SELECT pg_backend_pid()`).Scan(&second))
		if first == second {
			t.Fatal("the session was not ended")
		}
	}
}
