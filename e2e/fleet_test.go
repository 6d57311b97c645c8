package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/store/reports"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// fleet is fetchmill in cluster mode, on servers of one test's own.
type fleet struct {
	testenv.Command
	t       testing.TB
	db      *pgxpool.Pool
	servers fetchmill.Config
}

func newFleet(t testing.TB) *fleet { return fleetOn(t, testenv.Database(t), testenv.NATS(t)) }

// runningFleet returns a fleet whose workers are up.
func runningFleet(t testing.TB, workers int, flags ...string) *fleet {
	f := newFleet(t)
	f.workers(workers, flags...)
	return f
}

var distance = flag.Duration("distance", 0, "round trip from fetchmill's processes to Postgres and NATS")

func fleetOn(t testing.TB, databaseURL, natsURL string) *fleet {
	return fleetAt(t, *distance, databaseURL, natsURL)
}

// fleetAt puts a round trip between the servers and the fleet's processes. The test's own queries stay near.
func fleetAt(t testing.TB, roundTrip time.Duration, databaseURL, natsURL string) *fleet {
	db, err := pgxpool.New(t.Context(), databaseURL)
	check(t, err)
	t.Cleanup(db.Close)
	servers := fetchmill.Config{DatabaseURL: databaseURL, NATS: fetchmill.NATSConfig{URL: natsURL, Replicas: 1}}
	if roundTrip > 0 {
		toPostgres, toNATS := testenv.LinkTo(t, databaseURL), testenv.LinkTo(t, natsURL)
		toPostgres.Delay(roundTrip)
		toNATS.Delay(roundTrip)
		databaseURL, natsURL = toPostgres.URL, toNATS.URL
	}
	return &fleet{Command: testenv.Cluster(databaseURL, natsURL), t: t, db: db, servers: servers}
}

const workerIsUp = "the worker is up"

// launchWorker starts a worker that may fetch test sites.
func (f *fleet) launchWorker(flags ...string) *testenv.Process {
	f.t.Helper()
	return f.Start(f.t, slices.Concat([]string{"worker", "--allow-private", "127.0.0.0/8", "--allow-ports", "any"}, flags)...)
}

// workers returns once they are all up.
func (f *fleet) workers(n int, flags ...string) (started []*testenv.Process) {
	f.t.Helper()
	for range n {
		started = append(started, f.launchWorker(flags...))
	}
	for _, worker := range started {
		worker.Await(workerIsUp)
	}
	return started
}

func (f *fleet) worker(flags ...string) *testenv.Process {
	f.t.Helper()
	return f.workers(1, flags...)[0]
}

// startEnqueue sends URLs with no limit on their rate, short waits for retries and no timeout to speak of, unless flags say otherwise.
func (f *fleet) startEnqueue(batch string, urls []string, flags ...string) *testenv.Process {
	f.t.Helper()
	command := f.Command
	command.Stdin = strings.NewReader(strings.Join(urls, "\n"))
	return command.Start(f.t, slices.Concat(
		[]string{"enqueue", "--json", "--batch", batch, "--site-rpm", "0", "--retry-wait", "50ms", "--timeout", "10m"}, flags, []string{"-"})...)
}

// enqueue waits for the batch's end.
func (f *fleet) enqueue(batch string, urls []string, flags ...string) operator.Summary {
	f.t.Helper()
	return f.summary(f.startEnqueue(batch, urls, flags...))
}

// submit waits only until the URLs are in.
func (f *fleet) submit(batch string, urls []string, flags ...string) {
	f.t.Helper()
	f.enqueue(batch, urls, append(flags, "--no-wait")...)
}

func (f *fleet) summary(enqueue *testenv.Process) (summary operator.Summary) {
	f.t.Helper()
	result := enqueue.Wait()
	if result.Code != 0 {
		f.t.Fatalf("enqueue exited with %d", result.Code)
	}
	check(f.t, json.Unmarshal([]byte(result.Stdout), &summary))
	return summary
}

func (f *fleet) do(args ...string) string {
	f.t.Helper()
	return f.Output(f.t, args...)
}

type fleetStatus struct {
	Batches []operator.BatchStatus `json:"batches"`
	Workers []json.RawMessage      `json:"workers"`
}

func (f *fleet) status(batch ...string) (status fleetStatus) {
	f.t.Helper()
	check(f.t, json.Unmarshal([]byte(f.do(append([]string{"status", "--json"}, batch...)...)), &status))
	return status
}

// awaitReason waits until status says that this holds the batch's slowest site back.
func (f *fleet) awaitReason(batch string, reason reports.WaitReason) (status operator.BatchStatus) {
	f.t.Helper()
	ctx, cl := f.t.Context(), f.client()
	testenv.Eventually(f.t, "status gives the reason "+string(reason), func() bool {
		progress, err := cl.Batch(ctx, batch)
		check(f.t, err)
		status, err = cl.Status(ctx, progress, 1)
		check(f.t, err)
		return len(status.Waiting) > 0 && status.Waiting[0].Reason == reason
	})
	return status
}

