package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/fetchmill/fetchmill/migrations"
)

// ErrNewerSchema says that a later fetchmill has migrated the database.
var ErrNewerSchema = errors.New("this fetchmill is older than the database's schema; upgrade it")

// ErrOlderSchema says that the database has no schema, or that of an earlier fetchmill.
var ErrOlderSchema = errors.New("the database's schema is missing or older than this fetchmill; run `fetchmill worker` or `fetchmill enqueue` to migrate it")

// Advisory locks, each under the one key that marks them as ours.
const (
	lockSpace     = 0x666d696c
	migrationLock = 1
	choreLock     = 2
	// admissionLocks has one for each batch, by its id.
	admissionLocks = lockSpace + 1
)

// schemaVersion is that of the last migration; they are numbered from 1 with no gap.
var schemaVersion = func() int {
	names, _ := fs.Glob(migrations.Files, "*.sql")
	return len(names)
}()

const selectSchemaVersion = `SELECT coalesce(max(version_id), 0) FROM fetchmill.schema_version`

// CheckSchema returns ErrOlderSchema or ErrNewerSchema unless the schema is this program's.
func (s *Store) CheckSchema(ctx context.Context) error {
	const undefinedTable = "42P01"
	var version int
	err := s.engine.QueryRow(ctx, selectSchemaVersion).Scan(&version)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); err != nil && (!ok || refusal.Code != undefinedTable) {
		return err
	}
	return compareSchema(version)
}

func compareSchema(version int) error {
	switch {
	case version < schemaVersion:
		return ErrOlderSchema
	case version > schemaVersion:
		return fmt.Errorf("%w (the schema is at version %d, this program knows %d)", ErrNewerSchema, version, schemaVersion)
	default:
		return nil
	}
}

// Migrate brings the schema up to date. Any number of processes may call it at once.
func (s *Store) Migrate(ctx context.Context) error {
	if err := s.CheckSchema(ctx); !errors.Is(err, ErrOlderSchema) {
		return err
	}
	// goose's own lock polls in whole seconds, which every first start of a fleet would feel.
	config := s.reads.Config().ConnConfig
	lock, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer lock.Close(ctx)
	if _, err := lock.Exec(ctx, `SELECT pg_advisory_lock($1, $2)`, lockSpace, migrationLock); err != nil {
		return err
	}
	if _, err := lock.Exec(ctx, `CREATE SCHEMA IF NOT EXISTS fetchmill`); err != nil {
		return fmt.Errorf("create the schema fetchmill: %w", err)
	}

	db := stdlib.OpenDB(*config)
	defer db.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, db, migrations.Files, goose.WithTableName("fetchmill.schema_version"))
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the schema (it needs Postgres 14 or later): %w", err)
	}
	return nil
}
