package postgres

import (
	"context"
	"errors"
	"fmt"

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
	BodyLock        = 3
	indexLock       = 4
	// AdmissionLocks has one for each batch, by its id.
	AdmissionLocks = LockSpace + 1
	// ChangeLocks are those of the SQL function change_stamp.
	ChangeLocks = LockSpace + 2
)

// SelectSchemaVersion is the query whose answer CompareSchema takes.
const SelectSchemaVersion = `SELECT coalesce(max(version_id), 0) FROM fetchmill.schema_version`

// ErrViewsOnly says that the user has no rights in the schema fetchmill, and so can at most read the views.
var ErrViewsOnly = errors.New("this Postgres user may not read the schema fetchmill, which all verbs but `fetchmill sql` need; " +
	"have its owner run: CALL fetchmill.grant_reading('THIS_USER')")

// CheckSchema returns ErrOlderSchema or ErrNewerSchema unless the schema is this program's.
func (db *DB) CheckSchema(ctx context.Context) error {
	version, err := db.storedVersion(ctx)
	if err != nil {
		return err
	}
	return CompareSchema(version)
}

// storedVersion is zero for a database with no schema.
func (db *DB) storedVersion(ctx context.Context) (version int, err error) {
	switch err := db.Reads.QueryRow(ctx, SelectSchemaVersion).Scan(&version); {
	case hasCode(err, undefinedTable):
		return 0, nil
	case hasCode(err, permissionDenied):
		return 0, ErrViewsOnly
	default:
		return version, err
	}
}

// CompareSchema returns ErrOlderSchema or ErrNewerSchema unless version is this program's.
func CompareSchema(version int) error {
	switch {
	case version < migrations.Latest:
		return ErrOlderSchema
	case version > migrations.Latest:
		return fmt.Errorf("%w (the schema is at version %d, this program knows %d)", ErrNewerSchema, version, migrations.Latest)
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
	lock, err := db.TakeConn(ctx)
	if err != nil {
		return err
	}
	defer CloseConn(lock)
	if _, err := lock.Exec(ctx, `SET statement_timeout = 0; SET lock_timeout = 0`); err != nil {
		return err
	}
	if _, err := lock.Exec(ctx, `SELECT pg_advisory_lock($1, $2)`, LockSpace, migrationLock); err != nil {
		return err
	}
	if err := db.CheckServer(ctx); err != nil {
		return err
	}
	version, err := db.storedVersion(ctx)
	if err != nil {
		return err
	}
	if version == 0 {
		if _, err := lock.Exec(ctx, `CREATE SCHEMA IF NOT EXISTS fetchmill`); err != nil {
			return fmt.Errorf("create the schema fetchmill: %w", err)
		}
	}
	if err := db.applyMigrations(ctx); err != nil || version > 0 {
		return err
	}
	return revokeBlanketGrants(ctx, lock)
}

func (db *DB) applyMigrations(ctx context.Context) error {
	sqlDB := stdlib.OpenDBFromPool(db.Reads)
	defer sqlDB.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, sqlDB, migrations.Files, goose.WithTableName("fetchmill.schema_version"))
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the schema: %w", err)
	}
	return nil
}
