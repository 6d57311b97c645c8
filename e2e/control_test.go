package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/reports"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

func wantPhrases(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("no %q in:\n%s", phrase, text)
		}
	}
}

func TestPauseAndResume(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	f, site := newFleet(t), pageSite(t, testweb.Hold(release, markdownPage))
	f.worker()
	enqueue := f.startEnqueue("a", pageURLs(site, "a", 10))
	awaitRequests(t, site, 2)
	wantPhrases(t, f.do("pause", "a"), "is paused: 8 queued, 2 running")
	close(release)
	if result := enqueue.Wait(); result.Code != 1 || !strings.Contains(result.Stderr, "enqueue --batch a") {
		t.Fatalf("the enqueue that waited exited with %d", result.Code)
	}
	f.enqueue("b", pageURLs(site, "b", 5)) // the site is open to others
	f.want("paused 8 2", `SELECT state, queued, done FROM batches WHERE name = 'a'`)
	f.awaitReason("a", reports.WaitPaused)

	f.do("resume", "a")
	f.awaitDone("a", 10)
	wantRequests(t, site, 15)
}

func TestInterruptPauses(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, markdownPage)
	f.worker()
	enqueue := f.startEnqueue("a", pageURLs(site, "a", 5), "--site-rpm", "0.1")
	f.await("running 1", `SELECT state, done FROM batches`)
	enqueue.Signal(syscall.SIGINT)
	wantPhrases(t, enqueue.Wait().Stderr, "is paused", "enqueue --batch a")
	f.want("paused", `SELECT state FROM batches`)
	f.do("enqueue", "--batch", "a", "--site-rpm", "0")
	f.awaitDone("a", 5)
}

func TestCancel(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	f, site := newFleet(t), pageSite(t, testweb.Hold(release, markdownPage))
	site.Handle("/p/a/1", testweb.Hold(release, failFirst(1, http.StatusBadGateway)))
	f.worker()
	enqueue := f.startEnqueue("a", pageURLs(site, "a", 10))
	awaitRequests(t, site, 2)
	wantPhrases(t, f.do("cancel", "a"), "is cancelled: 0 queued, 2 running, 0 done, 0 failed, 8 cancelled")
	close(release)
	f.await("0", `SELECT running FROM batches`)
	f.want("cancelled 0 1 9", `SELECT state, queued, done, cancelled FROM batches`) // one that would be retried is cancelled too
	if code := enqueue.Wait().Code; code != 1 {
		t.Fatalf("the enqueue that waited exited with %d", code)
	}
	wantRequests(t, site, 2)

	f.do("resume", "a")
	f.awaitDone("a", 10)
	wantRequests(t, site, 11)
}

func TestRetryByErrorAndSite(t *testing.T) {
	t.Parallel()
	f, one, two := newFleet(t), pageSite(t, http.NotFound), pageSite(t, http.NotFound)
	one.Handle("/p/down/*", testweb.Status(http.StatusBadGateway))
	one.Handle("/p/good/*", markdownPage)
	f.worker()
	urls := slices.Concat(pageURLs(one, "good", 1), pageURLs(one, "down", 2), pageURLs(one, "missing", 3), pageURLs(two, "missing", 4))
	f.enqueue("a", append(urls, "no URL"), "--retries", "0")
	one.Handle("/p/down/*", markdownPage)
	one.Handle("/p/*", markdownPage)
	two.Handle("/p/*", markdownPage)

	done := 1
	for _, step := range []struct {
		filter []string
		queued int
	}{{[]string{"--error", "upstream_down"}, 2}, {[]string{"--site", siteName(two)}, 4}, {nil, 3}} {
		wantPhrases(t, f.do(append([]string{"retry", "a"}, step.filter...)...), fmt.Sprintf("Queued %d failed jobs", step.queued))
		done += step.queued
		f.await(fmt.Sprint("finished ", done), `SELECT state, done FROM batches`)
	}
	wantRequests(t, one, 11)
	wantRequests(t, two, 8)
}

func TestControlNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	f.worker()
	for command, want := range map[string]struct {
		code int
		text string
	}{
		"pause":                                {2, "name the batch"},
		"cancel nothing":                       {1, `batch "nothing" not found`},
		"status nothing":                       {1, `batch "nothing" not found`},
		"retry a --error timeout":              {2, "upstream_down"},
		"budget set example.org":               {2, "--site-rpm"},
		"budget set example.org --site-rpm=-1": {2, "--site-rpm"},
	} {
		if result := f.Run(t, strings.Fields(command)...); result.Code != want.code || !strings.Contains(result.Stderr, want.text) {
			t.Errorf("%s exited with %d: %s", command, result.Code, result.Stderr)
		}
	}
}

