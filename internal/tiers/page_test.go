package tiers

import (
	"errors"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// suspect has text of its own beside an empty app.
const suspect = `<p>Prices at the mill, as of this morning.</p><div id="app"></div><script src="/app.js"></script>`

func TestWhoGoesToTheBrowser(t *testing.T) {
	article := testweb.HTML(testweb.Article("Mills"))
	asCall := func(req *Request) { req.Call = new(fetch.Call) }
	always := func(req *Request) { req.Options.Render = jobs.RenderAlways }
	aboutWalls := "<title>Access Denied</title><article>" + strings.Repeat("<p>Cloudflare says “Just a moment...”, and DataDome does too.</p>", 40)
	site := testweb.NewSite(t)
	for _, c := range []struct {
		name   string
		answer http.HandlerFunc
		change func(*Request)
		want   bool
	}{
		{"shell", testweb.HTML(shell), nil, true},
		{"suspected shell", testweb.HTML(suspect), nil, true},
		{"wall", testweb.HTML(wall), nil, true},
		{"wall by its header", testweb.WithHeader("Cf-Mitigated", "challenge", testweb.Status(http.StatusForbidden)), nil, true},
		{"wall that asks us to wait", testweb.WithHeader("Retry-After", "5", testweb.Answer(http.StatusTooManyRequests, "text/html", wall)), nil, false},
		{"article about walls", testweb.HTML(aboutWalls), nil, false},
		{"404 that is a shell", testweb.Answer(http.StatusNotFound, "text/html", shell), asCall, false},
		{"403 in a batch", testweb.Status(http.StatusForbidden), nil, false},
		{"403 in a call", testweb.Status(http.StatusForbidden), asCall, true},
		{"no text in a batch", testweb.HTML("<p></p>"), nil, false},
		{"no text in a call", testweb.HTML("<p></p>"), asCall, true},
		{"article in a call", article, asCall, false},
		{"always", article, always, true},
		{"always, but no page", testweb.Serve("application/json", "{}"), always, false},
		{"route", article, func(req *Request) { req.URL += "#/install" }, true},
		{"profile", article, func(req *Request) { req.Options.BrowserProfile = t.TempDir() }, true},
	} {
		req := ask(site.Handle("/", c.answer))
		if c.change != nil {
			c.change(&req)
		}
		if _, err := shared.Fetch(t.Context(), req); errors.Is(err, errBrowser) != c.want {
			t.Errorf("%s: error = %v, want the browser: %t", c.name, err, c.want)
		}
	}
}

func TestWithoutABrowser(t *testing.T) {
	site := testweb.NewSite(t)
	app, half := site.Handle("/app", testweb.HTML(shell)), site.Handle("/half", testweb.HTML(suspect))
	walled := site.Handle("/wall", testweb.HTML(wall))
	ladder := newLadder(t, Config{BrowserPath: filepath.Join(t.TempDir(), "missing")})
	for mode, want := range map[jobs.RenderMode]string{jobs.RenderAuto: "browser_unavailable", jobs.RenderNever: "no_content/script_shell"} {
		get := func(u jobs.URL) fetch.Result {
			req := ask(u)
			req.Gate, req.Options.Render = nil, mode
			return fetchBy(t, ladder, req)
		}
		wantFailure(t, get(app), want)
		wantFailure(t, get(half+"#/route"), want)
		wantFailure(t, get(walled), "upstream_refused/bot_wall")
		wantPage(t, get(half), jobs.TierHTTP, "Prices at the mill")
	}
}

func TestShellKeepsItsOriginDocument(t *testing.T) {
	t.Parallel()
	site := testweb.NewSite(t)
	result := fetchURL(t, browse(site.Handle("/", cookieGate(testweb.HTML(shell)))))
	wantPage(t, result, jobs.TierBrowser, story)
	wantHits(t, site, "/", 2)
	if string(result.Response.Body.Bytes) != shell || len(result.Response.Redirects) != 1 {
		t.Errorf("response = %+v", result.Response)
	}
	wantPage(t, shared.Read(t.Context(), result.Response, jobs.Defaults().Extraction, jobs.Scans{}), jobs.TierBrowser, story)
}

func TestRoutesAreRenderedApart(t *testing.T) {
	t.Parallel()
	u := testweb.NewSite(t).Handle("/", testweb.HTML(`<main></main><script>document.querySelector("main").append("This is " + location.hash.slice(2))</script>`))
	for _, route := range []string{"install", "api"} {
		wantPage(t, fetchURL(t, browse(u+jobs.URL("#/"+route))), jobs.TierBrowser, "This is "+route)
	}
}

func TestStreamedArticleIsWhole(t *testing.T) {
	t.Parallel()
	page := chrome + `<main><h1>Mills</h1><div id="slot">Loading…</div></main>` + imprint +
		`<div hidden id="late"><article><p>It begins here.</p>` + strings.Repeat("<p>"+story+"</p>", 8) + `<p>It ends here.</p></article></div>` +
		`<script>document.getElementById("slot").replaceWith(document.getElementById("late").firstChild)</script>`
	wantPage(t, fetchURL(t, browse(testweb.NewSite(t).Handle("/", testweb.HTML(page)))), jobs.TierBrowser, "It begins here.", "It ends here.")
}

func TestChallengeThatClears(t *testing.T) {
	t.Parallel()
	challenge := testweb.Answer(http.StatusForbidden, "text/html", wall+`<script>document.cookie = "pass=1"; location.reload()</script>`)
	result := fetchURL(t, browse(testweb.NewSite(t).Handle("/", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("pass"); err != nil {
			testweb.WithHeader("Cf-Mitigated", "challenge", challenge)(w, r)
		} else {
			testweb.HTML(story)(w, r)
		}
	})))
	if wantPage(t, result, jobs.TierBrowser, story); result.Response.Status != http.StatusOK || string(result.Response.Body.Bytes) != story {
		t.Errorf("response = %+v", result.Response)
	}
}

