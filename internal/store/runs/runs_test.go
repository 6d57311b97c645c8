package runs_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/store"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/runs"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// fixture is an hourly batch with a webhook, whose three jobs are queued. No worker runs.
type fixture struct {
	*store.Store
	t     *testing.T
	batch jobs.BatchID
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{Store: storetest.Open(t), t: t}
	batch, err := f.Frontier.SaveBatch(t.Context(), "docs", jobs.SourceEnqueue, jobs.Defaults())
	f.check(err)
	f.batch = batch.ID
	f.watch(jobs.ScheduleChange{Every: new(time.Hour), Webhook: new("https://hooks.example/t0ken"), Secret: "whsec_a2V5"})
	admission := frontier.Admission{Batch: batch.ID}
	for i := range 3 {
		admission.Jobs = append(admission.Jobs, frontier.NewJob{URL: jobs.URL(fmt.Sprint("https://docs.example/", i)), Kind: jobs.KindPage})
	}
	f.check(f.Frontier.Admit(t.Context(), admission))
	return f
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) watch(change jobs.ScheduleChange) {
	f.t.Helper()
	f.check(f.Runs.Watch(f.t.Context(), f.batch, change))
}

func (f *fixture) exec(sql string) {
	f.t.Helper()
	_, err := f.DB.Reads.Exec(f.t.Context(), sql)
	f.check(err)
}

func (f *fixture) want(want, expression string) {
	f.t.Helper()
	var got string
	if f.check(f.DB.Reads.QueryRow(f.t.Context(), `SELECT (`+expression+`)::text FROM batches`).Scan(&got)); got != want {
		f.t.Fatalf("%s is %s, want %s", expression, got, want)
	}
}

const deliveries = `SELECT count(*) FROM fetchmill.delivery`

// finish ends the run, and has the fleet notice it.
func (f *fixture) finish() {
	f.t.Helper()
	f.exec(`UPDATE fetchmill.job SET state = 'done', change = 'same'`)
	f.poll(0)
}

func (f *fixture) passWeek() {
	f.exec(`UPDATE fetchmill.batch SET next_run_at = next_run_at - interval '7 days'`)
}

// poll has eight workers look at once, and checks how many of them get a run to start.
func (f *fixture) poll(want int) (starts []runs.Start) {
	f.t.Helper()
	due, err := f.Runs.Due(f.t.Context())
	f.check(err)
	var workers sync.WaitGroup
	var mu sync.Mutex
	for range 8 * len(due.Batches) {
		workers.Go(func() {
			start, failure := f.Runs.Advance(f.t.Context(), f.batch, time.Minute)
			mu.Lock()
			defer mu.Unlock()
			if err = errors.Join(err, failure); start != nil {
				starts = append(starts, *start)
			}
		})
	}
	workers.Wait()
	if f.check(err); len(starts) != want {
		f.t.Fatalf("the workers start %v, want %d", starts, want)
	}
	return starts
}

func (f *fixture) claim(want int) []runs.Delivery {
	f.t.Helper()
	claimed, err := f.Runs.ClaimDeliveries(f.t.Context(), 10, time.Minute)
	if f.check(err); len(claimed) != want {
		f.t.Fatalf("claimed %d deliveries, want %d", len(claimed), want)
	}
	return claimed
}

func TestOneRunStartsAfterDowntime(t *testing.T) {
	f := newFixture(t)
	f.want("01:00:00", `next_run_at - created_at`)
	f.finish()
	f.want("1", deliveries)
	f.passWeek()
	f.check(f.Runs.Requeue(t.Context(), f.poll(1)[0], time.Minute))
	f.want("(running,2,3,t)", `state, run, queued, next_run_at > now() + interval '59 minutes'`)
	f.finish()
	f.poll(0)
	f.want("2", deliveries)
}

func TestRunsNeverOverlap(t *testing.T) {
	f := newFixture(t)
	f.passWeek()
	f.poll(0)
	f.finish()
	testenv.Eventually(t, "the rest is over", func() bool {
		due, err := f.Runs.Due(t.Context())
		return err == nil && len(due.Batches) > 0
	})
	f.poll(1)
}

func TestStartThatWasCutShortGoesOn(t *testing.T) {
	f := newFixture(t)
	f.finish()
	f.passWeek()
	first := f.poll(1)[0]
	f.exec(`UPDATE fetchmill.job SET run = 2 WHERE url LIKE '%/0'`) // fetched before the crash
	f.poll(0)
	f.want("running", `state`)
	f.exec(`UPDATE fetchmill.batch SET requeue_lease = now()`)
	if second := f.poll(1)[0]; second != first {
		t.Fatalf("%v was followed by %v", first, second)
	}
	f.check(f.Runs.Requeue(t.Context(), first, time.Minute))
	f.want("(2,2,1)", `run, queued, (`+deliveries+`)`)
}

