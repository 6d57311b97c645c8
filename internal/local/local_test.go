package local_test

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/nats-io/nats.go"

	"github.com/fetchmill/fetchmill/internal/local"
	"github.com/fetchmill/fetchmill/internal/local/reserve"
	"github.com/fetchmill/fetchmill/internal/testenv"
)

// The test binary doubles as the background service, whose settings are the FETCHMILL_ variable that it sees.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "serve" {
		service := idleService(".")
		service.Settings = "variable=" + os.Getenv("FETCHMILL_LEAK")
		if err := service.Run(context.Background()); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	os.Setenv("FETCHMILL_LEAK", "leaked")
	os.Setenv("PGDATA", "/nowhere")
	testenv.Main(m)
}

func idleService(dir string) local.Service {
	return local.Service{
		Dir:  dir,
		Work: func(ctx context.Context, _ local.Endpoints) error { <-ctx.Done(); return nil },
		Busy: func(context.Context) bool { return false },
		Log:  slog.Default(),
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func attach(t *testing.T, dir string) *local.Session {
	t.Helper()
	session, err := local.Attach(t.Context(), dir, []string{"serve"})
	check(t, err)
	t.Cleanup(func() { session.Close() })
	return session
}

func stop(t *testing.T, dir string, want bool) {
	t.Helper()
	stopped, err := local.Stop(context.Background(), dir)
	check(t, err)
	if stopped != want {
		t.Fatalf("Stop = %v, want %v", stopped, want)
	}
}

func query(databaseURL, sql string) (answer string, err error) {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	results, err := conn.PgConn().Exec(ctx, sql).ReadAll()
	if err != nil {
		return "", err
	}
	return string(results[len(results)-1].Rows[0][0]), nil
}

func wantAnswer(t *testing.T, s *local.Session, sql, want string) {
	t.Helper()
	if got, err := query(s.DatabaseURL, sql); got != want {
		t.Fatalf("%s: %q, %v; want %q", sql, got, err, want)
	}
}

func awaitLoss(t *testing.T, s *local.Session) {
	t.Helper()
	select {
	case <-s.Lost():
	case <-time.After(testenv.Patience):
		t.Fatal("the session has not noticed the end of the service")
	}
}

func postgresPID(t *testing.T, dir string) int {
	text, err := os.ReadFile(filepath.Join(dir, "postgres", "data", "postmaster.pid"))
	check(t, err)
	pid, err := strconv.Atoi(strings.Fields(string(text))[0])
	check(t, err)
	return pid
}

func postgresHasEnded(t *testing.T, dir string) bool {
	lock, err := reserve.Open(filepath.Join(dir, "postgres", "lock"))
	check(t, err)
	defer lock.Close()
	ended, err := lock.TryExclusive()
	check(t, err)
	return ended
}

func TestCommandsAtOnceShareOnePrivateService(t *testing.T) {
	t.Parallel()
	closed := testenv.Dir(t)
	dir := filepath.Join(closed, strings.Repeat("long ", 40), "it's \"ödd\" $HOME\n%s")
	sessions, failures := make([]*local.Session, 8), make([]error, 8)
	var commands sync.WaitGroup
	for i := range sessions {
		commands.Go(func() { sessions[i], failures[i] = local.Attach(t.Context(), dir, []string{"serve"}) })
	}
	commands.Wait()
	for i, s := range sessions {
		check(t, failures[i])
		defer s.Close()
		if s.PID != sessions[0].PID || s.Settings != "variable=" {
			t.Errorf("session %d has process %d with %q; the first has process %d", i, s.PID, s.Settings, sessions[0].PID)
		}
	}
	if log, _ := os.ReadFile(local.LogPath(dir)); strings.Count(string(log), "\n") > 1 {
		t.Errorf("more than one service was started:\n%s", log)
	}
	s := sessions[0]
	wantAnswer(t, s, "SELECT concat_ws(' ', lower('ÄЖ'), current_setting('fsync'), current_setting('synchronous_commit'))", "äж on on")
	conn, err := nats.Connect(s.NATSURL)
	check(t, err)
	conn.Close()

	database, _ := url.Parse(s.DatabaseURL)
	database.User = url.UserPassword("postgres", "guess")
	if _, err := query(database.String(), "SELECT 1"); err == nil {
		t.Error("Postgres takes a wrong password")
	}
	queue, _ := url.Parse(s.NATSURL)
	if _, err := nats.Connect("nats://" + queue.Host); err == nil {
		t.Error("NATS needs no token")
	}
	for _, path := range []string{closed, dir, dir + "/service.json", dir + "/addresses.json", dir + "/postgres/password"} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others: %v, %v", path, info, err)
		}
	}
	if err := idleService(dir).Run(t.Context()); err == nil || !strings.Contains(err.Error(), "fetchmill stop") {
		t.Errorf("a second service: %v", err)
	}

	stop(t, dir, true)
	awaitLoss(t, s)
	stop(t, dir, false)
}

