package survey

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	bundle   = `<script type="module" src="/assets/index-4f2a.js"></script>`
	sentence = "The miller keeps a ledger of every sack that comes in, so that nothing is lost. "
	short    = "<h1>Mills</h1><p>" + sentence + "The wheel turns by day and by night.</p>"
)

var (
	long   = "<h1>Mills</h1>" + strings.Repeat("<p>"+sentence+"</p>", 30)
	links  = strings.Repeat(`<li><a href="/p">Products and services</a></li>`, 80)
	header = "<header><p>Free delivery on every order.</p><nav><ul>" + links + "</ul></nav></header>"
	footer = "<footer>" + strings.Repeat("<p>"+sentence+"</p>", 25) + "</footer>"
)

func of(t testing.TB, page string) *Page {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	return Of(root)
}

var shells = map[string]string{
	"React":            `<noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>` + bundle,
	"Vue":              `<noscript><strong>We're sorry but this app doesn't work without JavaScript.</strong></noscript><div id="app"></div>` + bundle,
	"Angular":          `<base href="/"><app-root></app-root><script src="polyfills.js" type="module"></script>` + bundle,
	"Angular, loading": `<app-root>Loading...</app-root>` + bundle,
	"Next, pages":      `<div id="__next"></div><script id="__NEXT_DATA__" type="application/json">{"page":"/"}</script>` + bundle,
	"Next, app":        `<div hidden></div><!--$!--><template data-dgst="BAILOUT_TO_CLIENT_SIDE_RENDERING"></template><!--/$-->` + bundle,
	"Next, empty main": `<div id="__next"><main><div class="css-1x"></div></main></div>` + bundle,
	"Nuxt":             `<div id="__nuxt"><div class="spinner"></div></div>` + bundle,
	"plea":             `<div class="a"><p>Please enable JavaScript to use this site.</p></div>` + bundle,
	"heading and hole": `<h1>Prices</h1><div class="x7"></div>` + bundle,
	"inline script":    `<p>Today's prices:</p><ul id="list"></ul><script>fetch("/p").then(r => fill("list", r))</script>`,
	"script redirect":  `<p>This page has moved.</p><script>location.replace("/new")</script>`,
	"other words":      `<div id="root"><p>Initializing the application...</p></div>` + bundle,
	"splash":           `<div id="root"><img src="logo.png"><h2>Mill Portal</h2></div>` + bundle,
	"template":         `<div id="app"><h1>{{ title }}</h1><p>Written by {{ author.name }}</p></div>` + bundle,
	"cookie notice":    `<div class="k"><p>We use cookies. ` + strings.Repeat(sentence, 5) + `</p><button>Agree</button></div><div id="x7"></div>` + bundle,
	"unnamed footer":   `<div id="x7"></div><div class="b">` + strings.Repeat(sentence, 5) + `</div><script>start("x7")</script>`,
	"frame":            `<iframe src="/inner"></iframe>`,
	"unnamed chrome":   `<div class="t"><ul>` + links + `</ul></div><div id="root"></div><div class="b">© 2024 Mill Ltd.</div>` + bundle,
	"revealed":         `<p>From the blog of the mill.</p><div id="late" hidden>` + short + `</div><script>show("late")</script>`,
	"hidden article":   short + `<div style="display: none">` + long + `</div>` + bundle,
	"streamed":         long + `<template id="B:0"></template><div hidden id="S:0">` + long + `</div><script>$RC("B:0","S:0")</script>`,
}

