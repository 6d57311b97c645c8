package worker

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/sleep"
)

// buildIndexes finishes what migrations have left for later. It returns once every index is built, by any worker.
func (w *worker) buildIndexes(ctx context.Context) {
	for err := w.store.DB.BuildIndexes(ctx); err != nil; err = w.store.DB.BuildIndexes(ctx) {
		if w.logFault(ctx, "build an index", err); sleep.For(ctx, time.Minute) != nil {
			return
		}
	}
}
