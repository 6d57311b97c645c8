package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/reports"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestRateHoldsOverWorkersAndBatches(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, testweb.Delay(60*time.Millisecond, markdownPage))
	f.workers(3, "--concurrency", "1")
	f.submit("a", pageURLs(site, "a", 15), "--site-rpm", "1200")
	f.submit("b", pageURLs(site, "b", 15), "--site-rpm", "1200")
	fast := pageSite(t, markdownPage)
	f.submit("c", pageURLs(fast, "c", 20), "--site-rpm", "600")
	f.awaitDone("a", 15)
	f.awaitDone("b", 15)
	f.awaitDone("c", 20)
	wantRequests(t, site, 30)
	wantPace(t, site.PageRequests(), 50*time.Millisecond, 2)
	wantPace(t, fast.PageRequests(), 100*time.Millisecond, 2)
}

func TestConcurrencyHoldsOverWorkers(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	f, site := newFleet(t), pageSite(t, testweb.Hold(release, testweb.Delay(10*time.Millisecond, markdownPage)))
	site.Handle("/robots.txt", testweb.Delay(200*time.Millisecond, testweb.Text("User-agent: *\nAllow: /\n")))
	f.workers(3, "--concurrency", "2")
	f.submit("a", pageURLs(site, "a", 60), "--site-concurrency", "5")
	awaitRequests(t, site, 5) // which takes all three
	f.awaitReason("a", reports.WaitConcurrency)
	close(release)
	f.awaitDone("a", 60)
	if site.Peak() != 5 || site.Hits("/robots.txt") != 1 {
		t.Fatalf("%d in flight and %d fetches of robots.txt, want 5 and 1", site.Peak(), site.Hits("/robots.txt"))
	}
}

func TestDailyBudgetHoldsUntilTomorrow(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, markdownPage)
	site.Handle("/robots.txt", testweb.Text("User-agent: *\nDisallow: /p/closed/\n"))
	f.workers(3)
	f.enqueue("closed", pageURLs(site, "closed", 3), "--site-daily", "7") // these cost no budget
	f.submit("a", pageURLs(site, "a", 10), "--site-daily", "7", "--site-concurrency", "16")
	f.submit("b", pageURLs(site, "b", 2), "--site-daily", "7", "--site-concurrency", "16")
	f.await("7", `SELECT count(*) FROM jobs WHERE state = 'done'`)
	status := f.awaitReason("a", reports.WaitDaily)
	wantRequests(t, site, 7)
	midnight := time.Now().UTC().Truncate(24 * time.Hour).Add(24 * time.Hour)
	if until := status.Waiting[0].Until; !until.Equal(midnight) || *status.SecondsLeft < time.Until(midnight).Seconds() {
		t.Fatalf("it waits until %v, with %.0f s left; want UTC midnight", until, *status.SecondsLeft)
	}

	f.exec(`UPDATE fetchmill.site SET day = day - 1; SELECT fetchmill.reschedule(ARRAY(SELECT site FROM fetchmill.lane), 0)`)
	f.do("resume", "a") // wakes the workers, whose timers have missed the jump
	f.awaitDone("a", 10)
	f.awaitDone("b", 2)
	wantRequests(t, site, 12)
}

func TestSiteRuleReplacesTheBatchesPace(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, testweb.Delay(5*time.Millisecond, markdownPage))
	f.workers(2)
	wantRules := func(got string, want ...string) {
		t.Helper()
		want = append(want, `{"site":"sec.gov","rpm":5,"concurrency":null,"daily":null,"waive_crawl_delay":false}`)
		if got := strings.Join(strings.Fields(got), ""); got != "["+strings.Join(want, ",")+"]" {
			t.Fatalf("the rules are %s, want %s", got, want)
		}
	}
	f.submit("slow", pageURLs(site, "slow", 12), "--site-rpm", "0.1", "--site-concurrency", "8")
	f.await("1", `SELECT done FROM batches`)

	f.do("budget", "set", string(site.URL("/any/page")), "--site-rpm", "1200", "--site-concurrency", "1")
	f.awaitDone("slow", 12)
	f.do("budget", "set", siteName(site), "--site-daily", "15")
	wantRules(f.do("budget", "--json"), `{"site":"`+siteName(site)+`","rpm":1200,"concurrency":1,"daily":15,"waive_crawl_delay":false}`)
	f.submit("fast", pageURLs(site, "fast", 10), "--site-concurrency", "8")
	f.await("3", `SELECT done FROM batches WHERE name = 'fast'`)
	f.awaitReason("fast", reports.WaitDaily)
	wantRequests(t, site, 15)
	if wantPace(t, site.PageRequests(), 50*time.Millisecond, 1); site.Peak() != 1 {
		t.Fatalf("%d in flight under a rule of 1", site.Peak())
	}

	wantRules(f.do("budget", "clear", siteName(site), "--json"))
	f.awaitDone("fast", 10)
}

