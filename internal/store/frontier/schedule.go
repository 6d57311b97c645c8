package frontier

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/jobs"
)

// Demand is what a worker that has jobs on a site wants of it beyond its free slots. Its times are on the database's clock.
type Demand struct {
	// Urgent asks for the site even if it is not due.
	Urgent bool
	// Jobs is how many more may wait in the worker for its slots on the site, as long as each can start within Reach.
	Jobs  int
	Reach time.Duration
	// Response is how long the site takes to answer.
	Response time.Duration
	// WindowEnd is the end of the time that the worker has booked.
	WindowEnd time.Time
	// The jobs that wait in the worker need Backlog of the site's time, from NextStart on. Stalled says that they lack it.
	NextStart time.Time
	Backlog   time.Duration
	Stalled   bool
}

// Grant is a worker's share of a site after a claim.
type Grant struct {
	// Slots is how many requests the worker may have in flight there.
	Slots int
	// Jobs is how many it has got with this claim.
	Jobs int
	// Window is zero if no time was booked.
	Window politeness.Window
	// More says that another Demand could be met.
	More bool
	// Left says that the site has plain jobs left. Due is when one of them could take a free slot, or zero if a job must end first.
	Left bool
	Due  time.Time
}

// candidate is a lane with the jobs at its head that are due.
type candidate struct {
	Lane
	due []jobs.ID
	// turn is zero until it gives a job, and then says when it last did, from 1.
	turn int
	// parked says that it has spent its daily budget.
	parked bool
}

// hasMore reports whether the lane has a due job left, or may have one behind those that it has given.
func (lane *candidate) hasMore() bool { return len(lane.due) > 0 || lane.turn > 0 && lane.Queued > 0 }

// pick is a job that a schedule has chosen.
type pick struct {
	job jobs.ID
	Permit
}

// schedule decides what one claim takes from one locked site, and charges the site. It does no I/O.
type schedule struct {
	site    *politeness.Site
	request *Request
	demand  Demand
	// lanes are in the order of their turns, calls first.
	lanes []*candidate
	// hidden has the classes that may have more lanes than were read.
	hidden map[Class]bool
	// cursor is when the next paced job would start. continued says that the worker was the last to book the site's time.
	cursor    time.Time
	continued bool
	// booking says that the site's time is to be booked up to cursor.
	booking bool
	picks   []pick
	// wantsRoom says that a job was left only for lack of room in the worker.
	wantsRoom bool
}

func newSchedule(site *politeness.Site, lanes []*candidate, request *Request) *schedule {
	s := &schedule{site: site, request: request, demand: request.Demands[site.Name], hidden: map[Class]bool{}}
	read := map[Class]int{}
	for _, lane := range lanes {
		read[lane.Class]++
		s.hidden[lane.Class] = read[lane.Class] >= FrontLanes
	}
	s.lanes = slices.SortedStableFunc(slices.Values(lanes), func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(priority(b.Class), priority(a.Class)), a.ReadyAt.Compare(b.ReadyAt))
	})

	s.continued = site.NextAt.Equal(s.demand.WindowEnd)
	s.placeCursor()
	return s
}

// placeCursor finds the first moment that is free for a paced job, and books time for the jobs that are stalled in the worker.
func (s *schedule) placeCursor() {
	site, demand := s.site, s.demand
	// The claim has yet to commit and travel, so no job can count on starting before the lead has passed.
	earliest := site.Now.Add(s.request.Lead())
	takenUntil := site.NextAt
	if s.continued {
		takenUntil = politeness.Latest(site.Now, demand.NextStart).Add(demand.Backlog)
	}
	s.cursor = politeness.Latest(earliest, takenUntil)

	isOpen := !site.BlockedUntil.After(site.Now)
	mayBook := s.continued || !s.cursor.After(s.horizon())
	if !demand.Stalled || !isOpen || !mayBook {
		return
	}
	s.booking = true
	s.cursor = politeness.Latest(s.cursor, earliest.Add(demand.Backlog))
	if !s.continued {
		s.cursor = politeness.Latest(s.cursor, site.NextAt.Add(demand.Backlog))
	}
}

func priority(class Class) int {
	if class == ClassCall {
		return 1
	}
	return 0
}

// horizon is the latest start for which a job takes a free slot.
func (s *schedule) horizon() time.Time { return s.site.Now.Add(s.request.Lookahead()) }

// seat is where a job that is taken gets its slot.
type seat int

const (
	inFreeSlot seat = iota
	// inAnySlot takes a free slot if there is one, and else waits in the worker.
	inAnySlot
	// inOwnSlot waits for a slot that the worker has, and so for its connection. Only a call takes a free one.
	inOwnSlot
)

// takeFree takes a job for a free slot, and reports whether there was one.
func (s *schedule) takeFree(room map[Class]int) bool { return s.take(room, inFreeSlot) }

// takeAhead takes a job that will wait in the worker, for one of its slots or for its moment.
func (s *schedule) takeAhead(room map[Class]int) bool {
	return s.demand.Reach > 0 && !s.site.Health.Slowed() && s.take(room, inAnySlot)
}

// take gives a job from the first lane that may have one.
func (s *schedule) take(room map[Class]int, seat seat) bool {
	site, concurrency, ahead := s.site, math.MaxInt, seat != inFreeSlot
	for i, lane := range s.lanes {
		limits := lane.Limits(site)
		if !s.isInLine(lane, limits) || len(lane.due) == 0 {
			continue
		}
		// A lane also keeps to the concurrency of those before it, or they would never find a slot.
		concurrency = min(concurrency, limits.Concurrency)
		free := site.Leased.Slots < concurrency
		usable := concurrency - (site.Leased.Slots - site.Own.Slots)
		mayWait := usable >= 1 && lane.Strikes == 0 && limits.CrawlDelay == 0
		switch {
		case ahead && !mayWait, !ahead && !free:
			return false
		case !s.canStart(limits, ahead):
		case !s.hasRoomFor(lane, room, ahead):
			s.wantsRoom = true
		default:
			room[lane.Class]--
			s.grant(lane, limits, free && (seat != inOwnSlot || lane.Class == ClassCall), usable)
			s.sendToBack(i)
			return true
		}
	}
	return false
}

