package worker

import (
	"context"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/robots"
	"github.com/fetchmill/fetchmill/internal/sleep"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
)

const (
	// robotsLife is the longest that RFC 9309 lets a copy be used.
	robotsLife = 24 * time.Hour
	// The cache is emptied past robotsCacheBytes; each entry counts its file and robotsEntryBytes.
	robotsCacheBytes, robotsEntryBytes = 16 << 20, 512
)

// robotsCache spares Postgres a query for each job.
type robotsCache struct {
	mu       sync.Mutex
	byOrigin map[string]cachedRobots
	bytes    int
}

type cachedRobots struct {
	rules            *robots.Rules
	fetchedAt, until time.Time
}

func (c *robotsCache) get(origin string, notBefore *time.Time) *robots.Rules {
	c.mu.Lock()
	defer c.mu.Unlock()
	cached := c.byOrigin[origin]
	if time.Now().After(cached.until) || notBefore != nil && cached.fetchedAt.Before(*notBefore) {
		return nil
	}
	return cached.rules
}

func (c *robotsCache) put(origin string, known politeness.Origin) *robots.Rules {
	rules := robots.Parse(known.Robots, jobs.Product)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bytes += len(known.Robots) + robotsEntryBytes; c.byOrigin == nil || c.bytes > robotsCacheBytes {
		c.byOrigin, c.bytes = map[string]cachedRobots{}, len(known.Robots)
	}
	c.byOrigin[origin] = cachedRobots{rules: rules, fetchedAt: known.FetchedAt, until: time.Now().Add(known.Lasts)}
	return rules
}

func (c *robotsCache) forget(origin string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.byOrigin, origin)
}

// obeyRobots returns nil if next may be asked for now. A site that looks dead is probed
// through its robots.txt even by jobs that ignore it, so that they too end with few requests.
func (j *job) obeyRobots(ctx context.Context, next jobs.URL) error {
	c, ignores := j.claim, j.plan.options.IgnoreRobots
	if ignores && c.DoubtedAt == nil {
		return nil
	}
	rules, err := j.robotsOf(ctx, next)
	if err != nil || ignores {
		return err
	}
	j.rules = rules
	if refusal := rules.Check(next); refusal != nil {
		return refusal
	}
	if !j.asked && c.ObeysDelay && rules.CrawlDelay() > c.CrawlDelay+time.Millisecond {
		// The job was claimed before the delay was known.
		j.robots.forget(next.Origin())
		if err := j.store.Sites.SyncCrawlDelay(ctx, c.Site); err != nil {
			return err
		}
		return &postponed{}
	}
	return nil
}

// robotsOf returns an origin's rules. Over the whole fleet one job fetches them, and the others wait for it.
func (j *job) robotsOf(ctx context.Context, u jobs.URL) (*robots.Rules, error) {
	query := politeness.OriginQuery{URL: u, NotBefore: j.claim.DoubtedAt, Impatient: j.claim.Call != nil, Lease: j.plan.options.Timeout + time.Second}
	for wait := 5 * time.Millisecond; ; wait = min(2*wait, 500*time.Millisecond) {
		if rules := j.robots.get(u.Origin(), query.NotBefore); rules != nil {
			return rules, nil
		}
		origin, err := j.store.Sites.Origin(ctx, query)
		if err != nil {
			return nil, err
		}
		switch origin.State {
		case politeness.OriginKnown:
			return j.robots.put(u.Origin(), origin), nil
		case politeness.OriginYours:
			return j.fetchRobots(ctx, u, origin)
		case politeness.OriginFailing:
			return nil, j.postponeOrigin(ctx, u, origin.Lasts)
		case politeness.OriginDown:
			return nil, j.failOrigin(ctx, u, &jobs.Failure{Code: jobs.UpstreamDown, Detail: *origin.Detail}, true)
		case politeness.OriginFetching:
			if sleep.For(ctx, wait) != nil || j.isDraining() && j.claim.Call == nil {
				return nil, &postponed{}
			}
		}
	}
}

// fetchRobots spends the retries once for all of an origin's jobs.
func (j *job) fetchRobots(ctx context.Context, u jobs.URL, origin politeness.Origin) (*robots.Rules, error) {
	body, failure := j.ladder.FetchRobots(ctx, u, j.start(), &j.plan.options)
	saving, cancel := context.WithTimeout(context.WithoutCancel(ctx), statementTimeout)
	defer cancel()
	if failure == nil {
		known := politeness.Origin{State: politeness.OriginKnown, Lasts: robotsLife, FetchedAt: origin.FetchedAt, Robots: body}
		rules := j.robots.put(u.Origin(), known)
		return rules, j.store.Sites.SaveOrigin(saving, u, known, rules.CrawlDelay())
	}

	// A fault that is this job's own, such as its guard's refusal, leaves the next job to try at once.
	shared := failure.Code == jobs.UpstreamDown && j.claim.Call == nil && ctx.Err() == nil
	origin.State, origin.Lasts, origin.Detail = politeness.OriginFailing, 0, &failure.Detail
	if shared {
		origin.Lasts = j.retryWait(origin.Failures, failure)
		if origin.Failures++; origin.Failures > j.plan.options.Retries || !failure.Retryable() {
			origin.State, origin.Lasts = politeness.OriginDown, max(2*j.plan.options.RetryWait, 2*time.Second)
		}
	}
	switch err := j.store.Sites.SaveOrigin(saving, u, origin, 0); {
	case err != nil:
		return nil, err
	case !shared:
		return nil, failure
	case origin.State == politeness.OriginDown:
		return nil, j.failOrigin(ctx, u, failure, false)
	default:
		return nil, j.postponeOrigin(ctx, u, origin.Lasts)
	}
}

func (j *job) postponeOrigin(ctx context.Context, u jobs.URL, wait time.Duration) error {
	if err := j.store.Frontier.PostponeOrigin(ctx, j.claim, u, wait); err != nil {
		return err
	}
	return &postponed{Requeue: frontier.Requeue{After: wait}}
}

// failOrigin fails the jobs in line behind this one, and returns this one's failure.
func (j *job) failOrigin(ctx context.Context, u jobs.URL, failure *jobs.Failure, inferred bool) error {
	if err := j.store.Frontier.FailOrigin(ctx, j.claim, u, failure); err != nil {
		return err
	}
	j.settled, failure.Inferred = true, inferred
	return failure
}

// noteRobotsSignal adds the Content-Signal of robots.txt to a page, also to one that was reused.
func (j *job) noteRobotsSignal(ctx context.Context, result jobs.Result) {
	if j.rules == nil && !j.asked && !j.plan.options.IgnoreRobots && !j.trusted() {
		u := result.Response.URL
		if j.rules = j.robots.get(u.Origin(), nil); j.rules == nil {
			if known, err := j.store.Sites.KnownOrigin(ctx, u); err == nil {
				j.rules = j.robots.put(u.Origin(), known)
			}
		}
	}
	if j.rules != nil {
		result.Page.Signals.AddContentSignal(j.rules.ContentSignal())
	}
}
