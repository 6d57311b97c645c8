package bodies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/sleep"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// packPatience is how long a process has to commit a pack, before another takes it for dead.
	packPatience = 10 * time.Minute
	// sweepPatience is how long it has to sweep one. That can be short, since two that sweep one pack only waste some work.
	sweepPatience = 5 * time.Second
	// A pack that Move writes ends at this many bodies, or once it has this many bytes.
	movedBodies, movedBytes = 1000, 8 << 20
)

// withPack writes bodies as one object, and then runs a transaction in which name returns how many rows it has pointed at them.
// The pack is on record as loose before it is written, and stays so unless all of it is named. So no byte is ever forgotten.
func (s *Store) withPack(ctx context.Context, b *bucket, bodies []Packed, name func(pgx.Tx, uuid.UUID) (int64, error)) (err error) {
	pack := uuid.New()
	if len(bodies) == 0 {
		return s.db.Transact(ctx, func(tx pgx.Tx) error {
			_, err := name(tx, pack)
			return err
		})
	}
	if _, err := s.db.Engine.Exec(ctx, `INSERT INTO fetchmill.loose_pack VALUES ($1, now() + $2::interval)`, pack, packPatience); err != nil {
		return err
	}
	if err := b.put(ctx, pack.String(), dataOf(bodies)); err != nil {
		s.db.NoteFault(err.Error())
		_, _ = s.db.Engine.Exec(ctx, `UPDATE fetchmill.loose_pack SET failed = true WHERE pack = $1`, pack) // or else it comes due by itself
		return err
	}
	err = s.db.Transact(ctx, func(tx pgx.Tx) error {
		named, err := name(tx, pack)
		if err != nil {
			return err
		}
		keep := `DELETE FROM fetchmill.loose_pack WHERE pack = $1 AND NOT sweeping`
		if named < int64(len(bodies)) {
			keep = `UPDATE fetchmill.loose_pack SET due_at = now() WHERE pack = $1 AND NOT sweeping`
		}
		tag, err := tx.Exec(ctx, keep, pack)
		if err == nil && tag.RowsAffected() == 0 {
			return errStale
		}
		return err
	})
	if err != nil { // failing this too, it is swept when it is due
		_, _ = s.db.Engine.Exec(ctx, `INSERT INTO fetchmill.loose_pack VALUES ($1) ON CONFLICT (pack) DO UPDATE SET due_at = now()`, pack)
	}
	return err
}

// repack moves bodies from a pack, or with nil from the table, to a new pack. It skips those that have left meanwhile.
func (s *Store) repack(ctx context.Context, b *bucket, bodies []Packed, from *uuid.UUID) error {
	return s.withPack(ctx, b, bodies, func(tx pgx.Tx, pack uuid.UUID) (int64, error) {
		tag, err := tx.Exec(ctx, `
			UPDATE fetchmill.body b SET (data, pack, start, size) = ('', $1, new.start, new.size)
			FROM (SELECT *, sum(size) OVER (ROWS UNBOUNDED PRECEDING) - size AS start
			      FROM unnest($2::bytea[], $3::text[], $4::integer[]) AS b (sha256, packing, size)) new
			WHERE b.sha256 = ANY ($2) AND (b.sha256, b.packing) = (new.sha256, new.packing) AND b.pack IS NOT DISTINCT FROM $5
			  AND (SELECT true FROM pg_advisory_xact_lock_shared($6, $7))`,
			pack, hashesOf(bodies), packingsOf(bodies), postgres.Column(bodies, Packed.Size), from, postgres.LockSpace, postgres.BodyLock)
		return tag.RowsAffected(), err
	})
}

// Sweep rids the bucket of the bytes that no body names: those that were deleted, and those of writes that never committed.
// Any number of processes may call it at once. It waits for the packs that others sweep, and takes over those that they leave.
// A lost pack is no error: it keeps its rows and is tried again later, since its object may be restored.
func (s *Store) Sweep(ctx context.Context) error {
	if err := cmp.Or(s.removeFailed(ctx), s.sweepDue(ctx)); err != nil {
		return fmt.Errorf("deleted bytes may still be in the bucket, until a worker can remove them: %w", err)
	}
	return nil
}

// removeFailed leaves the packs on record until they are due, since an object may yet arrive.
func (s *Store) removeFailed(ctx context.Context) error {
	var packs []uuid.UUID
	if err := s.db.Engine.QueryRow(ctx, `SELECT ARRAY(SELECT pack FROM fetchmill.loose_pack WHERE failed)`).Scan(&packs); err != nil || len(packs) == 0 {
		return err
	}
	b, err := s.open(ctx)
	for _, pack := range packs {
		if err == nil {
			err = b.remove(ctx, pack)
		}
	}
	return err
}