var pages = map[string]string{
	"two sentences":        short,
	"two words":            "<p>It works</p>",
	"with a bundle":        short + bundle,
	"with analytics":       `<h1>Soon</h1><div></div><script async src="https://stats.example/gtag/js"></script>`,
	"with a stock library": `<h1>Hours</h1><p>Nine to five.</p><div></div><script src="/js/jquery.min.js"></script>`,
	"with data":            `<div id="root"></div><p>Hi</p><script type="application/ld+json">{}</script>`,
	"with comments":        short + `<div id="disqus_thread"></div><script>load("disqus_thread")</script>`,
	"a short source file": `<table><tr><td class=lines-num></td><td><code>for limit in limits: print(limit, check(limit), sep=", ")</code></table>` +
		`<p>` + strings.Repeat("<a href=/a>Files and commits</a> ", 20) + `<div class="content"></div>` + bundle,
	"with a widget":           `<article>` + short + `</article><div id="app"></div>` + bundle,
	"with a hidden menu":      short + `<div id="menu" hidden>` + links + `</div><script>toggle("menu")</script>`,
	"rendered on the server":  `<div id="root">` + short + `</div>` + bundle,
	"long, with an empty app": long + `<div id="app"></div>` + bundle,
	"about JavaScript":        `<h1>Help</h1><p>You need JavaScript for the map.</p>`,
	"in an oddly named frame": `<div class="sidebar"><main>` + short + `</main></div>` + bundle,
	"about templates":         short + `<pre><span>{{ title }}</span></pre>` + bundle,
	"about cookies":           `<main><p>We use cookies only to keep you signed in.</p></main><div></div>` + bundle,
	"Chinese":                 `<p>水磨坊建在河边，日夜不停。</p>` + bundle,
	"hub":                     `<ul>` + links + `</ul><div></div>` + bundle,
}

func TestShell(t *testing.T) {
	for _, frame := range []string{"%s", header + "%s" + footer} {
		for name, shell := range shells {
			if p := of(t, fmt.Sprintf(frame, shell)); p.Shell() == "" || p.IsWall() {
				t.Errorf("%s in %.8s: shell %q, wall %t", name, frame, p.Shell(), p.IsWall())
			}
		}
		for name, page := range pages {
			if p := of(t, fmt.Sprintf(frame, page)); p.Shell() != "" || p.IsWall() || p.IsPlaceholder() {
				t.Errorf("%s in %.8s: shell %q, wall %t", name, frame, p.Shell(), p.IsWall())
			}
		}
	}
}

func TestPlaceholdersAreNoText(t *testing.T) {
	for _, page := range []string{"<p>Loading…</p>", "<h1>Loading your dashboard...</h1>", "<div>Please wait</div>", `<div aria-busy="true"></div>`} {
		if p := of(t, header+page+footer); !p.IsPlaceholder() || p.HasText() {
			t.Errorf("%s counts as text", page)
		}
	}
	if of(t, shells["plea"]).HasText() || of(t, "<p>Loading a mill takes two people.</p>").IsPlaceholder() {
		t.Error("a plea is no text, and a sentence no placeholder")
	}
}

func TestWall(t *testing.T) {
	const challenge = `<script src="/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1"></script>`
	for page, want := range map[string]bool{
		"<title>Just a moment...</title>":                                                 true,
		"<title>Access Denied</title><p>You don't have permission.":                       true,
		"<title>Attention Required! | Cloudflare</title>" + short:                         true,
		"<title>Pardon Our Interruption</title>" + short:                                  true,
		"<title>shop.example</title>" + short + challenge:                                 true,
		`<iframe src="https://geo.captcha-delivery.com/captcha/"></iframe>`:               true,
		`<script src="/_Incapsula_Resource?SWJIYLWA=1"></script>`:                         true,
		`<p>Confirm that you are human.</p><script src="/recaptcha/api.js"></script>`:     true,
		"<title>Just a moment...</title>" + long + challenge:                              false,
		"<title>shop.example</title><h1>Verify you are human</h1>":                        true,
		"<p>Enable JavaScript and cookies to continue</p>":                                true,
		"Request unsuccessful. Incapsula incident ID: 7":                                  true,
		"<p>Some sites ask you to verify you are human.</p>":                              false,
		"<title>Access denied errors, explained</title>" + short:                          false,
		short + "<pre>" + html.EscapeString(challenge) + "</pre>":                         false,
		short + `<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>`: false,
		short + `<script src="/_Incapsula_Resource?SWJIYLWA=1"></script>`:                 false,
		`<p>Write to us.</p><form></form><script src="/recaptcha/api.js"></script>`:       false,
		`<div id="root"></div><script src="/assets/coding-challenges.js"></script>`:       false,
	} {
		if got := of(t, page).IsWall(); got != want {
			t.Errorf("wall = %t for %.120s", got, page)
		}
	}
}

