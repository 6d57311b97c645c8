package tiers

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	article = `<h1>The mill</h1><p>` + story + ` The carter brings the grain on Mondays, and takes the flour away on Fridays, whatever the weather.</p>` +
		`<p>In a dry summer the wheel turns slowly, so the ledger shows fewer sacks, and the bakers of the town have to wait for theirs.</p>`
	apology = `<div role=alert>Something went wrong. Please try again later.</div>`
	spec    = `{"openapi": "3.1.0", "info": {"title": "Mill API"}, "paths": {"/sacks": {"get": {"summary": "List sacks --> all"}}}}`
)

// app is a shell that makes a request, and then shows content.
func app(request, content string) string {
	return `<!doctype html><title>App</title>` + chrome + `<div id=root></div><script>fetch(` + request + `).then(r => r.text()).catch(() => {})
		.then(() => root.innerHTML = ` + "`<main>" + content + "</main>`" + `)</script>`
}

func TestAnApplicationsFailureIsAFailure(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		page    string
		status  int
		failure string
		partial jobs.PartialReason
	}{
		"its data is down":       {page: app(`'/api?key=7'`, apology), status: 503, failure: "upstream_down/status"},
		"it is told to wait":     {page: app(`'/api?key=7'`, `<h1>Sacks</h1>`), status: 429, failure: "upstream_refused/http_429"},
		"its record is gone":     {page: app(`'/api?key=7'`, apology), status: 404, failure: "no_content/soft_404"},
		"it has no such route":   {page: app(`'/api'`, `<h1>Oops!</h1><p>An unexpected error has occurred.<p>Not Found`), status: 200, failure: "no_content/soft_404"},
		"it has crashed":         {page: app(`'/api'`, apology), status: 200, failure: "no_content/error_screen"},
		"a part is missing":      {page: app(`'/api'`, article+apology), status: 500, partial: jobs.PartialDataFailed},
		"its tracker is down":    {page: app(`'/analytics/collect'`, `<p>`+story), status: 503},
		"a report is not taken":  {page: app(`'/seen', {method: 'POST'}`, `<p>`+story), status: 500},
		"its visitor is a guest": {page: app(`'/api/me'`, `<p>`+story), status: 401},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := testweb.NewSite(t)
			site.Handle("*", testweb.WithHeader("Retry-After", "30", testweb.Status(c.status)))
			result := fetchURL(t, browse(site.Handle("/", testweb.HTML(c.page))))
			if c.failure == "" {
				if page := wantPage(t, result, jobs.TierBrowser, story); page.Partial != c.partial {
					t.Errorf("partial = %q", page.Partial)
				}
				return
			}
			failure, mayClear := wantFailure(t, result, c.failure), c.status >= http.StatusTooManyRequests
			if failure.Retryable() != mayClear || mayClear && failure.RetryAfter != 30*time.Second || strings.Contains(failure.Message, "key") {
				t.Errorf("failure = %+v", failure)
			}
		})
	}
}

func TestReferenceIsReadFromItsDocument(t *testing.T) {
	t.Parallel()
	site := testweb.NewSite(t)
	const heading = "### GET /sacks: List sacks --> all"
	wantPage(t, fetchURL(t, ask(site.Handle("/spec", testweb.Serve("application/json", spec)))), jobs.TierHTTP, heading)

	result := fetchURL(t, browse(site.Handle("/viewer", testweb.HTML(app(`'/spec'`, `<h1>Mill API</h1><p>`+story+`</p><a href="#/sacks">Try it</a>`)))))
	page := wantPage(t, result, jobs.TierBrowser, heading, story)
	wantLinks(t, result, site.URL("/"), site.URL("/shop"))
	if again := shared.Read(t.Context(), result.Response, jobs.Defaults().Extraction, jobs.Scans{}); again.Page.Markdown != page.Markdown {
		t.Errorf("read again, it is %q", again.Page.Markdown)
	}

	guide := wantPage(t, fetchURL(t, browse(site.Handle("/guide", testweb.HTML(app(`'/spec'`, article))))), jobs.TierBrowser, story)
	if strings.Contains(guide.Markdown, heading) {
		t.Errorf("a guide became the reference: %q", guide.Markdown)
	}
}

// rendered returns what is read from a page that scripts have turned into another.
func rendered(t *testing.T, u jobs.URL, before, after string) fetch.Result {
	document, _, _ := strings.Cut(string(u), "#")
	return shared.Read(t.Context(), &fetch.Response{
		URL: jobs.URL(document), Status: http.StatusOK, Headers: fetch.Headers{"content-type": "text/html"},
		Body: fetch.Body{Bytes: []byte(before), Complete: true}, Rendering: &fetch.Rendering{URL: u, HTML: []byte(after)},
	}, jobs.Defaults().Extraction, jobs.Scans{})
}

func TestRenderingKeepsWhatTheHTMLHad(t *testing.T) {
	t.Parallel()
	const other = `<h1>Prices</h1><p>Rye costs four shillings a sack this week.</p>`
	for after, want := range map[string]string{`<h1>The mill</h1><p>` + story: "bakers", apology: "bakers", ``: "bakers", other: "shillings"} {
		wantPage(t, rendered(t, "http://mill.test/", article, after), jobs.TierBrowser, want)
	}
}

func TestAnchorsInRoutesAreNoPages(t *testing.T) {
	t.Parallel()
	const u = "http://mill.test/"
	links := `<a href="#/other?id=top">a</a> <a href="#/help#end">b</a> <a href="#/item?n=7">c</a>`
	docs := rendered(t, u+"#/guide", shell, article+`<h2 id=install><a href="#/guide?id=install">Install</a></h2>`+links)
	wantLinks(t, docs, u+"#/guide", u+"#/other", u+"#/help", u+"#/item?n=7")
	shop := rendered(t, u+"#/item", shell, article+`<a href="#/item?id=rye">Rye</a>`+links)
	wantLinks(t, shop, u+"#/item?id=rye", u+"#/other?id=top", u+"#/help", u+"#/item?n=7")
}