func (f *fleet) client() *operator.Client {
	f.t.Helper()
	cl, err := operator.New(f.t.Context(), f.servers)
	check(f.t, err)
	f.t.Cleanup(cl.Close)
	return cl
}

// caller returns a function that makes a call as the MCP server does.
func (f *fleet) caller(budget jobs.Budget) func(url string) operator.CallResult {
	f.t.Helper()
	cl, options := f.client(), jobs.Defaults()
	options.Budget = budget
	return func(url string) operator.CallResult {
		f.t.Helper()
		result, err := cl.Call(f.t.Context(), url, options, fetch.Call{})
		check(f.t, err)
		return result
	}
}

// query returns rows as text: columns apart by a space, rows by a comma.
func (f *fleet) query(sql string, args ...any) (string, error) {
	rows, _ := f.db.Query(f.t.Context(), sql, args...) // rows carry the error
	lines, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (string, error) {
		values, err := row.Values()
		return strings.TrimSpace(fmt.Sprintln(values...)), err
	})
	return strings.Join(lines, ", "), err
}

func (f *fleet) want(want, sql string, args ...any) {
	f.t.Helper()
	if got, err := f.query(sql, args...); err != nil || got != want {
		f.t.Fatalf("%s %v\ngave %q, %v\nwant %q", sql, args, got, err, want)
	}
}

// await also outlasts an outage of Postgres.
func (f *fleet) await(want, sql string, args ...any) {
	f.t.Helper()
	var got string
	var err error
	defer func() {
		if got != want {
			f.t.Logf("it last gave %q, %v", got, err)
		}
	}()
	testenv.Eventually(f.t, fmt.Sprintf("%s %v gives %q", sql, args, want), func() bool {
		got, err = f.query(sql, args...)
		return err == nil && got == want
	})
}

func (f *fleet) count(sql string, args ...any) (n int) {
	f.t.Helper()
	check(f.t, f.db.QueryRow(f.t.Context(), sql, args...).Scan(&n))
	return n
}

func (f *fleet) exec(sql string) {
	f.t.Helper()
	_, err := f.db.Exec(f.t.Context(), sql)
	check(f.t, err)
}

// awaitDone waits for a batch's end, at which all of its n jobs must be done.
func (f *fleet) awaitDone(batch string, n int) {
	f.t.Helper()
	f.await("finished", `SELECT state FROM batches WHERE name = $1`, batch)
	f.want(fmt.Sprint("done ", n), `SELECT coalesce(detail::text, state), count(*) FROM jobs WHERE batch = $1 GROUP BY 1`, batch)
}

// markdownPage answers with a page that names its path, and costs a worker next to nothing.
func markdownPage(w http.ResponseWriter, r *http.Request) {
	testweb.Serve("text/markdown", "# Page "+r.URL.Path+"\n\nThe wheel turns by day and by night.\n")(w, r)
}

// pageSite answers all of its pageURLs with one handler.
func pageSite(t testing.TB, handler http.HandlerFunc) *testweb.Site {
	site := testweb.NewSite(t)
	site.Handle("/p/*", handler)
	return site
}

func pageURLs(site *testweb.Site, folder string, n int) []string {
	urls := make([]string, n)
	for i := range urls {
		urls[i] = string(site.URL(fmt.Sprintf("/p/%s/%d", folder, i)))
	}
	return urls
}

func siteName(site *testweb.Site) string { return site.Addr().Addr().String() }

func awaitRequests(t testing.TB, site *testweb.Site, n int) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprint(n, " requests"), func() bool { return len(site.PageRequests()) >= n })
}

func wantRequests(t testing.TB, site *testweb.Site, n int) {
	t.Helper()
	if got := len(site.PageRequests()); got != n {
		t.Fatalf("%s had %d requests for pages, want %d", siteName(site), got, n)
	}
}

// wantPace checks that no stretch of the log has more requests than the gap allows, but for those that were
// in flight as it began. Load can hold a request up between worker and origin, but cannot break this.
func wantPace(t testing.TB, log []testweb.Request, gap time.Duration, inFlight int) {
	t.Helper()
	for i := range log {
		for j := i + inFlight + 1; j < len(log); j++ {
			if took := log[j].Arrived.Sub(log[i].Arrived); took < time.Duration(j-i-inFlight)*gap {
				t.Fatalf("%s had %d requests in %v, at a gap of %v", log[i].Host, j-i+1, took, gap)
			}
		}
	}
}

// wantRests checks that each request came at least this long after the one before it had arrived.
func wantRests(t testing.TB, log []testweb.Request, rest time.Duration) {
	t.Helper()
	for i := 1; i < len(log); i++ {
		if got := log[i].Arrived.Sub(log[i-1].Arrived); got < rest {
			t.Fatalf("%s came %v after %s, want at least %v", log[i].Target, got, log[i-1].Target, rest)
		}
	}
}
