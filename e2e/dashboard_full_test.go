//go:build full

package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/internal/tiers/browser"
)

var screenshots = flag.String("dashboard.screenshots", "", "folder for a picture of each screen")

// browserTab is Chromium on the dashboard.
type browserTab struct {
	*rod.Page
	t *testing.T
}

func newBrowserTab(t *testing.T) browserTab {
	program, err := browser.Find("")
	check(t, err)
	chromium := launcher.New().Bin(program).Leakless(false).NoSandbox(os.Geteuid() == 0).UserDataDir(testenv.Dir(t))
	control, err := chromium.Launch()
	check(t, err)
	t.Cleanup(chromium.Kill)
	connected := rod.New().ControlURL(control).NoDefaultDevice().WithPanic(func(cause any) { t.Fatal(cause) }).MustConnect()
	return browserTab{connected.MustIgnoreCertErrors(true).MustPage().Timeout(3 * testenv.Patience), t}
}

// shows waits for an element with a text.
func (b browserTab) shows(selector, text string) *rod.Element {
	b.t.Helper()
	element, err := b.Timeout(testenv.Patience).ElementR(selector, regexp.QuoteMeta(text))
	if err != nil {
		b.t.Fatalf("no %s has %q (%v) in: %.3000s", selector, text, err, b.MustElement("body").MustText())
	}
	return element
}

func (b browserTab) loads(cause func()) {
	wait := b.WaitNavigation(proto.PageLifecycleEventNameLoad)
	cause()
	wait()
}

func (b browserTab) click(selector, text string) {
	b.t.Helper()
	element := b.shows(selector, text)
	b.loads(func() { element.MustClick() })
}

// tabTo presses Tab until the element with a text has the focus.
func (b browserTab) tabTo(text string) {
	b.t.Helper()
	for range 60 {
		if b.Keyboard.MustType(input.Tab); b.MustEval(`() => document.activeElement.textContent`).Str() == text {
			return
		}
	}
	b.t.Fatalf("the keyboard does not reach %q", text)
}

// press reaches a link or a button by keyboard, and uses it.
func (b browserTab) press(text string) {
	b.t.Helper()
	b.shows("a, button", text)
	b.tabTo(text)
	b.loads(func() { b.Keyboard.MustType(input.Enter) })
}

func (b browserTab) want(script string) {
	b.t.Helper()
	if !b.MustEval(`() => !!(` + script + `)`).Bool() {
		b.t.Errorf("%s is false at: %.1500s", script, b.MustElement("body").MustText())
	}
}

func TestFullDashboardInChromium(t *testing.T) {
	f := newFleet(t)
	tab := newBrowserTab(t)
	tab.MustNavigate(openDashboard(f).origin)
	tab.shows("section", "None yet")

	site, beacon := newLinkedSite(t), testweb.NewSite(t)
	page := string(site.Handle("/tolls.md", testweb.Serve("text/markdown", strings.ReplaceAll(`# Tolls \<img src=x onerror="window.ran=1">

The ferry costs 2 coins. ![A chart](BEACON/chart.png) [Run](javascript:window.ran=1) <javascript:window.ran=1> [Fares](fares)

<script>window.ran = 1</script><link rel="stylesheet" href="BEACON/a.css"><meta http-equiv="refresh" content="0;url=BEACON/away">

Some <iframe src="BEACON/frame"></iframe> text.

| Day | Boats |
|---|--:|
| Monday<br>early | 3 |
`, "BEACON", string(beacon.URL(""))))))
	const name = `a&b <i>#1`
	f.enqueue(name, []string{page, site.url("/missing")})
	f.submit("slow", []string{site.url("/later")}, "--site-daily", "1")

	// All of this arrives with no reload.
	tab.shows("#done", "1")
	tab.shows("#failures", "upstream_status")
	tab.shows("td", "the batch's limit of 1 a day")
	tab.MustElement(".chart rect.done")
	tab.click("a", name)
	tab.click("a", "upstream_status")
	tab.shows("#jobs", "404")

	f.await("1", `SELECT count(*) FROM search('coins')`)
	tab.loads(func() { tab.MustElement("input").MustInput("ferries").MustType(input.Enter) })
	tab.shows("mark", "ferry")
	tab.click(".matches a", "Tolls")
	tab.shows("article h1", `Tolls <img src=x onerror="window.ran=1">`)
	tab.shows("article td", "Monday\nearly")
	tab.shows("article pre", "<script>")
	links := tab.MustEval(`() => [...document.querySelectorAll("article a")].map(a => a.href).join(" ")`).Str()
	if want := fmt.Sprint(beacon.URL("/chart.png"), " ", site.url("/fares")); links != want {
		t.Errorf("the page links to %q, want %q", links, want)
	}
	if tab.want(`!("ran" in window) && !document.querySelector("main :is(script, img, link, meta, iframe)")`); len(beacon.Requests()) > 0 {
		t.Errorf("the fetched page loaded %v", beacon.Requests())
	}
}

