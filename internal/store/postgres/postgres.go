// Package postgres connects to the database and migrates its schema. It also has the few helpers that all queries share.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// EngineName is the application_name of the engine's connections.
	EngineName     = "fetchmill engine"
	connectTimeout = 5 * time.Second
)

// DB is two pools of connections to one database. They reconnect by themselves.
type DB struct {
	// Engine runs the statements of the pipeline, which go by index, with their plans pinned.
	Engine *pgxpool.Pool
	// Reads runs reports and users' queries, and leaves the planner alone.
	Reads *pgxpool.Pool

	// plain opens a connection with no watchdog and no settings.
	plain         *pgx.ConnConfig
	poolerChecked atomic.Bool
	fault         atomic.Pointer[fault]
}

// Open prepares the pools, which connect on first use.
func Open(ctx context.Context, databaseURL string) (*DB, error) {
	config, err := pgxpool.ParseConfig(databaseURL)
	if err != nil {
		// pgx's own message may quote the password.
		return nil, errors.New("--database-url is not a Postgres URL such as postgres://user:password@host:5432/database")
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	config.MaxConnIdleTime = time.Minute
	config.ShouldPing = needsPing
	config.ConnConfig.RuntimeParams["application_name"] = "fetchmill"
	config.ConnConfig.RuntimeParams["client_encoding"] = "UTF8"

	config.ConnConfig.OnNotice = passWarning

	engineConfig := config.Copy()
	engineConfig.ConnConfig.RuntimeParams["application_name"] = EngineName
	if !strings.Contains(databaseURL, "pool_max_conns") {
		engineConfig.MaxConns = 8
	}
	db := &DB{plain: config.ConnConfig.Copy()}
	config.BeforeConnect = db.beforeConnect(readSettings)
	engineConfig.BeforeConnect = db.beforeConnect(engineSettings)
	engineConfig.PrepareConn = renewPlans
	engineConfig.ConnConfig.OnPgError = db.noteError
	if db.Reads, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	if db.Engine, err = pgxpool.NewWithConfig(ctx, engineConfig); err != nil {
		db.Reads.Close()
		return nil, err
	}
	return db, nil
}

// Close ends all connections.
func (db *DB) Close() {
	db.Engine.Close()
	db.Reads.Close()
}

// Ping names the server if it cannot be reached.
func (db *DB) Ping(ctx context.Context) error {
	switch err := db.Engine.Ping(ctx); {
	case err == nil:
		return nil
	case errors.Is(err, ErrTransactionPooler):
		return ErrTransactionPooler
	default:
		return fmt.Errorf("cannot reach Postgres at %s:%d (check that it runs, and --database-url): %w", db.plain.Host, db.plain.Port, err)
	}
}

// Transact runs do in a transaction of the engine.
func (db *DB) Transact(ctx context.Context, do func(pgx.Tx) error) error {
	return pgx.BeginFunc(ctx, db.Engine, do)
}

// TakeConn returns a connection that is the caller's own, for CloseConn to end.
func (db *DB) TakeConn(ctx context.Context) (*pgx.Conn, error) {
	conn, err := db.Reads.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	return conn.Hijack(), nil
}

// CloseConn ends a connection that is in no pool. Its locks and temporary tables go with it, however it ends.
func CloseConn(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
	defer cancel()
	_ = conn.Close(ctx)
}
