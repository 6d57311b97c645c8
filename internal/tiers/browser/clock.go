package browser

import (
	"sync"
	"time"
)

// clock tells the time that a page has had. It stands still while the page waits for a permit.
// The zero value starts when it is first used.
type clock struct {
	mu             sync.Mutex
	start, stopped time.Time
	holds          int
}

func (c *clock) now() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.start.IsZero() {
		c.start = time.Now()
	}
	if c.holds > 0 {
		return c.stopped.Sub(c.start)
	}
	return time.Since(c.start)
}

// hold stops the clock until release is called.
func (c *clock) hold() (release func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.holds++; c.holds == 1 {
		c.stopped = time.Now()
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.holds--; c.holds == 0 {
			c.start = c.start.Add(time.Since(c.stopped))
		}
	}
}

// at calls f when the clock shows deadline, unless stop is called first.
func (c *clock) at(deadline time.Duration, f func()) (stop func()) {
	const minSleep = 10 * time.Millisecond
	stopped := make(chan struct{})
	go func() {
		for left := deadline - c.now(); left > 0; left = deadline - c.now() {
			select {
			case <-time.After(max(left, minSleep)):
			case <-stopped:
				return
			}
		}
		f()
	}()
	return func() { close(stopped) }
}
