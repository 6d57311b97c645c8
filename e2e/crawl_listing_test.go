package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

func sitemapXML(root, entry string, urls ...string) string {
	var entries strings.Builder
	for _, u := range urls {
		fmt.Fprintf(&entries, "<%s><loc>%s</loc></%[1]s>\n", entry, u)
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?><%s xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">%s</%[1]s>`, root, &entries)
}

func urlSet(urls ...string) string { return sitemapXML("urlset", "url", urls...) }

func (s linkedSite) xml(path, body string) string {
	return string(s.Handle(path, testweb.Serve("application/xml", body)))
}

func TestFullCrawlListings(t *testing.T) {
	f := crawler(t)
	const outcome = "kind, coalesce(detail ->> 'reason', detail ->> 'rule', error, state)"
	f.sub(t, "an index is judged by its bytes", func(t *testing.T, f *fleet, site linkedSite) {
		zipped := func(body string) string { return testweb.Compress("gzip", body) }
		f.run("--sitemap", site.xml("/index.xml", sitemapXML("sitemapindex", "sitemap",
			string(site.Handle("/s1.gz", testweb.Serve("application/gzip", zipped(urlSet(site.page("/1", "unlisted")))))),
			string(site.Handle("/s2.gz", testweb.Serve("application/octet-stream", zipped(zipped(urlSet(site.page("/2"))))))),
			string(site.Handle("/s3", testweb.HTML(urlSet(site.page("/3"), site.url("/1"), "mailto:a", "https://[broken")))),
			site.xml("/s4-cut", strings.TrimSuffix(urlSet(site.page("/4")), "set>")),
			site.page("/s5-page"), site.url("/s6-missing"), site.url("/index.xml"))))
		f.wantJobs(outcome, "/1 page done, /2 page done, /3 page done, /4 page done, /index.xml listing done, "+
			"/s1.gz listing done, /s2.gz listing done, /s3 listing done, /s4-cut listing broken_listing, /s5-page listing not_a_listing, "+
			"/s6-missing listing upstream_status, https://[broken page invalid_url, mailto:a page scheme")
		site.wantAsked(t, "/1 /2 /3 /4 /index.xml /s1.gz /s2.gz /s3 /s4-cut /s5-page /s6-missing")
		f.want("4", `SELECT count(*) FROM pages WHERE site = $1`, siteName(site.Site))
	})
	f.sub(t, "feeds and llms.txt", func(t *testing.T, f *fleet, site linkedSite) {
		site.page("/docs/c")
		f.run(
			"--sitemap", site.xml("/rss", `<rss version="2.0"><channel><link>/home</link><item><link>`+site.page("/a")+`</link></item></channel></rss>`),
			"--sitemap", site.xml("/atom", `<feed xmlns="http://www.w3.org/2005/Atom"><entry><link rel="edit" href="/e"/><link href="`+site.page("/b")+`"/></entry></feed>`),
			"--sitemap", string(site.Handle("/llms.txt", testweb.Text("# Mill\n\n## Docs\n\n- [Start](docs/c): how to start\n"))))
		site.wantAsked(t, "/rss /atom /llms.txt /a /b /docs/c")
	})
	f.sub(t, "a root, by its robots.txt", func(t *testing.T, f *fleet, site linkedSite) {
		listed := site.xml("/maps/main.xml", urlSet(site.page("/a"), site.page("/private/b")))
		site.Handle("/robots.txt", testweb.Text("User-agent: *\nDisallow: /private\nSitemap: "+listed))
		f.run("--sitemap", site.url(""))
		f.wantJobs(outcome, "/a page done, /maps/main.xml listing done, /private/b page robots, /robots.txt listing done")
	})
	f.sub(t, "a root with no robots.txt", func(t *testing.T, f *fleet, site linkedSite) {
		site.xml("/sitemap.xml", urlSet(site.page("/a")))
		f.run("--sitemap", site.url("/"))
		f.wantJobs("state", "/a done, /robots.txt done, /sitemap.xml done")
	})
	f.sub(t, "filters and max-pages count pages alone", func(t *testing.T, f *fleet, site linkedSite) {
		listed := site.xml("/sitemap.xml", urlSet(site.page("/blog/0"), site.page("/docs/1", "x")+"?utm_id=1", site.page("/docs/2"), site.page("/docs/3")))
		index := site.xml("/index.xml", sitemapXML("sitemapindex", "sitemap", listed))
		wantLimits(t, f.run("--sitemap", index, "--include", "/docs/**", "--strip-params", "utm_*", "--max-pages", "2"), "max-pages")
		site.wantAsked(t, "/index.xml /sitemap.xml /docs/1 /docs/2")
	})
	f.sub(t, "entries are at depth 0", func(t *testing.T, f *fleet, site linkedSite) {
		site.page("/b", "c")
		listed := site.xml("/sitemap.xml", urlSet(site.page("/a", "b")))
		f.run("--sitemap", site.xml("/index.xml", sitemapXML("sitemapindex", "sitemap", listed)), "--depth", "1")
		site.wantAsked(t, "/index.xml /sitemap.xml /a /b")
	})
	f.sub(t, "entries pass the guard, and get no header of another origin", func(t *testing.T, f *fleet, site linkedSite) {
		denied, other := newLinkedSite(t), newLinkedSite(t)
		f.run("--deny-hosts", siteName(denied.Site), "--header", "X-Key: k",
			"--sitemap", site.xml("/map", urlSet(denied.page("/denied"), other.page("/other"), site.page("/own"))))
		f.wantJobs(outcome, "/denied page denylisted_host, /map listing done, /other page done, /own page done")
		if own, foreign := site.RequestsFor("/own")[0].Header.Get("X-Key"), other.RequestsFor("/other")[0].Header.Get("X-Key"); own != "k" || foreign != "" {
			t.Errorf("the sitemap's origin got the header %q, and another %q", own, foreign)
		}
	})
	f.sub(t, "a refresh reads the listing again", func(t *testing.T, f *fleet, site linkedSite) {
		f.run("--sitemap", site.xml("/map", urlSet(site.page("/a"))))
		site.xml("/map", urlSet(site.url("/a"), site.page("/b")))
		f.run("--refresh")
		f.wantJobs("state, change", "/a done same, /b done new, /map done")
	})
}
