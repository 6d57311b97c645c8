package e2e

import (
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func hexHash(body string) string { return jobs.HashOf([]byte(body)).String() }

func (s mcpStack) testFields(t *testing.T) {
	site, other := testweb.NewSite(t), testweb.NewSite(t)
	const body, date = `{"mill": "<水車> & co"}`, "Mon, 02 Mar 2026 10:00:00 GMT"
	final := other.Handle("/data", testweb.WithHeader("Date", date, testweb.WithHeader("ETag", `"v1"`,
		testweb.WithHeader("CF-Ray", "8a1b-FRA", testweb.Serve("application/json", body)))))
	site.Handle("/b", testweb.Redirect(302, final))
	url := site.Handle("/a", testweb.WithHeader("Set-Cookie", "a=b", testweb.Redirect(301, "b")))

	text := s.plain(t, s.begin("fetch_url", object{"url": " " + url + "\n", "format": nil, "max_bytes": "1000", "unknown": 1}))
	wantParts(t, text, "<水車> & co")
	got := objectOf(t, text)
	fetchedAt, err := time.Parse(time.RFC3339, got.text("fetched_at"))
	if err != nil || fetchedAt.Location() != time.UTC {
		t.Errorf("fetched_at is %v", got["fetched_at"])
	}
	want := object{
		"url_requested": url, "url_final": final, "transport": "http", "status": 200,
		"redirects":  []object{{"status": 301, "location": "b"}, {"status": 302, "location": final}},
		"fetched_at": got["fetched_at"], "served_from": "origin", "cache_age_s": nil,
		"fetched_via": "fetchmill", "colo": "FRA", "user_agent_used": other.PageRequests()[0].Header.Get("User-Agent"), "budget": "ok",
		"headers": object{
			"content-type": "application/json", "content-length": fmt.Sprint(len(body)), "last-modified": nil,
			"etag": `"v1"`, "content-language": nil, "date": date,
		},
		"content_family": "text", "bytes_total": len(body), "bytes_read": len(body), "body_complete": true, "sha256": hexHash(body),
		"offset": 0, "truncated": false, "next_offset": nil, "encoding": "text",
		"body": body, "bytes_returned": len(body), "sha256_returned": hexHash(body),
		"text": nil, "text_chars_total": nil, "text_extraction": "none",
		"charset": "utf-8", "charset_source": "utf8-valid", "decode_replacements": 0, "likely_needs_js": false,
	}
	if got.want(t, want); len(got) != len(want) {
		t.Errorf("there are other fields in %s", text)
	}
	if h := site.RequestsFor("/b")[0].Header; h.Get("Accept") != "*/*" || h.Get("Cookie") != "" || strings.Contains(h.Get("User-Agent"), "@") {
		t.Errorf("the request had %v", h)
	}

	again := s.fetch(t, object{"url": url})
	want["served_from"], want["cache_age_s"] = "cache", again["cache_age_s"]
	if again.want(t, want); again["cache_age_s"] == nil || other.Hits("/data") != 1 {
		t.Errorf("the response was not reused: %v", again)
	}
	s.fetch(t, object{"url": final}).want(t, object{"served_from": "origin", "redirects": omitted})
}

func (s mcpStack) testReuse(t *testing.T) {
	site := testweb.NewSite(t)
	url := site.Handle("/", testweb.Sequence(testweb.HTML("<p>first"), testweb.HTML("<p>second"), testweb.HTML("<p>third")))
	fetch := func(arguments, want object) {
		t.Helper()
		arguments["url"] = url
		s.fetch(t, arguments).want(t, want)
	}
	fetch(object{}, object{"text": "first", "served_from": "origin"})
	fetch(object{}, object{"text": "first", "served_from": "cache"})
	fetch(object{"format": "raw"}, object{"body": "<p>first", "served_from": "cache"})
	fetch(object{"max_age_s": 0}, object{"text": "second", "served_from": "origin"})
	fetch(object{}, object{"text": "second", "served_from": "cache"})
	fetch(object{}, object{"text": "second", "served_from": "cache"})
	s.row(t, `SELECT count(*) AS jobs, count(DISTINCT sha256) AS bodies, (SELECT count(*) FROM fetches WHERE url = $1) AS fetches
		FROM jobs WHERE url = $1 AND state = 'done'`, url).want(t, object{"jobs": 6, "bodies": 2, "fetches": 6})

	s.row(t, "UPDATE fetchmill.visit SET fetched_at = fetched_at - interval '10 minutes' WHERE url = $1 RETURNING id", url)
	fetch(object{}, object{"text": "third", "served_from": "origin"})
}

func (s mcpStack) testHashEqualsCurls(t *testing.T) {
	site := testweb.NewSite(t)
	page := "<meta charset=windows-1252><p>caf\xe9\r\n\x00" + strings.Repeat("grain ", 60_000)
	for _, coding := range []string{"identity", "gzip", "deflate", "br", "zstd"} {
		url := site.Handle("/"+coding, func(w http.ResponseWriter, r *http.Request) {
			body := page + r.Header.Get("Accept")
			if coding != "identity" {
				w.Header().Set("Content-Encoding", coding)
				body = testweb.Compress(coding, body)
			}
			testweb.Serve("text/html", body)(w, r)
		})
		byCurl := testenv.Command{Program: "curl"}.Output(t, "--compressed", "-s", "--noproxy", "*", string(url))
		for _, from := range []string{"origin", "cache"} {
			s.fetch(t, object{"url": url, "max_bytes": 4}).want(t, object{
				"sha256": hexHash(byCurl), "bytes_total": len(byCurl), "served_from": from, "text": "café", "charset_source": "html-meta",
			})
		}
	}
}

func (s mcpStack) testFormats(t *testing.T) {
	site := testweb.NewSite(t)
	const page = `<html><head><title>Head</title><style>p{}</style></head><body><nav>Menu</nav><script>var x</script></body></html>`
	const broken = "%PDF-1.4\n1 0 obj\n\x00\x01"
	pdf, archive := testweb.PDF("Ledger", "Nine sacks"), testweb.Compress("gzip", "flour")
	in64 := func(body string) string { return base64.StdEncoding.EncodeToString([]byte(body)) }
	for i, c := range []struct {
		contentType, body, format string
		want                      object
	}{
		{"text/html", page, "auto", object{"text": "Menu", "text_chars_total": 4, "text_extraction": "html", "body": nil, "bytes_returned": nil, "sha256_returned": nil}},
		{"text/html", page, "raw", object{"body": page, "text": nil, "text_extraction": "none"}},
		{"application/pdf", pdf, "auto", object{"text": "Nine sacks", "text_extraction": "pdf", "content_family": "pdf", "charset": nil}},
		{"application/octet-stream", pdf, "raw", object{"body": in64(pdf), "encoding": "base64", "content_family": "pdf"}},
		{"application/pdf", broken, "text", object{"body": in64(broken), "encoding": "base64", "text_extraction": "failed", "text": nil}},
		{"", archive, "auto", object{"body": in64(archive), "content_family": "archive", "sha256_returned": hexHash(archive)}},
		{"application/x-mill", "\x00\x01\x02", "text", object{"body": "AAEC", "content_family": "binary"}},
		{"text/csv", "a,😀", "text", object{"text": "a,😀", "text_chars_total": 4, "text_extraction": "none"}},
		{"text/plain; charset=shift_jis", "\x90\x85", "auto", object{"body": "水", "charset": "shift_jis", "charset_source": "content-type", "bytes_returned": 2}},
		{"text/plain; charset=latin1", "\xff\xfea\x00", "auto", object{"body": "a", "charset": "utf-16le", "charset_source": "bom"}},
		{"text/xml", "<?xml version='1.0' encoding='koi8-r'?><a>\xc1</a>", "auto", object{"charset": "koi8-r", "charset_source": "xml-decl"}},
		{"text/plain", "caf\xe9", "auto", object{"body": "café", "charset": "windows-1252", "charset_source": "fallback"}},
		{"text/plain; charset=utf-8", "a\xffb", "auto", object{"body": "a\uFFFDb", "decode_replacements": 1}},
		{"text/plain", "", "auto", object{"body": "", "bytes_total": 0, "sha256": hexHash(""), "next_offset": nil}},
	} {
		url := site.Handle(fmt.Sprint("/", i), testweb.Serve(c.contentType, c.body))
		s.fetch(t, object{"url": url, "format": c.format}).want(t, c.want)
	}
}

func (s mcpStack) testPaging(t *testing.T) {
	site := testweb.NewSite(t)
	const text = "a水😀é turns 😀😀 on"
	url := site.Handle("/", testweb.Sequence(testweb.HTML("<p>"+text), testweb.HTML("changed meanwhile")))
	for format, want := range map[string]string{"text": text, "raw": "<p>" + text} {
		var joined string
		for offset := any(0); offset != nil; {
			window := s.fetch(t, object{"url": url, "format": format, "max_bytes": 5, "offset": offset})
			window.want(t, object{"offset": offset, "truncated": window["next_offset"] != nil})
			joined, offset = joined+window.text("text")+window.text("body"), window["next_offset"]
		}
		if joined != want {
			t.Errorf("the %s windows join to %q", format, joined)
		}
		s.fetch(t, object{"url": url, "format": format, "offset": 100}).want(t, object{"error": "invalid_argument", "url_final": url})
	}
	wantParts(t, jsonOf(s.fetch(t, object{"url": url, "max_bytes": 2_000_000})["warnings"]), "1000000")
	binary := site.Handle("/binary", testweb.Serve("application/x-mill", strings.Repeat("\x00\x01", 300_000)))
	window := s.fetch(t, object{"url": binary, "max_bytes": 1_000_000}).want(t, object{"bytes_returned": 512_000, "next_offset": 512_000})
	wantParts(t, jsonOf(window["warnings"]), "512000")
}

func (s mcpStack) testPastTheCap(t *testing.T) {
	site, server := testweb.NewSite(t), startMCP(t, s.fetchmill, "--max-bytes", "100")
	body := strings.Repeat("水車 mill ", 20)
	ranged := site.Handle("/ranged.txt", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "a.txt", time.Time{}, strings.NewReader(body))
	})
	var joined string
	for offset := any(0); offset != nil; {
		window := server.fetch(t, object{"url": ranged, "max_bytes": 61, "offset": offset})
		window.want(t, object{"body_complete": false, "sha256": nil, "bytes_total": len(body)})
		joined, offset = joined+window.text("body"), window["next_offset"]
	}
	if joined != body {
		t.Errorf("the windows join to %q", joined)
	}
	server.fetch(t, object{"url": ranged, "offset": 1}).want(t, object{"served_from": "cache", "bytes_read": 100, "truncated": true})
	server.fetch(t, object{"url": ranged, "offset": 120, "max_bytes": 3}).want(t, object{"status": 206, "body": "水", "next_offset": 123})
	server.fetch(t, object{"url": ranged, "offset": 1000}).want(t, object{"error": "invalid_argument"})
	server.fetch(t, object{"url": site.Handle("/whole", testweb.Text(body)), "offset": 150}).
		want(t, object{"error": "too_large", "bytes_read": 100, "bytes_total": len(body)})
}

