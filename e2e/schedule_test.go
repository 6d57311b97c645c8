package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/fetchmill/fetchmill/internal/store/runs"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

const webhookKey, webhookSecret = "dGhlIG1pbGxlcidzIG93biBrZXkgMDEyMzQ1Njc4OQ==", "whsec_" + webhookKey

// receiver is a webhook's server, which keeps the events whose signature holds.
type receiver struct {
	*testweb.Site
	url string

	mu     sync.Mutex
	events map[int]runs.RunCounts
	// ids has the run of each message.
	ids map[string]int
}

// newReceiver lets first answer the first requests.
func newReceiver(t *testing.T, first ...http.HandlerFunc) *receiver {
	r := &receiver{Site: testweb.NewSite(t), events: map[int]runs.RunCounts{}, ids: map[string]int{}}
	verifier, err := standardwebhooks.NewWebhook(webhookSecret)
	check(t, err)
	r.url = string(r.Handle("/t0ken", testweb.Sequence(append(first, func(_ http.ResponseWriter, request *http.Request) {
		var event runs.Event
		body, _ := io.ReadAll(request.Body)
		if err := verifier.Verify(body, request.Header); err != nil || json.Unmarshal(body, &event) != nil || event.Type != "batch.finished" {
			t.Errorf("the receiver got %s: %v", body, err)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.events[event.Data.Run], r.ids[request.Header.Get("Webhook-Id")] = event.Data, event.Data.Run
	})...)))
	return r
}

// await returns the counts of a run, as "done failed {new changed same gone}".
func (r *receiver) await(t *testing.T, run int) string {
	t.Helper()
	var counts runs.RunCounts
	testenv.Eventually(t, fmt.Sprint("the webhook of run ", run), func() (arrived bool) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if counts, arrived = r.events[run]; len(r.ids) != len(r.events) {
			t.Fatalf("a run was announced under two ids: %v", r.ids)
		}
		return arrived
	})
	return fmt.Sprint(counts.Done, counts.Failed, counts.Changes)
}

func (r *receiver) want(t *testing.T, run int, want string) {
	t.Helper()
	if got := r.await(t, run); got != want {
		t.Errorf("run %d was announced as %s, want %s", run, got, want)
	}
}

func TestScheduleRunsOnceOverTheFleet(t *testing.T) {
	t.Parallel()
	f, site, hook := newFleet(t), pageSite(t, markdownPage), newReceiver(t, testweb.Status(503))
	workers := f.workers(2)
	summary := f.enqueue("docs", pageURLs(site, "a", 4), "--every", "1s", "--webhook", hook.url, "--webhook-secret", webhookSecret+"\r\n")
	if summary.Whole.NextRunAt == nil {
		t.Errorf("enqueue gave %+v", summary)
	}
	hook.want(t, 1, "4 0 {4 0 0 0}")
	hook.want(t, 3, "4 0 {0 0 4 0}")

	f.do("enqueue", "--batch", "docs", "--every", "0")
	f.want("finished <nil>", `SELECT state, next_run_at FROM batches`)
	last := f.count(`SELECT run FROM batches`)
	hook.await(t, last)
	wantRequests(t, site, 4*last)

	// Refreshes by hand follow each other faster than the workers look.
	for range 2 {
		f.do("enqueue", "--batch", "docs", "--refresh")
	}
	hook.want(t, last+1, "4 0 {0 0 4 0}")
	hook.want(t, last+2, "4 0 {0 0 4 0}")

	shown := f.do("status", "--json") + f.do("status") + f.do("sql", "TABLE batches") + workers[0].Stderr() + workers[1].Stderr()
	if strings.Contains(shown, webhookKey) || strings.Contains(shown, "t0ken") || !strings.Contains(shown, "status 503") {
		t.Errorf("status, views and logs have:\n%s", shown)
	}
}

func TestScheduledRunOutlivesItsWorker(t *testing.T) {
	t.Parallel()
	f, site, hook := newFleet(t), pageSite(t, markdownPage), newReceiver(t)
	first := f.worker("--lease", "2s")
	f.enqueue("docs", pageURLs(site, "a", 4), "--every", "1h", "--webhook", hook.url, "--webhook-secret", webhookSecret)
	hook.await(t, 1)
	site.Handle("/p/*", testweb.Hold(nil, nil))
	f.exec(`UPDATE fetchmill.batch SET next_run_at = now() - interval '7 days'`)
	awaitRequests(t, site, 5)
	first.Kill()

	site.Handle("/p/*", markdownPage)
	f.worker("--lease", "2s")
	hook.want(t, 2, "4 0 {0 0 4 0}")
	f.want("2 true", `SELECT run, next_run_at > now() + interval '50 minutes' FROM batches`)
}

func TestEndingAScheduleResumesNothing(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), pageSite(t, markdownPage)
	f.submit("docs", pageURLs(site, "a", 5), "--every", "1h", "--site-rpm", "1")
	for verb, state := range map[string]string{"pause": "paused", "cancel": "cancelled"} {
		f.do("enqueue", "--batch", "docs", "--every", "1h", "--no-wait")
		f.wantExit(0, "its schedule is held", verb, "docs")
		f.do("enqueue", "--batch", "docs", "--every", "0")
		f.want(state, `SELECT state FROM batches`)
	}
	f.do("resume", "docs")
	f.want("true", `SELECT next_run_at IS NULL FROM batches`)
}

func TestLocalScheduleAndItsGuard(t *testing.T) {
	t.Parallel()
	fetchmill, _ := localMode(t)
	site, hook := pageSite(t, markdownPage), newReceiver(t)
	for want, args := range map[string][]string{
		"--webhook-secret must be whsec_":    {"--webhook", hook.url, "--webhook-secret", webhookKey},
		"--webhook-secret needs a --webhook": {"--webhook-secret", webhookSecret},
		"--webhook takes an http":            {"--webhook", "ftp://miller:t0ken@" + hook.Addr().String()},
		"--every must be 0, or from 1s":      {"--every", "5ms"},
	} {
		got := fetchmill.Run(t, append([]string{"enqueue", pageURLs(site, "a", 1)[0]}, args...)...)
		if got.Code != 2 || !strings.Contains(got.Stderr, want) || strings.Contains(got.Stderr, webhookKey) || strings.Contains(got.Stderr, "t0ken") {
			t.Errorf("%q gave %+v", args, got)
		}
	}

	got := fetchmill.Run(t, "enqueue", "--batch", "docs", "--allow-host", site.Addr().String(), pageURLs(site, "a", 1)[0],
		"--every", "1d", "--webhook", hook.url, "--webhook-secret", webhookSecret)
	if !strings.Contains(got.Stdout, "runs every 1d") || !strings.Contains(got.Stdout, "fetchmill worker") || !strings.Contains(got.Stderr, "will refuse the webhook") {
		t.Errorf("enqueue gave %+v", got)
	}
	testenv.Eventually(t, "status names the refusal", func() bool { return strings.Contains(fetchmill.Output(t, "status"), "private address") })
	wantRequests(t, hook.Site, 0)
	fetchmill.Output(t, "enqueue", "--batch", "docs", "--allow-host", site.Addr().String()+","+hook.Addr().String())
	hook.want(t, 1, "1 0 {1 0 0 0}")
}
