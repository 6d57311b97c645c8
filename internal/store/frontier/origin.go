package frontier

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// These select jobs from the lane of a claim.
const (
	selectLane = `
		SELECT id, run_at FROM fetchmill.job
		WHERE (lane_site, batch_id, class) = ($1, $2, $3::text::fetchmill.class) AND state = 'queued'
		ORDER BY run_at, id LIMIT $4`
	inLane = `id = ANY (ARRAY(SELECT id FROM (` + selectLane + `) queued))`
	// ofOrigin looks at one slice of the lane. The first job behind that will come here again.
	ofOrigin = inLane + ` AND starts_with(coalesce(next_url, url), $5)`
	// sampledJobs is how far down a lane a sample reaches.
	sampledJobs = 100_000
)

// PostponeOrigin makes the next jobs in the lane of c that are for the origin of u wait, so that none is claimed only to learn that it must.
func (s *Frontier) PostponeOrigin(ctx context.Context, c *Claim, u jobs.URL, wait time.Duration) error {
	return s.updateLane(ctx, c, `run_at = greatest(run_at, now() + $6::interval) WHERE `+ofOrigin, jobsAtOnce, u.Origin()+"/", wait)
}

// FailOrigin fails the same jobs, with no request. Those that are parked have had their answer, and stay.
func (s *Frontier) FailOrigin(ctx context.Context, c *Claim, u jobs.URL, failure *jobs.Failure) error {
	_, err := s.failSlice(ctx, c, u.Origin()+"/", failure)
	return err
}

// FailLane does so for the whole lane of c, and for the links of a crawl that join it as it empties.
func (s *Frontier) FailLane(ctx context.Context, c *Claim, failure *jobs.Failure) error {
	for {
		if mayHaveMore, err := s.failSlice(ctx, c, "", failure); err != nil || !mayHaveMore {
			return err
		}
	}
}

func (s *Frontier) failSlice(ctx context.Context, c *Claim, prefix string, failure *jobs.Failure) (mayHaveMore bool, err error) {
	detail := failure.Detail
	detail.Inferred = true
	var failed []Vacancy
	var steps pgx.Batch
	steps.Queue(politeness.LockSQL, []jobs.Site{c.Site})
	steps.Queue(`
		UPDATE fetchmill.job SET state = 'failed', error = $6, detail = $7, finished_at = now()
		WHERE `+ofOrigin+` AND NOT fetchmill.is_parked(run_at) RETURNING `+VacancyColumns,
		c.Site, c.Batch, c.Class, jobsAtOnce, prefix, failure.Code, postgres.JSONB(detail),
	).Query(func(rows pgx.Rows) (err error) {
		failed, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Vacancy])
		return err
	})
	if err := s.db.Engine.SendBatch(ctx, &steps).Close(); err != nil {
		return false, err
	}
	return len(failed) == jobsAtOnce || slices.ContainsFunc(failed, Vacancy.hasLedger), s.Refill(ctx, failed)
}

// SampleLane moves a round of due jobs, picked at random, to the head of the lane of c.
func (s *Frontier) SampleLane(ctx context.Context, c *Claim) error {
	return s.updateLane(ctx, c, `
		run_at = 'epoch'
		WHERE id = ANY (ARRAY(SELECT id FROM (`+selectLane+`) queued WHERE run_at <= now() ORDER BY random() LIMIT $5))`,
		sampledJobs, politeness.StrikeRound)
}

// RecordInLane applies an answer to the health of the lane of c, and holds the lane back for as long as that calls for.
func (s *Frontier) RecordInLane(ctx context.Context, c *Claim, answer politeness.Answer) (health politeness.Health, reaction politeness.Reaction, err error) {
	const ofLane = ` WHERE (site, batch_id, class) = ($1, $2, $3::text::fetchmill.class)`
	err = s.db.Transact(ctx, func(tx pgx.Tx) error {
		var lane Lane
		var now time.Time
		var read, write pgx.Batch
		read.Queue(politeness.LockSQL, []jobs.Site{c.Site})
		read.Queue(`SELECT coalesce(max(strikes), 0), max(doubted_at), clock_timestamp() FROM fetchmill.lane`+ofLane, c.Site, c.Batch, c.Class).
			QueryRow(func(row pgx.Row) error { return row.Scan(&lane.Strikes, &lane.DoubtedAt, &now) })
		if err := tx.SendBatch(ctx, &read).Close(); err != nil {
			return err
		}
		othersRan := lane.Strikes != c.LaneHealth.Strikes
		health, reaction = lane.Health().After(answer, now, othersRan)
		write.Queue(`
			UPDATE fetchmill.lane
			SET strikes = $4, doubted_at = $5, served_at = greatest(served_at, $6), ready_at = CASE WHEN ready_at < $6 THEN $6 ELSE ready_at END`+ofLane,
			c.Site, c.Batch, c.Class, health.Strikes, postgres.OrNull(health.DoubtedAt), now.Add(max(reaction.Pause, answer.RetryAfter)))
		return tx.SendBatch(ctx, &write).Close()
	})
	return health, reaction, err
}

func (s *Frontier) updateLane(ctx context.Context, c *Claim, set string, args ...any) error {
	var steps pgx.Batch
	steps.Queue(politeness.LockSQL, []jobs.Site{c.Site})
	steps.Queue(`UPDATE fetchmill.job SET `+set, append([]any{c.Site, c.Batch, c.Class}, args...)...)
	return s.db.Engine.SendBatch(ctx, &steps).Close()
}
