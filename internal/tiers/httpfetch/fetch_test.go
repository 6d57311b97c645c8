package httpfetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/cookies"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

const testMemory = 300 << 20

// loopback returns a request that may reach loopback, knows no names and is in no hurry.
func loopback() Request {
	options := testweb.Options()
	options.Timeout = testenv.Patience
	return Request{Guard: netguard.New(options.Guard, testweb.Resolver{}), Fetching: options.Fetching, Accept: "*/*", Jar: &cookies.Jar{}}
}

func getBy(t *testing.T, client *Client, req Request, u jobs.URL) (*fetch.Response, *jobs.Failure) {
	t.Helper()
	fetch := client.Begin(req)
	defer fetch.Release()
	response, err := fetch.Get(t.Context(), u, nil)
	failure, ok := errors.AsType[*jobs.Failure](err)
	if err != nil && !ok {
		t.Errorf("the error is no failure: %v", err)
	}
	return response, failure
}

func get(t *testing.T, req Request, u jobs.URL) (*fetch.Response, *jobs.Failure) {
	t.Helper()
	client := NewClient(nil, testMemory)
	defer client.CloseIdle()
	return getBy(t, client, req, u)
}

func mustGet(t *testing.T, req Request, u jobs.URL) *fetch.Response {
	t.Helper()
	response, failure := get(t, req, u)
	if failure != nil {
		t.Fatalf("%s: %v", u, failure)
	}
	return response
}

func wantPhase(t *testing.T, what string, failure *jobs.Failure, phase jobs.Phase) {
	t.Helper()
	if failure == nil || failure.Code != jobs.UpstreamDown || failure.Phase != phase {
		t.Errorf("%s: got %#v, want phase %s", what, failure, phase)
	}
}

func TestTargetsTravelByteForByte(t *testing.T) {
	site, lines := testweb.Listen(t), make(chan string, 1)
	go func() { // net/http's server refuses some of these
		for {
			conn, err := site.Accept()
			if err != nil {
				return
			}
			request := make([]byte, 4096)
			n, _ := conn.Read(request)
			lines <- strings.Fields(string(request[:n]) + " - -")[1]
			fmt.Fprint(conn, "HTTP/1.0 200 OK\r\n\r\nok")
			conn.Close()
		}
	}()
	for _, target := range []string{"/i.php?/topic/7/&b=1&a=2", "/svc?wsdl", "/a?", "/100%", "/a|b[1]", "/a%2Fb%2f?c=%zz;d+e", "//a//b", "/%C3%A9"} {
		mustGet(t, loopback(), jobs.URL("http://"+site.Addr().String()+target+"#/route"))
		if got := <-lines; got != target {
			t.Errorf("asked for %s, want %s", got, target)
		}
	}
}

func TestLocationsAreReadAsBrowsersDo(t *testing.T) {
	site := testweb.NewSite(t)
	for location, want := range map[string]string{
		"../b c?d e": "/b%20c?d%20e", "/é": "/%C3%A9", "/caf\xe9": "/caf%E9", `\b\c`: "/b/c", "/b#part": "/b", "/b#/route": "/b#/route",
		"//" + site.Addr().String(): "/", "HTTP://" + site.Addr().String() + "/B": "/B",
	} {
		response := mustGet(t, loopback(), site.Handle("/dir/a", testweb.Redirect(http.StatusPermanentRedirect, location)))
		if response.URL != site.URL(want) || response.Redirects[0].Location != jobs.CleanText(location) {
			t.Errorf("%q led to %s by %v", location, response.URL, response.Redirects)
		}
	}
	if response := mustGet(t, loopback(), site.Handle("/a", testweb.Redirect(http.StatusFound, "/b"))+"#/route"); response.URL != site.URL("/b#/route") {
		t.Errorf("the route was lost: %s", response.URL)
	}
}

