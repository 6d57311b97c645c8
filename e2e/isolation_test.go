package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/fetchmill/fetchmill/internal/store/reports"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// wantKeys checks the values of the header X-Key that a site has seen, in order and without repeats.
func wantKeys(t testing.TB, site *testweb.Site, want ...string) {
	t.Helper()
	var keys []string
	for _, request := range site.Requests() {
		keys = append(keys, request.Header.Get("X-Key"))
	}
	if keys = slices.Compact(keys); !slices.Equal(keys, want) {
		t.Errorf("%s got the keys %q, want %q", siteName(site), keys, want)
	}
}

func TestHeadersStayWithTheirOrigins(t *testing.T) {
	t.Parallel()
	f := runningFleet(t, 1)
	own, later, messaged := pageSite(t, markdownPage), pageSite(t, markdownPage), pageSite(t, markdownPage)
	f.enqueue("h", pageURLs(own, "a", 1), "--header", "X-Key: one")
	f.enqueue("h", slices.Concat(pageURLs(own, "b", 1), pageURLs(later, "a", 1)))
	conn, err := nats.Connect(f.servers.NATS.URL)
	check(t, err)
	defer conn.Close()
	check(t, conn.Publish("fetchmill.urls", fmt.Appendf(nil, `{"url": %q, "batch": "h"}`, messaged.URL("/p/1"))))
	f.await("4", `SELECT done FROM batches WHERE name = 'h'`)

	f.do("enqueue", "--batch", "h", "--refresh", "--header", "X-Key: two")
	wantKeys(t, own, "one", "two")
	wantKeys(t, later, "")
	wantKeys(t, messaged, "")

	f.enqueue("h", pageURLs(later, "b", 1), "--header", "X-Key: three")
	wantKeys(t, later, "", "three")
	wantPhrases(t, f.Run(t, "enqueue", "--batch", "h", "--header", "X-Key: four").Stderr, "--header needs a URL of each origin")
}

func TestOneBatchDoesNotSpoilRobotsForAnother(t *testing.T) {
	t.Parallel()
	f := runningFleet(t, 1)

	proxied := pageSite(t, markdownPage)
	f.enqueue("proxied", pageURLs(proxied, "a", 30), "--proxy", fmt.Sprint("http://127.0.0.1:", testenv.Port(t)), "--retries", "0", "--retry-wait", "1h")
	f.want("failed 30", `SELECT state, count(*) FROM jobs WHERE batch = 'proxied' GROUP BY 1`)
	f.enqueue("direct", pageURLs(proxied, "a", 3))
	f.awaitDone("direct", 3)

	flaky := pageSite(t, markdownPage)
	flaky.Handle("/robots.txt", testweb.Sequence(testweb.Status(http.StatusServiceUnavailable), testweb.Text("")))
	f.enqueue("impatient", pageURLs(flaky, "a", 1), "--retries", "0", "--retry-wait", "1h")
	f.enqueue("next", pageURLs(flaky, "a", 3))
	f.awaitDone("next", 3)

	closed, rules := pageSite(t, markdownPage), testweb.NewSite(t)
	closed.Handle("/robots.txt", testweb.Redirect(http.StatusFound, rules.Handle("/rules", testweb.Text("User-agent: *\nDisallow: /"))))
	f.enqueue("denying", pageURLs(closed, "a", 1), "--deny-hosts", siteName(rules))
	f.enqueue("plain", pageURLs(closed, "b", 1))
	f.want("robots", `SELECT detail->>'rule' FROM jobs WHERE batch = 'plain'`)
	if slices.ContainsFunc(closed.Requests(), func(r testweb.Request) bool { return strings.HasPrefix(r.Target, "/p/b") }) {
		t.Error("a page was fetched against robots.txt")
	}
}

func TestFailingProxyHoldsBackOnlyItsOwnBatch(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 2), pageSite(t, markdownPage)
	proxied := func(answer http.HandlerFunc) (*testweb.Site, []string) {
		proxy := testweb.NewSite(t)
		proxy.Handle("*", answer)
		return proxy, []string{"--proxy", "http://" + proxy.Addr().String(), "--ignore-robots"}
	}
	_, flags := proxied(testweb.Status(http.StatusBadGateway))
	f.submit("broken", pageURLs(site, "broken", 100), append(flags, "--retry-wait", "24h")...)
	f.awaitReason("broken", reports.WaitFailing)
	_, flags = proxied(testweb.WithHeader("Retry-After", "3600", testweb.Status(http.StatusTooManyRequests)))
	f.submit("throttled", pageURLs(site, "throttled", 100), flags...)
	f.await("true", `SELECT max(attempts) > 0 FROM jobs WHERE batch = 'throttled'`)
	f.want("0", `SELECT max(strikes) FROM fetchmill.site`)
	f.enqueue("direct", pageURLs(site, "direct", 20))
	f.awaitDone("direct", 20)

	dead, flags := proxied(testweb.Status(http.StatusBadGateway))
	if summary := f.enqueue("dead", pageURLs(site, "dead", 1000), append(flags, "--retry-wait", "20ms")...); summary.Failed != 1000 || len(dead.Requests()) > 30 {
		t.Errorf("%d jobs failed, after %d requests to the proxy", summary.Failed, len(dead.Requests()))
	}
	f.want("true", `SELECT sum(attempts) <= 2 FROM jobs WHERE batch = 'throttled'`)
}
