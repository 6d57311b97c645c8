package frontier_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/jobs"
)

// crowd returns so many URLs on each of some sites.
func crowd(sites, each int) (urls []jobs.URL) {
	for i := range sites {
		urls = append(urls, storetest.URLs(fmt.Sprintf("http://mill%d.test", i), each)...)
	}
	return urls
}

// claimTurns visits two sites for up to eight jobs each.
func (r rig) claimTurns() frontier.Claimed {
	r.T.Helper()
	claimed, err := r.Frontier.Claim(r.T.Context(), frontier.Request{
		Worker: uuid.New(), Lease: time.Hour, Room: map[frontier.Class]int{frontier.ClassPlain: 16},
		Turn: frontier.Turn{Sites: 2, Jobs: 8, Reach: time.Second},
	})
	r.Check(err)
	return claimed
}

func TestTurnGivesWhatTheBudgetAllowsSoon(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		budget jobs.Budget
		setUp  string
		want   int
	}{
		"no rate":      {budget: slots(4), want: 8},
		"one slot":     {budget: slots(1), want: 8},
		"a high rate":  {budget: jobs.Budget{SiteConcurrency: 4, SiteRPM: 150}, want: 3},
		"a low rate":   {budget: jobs.Budget{SiteConcurrency: 4, SiteRPM: 30}, want: 1},
		"a day's end":  {budget: jobs.Budget{SiteConcurrency: 4, SiteDaily: 5}, want: 5},
		"Crawl-delay":  {budget: slots(4), setUp: `UPDATE fetchmill.site SET crawl_delay = '1 ms'`, want: 1},
		"failing site": {budget: slots(4), setUp: `UPDATE fetchmill.site SET strikes = 8`, want: 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.queue("a", c.budget, crowd(3, 20)...)
			if c.setUp != "" {
				r.Want("", c.setUp)
			}
			claimed := r.claimTurns()
			if len(claimed.Grants) != 2 || !claimed.Crowded || claimed.Yield != c.want {
				t.Errorf("it visited %d sites; crowded is %v, and the yield %d", len(claimed.Grants), claimed.Crowded, claimed.Yield)
			}
			for site, grant := range claimed.Grants {
				if !grant.Left {
					t.Errorf("%s is said to have no jobs left", site)
				}
				if grant.Jobs != c.want || grant.Slots != 1 {
					t.Errorf("%s gave %d jobs in %d slots, want %d in one", site, grant.Jobs, grant.Slots, c.want)
				}
			}
		})
	}
}

func TestEverySiteAndBatchGetsItsTurn(t *testing.T) {
	t.Parallel()
	r, served := newRig(t), map[string]int{}
	r.queue("a", slots(4), crowd(6, 20)...)
	r.queue("b", slots(4), crowd(6, 20)...)
	for range 3 {
		for _, c := range r.claimTurns().Jobs {
			served[fmt.Sprint(c.Site, c.Batch)]++
		}
	}
	if counts := slices.Collect(maps.Values(served)); !slices.Equal(counts, slices.Repeat([]int{4}, 12)) {
		t.Errorf("one round gave %v", served)
	}
}

func TestGrantSaysWhenToComeBack(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.queue("a", jobs.Budget{SiteConcurrency: 2, SiteRPM: 1}, crowd(1, 2)...)
	r.queue("a", jobs.Budget{SiteConcurrency: 2, SiteRPM: 1}, origin+"/")
	grants := r.claimTurns().Grants
	if paced := grants["mill0.test"]; !paced.Left || !paced.Due.Equal(paced.Window.Until) || grants["mill.test"].Left {
		t.Errorf("got %+v", grants)
	}
}

func TestSiteWithNoCrowdGetsAllItsSlots(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.queue("a", slots(4), crowd(1, 20)...)
	if claimed := r.claimTurns(); claimed.Crowded || claimed.Grants["mill0.test"].Slots != 4 {
		t.Errorf("crowded is %v, with %+v", claimed.Crowded, claimed.Grants)
	}
}

func TestShortListGoesToTheHeadOfALongLine(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.queue("long", slots(1), crowd(5, 1)...)
	r.Want("", `UPDATE fetchmill.site_due SET due_at = due_at - interval '1 minute'`)
	r.queue("short", slots(1), "http://first.test/")
	r.queue("next", slots(1), "http://second.test/")
	if site := r.wantClaim(1, 1)[0].Site; site != "first.test" {
		t.Errorf("%s came first", site)
	}
	if site := r.wantClaim(1, 1)[0].Site; site == "second.test" {
		t.Error("a second list has passed the line too")
	}
}
