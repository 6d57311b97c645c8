//go:build full

package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// TestFullPromisesHoldAtADistance runs the tests of budgets, fairness and faults again, with the servers 30 ms away.
func TestFullPromisesHoldAtADistance(t *testing.T) {
	var names []string
	for _, file := range []string{"budget_test.go", "budget_health_test.go", "fairness_test.go", "fault_test.go"} {
		source, err := os.ReadFile(file)
		check(t, err)
		for _, rest := range strings.Split(string(source), "\nfunc Test")[1:] {
			name, _, _ := strings.Cut(rest, "(")
			names = append(names, name)
		}
	}
	output, err := exec.CommandContext(t.Context(), os.Args[0], "-distance=30ms", "-test.run=^Test("+strings.Join(names, "|")+")$").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// siteLog crawls one site, and returns its log from the moment at which the worker has found its stride.
func (f *fleet) siteLog(response time.Duration, pages int, flags ...string) []testweb.Request {
	site := pageSite(f.t, testweb.Delay(response, markdownPage))
	f.enqueue(siteName(site), pageURLs(site, "a", pages), flags...)
	wantRequests(f.t, site, pages)
	return site.PageRequests()[pages/10:]
}

func span(log []testweb.Request) time.Duration { return log[len(log)-1].Arrived.Sub(log[0].Arrived) }

// BenchmarkDistance measures at the origin how much of a budget two workers use, with Postgres near, far, or slow to commit.
// The first tenth of each crawl is left out.
func BenchmarkDistance(b *testing.B) {
	far := func(b *testing.B) *fleet {
		return fleetAt(b, 30*time.Millisecond, testenv.Database(b), testenv.NATS(b))
	}
	slowCommit := func(b *testing.B) *fleet {
		f := fleetOn(b, testenv.StartPostgres(b).URL, testenv.NATS(b))
		f.exec(`ALTER SYSTEM SET commit_delay = 50000`)
		f.exec(`ALTER SYSTEM SET commit_siblings = 0`)
		f.exec(`SELECT pg_reload_conf()`)
		return f
	}
	paced := func(b *testing.B, f *fleet) {
		const gap = time.Minute / 480
		log, closest := f.siteLog(20*time.Millisecond, 200, "--site-rpm", "480"), time.Hour
		for i := range len(log) - 1 {
			closest = min(closest, log[i+1].Arrived.Sub(log[i].Arrived))
		}
		b.ReportMetric(100*float64(len(log)-1)*gap.Seconds()/span(log).Seconds(), "%budget")
		b.ReportMetric(100*closest.Seconds()/gap.Seconds(), "%closest-gap")
	}
	unpaced := func(b *testing.B, f *fleet) {
		log := f.siteLog(20*time.Millisecond, 1500, "--site-concurrency", "8")
		b.ReportMetric(float64(len(log)-1)/span(log).Seconds(), "pages/s")
	}
	busy := func(b *testing.B, f *fleet) {
		log := f.siteLog(20*time.Millisecond, 1000, "--site-concurrency", "2")
		var inFlight time.Duration
		for _, request := range log[:len(log)-1] {
			inFlight += request.Ended.Sub(request.Arrived)
		}
		b.ReportMetric(100*inFlight.Seconds()/(2*span(log).Seconds()), "%busy")
	}
	for _, c := range []struct {
		name    string
		fleet   func(*testing.B) *fleet
		measure func(*testing.B, *fleet)
	}{
		{"far/paced", far, paced}, {"slow-commit/paced", slowCommit, paced}, {"far/unpaced", far, unpaced},
		{"near/slots", func(b *testing.B) *fleet { return newFleet(b) }, busy},
	} {
		b.Run(c.name, func(b *testing.B) {
			f := c.fleet(b)
			f.workers(2)
			c.measure(b, f)
			b.ReportMetric(0, "ns/op")
		})
	}
}
