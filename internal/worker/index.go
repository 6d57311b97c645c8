package worker

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/sleep"
)

// indexEvery is how long a stored page may wait until search finds it. Pages cost less in groups.
const indexEvery = time.Second

// indexPages keeps the search index up to date, apart from the writes of jobs.
func (w *worker) indexPages(ctx context.Context) {
	for pause := new(backoff); sleep.For(ctx, indexEvery) == nil; {
		select {
		case <-ctx.Done():
			return
		case <-w.mayIndex:
		}
		var err error
		for more := true; more && err == nil; {
			more, err = w.store.Index.IndexPages(ctx)
		}
		pause.after(ctx, w.Log, "cannot index pages for search", err)
	}
}
