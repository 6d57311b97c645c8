package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

const (
	signOutLink = `<header><a href="/logout">Sign out</a></header>`
	signInForm  = `<title>Log in</title><form><input name="user"><input type="password"></form>`
)

// wiki is a site whose pages under /p/ need a session.
type wiki struct {
	*testweb.Site
	t *testing.T
	// chrome is what a signed-in visitor's pages begin with, and shutOut answers any other.
	chrome  string
	shutOut http.HandlerFunc

	mu       sync.Mutex
	sessions int
	// session is the one valid cookie. With rotates, each is good for one request.
	session string
	rotates bool
}

func newWiki(t *testing.T, chrome string, shutOut http.HandlerFunc) *wiki {
	w := &wiki{Site: testweb.NewSite(t), t: t, chrome: chrome, shutOut: shutOut}
	w.Handle("/login", testweb.HTML(signInForm))
	w.page("/p/", "Home", "/p/a", "/p/b", "/p/c", "/p/d")
	for _, name := range []string{"a", "b", "c", "d"} {
		w.page("/p/"+name, "Memo "+name)
	}
	return w
}

func (w *wiki) page(path, title string, links ...string) {
	w.private(path, testweb.HTML(w.chrome+testweb.Article(title, links...)))
}

func (w *wiki) private(path string, page http.HandlerFunc) {
	w.Handle(path, func(out http.ResponseWriter, r *http.Request) {
		if w.admits(out, r) {
			page(out, r)
		} else {
			w.shutOut(out, r)
		}
	})
}

func (w *wiki) admits(out http.ResponseWriter, r *http.Request) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	cookie, err := r.Cookie("sid")
	if err != nil || cookie.Value != w.session {
		return false
	}
	if w.rotates {
		w.session += "x"
		http.SetCookie(out, &http.Cookie{Name: "sid", Value: w.session, Path: "/", HttpOnly: true})
	}
	return true
}

// signIn ends the present session, and returns the cookie file of a new one.
func (w *wiki) signIn() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.sessions++
	w.session = fmt.Sprint("s3cret", w.sessions)
	file := filepath.Join(w.t.TempDir(), "cookies.txt")
	lines := fmt.Sprintf("#HttpOnly_%s\tFALSE\t/\tFALSE\t0\tsid\t%s\nbank.example\tFALSE\t/\tTRUE\t0\tpin\t1234\n", siteName(w.Site), w.session)
	check(w.t, os.WriteFile(file, []byte(lines), 0o600))
	return file
}

func (w *wiki) start() []string { return []string{string(w.URL("/p/"))} }

// wantStop runs enqueue on a batch whose session has ended.
func (f *fleet) wantStop(t *testing.T, batch string, args ...string) {
	t.Helper()
	result := f.Run(t, append([]string{"enqueue", "--batch", batch}, args...)...)
	if result.Code != 4 || !strings.Contains(result.Stderr, "signed_out") || strings.Contains(result.Stdout+result.Stderr, "s3cret") {
		t.Fatalf("got %+v", result)
	}
	f.want("paused signed_out", `SELECT state, stopped FROM batches WHERE name = $1`, batch)
	f.want("upstream_refused signed_out", `SELECT DISTINCT error, detail->>'reason' FROM jobs WHERE batch = $1 AND state = 'failed'`, batch)
}

func (f *fleet) wantNoSecret() {
	f.t.Helper()
	for _, rows := range []string{"batches", "jobs", "fetches", "pages", "fetchmill.batch"} {
		f.want("0", `SELECT count(*) FROM `+rows+` r WHERE r::text ~ 's3cret'`)
	}
}

