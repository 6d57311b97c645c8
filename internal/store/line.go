package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// A claim's line is the queued jobs that share its site, batch and class.
const (
	selectLine = `
		SELECT id, run_at FROM fetchmill.job
		WHERE (lane_site, batch_id, class) = ($1, $2, $3::text::fetchmill.class) AND state = 'queued'
		ORDER BY run_at, id LIMIT $4`
	inLine = `id = ANY (ARRAY(SELECT id FROM (` + selectLine + `) line))`
	// ofOrigin looks at one slice of the line. The first job behind that will come here again.
	ofOrigin = inLine + ` AND starts_with(coalesce(next_url, url), $5)`
	// sampledJobs is how far down a line a sample reaches.
	sampledJobs = 100_000
)

// PostponeOrigin makes the next jobs in the line of c that are for the origin of u wait, so that none is claimed only to learn that it must.
func (s *Store) PostponeOrigin(ctx context.Context, c *Claim, u jobs.URL, wait time.Duration) error {
	_, err := s.updateLine(ctx, c, `run_at = greatest(run_at, now() + $6::interval) WHERE `+ofOrigin, slice, u.Origin()+"/", wait)
	return err
}

// FailOrigin fails the same jobs, with no request.
func (s *Store) FailOrigin(ctx context.Context, c *Claim, u jobs.URL, failure *jobs.Failure) error {
	_, err := s.failSlice(ctx, c, u.Origin()+"/", failure)
	return err
}

// FailLine fails the whole line of c, with no request.
func (s *Store) FailLine(ctx context.Context, c *Claim, failure *jobs.Failure) error {
	for {
		if failed, err := s.failSlice(ctx, c, "", failure); err != nil || failed < slice {
			return err
		}
	}
}

func (s *Store) failSlice(ctx context.Context, c *Claim, prefix string, failure *jobs.Failure) (int64, error) {
	detail := failure.Detail
	detail.Inferred = true
	return s.updateLine(ctx, c, `state = 'failed', error = $6, detail = $7, finished_at = now() WHERE `+ofOrigin,
		slice, prefix, failure.Code, jsonb(detail))
}

// SampleLine moves a round of due jobs, picked at random, to the head of the line of c.
func (s *Store) SampleLine(ctx context.Context, c *Claim) error {
	_, err := s.updateLine(ctx, c, `
		run_at = 'epoch'
		WHERE id = ANY (ARRAY(SELECT id FROM (`+selectLine+`) line WHERE run_at <= now() ORDER BY random() LIMIT $5))`,
		sampledJobs, StrikeRound)
	return err
}

func (s *Store) updateLine(ctx context.Context, c *Claim, set string, args ...any) (updated int64, err error) {
	var steps pgx.Batch
	steps.Queue(lockSitesSQL, []jobs.Site{c.Site})
	steps.Queue(`UPDATE fetchmill.job SET `+set, append([]any{c.Site, c.Batch, c.Class}, args...)...).Exec(func(tag pgconn.CommandTag) error {
		updated = tag.RowsAffected()
		return nil
	})
	err = s.engine.SendBatch(ctx, &steps).Close()
	return updated, err
}
