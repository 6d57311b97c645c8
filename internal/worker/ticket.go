package worker

import (
	"context"
	"slices"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
)

// Below finestGap, a request that is late for its moment cannot be told from jitter, unless it is by more than grossDelay.
const finestGap, grossDelay = 20 * time.Millisecond, 250 * time.Millisecond

// A job goes back to Postgres if an extra request has not had its turn after this time and so many gaps.
const maxExtraWait, maxExtraGaps = 30 * time.Second, 8

// ticket is one job's place in its site's queue, from its claim until its outcome is stored. The queues' lock guards it.
type ticket struct {
	frontier.Permit
	queue    *siteQueue
	patience time.Duration
	// granted answers each wait: true with a slot, false if the job is to go back to Postgres.
	granted chan bool
	// pending says that the job has yet to read that answer.
	pending bool
	urgent  bool
	since   time.Time

	holdsSlot bool
	reserved  reservation
	// asked says that the job's first request has gone out. Later ones need a slot, but no budget.
	asked bool
	// extra says that the next one is no hop of the first, and so keeps to the pace too.
	extra bool
	// usedAt is when the job began to use its slot, and answeredAt when it last gave one up.
	usedAt, answeredAt time.Time
	// struck says that its answer is a strike which Postgres has yet to learn of, and heavy that it waits for memory.
	struck, heavy bool
}

func (q *siteQueue) issue(c *frontier.Claim, patience time.Duration) *ticket {
	t := &ticket{Permit: c.Permit, queue: q, patience: patience, granted: make(chan bool, 1)}
	q.running++
	q.held++
	if q.strikes == 0 {
		q.health = c.Health
	}
	if c.Class != frontier.ClassCall {
		q.gap = c.Gap
	}
	if !c.NeedsIsolation() { // which has a longer wait before it
		t.pending = true
		q.enqueue(t, c.Class == frontier.ClassCall)
	}
	return t
}

func (t *ticket) paced() bool { return t.Gap > 0 && (!t.asked || t.extra) }

// paceNext makes the job's next request wait for a moment of its own.
func (t *ticket) paceNext() {
	t.queue.mu.Lock()
	defer t.queue.mu.Unlock()
	t.leave()
	t.extra = true
}

// awaitSlot returns once the job has a slot and, before its first request, once its moment has come.
// Until that request it gives up if stop is closed, or if the wait grows long.
func (t *ticket) awaitSlot(ctx context.Context, stop <-chan struct{}) error {
	if !t.join() {
		return nil
	}
	if t.asked {
		stop = nil
	}
	tooSlow := false
	select {
	case granted := <-t.granted:
		if granted {
			return nil
		}
	case <-t.impatience():
		tooSlow = true
	case <-stop:
	case <-ctx.Done():
	}
	t.giveUp(tooSlow)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return &postponed{}
}

// join puts the job in line unless it is there already, and reports whether it has an answer to wait for.
func (t *ticket) join() bool {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case t.pending:
		t.pending = false
	case t.holdsSlot:
		return false
	default:
		q.enqueue(t, true)
		q.dispatch()
	}
	return true
}

// impatience fires when the job has waited too long. It is nil for a later hop of a request, which waits as long as it takes.
// Only the job's own goroutine writes what this reads.
func (t *ticket) impatience() <-chan time.Time {
	switch {
	case t.extra: // it has booked no time ahead, so other jobs may come first
		return time.After(maxExtraWait + maxExtraGaps*t.Gap)
	case t.asked:
		return nil
	default:
		return time.After(t.patience)
	}
}

// giveUp ends a wait that has brought no slot.
func (t *ticket) giveUp(tooSlow bool) {
	t.queue.mu.Lock()
	defer t.queue.mu.Unlock()
	if tooSlow {
		t.queue.response = 0 // claim no more ahead until the site answers again
		t.queue.addResponse(t.patience)
	}
	t.leave()
}

