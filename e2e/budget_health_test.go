package e2e

import (
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/reports"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// failFirst answers n requests with a status, and then serves pages.
func failFirst(n, status int) http.HandlerFunc {
	return testweb.Sequence(append(slices.Repeat([]http.HandlerFunc{testweb.Status(status)}, n), markdownPage)...)
}

func TestRetriesWaitLongerEachTime(t *testing.T) {
	t.Parallel()
	f, broken, mended := newFleet(t), pageSite(t, testweb.Status(http.StatusBadGateway)), pageSite(t, failFirst(2, http.StatusBadGateway))
	missing := pageSite(t, http.NotFound)
	f.worker()
	f.enqueue("a", slices.Concat(pageURLs(broken, "a", 1), pageURLs(mended, "a", 1), pageURLs(missing, "a", 1)), "--retry-wait", "100ms")
	f.want("upstream_status 1, done 3, upstream_down 4", `SELECT coalesce(error, state), attempts FROM jobs ORDER BY attempts`)
	wantRequests(t, broken, 4)
	for i := range 3 {
		wantRests(t, broken.PageRequests()[i:i+2], 100*time.Millisecond<<i)
	}
}

func TestPagesWaitForRobots(t *testing.T) {
	t.Parallel()
	f, site, unavailable := newFleet(t), pageSite(t, markdownPage), testweb.Status(http.StatusServiceUnavailable)
	site.Handle("/robots.txt", testweb.Sequence(unavailable, unavailable, testweb.Text("User-agent: *\nAllow: /\n")))
	f.workers(2)
	f.enqueue("a", pageURLs(site, "a", 20), "--site-concurrency", "8")
	f.want("done 1 20", `SELECT state, attempts, count(*) FROM jobs GROUP BY 1, 2`)
	if log := site.Requests(); site.Hits("/robots.txt") != 3 || log[2].Target != "/robots.txt" {
		t.Fatalf("%d fetches of robots.txt, and the third request is for %s", site.Hits("/robots.txt"), log[2].Target)
	}
	wantRests(t, site.Requests()[:3], 50*time.Millisecond)
}

func TestFailingSiteIsSlowedAndRecovers(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusInternalServerError, http.StatusTooManyRequests} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			t.Parallel()
			var mended atomic.Bool
			var served atomic.Int64
			together := make(chan struct{})
			f, site := newFleet(t), pageSite(t, func(w http.ResponseWriter, r *http.Request) {
				switch {
				case !mended.Load():
					testweb.Status(status)(w, r)
				case served.Add(1) == 1:
					markdownPage(w, r)
				default:
					testweb.Hold(together, markdownPage)(w, r)
				}
			})
			f.workers(2)
			f.submit("a", pageURLs(site, "a", 40), "--site-concurrency", "4", "--retry-wait", "300ms", "--retries", "9")
			awaitRequests(t, site, 20)
			f.awaitReason("a", reports.WaitFailing)
			mended.Store(true)
			wantRests(t, site.PageRequests()[16:20], 60*time.Millisecond)

			f.await("1 4", `SELECT done, running FROM batches`) // one good answer, and it has its whole budget again
			close(together)
			f.awaitDone("a", 40)
		})
	}
}

func TestDeadSiteEndsWithFewRequests(t *testing.T) { testDeadSites(t, 1000) }

func testDeadSites(t *testing.T, urls int) {
	t.Parallel()
	hangUp := testweb.Raw("")
	for name, c := range map[string]struct {
		// The site answers this many requests well, robots.txt included. Then page and robots do.
		well         int64
		page, robots http.HandlerFunc
		flags        []string
		done, most   int
	}{
		"from the start":          {page: hangUp, robots: hangUp, flags: []string{"--site-rpm", "0.1"}, most: 4},
		"with robots.txt ignored": {page: hangUp, robots: hangUp, flags: []string{"--ignore-robots"}, most: 30},
		"midway":                  {well: 21, page: hangUp, robots: hangUp, done: 20, most: 60},
		"but for its robots.txt":  {page: testweb.Status(http.StatusBadGateway), robots: http.NotFound, most: 70},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var asked atomic.Int64
			dying := func(well, dead http.HandlerFunc) http.HandlerFunc {
				return func(w http.ResponseWriter, r *http.Request) {
					if asked.Add(1) <= c.well {
						well(w, r)
					} else {
						dead(w, r)
					}
				}
			}
			f, site := newFleet(t), pageSite(t, dying(markdownPage, c.page))
			site.Handle("/robots.txt", dying(http.NotFound, c.robots))
			f.workers(2)
			summary := f.enqueue("a", pageURLs(site, "a", urls), append(c.flags, "--retry-wait", "20ms")...)
			if int(summary.Done) != c.done || int(summary.Errors["upstream_down"]) != urls-c.done {
				t.Fatalf("%d done, and the failures are %v", summary.Done, summary.Errors)
			}
			if requests := len(site.Requests()); requests > c.most {
				t.Fatalf("%d requests, want at most %d", requests, c.most)
			}
			t.Logf("%d requests", len(site.Requests()))
			f.want("0", `
				SELECT count(*) FROM jobs j
				WHERE state = 'failed' AND NOT detail ? 'inferred' AND url NOT IN (SELECT url FROM fetches)`)

			site.Handle("/robots.txt", http.NotFound)
			site.Handle("/p/*", markdownPage)
			f.do("retry", "a")
			f.await("true 0", `SELECT done > $1, failed FROM batches`, c.done)
		})
	}
}

func TestBrokenFolderIsNoDeadSite(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, markdownPage)
	site.Handle("/p/broken/*", testweb.Status(http.StatusInternalServerError))
	f.worker()
	f.enqueue("a", slices.Concat(pageURLs(site, "broken", 70), pageURLs(site, "good", 200)), "--retries", "0", "--retry-wait", "10ms")
	f.want("done 200, failed 70", `SELECT state, count(*) FROM jobs GROUP BY 1 ORDER BY 1`)
	wantRequests(t, site, 270)
}

func TestBlipIsNoDeadSite(t *testing.T) {
	t.Parallel()
	const inFlight = 100
	release := make(chan struct{})
	f, site := newFleet(t), pageSite(t, testweb.Hold(release, failFirst(inFlight, http.StatusBadGateway)))
	f.workers(2)
	f.submit("a", pageURLs(site, "a", 2*inFlight), "--site-concurrency", "100")
	awaitRequests(t, site, inFlight)
	close(release)
	f.awaitDone("a", 2*inFlight)
}
