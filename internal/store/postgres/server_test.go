package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, databaseURL string) *postgres.DB {
	t.Helper()
	db, err := postgres.Open(t.Context(), databaseURL)
	check(t, err)
	t.Cleanup(db.Close)
	return db
}

// admin is a superuser's connection, with none of fetchmill's settings.
type admin struct {
	t    testing.TB
	conn *pgx.Conn
	url  *url.URL
}

func newAdmin(t testing.TB) admin {
	t.Helper()
	address, err := url.Parse(testenv.EmptyDatabase(t))
	check(t, err)
	conn, err := pgx.Connect(t.Context(), address.String())
	check(t, err)
	t.Cleanup(func() { conn.Close(context.Background()) })
	return admin{t, conn, address}
}

// name is the database's. Roles are named after it, since all tests share one server.
func (a admin) name() string { return a.url.Path[1:] }

// exec replaces NAME in the statement.
func (a admin) exec(sql string) {
	a.t.Helper()
	_, err := a.conn.Exec(a.t.Context(), strings.ReplaceAll(sql, "NAME", a.name()))
	check(a.t, err)
}

func (a admin) list(sql string) []string {
	a.t.Helper()
	rows, _ := a.conn.Query(a.t.Context(), sql) // rows carry the error
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	check(a.t, err)
	return values
}

// newUser creates the role NAME, and returns its URL.
func (a admin) newUser() string {
	a.exec(`CREATE ROLE NAME LOGIN PASSWORD 'flour'`)
	address := *a.url
	address.User = url.UserPassword(a.name(), "flour")
	return address.String()
}

func TestMigrateRefusesBeforeItChangesAnything(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ setup, want string }{
		"a taken name":         {`GRANT ALL ON DATABASE NAME TO NAME; GRANT ALL ON SCHEMA public TO NAME; CREATE TABLE jobs (id int)`, "already has jobs"},
		"no right to a schema": {`SELECT`, "GRANT CREATE ON DATABASE"},
		"no right in public":   {`GRANT ALL ON DATABASE NAME TO NAME; REVOKE CREATE ON SCHEMA public FROM PUBLIC`, "CREATE ON SCHEMA public"},
		"a read-only database": {`ALTER DATABASE NAME SET default_transaction_read_only = on`, "read-only"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newAdmin(t)
			user := a.newUser()
			a.exec(test.setup)
			if err := open(t, user).Migrate(t.Context()); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
			if left := a.list(`SELECT nspname::text FROM pg_namespace WHERE nspname = 'fetchmill'`); len(left) > 0 {
				t.Error("half a schema stays")
			}
		})
	}
}

func TestMigrateRefusesOtherEncodings(t *testing.T) {
	t.Parallel()
	a := newAdmin(t)
	for _, encoding := range []string{"latin1", "sql_ascii"} {
		a.exec(fmt.Sprintf(`CREATE DATABASE NAME_%[1]s ENCODING %[1]s LOCALE 'C' TEMPLATE template0`, encoding))
		address := *a.url
		address.Path += "_" + encoding
		if err := open(t, address.String()).Migrate(t.Context()); err == nil || !strings.Contains(err.Error(), "--encoding UTF8") {
			t.Errorf("%s: got %v", encoding, err)
		}
	}
}

func TestSchemaSuitsASharedServer(t *testing.T) {
	t.Parallel()
	a := newAdmin(t)
	anonymous := a.newUser()
	a.exec(`ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON TABLES TO NAME; ALTER DATABASE NAME SET datestyle = German`)
	db := open(t, a.url.String())
	check(t, db.Migrate(t.Context()))

	if writable := a.list(`SELECT table_name::text FROM information_schema.views
		WHERE table_schema = 'public' AND 'YES' IN (is_updatable, is_insertable_into)`); len(writable) > 0 {
		t.Errorf("the views %v can be written through", writable)
	}
	if keyless := a.list(`SELECT relname::text FROM pg_class
		WHERE relnamespace = 'fetchmill'::regnamespace AND relkind = 'r' AND relpersistence = 'p' AND relreplident = 'd'
		  AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = pg_class.oid AND indisprimary)`); len(keyless) > 0 {
		t.Errorf("a publication of all tables would stop writes to %v, which have no replica identity", keyless)
	}
	var day string
	if check(t, db.Reads.QueryRow(t.Context(), `SELECT date '2026-12-26' || ''`).Scan(&day)); day != "2026-12-26" {
		t.Errorf("a day is written %s", day)
	}

	stranger := open(t, anonymous)
	if _, err := stranger.Reads.Exec(t.Context(), `SELECT FROM pages`); err == nil {
		t.Error("default privileges let another role read pages")
	}
	if err := stranger.CheckSchema(t.Context()); !errors.Is(err, postgres.ErrViewsOnly) {
		t.Errorf("its check of the schema gives %v", err)
	}
	a.exec(`GRANT ALL ON pages TO NAME`)
	if roles, err := db.BlanketGrantees(t.Context()); err != nil || !slices.Equal(roles, []string{a.name()}) {
		t.Errorf("a later grant of everything is reported as %v, %v", roles, err)
	}
}