func (s mcpStack) testRefusals(t *testing.T) {
	site, strict, closed := testweb.NewSite(t), testweb.NewSite(t), testweb.NewSite(t)
	strict.Handle("/robots.txt", testweb.Text("User-agent: *\nDisallow: /"))
	closed.Handle("/", testweb.Raw("no HTTP"))
	listener, err := net.Listen("tcp", "127.1.0.1:0") // ours, but outside the range that is allowed
	check(t, err)
	inner := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the guard let a request through")
	})}}
	inner.Start()
	defer inner.Close()
	for i := range 5 {
		site.Handle(fmt.Sprint("/hop", i), testweb.Redirect(302, fmt.Sprint("/hop", i+1)))
	}
	site.Handle("/hop5", testweb.Text("there"))
	s.fetch(t, object{"url": site.URL("/hop1")}).want(t, object{"body": "there"})

	missing, toStrict := site.Handle("/missing", testweb.Status(404)), site.Handle("/strict", testweb.Redirect(302, strict.URL("/")))
	for _, c := range []struct{ arguments, want object }{
		{object{"url": inner.URL, "allow_private": "127.0.0.0/8", "allow-host": listener.Addr().String()},
			object{"error": "blocked_url", "rule": "private_address", "hop": 0, "url_final": omitted}},
		{object{"url": site.Handle("/inward", testweb.Redirect(302, inner.URL))},
			object{"error": "blocked_url", "rule": "private_address", "hop": 1, "redirects": []object{{"status": 302, "location": inner.URL}}}},
		{object{"url": "file://" + testenv.Dir(t)}, object{"error": "blocked_url", "rule": "scheme"}},
		{object{"url": "no such URL"}, object{"error": "blocked_url", "rule": "invalid_url"}},
		{object{"url": "http://a:b@" + site.Addr().String()}, object{"error": "blocked_url", "rule": "userinfo"}},
		{object{"url": site.URL("/hop0")}, object{"error": "blocked_url", "rule": "too_many_redirects"}},
		{object{"url": strict.URL("/"), "ignore_robots": true}, object{"error": "blocked_url", "rule": "robots"}},
		{object{"url": toStrict}, object{"rule": "robots", "hop": 1, "url_final": toStrict, "redirects": []object{{"status": 302, "location": strict.URL("/")}}}},
		{object{"url": site.Handle("/paid", testweb.Answer(402, "text/plain", "Pay up"))},
			object{"error": "upstream_refused", "status": 402, "reason": "http_402", "body_summary": "Pay up"}},
		{object{"url": site.Handle("/down", testweb.Sequence(testweb.Status(502), testweb.Text("a retry")))},
			object{"error": "upstream_down", "phase": "status", "status": 502}},
		{object{"url": closed.URL("/")}, object{"error": "upstream_down", "url_final": omitted}},
		{object{"url": missing}, object{"error": "upstream_status", "status": 404, "url_final": missing}},
		{object{"url": site.Handle("/image", testweb.Serve("image/png", "\x89PNG\r\n\x1a\n"))}, object{"error": "unsupported_content_type", "content_type": "image/png"}},
		{object{"url": missing, "max_bytes": 0}, object{"error": "invalid_argument"}},
		{object{"url": missing, "offset": -1}, object{"error": "invalid_argument"}},
		{object{"url": missing, "format": "html"}, object{"error": "invalid_argument"}},
		{object{"url": ""}, object{"error": "invalid_argument"}},
	} {
		got := s.fetch(t, c.arguments).want(t, c.want).want(t, object{"url_requested": c.arguments["url"]})
		if got.text("message") == "" || got["error"] == "upstream_refused" && !strings.Contains(got.text("hint"), "archive") {
			t.Errorf("%v lacks its message or hint", got)
		}
	}
}

