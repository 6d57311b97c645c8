// Package fleet keeps the list of running workers, and the outbox of events that they publish.
package fleet

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Fleet records heartbeats, and drains the outbox.
type Fleet struct{ db *postgres.DB }

// New returns the Fleet of a database.
func New(db *postgres.DB) *Fleet { return &Fleet{db} }

// MaxBeat is the longest time between two heartbeats of a worker.
const MaxBeat = 5 * time.Second

// frozenAfter is how long a worker may stand still in a transaction, with its locks, before it is cut off.
const frozenAfter = 10 * time.Second

// Worker is a worker process.
type Worker struct {
	ID        uuid.UUID `json:"id"`
	Host      string    `json:"host"`
	PID       int       `json:"pid"`
	Version   string    `json:"version"`
	Slots     int       `json:"slots"`
	Running   int       `json:"running"`
	StartedAt time.Time `json:"started_at"`
}

// Beat tells a worker what needs doing, so that an idle one asks nothing else.
type Beat struct {
	ExpiredLeases bool
	Events        bool
	Unindexed     bool
	// Losses says that some refresh has withheld a loss that is not yet settled.
	Losses bool
	// Schedules says that some batch has a schedule or a webhook to look after.
	Schedules bool
	// NextDue is when the next job is ready, nil if none will be.
	NextDue *time.Time
	// Now is a reading of the database's clock.
	Now time.Time
}

// Heartbeat records that a worker lives, and frees the locks of any that is frozen.
// It returns ErrNewerSchema once the schema has moved past this program.
func (s *Fleet) Heartbeat(ctx context.Context, w Worker) (Beat, error) {
	var beat Beat
	var version int
	err := s.db.Engine.QueryRow(ctx, `
		WITH seen AS (
			INSERT INTO fetchmill.worker (id, host, pid, version, slots, running, fault)
			SELECT $1, $2, $3, $4, $5, $6, $9 FROM set_config('synchronous_commit', 'off', true)
			ON CONFLICT (id) DO UPDATE SET seen_at = now(), running = excluded.running, fault = excluded.fault
		)
		SELECT (`+postgres.SelectSchemaVersion+`),
		       EXISTS (SELECT FROM fetchmill.job WHERE state = 'running' AND lease_until < now()),
		       EXISTS (SELECT FROM fetchmill.outbox),
		       fetchmill.has_search_work(),
		       EXISTS (SELECT FROM fetchmill.site_watch WHERE unsettled > 0),
		       EXISTS (SELECT FROM fetchmill.batch WHERE next_run_at IS NOT NULL OR requeue_lease IS NOT NULL OR watched_from IS NOT NULL)
		           OR EXISTS (SELECT FROM fetchmill.delivery WHERE due_at IS NOT NULL)
		           OR EXISTS (SELECT FROM fetchmill.scrape_job WHERE announcing),
		       (SELECT min((SELECT min(due_at) FROM fetchmill.site_due WHERE class = c))
		        FROM unnest(enum_range(NULL::fetchmill.class)) AS c),
		       clock_timestamp(),
		       (SELECT count(pg_terminate_backend(pid)) FROM pg_stat_get_activity(NULL)
		        WHERE application_name = $7 AND wait_event_type = 'Client' AND xact_start IS NOT NULL
		          AND state_change < now() - $8::interval
		          AND usesysid = (SELECT usesysid FROM pg_stat_get_activity(pg_backend_pid()))
		          AND datid = (SELECT datid FROM pg_stat_get_activity(pg_backend_pid())))`,
		w.ID, w.Host, w.PID, w.Version, w.Slots, w.Running, postgres.EngineName, frozenAfter, postgres.OrNull(s.db.Fault()),
	).Scan(&version, &beat.ExpiredLeases, &beat.Events, &beat.Unindexed, &beat.Losses, &beat.Schedules, &beat.NextDue, &beat.Now, nil)
	if err != nil {
		return beat, err
	}
	return beat, postgres.CompareSchema(version)
}

// Leave takes a worker off the list.
func (s *Fleet) Leave(ctx context.Context, id uuid.UUID) error {
	_, err := s.db.Engine.Exec(ctx, `DELETE FROM fetchmill.worker WHERE id = $1`, id)
	return err
}

// Workers lists those that have not missed three heartbeats.
func (s *Fleet) Workers(ctx context.Context) ([]Worker, error) {
	return postgres.Collect[Worker](ctx, s.db.Reads, `
		SELECT id, host, pid, version, slots, running, started_at FROM fetchmill.worker
		WHERE seen_at > now() - $1::interval ORDER BY started_at`, 3*MaxBeat)
}

// HasWork reports whether any job runs, or will without anyone's help.
func (s *Fleet) HasWork(ctx context.Context) (busy bool, err error) {
	err = s.db.Engine.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM fetchmill.site_due)
		    OR EXISTS (SELECT FROM fetchmill.job WHERE state = 'running')
		    OR fetchmill.has_search_work() AND NOT EXISTS (SELECT FROM fetchmill.embedder WHERE fault IS NOT NULL)`).Scan(&busy)
	return busy, err
}
