package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// wantOneResultEach checks that no job was finished twice.
func (f *fleet) wantOneResultEach() {
	f.t.Helper()
	f.want("", `SELECT batch, url FROM fetches WHERE error IS NULL GROUP BY 1, 2 HAVING count(*) > 1 LIMIT 5`)
	f.want("", `SELECT url FROM jobs WHERE state = 'done' EXCEPT SELECT url FROM pages LIMIT 5`)
}

func TestLeaseIsRenewed(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, testweb.Delay(6*time.Second, markdownPage))
	f.workers(2, "--lease", "4s")
	f.enqueue("a", pageURLs(site, "a", 2))
	f.awaitDone("a", 2)
	wantRequests(t, site, 2)
}

func TestKilledWorkersJobsGoToAnother(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, testweb.Hold(nil, nil))
	first := f.worker("--lease", "1s")
	f.submit("a", pageURLs(site, "a", 10), "--site-concurrency", "4", "--retries", "0")
	awaitRequests(t, site, 4)
	first.Kill()
	site.Handle("/p/*", markdownPage)
	f.worker("--lease", "4s")
	f.awaitDone("a", 10)
	f.want("1", `SELECT max(attempts) FROM jobs`)
	f.wantOneResultEach()
}

func TestFrozenWorkerIsFencedOff(t *testing.T) {
	t.Parallel()
	early, late := make(chan struct{}), make(chan struct{})
	f, site := newFleet(t), pageSite(t, testweb.Hold(early, testweb.Serve("text/markdown", "# Stale\n\nFrom the frozen worker.\n")))
	frozen := f.worker("--lease", "1s")
	f.submit("a", pageURLs(site, "a", 1))
	awaitRequests(t, site, 1)
	frozen.Signal(syscall.SIGSTOP)
	close(early)
	site.Handle("/p/*", testweb.Hold(late, markdownPage))
	f.worker("--lease", "10s")
	awaitRequests(t, site, 2)

	frozen.Signal(syscall.SIGCONT)
	frozen.Stop() // by now it has tried to write what it got
	f.want("running 0", `SELECT state, (SELECT count(*) FROM fetches) FROM jobs`)
	close(late)
	f.awaitDone("a", 1)
	f.want("Page /p/a/0", `SELECT title FROM versions`)
}

func TestJobThatKillsItsWorkerFailsAlone(t *testing.T) {
	t.Parallel()
	var current atomic.Pointer[testenv.Process]
	var kills atomic.Int64
	f, site := newFleet(t), testweb.NewSite(t)
	// Each neighbour is in flight at the first two deaths, so that only the poison's own record can tell it from them.
	neighbours := pageSite(t, func(w http.ResponseWriter, r *http.Request) {
		if kills.Load() < 2 {
			<-r.Context().Done()
		}
		testweb.Delay(100*time.Millisecond, markdownPage)(w, r)
	})
	poison := site.Handle("/poison", func(_ http.ResponseWriter, r *http.Request) {
		for kills.Load() < 2 && len(neighbours.PageRequests()) < 3*int(kills.Load()+1) && r.Context().Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		current.Load().Kill()
		kills.Add(1)
	})
	current.Store(f.worker("--lease", "1s"))
	f.startEnqueue("a", append([]string{string(poison)}, pageURLs(neighbours, "a", 3)...), "--site-concurrency", "3", "--no-wait")
	testenv.Eventually(t, "the batch has finished", func() bool {
		if current.Load().Exited() {
			current.Store(f.launchWorker("--lease", "1s"))
		}
		return f.count(`SELECT count(*) FROM batches WHERE state = 'finished' AND total > 0`) == 1
	})
	f.want("done 3", `SELECT state, count(*) FROM jobs WHERE url <> $1 GROUP BY 1`, poison)
	f.want("internal_error kills_worker", `SELECT error, detail ->> 'reason' FROM jobs WHERE url = $1`, poison)
	if kills.Load() > 5 {
		t.Fatalf("it killed %d workers", kills.Load())
	}
}

func TestWorkersOutlastBothServers(t *testing.T) {
	t.Parallel()
	postgres, nats := testenv.StartPostgres(t), testenv.StartNATS(t)
	postgres.Stop()
	nats.Stop()
	f := fleetOn(t, postgres.URL, nats.URL)
	workers := []*testenv.Process{f.launchWorker("--lease", "4s"), f.launchWorker("--lease", "4s")}
	workers[0].Await("cannot reach NATS")
	nats.Start()
	postgres.Start()

	// The site answers as many requests as it is told to, so that every fault meets jobs in flight.
	answers := make(chan struct{}, 100)
	site := pageSite(t, testweb.Hold(answers, markdownPage))
	enqueue := f.startEnqueue("a", pageURLs(site, "a", 50), "--site-concurrency", "4")
	for i, server := range []struct{ down, up func() }{
		{postgres.Crash, postgres.Start}, {nats.Crash, nats.Start}, {postgres.Stop, postgres.Start}, {nats.Stop, nats.Start},
	} {
		awaitRequests(t, site, 10*i+4)
		server.down()
		for range 10 {
			answers <- struct{}{}
		}
		server.up()
	}
	close(answers)
	if summary := f.summary(enqueue); summary.Done != 50 {
		t.Fatalf("enqueue ended with %+v", summary)
	}
	f.enqueue("b", pageURLs(site, "b", 5))
	f.awaitDone("b", 5)
	f.wantOneResultEach()
	f.wantEvents()
	for _, worker := range workers {
		if worker.Exited() {
			t.Fatal("a worker has exited")
		}
	}
}

