package bodies_test

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func pack(body fetch.Body) bodies.Packed { return bodies.Pack(jobs.HashOf(body.Bytes), body) }

func nothing(pgx.Tx) error { return nil }

func TestBodiesComeBackAsTheyWere(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	all := []fetch.Body{{Bytes: []byte{}}, {Bytes: []byte{0, 255}}, {Bytes: bytes.Repeat([]byte("plain "), 5000)}}
	for _, coding := range []string{"gzip", "br", "zstd"} {
		text := strings.Repeat(coding+" ", 5000)
		all = append(all, fetch.Body{Bytes: []byte(text), Packed: []byte(testweb.Compress(coding, text)), Packing: coding})
	}
	for range 2 {
		r.Check(r.Bodies.Transact(t.Context(), append(postgres.Column(all, pack), pack(all[2])), nothing))
	}
	r.Want("6 true", `SELECT count(*), max(length(data)) < 1000 FROM fetchmill.body`)
	for i, body := range all {
		if got, err := r.Bodies.Load(t.Context(), jobs.HashOf(body.Bytes)); err != nil || !bytes.Equal(got, body.Bytes) {
			t.Errorf("body %d comes back as %.20q, %v", i, got, err)
		}
	}
}

func TestFailedTransactionStoresNoBody(t *testing.T) {
	t.Parallel()
	r, body := storetest.NewRig(t), fetch.Body{Bytes: []byte("mill")}
	err := r.Bodies.Transact(t.Context(), []bodies.Packed{pack(body)}, func(pgx.Tx) error { return context.Canceled })
	if _, missing := r.Bodies.Load(t.Context(), jobs.HashOf(body.Bytes)); !errors.Is(err, context.Canceled) || !errors.Is(missing, postgres.ErrNotFound) {
		t.Errorf("the transaction gave %v, and the load %v", err, missing)
	}
}

func TestDeleteWaitsForAWriterThatFoundItsBodyStored(t *testing.T) {
	t.Parallel()
	r, stored := storetest.NewRig(t), []bodies.Packed{pack(fetch.Body{Bytes: []byte("mill")})}
	r.Check(r.Bodies.Transact(t.Context(), stored, nothing))
	deleted := make(chan error)
	r.Check(r.Bodies.Transact(t.Context(), stored, func(pgx.Tx) error {
		go func() { deleted <- bodies.WhileNoneArrives(t.Context(), r.DB, nothing) }()
		testenv.Eventually(t, "the delete waits", func() (waits bool) {
			r.Check(r.DB.Reads.QueryRow(t.Context(), `
				SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory')`).Scan(&waits))
			return waits
		})
		return nil
	}))
	r.Check(<-deleted)
}

func TestSweepTakesOverFromOneThatDied(t *testing.T) {
	r, ctx := storetest.NewRig(t), t.Context()
	r.Check(r.Bodies.Record(ctx, bodies.Setting{Location: "s3://corpus/mill", Endpoint: bodies.StandInEndpoint(t)}, false))
	kept, doomed := fetch.Body{Bytes: []byte("kept")}, fetch.Body{Bytes: []byte("doomed")}
	r.Check(r.Bodies.Transact(ctx, []bodies.Packed{pack(kept), pack(doomed)}, nothing))
	var first uuid.UUID
	r.Check(r.DB.Reads.QueryRow(ctx, `SELECT DISTINCT pack FROM fetchmill.body`).Scan(&first))
	r.Check(bodies.WhileNoneArrives(ctx, r.DB, func(tx pgx.Tx) error {
		_, _, err := bodies.Delete(ctx, tx, []jobs.Hash{jobs.HashOf(doomed.Bytes)})
		return err
	}))

	// The first sweep has taken the pack, and is interrupted before it can read its rows.
	lock, err := r.DB.Reads.Begin(ctx)
	r.Check(err)
	_, err = lock.Exec(ctx, `LOCK fetchmill.body`)
	r.Check(err)
	dying, die := context.WithCancel(ctx)
	var sweeper sync.WaitGroup
	sweeper.Go(func() { _ = r.Bodies.Sweep(dying) })
	testenv.Eventually(t, "a sweep", func() bool {
		return r.DB.Reads.QueryRow(ctx, `SELECT true FROM fetchmill.loose_pack WHERE sweeping`).Scan(nil) == nil
	})
	die()
	sweeper.Wait()
	r.Check(lock.Rollback(ctx))

	r.Check(r.Bodies.Sweep(ctx))
	if body, err := r.Bodies.Load(ctx, jobs.HashOf(kept.Bytes)); string(body) != "kept" || r.Bodies.Holds(t, first) {
		t.Errorf("the deleted bytes are still in the bucket, or the others read as %q, %v", body, err)
	}
}
