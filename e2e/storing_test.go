package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestEveryFaceSaysWhyNothingIsStored(t *testing.T) {
	t.Parallel()
	const endSessions = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'fetchmill%'`
	setReadOnly := func(value string) string {
		return `BEGIN READ WRITE; DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET default_transaction_read_only = ` + value + `', current_database()); END $$; COMMIT;`
	}
	for name, test := range map[string]struct{ cause, cure, want string }{
		"full disk": {`
			CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full USING message = 'No space left on device'; END $$;
			CREATE TRIGGER fail BEFORE INSERT ON fetchmill.body EXECUTE FUNCTION fail()`, `DROP FUNCTION fail CASCADE`, "No space left on device"},
		"read-only": {setReadOnly("on") + endSessions, setReadOnly("off"), "read-only"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			release, listen := make(chan struct{}), fmt.Sprint("127.0.0.1:", testenv.Port(t))
			f, site := runningFleet(t, 1, "--listen", listen, "--lease", "4s"), pageSite(t, testweb.Hold(release, markdownPage))
			enqueue := f.startEnqueue("a", pageURLs(site, "a", 5))
			awaitRequests(t, site, 2)
			f.exec(test.cause)
			close(release)

			enqueue.Await("workers cannot store results")
			testenv.Eventually(t, "status names the cause", func() bool { return strings.Contains(f.do("status"), test.want) })
			wantAnswer(t, 503, test.want, "http://"+listen+"/healthz")
			wantAnswer(t, 200, test.want, "http://"+listen+"/")
			f.exec(test.cure)
			f.summary(enqueue)
			f.awaitDone("a", 5)
		})
	}
}

func TestWorkGoesOnAfterSilence(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, testweb.Delay(20*time.Millisecond, markdownPage))
	postgres, nats := testenv.LinkTo(t, f.servers.DatabaseURL), testenv.LinkTo(t, f.servers.NATS.URL)
	f.worker("--database-url", postgres.URL, "--nats-url", nats.URL)
	f.submit("a", pageURLs(site, "a", 100))
	awaitRequests(t, site, 10)
	postgres.Silence()
	nats.Silence()
	f.submit("a", pageURLs(site, "b", 10))
	f.awaitDone("a", 110)
	f.await("0", `SELECT count(*) FROM fetchmill.outbox`)
	f.await("110", `SELECT count(*) FROM search('wheel', max_results => 1000)`)
}

func TestPruneStallsNoWriter(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), pageSite(t, markdownPage)
	f.enqueue("old", pageURLs(site, "a", 5))
	vacuum, err := f.db.Begin(t.Context())
	check(t, err)
	defer func() { check(t, vacuum.Rollback(t.Context())) }()
	_, err = vacuum.Exec(t.Context(), `LOCK fetchmill.body IN SHARE UPDATE EXCLUSIVE MODE`)
	check(t, err)
	// With no room for a temporary file or table, a prune is in the place of one on a full disk.
	f.exec(`DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET temp_file_limit = 0', current_database()); END $$`)

	wantPhrases(t, f.do("prune", "--older-than", "0s", "--all-bytes"), "batches 1", "bodies 5")
	f.enqueue("new", pageURLs(site, "b", 5))
	f.awaitDone("new", 5)
}
