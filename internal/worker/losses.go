package worker

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/sleep"
)

// settleEvery is how long a job that has found a loss may stay parked once the verdict on its site is known.
const settleEvery = 200 * time.Millisecond

// settleLosses applies or holds what refreshes have withheld.
func (w *worker) settleLosses(ctx context.Context) {
	for pause := new(backoff); sleep.For(ctx, settleEvery) == nil; {
		select {
		case <-ctx.Done():
			return
		case <-w.maySettle:
		}
		round, err := w.store.Losses.Settle(ctx)
		pause.after(ctx, w.Log, "cannot settle the losses of a refresh", err)
		if round.Settled {
			w.mayPublish.raise()
			w.mayIndex.raise()
		}
		if round.Waiting || round.Settled || err != nil {
			w.maySettle.raise()
		}
	}
}
