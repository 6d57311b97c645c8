package fleet

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// DrainEvents hands waiting events to publish, and forgets them once it has returned nil. It reports whether there may be more.
func (s *Fleet) DrainEvents(ctx context.Context, publish func([]jobs.Event) error) (more bool, err error) {
	const atOnce = 2000
	err = s.db.Transact(ctx, func(tx pgx.Tx) error {
		// To lose this commit is only to publish again.
		events, err := postgres.Collect[jobs.Event](ctx, tx, `
			DELETE FROM fetchmill.outbox
			WHERE id = ANY (ARRAY(SELECT id FROM fetchmill.outbox ORDER BY id LIMIT $1 FOR UPDATE SKIP LOCKED))
			  AND (SELECT set_config('synchronous_commit', 'off', true)) = 'off'
			RETURNING state, event`, atOnce)
		if err != nil || len(events) == 0 {
			return err
		}
		more = len(events) == atOnce
		return publish(events)
	})
	return more, err
}
