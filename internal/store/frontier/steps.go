package frontier

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// ErrStepsDiffer says that a batch's origins have different steps, so that it is not clear whose are to be replaced.
var ErrStepsDiffer = errors.New("the batch's origins have different steps")

// BindSteps gives these origins, and no others, the steps. They replace any that those origins had in the batch.
func (s *Frontier) BindSteps(ctx context.Context, batch jobs.BatchID, origins []string, steps []jobs.Step) error {
	options := jobs.Options{Steering: jobs.Steering{Steps: steps}}
	_, err := s.db.Reads.Exec(ctx, `
		WITH bound AS (
			INSERT INTO fetchmill.origin_steps AS s
			SELECT DISTINCT $1::integer, origin, $3::jsonb, $4::boolean FROM unnest($2::text[]) AS origin ORDER BY 2
			ON CONFLICT (batch_id, origin) DO UPDATE SET steps = excluded.steps, private = excluded.private WHERE s.steps <> excluded.steps
			RETURNING 1
		)
		UPDATE fetchmill.batch SET revision = revision + 1 WHERE id = $1 AND EXISTS (SELECT FROM bound)`,
		batch, origins, postgres.JSONB(steps), options.Private())
	return err
}

// RebindSteps replaces the steps of the origins that have some. If none has, they go to the origins of the batch's start URLs.
func (s *Frontier) RebindSteps(ctx context.Context, batch jobs.BatchID, steps []jobs.Step) error {
	var origins []string
	var kinds int
	err := s.db.Reads.QueryRow(ctx, `
		SELECT coalesce(array_agg(origin), ARRAY(`+startOriginsSQL+`)), count(DISTINCT steps)
		FROM fetchmill.origin_steps WHERE batch_id = $1 AND steps <> '[]'`, batch).Scan(&origins, &kinds)
	switch {
	case err != nil:
		return err
	case kinds > 1 && len(steps) > 0:
		return ErrStepsDiffer
	default:
		return s.BindSteps(ctx, batch, origins, steps)
	}
}

// OriginWithOtherSteps returns one of the origins whose URLs in the batch BindSteps would give other steps than they have, or "".
func (s *Frontier) OriginWithOtherSteps(ctx context.Context, batch string, origins []string, steps []jobs.Step) (origin string, err error) {
	err = s.db.Reads.QueryRow(ctx, `
		SELECT coalesce(min(given.origin), '')
		FROM fetchmill.batch b
		CROSS JOIN unnest(@origins::text[]) AS given (origin)
		LEFT JOIN fetchmill.origin_steps s ON (s.batch_id, s.origin) = (b.id, given.origin)
		WHERE b.name = @batch AND coalesce(s.steps, '[]') <> @steps::jsonb
		  AND (s.steps IS NOT NULL OR given.origin IN (
		      SELECT substring(url FROM '^[a-z]+://[^/]+') FROM fetchmill.job
		      WHERE batch_id = (SELECT id FROM fetchmill.batch WHERE name = @batch) AND start_url IS NULL))`,
		pgx.NamedArgs{"batch": batch, "origins": origins, "steps": postgres.JSONB(steps)}).Scan(&origin)
	return origin, err
}
