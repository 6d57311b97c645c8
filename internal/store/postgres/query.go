package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Querier is a pool or a transaction.
type Querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
}

// Collect runs a query and scans each row into the fields of a T, in order.
func Collect[T any](ctx context.Context, db Querier, sql string, args ...any) ([]T, error) {
	rows, err := db.Query(ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[T])
}

// QueueCollect is Collect as a step of a batch, which fills rows when it is sent.
func QueueCollect[T any](steps *pgx.Batch, rows *[]T, sql string, args ...any) {
	steps.Queue(sql, args...).Query(func(found pgx.Rows) (err error) {
		*rows, err = pgx.CollectRows(found, pgx.RowToStructByPos[T])
		return err
	})
}

// One is Collect for a query that finds one row, or else ErrNotFound.
func One[T any](ctx context.Context, db Querier, sql string, args ...any) (T, error) {
	rows, _ := db.Query(ctx, sql, args...) // rows carry the error
	row, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[T])
	return row, NotFound(err)
}

// CopyRows inserts rows into one of our tables with COPY.
func CopyRows[Row any](ctx context.Context, tx pgx.Tx, table string, rows []Row, columns []string, values func(Row) []any) error {
	if len(rows) == 0 {
		return nil
	}
	source := pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) { return values(rows[i]), nil })
	_, err := tx.CopyFrom(ctx, pgx.Identifier{"fetchmill", table}, columns, source)
	return err
}
