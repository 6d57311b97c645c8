package tiers

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestStatuses(t *testing.T) {
	site := testweb.NewSite(t)
	hop := site.Handle("/hop", testweb.Redirect(http.StatusMovedPermanently, "/end"))
	for status, want := range map[int]string{
		204: "no_content/empty", 300: "upstream_status", 400: "upstream_status", 404: "upstream_status", 410: "upstream_status", 999: "upstream_status",
		401: "upstream_refused/http_401", 402: "upstream_refused/http_402", 403: "upstream_refused/http_403", 407: "upstream_refused/http_407",
		429: "upstream_refused/http_429", 451: "upstream_refused/http_451", 500: "upstream_down/status", 503: "upstream_down/status",
	} {
		site.Handle("/end", testweb.Answer(status, "text/html", testweb.Article("Sorry", "/a")))
		result := fetchURL(t, ask(hop))
		f := wantFailure(t, result, want)
		if result.Response.Status != status || status != 204 && f.Status != status || len(result.Response.Redirects) != 1 || result.Links != nil {
			t.Errorf("%d: %+v with %+v", status, f.Detail, result)
		}
		if f.Code == jobs.UpstreamRefused && (!strings.HasPrefix(f.BodySummary, "Sorry This page") || !strings.HasSuffix(f.Hint, "/web/"+string(hop))) {
			t.Errorf("%d: %+v", status, f.Detail)
		}
	}
}

func TestBodiesThatAreNoPage(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01"
	noise := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(noise)
	site := testweb.NewSite(t)
	for _, c := range []struct{ contentType, body, want string }{
		{"video/mp4", "film", "unsupported_content_type/video/mp4"},
		{"text/html", png, "unsupported_content_type/image/png"},
		{"application/zip", "PK\x03\x04\x00\x00", "no_content/archive"},
		{"text/html", string(noise), "no_content/binary"},
		{"text/html", "", "no_content/empty"},
		{"text/html", "<title>Blank</title><body></body>", "no_content/empty"},
		{"text/html", "<p>Loading…</p>", "no_content/empty"},
		{"text/html", "<h1>Page not found</h1>", "no_content/soft_404"},
		{"text/markdown", "# 404: Page not found\n", "no_content/soft_404"},
		{"text/html", "<h1>Before you continue</h1><p>We use cookies to show ads.</p><button>Accept all</button>", "upstream_refused/consent_wall"},
		{"text/plain", " \n", "no_content/empty"},
	} {
		result := fetchURL(t, ask(site.Handle("/", testweb.Serve(c.contentType, c.body))))
		if wantFailure(t, result, c.want); string(result.Response.Body.Bytes) != c.body {
			t.Errorf("%s: the bytes are not kept", c.want)
		}
	}
}

func TestFaultsByPhase(t *testing.T) {
	site, closed, secure := testweb.NewSite(t), testweb.NewSite(t), testweb.NewTLSSite(t)
	closed.Close()
	ladder := newLadder(t, Config{Resolver: testweb.Resolver{"flaky.test": nil}})
	page := testweb.Article("Mills")
	cut := fmt.Sprintf("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%s", len(page), page[:len(page)/2])
	for u, want := range map[jobs.URL]string{
		"http://missing.test/": "dns/nxdomain",
		"http://flaky.test/":   "dns/temporary",
		closed.URL("/"):        "connect",
		secure.URL("/"):        "tls",
		jobs.URL("https://" + site.Addr().String() + "/"):                                         "tls",
		site.Handle("/hang-up", testweb.Raw("")):                                                  "connect",
		site.Handle("/babble", testweb.Raw("SSH-2.0-x\r\n")):                                      "connect",
		site.Handle("/cut", testweb.Raw(cut)):                                                     "body",
		site.Handle("/noise", testweb.WithHeader("Content-Encoding", "zstd", testweb.HTML(page))): "body",
	} {
		result := fetchBy(t, ladder, ask(u))
		if f := wantFailure(t, result, "upstream_down/"+want); f.Retryable() == (want == "dns/nxdomain") || result.Response != nil && result.Response.Body.Complete {
			t.Errorf("%s: retryable is %t, with %+v", u, f.Retryable(), result.Response)
		}
	}
	req := ask(site.Handle("/silent", testweb.Hold(nil, nil)))
	req.Options.Timeout = 50 * time.Millisecond
	wantFailure(t, fetchURL(t, req), "upstream_down/timeout")
}

