package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// traces names each kind of state that the page finds, and then leaves it behind, also while it is leaving.
const traces = `<p id=root></p><script>
	const opened = new Promise(done => Object.assign(indexedDB.open('db'), {onupgradeneeded: () => done(false), onsuccess: () => done(true)}));
	const scribble = () => {
		document.cookie = 'c=1; max-age=999'; localStorage.a = sessionStorage.a = window.name = window.kept = 'x';
	};
	(async () => {
		const files = await navigator.storage.getDirectory(), cached = await (await fetch('/cached')).text();
		const found = {
			cookie: document.cookie, local: localStorage.length, session: sessionStorage.length, name: window.name, global: window.kept,
			history: history.length > 2, referrer: document.referrer && top === window, database: await opened, caches: await caches.has('c'),
			files: !(await files.keys().next()).done, buckets: (await navigator.storageBuckets.keys()).length,
			worker: (await navigator.serviceWorker.getRegistrations()).length, sent: await (await fetch('/cookie')).text(),
			data: cached !== location.search, script: window.personal !== location.search,
		};
		scribble(); onpagehide = scribble; history.pushState(0, '', location.search + '#a');
		addEventListener('pagehide', () => fetch('/cookie', {keepalive: true}));
		await Promise.all([caches.open('c'), files.getFileHandle('f', {create: true}), navigator.storageBuckets.open('b'), EXTRA]);
		root.append('found [' + Object.keys(found).filter(kind => found[kind]) + ']');
	})()</script><script src=/personal.js></script>`

func leavesTraces(t *testing.T, extra string) *testweb.Site {
	site := testweb.NewSite(t)
	asker := func(r *http.Request) string { _, query, _ := strings.Cut(r.Referer(), "?"); return "?" + query }
	site.Handle("*", testweb.HTML(strings.Replace(traces, "EXTRA", extra, 1)))
	site.Handle("/worker.js", testweb.Serve("text/javascript", ""))
	site.Handle("/cookie", testweb.WithHeader("Set-Cookie", "h=1; HttpOnly", func(w http.ResponseWriter, r *http.Request) {
		testweb.Text(r.Header.Get("Cookie"))(w, r)
	}))
	site.Handle("/cached", testweb.WithHeader("Cache-Control", "max-age=999", func(w http.ResponseWriter, r *http.Request) {
		testweb.Text(asker(r))(w, r)
	}))
	site.Handle("/personal.js", testweb.WithHeader("Cache-Control", "private, max-age=999", func(w http.ResponseWriter, r *http.Request) {
		testweb.Serve("text/javascript", fmt.Sprintf("personal = %q", asker(r)))(w, r)
	}))
	return site
}

// idleWindow returns the window that the pool's one tab has kept, or nil.
func idleWindow(t *testing.T, pool *Pool) *window {
	t.Helper()
	eventually(t, "the tab is free", func() bool { return len(pool.slots) == 0 })
	c := browserOf(pool)
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.idle) == 0 {
		return nil
	}
	return c.idle[len(c.idle)-1]
}

func TestNothingPassesBetweenPages(t *testing.T) {
	t.Parallel()
	pool := newPool(t, Config{Tabs: 1})
	checkWipe(t, pool)

	site := leavesTraces(t, `navigator.serviceWorker.register('/worker.js')`)
	for i := range 2 {
		wantText(t, mustRender(t, pool, requestFor(site.URL(fmt.Sprint("/?", i)))), "found []")
		if idleWindow(t, pool) != nil {
			t.Error("a window with a service worker was kept")
		}
	}

	other := testweb.NewSite(t)
	framed := other.Handle("/", testweb.HTML(`<p id=root></p><script>root.append('found [' + (localStorage.a ?? '') + ']'); localStorage.a = 1</script>`))
	_, request := serve(t, `<iframe src="`+string(framed)+`"></iframe>`)
	for range 2 {
		wantText(t, mustRender(t, pool, request), "found []")
	}
}

func checkWipe(t *testing.T, pool *Pool) {
	site := leavesTraces(t, "0")
	for i := range 3 {
		wantText(t, mustRender(t, pool, requestFor(site.URL(fmt.Sprint("/?", i)))), "found []")
	}
	if w := idleWindow(t, pool); w == nil || w.pages < 2 {
		t.Errorf("no window was used twice: %+v", w)
	}
}

func TestWindowsAndCacheAreKeptApart(t *testing.T) {
	t.Parallel()
	pool := newPool(t, Config{Tabs: 1})
	site, first := serve(t, `<p id=root></p><script src=/app.js></script>`)
	site.Handle("/app.js", testweb.WithHeader("Cache-Control", "max-age=999", testweb.Serve("text/javascript", `root.append('Text')`)))
	mustRender(t, pool, first)
	for name, change := range map[string]func(*Request){
		"guard":   func(r *Request) { r.Guard = guardFor(site, testweb.Resolver{}) },
		"header":  func(r *Request) { r.Options.Headers = []jobs.Header{"Authorization: Bearer a"} },
		"cookies": func(r *Request) { r.Options.Cookies = []jobs.Cookie{{Name: "a", Value: "1"}} },
		"sign-in": func(r *Request) { r.Options.SignIn = &jobs.SignIn{URL: string(site.URL("/login"))} },
		"site": func(r *Request) {
			_, *r = serve(t, `<p id=root></p><script src="`+string(site.URL("/app.js"))+`"></script>`)
		},
	} {
		request, hits := requestFor(first.URL), site.Hits("/app.js")
		change(&request)
		wantText(t, mustRender(t, pool, request), "Text")
		if w := idleWindow(t, pool); site.Hits("/app.js") != hits+1 || w != nil && w.pages != 1 {
			t.Errorf("with another %s, the script or the window was used again", name)
		}
	}
	hits := site.Hits("/app.js")
	if wantText(t, mustRender(t, pool, first), "Text"); site.Hits("/app.js") != hits {
		t.Error("the script did not outlive its window")
	}
}

