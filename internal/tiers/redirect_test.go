package tiers

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/robots"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestLinksResolveWhereTheReaderEndsUp(t *testing.T) {
	const guide = `<article><h1>Guide</h1><p>` + story + ` Begin with <a href="intro.html">the introduction</a>.</p></article>`
	for _, c := range []struct {
		name   string
		answer http.HandlerFunc
		tier   jobs.Tier
	}{
		{"redirect", testweb.Redirect(http.StatusFound, "v2/guide/"), jobs.TierHTTP},
		{"meta refresh", testweb.HTML(`<meta http-equiv="refresh" content="0; url=/v2/guide/"><p>Moved.`), jobs.TierHTTP},
		{"Refresh header", testweb.WithHeader("Refresh", "0;url=/v2/guide/", testweb.HTML("<p>Moved.")), jobs.TierHTTP},
		{"base", testweb.HTML(`<base href="/v2/guide/">` + guide), jobs.TierHTTP},
		{"script", testweb.HTML(`<p>Moved.</p><script>location.href = "/v2/guide/"</script>`), jobs.TierBrowser},
	} {
		t.Run(c.name, func(t *testing.T) {
			site := testweb.NewSite(t)
			site.Handle("/v2/guide/", testweb.HTML(guide))
			result := fetchURL(t, browse(site.Handle("/go", c.answer)))
			wantPage(t, result, c.tier, "("+string(site.URL("/v2/guide/intro.html"))+")")
			wantLinks(t, result, site.URL("/v2/guide/intro.html"))
			wantHits(t, site, "/go", 1)
			if got := result.Response; c.name != "base" && (got.URL != site.URL("/v2/guide/") || len(got.Redirects) != 1) {
				t.Errorf("ended at %s by %v", got.URL, got.Redirects)
			}
		})
	}
}

// cookieGate redirects to itself until it gets its cookie back.
func cookieGate(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("seen"); err == nil {
			next(w, r)
			return
		}
		testweb.WithHeader("Set-Cookie", "seen=1", testweb.Redirect(http.StatusFound, r.URL.Path))(w, r)
	}
}

func TestCookiesLastForOneFetch(t *testing.T) {
	site := testweb.NewSite(t)
	req := ask(site.Handle("/", cookieGate(testweb.HTML(story))))
	for range 2 {
		wantPage(t, fetchURL(t, req), jobs.TierHTTP, story)
	}
	wantHits(t, site, "/", 4)

	req.Call = &fetch.Call{Verbatim: true}
	wantFailure(t, fetchURL(t, req), "blocked_url/too_many_redirects")
}

func TestLoopsEnd(t *testing.T) {
	site := testweb.NewSite(t)
	site.Handle("/b", testweb.HTML(`<meta http-equiv="refresh" content="0;url=/a">`))
	req := ask(site.Handle("/a", testweb.Redirect(http.StatusFound, "/b")))
	req.Options.MaxRedirects = 5
	if wantFailure(t, fetchURL(t, req), "blocked_url/too_many_redirects"); len(site.Requests()) != 6 {
		t.Errorf("%d requests", len(site.Requests()))
	}
	reloading := site.Handle("/live", testweb.HTML(`<meta http-equiv="refresh" content="0;url=/live#top"><p>`+story))
	wantPage(t, fetchURL(t, ask(reloading)), jobs.TierHTTP, story)
}

func TestGateDecidesEachHop(t *testing.T) {
	first, second := testweb.NewSite(t), testweb.NewSite(t)
	end := second.Handle("/end", testweb.HTML(story))
	req := ask(first.Handle("/", testweb.Redirect(http.StatusFound, end)))
	rules := robots.Parse([]byte("User-agent: *\nDisallow: /end"), jobs.Product)
	req.Gate = &gate{permit: func(next jobs.URL, _ []fetch.Redirect) error {
		if failure := rules.Check(next); failure != nil {
			return failure
		}
		return nil
	}}
	if f := wantFailure(t, fetchURL(t, req), "blocked_url/robots"); *f.Hop != 1 {
		t.Errorf("hop = %d", *f.Hop)
	}

	later, resumed := errors.New("another site's budget"), ask(req.URL)
	req.Gate = &gate{permit: func(next jobs.URL, chain []fetch.Redirect) error {
		if resumed.Next, resumed.Redirects = next, chain; next == end {
			return later
		}
		return nil
	}}
	if _, err := shared.Fetch(t.Context(), req); !errors.Is(err, later) {
		t.Fatalf("error = %v", err)
	}
	wantHits(t, second, "/end", 0)

	result := fetchURL(t, resumed)
	wantPage(t, result, jobs.TierHTTP, story)
	wantHits(t, first, "/", 2)
	if want := []fetch.Redirect{{URL: req.URL, Status: http.StatusFound, Location: string(end)}}; !slices.Equal(result.Response.Redirects, want) {
		t.Errorf("redirects = %v", result.Response.Redirects)
	}

	second.Close()
	result = fetchURL(t, resumed)
	if wantFailure(t, result, "upstream_down/connect"); result.Response.URL != req.URL || len(result.Response.Redirects) != 1 {
		t.Errorf("the chain was lost: %+v", result.Response)
	}
}

func TestFetchRobots(t *testing.T) {
	const file = "\ufeff# caf\xe9\nUser-agent: *\nDisallow: /"
	site, options := testweb.NewSite(t), testweb.Options()
	site.Handle("/rules", testweb.Serve("text/html", file))
	page := site.URL("/a?b")
	for _, c := range []struct {
		name          string
		answer        http.HandlerFunc
		body, failure string
	}{
		{"found", testweb.Text(file), file, ""},
		{"moved", testweb.Redirect(http.StatusFound, "/rules"), file, ""},
		{"endless", testweb.Text(strings.Repeat("#", 2*robots.MaxSize)), strings.Repeat("#", robots.MaxSize+1), ""},
		{"missing", testweb.Answer(http.StatusNotFound, "text/plain", file), "", ""},
		{"forbidden", testweb.Status(http.StatusForbidden), "", ""},
		{"looping", testweb.Redirect(http.StatusFound, "/robots.txt"), "", ""},
		{"busy", testweb.Status(http.StatusTooManyRequests), "", "upstream_down/status"},
		{"down", testweb.Status(http.StatusServiceUnavailable), "", "upstream_down/status"},
		{"silent", testweb.Raw(""), "", "upstream_down/connect"},
		{"cut", testweb.Raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nUser-agent: *"), "", "upstream_down/body"},
	} {
		t.Run(c.name, func(t *testing.T) {
			site.Handle("/robots.txt", c.answer)
			body, failure := shared.FetchRobots(t.Context(), page, page, &options)
			if string(body) != c.body || c.failure == "" && failure != nil {
				t.Errorf("got %.60q, %v", body, failure)
			}
			if c.failure != "" && !strings.Contains(wantFailure(t, fetch.Result{Failure: failure}, c.failure).Message, "robots.txt") {
				t.Errorf("message = %q", failure.Message)
			}
		})
	}
	options.AllowPrivate = nil
	_, failure := shared.FetchRobots(t.Context(), page, page, &options)
	wantFailure(t, fetch.Result{Failure: failure}, "blocked_url/private_address")
}
