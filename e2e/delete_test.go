package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// now is a --changed-since for all that happens from here on.
func (f *fleet) now() string {
	var now time.Time
	if err := f.db.QueryRow(f.t.Context(), `SELECT clock_timestamp()`).Scan(&now); err != nil {
		f.t.Fatal(err)
	}
	return now.Format(time.RFC3339Nano)
}

func (f *fleet) wantDeletes(want jobs.URL, args ...string) {
	f.t.Helper()
	if got, want := strings.TrimSpace(f.do(append([]string{"export"}, args...)...)), fmt.Sprintf(`{"op":"delete","url":%q}`, want); !strings.HasPrefix(got, want) {
		f.t.Errorf("export %q gave %s, want %s first", args, got, want)
	}
}

func TestDeleteErasesAllOfAPage(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	secret := site.Handle("/secret", testweb.Sequence(testweb.HTML(testweb.Article("Payroll")), testweb.HTML(testweb.Article("Payroll again"))))
	twin := site.Handle("/twin", testweb.HTML(testweb.Article("Payroll")))
	alias := site.Handle("/alias", testweb.Redirect(http.StatusFound, secret))
	f.enqueue("a", []string{string(secret)})
	f.enqueue("a", []string{string(twin), string(alias)}, "--refresh")
	call := f.caller(jobs.Budget{SiteConcurrency: 2})
	call(string(secret))
	since := f.now()

	if result := f.Run(t, "delete"); result.Code != 2 {
		t.Errorf("with no filter: %+v", result)
	}
	f.wantExit(2, "--site is empty", "delete", "--batch", "a", "--site", "")
	const counts = `{"pages":2,"versions":3,"checks":4,"jobs":3,"blocks":%d}` + "\n"
	if got := f.do("delete", string(secret), "--dry-run", "--json"); got != fmt.Sprintf(counts, 0) {
		t.Errorf("the dry run gives %s", got)
	}
	if got := f.do("delete", string(secret), "--block", "--json"); got != fmt.Sprintf(counts, 2) {
		t.Errorf("the delete gives %s", got)
	}
	f.want(string(twin), `SELECT url FROM versions UNION SELECT url FROM fetches UNION SELECT url FROM jobs UNION SELECT url FROM search('payroll')`)
	f.want("(1,0,1)", `SELECT ((SELECT count(*) FROM fetchmill.body), (SELECT count(*) FROM fetchmill.call), (SELECT total FROM batches WHERE name = 'a'))::text`)
	wantParts(t, f.do("get", string(twin), "--raw"), "Payroll")
	f.wantExit(1, "has blocked it", "get", string(secret))
	for _, args := range [][]string{{}, {"--batch", "a"}, {"--site", siteName(site)}} {
		wantParts(t, f.do(append([]string{"export", "--changed-since", since}, args...)...), `{"op":"delete","url":"`+string(secret), `{"op":"delete","url":"`+string(alias))
	}

	hits, detour := site.Hits("/secret"), site.Handle("/detour", testweb.Redirect(http.StatusFound, secret))
	f.enqueue("b", []string{string(secret)})
	if failure := call(string(secret)).Failure; failure == nil || failure.Rule != jobs.RuleDeleted || site.Hits("/secret") != hits {
		t.Errorf("a call gets %v, after %d requests", failure, site.Hits("/secret")-hits)
	}
	f.enqueue("b", []string{string(detour)})
	f.want("2", `SELECT count(*) FROM jobs WHERE batch = 'b' AND error = 'blocked_url' AND detail ->> 'rule' = 'deleted'`)
	wantParts(t, f.do("delete", "--unblock", "--site", siteName(site)), "Lifted 2 blocks")
	f.do("retry", "b")
	f.awaitDone("b", 2)

	wantParts(t, f.do("delete", "--batch", "b", "--where", "url LIKE '%detour'"), "Erased 1 page,", "backups")
	f.want("2", `SELECT count(*) FROM pages`)
}

