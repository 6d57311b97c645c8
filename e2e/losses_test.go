package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/fetchmill/fetchmill/internal/store/runs"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

const brokenSitePages = 12

func numberedArticle(w http.ResponseWriter, r *http.Request) {
	testweb.HTML(testweb.Article("Mill "+strings.TrimPrefix(r.URL.Path, "/p/a/")))(w, r)
}

func maintenancePage(w http.ResponseWriter, r *http.Request) {
	testweb.HTML(testweb.Article(fmt.Sprintf("We are moving, and %s will be back. Reference %s", r.URL.Path, rand.Text())))(w, r)
}

// eventLog serves a webhook, and returns what waits for an event, written as "type run stopped held gone".
func eventLog(t *testing.T) (url string, await func(string)) {
	var mu sync.Mutex
	var events []string
	url = string(testweb.NewSite(t).Handle("/", func(_ http.ResponseWriter, r *http.Request) {
		var e runs.Event
		body, _ := io.ReadAll(r.Body)
		if err := json.Unmarshal(body, &e); err != nil {
			t.Errorf("the receiver got %s: %v", body, err)
		}
		mu.Lock()
		defer mu.Unlock()
		events = append(events, fmt.Sprintf("%s %d %q %d %d", e.Type, e.Data.Run, e.Data.Stopped, e.Data.Held, e.Data.Changes.Gone))
	}))
	return url, func(want string) {
		t.Helper()
		testenv.Eventually(t, "the event "+want, func() bool {
			mu.Lock()
			defer mu.Unlock()
			return slices.Contains(events, want)
		})
	}
}

func TestBrokenSiteDoesNotEmptyTheCorpus(t *testing.T) {
	t.Parallel()
	f, site, other := runningFleet(t, 2), pageSite(t, numberedArticle), pageSite(t, numberedArticle)
	hook, awaitEvent := eventLog(t)
	others := pageURLs(other, "a", brokenSitePages)
	f.enqueue("docs", append(pageURLs(site, "a", brokenSitePages), others...), "--webhook", hook)
	const corpus = `SELECT state, stopped, held, (SELECT count(*) FROM pages), (SELECT count(*) FROM versions) FROM batches`

	site.Handle("/p/*", testweb.Status(404))
	other.Handle(strings.TrimPrefix(others[0], other.URL("/").Origin()), testweb.Status(410))
	f.wantExit(4, "--batch docs --accept-losses", "enqueue", "--batch", "docs", "--refresh")
	wantPhrases(t, f.do("status"), "has held the loss of 12 pages")
	f.want("finished losses_held 12 23 24", corpus)
	awaitEvent(`batch.stopped 2 "losses_held" 12 1`)
	awaitEvent(`batch.finished 2 "losses_held" 12 1`)

	site.Handle("/p/*", maintenancePage)
	f.wantExit(4, "losses_held", "enqueue", "--batch", "docs", "--refresh")
	f.want("finished losses_held 12 23 24", corpus)

	site.Handle("/p/*", numberedArticle)
	f.do("enqueue", "--batch", "docs", "--refresh")
	f.want("finished <nil> 0 23 24", corpus)

	site.Handle("/p/*", testweb.Status(404))
	f.wantExit(4, "losses_held", "enqueue", "--batch", "docs", "--refresh")
	f.wantExit(0, "Accepted the loss of 12 pages", "enqueue", "--batch", "docs", "--accept-losses")
	f.want("finished <nil> 0 11 24", corpus)
	awaitEvent(`batch.finished 5 "" 0 12`)
	wantRequests(t, site, 5*brokenSitePages)

	other.Handle("/p/*", maintenancePage)
	f.do("enqueue", "--batch", "docs", "--refresh", "--accept-losses")
	f.want("finished <nil> 0 11 35", corpus)
}

func TestScheduleGoesOnWhileLossesAreHeld(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), pageSite(t, numberedArticle)
	api := serveAPI(f)
	f.enqueue("docs", pageURLs(site, "a", brokenSitePages), "--every", "1s")
	f.do("pause", "docs")
	f.await("0", `SELECT running FROM batches`)
	site.Handle("/p/*", testweb.Status(404))
	run := f.count(`SELECT run FROM batches`)
	f.do("enqueue", "--batch", "docs", "--refresh", "--no-wait")
	f.await("12", `SELECT held FROM batches WHERE run > $1`, run+1)

	if accepted := api.want(200, "POST /v1/batches/docs/accept-losses", nil); fmt.Sprint(accepted["accepted"]) != "12" {
		t.Errorf("the API answers %v", accepted)
	}
	f.await("0 0", `SELECT held, (SELECT count(*) FROM pages) FROM batches`)
}

func TestRefreshReportsOnlyRealChanges(t *testing.T) {
	f := crawler(t)
	f.sub(t, "ages and tokens", func(t *testing.T, f *fleet, site linkedSite) {
		var visits, price atomic.Int64
		page := string(site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
			lines := fmt.Sprintf(`<p>The sack costs £%d. It was weighed %d hours ago,
				and tied <span title="2026-03-01 10:00:00">%[2]d min.</span>
				before the <a href="/cart?sid=%[3]s">cart</a> left. <img alt="A sack" src="/sack.jpg?sig=%[3]s"></p></article>`,
				price.Load(), 8+visits.Add(1), rand.Text())
			testweb.HTML(strings.Replace(testweb.Article("Flour"), "</article>", lines, 1))(w, r)
		}))
		f.run(page)
		f.want("true", `SELECT markdown ~ '9 hours ago.*9 min.*sid=.*sig=' FROM pages WHERE url = $1`, page)
		f.run("--refresh")
		f.wantJobs("change", "/ same")
		price.Add(1)
		f.run("--refresh")
		f.wantJobs("change", "/ changed")
		f.want("2", `SELECT count(*) FROM versions WHERE url = $1`, page)
	})
}