func TestEndedSessionStopsTheRunAndLosesNothing(t *testing.T) {
	t.Parallel()
	shared := runningFleet(t, 2)
	for name, c := range map[string]struct {
		chrome  string
		shutOut http.HandlerFunc
		flags   []string
	}{
		"404":          {chrome: signOutLink, shutOut: testweb.Status(http.StatusNotFound)},
		"soft 404":     {chrome: signOutLink, shutOut: testweb.HTML("<h1>This page does not exist</h1>")},
		"denial":       {chrome: signOutLink, shutOut: testweb.HTML("<h1>Permission Denied</h1>")},
		"teaser":       {chrome: signOutLink, shutOut: testweb.HTML(testweb.Article("Join us"))},
		"no sign":      {shutOut: testweb.Redirect(http.StatusFound, "/login")},
		"other site":   {chrome: signOutLink, shutOut: testweb.Redirect(http.StatusFound, testweb.NewSite(t).Handle("/sso", testweb.HTML(signInForm)))},
		"signed-in-if": {chrome: `<img class="avatar">`, shutOut: testweb.Status(http.StatusNotFound), flags: []string{"--signed-in-if", ".avatar"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, w := *shared, newWiki(t, c.chrome, c.shutOut)
			f.t = t
			wantPages := func() {
				t.Helper()
				f.want("5 5", `SELECT (SELECT count(*) FROM pages WHERE site = $1), count(*) FROM versions WHERE site = $1`, siteName(w.Site))
			}
			first := f.startEnqueue(name, w.start(), append(c.flags, "--crawl", "--cookies", w.signIn())...).Wait()
			if warns := strings.Contains(first.Stderr, "--signed-in-if"); first.Code != 0 || warns != (c.chrome == "") {
				t.Errorf("got %+v", first)
			}
			wantPages()

			fresh := w.signIn()
			f.wantStop(t, name, "--refresh")
			wantParts(t, f.do("status", name), "signed_out", "--cookies")
			f.wantStop(t, name)
			wantPages()

			if summary := f.enqueue(name, nil, "--cookies", fresh); summary.Failed != 0 || summary.Changes["same"] != 5 {
				t.Errorf("with new cookies: %+v", summary)
			}
			wantPages()
		})
	}
}

func TestSameCommandWithNewCredentialsGoesOn(t *testing.T) {
	t.Parallel()
	f, w, hook := runningFleet(t, 1), newWiki(t, signOutLink, testweb.Status(http.StatusNotFound)), testweb.NewSite(t)
	events := make(chan string, 10)
	hook.Handle("/", func(_ http.ResponseWriter, r *http.Request) {
		var event struct {
			Type string
			Data struct{ Stopped string }
		}
		body, _ := io.ReadAll(r.Body)
		_ = json.Unmarshal(body, &event)
		events <- event.Type + " " + event.Data.Stopped
	})
	wantEvent := func(want string) {
		t.Helper()
		select {
		case got := <-events:
			if got != want {
				t.Errorf("the webhook got %q, want %q", got, want)
			}
		case <-time.After(time.Minute):
			t.Fatalf("the webhook got no %q", want)
		}
	}
	w.signIn()
	f.enqueue("wiki", w.start(), "--crawl", "--header", "Cookie: sid=s3cret1", "--webhook", string(hook.URL("/")))
	wantEvent("batch.finished ")
	w.signIn()
	f.wantStop(t, "wiki", "--refresh")
	wantEvent("batch.stopped signed_out")
	f.enqueue("wiki", w.start(), "--crawl", "--header", "Cookie: sid=s3cret2")
	wantEvent("batch.finished ")
	f.enqueue("wiki", w.start(), "--refresh", "--cookies", w.signIn()) // which outrank the header's
	f.want("done same 5", `SELECT state, change, count(*) FROM jobs GROUP BY 1, 2`)
}

func TestSessionThatHoldsLetsPagesGo(t *testing.T) {
	t.Parallel()
	const gap = 100 * time.Millisecond
	f, w := runningFleet(t, 1), newWiki(t, signOutLink, testweb.Status(http.StatusNotFound))
	f.enqueue("wiki", w.start(), "--crawl", "--cookies", w.signIn())
	w.private("/p/a", testweb.Status(http.StatusNotFound))
	w.private("/p/b", testweb.HTML(w.chrome+"<h1>This topic does not exist yet</h1>"))
	w.private("/p/c", testweb.HTML(testweb.Article("Memo c, for print")))
	w.private("/p/d", testweb.HTML("<h1>Permission denied</h1>"))
	before := len(w.Requests())
	f.enqueue("wiki", nil, "--refresh", "--site-rpm", fmt.Sprint(int(time.Minute/gap)))
	f.want("same, gone, gone, changed, permission_denied", `SELECT coalesce(change, detail->>'reason') FROM jobs ORDER BY url`)
	f.want("Home, Memo c, for print, Memo d", `SELECT title FROM pages ORDER BY url`)
	wantPace(t, w.Requests()[before:], gap, 2)
}