func TestDeleteBesideARunningCrawl(t *testing.T) {
	t.Parallel()
	f := runningFleet(t, 1)
	endless := testweb.NewSite(t)
	endless.Handle("/*", func(w http.ResponseWriter, r *http.Request) {
		n := time.Now().UnixNano()
		testweb.HTML(testweb.Article(r.URL.Path, "/", fmt.Sprint("/", n), fmt.Sprint("/", n+1)))(w, r)
	})
	f.enqueue("other", pageURLs(pageSite(t, markdownPage), "a", 3))
	f.submit("crawl", []string{string(endless.URL("/"))}, "--crawl", "--max-pages", "5000", "--site-concurrency", "8")
	f.await("true", `SELECT count(*) > 50 FROM pages`)
	f.do("delete", "--site", siteName(endless), "--block")
	f.await("finished", `SELECT state FROM batches WHERE name = 'crawl'`)
	f.want("(3,3,3,0,0)", `SELECT ((SELECT count(*) FROM versions), (SELECT count(*) FROM fetchmill.body), (SELECT sum(done) FROM batches),
		(SELECT count(*) FROM fetchmill.lane), (SELECT count(*) FROM fetchmill.site_lease))::text`)
	f.want(siteName(endless), `SELECT host FROM fetchmill.blocks`)
}

func TestDeleteTakesCancelledJobsOfASite(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), pageSite(t, markdownPage)
	f.submit("slow", pageURLs(site, "a", 3), "--site-rpm", "1")
	f.await("1", `SELECT count(*) FROM pages`)
	f.do("cancel", "slow")
	wantParts(t, f.do("delete", "--site", siteName(site)), "Erased 1 page,", "3 jobs")
	wantParts(t, f.do("delete", "--site", siteName(site)), "Nothing that is stored matches")
}

func TestNarrowerExcludeCorrectsACrawl(t *testing.T) {
	t.Parallel()
	f, site, release := runningFleet(t, 1), testweb.NewSite(t), make(chan struct{})
	start := site.Handle("/", testweb.HTML(testweb.Article("Home", "/tags/a", "/slow")))
	tag := site.Handle("/tags/a", testweb.HTML(testweb.Article("Tag")))
	site.Handle("/slow", testweb.Hold(release, testweb.HTML(testweb.Article("Slow", "/tags/a", "/tags/b"))))
	f.submit("docs", []string{string(start)}, "--crawl")
	f.await("2", `SELECT count(*) FROM pages`)
	awaitRequests(t, site, 3)
	since := f.now()

	wantParts(t, f.do("enqueue", "--batch", "docs", "--exclude", "/tags/*", "--no-wait"), "Excluded 1 URL")
	close(release)
	f.enqueue("docs", nil)
	f.enqueue("docs", nil, "--refresh")
	if site.Hits("/tags/a") != 1 || site.Hits("/tags/b") != 0 {
		t.Errorf("excluded URLs were fetched: %v", site.Requests())
	}
	f.wantTitles("Home Slow", "--batch", "docs")
	f.wantDeletes(tag, "--batch", "docs", "--changed-since", since)

	wantParts(t, f.Run(t, "enqueue", "--batch", "docs", "--exclude", "/old/*").Stderr, `--exclude replaces the batch's list, which had "/tags/*"`)
}

func TestCrawlWithCredentialsStaysSignedIn(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	start := site.Handle("/", testweb.HTML(testweb.Article("Home", "/logout", "/how-to-log-out")))
	site.Handle("/how-to-log-out", testweb.HTML(testweb.Article("Help")))
	summary := f.enqueue("intranet", []string{string(start)}, "--crawl", "--header", "Cookie: session=1")
	if site.Hits("/logout") > 0 || summary.Done != 2 || fmt.Sprint(summary.Limits) != "[sign-out]" {
		t.Errorf("/logout had %d requests; %+v", site.Hits("/logout"), summary)
	}
	if f.enqueue("public", []string{string(start)}, "--crawl"); site.Hits("/logout") != 1 {
		t.Error("a crawl with no credentials left the link out")
	}
}

func TestPageIsGoneOnceForEachBatch(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	page := testweb.HTML(testweb.Article("Quern"))
	urls := []string{string(site.Handle("/quern", testweb.Sequence(page, page, testweb.Status(http.StatusNotFound))))}
	for run, want := range []int64{0, 1, 0} {
		for _, batch := range []string{"a", "b"} {
			if s := f.enqueue(batch, urls, "--refresh", "--max-age", "0", "--max-failures", "0"); s.Changes[jobs.Gone] != want {
				t.Errorf("run %d of %s has the changes %v", run+1, batch, s.Changes)
			}
		}
	}
}
