package politeness

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// OriginState says what the fleet knows of an origin's robots.txt.
type OriginState string

// The states of an origin.
const (
	// OriginYours says that the caller is to fetch robots.txt, and then to call SaveOrigin.
	OriginYours OriginState = "yours"
	// OriginFetching says that another job does.
	OriginFetching OriginState = "fetching"
	OriginKnown    OriginState = "known"
	// OriginFailing could not be reached, and will be tried again.
	OriginFailing OriginState = "failing"
	// OriginDown has spent its retries.
	OriginDown OriginState = "down"
)

// Origin is an origin's robots.txt, or why there is none.
type Origin struct {
	State OriginState
	// Lasts is how long the state holds.
	Lasts time.Duration
	// FetchedAt is on the database's clock.
	FetchedAt time.Time
	Robots    []byte
	// Failures counts the failed fetches in a row, and Detail tells of the last.
	Failures int
	Detail   *jobs.Detail
}

// OriginQuery asks for the robots.txt that governs URL.
type OriginQuery struct {
	URL jobs.URL
	// NotBefore, if set, rules out a copy that was fetched earlier.
	NotBefore *time.Time
	// Impatient tries a failing origin at once.
	Impatient bool
	// Lease is how long others wait if the fetch falls to the caller.
	Lease time.Duration
}

// Origin returns what is known of an origin, or makes the caller the one job that finds out.
// Neither it nor SaveOrigin waits for the disk: to lose their work is only to fetch robots.txt again.
func (s *Sites) Origin(ctx context.Context, q OriginQuery) (Origin, error) {
	var o Origin
	err := s.db.Engine.QueryRow(ctx, `
		WITH stored AS (
			SELECT * FROM fetchmill.origin
			WHERE name = $1 AND until > now()
			  AND CASE state WHEN 'known' THEN fetched_at >= $3 IS NOT FALSE WHEN 'fetching' THEN true ELSE NOT $4 END
		), taken AS (
			INSERT INTO fetchmill.origin AS o (name, site, state, until)
			SELECT $1, $2, 'fetching', now() + $5::interval FROM set_config('synchronous_commit', 'off', true)
			WHERE NOT EXISTS (SELECT FROM stored)
			ON CONFLICT (name) DO UPDATE
			SET state = 'fetching', until = excluded.until,
			    failures = CASE WHEN o.state = 'down' THEN 0 ELSE o.failures END
			WHERE (o.state, o.until) = (SELECT state, until FROM fetchmill.origin WHERE name = $1)
			RETURNING *
		)
		SELECT state, until - now(), greatest(fetched_at, 'epoch'), robots, failures, detail FROM stored
		UNION ALL
		SELECT 'yours', until - now(), now(), NULL, failures, detail FROM taken`,
		q.URL.Origin(), q.URL.Site(), q.NotBefore, q.Impatient, q.Lease,
	).Scan(&o.State, &o.Lasts, &o.FetchedAt, &o.Robots, &o.Failures, &o.Detail)
	if errors.Is(err, pgx.ErrNoRows) {
		return Origin{State: OriginFetching}, nil // another job took it this very moment
	}
	return o, err
}

// KnownOrigin returns the robots.txt that governs u, or ErrNotFound. It never leads to a fetch.
func (s *Sites) KnownOrigin(ctx context.Context, u jobs.URL) (Origin, error) {
	return postgres.One[Origin](ctx, s.db.Engine, `
		SELECT state, until - now(), fetched_at, robots, failures, detail FROM fetchmill.origin
		WHERE name = $1 AND state = 'known'`, u.Origin())
}

// SaveOrigin ends the caller's fetch of robots.txt. The site gets the longest Crawl-delay of its origins.
func (s *Sites) SaveOrigin(ctx context.Context, u jobs.URL, o Origin, crawlDelay time.Duration) error {
	var delayChanged bool
	err := s.db.Engine.QueryRow(ctx, `
		UPDATE fetchmill.origin
		SET (state, until, fetched_at, robots, failures, detail, crawl_delay) = ($2, now() + $3::interval, now(), $4, $5, $6, $7)
		FROM set_config('synchronous_commit', 'off', true)
		WHERE name = $1
		RETURNING (SELECT crawl_delay FROM fetchmill.site WHERE name = site) <> $7`,
		u.Origin(), o.State, o.Lasts, o.Robots, o.Failures, postgres.JSONB(o.Detail), crawlDelay).Scan(&delayChanged)
	if err != nil || !delayChanged {
		return err
	}
	return s.SyncCrawlDelay(ctx, u.Site())
}

// SyncCrawlDelay gives a site the longest Crawl-delay of its origins.
func (s *Sites) SyncCrawlDelay(ctx context.Context, site jobs.Site) error {
	return s.changeSite(ctx, site, `
		UPDATE fetchmill.site
		SET crawl_delay = coalesce((SELECT max(crawl_delay) FROM fetchmill.origin WHERE site = $1 AND crawl_delay > '0'), '0')
		WHERE name = $1`)
}

// ForgetDownOrigins lets the origins that were down be asked again.
func (s *Sites) ForgetDownOrigins(ctx context.Context) error {
	_, err := s.db.Reads.Exec(ctx, `UPDATE fetchmill.origin SET until = now() WHERE state = 'down' AND until > now()`)
	return err
}
