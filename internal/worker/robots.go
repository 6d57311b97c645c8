package worker

import (
	"context"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/robots"
	"github.com/fetchmill/fetchmill/internal/sleep"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// robotsLife is the longest that RFC 9309 lets a copy be used.
	robotsLife = 24 * time.Hour
	// The cache is emptied past robotsCacheBytes; each entry counts its file and robotsEntryBytes.
	robotsCacheBytes, robotsEntryBytes = 16 << 20, 512
)

// robotsCache spares Postgres a query for each job.
type robotsCache struct {
	mu    sync.Mutex
	byKey map[politeness.RobotsKey]cachedRobots
	bytes int
}

type cachedRobots struct {
	rules            *robots.Rules
	fetchedAt, until time.Time
}

func (c *robotsCache) get(key politeness.RobotsKey, notBefore *time.Time) *robots.Rules {
	c.mu.Lock()
	defer c.mu.Unlock()
	cached := c.byKey[key]
	if time.Now().After(cached.until) || notBefore != nil && cached.fetchedAt.Before(*notBefore) {
		return nil
	}
	return cached.rules
}

func (c *robotsCache) put(key politeness.RobotsKey, known politeness.Robots) *robots.Rules {
	rules := robots.Parse(known.Body, jobs.Product)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bytes += len(known.Body) + robotsEntryBytes; c.byKey == nil || c.bytes > robotsCacheBytes {
		c.byKey, c.bytes = map[politeness.RobotsKey]cachedRobots{}, len(known.Body)
	}
	c.byKey[key] = cachedRobots{rules: rules, fetchedAt: known.FetchedAt, until: time.Now().Add(known.Lasts)}
	return rules
}

func (c *robotsCache) forget(key politeness.RobotsKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.byKey, key)
}

// obeyRobots returns nil if next may be asked for now. A site that looks dead is probed
// through its robots.txt even by jobs that ignore it, so that they too end with few requests.
func (j *job) obeyRobots(ctx context.Context, next jobs.URL) error {
	c, ignores := j.claim, j.plan.options.IgnoreRobots
	if ignores && j.doubtedAt().IsZero() {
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
		j.robots.forget(j.robotsKey(next))
		if err := j.store.Sites.SyncCrawlDelay(ctx, c.Site); err != nil {
			return err
		}
		return &postponed{}
	}
	return nil
}

func (j *job) doubtedAt() time.Time {
	return politeness.Latest(j.claim.Health.DoubtedAt, j.claim.LaneHealth.DoubtedAt)
}

// robotsKey keeps apart the jobs whose proxy, guard, agent or headers might get them another file.
func (j *job) robotsKey(u jobs.URL) politeness.RobotsKey {
	key := politeness.RobotsKey{Origin: u.Origin(), Route: j.plan.route}
	if headers := j.plan.options.Headers; len(headers) > 0 && key.Origin == j.start().Origin() {
		key.Route = fingerprint(key.Route, headers)
	}
	return key
}

// maxRobotsWait bounds the wait for another job's fetch, whatever --timeout is. That job may have died, or a crash lost its result.
const maxRobotsWait = 25 * time.Second

// robotsOf returns an origin's rules. Over the whole fleet one job fetches them, and the others wait for it.
func (j *job) robotsOf(ctx context.Context, u jobs.URL) (*robots.Rules, error) {
	query := politeness.RobotsQuery{
		RobotsKey: j.robotsKey(u), Site: u.Site(), Batch: j.claim.Batch,
		NotBefore: postgres.OrNull(j.doubtedAt()), Lease: min(j.plan.options.Timeout, maxRobotsWait) + time.Second,
	}
	for wait := 5 * time.Millisecond; ; wait = min(2*wait, 500*time.Millisecond) {
		if rules := j.robots.get(query.RobotsKey, query.NotBefore); rules != nil {
			return rules, nil
		}
		stored, err := j.store.Sites.Robots(ctx, query)
		if err != nil {
			return nil, err
		}
		switch stored.State {
		case politeness.RobotsKnown:
			return j.robots.put(query.RobotsKey, stored), nil
		case politeness.RobotsYours:
			return j.fetchRobots(ctx, u, query, stored)
		case politeness.RobotsFailing:
			return nil, j.postponeOrigin(ctx, u, stored.Lasts)
		case politeness.RobotsDown:
			return nil, j.failOrigin(ctx, u, &jobs.Failure{Code: jobs.UpstreamDown, Detail: *stored.Detail}, true)
		case politeness.RobotsFetching:
			if sleep.For(ctx, wait) != nil || j.isDraining() && j.claim.Call == nil {
				return nil, &postponed{}
			}
		}
	}
}

// fetchRobots spends the retries once for all of a batch's jobs on an origin.
func (j *job) fetchRobots(ctx context.Context, u jobs.URL, query politeness.RobotsQuery, file politeness.Robots) (*robots.Rules, error) {
	body, failure := j.ladder.FetchRobots(ctx, u, j.start(), &j.plan.options)
	saving, cancel := context.WithTimeout(context.WithoutCancel(ctx), statementTimeout)
	defer cancel()
	if failure == nil {
		file.Body, file.Lasts = body, robotsLife
		rules := j.robots.put(query.RobotsKey, file)
		return rules, j.store.Sites.SaveRobots(saving, query, file, rules.CrawlDelay())
	}

	// A fault that is this job's own, such as its guard's refusal, leaves the next job to try at once.
	if failure.Code == jobs.UpstreamDown && j.claim.Call == nil && ctx.Err() == nil {
		file.State, file.Lasts, file.Detail = politeness.RobotsFailing, j.retryWait(file.Failures, failure), &failure.Detail
		if file.Failures++; file.Failures > j.plan.options.Retries || !failure.Retryable() {
			file.State, file.Lasts = politeness.RobotsDown, max(2*j.plan.options.RetryWait, 2*time.Second)
		}
	}
	switch err := j.store.Sites.SaveRobotsFailure(saving, query, file); {
	case err != nil:
		return nil, err
	case file.State == politeness.RobotsDown:
		return nil, j.failOrigin(ctx, u, failure, false)
	case file.State == politeness.RobotsFailing:
		return nil, j.postponeOrigin(ctx, u, file.Lasts)
	default:
		return nil, failure
	}
}

func (j *job) postponeOrigin(ctx context.Context, u jobs.URL, wait time.Duration) error {
	if err := j.store.Frontier.PostponeOrigin(ctx, j.claim, u, wait); err != nil {
		return err
	}
	return &postponed{Requeue: frontier.Requeue{After: wait}}
}

// failOrigin fails the jobs that are queued behind this one, and returns this one's failure.
func (j *job) failOrigin(ctx context.Context, u jobs.URL, failure *jobs.Failure, inferred bool) error {
	if err := j.store.Frontier.FailOrigin(ctx, j.claim, u, failure); err != nil {
		return err
	}
	j.settled, failure.Inferred = true, inferred
	return failure
}

// robotsSignal returns the Content-Signal of the robots.txt under which the job has checked its URL. It makes no request.
func (j *job) robotsSignal(ctx context.Context, result fetch.Result) string {
	isReused := result.Page != nil && !j.asked
	if j.rules == nil && isReused && !j.plan.options.IgnoreRobots && !j.trusted() {
		key := j.robotsKey(result.Response.URL)
		if j.rules = j.robots.get(key, nil); j.rules == nil {
			if known, err := j.store.Sites.KnownRobots(ctx, key); err == nil {
				j.rules = j.robots.put(key, known)
			}
		}
	}
	if j.rules == nil {
		return ""
	}
	return j.rules.ContentSignal()
}
