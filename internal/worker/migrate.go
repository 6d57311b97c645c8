package worker

import (
	"context"
	"time"
)

// buildIndexes finishes what migrations have left for later. It returns once every index is built, by any worker.
func (w *worker) buildIndexes(ctx context.Context) {
	for {
		pending, err := w.store.DB.PendingIndexes(ctx)
		if err == nil && len(pending) == 0 {
			return
		}
		w.logFault(ctx, "list the indexes to build", err)
		for _, index := range pending {
			w.logFault(ctx, "build the index "+index.Name, w.store.DB.BuildIndex(ctx, index))
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Minute):
		}
	}
}
