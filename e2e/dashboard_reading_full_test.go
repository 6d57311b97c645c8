//go:build full

package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

func (b browserTab) search(query string) {
	b.loads(func() { b.MustElement("input").MustSelectAllText().MustInput(query).MustType(input.Enter) })
}

// wantInView waits for an element to lie within the window.
func (b browserTab) wantInView(selector string) {
	b.t.Helper()
	element := b.MustElement(selector)
	testenv.Eventually(b.t, selector+" in view", func() bool {
		return element.MustEval(`() => { const top = this.getBoundingClientRect().top; return top >= -1 && top < innerHeight }`).Bool()
	})
}

func TestFullDashboardReadsLongAndRenderedPages(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), testweb.NewSite(t)
	ui := openDashboard(f)
	var book strings.Builder
	for i := range 300 {
		fmt.Fprintf(&book, `<h2 id="c%d">Chapter %[1]d</h2><p>%s</p>`, i, strings.Repeat(fmt.Sprintf("The wheel turns on day %d. ", i), 60))
	}
	text := strings.Replace(book.String(), "Chapter 202</h2>", "Chapter 202</h2><p>Two herons stand in the race.</p>", 1)
	long := site.Handle("/book", testweb.HTML(`<title>Book</title><main><p>The book ends with <a href="#c299">its last chapter</a>.</p>`+text))
	article := testweb.Article("Heron pond", "/imprint", "/careers")
	app := site.Handle("/app", testweb.HTML(fmt.Sprintf(`<title>Pond</title><body><div id="root"></div><script>root.innerHTML = %q</script>`, article)))
	f.enqueue("river", []string{string(long)}, "--extractor", "full")
	f.enqueue("app", []string{string(app)}, "--render", "always")
	f.await("2", `SELECT count(*) FROM search('heron')`)

	tab := newBrowserTab(t)
	tab.MustSetViewport(360, 640, 1, true)
	tab.MustNavigate(ui.origin).MustWaitLoad()
	tab.search("heron")
	tab.click(".matches a", "Book")
	tab.shows("#match + mark", "herons")
	tab.wantInView("#match")
	tab.want(`document.querySelector("input").value == "heron"`)
	tab.click("#next-part", "part 3 of 3")
	tab.shows("article", "on day 299.")
	tab.click("#parts a", "1")
	tab.click("article a", "its last chapter")
	tab.wantInView("#at-c299")
	tab.click("a", "All matches")
	tab.loads(func() { tab.MustElement(".matches a").MustClick() })
	tab.click("a", "Next page")
	tab.shows("article mark", "eron")
	tab.click("a", "Previous page")
	tab.click("a", "All matches")
	tab.search(string(long) + "#c150")
	tab.wantInView("#at-c150")

	tab.search(string(app))
	tab.wantInView("article")
	tab.shows(".provenance", "browser")
	tab.click(".tabs a", "Left out")
	tab.shows("article del", "/careers")
	tab.shows("article p:not(:has(del))", "The miller keeps a ledger")
}

func TestFullDashboardShowsSchedulesThroughAnOutage(t *testing.T) {
	t.Parallel()
	f := runningFleet(t, 1)
	f.enqueue("daily", pageURLs(pageSite(t, markdownPage), "a", 2), "--every", "6h")
	link := testenv.LinkTo(t, f.servers.DatabaseURL)
	origin := dashboardOf(testenv.Cluster(link.URL, f.servers.NATS.URL).Start(t, "ui", "--control", "--listen", "127.0.0.1:0"))
	tab := newBrowserTab(t)
	tab.MustNavigate(origin)
	tab.shows("#batches .tag", "every 6 h")
	tab.click("a", "daily")
	tab.click("button", "Pause")
	tab.shows("h1", "paused")
	tab.shows("#schedule", "until it is resumed")

	link.Redirect(fmt.Sprint("postgres://127.0.0.1:", testenv.Port(t)))
	tab.shows("#stale", "Postgres")
	tab.shows("h1", "daily")
	wantAnswer(t, http.StatusServiceUnavailable, "Postgres", origin+"/page?url="+url.QueryEscape("https://mill.example/"))
	link.Redirect(f.servers.DatabaseURL)
	tab.MustElement("#stale:empty")

	tab.click("button", "Resume")
	tab.shows("#facts", "next run")
	f.want("finished true", `SELECT state, next_run_at IS NOT NULL FROM batches WHERE name = 'daily'`)
}
