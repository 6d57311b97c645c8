package worker

import (
	"slices"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// minHorizon makes claims worth their cost where Postgres is near, and maxHorizon bounds how stale a claim can get.
	minHorizon, maxHorizon = 50 * time.Millisecond, 5 * time.Second
	// A job that is still waiting after patienceHorizons, and after minPatience, goes back to Postgres.
	patienceHorizons, minPatience = 6, time.Second
)

// siteQueues lets the jobs that a worker holds take turns in its slots on each site, at the site's pace.
// On a site that answers quickly it asks for jobs ahead of need, so that no request waits for Postgres.
type siteQueues struct {
	clock *clock
	// mayClaim is raised when a site has a demand.
	mayClaim signal

	mu     sync.Mutex
	bySite map[jobs.Site]*siteQueue
	// claimTime and finishTime are how long those two transactions take.
	claimTime, finishTime estimate
	crowd
}

// siteQueue is a worker's part in one site.
type siteQueue struct {
	*siteQueues
	metered bool
	// slots is the worker's share of the site's concurrency, and busy how many are in use.
	slots, busy int
	waiting     []*ticket
	// running counts the jobs that have no outcome yet, and held those whose outcome is not stored yet.
	running, held int
	pacer         pacer
	timer         *time.Timer
	// stalled says that the first waiting job has a slot, but no window.
	stalled bool

	// gap is that of the latest job. response is how long a job keeps its slot; zero while that is unknown.
	gap, response time.Duration
	// more says that Postgres has further jobs to give.
	more bool
	turn turn
	// heavy counts the jobs that have had to wait for memory. To fetch ahead of them would only lengthen that wait.
	heavy int

	// health runs ahead of the stored one by the strikes that are not stored yet.
	health  politeness.Health
	strikes int
	// halted refuses all jobs until Postgres knows that the site has failed, or has asked for a pause.
	halted bool
}

func newSiteQueues(clock *clock, mayClaim signal) *siteQueues {
	return &siteQueues{clock: clock, mayClaim: mayClaim, bySite: map[jobs.Site]*siteQueue{}}
}

// horizon is how long a site's waiting jobs should last. A claim may have to let a finish pass, which holds the site's lock.
func (s *siteQueues) horizon() time.Duration {
	const tripsToFinish = 5 // for each of a claim's, until one has been timed
	finish := s.finishTime
	if finish == 0 {
		finish = tripsToFinish * s.claimTime
	}
	return min(max(2*time.Duration(s.claimTime+finish), minHorizon), maxHorizon)
}

func (s *siteQueues) timeFinish(took time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.finishTime.add(took)
}

// addDemands completes a request, of whose room at most maxWaiting jobs may be waiting. It reports whether a site has stalled.
// Only the one loop that claims calls it, so no answer to an earlier claim can arrive after it.
func (s *siteQueues) addDemands(request *frontier.Request, maxWaiting int) (stalled bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	request.Latency, request.Ahead = time.Duration(s.claimTime), maxWaiting
	request.Demands = make(map[jobs.Site]frontier.Demand, len(s.bySite))
	for _, q := range s.bySite {
		request.Ahead -= len(q.waiting)
	}
	spare := min(request.Ahead, request.Room[frontier.ClassPlain])
	request.Turn, s.openTurns = s.planTurn(request.Room[frontier.ClassPlain]), 0
	now := s.clock.now()
	for site, q := range s.bySite {
		q.halted = q.halted && q.strikes > 0
		open := q.hasOpenTurn()
		if open {
			s.openTurns++
		}
		demand := q.demand()
		demand.Urgent = q.stalled || spare > 0 && q.runsLow() || open && q.resumeTurn(&request.Turn, now)
		switch {
		case demand.Urgent:
			spare--
		case q.held == 0 && open:
			continue
		case q.held == 0:
			delete(s.bySite, site)
			continue
		}
		request.Demands[site], stalled = demand, stalled || q.stalled
	}
	return stalled
}

