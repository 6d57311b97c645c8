package postgres_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/testenv"
)

func TestSilentConnectionIsGivenUp(t *testing.T) {
	t.Parallel()
	a := newAdmin(t)
	link := testenv.LinkTo(t, a.url.String())
	db := open(t, link.URL)
	tx, err := db.Engine.Begin(t.Context())
	check(t, err)
	_, err = tx.Exec(t.Context(), `SELECT pg_advisory_xact_lock(1)`)
	check(t, err)
	check(t, db.Ping(t.Context())) // leaves an idle connection, which will be as dead

	link.Silence()
	if err := tx.Commit(t.Context()); !errors.Is(err, postgres.ErrSilent) && !errors.Is(err, pgconn.ErrConnClosed) {
		t.Fatalf("the commit ended with %v", err)
	}
	if _, err := db.Engine.Exec(t.Context(), `SELECT pg_advisory_xact_lock(1)`); err != nil {
		t.Errorf("the next statement, which needs the dead session's lock, ended with %v", err)
	}
}

// A drip is the input of a COPY: so many rows, each after a pause.
type drip struct{ rows int }

func (d *drip) Read(p []byte) (int, error) {
	if d.rows == 0 {
		return 0, io.EOF
	}
	d.rows--
	time.Sleep(200 * time.Millisecond)
	return copy(p, "1\n"), nil
}

func TestCopyIsGivenUpOnlyIfSilent(t *testing.T) {
	t.Parallel()
	a := newAdmin(t)
	a.exec(`CREATE TABLE sacks (n int)`)
	link := testenv.LinkTo(t, a.url.String())
	conn, err := open(t, link.URL).Engine.Acquire(t.Context())
	check(t, err)
	defer conn.Release()
	copyIn := func(rows int) error {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		_, err := conn.Conn().PgConn().CopyFrom(ctx, &drip{rows}, `COPY sacks FROM STDIN`)
		return err
	}
	check(t, copyIn(20))

	link.Silence()
	if err := copyIn(1); !errors.Is(err, postgres.ErrSilent) {
		t.Errorf("the copy ended with %v", err)
	}
}

func TestSlowStatementIsLeftAlone(t *testing.T) {
	t.Parallel()
	_, err := open(t, testenv.Database(t)).Reads.Exec(t.Context(), `SELECT pg_sleep(4)`)
	check(t, err)
}

func TestReadOnlyServerIsNamedAndOutlived(t *testing.T) {
	t.Parallel()
	a := newAdmin(t)
	a.exec(`CREATE TABLE sacks (n int); ALTER DATABASE NAME SET default_transaction_read_only = on`)
	db := open(t, a.url.String())
	const insert = `INSERT INTO sacks VALUES (1)`
	if _, err := db.Engine.Exec(t.Context(), insert); err == nil || !strings.Contains(db.Fault(), "primary") {
		t.Fatalf("the error is %v, and the fault %q", err, db.Fault())
	}
	a.exec(`ALTER DATABASE NAME RESET default_transaction_read_only`)
	_, err := db.Engine.Exec(t.Context(), insert)
	check(t, err)
}
