package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// saying serves an article that has one sentence of its own.
func (s linkedSite) saying(path, sentence string) (url, html string) {
	html = strings.Replace(testweb.Article("Notes"), "</article>", "<p>"+sentence+"</p></article>", 1)
	return string(s.Handle(path, testweb.HTML(html))), html
}

// wantExit runs a command that is to end with this code, and to say these things on standard error.
func (f *fleet) wantExit(code int, phrase string, args ...string) {
	f.t.Helper()
	result := f.Run(f.t, args...)
	if wantPhrases(f.t, result.Stderr, phrase); result.Code != code {
		f.t.Errorf("%q exited with %d, want %d", args, result.Code, code)
	}
}

func TestFullCorpus(t *testing.T) {
	f := crawler(t)
	f.sub(t, "search", testSearch)
	f.sub(t, "get", testGet)
	f.sub(t, "get-without-a-page", testGetWithoutAPage)
	f.sub(t, "reextract", testReextract)
}

func testSearch(t *testing.T, f *fleet, site linkedSite) {
	url, _ := site.saying("/a", "The walrus naps on the floe. 海象在冰上睡觉。")
	f.run(url)
	f.await(url, `SELECT url FROM search('walruses')`)
	matches := decodeLines[fetchmill.Match](t, f.do("search", "--json", "--site", siteName(site.Site), "--batch", t.Name(), "海象", "nap"))
	if len(matches) != 1 || matches[0].Title != "Notes" || !strings.Contains(matches[0].Snippet, "**naps** on the floe. **海象**") {
		t.Errorf("the matches are %+v", matches)
	}

	site.saying("/a", "The narwhal dives.")
	f.run("--refresh")
	wantPhrases(t, f.do("search", "narwhal"), "Notes "+url, "The **narwhal** dives.")
	f.wantExit(0, "No page has", "search", "walrus")
	f.wantExit(1, "not found", "search", "narwhal", "--batch", "unknown")
}

func testGet(t *testing.T, f *fleet, site linkedSite) {
	now := func() string { return time.Now().Format(time.RFC3339Nano) }
	before := now()
	url, first := site.saying("/price", "A sack costs 4 coins.")
	f.run(url)
	early := now()
	site.saying("/price", "A sack costs 5 coins.")
	f.run("--refresh")
	_, last := site.saying("/price", "A sack costs 6 coins.")
	f.run("--refresh")

	wantPhrases(t, f.do("get", url+"#top"), "# Notes", "6 coins")
	wantPhrases(t, f.do("get", url, "--diff"), "-A sack costs 5 coins. +A sack costs 6 coins.")
	wantPhrases(t, f.do("get", url, "--diff", "--at", early), "-A sack costs 4 coins. +A sack costs 6 coins.")
	if f.do("get", url, "--raw") != last || f.do("get", url, "--raw", "--at", early) != first {
		t.Error("--raw does not give the origin's bytes")
	}
	then := f.Run(t, "get", url, "--at", early)
	wantPhrases(t, then.Stdout, "4 coins")
	wantPhrases(t, then.Stderr, "As checked at", "found it changed")
	wantPhrases(t, f.do("get", url, "--at", early, "--json"), `"check_before":{`, `"check_after":{`, "4 coins")
	f.wantExit(1, "its first is of", "get", url, "--at", before)
	f.wantExit(2, "neither a time", "get", url, "--at", "last spring")

	site.Handle("/price", testweb.Status(410))
	f.run("--refresh")
	gone := f.Run(t, "get", url)
	if wantPhrases(t, gone.Stderr, "was gone (410)"); gone.Code != 1 {
		t.Errorf("exit code %d for a page that is gone", gone.Code)
	}
	_, advised, _ := strings.Cut(gone.Stderr, "--at ")
	wantPhrases(t, f.do("get", url, "--at", strings.TrimSpace(advised)), "6 coins")
}

func testGetWithoutAPage(t *testing.T, f *fleet, site linkedSite) {
	const blank = "<!doctype html><title></title><body></body>"
	empty := string(site.Handle("/empty", testweb.HTML(blank)))
	f.run(empty, site.url("/missing"), "--render", "never")
	f.wantExit(1, "failed with upstream_status", "get", site.url("/missing"))
	f.wantExit(1, "fetchmill enqueue", "get", site.url("/unknown"))
	if raw := f.do("get", empty, "--raw"); raw != blank {
		t.Errorf("the bytes that gave no page are %q", raw)
	}
}

