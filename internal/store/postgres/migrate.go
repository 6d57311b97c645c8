package postgres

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
	LockSpace       = 0x666d696c
	migrationLock   = 1
	MaintenanceLock = 2
	// AdmissionLocks has one for each batch, by its id.
	AdmissionLocks = LockSpace + 1
)

// schemaVersion is the number of the last migration.
var schemaVersion = func() int {
	names, _ := fs.Glob(migrations.Files, "*.sql")
	number, _ := goose.NumericComponent(names[len(names)-1])
	return int(number)
}()

// SelectSchemaVersion is the query whose answer CompareSchema takes.
const SelectSchemaVersion = `SELECT coalesce(max(version_id), 0) FROM fetchmill.schema_version`

// CheckSchema returns ErrOlderSchema or ErrNewerSchema unless the schema is this program's.
func (db *DB) CheckSchema(ctx context.Context) error {
	const undefinedTable = "42P01"
	var version int
	err := db.Engine.QueryRow(ctx, SelectSchemaVersion).Scan(&version)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); err != nil && (!ok || refusal.Code != undefinedTable) {
		return err
	}
	return CompareSchema(version)
}

// CompareSchema returns ErrOlderSchema or ErrNewerSchema unless version is this program's.
func CompareSchema(version int) error {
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
func (db *DB) Migrate(ctx context.Context) error {
	if err := db.CheckSchema(ctx); !errors.Is(err, ErrOlderSchema) {
		return err
	}
	// goose's own lock polls in whole seconds, which every first start of a fleet would feel.
	config := db.Reads.Config().ConnConfig
	lock, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer lock.Close(ctx)
	if _, err := lock.Exec(ctx, `SELECT pg_advisory_lock($1, $2)`, LockSpace, migrationLock); err != nil {
		return err
	}
	if _, err := lock.Exec(ctx, `CREATE SCHEMA IF NOT EXISTS fetchmill`); err != nil {
		return fmt.Errorf("create the schema fetchmill: %w", err)
	}

	sqlDB := stdlib.OpenDB(*config)
	defer sqlDB.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, sqlDB, migrations.Files, goose.WithTableName("fetchmill.schema_version"))
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the schema (it needs Postgres 14 or later): %w", err)
	}
	return nil
}
