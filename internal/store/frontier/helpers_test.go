package frontier_test

import (
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill/internal/store/finish"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

type rig struct{ storetest.Rig }

func newRig(t testing.TB) rig { return rig{storetest.NewRig(t)} }

func (r rig) queue(batch string, budget jobs.Budget, urls ...jobs.URL) frontier.Batch {
	r.T.Helper()
	options := jobs.Defaults()
	options.Budget = budget
	return storetest.Queue(r.T, r.Store, batch, options, urls...)
}

// claim asks as a new worker, with room for so many jobs of each class.
func (r rig) claim(room int) frontier.Claimed {
	r.T.Helper()
	claimed, err := r.Frontier.Claim(r.T.Context(), frontier.Request{
		Worker: uuid.New(), Lease: time.Hour,
		Room: map[frontier.Class]int{frontier.ClassPlain: room, frontier.ClassSuspect: room, frontier.ClassCall: room},
	})
	r.Check(err)
	return claimed
}

func (r rig) wantClaim(room, want int) []*frontier.Claim {
	r.T.Helper()
	claims := r.claim(room).Jobs
	if len(claims) != want {
		r.T.Fatalf("%d jobs were claimed, want %d", len(claims), want)
	}
	return claims
}

func pageOutcome(c *frontier.Claim) finish.Outcome {
	return storetest.Outcome(c, frontier.Batch{Name: "a", Options: jobs.Defaults()}, storetest.Page(string(c.URL)))
}

func (r rig) finish(claims ...*frontier.Claim) {
	r.T.Helper()
	for _, c := range claims {
		r.Finish(pageOutcome(c))
	}
}

// crash takes back all running jobs, as after the death of their workers.
func (r rig) crash() {
	r.T.Helper()
	r.Want("", `UPDATE fetchmill.job SET lease_until = now() - interval '1 second' WHERE state = 'running'`)
	_, err := r.Frontier.Reap(r.T.Context())
	r.Check(err)
}