func TestFullDashboardStaysLive(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	worker, ui := f.worker(), f.Start(t, "ui", "--listen", "127.0.0.1:0")
	origin, site := dashboardOf(ui), pageSite(t, markdownPage)
	done := 0
	add := func(batch string) {
		done++
		f.enqueue(batch, pageURLs(site, fmt.Sprint(done), 1))
	}
	add("first")
	add("second")
	tab := newBrowserTab(t)
	tab.MustNavigate(origin).MustWaitLoad()

	// The focus stays while its row moves down, and back to the top.
	tab.tabTo("first")
	for _, batch := range []string{"third", "first", "second"} {
		add(batch)
		tab.shows("#done", fmt.Sprint(done))
		tab.want(`document.activeElement.textContent == "first" && !document.getElementById("stale").textContent`)
	}
	tab.want(`[...document.querySelectorAll("#batches td.name a")].map(c => c.textContent).join() == "second,first,third"`)

	// A selected figure is kept, and called old. The others go on.
	tab.MustEval(`() => getSelection().selectAllChildren(document.getElementById("done"))`)
	add("fourth")
	tab.shows("#batches", "fourth")
	tab.shows("#stale", "selected")
	tab.want(fmt.Sprintf(`getSelection().toString() == "%d"`, done-1))
	tab.MustEval(`() => getSelection().empty()`)
	tab.shows("#done", fmt.Sprint(done))

	// A click counts, however long it takes and whatever would have moved meanwhile.
	tab.shows("#batches a", "third").MustHover()
	tab.Mouse.MustDown(proto.InputMouseButtonLeft)
	add("fifth")
	tab.shows("#stale", "These figures are old")
	tab.loads(func() { tab.Mouse.MustUp(proto.InputMouseButtonLeft) })
	tab.shows("h1", "third")

	f.submit("slow", pageURLs(site, "slow", 5), "--site-rpm", "0.1")
	tab.MustNavigate(origin + "/batch?name=slow")
	tab.shows("#left", "left")
	worker.Signal(syscall.SIGSTOP)
	tab.shows("h1", "stalled")
	tab.shows("#troubles", "No worker is answering")
	tab.want(`!document.getElementById("left")`)
	worker.Signal(syscall.SIGCONT)
	tab.shows("h1", "running")

	ui.Signal(syscall.SIGSTOP)
	tab.shows("#stale", "These figures are old")
	ui.Signal(syscall.SIGCONT)
	tab.MustElement("#stale:empty")

	f.exec(`ALTER TABLE fetchmill.tally RENAME TO away`)
	tab.shows("#stale", "These figures are old. It seems that a query failed")
	tab.shows("h1", "slow")
	f.exec(`ALTER TABLE fetchmill.away RENAME TO tally`)
	tab.MustElement("#stale:empty")

	if result := ui.Stop(); result.Code != 0 {
		t.Errorf("ui exited with %d", result.Code)
	}
	tab.shows("#stale", "The server does not answer")
}

func TestFullDashboardByKeyboardBehindTLSProxy(t *testing.T) {
	f := newFleet(t)
	worker, err := url.Parse(openDashboard(f, "--token", "sesame", "--control").origin)
	check(t, err)
	// Like nginx by default, it sends the worker's address as the Host.
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(worker) }})
	t.Cleanup(proxy.Close)
	site := newLinkedSite(t)
	f.enqueue("docs", []string{site.page("/a"), site.url("/late")})
	f.submit("slow", pageURLs(pageSite(t, markdownPage), "a", 5), "--site-rpm", "0.1")

	tab := newBrowserTab(t)
	tab.MustSetViewport(360, 640, 1, true)
	tab.MustNavigate(strings.Replace(proxy.URL, "//", "//anyone:sesame@", 1)).MustWaitLoad()
	tab.want(`document.querySelector("#batches .narrow .progress").checkVisibility()`)
	tab.press("slow")
	tab.shows("#rate", "/min")
	for _, step := range [][2]string{{"Pause", "paused"}, {"Cancel", "cancelled"}, {"Resume", "running"}} {
		tab.press(step[0])
		tab.shows("h1", step[1])
		f.want(step[1], `SELECT state FROM batches WHERE name = 'slow'`)
	}
	tab.press("Batches")
	tab.press("docs")
	site.page("/late")
	tab.press("upstream_status")
	tab.press("Retry upstream_status")
	tab.shows("#outcome", "1 failed job again")
	tab.shows("#jobs h2", "upstream_status")
	tab.want(`document.activeElement.id == "actions"`)
	tab.shows("#done", "2")
	tab.press("show all")
	tab.press("Refresh")
	f.await("finished 2", `SELECT state, run FROM batches WHERE name = 'docs'`)
	tab.shows("#facts", "2 same")
	tab.press(site.url("/a"))
	tab.press("Markdown")
	tab.shows("pre", "# /a")

	// The browser now sends the password unasked, and with another site's form too.
	form := site.Handle("/form", testweb.HTML(`<form method="post" action="`+proxy.URL+`/batch/pause?name=slow"><button>Go</button></form>`))
	tab.MustNavigate(string(form)).MustWaitLoad()
	tab.press("Go")
	tab.shows("body", "another site may link")
	f.want("running", `SELECT state FROM batches WHERE name = 'slow'`)
}