func TestNewFlagsReachARunningBatch(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, markdownPage)
	f.worker()
	f.submit("a", pageURLs(site, "a", 10), "--site-rpm", "0.1", "--user-agent", "before", "--locale", "de")
	f.await("1", `SELECT done FROM batches`)
	f.do("enqueue", "--batch", "a", "--site-rpm", "1200", "--user-agent", "after")
	f.awaitDone("a", 10)
	wantPace(t, site.PageRequests(), 50*time.Millisecond, 2)
	for _, request := range site.PageRequests()[1:] {
		if header := request.Header; header.Get("User-Agent") != "after" || !strings.HasPrefix(header.Get("Accept-Language"), "de") {
			t.Fatalf("want the new agent and the old locale in %v", header)
		}
	}
}

func TestMaxFailures(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, markdownPage)
	site.Handle("/p/a/0", http.NotFound)
	f.worker()
	wantCode := func(want int, batch string, flags ...string) {
		t.Helper()
		if code := f.startEnqueue(batch, pageURLs(site, "a", 4), flags...).Wait().Code; code != want {
			t.Fatalf("%s %q exited with %d, want %d", batch, flags, code, want)
		}
	}
	wantCode(0, "any")
	wantCode(3, "over", "--max-failures", "24%")
	wantCode(0, "at", "--max-failures", "25")
	site.Handle("/p/a/1", testweb.Status(http.StatusGone))
	wantCode(0, "at", "--max-failures", "25", "--refresh")
	f.want("2 1", `SELECT count(*), count(change) FROM jobs WHERE batch = 'at' AND state = 'failed'`)
}

func TestStatusSaysWhyACrawlIsSlow(t *testing.T) {
	t.Parallel()
	f, slow, quick := newFleet(t), pageSite(t, markdownPage), pageSite(t, markdownPage)
	quick.Handle("/p/a/0", http.NotFound)
	workers := f.workers(2)
	f.do("budget", "set", siteName(slow), "--site-rpm", "0.1")
	f.submit("a", slices.Concat(pageURLs(slow, "a", 7), pageURLs(quick, "a", 20)))
	f.await("20 1", `SELECT done, failed FROM batches`)

	status := f.status()
	b := status.Batches[0]
	got := fmt.Sprintln(b.State, b.Total, b.Queued, b.Errors, b.Tiers, len(b.Waiting), b.Waiting[0].Site, b.Waiting[0].Reason, len(status.Workers))
	if want := "running 27 6 map[upstream_status:1] map[markdown:20] 1 " + siteName(slow) + " site_rpm 2\n"; got != want {
		t.Errorf("status is %swant %s", got, want)
	}
	// The rate so far promises seconds. The budget lets six more pages through in an hour.
	if b.PerSecond <= 0 || *b.SecondsLeft < 3400 || *b.SecondsLeft > 3600 {
		t.Errorf("%f a second, and %.0f s left", b.PerSecond, *b.SecondsLeft)
	}
	wantPhrases(t, f.do("status", "a"), "a running 27 6 0 20 1", "upstream_status", siteName(slow)+" a 6", "--site-rpm",
		fmt.Sprint("pid ", workers[0].PID()), string(quick.URL("/p/a/0")))

	for _, worker := range workers {
		worker.Stop()
	}
	wantPhrases(t, f.do("status"), "No worker is running")
}

func TestStatusNamesWaitsForRetries(t *testing.T) {
	t.Parallel()
	f, failing, unreachable := newFleet(t), pageSite(t, testweb.Status(http.StatusBadGateway)), testweb.NewSite(t)
	unreachable.Handle("/robots.txt", testweb.Status(http.StatusBadGateway))
	f.worker()
	f.submit("failing", pageURLs(failing, "a", 1), "--retry-wait", "1h")
	f.submit("unreachable", pageURLs(unreachable, "a", 5), "--retry-wait", "1h")
	f.awaitReason("failing", reports.WaitRetry)
	f.awaitReason("unreachable", reports.WaitRobots)
	wantRequests(t, unreachable, 0)
}
