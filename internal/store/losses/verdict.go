package losses

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Round is what one call of Settle has done and left.
type Round struct {
	// Settled says that jobs may have ended.
	Settled bool
	// Waiting says that some site's verdict hangs on jobs that are under way.
	Waiting bool
}

// selectUnsettledSQL calls a batch idle if all its open jobs are parked, or if it is cancelled and has none left.
// The lanes of one that was just resumed are not yet ready.
const selectUnsettledSQL = `
	WITH batch AS MATERIALIZED (
		SELECT id, state = 'active' AS active,
		       (state = 'active' AND requeue_lease IS NULL
		        AND NOT EXISTS (SELECT FROM fetchmill.lane WHERE batch_id = b.id AND fetchmill.is_parked(ready_at) IS NOT TRUE)
		        OR state = 'cancelled' AND NOT EXISTS (SELECT FROM fetchmill.lane WHERE batch_id = b.id))
		       AND NOT EXISTS (
		           SELECT FROM (SELECT batch_id FROM fetchmill.job WHERE state = 'running' OFFSET 0) j WHERE batch_id = b.id) AS idle
		FROM fetchmill.batch b WHERE id = ANY (ARRAY(SELECT batch_id FROM fetchmill.site_watch WHERE unsettled > 0)))
	SELECT ` + watchColumns + `, b.active, b.idle
	FROM batch b, LATERAL (SELECT * FROM fetchmill.site_watch WHERE batch_id = b.id AND unsettled > 0 OFFSET 0) w`

// Settle ends the parked jobs of each site whose verdict is known. Any number of workers may call it at once.
func (s *Losses) Settle(ctx context.Context) (round Round, err error) {
	type unsettled struct {
		watch
		Active, Idle bool
	}
	sites, err := postgres.Collect[unsettled](ctx, s.db.Engine, selectUnsettledSQL)
	if err != nil {
		return round, err
	}
	for _, site := range sites {
		if !site.isOpen() && !site.Idle {
			round.Waiting = round.Waiting || site.Active
			continue
		}
		round.Settled = true
		if err := s.settle(ctx, site.watch); err != nil {
			return round, err
		}
	}
	return round, nil
}

// verdict says which of a site's losses are held. What is done on it leaves it as it is, so that any worker can go on from there.
type verdict struct {
	watch
	// Lost counts the pages that are missing, or have turned into a text that others have turned into too.
	Lost int64
	// Wordings are those texts, and 0 if any page is missing.
	Wordings []int64
}

// selectLostSQL takes pages to have become one if they differed in words and now do in numbers at most, or if they differed
// in numbers and most no longer do. So pages that have always been alike may all change in the same way.
const selectLostSQL = `
	SELECT coalesce(sum(pages), 0)::bigint, coalesce(array_agg(wording), '{}')
	FROM (
		SELECT wording, count(*) AS pages FROM fetchmill.loss l
		WHERE (batch_id, site) = (@batch, @site)
		  AND (held OR (SELECT state = 'queued' AND fetchmill.is_parked(run_at) FROM fetchmill.job WHERE id = l.job_id))
		GROUP BY wording
		HAVING wording = 0 OR count(DISTINCT former_wording) > 1 OR 2 * count(DISTINCT gist) <= count(DISTINCT former_gist)) lost`

func (s *Losses) judge(ctx context.Context, w watch) (verdict, error) {
	v := verdict{watch: w}
	if w.isOpen() {
		return v, nil
	}
	err := s.db.Reads.QueryRow(ctx, selectLostSQL, pgx.NamedArgs{"batch": w.Batch, "site": w.Site}).Scan(&v.Lost, &v.Wordings)
	slices.Sort(v.Wordings)
	return v, err
}

// fate is what becomes of a loss.
type fate int

const (
	drop fate = iota
	apply
	hold
	// keep leaves one that is held already.
	keep
)

func (v verdict) fateOf(l loss) fate {
	_, isLost := slices.BinarySearch(v.Wordings, l.Wording)
	isBroken := isMost(v.Lost, v.Pages)
	switch {
	case l.Parked && isBroken && isLost:
		return hold
	case l.Parked, l.Held && v.Accepted && l.State == jobs.Failed:
		return apply
	case l.Held && isBroken:
		return keep
	default:
		return drop
	}
}

// failureOf returns that of a job whose loss is held.
func (v verdict) failureOf(l loss) *jobs.Failure {
	failure := jobs.Fail(jobs.NoContent, "it has turned into the same text as other pages")
	if l.Error != "" {
		failure = &jobs.Failure{Code: l.Error, Detail: *l.Detail}
	}
	held := jobs.Fail(failure.Code, "%s; the stored page stays, since this run would lose %d of %d at %s",
		failure.Message, v.Lost, v.Pages, v.Site)
	held.Status, held.Reason, held.Hint = failure.Status, jobs.ReasonHeld, "refresh once the site is well, or apply it with --accept-losses"
	return held
}
