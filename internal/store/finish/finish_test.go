package finish_test

import (
	"testing"

	"github.com/fetchmill/fetchmill/internal/store/finish"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const written = `
	SELECT (SELECT count(*) FROM pages), (SELECT count(*) FROM fetchmill.body), (SELECT count(*) FROM fetchmill.change),
	       (SELECT count(*) FROM fetchmill.outbox), (SELECT count(*) FROM jobs WHERE state = 'done')`

func startTwo(r storetest.Rig) (mill, weir finish.Outcome) {
	docs := r.Batch("docs", jobs.SourceEnqueue)
	mill = r.Start(docs, frontier.NewJob{URL: "https://example.org/mill"}, storetest.Page("mill"))
	weir = r.Start(docs, frontier.NewJob{URL: "https://example.com/weir"}, storetest.Page("weir"))
	return mill, weir
}

func TestFinishingTwiceWritesOnce(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	mill, weir := startTwo(r)
	r.Finish(mill, weir)
	r.Finish(mill, weir)
	r.Want("2 2 2 2 2", written)
}

func TestLostLeaseWritesNothingAndSparesTheRest(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	mill, weir := startTwo(r)
	r.Want("", `UPDATE fetchmill.job SET lease_until = now() - interval '1 second' WHERE id = $1`, mill.Job)
	_, err := r.Frontier.Reap(t.Context())
	r.Check(err)
	mill.Found = []frontier.NewJob{{URL: "https://example.org/found", Kind: jobs.KindPage}}
	r.Finish(mill, weir)
	r.Want("1 1 1 1 1", written)
	r.Want("2", `SELECT total FROM batches`)
}

func TestRefusedGroupLeavesNothing(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	mill, weir := startTwo(r)
	mill.Result.Page.Data = []byte(`{"half of a pair": "\ud800"}`)
	refused := finish.Prepare(mill)
	err := r.Finisher.Finish(t.Context(), []*finish.Prepared{finish.Prepare(weir), refused})
	if !postgres.IsDataError(err) {
		t.Fatalf("got %v", err)
	}
	r.Want("0 0 0 0 0", written)

	r.Check(r.Finisher.Finish(t.Context(), []*finish.Prepared{finish.Prepare(weir), refused.Unstorable(err)}))
	r.Want("1 1 1 2 1", written)
	r.Want("internal_error", `SELECT error FROM jobs WHERE state = 'failed'`)
}