func TestRefusalOfAnOriginsOnlyPageStopsNothing(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	page := site.Handle("/memo", testweb.HTML(testweb.Article("Memo")))
	f.enqueue("list", []string{string(page)}, "--header", "X-Team: mill")
	site.Handle("/memo", testweb.Status(http.StatusForbidden))
	f.startEnqueue("list", nil, "--refresh").Wait()
	f.want("finished http_403 Memo", `SELECT b.state, j.detail->>'reason', p.title FROM batches b, jobs j, pages p WHERE b.name = 'list'`)
}

func TestBatchKeepsTheCookiesThatItsSiteSets(t *testing.T) {
	t.Parallel()
	f, w, other := runningFleet(t, 2), newWiki(t, signOutLink, testweb.Status(http.StatusNotFound)), pageSite(t, markdownPage)
	w.rotates = true
	w.private("/p/b", testweb.HTML(`<div id="root"></div><script>
		fetch("/api").then(r => r.text()).then(page => root.innerHTML = page)</script>`))
	w.page("/api", "Rendered")
	w.private("/p/c", testweb.Redirect(http.StatusFound, pageURLs(other, "a", 1)[0]))
	f.enqueue("wiki", w.start(), "--crawl", "--cookies", w.signIn(), "--site-concurrency", "1", "--exclude", "/api")
	if summary := f.enqueue("wiki", nil, "--refresh"); summary.Done != 5 || !summary.Whole.Private {
		t.Errorf("got %+v", summary)
	}
	f.want("browser", `SELECT tier FROM pages WHERE markdown ~ 'Rendered'`)
	for _, request := range other.Requests() {
		if request.Header.Get("Cookie") != "" {
			t.Errorf("another site got %v", request.Header)
		}
	}
	f.wantNoSecret()
	f.want("0", `SELECT count(*) FROM fetchmill.site_cookies WHERE cookies::text ~ 'bank'`)
}

func TestCookiesThatCannotWorkAreRefused(t *testing.T) {
	t.Parallel()
	f, w := runningFleet(t, 1), newWiki(t, signOutLink, testweb.Redirect(http.StatusFound, "/login"))
	stale, other := w.signIn(), pageSite(t, markdownPage)
	for want, args := range map[string][]string{
		"--cookies " + stale: {"--header", "@" + stale, w.start()[0]},
		"no cookie for":      {"--cookies", stale, pageURLs(other, "a", 1)[0]},
		"name of a file":     {"--cookies", "sid=s3cret", w.start()[0]},
	} {
		result := f.Run(t, append([]string{"enqueue"}, args...)...)
		if result.Code != 2 || !strings.Contains(result.Stderr, want) || strings.Contains(result.Stderr, "s3cret") {
			t.Errorf("%v gave %+v", args, result)
		}
	}
	f.want("0", `SELECT count(*) FROM jobs`)
	w.signIn()
	f.wantStop(t, "stale", "--cookies", stale, w.start()[0])
}

func TestCredentialsKeepACrawlFromItsEarlierActionLinks(t *testing.T) {
	t.Parallel()
	f, w := runningFleet(t, 1), newWiki(t, signOutLink, testweb.HTML(testweb.Article("Welcome", "/p/a?do=edit")))
	f.enqueue("wiki", w.start(), "--crawl")
	w.page("/p/", "Home", "/p/a", "/p/a?do=edit", "/p/7/delete", "/p/b")
	w.private("/p/b", testweb.Redirect(http.StatusFound, "/p/7/delete"))
	summary := f.enqueue("wiki", nil, "--refresh", "--cookies", w.signIn())
	if w.Hits("/p/a?do=edit") != 1 || w.Hits("/p/7/delete") != 0 || !slices.Contains(summary.Limits, "action") {
		t.Errorf("got %+v from %v", summary, w.Requests())
	}
	f.want("blocked_url action 2", `SELECT error, detail->>'rule', count(*) FROM jobs WHERE state = 'failed' GROUP BY 1, 2`)
}
