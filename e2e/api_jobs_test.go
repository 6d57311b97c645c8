package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// at returns the object in a member.
func (o object) at(name string) object {
	inner, _ := o[name].(map[string]any)
	return inner
}

// startJob returns the path of a new job of /v2.
func (a apiServer) startJob(path string, request object) string {
	a.t.Helper()
	return path + "/" + a.want(200, "POST "+path, request).text("id")
}

func (a apiServer) awaitJob(job string) (status object) {
	a.t.Helper()
	testenv.Eventually(a.t, job+" has ended", func() bool {
		status = a.want(200, "GET "+job, nil)
		return status.text("status") != "scraping"
	})
	return status
}

func TestV2PagesARunningJobBySkip(t *testing.T) {
	t.Parallel()
	steps := make(chan struct{})
	f, site := runningFleet(t, 1), pageSite(t, testweb.Hold(steps, markdownPage))
	api, urls := serveAPI(f, "--site-rpm", "0", "--site-concurrency", "4"), pageURLs(site, "a", 12)
	job := api.startJob("/v2/batch/scrape", object{"urls": urls})
	var seen []string
	readMore := func() object {
		part := api.want(200, fmt.Sprintf("GET %s?skip=%d&limit=2", job, len(seen)), nil)
		for _, page := range part.list("data") {
			seen = append(seen, page.at("metadata").text("sourceURL"))
		}
		return part
	}
	for len(seen) < 9 {
		want := len(seen) + 3
		for range 3 {
			steps <- struct{}{}
		}
		testenv.Eventually(t, "three more pages have come", func() bool {
			wantParts(t, readMore().text("next"), fmt.Sprintf("%s?limit=2&skip=%d", job, len(seen)))
			return len(seen) == want
		})
	}
	close(steps)
	api.awaitJob(job)
	wantParts(t, readMore().text("next"), "skip=11")
	if last := readMore(); last["next"] != nil || !slices.Equal(slices.Sorted(slices.Values(seen)), slices.Sorted(slices.Values(urls))) {
		t.Errorf("got %q, and then %v", seen, last["next"])
	}

	f.do("delete", seen[0])
	api.want(200, "GET "+job+"?limit=1", nil).list("data")[0].at("metadata").want(t, object{"sourceURL": seen[1]})
	api.want(400, "GET "+job+"?skip=-1", nil)
	api.want(409, "DELETE "+job, nil)
	api.want(200, "GET "+job, nil).want(t, object{"status": "completed"})
}

func TestV2ReadsAJobThatTheLastReleaseStored(t *testing.T) {
	t.Parallel()
	const id = "00000000-0000-4000-8000-000000000006" // its last bits ask for links and html
	dump, err := os.ReadFile("testdata/stored/v2.sql")
	check(t, err)
	database := testenv.EmptyDatabase(t)
	conn, err := pgx.Connect(t.Context(), database)
	check(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), string(dump)+`UPDATE fetchmill.batch SET name = 'v2-`+id+`' WHERE name = 'site'`)
	check(t, err)
	status := serveAPI(fleetOn(t, database, testenv.NATS(t))).want(200, "GET /v2/crawl/"+id, nil)
	pages := status.want(t, object{"status": "completed", "next": nil, "completed": len(status.list("data"))}).list("data")
	if len(pages) == 0 || pages[0]["links"] == nil || pages[0]["html"] == nil || pages[0]["markdown"] != nil {
		t.Errorf("got %v", pages)
	}
}

func TestV2SaysWhatWentWrong(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), apiSite(t)
	api := serveAPI(f, "--site-rpm", "0")
	failed := api.awaitJob(api.startJob("/v2/crawl", object{"url": site.URL("/docs/missing"), "sitemap": "skip"}))
	wantParts(t, failed.want(t, object{"status": "failed"}).text("error"), "/docs/missing", "404")

	for _, route := range []string{"POST /v1/scrape", "POST /v1/crawl", "GET /v1/crawl/7", "POST /v0/scrape"} {
		wantParts(t, objectOf(t, api.send(route, nil).body).text("error"), "use /v2")
	}
	api.want(200, "GET /v2/team/credit-usage", nil)
	api.want(401, "GET /v2/team/credit-usage", nil, "Authorization", "Bearer bran")
	for cause, request := range map[string]object{
		"modes":          {"formats": []any{object{"type": "changeTracking", "modes": []any{"json"}}}},
		"prompt":         {"formats": []any{object{"type": "changeTracking", "prompt": "Why?"}}},
		"selectors":      {"formats": []any{"attributes"}},
		"p[":             {"formats": []any{object{"type": "attributes", "selectors": []object{{"selector": "p[", "attribute": "id"}}}}},
		"webhook needs":  {"webhook": "ftp://127.0.0.1/"},
		"webhook.events": {"webhook": object{"url": site.URL("/hook"), "events": []any{"begun"}}},
	} {
		request["urls"] = []any{site.URL("/docs/a")}
		wantParts(t, api.want(400, "POST /v2/batch/scrape", request).text("error"), cause)
	}
	huge := []object{{"url": site.URL("/docs/a"), "meta": strings.Repeat("a", 9<<20)}}
	wantParts(t, api.want(413, "POST /v1/batches", object{"entries": huge}).text("detail"), "max_payload")

	slow := apiSite(t)
	paced := serveAPI(f, "--site-rpm", "1")
	paced.want(408, "POST /v2/map", object{"url": slow.URL("/docs"), "timeout": 30_000}).want(t, object{"code": "MAP_TIMEOUT"})
}

