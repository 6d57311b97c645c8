//go:build full

package e2e

import (
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

var (
	chaosJobs   = flag.Int("chaos.jobs", 3000, "jobs of the chaos run")
	chaosFaults = flag.Int("chaos.faults", 12, "faults of the chaos run")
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
	s3       s3Server
	embedder *testweb.Embedder
	// embedTroubles counts the requests for vectors that were delayed, dropped or refused.
	embedTroubles atomic.Int32
	deleter       *deleter
	// All of fetchmill's processes reach the servers through these.
	toPostgres, toNATS *testenv.Link
	crew               []*testenv.Process
	// tempDir is that of all workers, by which their browsers are found.
	tempDir string
	// input feeds the one enqueue, which so lives through every fault.
	input *os.File
	// sent counts its URLs, and asked those that have had a request. Both leave out the doomed ones.
	sent  int
	asked atomic.Int64

	sites                []*testweb.Site
	app, delayed, capped *testweb.Site
	thaws                []time.Time
}

// TestFullChaos feeds one batch in waves, and breaks something in the middle of each.
// Meanwhile pages are deleted and embedded, and two consumers follow the feed.
func TestFullChaos(t *testing.T) {
	c := newChaos(t)
	output, input, err := os.Pipe()
	check(t, err)
	defer output.Close()
	piped := c.Command
	c.input, piped.Stdin = input, output
	enqueue := piped.Start(t, "enqueue", "--json", "--batch", "chaos", "--retry-wait", "100ms",
		"--site-rpm", "0", "--site-concurrency", strconv.Itoa(chaosConcurrency), "-")
	consumers := []*consumer{c.follow(""), c.follow("chaos")}

	faults := c.faults()
	for wave := range *chaosFaults {
		if wave%len(faults) == 0 {
			c.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
		}
		if wave%3 == 0 {
			c.troubleEmbedder(wave / 3)
		}
		c.sendWave(wave)
		next := faults[wave%len(faults)]
		t.Logf("fault %d, with %d of %d URLs asked for: %s", wave+1, c.asked.Load(), c.sent, next.name)
		next.cause()
	}
	c.toPostgres.Delay(0)
	deleted := c.finishDeletes()
	check(t, input.Close())

	c.awaitNone("open jobs", func() int { return c.count(`SELECT queued + running FROM batches WHERE name = 'chaos'`) })
	summary := c.summary(enqueue)
	if int(summary.Input) != c.sent+len(deleted) || int(summary.Done+summary.Failed) != c.sent {
		t.Fatalf("%d URLs were to stay and %d to go, and enqueue ended with %+v", c.sent, len(deleted), summary)
	}
	c.await("0", `SELECT count(*) FROM jobs WHERE batch = 'capped' AND state = 'running'`)
	c.exec(`ANALYZE`) // each crash has reset the counts by which Postgres would know to
	c.wantOutcomesOfTheOrigins()
	c.wantVectors()
	c.stopWorkers()
	for _, consumer := range consumers {
		c.wantExactCopy(consumer)
	}
	c.wantNoTraceOfDeleted()
	c.wantBucketExact()
	c.wantNothingLeft()
	c.wantEvents(deleted...)
	c.wantBudgetsKept()
	t.Logf("seed %d: %d jobs, %d done and %d deleted, in %.0f s; %d were taken back from a worker",
		*chaosSeed, summary.Input, summary.Done, len(deleted), summary.Seconds,
		c.count(`SELECT count(*) FROM fetchmill.job WHERE crashes > 0`))
}

func newChaos(t *testing.T) *chaos {
	c := &chaos{random: rand.New(rand.NewPCG(*chaosSeed, 0)), s3: startS3(t).under(t, "chaos/"), tempDir: testenv.Dir(t)}
	c.postgres, c.nats, c.embedder = testenv.StartPostgres(t), testenv.StartNATS(t), testweb.NewEmbedder(t)
	c.toPostgres, c.toNATS = testenv.LinkTo(t, c.postgres.URL), testenv.LinkTo(t, c.nats.URL)
	c.fleet = fleetOn(t, c.postgres.URL, c.nats.URL)
	c.Command = testenv.Cluster(c.toPostgres.URL, c.toNATS.URL)
	c.Env = append(append(c.Env, s3Environment...), "TMPDIR="+c.tempDir)
	c.deleter = c.startDeleter()
	c.s3.awaitBucket()
	c.crew = c.workers(3, "--lease", chaosLease.String(),
		"--bodies", "s3://corpus/chaos", "--bodies-endpoint", c.s3.url, "--embed-url", c.embedder.URL, "--embed-model", "small")

	var refused sync.Map
	flaky := func(w http.ResponseWriter, r *http.Request) {
		if _, before := refused.LoadOrStore(r.Host+r.URL.Path, true); before {
			markdownPage(w, r)
		} else {
			testweb.Status(http.StatusServiceUnavailable)(w, r)
		}
	}
	for i := range chaosSites {
		site := pageSite(t, c.counted(unhurried(markdownPage)))
		site.Handle("/p/flaky/*", c.counted(flaky))
		site.Handle("/p/missing/*", c.counted(http.NotFound))
		site.Handle("/p/doomed/*", unhurried(doomedPage))
		c.sites = append(c.sites, site)
		if i%2 == 0 {
			c.do("budget", "set", siteName(site), "--site-rpm", strconv.Itoa(chaosRPM))
		}
	}
	c.app, c.delayed = pageSite(t, c.counted(testweb.HTML(scriptShell))), pageSite(t, c.counted(markdownPage))
	c.capped = pageSite(t, markdownPage)
	c.delayed.Handle("/robots.txt", testweb.Text(fmt.Sprint("User-agent: *\nCrawl-delay: ", chaosCrawlDelay.Seconds())))
	c.submit("capped", pageURLs(c.capped, "a", 2**chaosFaults), "--site-rpm", "60", "--site-daily", strconv.Itoa(*chaosFaults))
	return c
}

func (c *chaos) send(urls ...string) {
	_, err := fmt.Fprintln(c.input, strings.Join(urls, "\n"))
	check(c.t, err)
	c.sent += len(slices.DeleteFunc(slices.Clone(urls), isDoomed))
}

// sendWave returns once the sites have been asked for a part of it.
func (c *chaos) sendWave(wave int) {
	before, urls := c.sent, pageURLs(c.delayed, strconv.Itoa(wave), 3)
	for n := before + len(c.deleter.doomed) + len(urls); n < *chaosJobs*(wave+1) / *chaosFaults; n++ {
		folder := []string{"flaky", "missing", "doomed", "good"}[min(c.random.IntN(50), 3)]
		urls = append(urls, string(c.sites[n%chaosSites].URL(fmt.Sprintf("/p/%s/%d", folder, n))))
	}
	c.send(urls...)
	moment := before + int(float64(c.sent-before)*(0.05+0.5*c.random.Float64()))
	c.awaitNone("requests before the next fault", func() int { return moment - int(c.asked.Load()) })
	c.doom(urls)
}

// counted adds each URL that a handler is asked for to asked, once.
func (c *chaos) counted(handler http.HandlerFunc) http.HandlerFunc {
	var seen sync.Map
	return func(w http.ResponseWriter, r *http.Request) {
		if _, before := seen.LoadOrStore(r.URL.Path, true); !before {
			c.asked.Add(1)
		}
		handler(w, r)
	}
}

// unhurried answers after up to 200 ms, which depend on the path.
func unhurried(handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		testweb.Delay(time.Duration(crc32.ChecksumIEEE([]byte(r.URL.Path))%200)*time.Millisecond, handler)(w, r)
	}
}

// awaitNone waits for as long as what is left keeps falling, and so suits a run of any size.
func (c *chaos) awaitNone(what string, left func() int) {
	c.t.Helper()
	for least := left(); least > 0; {
		before := least
		testenv.Eventually(c.t, fmt.Sprintf("fewer than %d %s", before, what), func() bool {
			time.Sleep(50 * time.Millisecond) // or the asking would slow the work
			least = left()
			return least < before
		})
	}
}
