package reports

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Cell is one value in the answer to a user's query.
type Cell struct {
	// Text is as Postgres prints it, and nil for NULL.
	Text  []byte
	oid   uint32
	types *pgtype.Map
}

// IsNumber reports whether the cell is a finite number.
func (c Cell) IsNumber() bool {
	switch c.oid {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.Float4OID, pgtype.Float8OID, pgtype.NumericOID:
		return json.Valid(c.Text)
	default:
		return false
	}
}

// Value returns the cell as something that encodes to the natural JSON.
func (c Cell) Value() any {
	if c.Text == nil {
		return nil
	}
	if c.IsNumber() {
		return json.RawMessage(c.Text)
	}
	switch c.oid {
	case pgtype.BoolOID:
		return c.Text[0] == 't'
	case pgtype.JSONOID, pgtype.JSONBOID:
		return json.RawMessage(c.Text)
	case pgtype.TimestamptzOID:
		var at time.Time
		if c.types.Scan(c.oid, pgx.TextFormatCode, c.Text, &at) == nil { // infinity is no time
			return at.UTC()
		}
	case pgtype.TextArrayOID, pgtype.Int4ArrayOID, pgtype.Int8ArrayOID, pgtype.BoolArrayOID, pgtype.JSONBArrayOID:
		var elements []any
		if c.types.Scan(c.oid, pgx.TextFormatCode, c.Text, &elements) == nil {
			return elements
		}
	}
	return string(c.Text)
}

// Table receives the answer to a query. A row's cells are valid only during the call.
type Table interface {
	Header(columns []string)
	Row(cells []Cell) error
	// Warn receives what the server warns of, such as a search of an unfinished index.
	Warn(message string)
}

// Query runs one statement of a user's in a read-only transaction, and streams its rows.
func (s *Reports) Query(ctx context.Context, sql string, table Table) error {
	tx, err := s.db.Reads.BeginTx(ctx, pgx.TxOptions{AccessMode: pgx.ReadOnly})
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	defer postgres.OnWarning(tx.Conn(), table.Warn)()
	// The extended protocol takes one statement only, so none can follow a COMMIT.
	result := tx.Conn().PgConn().ExecParams(ctx, sql, nil, nil, nil, nil)
	fields := result.FieldDescriptions()
	if len(fields) > 0 {
		table.Header(postgres.Column(fields, func(f pgconn.FieldDescription) string { return f.Name }))
	}
	cells := make([]Cell, len(fields))
	for result.NextRow() {
		for i, text := range result.Values() {
			cells[i] = Cell{Text: text, oid: fields[i].DataTypeOID, types: tx.Conn().TypeMap()}
		}
		if err := table.Row(cells); err != nil {
			return err
		}
	}
	_, err = result.Close()
	return err
}
