package bodies

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// errStale says that what a write has assumed no longer holds, and so it starts again.
var errStale = errors.New("the stored bodies have changed")

// Store keeps bodies in the table body or, if the corpus has one, in a bucket.
type Store struct {
	db *postgres.DB
	// bucket is nil until the corpus is known to have one.
	bucket atomic.Pointer[bucket]
}

// New returns the bodies of a database.
func New(db *postgres.DB) *Store { return &Store{db: db} }

// Transact runs do in a transaction that stores some bodies first. Their object is written before it begins,
// so a committed visit never names a missing one.
func (s *Store) Transact(ctx context.Context, bodies []Packed, do func(pgx.Tx) error) error {
	// Rows are locked in this order. The database would copy the bytes to sort them.
	slices.SortFunc(bodies, func(a, b Packed) int { return bytes.Compare(a.hash[:], b.hash[:]) })
	bodies = slices.CompactFunc(bodies, func(a, b Packed) bool { return a.hash == b.hash })
	for {
		var err error
		switch {
		case len(bodies) == 0:
			return s.db.Transact(ctx, do)
		case s.bucket.Load() == nil:
			err = s.inTable(ctx, bodies, do)
		default:
			err = s.inBucket(ctx, bodies, do)
		}
		if !errors.Is(err, errStale) {
			return err
		}
		if _, err := s.open(ctx); err != nil {
			return err
		}
	}
}

func (s *Store) inTable(ctx context.Context, bodies []Packed, do func(pgx.Tx) error) error {
	return s.db.Transact(ctx, func(tx pgx.Tx) error {
		var hasBucket bool
		// The bytes are one value of a known length, since pgx would copy an array each time that it grows.
		err := tx.QueryRow(ctx, `
			WITH saved AS (
				INSERT INTO fetchmill.body (sha256, packing, data)
				SELECT sha256, packing, substr(coalesce($4::bytea, ''), (sum(size) OVER (ROWS UNBOUNDED PRECEDING))::integer - size + 1, size)
				FROM unnest($1::bytea[], $2::text[], $3::integer[]) AS b (sha256, packing, size)
				WHERE (SELECT true FROM pg_advisory_xact_lock_shared($5, $6))
				ON CONFLICT DO NOTHING)
			SELECT EXISTS (SELECT FROM fetchmill.object_store)`,
			hashesOf(bodies), packingsOf(bodies), postgres.Column(bodies, Packed.Size), dataOf(bodies), postgres.LockSpace, postgres.BodyLock).Scan(&hasBucket)
		switch {
		case err != nil:
			return err
		case hasBucket:
			return errStale
		default:
			return do(tx)
		}
	})
}

func (s *Store) inBucket(ctx context.Context, bodies []Packed, do func(pgx.Tx) error) error {
	b, err := s.open(ctx)
	if err != nil {
		return err
	}
	stored, lost, err := s.findStored(ctx, b, bodies)
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(slices.Clone(bodies), func(body Packed) bool {
		return slices.ContainsFunc(stored, func(hash []byte) bool { return jobs.Hash(hash) == body.hash })
	})
	return s.withPack(ctx, b, missing, func(tx pgx.Tx, pack uuid.UUID) (named int64, err error) {
		var steps pgx.Batch
		var remaining int
		steps.Queue(`SELECT pg_advisory_xact_lock_shared($1, $2)`, postgres.LockSpace, postgres.BodyLock)
		// A lost pack becomes loose, so that a restored copy keeps no bytes that no body names.
		steps.Queue(`
			WITH loose AS (INSERT INTO fetchmill.loose_pack SELECT unnest($6::uuid[]) ORDER BY 1 ON CONFLICT DO NOTHING),
			saved AS (
				INSERT INTO fetchmill.body (sha256, packing, data, pack, start, size)
				SELECT sha256, packing, '', $1, sum(size) OVER (ROWS UNBOUNDED PRECEDING) - size, size
				FROM unnest($2::bytea[], $3::text[], $4::integer[]) AS b (sha256, packing, size)
				ON CONFLICT (sha256) DO UPDATE SET (packing, pack, start, size) = (excluded.packing, excluded.pack, excluded.start, excluded.size)
				WHERE body.pack = ANY ($6) RETURNING 1)
			SELECT (SELECT count(*) FROM saved), (SELECT count(*) FROM fetchmill.body WHERE sha256 = ANY ($5))`,
			pack, hashesOf(missing), packingsOf(missing), postgres.Column(missing, Packed.Size), stored, lost,
		).QueryRow(func(row pgx.Row) error { return row.Scan(&named, &remaining) })
		if err := tx.SendBatch(ctx, &steps).Close(); err != nil {
			return 0, err
		}
		if remaining < len(stored) { // deleted since we asked
			return 0, errStale
		}
		return named, do(tx)
	})
}

// findStored returns the hashes of the bodies that need no writing, and the lost packs that others of them are in.
func (s *Store) findStored(ctx context.Context, b *bucket, bodies []Packed) (stored [][]byte, lost []uuid.UUID, err error) {
	const checksAtOnce = 16
	type row struct {
		Pack   *uuid.UUID
		Hashes [][]byte
	}
	rows, err := postgres.Collect[row](ctx, s.db.Engine, `SELECT pack, array_agg(sha256) FROM fetchmill.body WHERE sha256 = ANY ($1) GROUP BY pack`, hashesOf(bodies))
	if err != nil {
		return nil, nil, err
	}
	isLost := make([]bool, len(rows))
	checks, ctx := errgroup.WithContext(ctx)
	checks.SetLimit(checksAtOnce)
	for i, r := range rows {
		if r.Pack == nil {
			continue
		}
		checks.Go(func() error {
			err := b.checkPack(ctx, *r.Pack)
			if isLost[i] = errors.Is(err, ErrLost); isLost[i] {
				return nil
			}
			return err
		})
	}
	if err := checks.Wait(); err != nil {
		s.db.NoteFault(err.Error())
		return nil, nil, err
	}
	for i, r := range rows {
		if isLost[i] {
			lost = append(lost, *r.Pack)
		} else {
			stored = append(stored, r.Hashes...)
		}
	}
	return stored, lost, nil
}

func hashesOf(bodies []Packed) [][]byte {
	return postgres.Column(bodies, func(b Packed) []byte { return b.hash[:] })
}

func packingsOf(bodies []Packed) []string {
	return postgres.Column(bodies, func(b Packed) string { return b.packing })
}

func dataOf(bodies []Packed) []byte {
	return slices.Concat(postgres.Column(bodies, func(b Packed) []byte { return b.data })...)
}

// Load returns the body with this hash, or postgres.ErrNotFound, or ErrLost.
func (s *Store) Load(ctx context.Context, hash jobs.Hash) ([]byte, error) {
	type row struct {
		Packing     string
		Data        []byte
		Pack        uuid.UUID
		Start, Size int64
	}
	var missed uuid.UUID
	for {
		body, err := postgres.One[row](ctx, s.db.Engine, `
			SELECT packing, data, coalesce(pack, $2), coalesce(start, 0), coalesce(size, 0) FROM fetchmill.body WHERE sha256 = $1`, hash[:], uuid.Nil)
		if err == nil && body.Size > 0 {
			var b *bucket
			if b, err = s.open(ctx); err == nil {
				body.Data, err = b.get(ctx, body.Pack, body.Start, body.Size)
			}
		}
		switch {
		case errors.Is(err, ErrLost) && body.Pack != missed: // a sweep may have just moved it
			missed = body.Pack
		case err != nil:
			return nil, err
		default:
			return unpack(body.Packing, body.Data)
		}
	}
}
