//go:build full

package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

var (
	chaosJobs   = flag.Int("chaos.jobs", 3000, "jobs of the chaos run")
	chaosFaults = flag.Int("chaos.faults", 11, "faults of the chaos run")
	chaosSeed   = flag.Uint64("chaos.seed", 1, "seed of the order, the moments and the victims of the faults")
)

const (
	chaosLease       = 3 * time.Second
	chaosSites       = 20
	chaosConcurrency = 3
	// Every second site has a rate; the others are held by their concurrency alone.
	chaosRPM        = 900
	chaosCrawlDelay = 300 * time.Millisecond
)

type chaos struct {
	*fleet
	random   *rand.Rand
	postgres *testenv.PostgresServer
	nats     *testenv.NATSServer
	// All of fetchmill's processes reach the servers through these.
	toPostgres, toNATS *testenv.Link
	crew               []*testenv.Process
	// tempDir is that of all workers, by which their browsers are found.
	tempDir string
	// input feeds the one enqueue, which so lives through every fault.
	input *os.File
	sent  int

	sites                []*testweb.Site
	app, delayed, capped *testweb.Site
	thaws                []time.Time
}

// TestFullChaos feeds one batch in waves, and breaks something in the middle of each.
func TestFullChaos(t *testing.T) {
	c := newChaos(t)
	output, input, err := os.Pipe()
	check(t, err)
	defer output.Close()
	piped := c.Command
	c.input, piped.Stdin = input, output
	enqueue := piped.Start(t, "enqueue", "--json", "--batch", "chaos", "--retry-wait", "100ms",
		"--site-rpm", "0", "--site-concurrency", strconv.Itoa(chaosConcurrency), "-")

	type fault struct {
		name  string
		cause func()
	}
	faults := []fault{
		{"a worker is killed", c.killWorker}, {"a worker is frozen", c.freezeWorker}, {"NATS is killed", c.killNATS},
		{"Postgres crashes", c.crashPostgres}, {"the browser is killed", c.killBrowser}, {"a standby is promoted", c.failOver},
		{"the servers move away or back", c.changeDistance},
		{"connections to Postgres go silent", c.toPostgres.Silence}, {"connections to NATS go silent", c.toNATS.Silence},
		{"Postgres is cut off", func() { c.partition(c.toPostgres) }}, {"NATS is cut off", func() { c.partition(c.toNATS) }},
	}
	for wave := range *chaosFaults {
		if wave%len(faults) == 0 {
			c.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
		}
		c.sendWave(wave)
		next := faults[wave%len(faults)]
		t.Logf("fault %d, with %d of %d URLs asked for: %s", wave+1, c.asked(), c.sent, next.name)
		next.cause()
	}
	check(t, input.Close())

	summary := c.summary(enqueue)
	if int(summary.Input) != c.sent || int(summary.Done+summary.Failed) != c.sent {
		t.Fatalf("%d URLs were sent, and enqueue ended with %+v", c.sent, summary)
	}
	c.want("", `
		SELECT url, state, detail FROM jobs
		WHERE batch = 'chaos' AND (state, status) IS DISTINCT FROM (
			CASE WHEN url ~ '/missing/' THEN 'failed' ELSE 'done' END, CASE WHEN url ~ '/missing/' THEN 404 ELSE 200 END) LIMIT 5`)
	c.want("", `SELECT url FROM pages WHERE NOT (markdown ~ 'Rye flour' OR url LIKE '%' || substr(title, 6)) LIMIT 5`)
	c.want("", `SELECT url FROM fetches WHERE status = 404 GROUP BY 1 HAVING count(*) > 1 LIMIT 5`)
	c.wantOneResultEach()
	c.wantNothingLeft()
	c.wantEvents()
	c.wantBudgetsKept()
	t.Logf("seed %d: %d jobs, %d done, in %.0f s; %d were taken back from a worker", *chaosSeed, c.sent, summary.Done, summary.Seconds,
		c.count(`SELECT count(*) FROM fetchmill.job WHERE crashes > 0`))
}

