package worker

import (
	"time"

	"github.com/fetchmill/fetchmill/internal/store/politeness"
)

// pacer spaces one site's requests by the worker's own timers, within the windows that the worker has booked there.
// No other worker starts a request in those, so the rate holds over the fleet, and a worker that falls behind simply runs out.
type pacer struct {
	// windows are in order, and apart from each other.
	windows []politeness.Window
	// next is the first moment at which the rate allows another request.
	next time.Time
}

// catchUp is how much of a timer's lateness the next request may make up for.
func catchUp(gap time.Duration) time.Duration { return max(gap/50, time.Millisecond) }

// overrun is how far a request's gap may reach past the end of its window.
func overrun(gap time.Duration) time.Duration { return max(gap*3/100, 3*time.Millisecond) }

func (p *pacer) add(w politeness.Window) {
	if n := len(p.windows); n > 0 && w.From.Equal(p.end()) {
		p.windows[n-1].Until = w.Until
		return
	}
	if w.From.Before(p.end()) { // a change of pace has taken that time back
		p.windows = nil
	}
	if p.windows = append(p.windows, w); w.From.Before(p.next) {
		p.next = w.From
	}
}

// end is the end of the last window, or zero.
func (p *pacer) end() time.Time {
	if len(p.windows) == 0 {
		return time.Time{}
	}
	return p.windows[len(p.windows)-1].Until
}

// earliest returns when a request may start, and false if no window has room for it. A moment in the past means now.
func (p *pacer) earliest(now, notBefore time.Time, gap time.Duration) (time.Time, bool) {
	for _, w := range p.windows {
		if start := politeness.Latest(now.Add(-catchUp(gap)), notBefore, p.next, w.From); !start.Add(gap - overrun(gap)).After(w.Until) {
			return start, true
		}
	}
	return time.Time{}, false
}

// reservation is the time that one request has taken, and what came before.
type reservation struct{ start, end, before time.Time }

func (p *pacer) reserve(start time.Time, gap time.Duration) reservation {
	for len(p.windows) > 1 && !start.Before(p.windows[1].From) {
		p.windows = p.windows[1:]
	}
	r := reservation{start, start.Add(gap), p.next}
	p.next = r.end
	return r
}

// undo frees a reservation that was not used, and reports whether it could: not if a later one has been made.
func (p *pacer) undo(r reservation) bool {
	if r.end.IsZero() || !p.next.Equal(r.end) {
		return false
	}
	p.next = r.before
	return true
}

// giveUp drops all windows, and returns what is unused of the last.
func (p *pacer) giveUp() (unused politeness.Window) {
	if n := len(p.windows); n > 0 {
		if last := p.windows[n-1]; p.next.Before(last.Until) {
			unused = politeness.Window{From: politeness.Latest(last.From, p.next), Until: last.Until}
		}
	}
	p.windows = nil
	return unused
}
