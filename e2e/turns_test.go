package e2e

import (
	"slices"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

// A worker with less room than there are sites stays with each for a turn. That must pass no budget, and leave no site out.
func TestCrowdedWorkerKeepsBudgetsAndServesAllSites(t *testing.T) {
	t.Parallel()
	const sites, each = 24, 60
	f := newFleet(t)
	var all []*testweb.Site
	var urls []string
	for range sites {
		site := pageSite(t, markdownPage)
		all, urls = append(all, site), append(urls, pageURLs(site, "a", each)...)
	}
	f.worker("--concurrency", "8")
	f.do("budget", "set", siteName(all[0]), "--site-rpm", "1200")
	f.enqueue("a", urls, "--site-concurrency", "2")

	var firsts, lasts []time.Time
	for _, site := range all {
		wantRequests(t, site, each)
		log := site.PageRequests()
		firsts, lasts = append(firsts, log[0].Arrived), append(lasts, log[each-1].Arrived)
		if site.Peak() > 2 {
			t.Errorf("%s had %d requests at once", siteName(site), site.Peak())
		}
	}
	wantPace(t, all[0].PageRequests(), 48*time.Millisecond, 2)
	if slices.MaxFunc(firsts, time.Time.Compare).After(slices.MinFunc(lasts, time.Time.Compare)) {
		t.Error("a site was done before another had begun")
	}
}