func newChaos(t *testing.T) *chaos {
	c := &chaos{random: rand.New(rand.NewPCG(*chaosSeed, 0)), postgres: testenv.StartPostgres(t), nats: testenv.StartNATS(t), tempDir: testenv.Dir(t)}
	c.toPostgres, c.toNATS = testenv.LinkTo(t, c.postgres.URL), testenv.LinkTo(t, c.nats.URL)
	c.fleet = fleetOn(t, c.postgres.URL, c.nats.URL)
	c.Command = testenv.Cluster(c.toPostgres.URL, c.toNATS.URL)
	c.Env = append(c.Env, "TMPDIR="+c.tempDir)
	c.crew = c.workers(3, "--lease", chaosLease.String())

	var refused sync.Map
	flaky := func(w http.ResponseWriter, r *http.Request) {
		if _, before := refused.LoadOrStore(r.Host+r.URL.Path, true); before {
			markdownPage(w, r)
		} else {
			testweb.Status(http.StatusServiceUnavailable)(w, r)
		}
	}
	for i := range chaosSites {
		site := pageSite(t, func(w http.ResponseWriter, r *http.Request) {
			testweb.Delay(time.Duration(crc32.ChecksumIEEE([]byte(r.URL.Path))%200)*time.Millisecond, markdownPage)(w, r)
		})
		site.Handle("/p/flaky/*", flaky)
		site.Handle("/p/missing/*", http.NotFound)
		if c.sites = append(c.sites, site); i%2 == 0 {
			c.do("budget", "set", siteName(site), "--site-rpm", strconv.Itoa(chaosRPM))
		}
	}
	c.app, c.delayed, c.capped = pageSite(t, testweb.HTML(scriptShell)), pageSite(t, markdownPage), pageSite(t, markdownPage)
	c.delayed.Handle("/robots.txt", testweb.Text(fmt.Sprint("User-agent: *\nCrawl-delay: ", chaosCrawlDelay.Seconds())))
	c.submit("capped", pageURLs(c.capped, "a", 2**chaosFaults), "--site-rpm", "60", "--site-daily", strconv.Itoa(*chaosFaults))
	return c
}

func (c *chaos) send(urls ...string) {
	_, err := fmt.Fprintln(c.input, strings.Join(urls, "\n"))
	check(c.t, err)
	c.sent += len(urls)
}

// sendWave returns once the sites have been asked for a part of it.
func (c *chaos) sendWave(wave int) {
	before, urls := c.sent, pageURLs(c.delayed, strconv.Itoa(wave), 3)
	for n := before + len(urls); n < *chaosJobs*(wave+1) / *chaosFaults; n++ {
		folder := []string{"flaky", "missing", "good"}[min(c.random.IntN(50), 2)]
		urls = append(urls, string(c.sites[n%chaosSites].URL(fmt.Sprintf("/p/%s/%d", folder, n))))
	}
	c.send(urls...)
	moment := before + int(float64(len(urls))*(0.05+0.5*c.random.Float64()))
	testenv.Eventually(c.t, "the wave is under way", func() bool { return c.asked() >= moment })
}

// asked counts the URLs of the batch that have had a request.
func (c *chaos) asked() (n int) {
	for _, site := range append([]*testweb.Site{c.app, c.delayed}, c.sites...) {
		paths := map[string]bool{}
		for _, request := range site.Requests() {
			if strings.HasPrefix(request.Target, "/p/") {
				paths[request.Target] = true
			}
		}
		n += len(paths)
	}
	return n
}

func (c *chaos) killWorker() {
	i := c.random.IntN(len(c.crew))
	c.crew[i].Kill()
	c.crew[i] = c.worker("--lease", chaosLease.String())
}

func (c *chaos) freezeWorker() {
	worker := c.crew[c.random.IntN(len(c.crew))]
	worker.Signal(syscall.SIGSTOP)
	time.Sleep(chaosLease * 5 / 4)
	c.await("0", `SELECT count(*) FROM fetchmill.job WHERE state = 'running' AND lease_until < now()`)
	c.thaws = append(c.thaws, time.Now())
	worker.Signal(syscall.SIGCONT)
}

// outage may well outlast the leases.
func (c *chaos) outage() { time.Sleep(time.Duration(c.random.Int64N(int64(chaosLease * 3 / 2)))) }

func (c *chaos) killNATS() {
	c.nats.Crash()
	c.outage()
	c.nats.Start()
}

func (c *chaos) crashPostgres() {
	c.postgres.Crash()
	c.outage()
	c.postgres.Start()
	c.db.Reset()
}

