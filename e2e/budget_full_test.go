//go:build full

package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestFullDeadSiteEndsWithFewRequests(t *testing.T) { testDeadSites(t, 10_000) }

// TestFullFetchesAreSpacedEvenly needs a quiet machine, and so does not run beside other tests.
func TestFullFetchesAreSpacedEvenly(t *testing.T) {
	f := newFleet(t)
	f.workers(3, "--concurrency", "1")
	for _, gap := range []time.Duration{500 * time.Millisecond, 100 * time.Millisecond} {
		// Each answer takes two gaps and each worker has one slot, so it takes all three to use the budget.
		site, pages := pageSite(t, testweb.Delay(2*gap, markdownPage)), int(8*time.Second/gap)
		f.enqueue(gap.String(), pageURLs(site, "a", pages), "--site-rpm", fmt.Sprint(60/gap.Seconds()), "--site-concurrency", "3")
		wantRequests(t, site, pages)

		log, closest := site.PageRequests(), time.Hour
		for i := range pages - 1 {
			closest = min(closest, log[i+1].Arrived.Sub(log[i].Arrived))
		}
		used := float64(pages-1) * gap.Seconds() / log[pages-1].Arrived.Sub(log[0].Arrived).Seconds()
		t.Logf("gap %v: the closest two fetches were %.1f%% of it apart, and %.1f%% of the budget was used", gap, 100*closest.Seconds()/gap.Seconds(), 100*used)
		if closest < gap*9/10 || used < 0.9 {
			t.Error("want at least 90% of each")
		}
	}
}
