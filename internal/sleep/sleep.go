// Package sleep pauses a goroutine in a way that its context can interrupt.
package sleep

import (
	"context"
	"time"
)

// For returns nil after d, or the cause of the context's end if that comes first.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
