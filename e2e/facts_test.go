package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func product(name, canonical, price string) http.HandlerFunc {
	head := `<meta name="description" content="Fine ` + name + `"><link rel="canonical" href="` + canonical + `"><meta name="sku" content="` + price + `">
		<script type="application/ld+json">{"@graph": [{"@type": "Product", "offers": {"price": "` + price + `"}}]}</script><title>`
	return testweb.HTML(strings.Replace(testweb.Article(name), "<title>", head, 1))
}

func TestFactsAndFields(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	flour := site.Handle("/flour", testweb.Sequence(product("Flour", "/flour", "4.50"), product("Flour", "/flour", "12")))
	if result := f.Run(t, "enqueue", "--field", "price=p[", string(flour)); result.Code != 2 || !strings.Contains(result.Stderr, "CSS") {
		t.Errorf("a bad selector gives %+v", result)
	}
	f.enqueue("shop", []string{string(flour)}, "--field", "sku=meta[name=sku]@content", "--field", "none=.absent")
	const cheap = `SELECT count(*) FROM pages WHERE data @? '$.json_ld[*] ? (@."@type" == "Product" && @.offers.price.double() < 10)'`
	f.want("1", cheap)
	f.want("Fine Flour "+string(flour), `SELECT description || ' ' || canonical_url FROM pages`)
	f.want(`{"sku": "4.50", "none": null}`, `SELECT fields::text FROM jobs`)
	wantParts(t, f.do("export", "--batch", "shop"), `"sku":"4.50"`, `"description":"Fine Flour"`)
	wantParts(t, f.do("export"), `"sku":"4.50"`)

	since := f.now()
	f.enqueue("shop", nil, "--refresh")
	f.want("0", cheap)
	f.want("changed 12 1", `SELECT concat_ws(' ', change, fields ->> 'sku', (SELECT count(*) FROM versions)) FROM jobs`)
	wantParts(t, f.do("export", "--batch", "shop", "--changed-since", since), `"sku":"12"`)

	f.exec(`UPDATE fetchmill.version SET (description, data, extractor_version) = (NULL, NULL, 0)`)
	f.do("reextract", "--batch", "shop", "--field", "name=h1")
	f.want("Fine Flour Flour", `SELECT description || ' ' || (fields ->> 'name') FROM pages, jobs WHERE data IS NOT NULL`)
}

func TestDuplicatesGiveWayToTheCanonicalURL(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	variant, canonical := site.Handle("/print", product("Oats", "/oats", "1")), site.Handle("/oats", product("Oats", "/oats", "1"))
	f.enqueue("a", []string{string(variant)})
	since := f.now()
	f.enqueue("a", []string{string(canonical)})
	if pages := f.export("--drop-duplicates"); len(pages) != 1 || pages[0].URL != string(canonical) {
		t.Errorf("exported %+v", pages)
	}
	f.wantDeletes(variant, "--drop-duplicates", "--changed-since", since)
}

func TestReadingChangesNothing(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	url := site.Handle("/guide", testweb.HTML(testweb.Article("Guide")))
	moved := site.Handle("/moved", testweb.Redirect(http.StatusFound, site.Handle("/new", testweb.HTML(testweb.Article("New")))))
	f.enqueue("docs", []string{string(url), string(moved)}, "--selector", "h1")
	wantParts(t, f.do("get", string(site.URL("/new"))), "# New")

	since, agent := f.now(), startMCP(t, f.Command)
	first := agent.own(t, "read_page", object{"url": url, "max_age_s": 0})
	if text := strings.TrimSpace(first.text("markdown")); text != "# Guide" {
		t.Errorf("the call read %q", text)
	}
	other := testweb.Options()
	other.Extractor = jobs.ExtractFull
	if page, err := f.client().Fetch(t.Context(), string(url), &other); err != nil || !strings.Contains(page.Markdown, "mill") {
		t.Errorf("a fetch with its own extractor gives %q, %v", page.Markdown, err)
	}
	if changes := f.export("--changed-since", since); len(changes) > 0 {
		t.Errorf("reading changed %+v", changes)
	}

	f.do("reextract", "--selector", "p")
	agent.own(t, "read_page", object{"url": url, "version": first["version"]}).want(t, object{"error": "not_found"})
	second := agent.own(t, "read_page", object{"url": url})
	agent.own(t, "read_page", object{"url": url, "version": second["version"]}).want(t, object{"markdown": second["markdown"]})
}

func TestReadingLeavesAPageThatWasFetchedInAnotherWay(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	site.Handle("/*", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("X-User") != "", r.Header.Get("Accept-Language") == "de":
			testweb.HTML(testweb.Article("Stored"))(w, r)
		case r.URL.Path != "/crawled":
			testweb.HTML(testweb.Article("Read"))(w, r)
		case strings.Contains(r.Header.Get("Accept"), "text/markdown"):
			testweb.Serve("text/markdown", "# Read\n\nThe origin's own text.\n")(w, r)
		default:
			testweb.HTML(testweb.Article("Stored"))(w, r)
		}
	})
	batches := map[string][]string{"signed-in": {"--header", "X-User: Ada"}, "german": {"--locale", "de"}, "crawled": {"--crawl"}}
	for name, flags := range batches {
		f.enqueue(name, []string{string(site.URL("/" + name))}, flags...)
	}
	since, agent := f.now(), startMCP(t, f.Command)
	for name := range batches {
		url := site.URL("/" + name)
		read := agent.own(t, "read_page", object{"url": url, "max_age_s": 0})
		read.want(t, object{"title": "Read"})
		agent.own(t, "read_page", object{"url": url, "version": read["version"]}).want(t, object{"markdown": read["markdown"]})
	}
	f.want("3", `SELECT count(*) FROM pages WHERE title = 'Stored'`)
	if changes := f.export("--changed-since", since); len(changes) > 0 {
		t.Errorf("reading changed %+v", changes)
	}

	edited := site.Handle("/edited", testweb.Sequence(testweb.HTML(testweb.Article("Old")), testweb.HTML(testweb.Article("New"))))
	f.enqueue("plain", []string{string(edited)})
	agent.own(t, "read_page", object{"url": edited, "max_age_s": 0})
	f.want("New", `SELECT title FROM pages WHERE url LIKE '%/edited'`)
}

func TestNoIndexKeepsPagesOutOfSearch(t *testing.T) {
	t.Parallel()
	f, urls := runningFleet(t, 1), pageURLs(pageSite(t, markdownPage), "a", 3)
	f.enqueue("plain", urls, "--no-index")
	f.want("(0,0)", `SELECT ((SELECT count(*) FROM fetchmill.search_backlog), (SELECT count(*) FROM fetchmill.search_entry))::text`)
	f.enqueue("searched", urls[:1])
	f.await(urls[0], `SELECT url FROM search('wheel')`)
}

func TestNoIndexTakesABatchOutOfSearch(t *testing.T) {
	t.Parallel()
	f := runningFleet(t, 1, "--embed-url", testweb.NewEmbedder(t).URL, "--embed-model", "small")
	f.enqueue("docs", pageURLs(pageSite(t, markdownPage), "a", 3))
	const indexed = `SELECT (SELECT count(*) FROM fetchmill.search_entry), (SELECT count(*) FROM fetchmill.search_chunk)`
	f.await("3 3", indexed)
	f.do("enqueue", "--batch", "docs", "--no-index")
	f.want("0", `SELECT count(*) FROM search('wheel')`)
	f.await("0 0", indexed)
	f.do("enqueue", "--batch", "docs", "--no-index=false")
	f.await("3 3", indexed)
}