// accept takes in the answer to a claim, and returns a ticket for each of its jobs.
func (s *siteQueues) accept(request *frontier.Request, claimed frontier.Claimed, took time.Duration) []*ticket {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(claimed.Grants) > 0 { // else it had nothing to commit
		s.claimTime.add(took)
	}
	if request.Room[frontier.ClassPlain] > 0 {
		s.crowded, s.yield = claimed.Crowded, claimed.Yield
	}
	patience := max(minPatience, patienceHorizons*s.horizon()) + request.Lookahead()
	tickets := make([]*ticket, len(claimed.Jobs))
	for i, c := range claimed.Jobs {
		q := s.bySite[c.Site]
		if q == nil {
			q = &siteQueue{siteQueues: s, metered: !politeness.IsUnmetered(c.Site)}
			s.bySite[c.Site] = q
		}
		tickets[i] = q.issue(c, patience)
	}
	for site, grant := range claimed.Grants {
		q := s.bySite[site]
		if q == nil {
			continue
		}
		q.slots, q.more = grant.Slots, grant.More
		q.countTurn(grant, !request.Demands[site].Urgent)
		if !grant.Window.Until.IsZero() {
			q.pacer.add(grant.Window)
		} else if request.Demands[site].Stalled {
			q.refuseWaiting()
		}
		q.dispatch()
	}
	return tickets
}

// interval is the time from one start to the next.
func (q *siteQueue) interval(gap time.Duration) time.Duration {
	return max(gap, q.response/time.Duration(max(q.slots, 1)), time.Microsecond)
}

// reserveJobs is how many waiting jobs last for the horizon. A slow site needs none: a trip to Postgres is little beside its pace.
// In a crowd, sites get their jobs in turns instead.
func (q *siteQueue) reserveJobs() int {
	interval, horizon := q.interval(q.gap), q.horizon()
	if !q.metered || q.halted || q.crowded || q.heavy > 0 || q.response == 0 || interval > 2*horizon {
		return 0
	}
	return int((horizon + interval - 1) / interval)
}

func (q *siteQueue) runsLow() bool { return q.more && len(q.waiting) < q.reserveJobs() }

// demand fills the queue to twice its reserve, so that each claim brings many jobs.
func (q *siteQueue) demand() frontier.Demand {
	full := 2 * q.reserveJobs()
	d := frontier.Demand{
		Jobs: max(0, full-len(q.waiting)), Reach: time.Duration(full) * q.interval(q.gap), Response: q.response,
		WindowEnd: q.pacer.end(), NextStart: q.pacer.next, Stalled: q.stalled,
	}
	for _, t := range q.waiting {
		if t.paced() && full > 0 {
			d.Backlog += q.interval(t.Gap)
		} else if t.paced() {
			d.Backlog += t.Gap
		}
	}
	if full > 0 && q.busy >= q.slots {
		d.Backlog += q.interval(0) // until a slot is free
	}
	return d
}

// enqueue puts a ticket at the back, or an urgent one behind the others that are.
func (q *siteQueue) enqueue(t *ticket, urgent bool) {
	if q.halted && !t.asked {
		t.granted <- false
		return
	}
	place := len(q.waiting)
	if t.urgent, t.since = urgent, q.clock.now(); urgent {
		if first := slices.IndexFunc(q.waiting, func(t *ticket) bool { return !t.urgent }); first >= 0 {
			place = first
		}
	}
	q.waiting = slices.Insert(q.waiting, place, t)
}

// refuseWaiting sends the jobs that have not begun back to Postgres.
func (q *siteQueue) refuseWaiting() {
	q.waiting = slices.DeleteFunc(q.waiting, func(t *ticket) bool {
		if !t.asked {
			t.granted <- false
		}
		return !t.asked
	})
}

// dispatch gives free slots to the first jobs, each at its moment.
func (q *siteQueue) dispatch() {
	q.stalled = false
	for len(q.waiting) > 0 && q.busy < min(q.slots, q.waiting[0].Concurrency) {
		t, now := q.waiting[0], q.clock.now()
		start, booked := t.NotBefore, true
		if t.CrawlDelay > 0 {
			start = start.Add(q.clock.margin())
		}
		if t.paced() {
			start, booked = q.pacer.earliest(now, politeness.Latest(start, t.since), t.Gap)
		}
		if q.stalled = !booked; q.stalled {
			break
		}
		if start.After(now) {
			q.dispatchIn(start.Sub(now))
			break
		}
		if t.paced() {
			t.reserved = q.pacer.reserve(start, t.Gap)
		}
		q.waiting, t.holdsSlot = q.waiting[1:], true
		q.busy++
		t.granted <- true
	}
	if q.stalled || q.runsLow() {
		q.mayClaim.raise()
	}
}

func (q *siteQueue) dispatchIn(wait time.Duration) {
	if q.timer != nil {
		q.timer.Reset(wait)
		return
	}
	q.timer = time.AfterFunc(wait, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.dispatch()
	})
}