func TestPauseHoldsAScheduleAndZeroEndsIt(t *testing.T) {
	f := newFixture(t)
	f.finish()
	f.passWeek()
	f.check(f.Frontier.Pause(t.Context(), f.batch))
	f.poll(0)
	f.want("true", `next_run_at IS NULL`)
	f.check(f.Frontier.Resume(t.Context(), frontier.Batch{ID: f.batch}))
	f.want("true", `next_run_at < now()`)
	f.watch(jobs.ScheduleChange{Every: new(time.Duration(0))})
	f.poll(0)
	f.want("(t,1)", `next_run_at IS NULL, (`+deliveries+`)`) // a submission with no work is not announced
}

func TestKilledSubmissionDoesNotStopASchedule(t *testing.T) {
	f := newFixture(t)
	f.finish()
	upload, err := f.Frontier.BeginUpload(t.Context(), f.batch, nil)
	f.check(err)
	f.passWeek()
	f.poll(0)
	f.want("receiving", `state`)
	upload.Close()
	testenv.Eventually(t, "a run starts", func() bool {
		start, err := f.Runs.Advance(t.Context(), f.batch, time.Minute)
		return err == nil && start != nil
	})
}

func TestDeliveryIsRetriedForADay(t *testing.T) {
	f := newFixture(t)
	f.finish()
	first := f.claim(1)[0]
	f.claim(0)
	var event struct{ Data json.RawMessage }
	f.check(json.Unmarshal([]byte(first.Body), &event))
	if want := `{"batch":"docs","run":1,"done":3,"failed":0,"changes":{"new":0,"changed":0,"same":3,"gone":0}}`; string(event.Data) != want {
		t.Errorf("the body is %s", first.Body)
	}

	var waited time.Duration
	attempt := first
	for ; !attempt.Last; attempt = f.claim(1)[0] {
		f.check(f.Runs.Settle(t.Context(), attempt, errors.New("status 503")))
		f.claim(0)
		var wait time.Duration
		f.check(f.DB.Reads.QueryRow(t.Context(), `SELECT due_at - now() FROM fetchmill.delivery`).Scan(&wait))
		f.exec(`UPDATE fetchmill.delivery SET created_at = created_at - (due_at - now()), due_at = now()`)
		waited += wait
	}
	if attempt.ID != first.ID || attempt.Attempt < 30 || attempt.Attempt > 35 || waited < 24*time.Hour-time.Minute || waited > 26*time.Hour {
		t.Errorf("attempt %d came after %v", attempt.Attempt, waited)
	}
	f.check(f.Runs.Settle(t.Context(), attempt, errors.New("status 500")))
	status, err := f.Runs.Status(t.Context(), "docs")
	if want := (runs.Status{EverySeconds: 3600, Webhook: "https://hooks.example", Signed: true, WebhookError: "status 500"}); err != nil || status != want {
		t.Errorf("the status is %+v, %v", status, err)
	}
}

func TestPendingDeliveryFollowsTheWebhook(t *testing.T) {
	f := newFixture(t)
	f.finish()
	f.watch(jobs.ScheduleChange{Webhook: new("https://hooks.example/new")})
	if d := f.claim(1)[0]; d.URL != "https://hooks.example/new" || d.Secret != "whsec_a2V5" {
		t.Errorf("claimed %+v", d)
	}
	f.watch(jobs.ScheduleChange{Webhook: new("")})
	f.want("(0,t)", `(`+deliveries+`), (SELECT webhook_secret IS NULL FROM fetchmill.batch)`)
}

func TestDeliveryHeedsItsReceiver(t *testing.T) {
	f := newFixture(t)
	f.finish()
	attempt := f.claim(1)[0]
	f.check(f.Runs.Settle(t.Context(), attempt, jobs.WebhookRefusal{Status: 429, RetryAfter: 3 * time.Hour}))
	f.want("(1,t)", `(`+deliveries+`), (SELECT due_at > now() + interval '170 minutes' FROM fetchmill.delivery)`)

	f.check(f.Runs.Settle(t.Context(), attempt, jobs.WebhookRefusal{Status: 410}))
	status, err := f.Runs.Status(t.Context(), "docs")
	if want := (runs.Status{EverySeconds: 3600, Signed: true, WebhookError: "status 410, so it was removed"}); err != nil || status != want {
		t.Errorf("the status is %+v, %v", status, err)
	}
}
