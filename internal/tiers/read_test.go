package tiers

import (
	"net/http"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestMarkdownFromTheOrigin(t *testing.T) {
	const text = "<div align=center></div>\n\n# Mills\n\nSee [the wheel](wheel.md).\n"
	site := testweb.NewSite(t)
	result := fetchURL(t, ask(site.Handle("/docs/", testweb.Serve("text/markdown", text))))
	if page := wantPage(t, result, jobs.TierMarkdown, "# Mills"); page.Title != "Mills" || page.FromHTML {
		t.Errorf("page = %+v", page)
	}
	wantLinks(t, result, site.URL("/docs/wheel.md"))
	if accept := site.Requests()[0].Header.Get("Accept"); accept != "text/markdown, text/html;q=0.9, */*;q=0.8" {
		t.Errorf("Accept: %s", accept)
	}
}

func TestLinksInMarkdownAreBoundedAndItsTextIsNot(t *testing.T) {
	site := testweb.NewSite(t)
	text := "[a](/first)\n\n```\n" + strings.Repeat("[", maxBrackets) + "\n```\n\n[b](/last)"
	result := fetchURL(t, ask(site.Handle("/", testweb.Serve("text/markdown", text))))
	wantPage(t, result, jobs.TierMarkdown, "[b](/last)")
	wantLinks(t, result, site.URL("/first"))
}

func TestTextIsKeptAsItIs(t *testing.T) {
	site := testweb.NewSite(t)
	const readme, fence = "# Use\n\n```go\nif a < b && *p {\n\tf(x_y)\n}\n```", "```"
	for _, c := range []struct{ path, contentType, body, before, after string }{
		{"/README", "text/plain", readme, "````\n", "\n````"},
		{"/README.md", "text/plain", readme, "", ""},
		{"/a.json", "application/json", `{"a_b": ["<i>", "*"]}`, fence + "json\n", "\n" + fence},
		{"/a.xml", "application/xml", "<?xml version=\"1.0\"?>\n<a>b</a>", fence + "xml\n", "\n" + fence},
	} {
		page := wantPage(t, fetchURL(t, ask(site.Handle(c.path, testweb.Serve(c.contentType, c.body)))), jobs.TierHTTP)
		if page.Markdown != c.before+c.body+c.after || page.ContentType != c.contentType {
			t.Errorf("%s: got %q as %s", c.path, page.Markdown, page.ContentType)
		}
	}
}

func TestCharsetsAreDecodedAndTheBytesKept(t *testing.T) {
	site := testweb.NewSite(t)
	for _, c := range []struct{ contentType, body, want string }{
		{"text/html", "<meta charset=gb2312><p>\xd6\xec\xe9\x46\xbb\xf9</p>", "朱镕基"},
		{"text/html; charset=Shift_JIS", "<p>\x93\xfa\x96\x7b\x8c\xea</p>", "日本語"},
		{"", "<html><p>caf\xe9 au lait</p>", "café"},
		{"text/plain", "\xff\xfea\x00\xe9\x00", "aé"},
	} {
		result := fetchURL(t, ask(site.Handle("/", testweb.Serve(c.contentType, c.body))))
		if wantPage(t, result, jobs.TierHTTP, c.want); string(result.Response.Body.Bytes) != c.body || !result.Response.Body.Complete {
			t.Errorf("body = %q", result.Response.Body.Bytes)
		}
	}
}

func TestStrayBytesNeverReachText(t *testing.T) {
	site := testweb.NewSite(t)
	for _, contentType := range []string{"text/html; charset=utf-8", "text/plain; charset=utf-8", "text/markdown; charset=utf-8"} {
		body := "<title>A\x00\xff</title><p>" + story + " \x00 \xff <a href=/x>b\x00\xff</a> [c\x00](/y)</p>"
		result := fetchURL(t, ask(site.Handle("/", testweb.WithHeader("X-Robots-Tag", "caf\xe9", testweb.Serve(contentType, body)))))
		page := wantPage(t, result, result.Page.Tier, story)
		all := page.Markdown + page.Title + page.Signals.XRobotsTag + result.Response.Headers["x-robots-tag"]
		for _, link := range result.Links {
			all += link.Text
		}
		if all != jobs.CleanText(all) {
			t.Errorf("%s: %q", contentType, all)
		}
	}
}

func TestShortStaticPagesStartNoBrowser(t *testing.T) {
	site := testweb.NewSite(t)
	const article = "<h1>Mills</h1><p>" + story + " Nothing is ever lost.</p>"
	for _, middle := range []string{article, "<article>" + article + "</article>", article + `<script src="/site.js"></script>`} {
		page := wantPage(t, fetchURL(t, ask(site.Handle("/", testweb.HTML(chrome+middle+imprint)))), jobs.TierHTTP, story, "Nothing is ever lost.")
		if strings.Contains(page.Markdown, "Shop") {
			t.Errorf("navigation in %q", page.Markdown)
		}
	}
	wantPage(t, fetchURL(t, ask(site.Handle("/", testweb.HTML("ok")))), jobs.TierHTTP, "ok")
}

func TestXHTMLMayCloseAScriptInItsTag(t *testing.T) {
	const page = `<html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="a.js"/></head><body><p>` + story + `</p></body></html>`
	wantPage(t, fetchURL(t, ask(testweb.NewSite(t).Handle("/", testweb.Serve("application/xhtml+xml", page)))), jobs.TierHTTP, story)
}

func TestLinksAroundABadOneAreKept(t *testing.T) {
	site := testweb.NewSite(t)
	result := fetchURL(t, ask(site.Handle("/", testweb.HTML(testweb.Article("Hub", "/a", "http://[bad", "/i.php?/topic/7/&b=1&a=2", "/svc?wsdl")))))
	wantPage(t, result, jobs.TierHTTP)
	wantLinks(t, result, site.URL("/a"), site.URL("/i.php?/topic/7/&b=1&a=2"), site.URL("/svc?wsdl"))
}

func TestLinksStandBesideNoContent(t *testing.T) {
	site := testweb.NewSite(t)
	req := ask(site.Handle("/", testweb.HTML(testweb.Article("Hub", "/a"))))
	req.Options.Selector = ".missing"
	result := fetchURL(t, req)
	wantFailure(t, result, "no_content/no_match")
	wantLinks(t, result, site.URL("/a"))

	req.Options.Selector = "p:::"
	wantFailure(t, fetchURL(t, req), "invalid_argument")
}

func TestPDF(t *testing.T) {
	site := testweb.NewSite(t)
	file := testweb.PDF("On mills", "# 1 is *no* heading", story)
	download := site.Handle("/download", testweb.WithHeader("Content-Disposition", "attachment", testweb.Serve("application/octet-stream", file)))
	req := ask(site.Handle("/paper", testweb.Redirect(http.StatusFound, download)))
	page := wantPage(t, fetchURL(t, req), jobs.TierHTTP)
	if page.Title != "On mills" || page.ContentType != "application/pdf" || page.Markdown != `\# 1 is \*no\* heading`+"\n\n"+story {
		t.Errorf("page = %+v", page)
	}

	req.Options.MaxBytes = 100
	if f := wantFailure(t, fetchURL(t, req), "too_large"); !strings.Contains(f.Message, "--max-document-bytes") || *f.BytesRead != 100 || *f.BytesTotal != int64(len(file)) {
		t.Errorf("failure = %+v", f.Detail)
	}

	site.Handle("/download", testweb.Serve("application/pdf", testweb.PDF("", "", "First words\nand more")))
	if page := wantPage(t, fetchURL(t, ask(download)), jobs.TierHTTP); page.Title != "First words and more" {
		t.Errorf("title = %q", page.Title)
	}
	site.Handle("/download", testweb.Serve("application/pdf", testweb.PDF("A scan", "")))
	wantFailure(t, fetchURL(t, ask(download)), "no_content/scanned_pdf")
}

func TestPageCutBeforeItsTextNamesTheCap(t *testing.T) {
	req := ask(testweb.NewSite(t).Handle("/", testweb.HTML("<style>"+strings.Repeat("p{}", 100)+"</style><p>"+story)))
	req.Options.MaxBytes = 100
	if f := wantFailure(t, fetchURL(t, req), "no_content/empty"); !strings.Contains(f.Message, "--max-bytes") {
		t.Errorf("failure = %+v", f.Detail)
	}
}

func TestSignals(t *testing.T) {
	site := testweb.NewSite(t)
	for _, c := range []struct {
		header, value, head string
		want                fetch.Signals
	}{
		{"Server", "plain", "", fetch.Signals{}},
		{"Server", "plain", `<meta name="ROBOTS" content="NoIndex, follow">`, fetch.Signals{NoIndex: true, MetaRobots: "NoIndex, follow"}},
		{"X-Robots-Tag", "max-snippet: 5, none", "", fetch.Signals{NoIndex: true, XRobotsTag: "max-snippet: 5, none"}},
		{"X-Robots-Tag", "noai, otherbot: nofollow, noindex", "", fetch.Signals{AIOptOut: true, XRobotsTag: "noai, otherbot: nofollow, noindex"}},
		{"Content-Signal", "search=yes, ai-train=no", "", fetch.Signals{AIOptOut: true, ContentSignal: "search=yes, ai-train=no"}},
		{"Tdm-Reservation", "1", `<meta name="tdm-policy" content="/tdm">`, fetch.Signals{AIOptOut: true, TDMReservation: true, TDMPolicy: "/tdm"}},
		{"Tdm-Reservation", "1", `<meta name="tdm-reservation" content="0">`, fetch.Signals{}},
	} {
		u := site.Handle("/", testweb.WithHeader(c.header, c.value, testweb.HTML(c.head+"<p>"+story)))
		if got := wantPage(t, fetchURL(t, ask(u)), jobs.TierHTTP).Signals; got != c.want {
			t.Errorf("%s: %s and %s: got %+v", c.header, c.value, c.head, got)
		}
	}
}

func TestValidators(t *testing.T) {
	site := testweb.NewSite(t)
	moved := site.Handle("/moved", testweb.Status(http.StatusNotModified))
	req := ask(site.Handle("/", testweb.Redirect(http.StatusFound, moved)))
	wantFailure(t, fetchURL(t, req), "upstream_status")

	req.Validators, req.ValidatorsFor = fetch.Validators{ETag: `"1"`, LastModified: "Tue, 05 Mar 2024 11:00:00 GMT"}, moved
	if result := fetchURL(t, req); result.Page != nil || result.Failure != nil || result.Response.Status != http.StatusNotModified {
		t.Errorf("result = %+v", result)
	}
	if log := site.Requests(); log[2].Header.Get("If-None-Match") != "" || log[3].Header.Get("If-None-Match") != `"1"` || log[3].Header.Get("If-Modified-Since") == "" {
		t.Errorf("requests = %+v", log[2:])
	}
}

func TestStoredResponseIsReadWithNoRequest(t *testing.T) {
	site := testweb.NewSite(t)
	req := ask(site.Handle("/", testweb.HTML(testweb.Article("Mills"))))
	req.Stored = fetchURL(t, req).Response
	req.Options.Selector = "h1"
	for _, result := range []fetch.Result{fetchURL(t, req), shared.Read(t.Context(), req.Stored, req.Options.Extraction, req.Options.Scans)} {
		if page := wantPage(t, result, jobs.TierHTTP); strings.TrimSpace(page.Markdown) != "# Mills" {
			t.Errorf("Markdown = %q", page.Markdown)
		}
	}
	wantHits(t, site, "/", 1)
}
