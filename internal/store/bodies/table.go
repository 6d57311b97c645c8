package bodies

import (
	"bytes"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Table keeps bodies in the Postgres table body.
type Table struct{ db *postgres.DB }

// NewTable returns the bodies of a database.
func NewTable(db *postgres.DB) *Table { return &Table{db} }

// Save adds the bodies that are not stored yet. It locks them in the order of their hashes.
func (*Table) Save(ctx context.Context, tx pgx.Tx, bodies []Packed) error {
	if len(bodies) == 0 {
		return nil
	}
	// Sorted here, since the database would copy the bytes to sort them.
	slices.SortFunc(bodies, func(a, b Packed) int { return bytes.Compare(a.hash[:], b.hash[:]) })
	// One value of a known length, since pgx would copy an array each time that it grows.
	data := slices.Concat(postgres.Column(bodies, func(b Packed) []byte { return b.data })...)
	_, err := tx.Exec(ctx, `
		INSERT INTO fetchmill.body (sha256, packing, data)
		SELECT sha256, packing, substr(coalesce($4::bytea, ''), (sum(size) OVER (ROWS UNBOUNDED PRECEDING))::integer - size + 1, size)
		FROM unnest($1::bytea[], $2::text[], $3::integer[]) AS b (sha256, packing, size)
		ON CONFLICT DO NOTHING`,
		postgres.Column(bodies, func(b Packed) []byte { return b.hash[:] }),
		postgres.Column(bodies, func(b Packed) string { return b.packing }),
		postgres.Column(bodies, func(b Packed) int { return len(b.data) }), data)
	return err
}

// Load returns the body with this hash, or postgres.ErrNotFound.
func (t *Table) Load(ctx context.Context, hash jobs.Hash) ([]byte, error) {
	var packing string
	var data []byte
	err := t.db.Engine.QueryRow(ctx, `SELECT packing, data FROM fetchmill.body WHERE sha256 = $1`, hash[:]).Scan(&packing, &data)
	if err != nil {
		return nil, postgres.NotFound(err)
	}
	return unpack(packing, data)
}
