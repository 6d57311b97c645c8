package frontier_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/jobs"
)

const origin = "http://mill.test"

func slots(n int) jobs.Budget { return jobs.Budget{SiteConcurrency: n} }

func TestWorkersShareASitesSlots(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.queue("a", slots(3), storetest.URLs(origin, 10)...)
	first := r.wantClaim(2, 2)
	r.wantClaim(5, 1)
	r.wantClaim(5, 0)
	r.finish(first...)
	r.wantClaim(5, 2)
}

func TestJobsClaimedAheadTakeNoSlotButAreCharged(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.queue("a", jobs.Budget{SiteConcurrency: 2, SiteDaily: 7}, storetest.URLs(origin, 20)...)
	claimed, err := r.Frontier.Claim(t.Context(), frontier.Request{
		Worker: uuid.New(), Lease: time.Hour, Room: map[frontier.Class]int{frontier.ClassPlain: 50}, Ahead: 50,
		Demands: map[jobs.Site]frontier.Demand{"mill.test": {Urgent: true, Jobs: 10, Reach: time.Second}},
	})
	if r.Check(err); len(claimed.Jobs) != 7 || claimed.Grants["mill.test"].Slots != 2 {
		t.Fatalf("got %d jobs and %+v", len(claimed.Jobs), claimed.Grants)
	}
	r.finish(claimed.Jobs...)
	r.wantClaim(5, 0)
	r.Want("0", `SELECT count(*) FROM fetchmill.site_lease`)
}

func TestPacedSiteIsDueAfterItsGap(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.queue("a", jobs.Budget{SiteRPM: 1, SiteConcurrency: 5}, storetest.URLs(origin, 5)...)
	first := r.claim(5)
	next := r.claim(5)
	if until := first.Grants["mill.test"].Window.Until; len(first.Jobs) != 1 || len(next.Jobs) != 0 || !next.NextDue.Equal(until) {
		t.Fatalf("%d and %d jobs; booked until %v, and due at %v", len(first.Jobs), len(next.Jobs), until, next.NextDue)
	}
}

func TestEveryBatchGetsATurnBeforeAnyGetsTwo(t *testing.T) {
	t.Parallel()
	const batches = 3 * frontier.FrontLanes
	r, served := newRig(t), map[jobs.BatchID]bool{}
	for i := range batches {
		r.queue(fmt.Sprint(i), slots(4), storetest.URLs(fmt.Sprint(origin, "/", i), 3)...)
	}
	for range batches / 4 {
		for _, c := range r.wantClaim(9, 4) {
			served[c.Batch] = true
			r.finish(c)
		}
	}
	if len(served) != batches {
		t.Errorf("%d of %d batches were served", len(served), batches)
	}
}

func TestLostLeaseWritesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.queue("a", slots(1), origin+"/")
	late := pageOutcome(r.wantClaim(1, 1)[0])
	r.crash()
	r.wantClaim(1, 1)
	late.Found, late.Limits = []frontier.NewJob{{URL: origin + "/found", Kind: jobs.KindPage}}, []discover.Limit{"scope"}
	r.Finish(late)
	r.Want("running 0 0 []", `
		SELECT state, (SELECT count(*) FROM fetchmill.body), (SELECT count(*) FROM fetches), (SELECT limits FROM batches) FROM jobs`)
}

func TestOnlyAJobThatRanAloneIsBlamedForACrash(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.queue("a", slots(2), storetest.URLs(origin, 2)...)
	for range 8 {
		r.wantClaim(2, 2)
		r.crash()
	}
	claims := r.wantClaim(2, 2)
	if !claims[0].NeedsIsolation() {
		t.Error("a job of eight crashes may run beside others")
	}
	r.Check(r.Frontier.MarkIsolated(t.Context(), claims[0].Lease))
	r.crash()
	r.Want("kills_worker, queued", `SELECT coalesce(detail ->> 'reason', state) FROM jobs ORDER BY url`)
}

func TestPauseAndResumeOverManySites(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var urls []jobs.URL
	for i := range 1200 {
		urls = append(urls, jobs.URL(fmt.Sprintf("http://mill%d.test/", i)))
	}
	batch := r.queue("a", slots(1), urls...)
	r.Check(r.Frontier.Pause(t.Context(), batch.ID))
	if claimed := r.claim(10); len(claimed.Jobs) > 0 || claimed.NextDue != nil {
		t.Fatalf("a paused batch gave %+v", claimed)
	}
	r.Check(r.Frontier.Resume(t.Context(), batch))
	r.wantClaim(2000, 1200)
}

func TestResumeOutlastsALateCancellation(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	batch := r.queue("a", slots(5), storetest.URLs(origin, 3)...)
	r.Check(r.Frontier.Cancel(t.Context(), batch.ID))
	batch = r.queue("a", slots(5), storetest.URLs(origin, 5)...) // an admission that sees the batch cancelled
	r.Check(r.Frontier.Resume(t.Context(), batch))
	r.Check(r.Frontier.CancelQueued(t.Context(), batch.ID))
	r.wantClaim(9, 5)
}