// isInLine reports whether a lane's turn may come within the horizon.
func (s *schedule) isInLine(lane *candidate, limits politeness.Limits) bool {
	return lane.Active && !limits.DaySpent() && !lane.ReadyAt.After(s.horizon())
}

// hasRoomFor reports whether this claim can take another job of a lane.
func (s *schedule) hasRoomFor(lane *candidate, room map[Class]int, ahead bool) bool {
	switch {
	case room[lane.Class] <= 0:
		return false
	case lane.turn > 0 && s.hidden[lane.Class]: // a lane that was not read may be next
		return false
	case ahead && lane.Class != ClassCall:
		return s.demand.Jobs > 0
	default:
		return true
	}
}

// sendToBack moves a lane behind the others of its priority.
func (s *schedule) sendToBack(i int) {
	for ; i+1 < len(s.lanes) && priority(s.lanes[i+1].Class) == priority(s.lanes[i].Class); i++ {
		s.lanes[i], s.lanes[i+1] = s.lanes[i+1], s.lanes[i]
	}
}

// canStart reports whether a job's start is near enough for it to be claimed.
// Only the worker that booked the site's time last may book far ahead, so that a paced site stays with one worker.
func (s *schedule) canStart(limits politeness.Limits, ahead bool) bool {
	switch latest := s.horizon(); {
	case limits.OpensAt().After(latest):
		return false
	case limits.Gap == 0:
		return !limits.PacedUntil.After(latest)
	case ahead && (s.continued || s.booking):
		return !s.cursor.After(latest.Add(s.demand.Reach))
	default:
		return !s.cursor.After(latest)
	}
}

func (s *schedule) grant(lane *candidate, limits politeness.Limits, takesSlot bool, usable int) {
	site := s.site
	permit := Permit{
		NotBefore: limits.OpensAt(), Gap: limits.Gap, Concurrency: usable,
		ByMCP: limits.ByMCP, CrawlDelay: limits.CrawlDelay, ObeysDelay: limits.ObeysDelay,
		Health: site.Health, LaneHealth: lane.Health(),
	}
	if limits.Gap == 0 {
		permit.NotBefore = politeness.Latest(permit.NotBefore, limits.PacedUntil)
	} else {
		// Where the slots are the narrower limit, jobs start further apart than the gap, and need the time for that.
		interval := limits.Gap
		if s.demand.Reach > 0 {
			interval = max(interval, s.demand.Response/time.Duration(limits.Concurrency))
		}
		s.cursor = politeness.Latest(s.cursor, permit.NotBefore).Add(interval)
		s.booking = true
	}
	if lane.Class != ClassCall { // which was charged when it was admitted
		site.Charge(limits.ByMCP)
	}
	if takesSlot {
		site.Own.Slots++
		site.Leased.Slots++
	} else {
		s.demand.Jobs--
	}
	site.Own.Jobs++
	site.Leased.Jobs++
	s.picks = append(s.picks, pick{lane.due[0], permit})
	lane.due, lane.turn = lane.due[1:], len(s.picks)
	lane.Queued--
}

// close books the site's time, and parks the lanes that are done for the day. A running job may yet be refunded, so they wait for it.
func (s *schedule) close() Grant {
	grant := Grant{Slots: s.site.Own.Slots, Jobs: len(s.picks)}
	if s.booking {
		grant.Window = s.site.Book(s.cursor)
	}
	for _, lane := range s.lanes {
		limits := lane.Limits(s.site)
		lane.parked = limits.DaySpent() && s.site.Leased.Jobs == 0
		open := lane.Active && !limits.DaySpent() && limits.CrawlDelay == 0
		left := lane.hasMore() || lane.turn > 0 && s.hidden[lane.Class]
		if open && left && (len(s.picks) > 0 || s.wantsRoom) {
			grant.More = true
		}
		if lane.Class == ClassPlain && lane.Active && (lane.Queued > 0 || s.hidden[ClassPlain]) {
			grant.Left = true
		}
	}
	grant.Due = s.dueTimes()[ClassPlain]
	return grant
}

// dueTimes says for each class when its next job could take a free slot. The zero time says that it waits for a job to end.
func (s *schedule) dueTimes() map[Class]time.Time {
	due, concurrency := map[Class]time.Time{}, math.MaxInt
	if len(s.picks) == 0 { // it may have been due for a class that has no lane left
		for class := range s.request.Room {
			due[class] = time.Time{}
		}
	}
	for _, lane := range s.lanes {
		limits := lane.Limits(s.site)
		at := politeness.Latest(lane.ReadyAt, limits.OpensAt(), limits.PacedUntil)
		if s.isInLine(lane, limits) && lane.hasMore() {
			concurrency = min(concurrency, limits.Concurrency)
		}
		switch {
		case !lane.Active, lane.parked:
			at = lane.ReadyAt // it is about to move out of the way of others
		case limits.DaySpent(), s.site.Leased.Slots >= min(concurrency, limits.Concurrency):
			at = time.Time{}
		case lane.Queued == 0 && !s.hidden[lane.Class]:
			at = time.Time{}
		}
		if first := due[lane.Class]; first.IsZero() || !at.IsZero() && at.Before(first) {
			due[lane.Class] = at
		}
	}
	return due
}