// failOver gives Postgres a synchronous standby, lets it work with that for a while, and then puts the standby in its place.
func (c *chaos) failOver() {
	standby := c.postgres.StartStandby()
	c.outage()
	c.postgres.Crash()
	standby.Promote()
	c.postgres = standby
	c.toPostgres.Redirect(standby.URL)
	c.db = fleetOn(c.t, standby.URL, c.nats.URL).db
}

func (c *chaos) changeDistance() {
	roundTrip := time.Duration(c.random.IntN(4)) * 10 * time.Millisecond
	c.toPostgres.Delay(roundTrip)
	c.toNATS.Delay(roundTrip)
}

func (c *chaos) partition(link *testenv.Link) {
	heal := link.Partition()
	c.outage()
	heal()
}

// killBrowser kills every worker's browser while a page runs in one.
func (c *chaos) killBrowser() {
	c.app.Handle("/data", testweb.Hold(nil, nil))
	hits, url := c.app.Hits("/data"), pageURLs(c.app, strconv.Itoa(c.sent), 1)[0]
	c.send(url)
	testenv.Eventually(c.t, "a page runs in the browser", func() bool { return c.app.Hits("/data") > hits })
	c.app.Handle("/data", testweb.Text("Rye flour costs two crowns a sack. "))
	browsers := c.processes("cmdline")
	if len(browsers) == 0 {
		c.t.Fatal("there is no browser to kill")
	}
	for _, pid := range browsers {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have gone with its parent
	}
	c.await("true", `SELECT finished_at IS NOT NULL FROM jobs WHERE url = $1`, url)
}

// processes finds those that name this run's own folder: browsers in their cmdline, and all of ours in their environ.
func (c *chaos) processes(where string) (pids []int) {
	paths, err := filepath.Glob("/proc/[0-9]*/" + where)
	check(c.t, err)
	for _, path := range paths {
		if text, _ := os.ReadFile(path); bytes.Contains(text, []byte(c.tempDir)) {
			pid, err := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			check(c.t, err)
			pids = append(pids, pid)
		}
	}
	return pids
}

func (c *chaos) wantNothingLeft() {
	for _, worker := range c.crew {
		if worker.Exited() || worker.Stop().Code != 0 {
			c.t.Fatal("a worker died by itself, or did not stop in good order")
		}
	}
	testenv.Eventually(c.t, "no process is left", func() bool { return len(c.processes("cmdline"))+len(c.processes("environ")) == 0 })
	c.want("0", `SELECT count(*) FROM fetchmill.site_lease`)
	c.want("capped", `SELECT name FROM fetchmill.lane JOIN fetchmill.batch ON id = batch_id`)
}

func (c *chaos) wantBudgetsKept() {
	for i, site := range c.sites {
		log := c.withoutStragglers(site.PageRequests())
		if i%2 == 0 {
			wantPace(c.t, log, time.Minute/chaosRPM, chaosConcurrency)
		}
		var open []testweb.Request
		for _, request := range log {
			open = slices.DeleteFunc(open, func(r testweb.Request) bool { return r.Ended.Before(request.Arrived) })
			if open = append(open, request); len(open) > chaosConcurrency {
				c.t.Fatalf("%s had %d requests in flight at %v", request.Host, len(open), request.Arrived)
			}
		}
	}
	wantRests(c.t, c.withoutStragglers(c.delayed.PageRequests()), chaosCrawlDelay)
	if requests := len(c.capped.PageRequests()); requests == 0 || requests > *chaosFaults {
		c.t.Fatalf("%d requests under a daily budget of %d", requests, *chaosFaults)
	}
}

// withoutStragglers leaves out what a worker may have been about to send as it was frozen: a repeat, right after the thaw.
func (c *chaos) withoutStragglers(log []testweb.Request) []testweb.Request {
	hits := map[string]int{}
	for _, request := range log {
		hits[request.Target]++
	}
	return slices.DeleteFunc(log, func(r testweb.Request) bool {
		return hits[r.Target] > 1 && slices.ContainsFunc(c.thaws, func(thaw time.Time) bool {
			return r.Arrived.After(thaw) && r.Arrived.Sub(thaw) < time.Second
		})
	})
}