func TestSavingABatchAgainUsesUpNoID(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	first := r.queue("a", slots(1))
	r.queue("a", slots(1))
	r.queue("a", slots(2))
	if next := r.queue("b", slots(1)); next.ID != first.ID+1 {
		t.Errorf("batch %d came after %d", next.ID, first.ID)
	}
}

func TestPrunedBatchAdmitsNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	batch := r.queue("a", slots(1))
	r.Want("", `DELETE FROM fetchmill.batch`)
	err := r.Frontier.Admit(t.Context(), frontier.Admission{Batch: batch.ID, Jobs: []frontier.NewJob{{URL: origin + "/", Kind: jobs.KindPage}}})
	if !errors.Is(err, postgres.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestCallNeedsOnlyItsOwnSitesLock(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.queue("a", slots(1), storetest.URLs(origin, 3)...)
	tx, err := r.DB.Reads.Begin(t.Context())
	r.Check(err)
	defer tx.Rollback(t.Context())
	_, err = tx.Exec(t.Context(), `SELECT FROM fetchmill.site WHERE name <> 'mill.test' FOR UPDATE`)
	r.Check(err)

	call := frontier.CallRequest{ID: uuid.New(), Input: origin + "/call", Options: jobs.Defaults()}
	r.Check(r.Calls.Save(t.Context(), call))
	_, err = r.Calls.Admit(t.Context(), call.ID, func(call frontier.CallRequest) (frontier.NewJob, corpus.Reuse) {
		return frontier.NewJob{URL: jobs.URL(call.Input), Kind: jobs.KindPage}, corpus.Reuse{}
	})
	r.Check(err)
	r.finish(r.wantClaim(1, 1)...)
	r.Want(call.Input, `SELECT url FROM fetchmill.job WHERE state = 'done'`)
}

func TestExpiryKeepsWhatStillMatters(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.queue("a", slots(1), "http://idle.test/", "http://recent.test/", "http://blocked.test/", "http://ruled.test/", "http://running.test/")
	r.finish(slices.DeleteFunc(r.wantClaim(9, 5), func(c *frontier.Claim) bool { return c.Site == "running.test" })...)
	r.queue("a", slots(1), "http://queued.test/")
	r.Check(r.Sites.SetRule(t.Context(), politeness.Rule{Site: "ruled.test", Daily: new(5)}))
	r.Want("", `UPDATE fetchmill.site SET day = day - 8 WHERE name <> 'recent.test'`)
	r.Want("", `UPDATE fetchmill.site SET blocked_until = now() + interval '1 hour' WHERE name = 'blocked.test'`)
	for origin, lasts := range map[string]time.Duration{"http://old.test": -48 * time.Hour, "http://new.test": time.Hour} {
		query := politeness.RobotsQuery{RobotsKey: politeness.RobotsKey{Origin: origin}, Site: "recent.test", Lease: time.Second}
		_, err := r.Sites.Robots(t.Context(), query)
		r.Check(err)
		r.Check(r.Sites.SaveRobots(t.Context(), query, politeness.Robots{Lasts: lasts}, 0))
		r.Check(r.Sites.SaveRobotsFailure(t.Context(), query, politeness.Robots{State: politeness.RobotsDown, Lasts: lasts, Detail: &jobs.Detail{}}))
	}

	_, err := r.Sites.Expire(t.Context(), "")
	r.Check(err)
	r.Want(", blocked.test, queued.test, recent.test, ruled.test, running.test, sec.gov", `SELECT name FROM fetchmill.site ORDER BY 1`)
	r.Want("http://new.test, http://new.test", `SELECT origin FROM fetchmill.robots UNION ALL SELECT origin FROM fetchmill.robots_failure`)
}

// BenchmarkOpenBatches times a job's claim and finish, and the queries of status, with few and with many batches open on one site.
func BenchmarkOpenBatches(b *testing.B) {
	for _, batches := range []int{20, 10_000} {
		r := newRig(b)
		for i := range batches {
			r.queue(fmt.Sprint(i), slots(2), storetest.URLs(fmt.Sprint(origin, "/", i), max(2, 20_000/batches))...)
		}
		b.Run(fmt.Sprint("job/", batches), func(b *testing.B) {
			for b.Loop() {
				r.finish(r.claim(1).Jobs[0])
			}
		})
		b.Run(fmt.Sprint("status/", batches), func(b *testing.B) {
			for b.Loop() {
				names, _, err := r.Reports.RecentBatches(b.Context(), 20)
				r.Check(err)
				for _, name := range names {
					batch, err := r.Frontier.Identify(b.Context(), name)
					r.Check(err)
					_, err = r.Reports.Progress(b.Context(), batch.ID)
					r.Check(err)
					_, err = r.Reports.SiteWaits(b.Context(), batch.ID, 10)
					r.Check(err)
				}
			}
		})
	}
}