func TestRequestHeaders(t *testing.T) {
	site, other := testweb.NewSite(t), testweb.NewSite(t)
	req := loopback()
	req.Start = site.Handle("/", testweb.WithHeader("Set-Cookie", "b=2", testweb.Redirect(http.StatusFound, other.URL("/"))))
	other.Handle("/", testweb.Redirect(http.StatusFound, site.Handle("/back", testweb.WithHeader("Set-Cookie", "c=3", testweb.Text("ok")))))
	req.Headers, req.Locale, req.Contact = []jobs.Header{"X-Key: secret", "cookie: a=1"}, "de_DE", "ops@example.org"
	if response := mustGet(t, req, req.Start); response.Headers["set-cookie"] != "" || response.Headers["content-length"] != "2" {
		t.Errorf("headers = %v", response.Headers)
	}
	if back := site.Requests()[1].Header; back.Get("X-Key") != "secret" || back.Get("Cookie") != "a=1; b=2" {
		t.Errorf("the start origin got %v", back)
	}
	abroad := other.Requests()[0].Header
	if abroad.Get("X-Key")+abroad.Get("Cookie") != "" || abroad.Get("Accept-Language") != "de-DE,de;q=0.9" ||
		abroad.Get("User-Agent") != "fetchmill/"+jobs.Version()+" (+ops@example.org)" {
		t.Errorf("the other origin got %v", abroad)
	}
}

func TestConnectionsAreReused(t *testing.T) {
	secure := testweb.NewTLSSite(t)
	client := NewClient(secure.Roots(), testMemory)
	defer client.CloseIdle()
	for proto, site := range map[string]*testweb.Site{"HTTP/1.1": testweb.NewSite(t), "HTTP/2.0": secure} {
		site.Handle("/end", testweb.WithHeader("Content-Encoding", "gzip", testweb.Text(testweb.Compress("gzip", "ok"))))
		u := site.Handle("/", testweb.Redirect(http.StatusFound, "/end"))
		for range 3 {
			if _, failure := getBy(t, client, loopback(), u); failure != nil {
				t.Fatal(failure)
			}
		}
		for _, r := range site.Requests() {
			if r.Proto != proto || r.Remote != site.Requests()[0].Remote {
				t.Errorf("%s from %s, want %s on one connection", r.Proto, r.Remote, proto)
			}
		}
	}
}

func TestPooledConnectionDoesNotSkipTheGuard(t *testing.T) {
	site, client := testweb.NewSite(t), NewClient(nil, testMemory)
	defer client.CloseIdle()
	names, rules := testweb.Resolver{"inner.test": {site.Addr().Addr()}}, testweb.Options().Guard
	u, req := jobs.URL(fmt.Sprintf("http://inner.test:%d/", site.Addr().Port())), loopback()
	req.Guard = netguard.New(rules, names)
	if _, failure := getBy(t, client, req, u); failure != nil {
		t.Fatal(failure)
	}
	rules.AllowPrivate = nil
	req.Guard = netguard.New(rules, names)
	if _, failure := getBy(t, client, req, u); failure == nil || failure.Rule != jobs.RuleDNSPrivate {
		t.Errorf("got %v", failure)
	}
}

func TestAHangUpIsNotRepeatedOnEveryIdleConnection(t *testing.T) {
	const idle = 8
	site, client, release := testweb.NewSite(t), NewClient(nil, testMemory), make(chan struct{})
	defer client.CloseIdle()
	var fetches sync.WaitGroup
	warm := site.Handle("/warm", testweb.Hold(release, testweb.Text("ok")))
	for range idle {
		fetches.Go(func() { _, _ = getBy(t, client, loopback(), warm) })
	}
	testenv.Eventually(t, "all are in flight", func() bool { return site.Peak() == idle })
	close(release)
	fetches.Wait()
	_, failure := getBy(t, client, loopback(), site.Handle("/", testweb.Raw("")))
	if wantPhase(t, "hang-up", failure, jobs.PhaseConnect); site.Hits("/") > 2 {
		t.Errorf("the request was sent %d times", site.Hits("/"))
	}
}

