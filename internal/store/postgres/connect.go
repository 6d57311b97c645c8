package postgres

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// The settings of a session, whatever the server, the database or the user has made their default.
const (
	commonSettings = `
		SET jit = off; SET timezone = 'UTC'; SET datestyle = 'ISO, YMD'; SET intervalstyle = postgres; SET bytea_output = hex;`
	readSettings = commonSettings + `SET search_path = public`
	// The engine's statements stay on their indexes, whatever the statistics say. Each is short, and one that waits for a lock gives up.
	engineSettings = commonSettings + `
		SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
		SET plan_cache_mode = force_generic_plan; SET max_parallel_workers_per_gather = 0;
		SET default_transaction_isolation = 'read committed'; SET work_mem = '16MB';
		SET statement_timeout = '1min'; SET lock_timeout = '20s'`
)

// beforeConnect gives each new connection of a pool its watchdog and its settings.
func (db *DB) beforeConnect(settings string) func(context.Context, *pgx.ConnConfig) error {
	return func(_ context.Context, config *pgx.ConnConfig) error {
		dog := &watchdog{config: db.plain, onDeath: db.reset}
		config.BuildFrontend = dog.buildFrontend
		config.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
			ctx, cancel := context.WithTimeout(ctx, config.ConnectTimeout)
			defer cancel()
			s, err := identify(ctx, conn)
			// A pooler makes up the process id that it tells its clients.
			if err == nil && uint32(s.pid) != conn.PID() && !db.poolerChecked.Load() {
				err = checkPooler(ctx, db.plain)
				db.poolerChecked.Store(err == nil)
			}
			if err != nil {
				return err
			}
			dog.session.Store(&s)
			return conn.Exec(ctx, settings).Close()
		}
		return nil
	}
}

func identify(ctx context.Context, conn *pgconn.PgConn) (s session, err error) {
	const query = `SELECT pid, backend_start FROM pg_stat_get_activity(pg_backend_pid())`
	result := conn.ExecParams(ctx, query, nil, nil, nil, []int16{pgx.BinaryFormatCode}).Read()
	if result.Err != nil {
		return s, result.Err
	}
	err = pgx.ScanRow(pgtype.NewMap(), result.FieldDescriptions, result.Rows[0], &s.pid, &s.started)
	return s, err
}

// reset drops all connections, those in use as they come back. When one has died, the others are suspect.
func (db *DB) reset() {
	db.Engine.Reset()
	db.Reads.Reset()
}

// A fault is an error of the server's that no retry mends until an operator acts.
type fault struct {
	message string
	at      time.Time
}

// noteError remembers the engine's latest fault, and reports whether the connection is still of use.
// One that has met a read-only server is not: it stays read-only, or on the old primary, after the cause has gone.
func (db *DB) noteError(_ *pgconn.PgConn, err *pgconn.PgError) bool {
	if cure := cureOf(err); cure != "" {
		db.NoteFault(err.Message + "; " + cure)
	}
	return err.Code != readOnly && !strings.EqualFold(err.SeverityUnlocalized, "FATAL")
}

// NoteFault gives Fault its answer for a while.
func (db *DB) NoteFault(message string) { db.fault.Store(&fault{message: message, at: time.Now()}) }

// Fault tells why this process's writes have lately been refused, and what to do. It is empty if it has not.
func (db *DB) Fault() string {
	const lasts = 25 * time.Second // more than lock_timeout, so that a lasting fault never lapses
	if f := db.fault.Load(); f != nil && time.Since(f.at) < lasts {
		return f.message
	}
	return ""
}
