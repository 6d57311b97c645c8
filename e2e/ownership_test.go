package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

// choosy answers each kind of caller with another page. At /strict it answers all but the plain one with a 404.
func choosy(w http.ResponseWriter, r *http.Request) {
	title := "Plain"
	switch {
	case r.Header.Get("X-User") != "":
		title = "Salaries"
	case r.Header.Get("Accept-Language") == "de":
		title = "German"
	case strings.Contains(r.UserAgent(), "Mobile"):
		title = "Mobile"
	}
	if r.URL.Path == "/strict" && title != "Plain" {
		http.NotFound(w, r)
		return
	}
	testweb.HTML(testweb.Article(title))(w, r)
}

func TestNoReadChangesABatchsPage(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	site.Handle("/*", choosy)
	api, agent := serveAPI(f, "--site-rpm", "0", "--max-age", "0"), startMCP(t, f.Command, "--site-rpm", "0", "--max-age", "0")
	open, strict, narrow := string(site.URL("/open")), string(site.URL("/strict")), string(site.URL("/narrow"))
	f.enqueue("docs", []string{open, strict})
	f.enqueue("titles", []string{narrow}, "--selector", "h1")
	stored, index := f.do("export"), f.newIndex()

	german, signedIn := object{"languages": []any{"de"}}, object{"X-User": "Ada"}
	for _, url := range []string{open, strict} {
		agent.result(t, agent.begin("fetch_url_as_markdown", object{"url": url, "user_agent": "Mobile"}))
		api.send("POST /v1/fetch", object{"url": url, "options": object{"locale": "de"}})
		api.send("POST /v2/scrape", object{"url": url, "headers": signedIn})
	}
	api.want(200, "POST /v1/fetch", object{"url": open, "options": object{"max_bytes": "200"}}).want(t, object{"partial": true})
	for want, body := range map[string]object{
		"German":   {"urls": []any{open, strict}, "location": german},
		"Salaries": {"urls": []any{open, strict}, "headers": signedIn},
		"ledger":   {"urls": []any{narrow}},
	} {
		_, markdown := api.scrapeBatch("/v2/batch/scrape", body)
		wantParts(t, markdown, want)
	}
	batch := agent.own(t, "submit_batch", object{"urls": []any{narrow}}).text("batch")
	f.awaitDone(batch, 1)

	if now := f.do("export"); now != stored {
		t.Errorf("reads have turned\n%s\ninto\n%s", stored, now)
	}
	index.wantUpdate("")
	f.want("3", `SELECT count(*) FROM versions`)
}

func TestSignedInTextStaysWithItsBatch(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	site.Handle("/*", choosy)
	urls := []string{string(site.URL("/wages"))}
	f.enqueue("pub", urls)
	f.enqueue("own", urls, "--header", "X-User: Ada", "--field", "name=h1")
	f.want("Salaries true", `SELECT title, private FROM pages`)

	wantParts(t, f.do("export", "--batch", "pub"), `"title":"Plain"`, `"fields":null,"private":false`)
	wantParts(t, f.do("search", "--batch", "pub", "mill"), "Plain")
	wantParts(t, f.do("search", "--batch", "own", "mill"), "Salaries")
	agent := startMCP(t, f.Command)
	match := agent.own(t, "search_pages", object{"query": "mill salaries"}).list("matches")[0].want(t, object{"title": "Plain"})
	agent.own(t, "read_page", object{"url": urls[0], "version": match["version"]}).want(t, object{"title": "Plain"})
}

func TestCutCopyNeverReplacesAWholeOne(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	unframed := func(contentType, body string) http.HandlerFunc {
		return testweb.Raw("HTTP/1.1 200 OK\r\nContent-Type: " + contentType + "\r\nConnection: close\r\n\r\n" + body)
	}
	html, text := testweb.Article("Mills"), "A mill turns.\nIt grinds.\n"
	cutHTML, _, _ := strings.Cut(html, "<p>The miller")
	var urls []string
	for path, answers := range map[string][]http.HandlerFunc{
		"/cut":       {unframed("text/html", html), unframed("text/html", cutHTML)},
		"/cut-nonce": {unframed("text/html", "<!-- 1 -->"+html), unframed("text/html", "<!-- 2 -->"+cutHTML)},
		"/cut-text":  {unframed("text/plain", text), unframed("text/plain", text[:14])},
		"/grown":     {testweb.HTML(html), testweb.HTML(strings.Replace(html, "</article>", strings.Repeat("<p>More.</p>", 500), 1))},
		"/recovers":  {unframed("text/html", html), unframed("text/html", cutHTML), unframed("text/html", html)},
		"/shortened": {testweb.Text(text), testweb.Text(text[:14])},
		"/withheld":  {testweb.HTML(html), testweb.Status(http.StatusUnavailableForLegalReasons)},
	} {
		urls = append(urls, string(site.Handle(path, testweb.Sequence(answers...))))
	}
	f.enqueue("docs", urls, "--max-bytes", "2000", "--retries", "1", "--retry-wait", "1ms")
	index := f.newIndex()
	f.enqueue("docs", nil, "--refresh")
	f.want("cut incomplete 2, cut-nonce incomplete 2, cut-text incomplete 2, grown incomplete 2, recovers same 2, shortened changed 1, withheld gone 1",
		`SELECT split_part(url, '/', 4), coalesce(change, detail ->> 'reason'), attempts FROM jobs ORDER BY url COLLATE "C"`)
	index.wantUpdate("delete shortened, delete withheld, upsert shortened")
}

func TestReextractionOutlastsARefresh(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	page := func(price string) string {
		return string(site.Handle("/flour", testweb.HTML(`<p>Menu</p><main><h1>Flour</h1><p>`+price+`</p><p class="ad">Buy!</p></main>`)))
	}
	f.enqueue("shop", []string{page("Four crowns")}, "--selector", "main")
	index := f.newIndex()
	f.do("reextract", "--drop", ".ad")
	index.wantUpdate("delete flour, upsert flour")

	const stored = `SELECT btrim(replace(markdown, E'\n\n', ' '), E'\n'), change FROM pages JOIN jobs USING (url)`
	f.enqueue("shop", nil, "--refresh")
	f.want("# Flour Four crowns same", stored)
	page("Two crowns")
	for _, change := range []string{"changed", "same"} {
		f.enqueue("shop", nil, "--refresh")
		f.want("# Flour Two crowns "+change, stored)
	}
}

func TestOptOutInRobotsReachesPagesThatAreNotSent(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), newLinkedSite(t)
	worker := f.worker()
	f.enqueue("docs", []string{site.tagged("/unchanged", "Mill"), site.tagged("/forbidden", "Weir")})
	index := f.newIndex("--batch", "docs", "--drop-opted-out")

	site.Handle("/robots.txt", testweb.Text("User-agent: *\nContent-Signal: ai-train=no\nDisallow: /forbidden\n"))
	worker.Stop() // with its copy of robots.txt
	f.exec(`DELETE FROM fetchmill.robots`)
	f.worker()
	f.enqueue("docs", nil, "--refresh")
	f.want("blocked_url, 304", `SELECT coalesce(error, status::text) FROM jobs ORDER BY url`)
	index.wantUpdate("delete forbidden, delete unchanged")
}
