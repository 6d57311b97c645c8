package politeness

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// RobotsState says what the fleet knows of an origin's robots.txt.
type RobotsState string

// The states of a robots.txt. The last two hold for one batch.
const (
	// RobotsYours says that the caller is to fetch it, and then to call SaveRobots or SaveRobotsFailure.
	RobotsYours RobotsState = "yours"
	// RobotsFetching says that another job does.
	RobotsFetching RobotsState = "fetching"
	RobotsKnown    RobotsState = "known"
	// RobotsFailing could not be reached, and will be tried again.
	RobotsFailing RobotsState = "failing"
	// RobotsDown has used up the batch's retries.
	RobotsDown RobotsState = "down"
)

// RobotsKey names one copy of a robots.txt.
type RobotsKey struct {
	Origin string
	// Route is equal for jobs that ask in the same way, and so would get the same file.
	Route int64
}

// Robots is a robots.txt, or why there is none.
type Robots struct {
	State RobotsState
	// Lasts is how long the state holds.
	Lasts time.Duration
	// FetchedAt is on the database's clock.
	FetchedAt time.Time
	Body      []byte
	// Failures counts the batch's failed fetches in a row, and Detail tells of the last.
	Failures int
	Detail   *jobs.Detail
}

// RobotsQuery asks for a robots.txt on behalf of a job.
type RobotsQuery struct {
	RobotsKey
	Site  jobs.Site
	Batch jobs.BatchID
	// NotBefore, if set, rules out a copy that was fetched earlier.
	NotBefore *time.Time
	// Lease is how long others wait if the fetch falls to the caller.
	Lease time.Duration
}

// Robots returns what is known of a robots.txt, or makes the caller the one job that finds out.
// Nothing in this file waits for the disk: to lose its work is only to fetch robots.txt again.
func (s *Sites) Robots(ctx context.Context, q RobotsQuery) (Robots, error) {
	r, err := postgres.One[Robots](ctx, s.db.Engine, `
		WITH failure AS (
			SELECT * FROM fetchmill.robots_failure WHERE (origin, batch_id) = ($1, $4)
		), stored AS (
			SELECT state, until, fetched_at, body, 0 AS failures, NULL::jsonb AS detail FROM fetchmill.robots
			WHERE (origin, route) = ($1, $2) AND until > now() AND (state = 'fetching' OR fetched_at >= $5 IS NOT FALSE)
			UNION ALL
			SELECT state, until, now(), NULL, failures, detail FROM failure WHERE until > now()
		), taken AS (
			INSERT INTO fetchmill.robots AS r (origin, route, site, state, until)
			SELECT $1, $2, $3, 'fetching', now() + $6::interval FROM set_config('synchronous_commit', 'off', true)
			WHERE NOT EXISTS (SELECT FROM stored)
			ON CONFLICT (origin, route) DO UPDATE SET state = 'fetching', until = excluded.until
			WHERE (r.state, r.until) = (SELECT state, until FROM fetchmill.robots WHERE (origin, route) = ($1, $2))
			RETURNING until
		)
		(SELECT state, until - now(), greatest(fetched_at, 'epoch'), body, failures, detail FROM stored
		 ORDER BY state <> 'known', state = 'fetching' LIMIT 1)
		UNION ALL
		SELECT 'yours', until - now(), now(), NULL, coalesce((SELECT failures FROM failure WHERE state = 'failing'), 0), NULL FROM taken`,
		q.Origin, q.Route, q.Site, q.Batch, q.NotBefore, q.Lease)
	if errors.Is(err, postgres.ErrNotFound) {
		return Robots{State: RobotsFetching}, nil // another job took it this very moment
	}
	return r, err
}

// KnownRobots returns a stored robots.txt, or ErrNotFound. It never leads to a fetch.
func (s *Sites) KnownRobots(ctx context.Context, key RobotsKey) (Robots, error) {
	return postgres.One[Robots](ctx, s.db.Engine, `
		SELECT state, until - now(), fetched_at, body, 0, NULL::jsonb FROM fetchmill.robots
		WHERE (origin, route) = ($1, $2) AND state = 'known'`, key.Origin, key.Route)
}

// SaveRobots ends the caller's fetch with a file. The site gets the longest Crawl-delay of its origins.
func (s *Sites) SaveRobots(ctx context.Context, q RobotsQuery, r Robots, crawlDelay time.Duration) error {
	var delayChanged bool
	err := s.db.Engine.QueryRow(ctx, `
		WITH mended AS (DELETE FROM fetchmill.robots_failure WHERE (origin, batch_id) = ($1, $3))
		UPDATE fetchmill.robots SET (state, until, fetched_at, body, crawl_delay) = ('known', now() + $4::interval, now(), $5, $6)
		FROM set_config('synchronous_commit', 'off', true)
		WHERE (origin, route) = ($1, $2)
		RETURNING coalesce((SELECT crawl_delay FROM fetchmill.site WHERE name = site), '0') <> $6`,
		q.Origin, q.Route, q.Batch, r.Lasts, r.Body, crawlDelay).Scan(&delayChanged)
	if errors.Is(err, pgx.ErrNoRows) || err == nil && !delayChanged {
		return nil
	} else if err != nil {
		return err
	}
	return s.SyncCrawlDelay(ctx, q.Site)
}

// SaveRobotsFailure ends the caller's fetch with no file. If r is RobotsFailing or RobotsDown, that holds for the rest of its batch.
// Other batches may try at once.
func (s *Sites) SaveRobotsFailure(ctx context.Context, q RobotsQuery, r Robots) error {
	_, err := s.db.Engine.Exec(ctx, `
		WITH failed AS (
			INSERT INTO fetchmill.robots_failure (origin, batch_id, site, state, until, failures, detail)
			SELECT $1, $3, $4, $5, now() + $6::interval, $7, $8 WHERE $5 IN ('failing', 'down')
			ON CONFLICT (origin, batch_id) DO UPDATE
			SET (state, until, failures, detail) = (excluded.state, excluded.until, excluded.failures, excluded.detail)
		)
		UPDATE fetchmill.robots SET until = now() FROM set_config('synchronous_commit', 'off', true)
		WHERE (origin, route) = ($1, $2) AND state = 'fetching'`,
		q.Origin, q.Route, q.Batch, q.Site, r.State, r.Lasts, r.Failures, postgres.JSONB(r.Detail))
	return err
}

// SyncCrawlDelay gives a site the longest Crawl-delay of its origins.
func (s *Sites) SyncCrawlDelay(ctx context.Context, site jobs.Site) error {
	return s.changeSite(ctx, site, `
		UPDATE fetchmill.site
		SET crawl_delay = coalesce((SELECT max(crawl_delay) FROM fetchmill.robots WHERE site = $1 AND crawl_delay > '0' AND until > now()), '0')
		WHERE name = $1`)
}

// ForgetRobotsFailures lets a batch ask again for each robots.txt that it has given up on.
func (s *Sites) ForgetRobotsFailures(ctx context.Context, batch jobs.BatchID) error {
	_, err := s.db.Engine.Exec(ctx, `DELETE FROM fetchmill.robots_failure WHERE batch_id = $1 AND state = 'down'`, batch)
	return err
}