func (s *Store) sweepDue(ctx context.Context) error {
	for {
		var pack uuid.UUID
		err := s.db.Engine.QueryRow(ctx, `
			UPDATE fetchmill.loose_pack SET sweeping = true, due_at = now() + $1::interval
			WHERE pack = (SELECT pack FROM fetchmill.loose_pack WHERE due_at <= now() LIMIT 1 FOR UPDATE SKIP LOCKED)
			RETURNING pack`, sweepPatience).Scan(&pack)
		if errors.Is(err, pgx.ErrNoRows) {
			if busy, err := s.othersSweep(ctx); err != nil || !busy {
				return err
			}
			if err = sleep.For(ctx, 100*time.Millisecond); err == nil {
				continue
			}
		}
		if err != nil {
			return err
		}
		if err = s.sweep(ctx, pack); errors.Is(err, ErrLost) {
			_, err = s.db.Engine.Exec(ctx, `
				UPDATE fetchmill.loose_pack SET sweeping = false, due_at = now() + $2::interval WHERE pack = $1`, pack, packPatience)
		}
		if err != nil {
			_, _ = s.db.Engine.Exec(ctx, `UPDATE fetchmill.loose_pack SET due_at = now() WHERE pack = $1`, pack) // or else it comes due by itself
			return err
		}
	}
}

func (s *Store) othersSweep(ctx context.Context) (busy bool, err error) {
	err = s.db.Engine.QueryRow(ctx, `SELECT EXISTS (SELECT FROM fetchmill.loose_pack WHERE sweeping)`).Scan(&busy)
	return busy, err
}

func (s *Store) sweep(ctx context.Context, pack uuid.UUID) error {
	b, err := s.open(ctx)
	if err != nil {
		return err
	}
	type row struct {
		Hash        []byte
		Packing     string
		Start, Size int
	}
	rows, err := postgres.Collect[row](ctx, s.db.Engine, `SELECT sha256, packing, start, size FROM fetchmill.body WHERE pack = $1 ORDER BY start, size`, pack)
	if err != nil {
		return err
	}
	if len(rows) > 0 {
		var data []byte
		if last := rows[len(rows)-1]; last.Start+last.Size > 0 {
			if data, err = b.get(ctx, pack, 0, int64(last.Start+last.Size)); err != nil {
				return err
			}
		}
		kept := postgres.Column(rows, func(r row) Packed { return Packed{jobs.Hash(r.Hash), r.Packing, data[r.Start:][:r.Size]} })
		if err := s.repack(ctx, b, kept, &pack); err != nil {
			return err
		}
	} else if err := b.check(ctx); err != nil { // a wrong server would confirm the removal too
		return err
	}
	if err := b.remove(ctx, pack); err != nil {
		return err
	}
	_, err = s.db.Engine.Exec(ctx, `DELETE FROM fetchmill.loose_pack WHERE pack = $1`, pack)
	return err
}

// Amount is a number of bodies, and their compressed size.
type Amount struct {
	Bodies int64 `json:"bodies"`
	Bytes  int64 `json:"bytes"`
}

// Move takes the bodies that are in Postgres to the bucket, and reports each step. Workers may run meanwhile.
// If it is interrupted, the next call goes on with those that are left.
func (s *Store) Move(ctx context.Context, onProgress func(Amount)) (moved Amount, err error) {
	b, err := s.open(ctx)
	if err = cmp.Or(err, s.db.BuildIndexes(ctx)); err != nil {
		return moved, err
	}
	type row struct {
		Hash    []byte
		Packing string
		Data    []byte
	}
	for after := []byte{}; ; onProgress(moved) {
		rows, err := postgres.Collect[row](ctx, s.db.Reads, `
			SELECT sha256, packing, data FROM (
				SELECT *, sum(octet_length(data)) OVER (ORDER BY sha256) - octet_length(data) AS before
				FROM (SELECT * FROM fetchmill.body WHERE sha256 > $1 AND pack IS NULL ORDER BY sha256 LIMIT $2) next) sized
			WHERE before < $3 ORDER BY sha256`, after, movedBodies, movedBytes)
		if err != nil {
			return moved, err
		}
		if len(rows) == 0 {
			_, err = s.db.Reads.Exec(ctx, `VACUUM (SKIP_LOCKED, TRUNCATE false, PARALLEL 0) fetchmill.body`)
			return moved, cmp.Or(err, s.Sweep(ctx))
		}
		if err := s.repack(ctx, b, postgres.Column(rows, func(r row) Packed { return Packed{jobs.Hash(r.Hash), r.Packing, r.Data} }), nil); err != nil {
			return moved, err
		}
		for _, r := range rows {
			after, moved = r.Hash, Amount{moved.Bodies + 1, moved.Bytes + int64(len(r.Data))}
		}
	}
}