func TestScriptsAreCachedAsHTTPAllows(t *testing.T) {
	t.Parallel()
	script := func(text string) http.HandlerFunc {
		return testweb.Serve("text/javascript; charset=utf-8", `root.append('`+text+` ')`)
	}
	with := testweb.WithHeader
	intro := strings.Repeat("An introduction. ", 20)
	site, request := serve(t, intro+`<p id=root></p><script src=/fresh></script><script src=/same></script><script src=/changed></script>
		<script src=/cut></script>`)
	site.Handle("/fresh", with("Cache-Control", "max-age=999", script("frésh")))
	site.Handle("/same", with("ETag", `"1"`, testweb.Sequence(script("same"), testweb.Status(http.StatusNotModified))))
	site.Handle("/changed", with("ETag", `"1"`, testweb.Sequence(script("old"), script("new"))))
	site.Handle("/cut", testweb.Sequence(
		testweb.Raw("HTTP/1.1 200 OK\r\nCache-Control: max-age=999\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n;\r\n"), script("whole")))
	wantText(t, mustRender(t, shared, request), intro+"frésh same old")
	wantText(t, mustRender(t, shared, request), intro+"frésh same new whole")
	if asked := site.RequestsFor("/same"); site.Hits("/fresh") != 1 || asked[1].Header.Get("If-None-Match") != `"1"` {
		t.Errorf("requests: %+v", site.Requests())
	}
}

func TestLifetimes(t *testing.T) {
	t.Parallel()
	const never = -time.Hour
	now := time.Now()
	for _, c := range []struct {
		headers fetch.Headers
		want    time.Duration
	}{
		{fetch.Headers{"cache-control": "Public, Max-Age=60, immutable", "vary": "Accept-Encoding, Origin"}, time.Minute},
		{fetch.Headers{"cache-control": "max-age=60, s-maxage=30", "age": "20"}, 10 * time.Second},
		{fetch.Headers{"expires": "Mon, 01 Jan 2001 01:00:00 GMT", "date": "Mon, 01 Jan 2001 00:00:00 GMT"}, time.Hour},
		{fetch.Headers{"cache-control": "no-cache, max-age=60", "etag": "1"}, 0},
		{fetch.Headers{"last-modified": "Mon, 01 Jan 2001 00:00:00 GMT"}, 0},
		{fetch.Headers{}, never},
		{fetch.Headers{"cache-control": "max-age=60, private"}, never},
		{fetch.Headers{"cache-control": "no-store", "etag": "1"}, never},
		{fetch.Headers{"cache-control": "max-age=60", "vary": "Cookie"}, never},
	} {
		got := never
		if a := newAsset(assetKey{}, c.headers, now); a != nil {
			got = a.expires.Sub(now)
		}
		if got != c.want {
			t.Errorf("%v: fresh for %v, want %v", c.headers, got, c.want)
		}
	}
}

func TestCacheKeepsToItsSize(t *testing.T) {
	t.Parallel()
	c := newCache(25_000)
	has := func(url string) bool {
		found, done := c.find(t.Context(), assetKey{url: url})
		done()
		return found != nil
	}
	for _, url := range []string{"a", "b", "c"} {
		c.store(&asset{key: assetKey{url: url}, body: make([]byte, 10_000)})
		has("a")
	}
	if !has("a") || has("b") || !has("c") || c.size > c.capacity {
		t.Errorf("%d bytes in %v", c.size, c.byKey)
	}
}

func TestOwnRequestsAreBounded(t *testing.T) {
	t.Parallel()
	site, request := serve(t, `<p id=root></p><script>
		Promise.all([...'abcdefghijkl'].map(n => fetch('/' + n).then(r => r.text()))).then(all => root.append(all.join('')))</script>`)
	site.Handle("*", testweb.Delay(100*time.Millisecond, testweb.Text("x")))
	// The server counts a request until its handler has returned, which may be a moment after its answer.
	if wantText(t, mustRender(t, shared, request), "xxxxxxxxxxxx"); site.Peak() > maxOwnRequests+1 {
		t.Errorf("%d requests at once", site.Peak())
	}
}

func TestBrowserGetsNoSecrets(t *testing.T) {
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
	t.Setenv("PGPASSWORD", "secret")
	t.Setenv("LC_TIME", "C")
	if got := strings.Join(environment("/scratch"), " "); strings.Contains(got, "=secret") || !strings.Contains(got, "LC_TIME=C") {
		t.Errorf("environment = %s", got)
	}
}
