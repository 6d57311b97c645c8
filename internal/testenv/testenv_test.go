package testenv

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fetchmill/fetchmill/internal/local/reserve"
)

func TestMain(m *testing.M) {
	if os.Getenv("TESTENV_VICTIM") != "" {
		beVictim()
	}
	Main(m)
}

func TestDatabasesAreApart(t *testing.T) {
	t.Parallel()
	for range 2 {
		check(t, execute(Database(t), "CREATE TABLE once ()"))
	}
}

func TestPostgresKeepsCommitsThroughFaults(t *testing.T) {
	t.Parallel()
	server := StartPostgres(t)
	check(t, execute(server.URL, "CREATE TABLE kept ()"))
	for _, fault := range []func(){server.Crash, server.Stop} {
		check(t, execute(server.URL, "INSERT INTO kept DEFAULT VALUES"))
		fault()
		if execute(server.URL, "SELECT") == nil {
			t.Fatal("the server still answers")
		}
		server.Start()
	}
	conn, err := pgx.Connect(t.Context(), server.URL)
	check(t, err)
	defer conn.Close(t.Context())
	var rows int
	check(t, conn.QueryRow(t.Context(), "SELECT count(*) FROM kept").Scan(&rows))
	if rows != 2 {
		t.Errorf("%d rows, want 2", rows)
	}
}

func connectJetStream(t *testing.T, url string) jetstream.JetStream {
	conn, err := nats.Connect(url, nats.NoReconnect())
	check(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	check(t, err)
	return js
}

func TestNATSHasTheSharedSettings(t *testing.T) {
	t.Parallel()
	if got := connectJetStream(t, NATS(t)).Conn().MaxPayload(); got != 8<<20 {
		t.Errorf("max_payload is %d", got)
	}
}

func TestNATSKeepsMessagesThroughFaults(t *testing.T) {
	t.Parallel()
	server := StartNATS(t)
	_, err := connectJetStream(t, server.URL).CreateStream(t.Context(), jetstream.StreamConfig{Name: "kept"})
	check(t, err)
	for i, fault := range []func(){server.Crash, server.Stop, server.Stop} {
		ack, err := connectJetStream(t, server.URL).Publish(t.Context(), "kept", nil)
		check(t, err)
		if ack.Sequence != uint64(i+1) {
			t.Fatalf("message %d has the number %d", i+1, ack.Sequence)
		}
		fault()
		server.Start()
	}
}

// beVictim starts the shared Postgres, says where, and waits to be killed.
func beVictim() {
	server, err := sharedPostgres()
	if err != nil {
		panic(err)
	}
	j, _ := startJanitor()
	fmt.Printf("%s\nstarted\n", j.dir)
	<-server.Exited()
}

func TestNothingOutlivesAKilledRun(t *testing.T) {
	t.Parallel()
	victim := Command{Program: os.Args[0], Env: []string{"TESTENV_VICTIM=1"}}.Start(t, "-test.run=^$")
	victim.Await("started")
	dir, _, _ := strings.Cut(victim.Stdout(), "\n")
	lock, err := reserve.Open(filepath.Join(dir, "postgres", "lock"))
	check(t, err)
	defer lock.Close()
	victim.Kill()
	Eventually(t, "Postgres and its files to go", func() bool {
		ended, _ := lock.TryExclusive()
		_, err := os.Stat(dir)
		return ended && errors.Is(err, fs.ErrNotExist)
	})
}
