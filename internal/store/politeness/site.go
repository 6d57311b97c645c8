package politeness

import (
	"context"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// NoSite queues the batch jobs that cost no budget: reuse, and --allow-host.
const NoSite jobs.Site = ""

// unmeteredPrefix is in no host name, and sorts after them all.
const unmeteredPrefix = "~"

// Unmetered names the queue of a site's calls that cost no budget. Each site has its own, so that calls share no lock.
func Unmetered(site jobs.Site) jobs.Site { return unmeteredPrefix + site }

// IsUnmetered reports whether a queue is NoSite or one of Unmetered.
func IsUnmetered(site jobs.Site) bool {
	return site == NoSite || strings.HasPrefix(string(site), unmeteredPrefix)
}

// LockSQL is the statement of Lock, for use in a batch of statements. The setting keeps the trigger on job from locking again.
const LockSQL = `
	INSERT INTO fetchmill.site (name)
	SELECT DISTINCT name COLLATE "C" FROM set_config('fetchmill.sites_locked', 'on', true), unnest($1::text[]) AS name ORDER BY 1
	ON CONFLICT (name) DO UPDATE SET strikes = 0 WHERE false`

// Lock creates or locks sites, in key order. They include those of all jobs that the transaction goes on to queue.
func Lock(ctx context.Context, tx pgx.Tx, sites ...jobs.Site) error {
	_, err := tx.Exec(ctx, LockSQL, sites)
	return err
}

// Site is a site's budget and health at one moment. Its methods are pure: whoever holds its lock loads it, changes it and saves it.
type Site struct {
	Name jobs.Site
	// Now is when it was loaded. All its times are on the database's clock.
	Now        time.Time
	CrawlDelay time.Duration
	// Leased is the sum over all workers, and Own the part of the one that loaded it.
	Leased, Own Share
	State

	rule rule
	// queuedCalls is counted only on a site with a Crawl-delay.
	queuedCalls int
	stored      State
}

// State is the part of a Site that fetches change.
type State struct {
	// NextAt is the end of the time that is booked.
	NextAt time.Time
	// BlockedUntil follows Retry-After. Crawl-delay counts from AnsweredAt.
	BlockedUntil, AnsweredAt time.Time
	Health                   Health
	FetchesToday, CallsToday int
}

// Share is running jobs, and the slots of a site's concurrency in which they take turns.
type Share struct{ Slots, Jobs int }

// Loaded are sites by their names.
type Loaded map[jobs.Site]*Site

// LoadSQL reads the sites that an SQL array names, for Scan. Its one parameter $1 is the worker, or NULL.
func LoadSQL(names string) string {
	return `
		SELECT name, clock.at, crawl_delay, leased.*,
		       greatest(next_at, 'epoch'), greatest(blocked_until, 'epoch'), greatest(answered_at, 'epoch'), strikes, doubted_at,
		       CASE WHEN day = today THEN day_fetches ELSE 0 END, CASE WHEN day = today THEN day_calls ELSE 0 END,
		       rule_gap, rule_concurrency, rule_daily, rule_waive_delay,
		       CASE WHEN crawl_delay > '0' THEN (SELECT coalesce(sum(queued), 0) FROM fetchmill.lane WHERE site = name AND class = 'call') ELSE 0 END
		FROM (SELECT at, (at AT TIME ZONE 'UTC')::date AS today FROM clock_timestamp() AS at OFFSET 0) clock
		CROSS JOIN fetchmill.site,
		LATERAL (
			SELECT coalesce(sum(slots), 0), coalesce(sum(jobs), 0),
			       coalesce(sum(slots) FILTER (WHERE worker = $1), 0), coalesce(sum(jobs) FILTER (WHERE worker = $1), 0)
			FROM fetchmill.site_lease WHERE site = name
		) leased
		WHERE name = ANY (` + names + `)`
}

// Scan adds the rows of LoadSQL.
func (l Loaded) Scan(rows pgx.Rows) error {
	for rows.Next() {
		var s Site
		var doubtedAt *time.Time
		err := rows.Scan(&s.Name, &s.Now, &s.CrawlDelay, &s.Leased.Slots, &s.Leased.Jobs, &s.Own.Slots, &s.Own.Jobs,
			&s.NextAt, &s.BlockedUntil, &s.AnsweredAt, &s.Health.Strikes, &doubtedAt, &s.FetchesToday, &s.CallsToday,
			&s.rule.gap, &s.rule.concurrency, &s.rule.daily, &s.rule.waiveDelay, &s.queuedCalls)
		if err != nil {
			return err
		}
		if doubtedAt != nil {
			s.Health.DoubtedAt = *doubtedAt
		}
		s.stored, l[s.Name] = s.State, &s
	}
	return rows.Err()
}

var loadNamed = LoadSQL(`$2::text[]`)

// QueueLoad adds a step that fills the result with those of the sites that exist.
func QueueLoad(steps *pgx.Batch, sites []jobs.Site) Loaded {
	loaded := make(Loaded, len(sites))
	steps.Queue(loadNamed, (*uuid.UUID)(nil), sites).Query(loaded.Scan)
	return loaded
}

// QueueSave adds a step that writes the sites that have changed. The caller has held their locks since it loaded them.
func (l Loaded) QueueSave(steps *pgx.Batch) {
	var changed []*Site
	for _, s := range l {
		if s.State != s.stored {
			changed = append(changed, s)
		}
	}
	if len(changed) == 0 {
		return
	}
	steps.Queue(`
		UPDATE fetchmill.site s
		SET (next_at, blocked_until, answered_at, strikes, doubted_at, day, day_fetches, day_calls) =
		    (n.next_at, n.blocked_until, n.answered_at, n.strikes, n.doubted_at, (n.at AT TIME ZONE 'UTC')::date, n.fetches, n.calls)
		FROM unnest($1::text[], $2::timestamptz[], $3::timestamptz[], $4::timestamptz[], $5::timestamptz[],
		            $6::integer[], $7::timestamptz[], $8::integer[], $9::integer[])
		     AS n (name, at, next_at, blocked_until, answered_at, strikes, doubted_at, fetches, calls)
		WHERE s.name = n.name`,
		postgres.Column(changed, func(s *Site) jobs.Site { return s.Name }),
		postgres.Column(changed, func(s *Site) time.Time { return s.Now }),
		postgres.Column(changed, func(s *Site) time.Time { return s.NextAt }),
		postgres.Column(changed, func(s *Site) time.Time { return s.BlockedUntil }),
		postgres.Column(changed, func(s *Site) time.Time { return s.AnsweredAt }),
		postgres.Column(changed, func(s *Site) int { return s.Health.Strikes }),
		postgres.Column(changed, func(s *Site) *time.Time { return postgres.OrNull(s.Health.DoubtedAt) }),
		postgres.Column(changed, func(s *Site) int { return s.FetchesToday }),
		postgres.Column(changed, func(s *Site) int { return s.CallsToday }))
}

// AllBatches stands for every batch in Reschedule.
const AllBatches jobs.BatchID = 0

// Reschedule locks sites, and follows a change of a batch's state or pace there, or of the sites' own rules.
func Reschedule(ctx context.Context, tx pgx.Tx, sites []jobs.Site, batch jobs.BatchID) error {
	var read, write pgx.Batch
	read.Queue(LockSQL, sites)
	loaded := QueueLoad(&read, sites)
	read.Queue(`
		SELECT site, max(b.gap) FROM fetchmill.lane JOIN fetchmill.batch b ON b.id = batch_id
		WHERE site = ANY (ARRAY(SELECT name FROM fetchmill.site WHERE name = ANY ($1) AND next_at > now() + interval '1 second'))
		GROUP BY site`, sites,
	).Query(func(rows pgx.Rows) error {
		var site jobs.Site
		var widestGap time.Duration
		_, err := pgx.ForEachRow(rows, []any{&site, &widestGap}, func() error {
			loaded[site].shortenWait(widestGap)
			return nil
		})
		return err
	})
	if err := tx.SendBatch(ctx, &read).Close(); err != nil {
		return err
	}
	loaded.QueueSave(&write)
	write.Queue(`SELECT fetchmill.reschedule($1, $2)`, sites, batch)
	return tx.SendBatch(ctx, &write).Close()
}
