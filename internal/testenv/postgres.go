package testenv

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/local/pgserver"
	"github.com/fetchmill/fetchmill/internal/local/reserve"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

var databases atomic.Int64

// sharedPort stays reserved for as long as the tests run.
var sharedPort reserve.Port

var sharedPostgres = sync.OnceValues(func() (*pgserver.Server, error) {
	j, err := startJanitor()
	if err != nil {
		return nil, err
	}
	if sharedPort, err = reserve.FreePort(0); err != nil {
		return nil, err
	}
	return pgserver.Start(context.Background(), pgserver.Config{
		Dir: filepath.Join(j.dir, "postgres"), Port: sharedPort.Number, Disposable: true, ProcessGroup: j.group,
	})
})

// migratedTemplate is the name of a database that has the schema. To copy it costs a fraction of what migrating does.
var migratedTemplate = sync.OnceValues(func() (string, error) {
	const name = "migrated"
	server, err := sharedPostgres()
	if err != nil {
		return "", err
	}
	if err := execute(server.URL, "CREATE DATABASE "+name); err != nil {
		return "", err
	}
	db, err := postgres.Open(context.Background(), withDatabase(server.URL, name))
	if err != nil {
		return "", err
	}
	defer db.Close()
	return name, db.Migrate(context.Background())
})

// Database returns the URL of a fresh corpus, on a server that this process's tests share.
func Database(t testing.TB) string {
	t.Helper()
	template, err := migratedTemplate()
	check(t, err)
	database := copyDatabase(t, template)
	check(t, execute(database, "UPDATE fetchmill.corpus SET id = gen_random_uuid()"))
	return database
}

// EmptyDatabase is Database with no schema.
func EmptyDatabase(t testing.TB) string {
	t.Helper()
	return copyDatabase(t, "template1")
}

func copyDatabase(t testing.TB, template string) string {
	t.Helper()
	server, err := sharedPostgres()
	check(t, err)
	name := fmt.Sprintf("test_%d", databases.Add(1))
	check(t, execute(server.URL, "CREATE DATABASE "+name+" TEMPLATE "+template))
	t.Cleanup(func() { check(t, execute(server.URL, "DROP DATABASE "+name+" WITH (FORCE)")) })
	return withDatabase(server.URL, name)
}

func withDatabase(serverURL, name string) string {
	address, _ := url.Parse(serverURL) // pgserver has made it
	address.Path = "/" + name
	return address.String()
}

func execute(databaseURL, statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

// PostgresServer is a durable server of one test's own, for it to break.
type PostgresServer struct {
	URL    string // the same after every restart
	t      testing.TB
	config pgserver.Config
	server *pgserver.Server
}

// StartPostgres starts a server with local mode's settings.
func StartPostgres(t testing.TB) *PostgresServer {
	t.Helper()
	p := &PostgresServer{t: t, config: pgserver.Config{Dir: Dir(t), Port: Port(t), ProcessGroup: theJanitor(t).group}}
	p.Start()
	p.URL = p.server.URL
	t.Cleanup(p.Crash)
	return p
}

// Start brings the server back after Stop or Crash, and waits until it is ready.
func (p *PostgresServer) Start() {
	p.t.Helper()
	server, err := pgserver.Start(p.t.Context(), p.config)
	check(p.t, err)
	p.server = server
}

// Stop shuts the server down in good order.
func (p *PostgresServer) Stop() { p.server.Stop() }

// Crash ends the server with no checkpoint and no goodbye.
func (p *PostgresServer) Crash() { p.server.Abort() }

// Destroy is a Crash that also frees the server's disk.
func (p *PostgresServer) Destroy() {
	p.Crash()
	check(p.t, os.RemoveAll(p.config.Dir))
}

// StartStandby restarts the server with a synchronous standby, for which every commit waits from then on.
func (p *PostgresServer) StartStandby() *PostgresServer {
	p.t.Helper()
	standby := &PostgresServer{t: p.t, config: p.config}
	standby.config.Dir, standby.config.Port = Dir(p.t), Port(p.t)
	check(p.t, execute(p.URL, "ALTER SYSTEM SET primary_conninfo = '"+p.URL+"'"))
	p.Stop()
	check(p.t, exec.CommandContext(p.t.Context(), "cp", "-a", p.config.Dir+"/.", standby.config.Dir).Run())
	check(p.t, os.WriteFile(filepath.Join(standby.config.Dir, "data", "standby.signal"), nil, 0o666)) //nolint:gosec // the server may run as another user
	p.Start()
	standby.Start()
	standby.URL = standby.server.URL
	p.t.Cleanup(standby.Crash)
	check(p.t, execute(p.URL, "ALTER SYSTEM SET synchronous_standby_names = '*'"))
	check(p.t, execute(p.URL, "SELECT pg_reload_conf()"))
	Eventually(p.t, "the standby is synchronous", func() bool {
		return execute(p.URL, "SELECT 1 / count(*) FROM pg_stat_replication WHERE sync_state = 'sync'") == nil
	})
	return standby
}

// Promote makes a standby the primary.
func (p *PostgresServer) Promote() { check(p.t, execute(p.URL, "SELECT pg_promote()")) }

// Port returns a free port of 127.0.0.1, which no other test gets until this one ends.
func Port(t testing.TB) int {
	t.Helper()
	port, err := reserve.FreePort(0)
	check(t, err)
	t.Cleanup(port.Release)
	return port.Number
}
