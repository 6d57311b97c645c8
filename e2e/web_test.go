package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// TestWebAsItIs follows to the views those faults of the web that more than the ladder has a part in.
func TestWebAsItIs(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	f.worker()
	one := func(u jobs.URL) []string { return []string{string(u)} }
	run := func(name string, test func(f *fleet, t *testing.T, batch string)) {
		t.Run(name, func(t *testing.T) {
			own := *f
			own.t = t
			test(&own, t, name)
		})
	}

	run("cut", func(f *fleet, t *testing.T, batch string) {
		site, page := testweb.NewSite(t), testweb.Article("Mills")
		u := site.Handle("/", testweb.Raw(fmt.Sprintf("HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s", len(page), page[:len(page)/2])))
		f.enqueue(batch, one(u), "--retries", "2")
		f.want("upstream_down body <nil>", `SELECT error, detail->>'phase', sha256 FROM jobs WHERE batch = $1`, batch)
		f.want("0", `SELECT count(*) FROM versions WHERE url = $1`, u)
		wantRequests(t, site, 3)
	})

	run("bytes", func(f *fleet, t *testing.T, batch string) {
		const gbk = "<meta charset=gb2312><p>\xd6\xec\xe9\x46\xbb\xf9\x00</p>"
		site := pageSite(t, markdownPage)
		odd := site.Handle("/p/a/50", testweb.WithHeader("X-Served-By", "caf\xe9", testweb.Serve("text/html", gbk)))
		f.enqueue(batch, pageURLs(site, "a", 100), "--site-concurrency", "16")
		f.want("100", `SELECT count(*) FROM pages WHERE site = $1`, siteName(site))
		f.want("true true "+jobs.HashOf([]byte(gbk)).String(),
			`SELECT markdown ~ '朱镕基', headers->>'x-served-by' LIKE 'caf_', sha256 FROM pages WHERE url = $1`, odd)
	})

	run("forbidden", func(f *fleet, t *testing.T, batch string) {
		site := pageSite(t, markdownPage)
		site.Handle("/robots.txt", testweb.Serve("text/plain", "\ufeffUser-agent: *\n# caf\xe9\nDisallow: /\n"))
		f.enqueue(batch, pageURLs(site, "a", 3))
		f.want("blocked_url robots true 3", `SELECT error, detail->>'rule', detail->>'message' ~ 'Disallow: /', count(*)
			FROM jobs WHERE batch = $1 GROUP BY 1, 2, 3`, batch)
		wantRequests(t, site, 0)
	})

	run("robots-down", func(f *fleet, t *testing.T, batch string) {
		site, down := pageSite(t, markdownPage), testweb.Status(http.StatusServiceUnavailable)
		site.Handle("/robots.txt", testweb.Sequence(down, down, testweb.Text("User-agent: *\nAllow: /")))
		f.enqueue(batch, pageURLs(site, "a", 5))
		f.awaitDone(batch, 5)
		for i, request := range site.Requests() {
			if (request.Target == "/robots.txt") != (i < 3) {
				t.Errorf("request %d is for %s", i, request.Target)
			}
		}
	})

	run("routes", func(f *fleet, t *testing.T, batch string) {
		site := testweb.NewSite(t)
		u := site.Handle("/", testweb.HTML(`<main></main><script>document.querySelector("main").append("This is " + location.hash.slice(2))</script>`))
		f.enqueue(batch, strings.Fields(string(u+"#/install "+u+"#/api")))
		f.want("browser This is api, browser This is install", `SELECT tier, btrim(markdown, E'\n') FROM pages WHERE site = $1 ORDER BY url`, siteName(site))
	})
}
