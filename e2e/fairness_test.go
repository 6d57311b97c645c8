package e2e

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestSlowSiteDelaysNoOther(t *testing.T) {
	t.Parallel()
	f, paced, hanging, other := newFleet(t), pageSite(t, markdownPage), pageSite(t, testweb.Hold(nil, nil)), pageSite(t, markdownPage)
	worker := f.worker("--concurrency", "4")
	f.do("budget", "set", siteName(paced), "--site-rpm", "0.1")
	f.submit("a", slices.Concat(pageURLs(paced, "a", 1000), pageURLs(hanging, "a", 1000), pageURLs(other, "a", 100)))
	f.await("101 2", `SELECT done, running FROM batches`)
	wantRequests(t, other, 100)
	wantRequests(t, paced, 1)
	worker.Kill()
}

func TestBatchesTakeTurnsOnASite(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	f, site := newFleet(t), pageSite(t, testweb.Hold(release, markdownPage))
	f.workers(2)
	f.submit("large", pageURLs(site, "large", 60), "--site-concurrency", "1")
	f.submit("bold", pageURLs(site, "bold", 10), "--site-concurrency", "1")
	f.submit("small", pageURLs(site, "small", 10), "--site-concurrency", "1")
	close(release)
	f.awaitDone("large", 60)
	log := site.PageRequests()
	for round := range 10 {
		batches := map[string]bool{}
		for _, request := range log[1+3*round:][:3] {
			batches[strings.Split(request.Target, "/")[2]] = true
		}
		if len(batches) != 3 {
			t.Fatalf("round %d served only %v", round, batches)
		}
	}
}

func TestBoldBatchLeavesRoomForAPoliteOne(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, testweb.Delay(20*time.Millisecond, markdownPage))
	f.workers(2)
	f.submit("bold", pageURLs(site, "bold", 5000), "--site-concurrency", "4")
	f.enqueue("polite", pageURLs(site, "polite", 5), "--site-concurrency", "1")
	f.want("running", `SELECT state FROM batches WHERE name = 'bold'`)
}

func TestCallOvertakesABacklog(t *testing.T) {
	t.Parallel()
	f, site, hanging := newFleet(t), pageSite(t, markdownPage), pageSite(t, testweb.Hold(nil, nil))
	worker := f.worker("--concurrency", "2")
	f.submit("slots", pageURLs(hanging, "a", 100))
	awaitRequests(t, hanging, 2) // the worker has no slot left for a batch
	f.submit("backlog", pageURLs(site, "backlog", 3000))
	if result := f.caller(jobs.Defaults().Budget)(pageURLs(site, "call", 1)[0]); result.State != jobs.Done {
		t.Fatalf("the call is %s: %v", result.State, result.Failure)
	}
	wantRequests(t, site, 1)
	worker.Kill()
}

// scriptShell is a page that only a browser can read, once its site has answered /data.
const scriptShell = `<!doctype html><title>Prices</title><div id="root"></div><script>
fetch('/data').then(r => r.text()).then(text => root.innerHTML = '<h1>Prices</h1><p>' + text.repeat(20) + '</p>')</script>`

func TestRendersStarveNoFetch(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	f, app, plain := newFleet(t), pageSite(t, testweb.HTML(scriptShell)), pageSite(t, markdownPage)
	app.Handle("/data", testweb.Hold(release, testweb.Text("Rye flour costs two crowns a sack. ")))
	f.worker("--concurrency", "1", "--browser-tabs", "1")
	f.submit("app", pageURLs(app, "a", 6), "--site-concurrency", "100", "--render", "always")
	testenv.Eventually(t, "a page runs in the browser", func() bool { return app.Hits("/data") > 0 })
	f.enqueue("plain", pageURLs(plain, "a", 20))
	f.want("true", `SELECT queued + running >= 3 FROM batches WHERE name = 'app'`)
	close(release)

	f.await("finished", `SELECT state FROM batches WHERE name = 'app'`)
	f.want("true", `SELECT count(*) >= 3 FROM pages WHERE tier = 'browser' AND markdown ~ 'Rye flour'`)
	for _, url := range pageURLs(app, "a", 6) {
		if hits := app.Hits(jobs.URL(url).Path()); hits != 1 {
			t.Errorf("%s was fetched %d times", url, hits) // to wait for a tab must cost no second request
		}
	}
}

func TestIdleWorkerCostsAlmostNothing(t *testing.T) {
	t.Parallel()
	const idle = 5 * time.Second
	f, site := newFleet(t), pageSite(t, markdownPage)
	worker := f.worker()
	f.submit("waits", pageURLs(site, "a", 100), "--site-rpm", "0.1")
	f.await("1", `SELECT done FROM batches`)
	f.await("0 0", `SELECT count(*), (SELECT count(*) FROM fetchmill.search_backlog) FROM fetchmill.outbox`)

	statements, before := map[string]bool{}, processCPU(t, worker.PID())
	var since time.Time
	check(t, f.db.QueryRow(t.Context(), `SELECT now()`).Scan(&since))
	const period = 50 * time.Millisecond // a worker that polled would show a new statement nearly each time
	for range idle / period {
		time.Sleep(period)
		latest, err := f.query(`
			SELECT max(query_start) FROM pg_stat_activity
			WHERE datname = current_database() AND application_name LIKE 'fetchmill%' AND query_start > $1`, since)
		check(t, err)
		statements[latest] = true
	}
	cpu, took := processCPU(t, worker.PID())-before, time.Since(since)
	t.Logf("%v of CPU and %d statements in %v", cpu, len(statements)-1, took)
	if cpu > took/50 || len(statements) > 3+int(took/time.Second) {
		t.Fatal("want less than 2% of a core, and less than a statement a second")
	}
}

func processCPU(t testing.TB, pid int) (cpu time.Duration) {
	t.Helper()
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	check(t, err)
	for _, field := range strings.Fields(string(stat))[13:15] { // user and system time, in hundredths of a second
		ticks, err := strconv.Atoi(field)
		check(t, err)
		cpu += time.Duration(ticks) * 10 * time.Millisecond
	}
	return cpu
}