func TestProxy(t *testing.T) {
	for scheme, site := range map[string]*testweb.Site{"http": testweb.NewSite(t), "https": testweb.NewTLSSite(t, "far.test")} {
		site.Handle("/a", testweb.Text("ok"))
		proxy, client, req := testweb.NewProxy(t, site), NewClient(nil, testMemory), loopback()
		want := "http://far.test/a?b"
		if scheme == "https" {
			client, want = NewClient(site.Roots(), testMemory), "far.test:443"
		}
		req.Guard = req.Guard.Via("http://user:secret@" + proxy.Addr().String())
		response, failure := getBy(t, client, req, jobs.URL(scheme+"://far.test/a?b"))
		client.CloseIdle()
		if failure != nil || string(response.Body.Bytes) != "ok" {
			t.Fatalf("%s: got %+v, %v", scheme, response, failure)
		}
		if asked := proxy.Requests()[0]; asked.Target != want || asked.Header.Get("Proxy-Authorization") == "" {
			t.Errorf("the proxy was asked %+v", asked)
		}
		if site.Requests()[0].Header.Get("Proxy-Authorization") != "" {
			t.Error("the origin got the proxy's password")
		}
	}
}

func TestOneClockForAllHops(t *testing.T) {
	req := loopback()
	req.Timeout, req.MaxRedirects = 200*time.Millisecond, 50
	_, failure := get(t, req, testweb.NewSite(t).Handle("/", testweb.Delay(50*time.Millisecond, testweb.Redirect(http.StatusFound, "/"))))
	wantPhase(t, "slow hops", failure, jobs.PhaseTimeout)
}

func TestOurOwnWaitsAreOffTheClock(t *testing.T) {
	const wait = 100 * time.Millisecond
	req, client := loopback(), NewClient(nil, testMemory)
	defer client.CloseIdle()
	req.Decode = func(_ context.Context, decode func(int64) []byte) error { time.Sleep(wait); decode(100); return nil }
	req.Permit = func(context.Context, jobs.URL, []fetch.Redirect) error { time.Sleep(wait); return nil }
	u := testweb.NewSite(t).Handle("/", packed("gzip", testweb.Compress("gzip", "ok")))
	fetch, began := client.Begin(req), time.Now()
	if _, err := fetch.Get(t.Context(), u, nil); err != nil {
		t.Fatal(err)
	}
	if uncounted := time.Since(began) - (req.Timeout - fetch.left); uncounted < 2*wait {
		t.Errorf("only %v went uncounted", uncounted)
	}
}

func TestCookiesGoBackAsTheyCame(t *testing.T) {
	for _, cookie := range []string{`consent={"ok":true}`, "prefs[consent]=1", "app:sid=1", "city=München", "n=a b,c", `q="a"`} {
		site := testweb.NewSite(t)
		start := site.Handle("/", testweb.WithHeader("Set-Cookie", cookie+"; Path=/; HttpOnly", testweb.Redirect(http.StatusFound, site.Handle("/in", testweb.Text("ok")))))
		mustGet(t, loopback(), start)
		if got := site.Requests()[1].Header.Get("Cookie"); got != cookie {
			t.Errorf("%s came back as %s", cookie, got)
		}
	}
}

func TestSessionsAreResumedUnderOneGuard(t *testing.T) {
	site := testweb.NewTLSSite(t)
	u := site.Handle("/", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.TLS.DidResume) })
	client, other := NewClient(site.Roots(), testMemory), loopback()
	other.Guard = netguard.New(jobs.Guard{AllowPorts: []jobs.Port{jobs.AnyPort}, AllowPrivate: []jobs.CIDR{{Prefix: netip.PrefixFrom(site.Addr().Addr(), 32)}}}, testweb.Resolver{})
	var resumed []string
	for _, req := range []Request{loopback(), loopback(), other} {
		response, failure := getBy(t, client, req, u)
		if failure != nil {
			t.Fatal(failure)
		}
		resumed = append(resumed, string(response.Body.Bytes))
		clear(client.pools) // so that the next request needs a new connection
	}
	if want := []string{"false", "true", "false"}; !slices.Equal(resumed, want) {
		t.Errorf("resumed: %v, want %v", resumed, want)
	}
}
