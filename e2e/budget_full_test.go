//go:build full

package e2e

import (
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

// TestFullFetchesAreSpacedEvenly needs a quiet machine, and so does not run beside other tests.
func TestFullFetchesAreSpacedEvenly(t *testing.T) {
	const gap, pages = 200 * time.Millisecond, 75
	// Each answer takes more than two gaps and each worker has one slot, so it takes all three to use the budget.
	f, site := newFleet(t), pageSite(t, testweb.Delay(gap*9/4, markdownPage))
	f.workers(3, "--concurrency", "1")
	f.enqueue("a", pageURLs(site, "a", pages), "--site-rpm", "300", "--site-concurrency", "3")
	wantRequests(t, site, pages)

	log, closest := site.PageRequests(), time.Hour
	for i := range pages - 1 {
		closest = min(closest, log[i+1].Arrived.Sub(log[i].Arrived))
	}
	used := (pages - 1) * gap.Seconds() / log[pages-1].Arrived.Sub(log[0].Arrived).Seconds()
	t.Logf("the closest two fetches were %.1f%% of the gap apart, and %.1f%% of the budget was used", 100*closest.Seconds()/gap.Seconds(), 100*used)
	if closest < gap*9/10 || used < 0.9 {
		t.Fatal("want at least 90% of each")
	}
}
