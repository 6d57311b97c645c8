package worker

import (
	"context"
	"sync"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/jobs"
)

const maxCachedOrigins = 1000

// originCredentials caches the credentials of one revision of a batch, by the origin of the start URL.
type originCredentials struct {
	mu       sync.Mutex
	byOrigin map[string]frontier.Credentials
}

// fill gives options the credentials and steps that came with a start URL. A job sends the latest cookies, which its session has.
func (c *originCredentials) fill(ctx context.Context, o *jobs.Options, from *frontier.Frontier, id jobs.BatchID, start jobs.URL) error {
	c.mu.Lock()
	given, cached := c.byOrigin[start.Origin()]
	c.mu.Unlock()
	if !cached {
		var err error
		if given, err = from.CredentialsOf(ctx, id, start); err != nil {
			return err
		}
		c.put(start.Origin(), given)
	}
	o.Headers, o.Cookies, o.SignIn = given.Headers, given.Cookies, given.SignIn
	if len(given.Steps) > 0 {
		o.Steps = given.Steps
	}
	return nil
}

func (c *originCredentials) put(origin string, given frontier.Credentials) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byOrigin == nil || len(c.byOrigin) >= maxCachedOrigins {
		c.byOrigin = map[string]frontier.Credentials{}
	}
	c.byOrigin[origin] = given
}