func TestFirstSignalDrains(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	f, site, unstarted := newFleet(t), pageSite(t, testweb.Hold(release, markdownPage)), pageSite(t, markdownPage)
	unstarted.Handle("/robots.txt", testweb.Hold(release, http.NotFound))
	worker := f.worker()
	f.submit("a", slices.Concat(pageURLs(site, "a", 5), pageURLs(unstarted, "a", 5)))
	awaitRequests(t, site, 2)
	f.await("4", `SELECT running FROM batches`)
	worker.Signal(syscall.SIGTERM)
	worker.Await("draining")
	close(release)
	if code := worker.Wait().Code; code != 0 {
		t.Fatalf("it exited with %d", code)
	}
	f.want("done 1 2, queued 0 8", `SELECT state, attempts, count(*) FROM jobs GROUP BY 1, 2 ORDER BY 1`)
	wantRequests(t, site, 2)
	wantRequests(t, unstarted, 0)
	f.wantEvents()
	if workers := f.status().Workers; len(workers) > 0 {
		t.Fatalf("status still lists %v", workers)
	}
}

func TestDrainFinishesPublishing(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, markdownPage)
	worker := f.worker()
	// It keeps the events locked even when cancelled, as a server does that has not yet heard of it.
	f.exec(`CREATE TABLE go_on ();
		CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN
			WHILE NOT EXISTS (SELECT FROM public.go_on) LOOP
				BEGIN PERFORM pg_sleep(0.02); EXCEPTION WHEN query_canceled THEN END;
			END LOOP;
			RETURN NULL;
		END';
		CREATE TRIGGER linger AFTER DELETE ON fetchmill.outbox FOR EACH ROW EXECUTE FUNCTION linger()`)
	f.submit("a", pageURLs(site, "a", 1))
	f.await("1", `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'`)
	worker.Signal(syscall.SIGTERM)
	f.await("0", `SELECT count(*) FROM fetchmill.worker`)
	f.exec(`INSERT INTO go_on DEFAULT VALUES`)
	worker.Wait()
	f.want("0", `SELECT count(*) FROM fetchmill.outbox`)
	f.wantEvents()
}

func TestDrainEndsWhenNothingCanBeStored(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, markdownPage)
	worker := f.worker("--lease", "2s")
	f.exec(`CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
		CREATE TRIGGER full_disk BEFORE INSERT ON fetchmill.version EXECUTE FUNCTION full_disk()`)
	f.submit("a", pageURLs(site, "a", 2))
	worker.Await("cannot store results")
	if code := worker.Stop().Code; code != 0 {
		t.Fatalf("it exited with %d", code)
	}
	f.exec(`DROP FUNCTION full_disk CASCADE`)
	f.worker()
	f.awaitDone("a", 2)
}

func TestSecondSignalHandsAllBack(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, testweb.Hold(nil, nil))
	worker := f.worker("--lease", "1h")
	f.submit("a", pageURLs(site, "a", 5))
	awaitRequests(t, site, 2)
	worker.Signal(syscall.SIGINT)
	worker.Await("draining")
	if code := worker.Stop().Code; code != 0 {
		t.Fatalf("it exited with %d", code)
	}
	f.want("queued 0 5", `SELECT state, attempts, count(*) FROM jobs GROUP BY 1, 2`)
	site.Handle("/p/*", markdownPage)
	f.worker()
	f.awaitDone("a", 5)
}

func TestBadRowFailsAlone(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	f, site := newFleet(t), pageSite(t, testweb.Hold(release, markdownPage))
	site.Handle("/p/a/3", testweb.Hold(release, testweb.WithHeader("X-Odd", "caf\xe9",
		testweb.HTML(strings.Replace(testweb.Article("Odd"), "mill", "mi\x00ll \xff &#0; &#xD800;", 1)))))
	f.worker()
	f.exec(`ALTER TABLE fetchmill.version ADD CHECK (url NOT LIKE '%/p/a/7')`)
	f.submit("a", append(pageURLs(site, "a", 19), string(site.URL("/p/"+strings.Repeat("long", 1000)))), "--site-concurrency", "20")
	awaitRequests(t, site, 20)
	close(release)
	f.await("finished 19", `SELECT state, done FROM batches`)
	f.want(fmt.Sprint(site.URL("/p/a/7"), " internal_error"), `SELECT url, error FROM jobs WHERE state = 'failed'`)
	wantRequests(t, site, 20)
}

func TestWorkerOlderThanTheSchemaStops(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	running := f.worker("--lease", "1s")
	f.exec(`INSERT INTO fetchmill.schema_version (version_id, is_applied) VALUES (999, true)`)
	for _, process := range []*testenv.Process{running, f.launchWorker(), f.Start(t, "status")} {
		if result := process.Wait(); result.Code != 1 || !strings.Contains(result.Stderr, "the schema is at version 999") {
			t.Fatalf("it exited with %d", result.Code)
		}
	}
}