func TestCrawlDelayHoldsUnlessWaived(t *testing.T) {
	t.Parallel()
	f, site, strict := newFleet(t), pageSite(t, markdownPage), pageSite(t, markdownPage)
	site.Handle("/robots.txt", testweb.Text("User-agent: *\nCrawl-delay: 0.2\n"))
	strict.Handle("/robots.txt", testweb.Text("User-agent: fetchmill\nCrawl-delay: 600\n"))
	f.workers(3)
	f.submit("strict", pageURLs(strict, "a", 5), "--site-concurrency", "8")
	f.submit("a", pageURLs(site, "a", 7), "--site-concurrency", "8")
	f.awaitDone("a", 7)
	wantRests(t, site.PageRequests(), 200*time.Millisecond)

	f.await("1 0", `SELECT done, running FROM batches WHERE name = 'strict'`)
	if status := f.awaitReason("strict", reports.WaitCrawlDelay); *status.SecondsLeft < 3.5*600 || *status.SecondsLeft > 4*600 {
		t.Errorf("%.0f s left for 4 pages that are 600 s apart", *status.SecondsLeft)
	}
	wantRequests(t, strict, 1)
	f.do("budget", "set", siteName(strict), "--waive-crawl-delay")
	f.awaitDone("strict", 5)
}

func TestRetryAfterClosesTheWholeSite(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	f.workers(3)
	var sites []*testweb.Site
	var urls []string
	for _, refuse := range []http.HandlerFunc{
		testweb.WithHeader("Retry-After", "1", testweb.Status(http.StatusTooManyRequests)),
		testweb.WithHeader("Retry-After", "1", testweb.Status(http.StatusServiceUnavailable)),
		testweb.WithHeader("Date", "Mon, 01 Jan 2001 00:00:00 GMT", // a clock that is wrong
			testweb.WithHeader("Retry-After", "Mon, 01 Jan 2001 00:00:01 GMT", testweb.Status(http.StatusTooManyRequests))),
	} {
		site := pageSite(t, testweb.Sequence(markdownPage, refuse, markdownPage))
		sites, urls = append(sites, site), append(urls, pageURLs(site, "a", 5)...)
	}
	closed := pageSite(t, testweb.WithHeader("Retry-After", "3600", testweb.Status(http.StatusTooManyRequests)))
	f.submit("closed", pageURLs(closed, "a", 5), "--site-concurrency", "1")
	f.submit("a", urls, "--site-concurrency", "1")
	f.awaitDone("a", 15)
	for _, site := range sites {
		wantRequests(t, site, 6)
		wantRests(t, site.PageRequests()[1:3], time.Second)
	}

	f.awaitReason("closed", reports.WaitRetryAfter)
	f.do("budget", "set", siteName(closed), "--site-rpm", "0", "--site-concurrency", "8")
	f.submit("other", pageURLs(closed, "b", 5))
	f.awaitReason("other", reports.WaitRetryAfter)
	wantRequests(t, closed, 1)
}

func TestRobotsIsFetchedOnceAndKept(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, markdownPage)
	site.Handle("/robots.txt", testweb.Delay(200*time.Millisecond, testweb.Text("User-agent: *\nDisallow: /p/closed/\n")))
	workers := f.workers(3, "--concurrency", "4")
	f.enqueue("a", slices.Concat(pageURLs(site, "a", 30), pageURLs(site, "closed", 5)), "--site-concurrency", "12")
	for _, worker := range workers {
		worker.Stop()
	}
	f.worker()
	f.enqueue("b", slices.Concat(pageURLs(site, "b", 5), pageURLs(site, "closed", 5)))
	f.want("done 35, robots 10", `SELECT coalesce(detail ->> 'rule', state), count(*) FROM jobs GROUP BY 1 ORDER BY 1`)
	if wantRequests(t, site, 35); site.Hits("/robots.txt") != 1 {
		t.Fatalf("%d fetches of robots.txt", site.Hits("/robots.txt"))
	}
}

func TestRedirectAnswersToTheOtherSite(t *testing.T) {
	t.Parallel()
	f, target := newFleet(t), pageSite(t, markdownPage)
	target.Handle("/robots.txt", testweb.Text("User-agent: *\nDisallow: /p/closed/\n"))
	shortener := pageSite(t, func(w http.ResponseWriter, r *http.Request) {
		testweb.Redirect(http.StatusFound, target.URL(r.URL.Path))(w, r)
	})
	f.workers(3)
	f.do("budget", "set", siteName(target), "--site-rpm", "600", "--site-concurrency", "1")
	f.enqueue("a", slices.Concat(pageURLs(shortener, "open", 10), pageURLs(shortener, "closed", 2)), "--site-concurrency", "12")

	f.want("done 1 10", `SELECT state, attempts, count(*) FROM jobs WHERE error IS NULL GROUP BY 1, 2`)
	f.want("robots 1 2", `SELECT detail ->> 'rule', detail ->> 'hop', count(*) FROM jobs WHERE error IS NOT NULL GROUP BY 1, 2`)
	f.want("10", `SELECT count(*) FROM pages WHERE redirects -> 0 ->> 'url' = url AND redirects -> 0 ->> 'location' = final_url`)
	wantRequests(t, shortener, 12)
	wantRequests(t, target, 10)
	wantPace(t, target.PageRequests(), 100*time.Millisecond, 1)
}
