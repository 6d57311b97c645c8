//go:build full

package e2e

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

type fault struct {
	name  string
	cause func()
}

func (c *chaos) faults() []fault {
	return []fault{
		{"a worker is killed", c.killWorker}, {"a worker is frozen", c.freezeWorker}, {"NATS is killed", c.killNATS},
		{"Postgres crashes", c.crashPostgres}, {"the browser is killed", c.killBrowser}, {"a standby is promoted", c.failOver},
		{"the servers move away or back", c.changeDistance}, {"the bucket's server is killed", c.killBucket},
		{"connections to Postgres go silent", c.toPostgres.Silence}, {"connections to NATS go silent", c.toNATS.Silence},
		{"Postgres is cut off", func() { c.partition(c.toPostgres) }}, {"NATS is cut off", func() { c.partition(c.toNATS) }},
	}
}

// troubleEmbedder makes the embeddings server slow, away or over its rate, in turns, for the next requests.
// It comes on top of the faults, since no job waits for that server.
func (c *chaos) troubleEmbedder(turn int) {
	const requests = 2
	troubles := []http.HandlerFunc{
		nil, testweb.Raw(""), testweb.WithHeader("Retry-After", "1", testweb.Status(http.StatusTooManyRequests)),
	}
	trouble := troubles[turn%len(troubles)]
	var seen atomic.Int32
	c.embedder.Script(func(w http.ResponseWriter, r *http.Request, _ []string) (answered bool) {
		if seen.Add(1) > requests {
			return false
		}
		c.embedTroubles.Add(1)
		if trouble == nil {
			time.Sleep(chaosLease / 2)
			return false
		}
		trouble(w, r)
		return true
	})
}

func (c *chaos) killBucket() {
	c.s3.gateway.Kill()
	c.outage()
	c.s3.startGateway()
	testenv.Eventually(c.t, "the bucket is back", func() bool {
		_, err := c.s3.read("ready/0")
		return err == nil
	})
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
	c.postgres.Destroy()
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