// awaitStart returns when a request may go out. If the job has let its moment pass, as over robots.txt, it waits for another.
func (t *ticket) awaitStart(ctx context.Context, stop <-chan struct{}, mayBegin func() bool) error {
	for {
		if err := t.awaitSlot(ctx, stop); err != nil {
			return err
		}
		if !t.asked && !mayBegin() {
			return &postponed{}
		}
		if t.start() {
			return nil
		}
	}
}

func (t *ticket) start() bool {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	now := q.clock.now()
	halted := q.halted && !t.asked
	if halted || t.paced() && !t.confirmMoment(now) {
		t.leave()
		return false
	}
	t.asked, t.extra = true, false
	t.reserved = reservation{}
	if t.usedAt.IsZero() {
		t.usedAt = now
	}
	return true
}

// confirmMoment moves the job's reservation to the present, so that the next request keeps its distance.
func (t *ticket) confirmMoment(now time.Time) bool {
	pacer, reserved := &t.queue.pacer, t.reserved
	t.reserved = reservation{}
	if !pacer.undo(reserved) { // a later moment has been given out since
		return t.Gap < finestGap && now.Sub(reserved.start) < grossDelay
	}
	start, booked := pacer.earliest(now, reserved.start, t.Gap)
	if !booked || start.After(now.Add(catchUp(t.Gap))) {
		return false
	}
	pacer.reserve(start, t.Gap)
	return true
}

// releaseSlot passes the slot on, as the site has answered.
func (t *ticket) releaseSlot() {
	t.queue.mu.Lock()
	defer t.queue.mu.Unlock()
	t.leave()
}

// markHeavy says that the job has to wait for memory.
func (t *ticket) markHeavy() {
	t.queue.mu.Lock()
	defer t.queue.mu.Unlock()
	if !t.heavy {
		t.heavy = true
		t.queue.heavy++
	}
}

// leave gives up the job's slot or its place, and a moment that it has not used.
func (t *ticket) leave() {
	q := t.queue
	q.waiting = slices.DeleteFunc(q.waiting, func(other *ticket) bool { return other == t })
	select {
	case <-t.granted:
	default:
	}
	q.pacer.undo(t.reserved)
	if t.holdsSlot {
		q.busy--
		if t.asked {
			t.answeredAt = q.clock.now()
		}
	}
	if !t.usedAt.IsZero() {
		q.noteResponse(t.answeredAt.Sub(t.usedAt))
	}
	t.pending, t.holdsSlot = false, false
	t.reserved, t.usedAt = reservation{}, time.Time{}
	q.dispatch()
}

// noteResponse keeps a moving average of how long the site takes to answer.
func (q *siteQueue) noteResponse(took time.Duration) {
	took = max(took, time.Microsecond) // zero means that it is not known
	if q.response == 0 {
		q.response = took
	}
	q.response += (took - q.response) / 4
	q.addResponse(took)
}

// end returns what the job has to report to its site. The answer counts only if the job has asked.
func (t *ticket) end(answer politeness.Answer) (report politeness.Report) {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case !t.asked || !q.metered:
	case answer.Proxied: // Postgres has its lane's health, and decides anew on each job that waits here
		q.refuseWaiting()
	default:
		q.health, _ = q.health.After(answer, q.clock.now(), false)
		t.struck = answer.Strike
		if t.struck {
			q.strikes++
		}
		if answer.RetryAfter > 0 || q.health.Slowed() {
			q.halted = true
			q.refuseWaiting()
		}
	}
	t.leave()
	if t.asked {
		// Crawl-delay counts from here, perhaps on another worker's reading of the clock, so each adds its margin.
		report.Answer, report.AnsweredAt = &answer, t.answeredAt.Add(q.clock.margin())
	}
	q.running--
	if q.running == 0 {
		report.Unused = q.pacer.giveUp()
	}
	return report
}

// stored says that Postgres has the job's outcome.
func (t *ticket) stored() {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.held--
	if t.struck {
		q.strikes--
	}
	if t.heavy {
		q.heavy--
	}
}
