package worker

import (
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/politeness"
)

// maxDrift is how fast two clocks are taken to drift apart at most: by one part in this many.
const maxDrift = 10_000

// clock follows the database's, on which all time is booked. The worker's own wall clock may be wrong.
type clock struct {
	mu sync.Mutex
	// At the local moment observed, the database's clock stood between earliest and latest.
	observed, earliest, latest time.Time
}

// observe takes a reading that the database made between asked and received. Each can only narrow the bounds,
// unless it contradicts them: then one of the clocks has jumped.
func (c *clock) observe(asked, reading, received time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	earliest, latest := reading, reading.Add(received.Sub(asked))
	if !c.observed.IsZero() {
		passed := received.Sub(c.observed)
		low, high := c.earliest.Add(passed-passed.Abs()/maxDrift), c.latest.Add(passed+passed.Abs()/maxDrift)
		if !low.After(latest) && !high.Before(earliest) {
			if earliest = politeness.Latest(earliest, low); high.Before(latest) {
				latest = high
			}
		}
	}
	c.observed, c.earliest, c.latest = received, earliest, latest
}

// at returns the database's time at a local moment.
func (c *clock) at(local time.Time) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.observed.IsZero() {
		return local.Round(0)
	}
	return c.earliest.Add(c.latest.Sub(c.earliest)/2 + local.Sub(c.observed))
}

// margin is the most by which at may be wrong.
func (c *clock) margin() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.latest.Sub(c.earliest) / 2
}

func (c *clock) now() time.Time { return c.at(time.Now()) }

func (c *clock) until(moment time.Time) time.Duration { return moment.Sub(c.now()) }

// estimate follows a duration that varies. It rises faster than it falls, since to be early costs less than to be late.
type estimate time.Duration

func (e *estimate) add(sample time.Duration) {
	switch change := estimate(sample) - *e; {
	case *e == 0:
		*e = change
	case change > 0:
		*e += change / 2
	default:
		*e += change / 8
	}
}
