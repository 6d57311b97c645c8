// Package store holds every query and transaction.
//
// Locks are taken in one order: body, batch, site (each in key order), then the rest.
package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// ErrNotFound says that the batch, page or call that was asked for does not exist.
var ErrNotFound = errors.New("not found")

const (
	engineName     = "fetchmill engine"
	connectTimeout = 5 * time.Second
)

// Store is a connection to the database. It reconnects by itself.
type Store struct {
	// engine runs the statements of the pipeline, which go by index, with their plans pinned.
	engine *pgxpool.Pool
	// reads runs reports and users' queries, and leaves the planner alone.
	reads *pgxpool.Pool
}

// Open prepares a store and connects on first use.
func Open(ctx context.Context, databaseURL string) (*Store, error) {
	config, err := pgxpool.ParseConfig(databaseURL)
	if err != nil {
		// pgx's own message may quote the password.
		return nil, errors.New("--database-url is not a Postgres URL such as postgres://user:password@host:5432/database")
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	config.MaxConnIdleTime = time.Minute
	config.ConnConfig.RuntimeParams["application_name"] = "fetchmill"
	config.ConnConfig.RuntimeParams["client_encoding"] = "UTF8"

	engineConfig := config.Copy()
	engineConfig.ConnConfig.RuntimeParams["application_name"] = engineName
	if !strings.Contains(databaseURL, "pool_max_conns") {
		engineConfig.MaxConns = 8
	}
	engineConfig.AfterConnect = pinPlans
	engineConfig.PrepareConn = renewPlans
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, `SET jit = off; SET timezone = 'UTC'; SET search_path = public`)
		return err
	}

	s := &Store{}
	if s.reads, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	if s.engine, err = pgxpool.NewWithConfig(ctx, engineConfig); err != nil {
		s.reads.Close()
		return nil, err
	}
	return s, nil
}

// Close ends all connections.
func (s *Store) Close() {
	s.engine.Close()
	s.reads.Close()
}

// Ping names the server if it cannot be reached.
func (s *Store) Ping(ctx context.Context) error {
	if err := s.engine.Ping(ctx); err != nil {
		config := s.engine.Config().ConnConfig
		return fmt.Errorf("cannot reach Postgres at %s:%d (check that it runs, and --database-url): %w", config.Host, config.Port, err)
	}
	return nil
}

func (s *Store) transact(ctx context.Context, do func(pgx.Tx) error) error {
	return pgx.BeginFunc(ctx, s.engine, do)
}

// IsDataError reports whether the database refused the values of a statement,
// so that it would refuse them again.
func IsDataError(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return false
	}
	// Data exception, broken constraint, limit exceeded, or an exception that a trigger raised.
	class := refusal.Code[:2]
	return class == "22" || class == "23" || class == "54" || class == "P0"
}

// IsAccessDenied reports whether the server knows no such user, password or database.
func IsAccessDenied(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (refusal.Code[:2] == "28" || refusal.Code[:2] == "3D")
}

func notFound(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return ErrNotFound
	}
	return err
}

// querier is a pool or a transaction.
type querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
}

// collect runs a query and scans each row into the fields of a T, in order.
func collect[T any](ctx context.Context, db querier, sql string, args ...any) ([]T, error) {
	rows, err := db.Query(ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[T])
}

// one is collect for a query that finds one row, or else ErrNotFound.
func one[T any](ctx context.Context, db querier, sql string, args ...any) (T, error) {
	rows, _ := db.Query(ctx, sql, args...) // rows carry the error
	row, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[T])
	return row, notFound(err)
}
