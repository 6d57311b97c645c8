package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// scrapeBatch runs a job of /v2 to its end, and returns its batch and its first document's Markdown.
func (a apiServer) scrapeBatch(route string, body object) (batch, markdown string) {
	a.t.Helper()
	id := a.want(200, "POST "+route, body).text("id")
	a.want(200, "GET /v1/batches/v2-"+id+"?wait_s=100", nil)
	documents := a.want(200, "GET "+route+"/"+id, nil).list("data")
	if len(documents) == 0 {
		a.t.Fatalf("%s with %s gives no document", route, jsonOf(body))
	}
	return "v2-" + id, documents[0].text("markdown")
}

func withFooter(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("ETag", `"1"`)
	if r.Header.Get("If-None-Match") == `"1"` {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	testweb.HTML(testweb.Article("Guide")+`<footer id="legal"><p>Imprint of the miller</p></footer>`)(w, r)
}

func TestScrapeBatchesLeaveTheStoredPage(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	api, url := serveAPI(f, "--site-rpm", "0"), string(site.Handle("/guide", withFooter))
	f.enqueue("docs", []string{url}, "--field", "name=h1")
	stored, index, since := f.do("export"), f.newIndex(), f.now()

	footer := object{"includeTags": []any{"#legal"}, "formats": []any{"markdown", "rawHtml"}}
	for _, c := range []struct {
		route string
		body  object
		want  string
	}{
		{"/v2/batch/scrape", object{"urls": []any{url}, "includeTags": []any{"#legal"}}, "Imprint"},
		{"/v2/batch/scrape", object{"urls": []any{url}, "excludeTags": []any{"p"}}, "Guide"},
		{"/v2/batch/scrape", object{"urls": []any{url}, "onlyMainContent": false}, "Imprint"},
		{"/v2/crawl", object{"url": url, "sitemap": "skip", "limit": 1, "scrapeOptions": footer}, "Imprint"},
	} {
		batch, markdown := api.scrapeBatch(c.route, c.body)
		wantParts(t, markdown, c.want)
		if own := f.export("--batch", batch, "--changed-since", since); len(own) != 1 || own[0].Markdown != markdown {
			t.Errorf("with %s the batch's own changes are %+v", jsonOf(c.body), own)
		}
		api.want(200, "POST /v1/batches/"+batch+"/refresh", nil)
		api.want(200, "GET /v1/batches/"+batch+"?wait_s=100", nil)
		if now := f.do("export"); now != stored {
			t.Errorf("%s made the page %s, want %s", jsonOf(c.body), now, stored)
		}
		index.wantUpdate("")
	}

	f.enqueue("v2-legal", []string{url}, "--selector", "#legal")
	f.want("Imprint of the miller", `SELECT btrim(markdown, E'\n') FROM pages`)
}

func TestReadersDoNotInheritAScrapeBatchsTags(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	api, url := serveAPI(f, "--site-rpm", "0"), site.Handle("/guide", withFooter)
	api.scrapeBatch("/v2/batch/scrape", object{"urls": []any{url}, "includeTags": []any{"#legal"}})
	wantParts(t, f.do("get", string(url)), "Imprint")
	wantParts(t, startMCP(t, f.Command).own(t, "read_page", object{"url": url}).text("markdown"), "# Guide")
	wantParts(t, f.do("get", string(url)), "# Guide")
}

func TestExportFollowsFields(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	offer := func(name, price string) string { return string(site.Handle("/flour", product(name, "/flour", price))) }
	url, index, cheap := offer("Flour", "4"), f.newIndex(), f.newIndex("--where", "fields ->> 'p' = '2'")
	want := func(steps, fields string) {
		t.Helper()
		changes := f.do("export", "--changed-since", index.since)
		index.wantUpdate(steps)
		if whole := f.do("export"); !strings.Contains(whole, fields) || steps != "" && !strings.Contains(changes, fields) {
			t.Errorf("want %s in the changes %s and in the whole %s", fields, changes, whole)
		}
	}
	const replaced = "delete flour, upsert flour"
	f.enqueue("shop", []string{url}, "--field", "p=meta[name=sku]@content")
	want("upsert flour", `"fields":{"p":"4"}`)
	f.enqueue("shop", nil, "--refresh")
	want("", `"fields":{"p":"4"}`)

	offer("Flour", "2")
	f.enqueue("shop", nil, "--refresh")
	want(replaced, `"fields":{"p":"2"}`)
	cheap.wantUpdate(replaced)
	offer("Flour", "3")
	f.enqueue("shop", nil, "--refresh")
	want(replaced, `"fields":{"p":"3"}`)
	cheap.wantUpdate("delete flour")

	f.enqueue("names", []string{url}, "--field", "name=h1")
	f.want("true", `SELECT reused::text FROM fetchmill.visit WHERE batch = 'names'`)
	want(replaced, `"fields":{"name":"Flour"}`)
	f.enqueue("shop", nil, "--refresh")
	want(replaced, `"fields":{"p":"3"}`)

	offer("Rye", "5")
	startMCP(t, f.Command).own(t, "read_page", object{"url": url, "max_age_s": 0}).want(t, object{"title": "Rye"})
	want(replaced, `"fields":{"p":"3"}`)
	f.enqueue("shop", nil, "--refresh")
	want(replaced, `"fields":{"p":"5"}`)

	call := testweb.Options()
	call.Fields = []jobs.Field{"name=h1"}
	_, err := f.client().Fetch(t.Context(), url, &call)
	check(t, err)
	f.want("true", `SELECT reused::text FROM fetchmill.visit ORDER BY id DESC LIMIT 1`)
	want(replaced, `"fields":{"name":"Rye"}`)
	want("", `"fields":{"name":"Rye"}`)
}
