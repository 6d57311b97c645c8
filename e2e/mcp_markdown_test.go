package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

func (s mcpStack) testMarkdown(t *testing.T) {
	site := testweb.NewSite(t)
	const source = "# Größe & <Maß>\n\n水車 turns.\n"
	if got := s.markdown(t, object{"url": site.Handle("/md", testweb.Serve("text/markdown", source))}); strings.TrimSpace(got) != strings.TrimSpace(source) {
		t.Errorf("the origin's Markdown came as %q", got)
	}
	if accept := site.RequestsFor("/md")[0].Header.Get("Accept"); accept != "text/markdown, text/html;q=0.9, */*;q=0.8" {
		t.Errorf("Accept is %q", accept)
	}
	wantParts(t, s.markdown(t, object{"url": site.Handle("/pdf", testweb.Serve("application/pdf", testweb.PDF("Ledger", "Nine sacks")))}), "Nine sacks")

	url := site.Handle("/page", testweb.HTML(testweb.Article("Sluices", "/gate")))
	if got := s.markdown(t, object{"url": url, "selector": "nav", "user_agent": "Reader/1", "locale": "de-DE"}); !strings.Contains(got, "/gate") || strings.Contains(got, "miller") {
		t.Errorf("the selector kept %q", got)
	}
	if header := site.RequestsFor("/page")[0].Header; header.Get("User-Agent") != "Reader/1" || !strings.HasPrefix(header.Get("Accept-Language"), "de-DE") {
		t.Errorf("the request had %v", header)
	}
	s.fetch(t, object{"url": url})
	const counts = "SELECT (SELECT count(*) FROM pages WHERE url = $1) AS pages, count(*) AS fetches FROM fetches WHERE url = $1"
	s.row(t, counts, url).want(t, object{"pages": 0, "fetches": 2})

	// With default arguments, the two page tools and batches share a response.
	wantParts(t, s.markdown(t, object{"url": url, "wait_until": "domcontentloaded", "timeout_ms": 60000, "headless": true}), "This page is about Sluices")
	s.own(t, "read_page", object{"url": url}).want(t, object{"title": "Sluices"})
	s.fetchmill.Output(t, "enqueue", "--contact", "mill@example.org", string(url))
	s.row(t, counts, url).want(t, object{"pages": 1, "fetches": 5})
	s.markdown(t, object{"url": url, "max_age_s": 0})
	if hits := site.Hits("/page"); hits != 4 {
		t.Errorf("%d requests, want one for each Accept and one for max_age_s", hits)
	}
}

func (s mcpStack) testMarkdownErrors(t *testing.T) {
	site := testweb.NewSite(t)
	site.Handle("/robots.txt", testweb.Text("User-agent: fetchmill\nDisallow: /closed"))
	site.Handle("/missing", testweb.Answer(404, "text/html", testweb.Article("Not here")))
	site.Handle("/down", testweb.Sequence(testweb.Status(503), testweb.Text("a retry")))
	site.Handle("/empty", testweb.Text(" "))
	site.Handle("/silent", testweb.Hold(nil, nil))
	for _, c := range []struct {
		path, form string
		arguments  object
	}{
		{"/closed", "ERROR: refused to fetch URL: ", object{}},
		{"/missing", "ERROR: failed to fetch URL: ", object{}},
		{"/down", "ERROR: failed to fetch URL: ", object{}},
		{"/empty", "ERROR: no extractable content found at URL", object{}},
		{"/silent", "ERROR: navigation to URL timed out after 200ms", object{"timeout_ms": 200}},
		{"/", "ERROR: failed to fetch URL: wait_until must be one of", object{"wait_until": "soon"}},
		{"/", "ERROR: failed to fetch URL: selector", object{"selector": "a["}},
		{"/", "ERROR: failed to fetch URL: user_agent", object{"user_agent": "a\r\nCookie: b"}},
		{"/", "ERROR: failed to fetch URL: viewport", object{"viewport": "wide"}},
	} {
		c.arguments["url"] = site.URL(c.path)
		want := strings.Replace(c.form, "URL", string(site.URL(c.path)), 1)
		if got := s.markdown(t, c.arguments); !strings.HasPrefix(got, want) {
			t.Errorf("%v gave %q, want %q", c.arguments, got, want)
		}
	}
	if asked := site.Hits("/closed") + site.Hits("/"); asked > 0 {
		t.Errorf("%d requests for what was refused", asked)
	}
}

func (s mcpStack) testBrowser(t *testing.T) {
	site := testweb.NewSite(t)
	shell := func(script string) http.HandlerFunc {
		return testweb.HTML(`<!doctype html><title>App</title><div id="root"></div>` + script)
	}
	const draw = `root.innerHTML = "<article><h1>Drawn</h1><p>The window is " + innerWidth + " wide. " + "The wheel turns all day. ".repeat(20) + "</p></article>"`
	app := site.Handle("/app", shell("<script>"+draw+"</script>"))
	wantParts(t, s.markdown(t, object{"url": app, "viewport": object{"width": 777, "height": 600}, "wait_until": "load", "poll_interval_ms": 50}), "777 wide")
	s.fetch(t, object{"url": app}).want(t, object{"likely_needs_js": true})
	wantParts(t, s.markdown(t, object{"url": app, "headless": false}), "ERROR: failed to fetch", "xvfb-run")

	forbidden := site.Handle("/forbidden", testweb.Sequence(testweb.Status(403), testweb.HTML(testweb.Article("For browsers"))))
	wantParts(t, s.markdown(t, object{"url": forbidden}), "This page is about For browsers")

	spinner := site.Handle("/spinner", shell(`<script>root.textContent = "Loading..."</script>`))
	wantParts(t, s.markdown(t, object{"url": spinner, "poll_budget_ms": 200}), "ERROR: no extractable content found at "+string(spinner))

	restless := site.Handle("/restless", shell("<script>"+draw+`; setInterval(() => root.querySelector("p").append("And more grain. "), 10)</script>`))
	wantParts(t, s.markdown(t, object{"url": restless, "poll_budget_ms": 1}), "The wheel turns")
	s.row(t, "SELECT tier, partial FROM pages WHERE url = $1", restless).want(t, object{"tier": "browser", "partial": true})

	site.Handle("/stuck.js", testweb.Hold(nil, nil))
	stuck := site.Handle("/stuck", shell(`<script src="/stuck.js"></script>`))
	hasty := startMCP(t, s.fetchmill, "--timeout", "3s") // so that the limit that runs out is the browser's
	wantParts(t, hasty.markdown(t, object{"url": stuck, "timeout_ms": 3001}), fmt.Sprintf("ERROR: navigation to %s timed out after 3001ms", stuck))
}
