package tiers

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func verbatim(u jobs.URL) Request {
	req := ask(u)
	req.Call = &fetch.Call{Verbatim: true, Text: true}
	return req
}

func TestVerbatimIsOneBareGET(t *testing.T) {
	site := testweb.NewSite(t)
	page := `<meta http-equiv="refresh" content="0;url=/other">` + shell
	req := verbatim(site.Handle("/", testweb.HTML(page)))
	req.Options.Headers, req.Options.Contact, req.Options.Render = []jobs.Header{"X-Key: secret"}, "ops@example.org", jobs.RenderAlways
	result := fetchURL(t, req)
	if result.Page != nil || result.Failure != nil || string(result.Response.Body.Bytes) != page {
		t.Fatalf("result = %+v", result)
	}
	if want := (fetch.Plain{Text: "Home Shop\nMill Ltd, 1 River Lane. All rights reserved.", ScriptShell: true}); *result.Plain != want {
		t.Errorf("plain = %+v", result.Plain)
	}
	log := site.Requests()
	if h := log[0].Header; len(log) != 1 || h.Get("Accept") != "*/*" || h.Get("X-Key") != "" || h.Get("User-Agent") != "fetchmill/"+jobs.Version() {
		t.Errorf("requests = %+v", log)
	}
}

func TestVerbatimAddsTheContactAfterA403(t *testing.T) {
	site := testweb.NewSite(t)
	req := verbatim(site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.UserAgent(), "@") {
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	wantFailure(t, fetchURL(t, req), "upstream_refused/http_403")
	req.Options.Contact = "ops@example.org"
	if result := fetchURL(t, req); result.Failure != nil || !strings.HasSuffix(result.Response.UserAgent, "(+ops@example.org)") {
		t.Errorf("got %v as %s", result.Failure, result.Response.UserAgent)
	}
	wantHits(t, site, "/", 3)
}

func TestVerbatimTypes(t *testing.T) {
	site := testweb.NewSite(t)
	get := func(contentType, body string) fetch.Result {
		return fetchURL(t, verbatim(site.Handle("/", testweb.Serve(contentType, body))))
	}
	if plain := get("application/pdf", testweb.PDF("", "*One*", "Two")).Plain; plain.Text != "*One*\n\nTwo" {
		t.Errorf("plain = %+v", plain)
	}
	if result := get("application/pdf", "%PDF-1.4 broken"); result.Failure != nil || result.Plain.Unreadable == "" {
		t.Errorf("result = %+v", result)
	}
	if result := get("application/zip", "PK\x03\x04\x00"); result.Failure != nil || result.Plain != nil {
		t.Errorf("result = %+v", result)
	}
	wantFailure(t, get("image/gif", "GIF89a"), "unsupported_content_type/image/gif")
	wantFailure(t, get("text/html", wall), "upstream_refused/bot_wall")
}

func TestVerbatimRange(t *testing.T) {
	const file = "0123456789abcdefghij"
	site := testweb.NewSite(t)
	req := verbatim(site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "a.txt", time.Time{}, strings.NewReader(file))
	}))
	req.Options.MaxBytes, req.Call.RangeFrom = 10, 15
	if result := fetchURL(t, req); result.Failure != nil || string(result.Response.Body.Bytes) != "fghij" || result.Response.Body.Complete {
		t.Errorf("got %v, %+v", result.Failure, result.Response)
	}
	req.Call.RangeBytes = 2
	if got := string(fetchURL(t, req).Response.Body.Bytes); got != "fg" {
		t.Errorf("a range of two bytes is %q", got)
	}
	req.Call.RangeFrom = 99
	wantFailure(t, fetchURL(t, req), "invalid_argument")

	site.Handle("/", testweb.Text(file))
	if f := wantFailure(t, fetchURL(t, req), "too_large"); *f.BytesRead != 10 || *f.BytesTotal != 20 {
		t.Errorf("failure = %+v", f.Detail)
	}
}

func TestListingsAreLeftAsBytes(t *testing.T) {
	const sitemap = `<?xml version="1.0"?><urlset><url><loc>https://example.org/</loc></url></urlset>`
	site := testweb.NewSite(t)
	req := ask(site.URL("/"))
	req.Kind, req.Options.MaxBytes, req.Options.Render = jobs.KindListing, 10, jobs.RenderAlways
	for contentType, body := range map[string]string{"text/html": sitemap, "application/gzip": testweb.Compress("gzip", sitemap), "image/png": sitemap} {
		site.Handle("/", testweb.Serve(contentType, body))
		if result := fetchURL(t, req); result.Failure != nil || result.Page != nil || string(result.Response.Body.Bytes) != body {
			t.Errorf("%s: %+v", contentType, result)
		}
	}
	site.Handle("/", testweb.HTML(wall))
	wantFailure(t, fetchURL(t, req), "upstream_refused/bot_wall")
}
