package postgres

import (
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// ErrNotFound says that the batch, page or call that was asked for does not exist.
var ErrNotFound = errors.New("not found")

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

// NotFound turns the error of a query with no rows into ErrNotFound.
func NotFound(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return ErrNotFound
	}
	return err
}
