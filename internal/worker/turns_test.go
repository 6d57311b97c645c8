package worker

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestOnlyFastSitesGiveSeveralJobsAtOnce(t *testing.T) {
	for response, want := range map[time.Duration]frontier.Turn{
		0:                      {Sites: 64, Jobs: 1, Reach: turnReach},
		time.Millisecond:       {Sites: 5, Jobs: turnJobs, Reach: turnReach},
		60 * time.Millisecond:  {Sites: 17, Jobs: 4, Reach: turnReach},
		500 * time.Millisecond: {Sites: 64, Jobs: 1, Reach: turnReach},
	} {
		c := crowd{crowded: true, yield: turnJobs, meanResponse: response}
		if got := c.planTurn(64); got != want {
			t.Errorf("answers in %v: got %+v, want %+v", response, got, want)
		}
	}
}

// returnsTo counts how often a crowded worker asks for a site again that gives one job in each gap.
func returnsTo(t *testing.T, gap time.Duration) (returns int) {
	const site jobs.Site = "mill.test"
	s := newSiteQueues(new(clock), newSignal())
	ask := func() *frontier.Request {
		request := &frontier.Request{Room: map[frontier.Class]int{frontier.ClassPlain: 8}}
		s.addDemands(request, 4)
		return request
	}
	for request := ask(); returns < 100; returns++ {
		window := politeness.Window{From: time.Now(), Until: time.Now().Add(gap)}
		ticket := s.accept(request, frontier.Claimed{
			Jobs:    []*frontier.Claim{{Site: site, Permit: frontier.Permit{Gap: gap, Concurrency: 1}}},
			Grants:  map[jobs.Site]frontier.Grant{site: {Slots: 1, Jobs: 1, Window: window, Left: true, Due: window.Until}},
			Crowded: true, Yield: 1,
		}, time.Millisecond)[0]
		ticket.end(politeness.Answer{})
		ticket.stored()
		if ask().Demands[site].Urgent {
			t.Fatal("it asks before the gap has passed")
		}
		time.Sleep(gap)
		if request = ask(); !request.Demands[site].Urgent {
			break
		}
	}
	if len(s.bySite) > 0 {
		t.Error("the site is remembered after its turn")
	}
	return returns
}

func TestWorkerReturnsToAPacedSiteUntilItsTurnEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if n := returnsTo(t, 2*time.Second); n != turnJobs-1 {
			t.Errorf("it returned %d times", n)
		}
		if n := returnsTo(t, time.Hour); n != 0 {
			t.Errorf("it returned %d times after pauses of an hour", n)
		}
	})
}