func TestEveryHopIsGuarded(t *testing.T) {
	site, inner := testweb.NewSite(t), testweb.NewSite(t)
	ladder := newLadder(t, Config{Resolver: testweb.Resolver{"inner.test": {inner.Addr().Addr()}}})
	req := ask(site.URL("/"))
	req.Options.Guard = jobs.Guard{
		AllowPrivate: []jobs.CIDR{{Prefix: netip.PrefixFrom(site.Addr().Addr(), 32)}},
		AllowPorts:   []jobs.Port{80, jobs.Port(site.Addr().Port()), jobs.Port(inner.Addr().Port())}, DenyHosts: []string{"denied.test"},
	}
	for location, rule := range map[string]string{
		string(inner.URL("/")): "private_address",
		fmt.Sprintf("http://inner.test:%d/", inner.Addr().Port()): "dns_private",
		"http://www.denied.test/":                                 "denylisted_host",
		"http://other.test:25/":                                   "port",
		"ftp://other.test/":                                       "scheme",
		"http://a:b@other.test/":                                  "userinfo",
		"http://[bad":                                             "invalid_redirect",
		"":                                                        "invalid_redirect",
	} {
		site.Handle("/", testweb.Redirect(http.StatusFound, location))
		result := fetchBy(t, ladder, req)
		if f := wantFailure(t, result, "blocked_url/"+rule); *f.Hop != 1 || result.Response.Redirects[0].Location != location {
			t.Errorf("%s: hop %d of %+v", location, *f.Hop, result.Response.Redirects)
		}
	}
	site.Handle("/", testweb.HTML(`<meta http-equiv="refresh" content="0;url=`+string(inner.URL("/"))+`">`))
	wantFailure(t, fetchBy(t, ladder, req), "blocked_url/private_address")

	req.URL = inner.URL("/")
	if result := fetchBy(t, ladder, req); *wantFailure(t, result, "blocked_url/private_address").Hop != 0 || result.Response != nil {
		t.Errorf("result = %+v", result)
	}
	wantHits(t, inner, "/", 0)
}

func TestAllowHost(t *testing.T) {
	own, stranger := testweb.NewSite(t), testweb.NewSite(t)
	req := ask(own.Handle("/", testweb.HTML(story)))
	req.Options.AllowPrivate = []jobs.CIDR{{Prefix: netip.PrefixFrom(stranger.Addr().Addr(), 32)}}
	req.Options.AllowHosts = []jobs.HostPort{req.URL.HostPort()}
	wantPage(t, fetchURL(t, req), jobs.TierHTTP, story)

	req.URL = stranger.Handle("/", testweb.Redirect(http.StatusFound, req.URL))
	wantFailure(t, fetchURL(t, req), "blocked_url/private_address")
}

func TestRetryAfter(t *testing.T) {
	site := testweb.NewSite(t)
	for value, want := range map[string]time.Duration{
		"7": 7 * time.Second, "1.5": 1500 * time.Millisecond, "-3": 0, "soon": 0, "NaN": 0, "99999999999999999999": fetch.MaxRetryAfter,
		"Tue, 05 Mar 2024 11:01:00 GMT": time.Minute, "Tuesday, 05-Mar-24 11:01:00 GMT": time.Minute,
		"Tue, 05 Mar 2024 12:01:00 +0100": time.Minute, "Tue, 05 Mar 2024 10:00:00 GMT": 0,
	} {
		for _, status := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
			answer := testweb.WithHeader("Retry-After", value, testweb.Answer(status, "text/html", shell))
			f := fetchURL(t, ask(site.Handle("/", testweb.WithHeader("Date", "Tue, 05 Mar 2024 11:00:00 GMT", answer)))).Failure
			if f.RetryAfter != want || f.Status != status || !f.Retryable() {
				t.Errorf("%d with %q: got %#v", status, value, f)
			}
		}
	}
}

