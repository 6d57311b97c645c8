package worker

import (
	"time"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
)

const (
	// turnJobs is the length of a site's turn while more sites are due than the worker can serve. A fast site gives those jobs
	// in one claim. To any other the worker returns as soon as its budget allows, so all get the same share, over one connection.
	turnJobs = 16
	// turnReach is how long the last job of such a claim should have to wait in the worker.
	turnReach = 250 * time.Millisecond
	// maxOpenTurns keeps the sites that a worker stays with within its pool of connections.
	maxOpenTurns = 1280
	// maxTurnPause ends the turn of a site that has nothing to give for so long.
	maxTurnPause = 5 * time.Minute
)

// crowd is what a worker has learned of the sites that wait for it.
type crowd struct {
	// crowded says that the last claim left sites waiting for room.
	crowded bool
	// yield is how many jobs a site has lately had to give at once.
	yield int
	// meanResponse is over all sites, or zero while none has answered.
	meanResponse time.Duration
	// openTurns counts the sites to which the worker is to return.
	openTurns int
}

// turn is the rest of a site's turn.
type turn struct {
	jobsLeft int
	// asked says that a claim has asked for it, and has brought no grant.
	asked bool
	// resumesAt is on the database's clock.
	resumesAt time.Time
}

func (c *crowd) addResponse(took time.Duration) {
	if c.meanResponse == 0 {
		c.meanResponse = took
	}
	c.meanResponse += (took - c.meanResponse) / 32
}

// planTurn asks each site for as many jobs as one slot gets through within turnReach. Where sites are slow that is one,
// so that no job takes up room by waiting.
func (c *crowd) planTurn(room int) frontier.Turn {
	plan := frontier.Turn{Jobs: 1, Reach: turnReach}
	if c.meanResponse > 0 {
		plan.Jobs = min(max(int(turnReach/c.meanResponse), 1), turnJobs)
	}
	if c.crowded {
		plan.Sites = min(room, room/min(c.yield, plan.Jobs)+1)
	}
	return plan
}

// hasOpenTurn reports whether the worker is to return to the site.
func (q *siteQueue) hasOpenTurn() bool { return q.crowded && q.turn.jobsLeft > 0 && !q.turn.asked }

// resumeTurn counts the site into a plan if its time has come, and reports whether it did. It leaves a place for a new site.
func (q *siteQueue) resumeTurn(plan *frontier.Turn, now time.Time) bool {
	if q.held > 0 || q.turn.resumesAt.After(now) || plan.Returning >= max(plan.Sites-1, min(plan.Sites, 1)) {
		return false
	}
	plan.Returning++
	q.turn.asked = true
	return true
}

// countTurn takes a grant's jobs off the site's turn. Only a site that came from the line begins one, and not one that was asked for.
func (q *siteQueue) countTurn(grant frontier.Grant, fromLine bool) {
	left := q.turn.jobsLeft
	if left <= 0 && fromLine && q.openTurns < maxOpenTurns {
		left = turnJobs
	}
	heldByOthers := grant.Jobs == 0 && grant.Due.IsZero() && q.held == 0
	if !grant.Left || heldByOthers || q.clock.until(grant.Due) > maxTurnPause {
		left = 0
	}
	q.turn = turn{jobsLeft: left - grant.Jobs, resumesAt: grant.Due}
}