func TestTheBrowserStoresNoJunk(t *testing.T) {
	const leave = `<script>location.replace("/hop")</script>`
	for _, c := range []struct {
		name, page string
		end        http.HandlerFunc
		want       string
	}{
		{"wall that stays", wall, nil, "upstream_refused/bot_wall"},
		{"spinner that stays", chrome + `<div id="root">Loading…</div>` + imprint + `<script>start()</script>`, nil, "no_content/still_loading"},
		{"redirect to a 404", leave, testweb.Answer(http.StatusNotFound, "text/html", story), "upstream_status"},
		{"redirect to a 429", leave, testweb.Answer(http.StatusTooManyRequests, "text/html", story), "upstream_refused/http_429"},
		{"redirect to a sign-in form", leave, testweb.HTML(signIn), "upstream_refused/login_required"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			site := testweb.NewSite(t)
			site.Handle("/hop", testweb.Redirect(http.StatusFound, "/end"))
			site.Handle("/end", c.end)
			req := browse(site.Handle("/", testweb.HTML(c.page)))
			if c.end == nil {
				req.Call.Wait.Settle = 500 * time.Millisecond
			}
			if wantFailure(t, fetchURL(t, req), c.want); req.Gate.(*gate).renders != 1 {
				t.Error("the page did not get exactly one try")
			}
		})
	}
}

func TestBothTiersGoThroughTheProxy(t *testing.T) {
	t.Parallel()
	site := testweb.NewSite(t)
	site.Handle("/", testweb.HTML(`<main></main><script src="/app.js"></script>`))
	site.Handle("/app.js", testweb.Serve("text/javascript", `document.querySelector("main").append("`+story+`")`))
	proxy, req := testweb.NewProxy(t, site), browse("http://far.test/")
	req.Options.Proxy = string(proxy.URL(""))
	if _, failure := shared.FetchRobots(t.Context(), req.URL, req.URL, req.Options); failure != nil {
		t.Fatal(failure)
	}
	wantPage(t, fetchURL(t, req), jobs.TierBrowser, story)
	for _, path := range []string{"/robots.txt", "/", "/app.js"} {
		wantHits(t, proxy, "http://far.test"+path, 1)
	}
}