func TestSignIn(t *testing.T) {
	const password = `<form><input name="user"><input type="PASSWORD"></form>`
	for _, c := range []struct {
		path, page string
		want       bool
	}{
		{"/gate", header + password + footer, true},
		{"/users/sign_in", long + password, true},
		{"/login", `<input type="email">`, true},
		{"/news", `<input type="email">`, false},
		{"/news", long + password, false},
		{"/news", "<header>" + password + "</header>" + short, false},
		{"/login", short, false},
	} {
		if got := of(t, c.page).IsSignIn(jobs.URL("https://example.org" + c.path)); got != c.want {
			t.Errorf("%s, %.60s: got %t", c.path, c.page, got)
		}
	}
}

func TestRefresh(t *testing.T) {
	for _, c := range []struct{ value, body, want string }{
		{"0; url=/a?b;c", "", "/a?b;c"},
		{" 0.5,URL = '/a b' junk", "", "/a b"},
		{"0 /a", long, "/a"},
		{"5;url=/moved", short, "/moved"},
		{"5;url=/next-slide", long, ""},
		{"900;url=/logout", short, ""},
		{"99999999999999999999;url=/never", "", ""},
		{"30", "", ""},
		{"soon;url=/a", "", ""},
	} {
		meta := `<meta http-equiv="Refresh" content="` + c.value + `">`
		if byTag, byHeader := of(t, c.body+meta).Refresh(""), of(t, c.body).Refresh(c.value); byTag != c.want || byHeader != c.want {
			t.Errorf("%q: got %q and %q, want %q", c.value, byTag, byHeader, c.want)
		}
	}
	if got := of(t, `<noscript><meta http-equiv="refresh" content="0;url=/nojs"></noscript>`).Refresh(""); got != "" {
		t.Errorf("a reader with scripts is sent to %q", got)
	}
}

func TestALongArticleIsAPageWhateverSurroundsIt(t *testing.T) {
	parts := []string{
		header, footer, bundle, `<div id="root"></div>`, "<p>Loading…</p>", "<title>Access Denied</title>", `<input type="password">`,
		`<script>window._cf_chl_opt = {}; location.reload()</script>`, `<iframe src="/ad"></iframe>`, "<div hidden>" + long + "</div>", "<main></main>",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		page := "<article>" + long + "</article>"
		for range random.IntN(6) {
			page = parts[random.IntN(len(parts))] + page + parts[random.IntN(len(parts))]
		}
		if p := of(t, page); p.Shell() != "" || p.IsWall() || !p.HasText() || p.IsSignIn("https://example.org/a") {
			t.Fatalf("shell %q, wall %t for %s", p.Shell(), p.IsWall(), page)
		}
	}
}

func FuzzOf(f *testing.F) {
	for _, shell := range shells {
		f.Add(shell[:min(len(shell), 300)], "0; url='/a'")
	}
	f.Fuzz(func(t *testing.T, page, refresh string) {
		root, err := html.Parse(strings.NewReader(page))
		if err != nil {
			return // nested too deep for a tree
		}
		p := Of(root)
		if p.IsPlaceholder() && p.HasText() || p.IsWall() && p.own >= plenty {
			t.Errorf("the verdicts contradict each other: %+v", p)
		}
		if p.Shell() != "" && !p.HasScripts() && len(p.frames) == 0 {
			t.Error("a static page is a shell")
		}
		if location := p.Refresh(refresh); refresh != "" && !strings.Contains(refresh, location) {
			t.Errorf("location = %q", location)
		}
	})
}