func (s mcpStack) testRetryAfter403(t *testing.T) {
	site := testweb.NewSite(t)
	url := site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.UserAgent(), "mill@example.org") {
			w.WriteHeader(http.StatusForbidden)
		}
	})
	wantParts(t, s.fetch(t, object{"url": url}).want(t, object{"status": 200}).text("user_agent_used"), "fetchmill/", "mill@example.org")
	startMCP(t, s.fetchmill).fetch(t, object{"url": url}).want(t, object{"error": "upstream_refused", "status": 403})
	if hits := site.Hits("/"); hits != 3 {
		t.Errorf("%d requests, want two with a contact and one without", hits)
	}
}

func (s mcpStack) testBudgets(t *testing.T) {
	newSite := func() *testweb.Site {
		site := testweb.NewSite(t)
		site.Handle("/page*", testweb.Text("flour"))
		return site
	}
	exhausted := func(got object, budget string, most float64) {
		t.Helper()
		if wait, _ := got.want(t, object{"error": "budget_exhausted", "budget": budget})["retry_after_s"].(float64); wait < 1 || wait > most {
			t.Errorf("retry_after_s is %v", got["retry_after_s"])
		}
	}
	server := startMCP(t, s.fetchmill, "--site-rpm", "3", "--calls-per-hour", "12")
	site := newSite()
	var calls []int
	for i := range 8 {
		calls = append(calls, server.begin("fetch_url", object{"url": site.URL(fmt.Sprint("/page", i))}))
	}
	var passed []any
	for _, call := range calls {
		if got := objectOf(t, server.plain(t, call)); got["error"] == nil {
			passed = append(passed, got["url_final"])
		} else {
			exhausted(got, "host_minute", 20)
		}
	}
	if len(passed) != 3 || len(site.PageRequests()) != 3 {
		t.Fatalf("%d calls passed, with %d requests, want a burst of 3", len(passed), len(site.PageRequests()))
	}
	server.fetch(t, object{"url": passed[0]}).want(t, object{"served_from": "cache"})
	short := newSite().Handle("/", testweb.Redirect(302, site.URL("/page")))
	exhausted(server.fetch(t, object{"url": short}).want(t, object{"url_final": short}), "host_minute", 20)

	paused := newSite()
	server.fetch(t, object{"url": paused.Handle("/", testweb.WithHeader("Retry-After", "600", testweb.Status(429)))}).want(t, object{"status": 429})
	exhausted(server.fetch(t, object{"url": paused.URL("/page")}), "host_minute", 600)
	exhausted(server.fetch(t, object{"url": newSite().URL("/page")}), "global_hour", 3600)

	// The day's count is shared by all MCP servers, and apart from that of enqueue.
	site, daily := newSite(), startMCP(t, s.fetchmill, "--site-daily", "2")
	s.fetchmill.Output(t, "enqueue", string(site.URL("/page0")))
	s.fetch(t, object{"url": site.URL("/page1")}).want(t, object{"status": 200})
	daily.fetch(t, object{"url": site.URL("/page2")}).want(t, object{"status": 200})
	exhausted(daily.fetch(t, object{"url": site.URL("/page3")}), "host_day", 24*3600)
	s.row(t, "UPDATE fetchmill.site SET day_calls = 999 WHERE name = $1 RETURNING name", site.Addr().Addr().String())
	s.fetch(t, object{"url": site.URL("/page3")}).want(t, object{"status": 200})
	exhausted(s.fetch(t, object{"url": site.URL("/page4")}), "host_day", 24*3600)

	site = newSite()
	site.Handle("/robots.txt", testweb.Text("User-agent: *\nCrawl-delay: 0.3"))
	for _, call := range []int{s.begin("fetch_url", object{"url": site.URL("/page0")}), s.begin("fetch_url", object{"url": site.URL("/page1")})} {
		wantParts(t, s.plain(t, call), "flour")
	}
	if asked := site.PageRequests(); asked[1].Arrived.Sub(asked[0].Arrived) < 300*time.Millisecond {
		t.Errorf("a burst passed Crawl-delay: %v", asked)
	}
}