func TestV2TracksChanges(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	api, page := serveAPI(f, "--site-rpm", "0"), site.URL("/prices")
	tracked := func(tag string) []any {
		return []any{"markdown", object{"type": "changeTracking", "modes": []any{"git-diff"}, "tag": tag}}
	}
	scrape := func(tag string, tags ...string) object {
		request := object{"url": page, "formats": tracked(tag), "maxAge": 14_400_000, "includeTags": tags}
		return api.want(200, "POST /v2/scrape", request).at("data").at("changeTracking")
	}
	api.want(422, "POST /v2/scrape", object{"url": page, "formats": tracked("")})
	site.Handle("/prices", testweb.HTML(testweb.Article("Rye")))
	scrape("").want(t, object{"changeStatus": "new", "previousScrapeAt": nil})
	scrape("").want(t, object{"changeStatus": "same", "diff": omitted})
	scrape("", "h1").want(t, object{"changeStatus": "new"})

	site.Handle("/prices", testweb.HTML(testweb.Article("Oats")))
	f.enqueue("own", []string{string(page)}, "--max-age", "0") // it meets the change first
	job := api.startJob("/v2/batch/scrape", object{"urls": []any{page}, "formats": tracked("")})
	diff := api.awaitJob(job).list("data")[0].at("changeTracking").want(t, object{"changeStatus": "changed"}).at("diff")
	wantParts(t, diff.text("text"), "\n-# Rye\n", "\n+# Oats\n")
	wantParts(t, jsonOf(diff["json"]), `{"content":"-# Rye","ln":1,"type":"del"}`, `{"content":"+# Oats","ln":1,"type":"add"}`)
	scrape("").want(t, object{"changeStatus": "same"})
	api.awaitJob(job).list("data")[0].at("changeTracking").want(t, object{"changeStatus": "changed"})
	scrape("weekly").want(t, object{"changeStatus": "new"})
	scrape("", "h1").want(t, object{"changeStatus": "changed"})
	f.want("true", `SELECT markdown LIKE '%ledger%' FROM pages`)

	site.Handle("/prices", testweb.Status(http.StatusNotFound))
	scrape("").want(t, object{"changeStatus": "removed"})
	site.Handle("/prices", testweb.HTML(testweb.Article("Prices")))
	scrape("").want(t, object{"changeStatus": "new"})
	f.do("delete", string(page))
	f.want("0", `SELECT count(*) FROM fetchmill.snapshot`)
}

func TestV2TracksChangesApartForEachCredential(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	page := site.Handle("/inbox", func(w http.ResponseWriter, r *http.Request) {
		testweb.HTML(testweb.Article("Inbox "+r.Header.Get("Authorization")))(w, r)
	})
	api, formats := serveAPI(f, "--site-rpm", "0"), []any{object{"type": "changeTracking", "modes": []any{"git-diff"}}}
	for _, status := range []string{"new", "same"} {
		for _, headers := range []object{{"Authorization": "ann"}, {}, {"Authorization": "bob"}} {
			answer := api.want(200, "POST /v2/scrape", object{"url": page, "formats": formats, "headers": headers})
			answer.at("data").at("changeTracking").want(t, object{"changeStatus": status, "diff": omitted})
		}
	}
	request := object{"urls": []any{page}, "formats": formats, "headers": object{"authorization": "ann"}}
	job := api.startJob("/v2/batch/scrape", request)
	api.awaitJob(job).list("data")[0].at("changeTracking").want(t, object{"changeStatus": "same"})
	id := job[strings.LastIndex(job, "/")+1:]
	refusal := api.want(400, "POST /v2/batch/scrape", object{"urls": []any{page}, "appendToId": id, "headers": object{"Authorization": "bob"}})
	wantParts(t, refusal.text("error"), "other headers")
}