func testReextract(t *testing.T, f *fleet, site linkedSite) {
	static, _ := site.saying("/static", "The heron waits.")
	_, drawn := site.saying("/unused", "The otter swims.")
	body := strings.ReplaceAll(drawn[strings.Index(drawn, "<main>"):strings.Index(drawn, "</body>")], "\n", "")
	app := string(site.Handle("/app", testweb.HTML(`<!doctype html><title>App</title><div id="root"></div><script>root.innerHTML = '`+body+`'</script>`)))
	f.run(static, app)
	f.wantJobs("tier", "/app browser, /static http")
	asked := len(site.Requests())
	// As an older and worse extractor left them.
	worsen := func() {
		f.exec(`UPDATE fetchmill.version SET markdown = 'junk', markdown_sha256 = 'junk', extractor_version = 0 WHERE site = '` + siteName(site.Site) + `'`)
	}

	worsen()
	wantPhrases(t, f.do("reextract", "--outdated"), "Read 2 pages again: 2 changed, 0 the same.")
	f.await(app, `SELECT url FROM search('otter')`)
	if len(site.Requests()) != asked {
		t.Error("reextract made a request")
	}
	f.run("--refresh")
	f.wantJobs("change", "/app same, /static same")

	worsen()
	f.run("--refresh")
	f.wantJobs("change", "/app same, /static same")

	wantPhrases(t, f.do("reextract", "--batch", t.Name(), "--selector", "table"), "0 changed", "Left 2 pages alone")
	wantPhrases(t, f.do("reextract", static, "--selector", "p:last-child", "--json"), `"changed":1`)
	f.want("The heron waits.", `SELECT markdown FROM versions WHERE url = $1`, static)
	f.wantExit(2, "--selector", "reextract", "--selector", "p[")
}

func TestDocumentedQueries(t *testing.T) {
	f := crawler(t)
	site := newLinkedSite(t)
	site.tagged("/docs/", "Home", "limits", "old", "moved", "quiet", "missing", "https://example.org/about")
	site.saying("/docs/limits", "There is no limit.")
	site.page("/docs/old")
	site.Handle("/docs/moved", testweb.Redirect(301, "/elsewhere"))
	site.saying("/elsewhere", "This rate limit is deprecated.")
	_, twin := site.saying("/docs/quiet", "This rate limit is deprecated.")
	site.Handle("/docs/quiet", testweb.WithHeader("Content-Signal", "ai-train=no", testweb.HTML(twin)))
	f.enqueue("docs", []string{`{"url": "` + site.url("/docs/") + `", "meta": {"team": "platform"}}`}, "--crawl")
	site.saying("/docs/limits", `The rate limit is ten.<script type="application/ld+json">{"@type": "Product", "name": "Flour",
		"offers": [{"price": "4.50", "priceCurrency": "EUR"}, {"price": 40, "priceCurrency": "EUR"}, {"price": "ask"}]}</script>`)
	site.Handle("/docs/old", testweb.Status(410))
	f.do("enqueue", "--batch", "docs", "--refresh")
	f.await("1", `SELECT count(*) FROM search('ten')`)

	// A row's columns stand apart by spaces, rows by commas. … is any text.
	want := map[string]string{
		"How far each batch is":                            "docs finished 4 2 0",
		"Why jobs failed":                                  "upstream_status 404 1 /docs/missing, upstream_status 410 1 /docs/old",
		"A batch's pages, beside the columns of its list":  "platform Home",
		"What the last refresh found":                      "changed /docs/limits, gone /docs/old",
		"The pages that change most often":                 "/docs/limits 2",
		"Broken links, with the pages that hold them":      "/docs/ /docs/missing 404, /docs/ /docs/old 410",
		"The other sites that pages link to":               "example.org 1",
		"URLs that redirect":                               "/docs/moved /elsewhere 1",
		"The same text under several URLs":                 "[/docs/moved /docs/quiet]",
		"Pages that opt out of AI use":                     "/docs/quiet",
		"How many of the last day's checks a 304 answered": "docs 12 1",
		"Every product under 10 euros":                     "/docs/limits Flour 4.50",
		"The best matches, with columns of their pages":    "/docs/limits en …The **rate** **limit** is ten.",
	}
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "sql.md"))
	check(t, err)
	queries := regexp.MustCompile("### (.+)\n\n```sql\n([^`]+)```").FindAllStringSubmatch(string(page), -1)
	if len(queries) != len(want) || strings.Count(string(page), "```sql") != len(want) {
		t.Errorf("docs/sql.md has %d queries, and this test knows %d", len(queries), len(want))
	}
	for _, query := range queries {
		got, err := f.query(query[2])
		got = strings.ReplaceAll(got, site.url(""), "")
		pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(want[query[1]]), "…", ".*") + "$"
		if err != nil || !regexp.MustCompile(pattern).MatchString(got) {
			t.Errorf("%s: gave %q, %v; want %q", query[1], got, err, want[query[1]])
		}
	}
}
