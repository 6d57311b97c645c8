package worker

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/sleep"
)

// signal wakes one loop. Many raises before it looks count as one.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// backoff paces a loop through an outage, and keeps it from filling the log.
type backoff struct {
	wait     time.Duration
	loggedAt time.Time
}

// after pauses if a try has failed.
func (b *backoff) after(ctx context.Context, log *slog.Logger, message string, err error) {
	if err == nil || ctx.Err() != nil {
		b.wait = 0
		return
	}
	if time.Since(b.loggedAt) > 10*time.Second {
		b.loggedAt = time.Now()
		log.Warn(message, "error", err)
	}
	b.wait = min(2*b.wait+25*time.Millisecond, time.Second)
	_ = sleep.For(ctx, b.wait) // the caller's loop sees the end of ctx
}

// clock follows the database's, on which all slots are booked.
type clock struct {
	mu    sync.Mutex
	ahead time.Duration
}

// observe takes a reading that the database made between asked and now, and corrects no more than that proves.
func (c *clock) observe(asked, reading time.Time) {
	atLeast, atMost := time.Until(reading), reading.Sub(asked)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ahead = min(max(c.ahead, atLeast), atMost)
}

func (c *clock) until(moment time.Time) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Until(moment) - c.ahead
}
