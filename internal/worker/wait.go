package worker

import (
	"context"
	"log/slog"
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
