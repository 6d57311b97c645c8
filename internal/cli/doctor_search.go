package cli

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/store"
)

// checkTime bounds a check that may meet a lock, or a server that hangs.
const checkTime = 20 * time.Second

// search speaks of the index only if many pages wait for it.
func (c *checkup) search(ctx context.Context, db *store.Store) {
	ctx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	switch waiting, rebuilding, err := db.Index.Unindexed(ctx); {
	case err != nil:
		c.report("search", warned, "the index cannot be read: %v", err)
	case waiting > 0 && rebuilding:
		c.report("search", warned, "the index is built anew, as after an upgrade of fetchmill or of Postgres and its stemmers; "+
			"matches may be missing until a worker has indexed %s more", count(waiting, "page"))
	case waiting > 200:
		c.report("search", warned, "matches may be missing until a worker has indexed %s", count(waiting, "page"))
	}
}

// embeddings asks the server for one vector, with the flags that doctor was given, and records nothing.
func (c *checkup) embeddings(ctx context.Context, db *store.Store) {
	ctx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	recorded, err := db.Index.Embedding(ctx)
	tried := recorded.Embedder
	if err == nil {
		tried, err = c.embed.Over(tried)
	}
	if err == nil && tried.URL == "" {
		return
	}
	var dimensions int
	if err == nil {
		dimensions, err = tried.Probe(ctx)
	}
	if err == nil && tried.Model == recorded.Model {
		err = tried.CheckDimensions(recorded.Dimensions, dimensions)
	}
	switch {
	case err != nil:
		c.report("embedding", failed, "%s", printable(err.Error()))
	case tried.Model != recorded.Model:
		c.report("embedding", warned, "%s works, but is not used until worker, enqueue, mcp or api is given these flags", tried.Server)
	case recorded.Fault != "":
		c.report("embedding", warned, "%s", printable(statusOf(recorded).String()))
	default:
		c.report("embedding", passed, "%s answers; %s", tried.Server, statusOf(recorded))
	}
}