func TestRedirectToSignIn(t *testing.T) {
	site := testweb.NewSite(t)
	for _, form := range []string{"/gate?next=/a", "/index.php?page=login"} {
		site.Handle(form, testweb.HTML(signIn))
		f := wantFailure(t, fetchURL(t, ask(site.Handle("/index.php?page=7", testweb.Redirect(http.StatusFound, form)))), "upstream_refused/login_required")
		if !strings.Contains(f.Hint, "--header") {
			t.Errorf("hint = %q", f.Hint)
		}
	}
	site.Handle("/login/", testweb.HTML("<p>"+story+"</p>"+signIn))
	wantFailure(t, fetchURL(t, ask(site.URL("/login/"))), "upstream_refused/login_required")
	site.Handle("/mill/", testweb.HTML("<h1>Mill</h1><p>"+story+"</p>"+signIn))
	wantPage(t, fetchURL(t, ask(site.Handle("/mill", testweb.Redirect(http.StatusFound, "/mill/")))), jobs.TierHTTP, story)
}

func TestRefusalDoesNotRepeatCredentials(t *testing.T) {
	req := ask(testweb.NewSite(t).Handle("/", testweb.Answer(http.StatusUnauthorized, "text/plain", "token s3cret has expired")))
	req.Options.Headers = []jobs.Header{"Authorization: Bearer s3cret"}
	if got := fetchURL(t, req).Failure.BodySummary; got != "token [hidden] has expired" {
		t.Errorf("summary = %q", got)
	}
}

func TestPanicFailsOneJobAndHoldsNothing(t *testing.T) {
	site, ladder := testweb.NewSite(t), newLadder(t, Config{})
	u := site.Handle("/", testweb.HTML(story))
	for range cap(ladder.readers.cores) + 1 {
		result, err := ladder.attempt(ask(u), func(r *run) (fetch.Result, error) {
			_, _ = r.page(t.Context())
			panic("a bug")
		})
		if wantFailure(t, result, "internal_error"); err != nil || result.Response == nil {
			t.Fatalf("got %+v, %v", result, err)
		}
	}
	wantPage(t, fetchBy(t, ladder, ask(u)), jobs.TierHTTP, story)
}

func TestCancellingIsNoOutcome(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	u := testweb.NewSite(t).Handle("/", func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if result, err := shared.Fetch(ctx, ask(u)); !errors.Is(err, context.Canceled) || result.Failure != nil {
		t.Errorf("got %+v, %v", result, err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(200, "text/html", "noindex, a: b", []byte(shell))
	f.Add(200, "application/xhtml+xml", "0;url=/a", []byte(`<title/><p>a`))
	f.Add(429, "", "Tue, 05 Mar 2024 11:01:00 GMT", []byte(wall))
	f.Add(200, "text/markdown", "1e9", []byte("# a\n[b](c)"))
	options := testweb.Options()
	f.Fuzz(func(t *testing.T, status int, contentType, value string, body []byte) {
		headers := fetch.Headers{"content-type": jobs.CleanText(contentType)}
		for _, name := range []string{"retry-after", "refresh", "x-robots-tag", "content-signal", "content-language"} {
			headers[name] = jobs.CleanText(value)
		}
		// No body is whole, so that a PDF is refused without a child.
		response := &fetch.Response{URL: "https://example.org/a", Status: status, Headers: headers, Body: fetch.Body{Bytes: body}}
		result := shared.Read(t.Context(), response, options.Extraction, options.Scans)
		var text string
		switch page, f := result.Page, result.Failure; {
		case (page == nil) == (f == nil):
			t.Fatalf("result = %+v", result)
		case page != nil:
			text = page.Markdown + page.Title + page.Author + page.Lang + page.Signals.MetaRobots + page.Signals.TDMPolicy
		case f.Code == jobs.InternalError, f.RetryAfter < 0, f.RetryAfter > fetch.MaxRetryAfter:
			t.Fatalf("failure = %#v", f)
		default:
			text = f.Message + f.BodySummary
		}
		if text != jobs.CleanText(text) {
			t.Errorf("%q cannot be stored as text", text)
		}
	})
}
