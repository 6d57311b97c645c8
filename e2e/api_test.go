package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

// apiServer is a running `fetchmill api`, whose token is "flour".
type apiServer struct {
	t      testing.TB
	origin string
}

func serveAPI(f *fleet, flags ...string) apiServer {
	server := f.Start(f.t, append([]string{"api", "--listen", "127.0.0.1:0", "--token", "flour"}, flags...)...)
	server.Await("the API is up")
	return apiServer{f.t, regexp.MustCompile(`http://127[0-9.:]+`).FindString(server.Stderr())}
}

type apiAnswer struct {
	status int
	header http.Header
	body   string
}

// send takes a method and a path, and headers as names and values in turn.
func (a apiServer) send(route string, body object, headers ...string) apiAnswer {
	a.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	var content io.Reader
	if body != nil {
		content = strings.NewReader(jsonOf(body))
	}
	request, err := http.NewRequestWithContext(a.t.Context(), method, a.origin+path, content)
	check(a.t, err)
	request.Header.Set("Authorization", "Bearer flour")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	check(a.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	check(a.t, err)
	return apiAnswer{response.StatusCode, response.Header, string(text)}
}

func (a apiServer) want(status int, route string, body object, headers ...string) object {
	a.t.Helper()
	answer := a.send(route, body, headers...)
	isProblem := answer.header.Get("Content-Type") == "application/problem+json"
	if answer.status != status || isProblem != (status >= 400 && !strings.Contains(route, "/v2/")) {
		a.t.Fatalf("%s with %s: got %+v, want %d", route, jsonOf(body), answer, status)
	}
	return objectOf(a.t, answer.body)
}

// apiSite has docs and a blog, and a sitemap with one page of each to which nothing links.
func apiSite(t testing.TB) *testweb.Site {
	site := pageSite(t, markdownPage)
	docs := testweb.HTML(testweb.Article("Docs", "/docs/a", "/docs/a?page=2", "/docs/missing", "/docs/private", "/blog/b"))
	site.Handle("/docs", docs)
	site.Handle("/docs/", docs)
	site.Handle("/docs/a", testweb.HTML(testweb.Article("Alpha", "/docs/deep")))
	for path, title := range map[string]string{"/docs/deep": "Deepest", "/docs/listed": "Listed", "/blog/b": "Blog", "/blog/listed": "Old"} {
		site.Handle(path, testweb.HTML(testweb.Article(title)))
	}
	site.Handle("/robots.txt", testweb.Text("User-agent: *\nDisallow: /docs/private\n"))
	site.Handle("/sitemap.xml", testweb.Serve("application/xml",
		fmt.Sprintf("<urlset><url><loc>%s</loc></url><url><loc>%s</loc></url></urlset>", site.URL("/docs/listed"), site.URL("/blog/listed"))))
	var visits atomic.Int32
	site.Handle("/counter", func(w http.ResponseWriter, r *http.Request) {
		testweb.HTML(testweb.Article(fmt.Sprint("Visit ", visits.Add(1)))+`<img src="sack.png">`)(w, r)
	})
	site.Handle("/slow", testweb.Delay(time.Second, markdownPage))
	site.Handle("/held", testweb.Hold(nil, nil))
	site.Handle("/echo", func(w http.ResponseWriter, r *http.Request) { testweb.Text("The key is "+r.Header.Get("X-Key"))(w, r) })
	site.Handle("/late", testweb.HTML(testweb.Article("Late")+
		`<script>setTimeout(() => document.querySelector("article p").append(" It arrived late."), 2000)</script>`))
	return site
}

func TestAPIRunsABatch(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), apiSite(t)
	api := serveAPI(f, "--site-rpm", "0")
	submission := object{"urls": []any{site.URL("/docs/missing")}, "entries": []object{{"url": site.URL("/docs/"), "meta": object{"id": 7}}},
		"options": object{"crawl": true}}
	name := api.want(201, "POST /v1/batches", submission, "Idempotency-Key", "1").text("batch")
	batch := "/v1/batches/" + name
	api.want(200, "GET "+batch+"?wait_s=100", nil).want(t, object{"state": "finished", "done": 4, "failed": 2})
	api.want(201, "POST /v1/batches", submission, "Idempotency-Key", "1").want(t, object{"batch": name, "added": 0, "total": 6})

	for route, want := range map[string]int{
		batch + "/jobs?state=done": 4, batch + "/jobs?error=blocked_url": 1, "/v1/pages?site=" + siteName(site): 4, "/v1/search?q=mill&copies=true": 4, "/v1/batches?": 1,
	} {
		seen := map[string]bool{}
		for cursor, more := "", true; more; {
			part := api.want(200, "GET "+route+"&limit=3&cursor="+cursor, nil)
			for _, item := range part.list("items") {
				seen[jsonOf(item)] = true
			}
			cursor, more = part["next_cursor"].(string)
		}
		if len(seen) != want {
			t.Errorf("%s lists %d, want %d", route, len(seen), want)
		}
	}
	export := api.send("GET /v1/export?batch="+name, nil)
	if strings.Count(export.body, "\n") != 4 || !strings.Contains(export.body, `"meta":{"id":7}`) {
		t.Errorf("the export is %+v", export)
	}

	alpha := url.QueryEscape(string(site.Handle("/docs/a", testweb.HTML(testweb.Article("Amended")))))
	api.want(200, "POST "+batch+"/refresh", nil).want(t, object{"run": 2})
	api.want(200, "GET "+batch+"?wait_s=100", nil)
	wantParts(t, api.want(200, "GET /v1/pages/diff?url="+alpha, nil).text("diff"), "-# Alpha", "+# Amended")
	wantParts(t, api.send("GET /v1/pages/raw?url="+alpha, nil).body, "<title>Amended")
	api.want(200, "POST "+batch+"/pause", nil)
	api.want(200, "POST "+batch+"/retry", object{"error": "upstream_status"}).want(t, object{"retried": 1, "state": "paused"})
	api.want(200, "POST "+batch+"/cancel", nil).want(t, object{"cancelled": 1})
	api.want(409, "POST "+batch+"/retry", nil)
	api.want(200, "POST "+batch+"/resume", nil)
	api.want(200, "GET "+batch+"?wait_s=100", nil)
	api.want(200, "POST /v1/reextract", object{"batch": name, "options": object{"selector": "h1"}}).want(t, object{"changed": 4})

	api.want(200, "DELETE /v1/pages?block=true&url="+alpha, nil).want(t, object{"pages": 1, "blocks": 1})
	api.want(404, "GET /v1/pages?url="+alpha, nil)
	api.want(422, "POST /v1/fetch", object{"url": site.URL("/docs/a")}).want(t, object{"code": "blocked_url"})
	api.want(200, "DELETE /v1/blocks?url="+alpha, nil).want(t, object{"blocks": 1})
	api.want(200, "POST /v1/fetch", object{"url": site.URL("/docs/a")}).want(t, object{"title": "Amended"})
	api.want(200, "DELETE "+batch, nil)
	api.want(404, "GET "+batch, nil)
}

