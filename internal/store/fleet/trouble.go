package fleet

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Trouble is something in Postgres that stops or slows all work.
//
//nolint:errname // it is a row of a report first
type Trouble struct {
	// Message names the cause and the cure.
	Message string `json:"message"`
	// Stops is false if work only slows down.
	Stops bool `json:"stops"`
}

func (t Trouble) Error() string { return t.Message }

const (
	// stuckAfter is far longer than any statement of a worker takes.
	stuckAfter = 10 * time.Second
	// oldTransaction is the age from which a snapshot makes claims noticeably dearer.
	oldTransaction = 5 * time.Minute
)

// Troubles returns what ails the database, the worst first. It only reads, so that it works when nothing can be written.
// Of other users' sessions it sees the details only with the role pg_read_all_stats.
func (s *Fleet) Troubles(ctx context.Context) ([]Trouble, error) {
	return postgres.Collect[Trouble](ctx, s.db.Reads, `
		WITH stuck AS (
			SELECT * FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1 AND query_start < now() - $2::interval
		), live AS (
			SELECT * FROM fetchmill.worker WHERE seen_at > now() - $4::interval
		), causes (rank, message) AS (
			SELECT 1, 'Postgres is read-only; point --database-url at the primary server, and turn default_transaction_read_only off'
			WHERE current_setting('transaction_read_only')::boolean AND NOT EXISTS (SELECT FROM live WHERE seen_at > now() - $2::interval)
			UNION ALL
			SELECT 2, 'Postgres waits for a synchronous standby that does not answer; see synchronous_standby_names'
			FROM stuck WHERE wait_event = 'SyncRep'
			UNION ALL
			SELECT 3, format('session %s holds a lock that they need; end it with SELECT pg_terminate_backend(%1$s)', holder.pid)
			FROM stuck, pg_stat_activity holder
			WHERE stuck.wait_event_type = 'Lock' AND holder.pid = ANY (pg_blocking_pids(stuck.pid)) AND holder.application_name <> $1
			UNION ALL
			SELECT 4, fault FROM live WHERE fault IS NOT NULL
		)
		(SELECT 'workers cannot store results: ' || message, true FROM causes ORDER BY rank LIMIT 1)
		UNION ALL
		(SELECT format('session %s of %s has had a transaction open for %s minutes, so Postgres cannot clean up and each page costs more; '
		               'end it, or set idle_in_transaction_session_timeout', pid, usename, floor(extract(epoch FROM now() - xact_start) / 60)), false
		 FROM pg_stat_activity
		 WHERE datname = current_database() AND backend_type = 'client backend' AND xact_start < now() - $3::interval
		   AND (backend_xmin IS NOT NULL OR backend_xid IS NOT NULL)
		 ORDER BY xact_start LIMIT 1)`, postgres.EngineName, stuckAfter, oldTransaction, 3*MaxBeat)
}

// CheckStoring returns the Trouble that stops all work, if there is one.
func (s *Fleet) CheckStoring(ctx context.Context) error {
	troubles, err := s.Troubles(ctx)
	if err != nil || len(troubles) == 0 || !troubles[0].Stops {
		return err
	}
	return troubles[0]
}
