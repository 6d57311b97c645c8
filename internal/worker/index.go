package worker

import (
	"context"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/sleep"
)

const (
	// indexEvery is how long a stored page may wait until search finds it. Pages cost less in groups.
	indexEvery = time.Second
	// settleAfter is how long no page must have come for the index to be tidied.
	settleAfter = 2 * time.Second
	// logFaultEvery spaces the log's lines about an embeddings server that keeps failing.
	logFaultEvery = time.Minute
)

// indexPages keeps the search index up to date, apart from the writes of jobs.
func (w *worker) indexPages(ctx context.Context) {
	var embedder sync.WaitGroup
	defer embedder.Wait()
	mayEmbed := newSignal()
	embedder.Go(func() { w.embedPages(ctx, mayEmbed) })

	var quiet <-chan time.Time
	for pause := new(backoff); sleep.For(ctx, indexEvery) == nil; {
		select {
		case <-ctx.Done():
			return
		case <-quiet:
			w.logFault(ctx, "tidy the search index", w.store.Index.Settle(ctx))
			continue
		case <-w.mayIndex:
		}
		var err error
		for more := true; more && err == nil; {
			more, err = w.store.Index.IndexPages(ctx)
			mayEmbed.raise()
		}
		pause.after(ctx, w.Log, "cannot index pages for search", err)
		quiet = time.After(indexEvery + settleAfter)
	}
}

// embedPages runs by itself, so that a slow embeddings server holds up nothing else.
// After a fault, a heartbeat that finds the pause over wakes the indexer, and so this.
func (w *worker) embedPages(ctx context.Context, mayEmbed signal) {
	sender := w.store.Index.Sender(w.id)
	var loggedAt time.Time
	for embedded := true; ; {
		if embedded {
			w.logFault(ctx, "index vectors", w.store.Index.IndexVectors(ctx))
		}
		select {
		case <-ctx.Done():
			return
		case <-mayEmbed:
		}
		var err error
		if embedded, err = sender.EmbedPages(ctx); embedded {
			mayEmbed.raise()
		}
		if err != nil && time.Since(loggedAt) > logFaultEvery {
			w.logFault(ctx, "embed pages", err)
			loggedAt = time.Now()
		}
	}
}