func TestAPIRefusesWhatGoesBeyondItsServer(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), apiSite(t)
	api, urls := serveAPI(f, "--site-rpm", "1"), []any{site.URL("/docs/a")}
	for option, value := range (object{
		"site_rpm": 0, "site_concurrency": 3, "max_bytes": 1 << 28, "selector": "p[", "scope": "all",
		"allow_private": []any{"10.0.0.0/8"}, "proxy": "http://127.0.0.1:1", "browser_profile": "/tmp", "ignore_robots": true,
	}) {
		api.want(422, "POST /v1/batches", object{"urls": urls, "options": object{option: value}}).
			list("errors")[0].want(t, object{"location": "body.options." + option})
	}
	f.enqueue("unpaced", []string{string(site.URL("/blog/b"))})
	api.want(409, "POST /v1/batches", object{"name": "unpaced", "urls": urls})
	for route, status := range map[string]int{
		"DELETE /v1/pages": 422, "GET /v1/export?where=true": 422, "GET /v1/export?batch=none": 404, "GET /v1/pages?cursor=!": 422,
		"GET /v1/nothing": 404, "GET /v2/crawl/nothing": 404, "POST /v2/search": 404, "DELETE /v1/pages?batch=unpaced&url=": 422,
		"DELETE /v1/pages?batch=unpaced&url=/50%-off": 422, "DELETE /v1/pages?batch=unpaced&dry_run=": 422, "GET /v1/pages?url=": 422,
		"GET /v1/pages?cursor=&changed_since=": 200, "PUT /v1/batches": 405,
	} {
		api.want(status, route, nil)
	}
	api.want(422, "DELETE /v1/pages?batch=unpaced", object{"dry_run": true}).list("errors")[0].want(t, object{"location": "body"})
	api.want(200, "POST /v1/batches/unpaced/pause", object{})
	f.want("1", `SELECT count(*) FROM pages`)
	for _, idle := range []object{{"depth": 1}, {"max_pages": 10}, {"exclude": []any{"/blog/**"}}} {
		api.want(422, "POST /v1/batches", object{"urls": urls, "options": idle}).list("errors")[0].want(t, object{"location": "body.options.crawl"})
	}
	api.want(422, "POST /v1/batches", object{"webhook_secret": "whsec_bran", "novelty": 1}).
		list("errors")[0].want(t, object{"location": "body.novelty", "value": omitted})
	api.want(413, "POST /v1/fetch", object{"url": strings.Repeat("a", 1<<20)})
	api.want(401, "GET /v1/batches", nil, "Authorization", "Bearer bran")
	api.want(403, "POST /v2/scrape", object{"url": urls[0]}, "Origin", "https://example.org")
	for name, value := range (object{"formats": []any{"summary"}, "actions": []any{1}, "location": object{"country": "DE"}, "novelty": true}) {
		api.want(400, "POST /v2/scrape", object{"url": urls[0], name: value}).want(t, object{"success": false})
	}
	wantParts(t, api.want(400, "POST /v2/crawl", object{"url": urls[0], "ignoreRobotsTxt": true}).text("error"), "ignoreRobotsTxt")

	other := apiSite(t)
	api.want(200, "POST /v2/scrape", object{"url": other.URL("/docs/a"), "mobile": false, "origin": "sdk"})
	if answer := api.send("POST /v1/fetch", object{"url": other.URL("/blog/b")}); answer.status != 429 || answer.header.Get("Retry-After") == "" {
		t.Errorf("past the site's budget: %+v", answer)
	}
	hasty := serveAPI(f, "--requests-per-second", "1")
	for sent := 0; hasty.send("GET /v1/nothing", nil).status != 429; sent++ {
		if sent == 1000 {
			t.Fatal("no request was refused")
		}
	}
}

// BenchmarkScrape sets a scrape beside the same call to MCP, both over HTTP and for a new page.
func BenchmarkScrape(b *testing.B) {
	f, site := runningFleet(b, 1), pageSite(b, testweb.HTML(testweb.Article("Mills")))
	api := serveAPI(f, "--site-rpm", "0", "--requests-per-second", "0")
	_, origin := serveMCP(b, f.Command, "--site-rpm", "0", "--site-daily", "0", "--calls-per-hour", "0")
	var scrapes, calls latencies
	for b.Loop() {
		urls := pageURLs(site, fmt.Sprint(len(calls)), 2)
		scrapes.time(func() { api.want(200, "POST /v2/scrape", object{"url": urls[0]}) })
		calls.time(func() { apiServer{b, origin}.want(200, "POST /v1/tools/read_page", object{"url": urls[1]}) })
	}
	scrapes.report(b, "scrape")
	calls.report(b, "mcp")
}