func TestV2ReadsElementsAndLeavesFieldsAlone(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	page := site.Handle("/shop/rye", testweb.HTML(testweb.Article("Rye")+`<base href="/media/"><img src="a.png" alt=" Sack ">
		<img src="data:image/gif;base64,R0lG" data-src="/lazy.png"><img src="a.png" srcset="w_1,h_2/b.png 1x,c.png 2x, d.png"><img src="">`))
	f.enqueue("own", []string{string(page)}, "--field", "name=h1")
	api := serveAPI(f, "--site-rpm", "0")
	selectors := []object{{"selector": "img", "attribute": "alt"}, {"selector": "video", "attribute": "src"}}
	formats := []any{"images", object{"type": "attributes", "selectors": selectors}}
	for _, document := range []object{
		api.want(200, "POST /v2/scrape", object{"url": page, "formats": formats}).at("data"),
		api.awaitJob(api.startJob("/v2/crawl", object{"url": page, "scrapeOptions": object{"formats": formats}})).list("data")[0],
	} {
		got := strings.ReplaceAll(jsonOf(document["images"])+jsonOf(document["attributes"]), string(site.URL("")), "")
		want := `["/media/a.png","/lazy.png","/media/w_1,h_2/b.png","/media/c.png","/media/d.png"]` +
			`[{"attribute":"alt","selector":"img","values":["Sack"]},{"attribute":"src","selector":"video","values":[]}]`
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	wantParts(t, api.send("GET /v1/export", nil).body, `"fields":{"name":"Rye"}`)
}

func TestV2TellsAWebhook(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), apiSite(t)
	var mu sync.Mutex
	heard := map[string][]string{}
	receiver := testweb.NewSite(t).Handle("/hook", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		event := objectOf(t, string(body))
		line := event.text("type") + r.Header.Get("X-Key") + event.at("metadata").text("shop")
		for _, page := range event.list("data") {
			line += " " + strings.SplitN(page.text("markdown"), "\n", 2)[0]
		}
		mu.Lock()
		defer mu.Unlock()
		heard[event.text("id")] = append(heard[event.text("id")], line)
	})
	api := serveAPI(f, "--site-rpm", "0")
	serveAPI(f) // a second server sends nothing twice
	start := func(path string, request object) string { return api.want(200, "POST "+path, request).text("id") }
	wantHeard := func(id string, want ...string) {
		t.Helper()
		var got []string
		testenv.Eventually(t, "the webhook has heard "+want[len(want)-1], func() bool {
			mu.Lock()
			defer mu.Unlock()
			got = slices.Clone(heard[id])
			return len(got) >= len(want)
		})
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	crawl := start("/v2/crawl", object{"url": site.URL("/blog/b"), "sitemap": "skip", "webhook": receiver})
	failing := start("/v2/crawl", object{"url": site.URL("/missing"), "sitemap": "skip", "webhook": receiver})
	hook := object{"url": receiver, "events": []any{"completed"}, "headers": object{"X-Key": "/oats"}, "metadata": object{"shop": "/north"}}
	batch := start("/v2/batch/scrape", object{"urls": []any{site.URL("/docs/a")}, "webhook": hook})
	wantHeard(batch, "batch_scrape.completed/oats/north")
	start("/v2/batch/scrape", object{"urls": []any{site.URL("/docs/deep")}, "appendToId": batch})
	wantHeard(batch, "batch_scrape.completed/oats/north", "batch_scrape.completed/oats/north")
	wantHeard(crawl, "crawl.started", "crawl.page # Blog", "crawl.completed")
	wantHeard(failing, "crawl.started", "crawl.failed")
	f.want("0", `SELECT count(*) FROM fetchmill.scrape_job WHERE announcing`)
	mu.Lock()
	defer mu.Unlock()
	if len(heard) != 3 {
		t.Errorf("got %q", heard)
	}
}

func TestAPIServesTheWebPagesOfAnAllowedOrigin(t *testing.T) {
	t.Parallel()
	f, app := runningFleet(t, 1), testweb.NewSite(t)
	api := serveAPI(f, "--allow-origin", string(app.URL("/")))
	page := app.Handle("/app", testweb.HTML(testweb.Article("App")+fmt.Sprintf(`<script>
		fetch("%s/v1/export", {headers: {Authorization: "Bearer flour"}}).then(answer =>
			document.querySelector("article p").append(" Until " + answer.headers.get("Fetchmill-Watermark")))</script>`, api.origin)))
	f.enqueue("visit", []string{string(page)}, "--render", "always")
	wantParts(t, f.do("get", string(page)), " Until 20")

	if answer := api.send("GET /v1/batches", nil, "Origin", "http://localhost:3000"); answer.header.Get("Access-Control-Allow-Origin") != "" {
		t.Errorf("another page on loopback may read %+v", answer)
	}
}
