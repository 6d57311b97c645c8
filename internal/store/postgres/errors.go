package postgres

import (
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// ErrNotFound says that the batch, page or call that was asked for does not exist.
var ErrNotFound = errors.New("not found")

// The error codes of Postgres that we tell apart.
const (
	readOnly         = "25006"
	permissionDenied = "42501"
	undefinedTable   = "42P01"
	diskFull         = "53100"
	outOfMemory      = "53200"
	lockTimeout      = "55P03"
	ioError          = "58030"
)

// cureOf says what an operator can do about an error, or is empty if it is none of theirs.
func cureOf(err *pgconn.PgError) string {
	switch err.Code {
	case diskFull:
		return "give Postgres more disk, or make room with `fetchmill prune`"
	case readOnly:
		return "point --database-url at the primary server, and turn default_transaction_read_only off"
	case permissionDenied:
		return "connect as the owner of the schema fetchmill"
	case lockTimeout:
		return "end the session that holds the lock, which pg_locks shows"
	case outOfMemory, ioError:
		return "see the log of Postgres"
	default:
		return ""
	}
}

func hasCode(err error, code string) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == code
}

// IsLockTimeout reports whether a statement gave up waiting for a lock.
func IsLockTimeout(err error) bool { return hasCode(err, lockTimeout) }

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

// IsAccessDenied reports whether waiting cannot mend a failure to connect: the server knows no such user, password or database,
// or stands behind a transaction pooler.
func IsAccessDenied(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (refusal.Code[:2] == "28" || refusal.Code[:2] == "3D") || errors.Is(err, ErrTransactionPooler)
}

// NotFound turns the error of a query with no rows into ErrNotFound.
func NotFound(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return ErrNotFound
	}
	return err
}
