package frontier_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store"
	"github.com/fetchmill/fetchmill/internal/store/finish"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// rig plays the part of workers on a store of its own. Nothing is fetched.
type rig struct {
	*store.Store
	t testing.TB
}

func newRig(t testing.TB) rig { return rig{storetest.Open(t), t} }

func (r rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) queue(batch string, budget jobs.Budget, urls ...jobs.URL) frontier.Batch {
	r.t.Helper()
	options := jobs.Defaults()
	options.Budget = budget
	return storetest.Queue(r.t, r.Store, batch, options, urls...)
}

// claim asks as a new worker, with room for so many jobs of each class.
func (r rig) claim(room int) frontier.Claimed {
	r.t.Helper()
	claimed, err := r.Frontier.Claim(r.t.Context(), frontier.Request{
		Worker: uuid.New(), Lease: time.Hour,
		Room: map[frontier.Class]int{frontier.ClassPlain: room, frontier.ClassSuspect: room, frontier.ClassCall: room},
	})
	r.check(err)
	return claimed
}

func (r rig) wantClaim(room, want int) []*frontier.Claim {
	r.t.Helper()
	claims := r.claim(room).Jobs
	if len(claims) != want {
		r.t.Fatalf("%d jobs were claimed, want %d", len(claims), want)
	}
	return claims
}

func pageOutcome(c *frontier.Claim) finish.Outcome {
	return finish.Outcome{
		Claim: c, BatchName: "a", Options: new(jobs.Defaults()), Report: politeness.Report{Answer: &politeness.Answer{}},
		Result: jobs.Result{
			Response: &jobs.Response{
				URL: c.URL, Status: 200, Headers: jobs.Headers{}, FetchedAt: time.Now(), Body: jobs.Body{Bytes: []byte(c.URL), Complete: true},
			},
			Page: &jobs.Page{Tier: jobs.TierHTTP, Markdown: string(c.URL)},
		},
	}
}

func (r rig) store(outcome finish.Outcome) {
	r.t.Helper()
	r.check(r.Finisher.Finish(r.t.Context(), []*finish.Prepared{finish.Prepare(outcome)}))
}

func (r rig) finish(claims ...*frontier.Claim) {
	r.t.Helper()
	for _, c := range claims {
		r.store(pageOutcome(c))
	}
}

// crash takes back all running jobs, as after the death of their workers.
func (r rig) crash() {
	r.t.Helper()
	r.want("", `UPDATE fetchmill.job SET lease_until = now() - interval '1 second' WHERE state = 'running'`)
	_, err := r.Frontier.Reap(r.t.Context())
	r.check(err)
}

// want compares a query's rows as text: columns apart by a space, rows by a comma.
func (r rig) want(want, sql string, args ...any) {
	r.t.Helper()
	rows, _ := r.DB.Reads.Query(r.t.Context(), sql, args...) // rows carry the error
	lines, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (string, error) {
		values, err := row.Values()
		return strings.TrimSpace(fmt.Sprintln(values...)), err
	})
	if got := strings.Join(lines, ", "); err != nil || got != want {
		r.t.Fatalf("%s\ngave %q, %v\nwant %q", sql, got, err, want)
	}
}
