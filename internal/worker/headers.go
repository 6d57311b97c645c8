package worker

import (
	"context"
	"sync"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
)

const maxCachedOrigins = 1000

// originHeaders caches the headers of one revision of a batch, by the origin of the start URL.
type originHeaders struct {
	mu       sync.Mutex
	byOrigin map[string][]jobs.Header
}

func (c *originHeaders) of(ctx context.Context, stored *frontier.Frontier, batch jobs.BatchID, origin string) ([]jobs.Header, error) {
	c.mu.Lock()
	headers, cached := c.byOrigin[origin]
	c.mu.Unlock()
	if cached {
		return headers, nil
	}
	headers, err := stored.HeadersOf(ctx, batch, origin)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byOrigin == nil || len(c.byOrigin) >= maxCachedOrigins {
		c.byOrigin = map[string][]jobs.Header{}
	}
	c.byOrigin[origin] = headers
	return headers, nil
}