func TestFullDashboardIsAccessible(t *testing.T) {
	dir := testenv.NodeProject(t, "testdata/axe")
	axe, err := os.ReadFile(filepath.Join(dir, "node_modules/axe-core/axe.min.js"))
	check(t, err)

	f := newFleet(t)
	ui := openDashboard(f, "--control")
	site := pageSite(t, markdownPage)
	site.Handle("/p/lost/*", testweb.Status(http.StatusNotFound))
	tolls := func(price string) string {
		return string(site.Handle("/tolls.md", testweb.Serve("text/markdown", "# Tolls\n\nThe ferry costs "+price+" coins a day, says [the first page](p/a/0) "+
			"and [another](elsewhere).\n\n- [x] paid\n\n```\n"+strings.Repeat("long_line_of_code ", 12)+"\n```\n\n"+
			strings.Repeat("| Wednesday ", 14)+"|\n"+strings.Repeat("|---", 14)+"|\n"+strings.Repeat("| 3 ", 14)+"|\n")))
	}
	const name = "a-batch-with-a-long-name-from-2026-01-31T12-00-00"
	f.enqueue(name, append(append(pageURLs(site, "a", 55), pageURLs(site, "lost", 3)...), tolls("two")), "--site-concurrency", "8")
	page := "/page?url=" + url.QueryEscape(tolls("three"))
	f.enqueue(name, nil, "--refresh")
	site.Handle("/tolls.md", testweb.Status(http.StatusInternalServerError))
	f.enqueue("again", []string{string(site.URL("/tolls.md"))}, "--retries", "0", "--max-age", "0s")
	f.submit("slow", pageURLs(pageSite(t, markdownPage), "a", 5), "--site-rpm", "0.1")
	f.submit("held", pageURLs(pageSite(t, markdownPage), "a", 5), "--site-rpm", "0.1")
	f.do("pause", "held")
	article := string(site.Handle("/article", testweb.HTML(testweb.Article("Boats", "/oars", "/sails"))))
	f.enqueue("article", []string{article}, "--every", "1d")

	tab := newBrowserTab(t)
	for label, path := range map[string]string{
		"overview": "/", "batches": "/batches?state=failed", "batch": "/batch?name=" + name, "running": "/batch?name=slow",
		"failures": "/batch?error=upstream_status&name=" + name, "search": "/search?q=wheel", "page": page, "source": page + "&view=source",
		"diff": page + "&view=diff", "missing": "/page?url=" + pageURLs(site, "lost", 1)[0], "unknown": "/nowhere",
		"patterns": "/patterns?name=" + name, "left-out": "/page?view=left-out&url=" + article,
	} {
		tab.MustNavigate(ui.origin + path).MustWaitLoad()
		_, err := proto.RuntimeEvaluate{Expression: string(axe)}.Call(tab)
		check(t, err)
		for scheme, width := range map[string]int{"light": 1100, "dark": 360} {
			tab.MustSetViewport(width, 800, 1, false)
			check(t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}.Call(tab))
			faults := tab.MustEval(`async () => (await axe.run({ preload: false, rules: { "target-size": { enabled: true } } })).violations
				.map(v => v.id + ": " + v.nodes[0].html + " " + v.nodes[0].failureSummary).join("\n")`).Str()
			if faults != "" {
				t.Errorf("%s, %s at %d px:\n%s", label, scheme, width, faults)
			}
			tab.want(`document.documentElement.scrollWidth <= innerWidth`)
			if *screenshots != "" {
				tab.MustScreenshotFullPage(filepath.Join(*screenshots, label+"-"+scheme+".png"))
			}
		}
	}
}