func TestRecoversFromKills(t *testing.T) {
	t.Parallel()
	dir := testenv.Dir(t)
	first := attach(t, dir)
	wantAnswer(t, first, "CREATE TABLE kept AS SELECT 'page' AS body; TABLE kept", "page")
	killService := func(s *local.Session) {
		check(t, syscall.Kill(s.PID, syscall.SIGKILL))
		awaitLoss(t, s)
	}

	t.Log("the service is killed, and leaves Postgres behind")
	killService(first)
	s := attach(t, dir)
	if s.Endpoints != first.Endpoints {
		t.Error("the endpoints have changed")
	}

	t.Log("Postgres is killed")
	check(t, syscall.Kill(postgresPID(t, dir), syscall.SIGKILL))
	testenv.Eventually(t, "Postgres to come back", func() bool {
		answer, _ := query(s.DatabaseURL, "TABLE kept")
		return answer == "page"
	})

	t.Log("both die; then other programs get Postgres's process id and port")
	pid := postgresPID(t, dir)
	killService(s)
	check(t, syscall.Kill(pid, syscall.SIGKILL))
	testenv.Eventually(t, "Postgres to die", func() bool { return postgresHasEnded(t, dir) })
	bystander := testenv.Command{Program: "sleep"}.Start(t, "600")
	pidFile := filepath.Join(dir, "postgres", "data", "postmaster.pid")
	check(t, os.WriteFile(pidFile, fmt.Appendf(nil, "%d\n%s\n", bystander.PID(), dir), 0o600))
	database, _ := url.Parse(s.DatabaseURL)
	squatter, err := net.Listen("tcp", database.Host)
	check(t, err)
	defer squatter.Close()
	s = attach(t, dir)
	wantAnswer(t, s, "TABLE kept", "page")
	if bystander.Exited() {
		t.Error("a bystander was signalled")
	}

	t.Log("stop ends an orphan")
	killService(s)
	stop(t, dir, true)
	if !postgresHasEnded(t, dir) {
		t.Error("Postgres still runs")
	}
}

func TestStaysForSessionsAndWorkThenLeaves(t *testing.T) {
	t.Parallel()
	dir := testenv.Dir(t)
	var busy, drained atomic.Bool
	var rounds atomic.Int64
	busy.Store(true)
	service := idleService(dir)
	service.Linger = 60 * time.Millisecond
	service.Busy = func(context.Context) bool { rounds.Add(1); return busy.Load() }
	service.Work = func(ctx context.Context, e local.Endpoints) error {
		<-ctx.Done()
		drained.Store(true)
		_, err := query(e.DatabaseURL, "SELECT 'the servers outlast the drain'")
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- service.Run(t.Context()) }()
	outlast := func(why string) {
		enough := rounds.Load() + 30
		testenv.Eventually(t, "twice the linger", func() bool { return rounds.Load() > enough || drained.Load() })
		if drained.Load() {
			t.Fatalf("the service left in spite of %s", why)
		}
	}
	outlast("work")
	session := attach(t, dir)
	busy.Store(false)
	outlast("a session")
	check(t, session.Close())
	testenv.Eventually(t, "the service to leave", func() bool { return len(ended) > 0 })
	check(t, <-ended)
	stop(t, dir, false)
}

func TestEndsWithItsFolder(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(testenv.Dir(t), "data")
	s := attach(t, dir)
	testenv.Eventually(t, "the folder to go", func() bool { return os.RemoveAll(dir) == nil })
	awaitLoss(t, s)
	if _, err := query(s.DatabaseURL, "SELECT 1"); err == nil {
		t.Error("Postgres still runs")
	}
}

func TestFailureToStartReachesTheCommand(t *testing.T) {
	t.Parallel()
	dir := testenv.Dir(t)
	version := filepath.Join(dir, "postgres", "data", "PG_VERSION")
	check(t, os.MkdirAll(filepath.Dir(version), 0o700))
	check(t, os.WriteFile(version, []byte("99\n"), 0o600))
	_, checkErr := local.CheckPostgres(dir)
	for dir, want := range map[string]string{dir: "Postgres 99, which is not installed", version: "--data-dir"} {
		if _, err := local.Attach(t.Context(), dir, []string{"serve"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Attach(%s) = %v, want %q", dir, err, want)
		}
	}
	if _, err := os.Stat(version); err != nil || checkErr == nil {
		t.Errorf("the data: %v; the check: %v", err, checkErr)
	}
}

func TestLeavesAnotherPostgresAlone(t *testing.T) {
	t.Parallel()
	dir := testenv.Dir(t)
	settings := filepath.Join(dir, "postgres", "data", "postgresql.conf")
	check(t, os.MkdirAll(filepath.Dir(settings), 0o700))
	check(t, os.WriteFile(settings, []byte("theirs"), 0o600))
	err := idleService(dir).Run(t.Context())
	if text, _ := os.ReadFile(settings); string(text) != "theirs" || err == nil || !strings.Contains(err.Error(), "not fetchmill's") {
		t.Errorf("Run = %v, and the settings are %q", err, text)
	}
}

func TestAnOlderServiceIsReplaced(t *testing.T) {
	t.Parallel()
	dir := testenv.Dir(t)
	old := attach(t, dir)
	path := filepath.Join(dir, "service.json")
	notice, err := os.ReadFile(path)
	check(t, err)
	check(t, os.WriteFile(path, []byte(strings.Replace(string(notice), `"Schema"`, `"Absent"`, 1)), 0o600))

	current := attach(t, dir)
	if current.PID == old.PID || attach(t, dir).PID != current.PID {
		t.Fatalf("the service %d was followed by %d, which should stay", old.PID, current.PID)
	}
	<-old.Lost()
	stop(t, dir, true)
}
