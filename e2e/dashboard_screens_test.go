package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

// screen is one answer of the dashboard, read with no script.
type screen struct {
	root   *html.Node
	t      testing.TB
	origin string
}

func openDashboard(f *fleet, flags ...string) screen {
	return screen{t: f.t, origin: dashboardOf(f.worker(append(flags, "--listen", "127.0.0.1:0")...))}
}

func (s screen) open(path string) screen {
	s.t.Helper()
	_, body := ask(s.t, http.MethodGet, s.origin+path)
	document, err := html.Parse(strings.NewReader(body))
	check(s.t, err)
	s.root = document
	return s
}

func (s screen) search(query string) screen { return s.open("/search?q=" + url.QueryEscape(query)) }

func (s screen) all(selector string) []*html.Node {
	return cascadia.MustCompile(selector).MatchAll(s.root)
}

func shownText(element *html.Node) string {
	var text strings.Builder
	for node := range element.Descendants() {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

// shows returns the first element of some that has a text.
func (s screen) shows(selector, text string) *html.Node {
	s.t.Helper()
	for _, element := range s.all(selector) {
		if strings.Contains(shownText(element), text) {
			return element
		}
	}
	s.t.Fatalf("no %s has %q in: %.3000s", selector, text, shownText(s.root))
	return nil
}

func (s screen) follow(selector, text string) screen {
	s.t.Helper()
	attributes := s.shows(selector, text).Attr
	return s.open(attributes[slices.IndexFunc(attributes, func(a html.Attribute) bool { return a.Key == "href" })].Val)
}

// collect returns, sorted, the texts of some elements on this page of a list and on all that follow.
func (s screen) collect(selector string) (texts []string) {
	for ; ; s = s.follow("#next", "") {
		for _, element := range s.all(selector) {
			texts = append(texts, shownText(element))
		}
		if len(s.all("#next")) == 0 {
			return slices.Sorted(slices.Values(texts))
		}
	}
}

func (s screen) wantList(selector string, want ...string) {
	s.t.Helper()
	if got := s.collect(selector); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		s.t.Errorf("%s lists %d, want %d: %.500v", selector, len(got), len(want), got)
	}
}

func TestDashboardCountsLeadToTheirRows(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	ui := openDashboard(f)
	site := pageSite(t, markdownPage)
	site.Handle("/p/lost/*", testweb.Status(http.StatusNotFound))
	good, lost := pageURLs(site, "good", 70), pageURLs(site, "lost", 60)
	f.enqueue("mixed", slices.Concat(good, lost, []string{"no URL"}), "--site-concurrency", "8")

	const rows = "#jobs td a"
	batch := ui.open("/").follow("#batches a", "mixed")
	batch.shows("#facts", "100% of 131 jobs ended")
	batch.wantList(rows, slices.Concat(good, lost)...)
	batch.follow("#done a", "70").wantList(rows, good...)
	batch.follow(".counts a", "markdown 70").follow("#next", "").shows("#jobs h2", "51 to 70 of 70")
	ui.open("/").follow("#failures a", "upstream_status").follow(".matching a", "60").wantList(rows, lost...)
	batch.follow("#failures a", "upstream_status").shows(".command", "fetchmill retry mixed --error upstream_status")

	site.Handle("/p/good/7", testweb.Serve("text/markdown", "# Seven\n\nThe wheel stands still.\n"))
	f.enqueue("mixed", nil, "--refresh")
	ui.open("/batch?name=mixed").follow("#facts a", "1 changed").wantList(rows, good[7])

	f.await("70", `SELECT count(*) FROM search('wheel')`)
	ui.search("wheel").shows("h1", "Matches 1 to 30 of 70")
	if titles := slices.Compact(ui.search("wheel").collect(".matches h2")); len(titles) != 70 {
		t.Errorf("search pages through %d of 70 matches", len(titles))
	}

	f.exec(`INSERT INTO fetchmill.batch (name, source, options, gap, concurrency, daily, obeys_delay)
		SELECT 'later-' || n, source, options, gap, concurrency, daily, obeys_delay FROM fetchmill.batch, generate_series(1, 45) n WHERE name = 'mixed'`)
	if names := ui.open("/").follow("#batches a", "show all").collect("td.name a"); len(names) < 46 || !slices.Contains(names, "mixed") {
		t.Errorf("the list of all batches is %q", names)
	}
	ui.open("/").follow("#failed a", "61").wantList("td.name a", "mixed")
}

func TestDashboardReadsPages(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	ui := openDashboard(f)
	site := newLinkedSite(t)
	tolls := func(price string) string {
		return string(site.Handle("/tolls.md", testweb.Serve("text/markdown", "# Tolls\n\nThe ferry costs "+price+" coins a day. See [boats](boats#oars), "+
			"[the inn](new-inn) and [elsewhere](elsewhere).\n\n```\ndef row(*args, **kwargs): return oars[0] * 2\n```\n")))
	}
	boats := site.Handle("/boats", testweb.HTML(strings.Replace(testweb.Article("Boats"), "<p>", `<h2 id="oars">Oars</h2><p>`, 1)))
	inn := site.Handle("/inn", testweb.Redirect(http.StatusFound, site.page("/new-inn")))
	f.enqueue("river", []string{tolls("two"), string(boats), string(inn)})

	page := ui.search(strings.TrimPrefix(tolls("two"), "http://"))
	page.shows(`article a[href$="#at-oars"]`, "boats")
	page.follow("article a", "boats").shows("h2:has(#at-oars)", "Oars")
	page.follow("article a", "boats").shows(".provenance", "% of the visible words")
	page.follow("article a", "the inn").shows(".provenance", site.url("/new-inn"))
	page.shows("article a.origin", "elsewhere")
	ui.search(site.url("/new-inn")).shows("a.origin", string(inn))
	ui.search("node.js").shows("main", "No page has any of these words")

	read := page.follow(".facts a", "Batch: river").follow("#jobs td a", "")
	for range 3 {
		read = read.follow("a[rel=next]", "Next page")
	}
	read.shows("#jobs h2", "1 to 3 of 3")

	f.await("1", `SELECT count(*) FROM search('kwargs')`)
	ui.search("kwargs").shows(".matches p:has(mark)", "def row(*args, **kwargs): return oars[0] * 2")

	for _, price := range []string{"three", "two"} {
		f.exec(`UPDATE fetchmill.visit SET fetched_at = fetched_at - interval '1 day'`)
		tolls(price)
		f.enqueue("river", nil, "--refresh")
	}
	page = ui.search(tolls("two"))
	first := page.follow("#versions tr:last-child a", "")
	first.shows("#fetched", shownText(page.shows("#versions tr:last-child a", "")))
	first.shows(".notice", "not the current page")
	first.follow(".tabs a", "Changes").shows("main", "There is no earlier version")
	changes := page.follow(".tabs a", "Changes")
	changes.wantList("del", "three")
	changes.wantList("ins", "two")
	changes.follow(".legend a", shownText(page.shows("#versions tr:nth-child(3) a", ""))).shows("article", "three coins")
	page.wantList("#failure")

	site.Handle("/tolls.md", testweb.Status(http.StatusInternalServerError))
	f.enqueue("river", nil, "--refresh", "--retries", "0")
	ui.search(site.url("/tolls.md")).shows("#failure", "500")
	f.exec(`DELETE FROM fetchmill.job WHERE state = 'failed'`)
	ui.search(site.url("/tolls.md")).shows("#failure", "500")

	long := string(site.Handle("/long.txt", testweb.Text(strings.Repeat("The wheel turns.\n", 500))))
	f.enqueue("cut", []string{long}, "--max-bytes", "2KiB")
	ui.open("/batch?name=cut").follow("#facts a", "1 partial").follow("#jobs td a", long).shows("#partial", "cut at a size limit")

	ui.search(site.url("/unknown")).shows(".command", "fetchmill enqueue "+site.url("/unknown"))
	ui.open("/nowhere").follow("main a", "Back to the overview").shows("#batches", "river")
	for path, want := range map[string]int{
		"/nowhere": 404, "/page?url=ftp:a": 400, "/page?url=a.example&at=noon": 400, "/batch?name=river&state=odd": 400,
		"/batch?name=river&after=1": 400, "/next?name=none": 404, "/search?q=a&skipped=999999999": 400,
	} {
		wantAnswer(t, want, "Back to the overview", ui.origin+path)
	}
}

func TestDashboardControl(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	ui := openDashboard(f, "--control")
	readOnly := screen{t: t, origin: dashboardOf(f.Start(t, "ui", "--listen", "127.0.0.1:0"))}
	post := func(to screen, action string, status int, phrase string, headers ...string) {
		t.Helper()
		got, body := ask(t, http.MethodPost, to.origin+"/batch/"+action, headers...)
		if wantPhrases(t, body, phrase); got != status {
			t.Fatalf("%s %q: status %d, want %d", action, headers, got, status)
		}
	}
	site := pageSite(t, markdownPage)
	f.submit("slow", pageURLs(site, "a", 5), "--site-rpm", "0.1")
	f.await("1", `SELECT done FROM batches WHERE name = 'slow'`)
	readOnly.open("/batch?name=slow").shows("#waiting", "the batch's limit of 0.1 a minute")
	f.do("budget", "set", siteName(site), "--site-rpm", "0.2")
	batch := readOnly.open("/batch?name=slow")
	batch.shows("#waiting", fmt.Sprintf("the site's rule of 0.2 a minutefetchmill budget set %s --site-rpm N", siteName(site)))
	batch.follow("#waiting a", "").shows("#jobs .tag", "queued")
	batch.wantList("#actions .command", "fetchmill pause slow", "fetchmill cancel slow")
	batch.wantList("button")

	post(readOnly, "pause?name=slow", 405, "")
	post(ui, "pause?name=slow", 403, "another site", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document")
	post(ui, "pause?name=slow", 403, "another site", "Origin", "null")
	wantAnswer(t, 404, "No such screen", ui.origin+"/batch/pause?name=slow")
	f.want("running", `SELECT state FROM batches WHERE name = 'slow'`)

	post(ui, "pause?name=slow", 200, "fetchmill resume slow", "Origin", ui.origin)
	post(ui, "cancel?name=slow", 200, "cancelled 4")
	post(ui, "retry?name=slow", 409, "The batch")
	post(ui, "pause?name=none", 404, "No such batch")
	post(ui, "erase?name=slow", 404, "No such screen")
	post(ui, "resume?name=slow", 200, "fetchmill pause slow")

	// The command beside a button does what the button does, whatever the batch is called.
	other := newLinkedSite(t)
	f.do("enqueue", "--batch=-odd", other.url("/late"), other.page("/a"), "--site-rpm", "0")
	other.page("/late")
	for _, command := range ui.open("/batch?name=-odd").collect("#actions .command") {
		f.do(strings.Fields(command)[1:]...)
	}
	f.await("finished 2 2", `SELECT state, run, done FROM batches WHERE name = '-odd'`)
}
