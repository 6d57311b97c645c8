package e2e

import (
	"net/http"
	"net/url"
	"sync"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

// sortedShop links to two sort orders with no text of their own. They answer once release is called, and asked is closed before.
func sortedShop(t *testing.T, site linkedSite) (asked <-chan struct{}, release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	arrive, release := sync.OnceFunc(func() { close(arrived) }), sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	site.serve(func(u *url.URL) (string, string) {
		if u.Query().Has("sort") {
			arrive()
			<-released
		}
		sorts := anchor("Cheapest", "/shop?sort=up") + anchor("Dearest", "/shop?sort=down")
		return "Shop", prose(1) + prose(2) + "</main><nav>" + sorts + "</nav>"
	})
	return arrived, release
}

func TestCrawlStoresWhatIsGivenAfterItsLink(t *testing.T) {
	f := crawler(t)
	const openInLedgers = `SELECT sum(open) FROM fetchmill.crawl_ledger WHERE batch_id = (SELECT id FROM fetchmill.batch WHERE name = $1)`
	for name, give := range map[string]func(urls ...string) []string{
		"given": func(urls ...string) []string { return urls },
		"listed": func(urls ...string) []string {
			return []string{"--sitemap", newLinkedSite(t).xml("/sitemap.xml", urlSet(urls...))}
		},
	} {
		f.sub(t, name+" while one job runs and one is queued", func(t *testing.T, f *fleet, site linkedSite) {
			asked, release := sortedShop(t, site)
			enqueue := []string{"enqueue", "--json", "--batch", t.Name(), "--site-rpm", "0", "--site-concurrency", "1"}
			crawl := f.Start(t, append(enqueue, "--crawl", site.url("/shop"))...)
			<-asked
			more := f.Start(t, append(enqueue, give(site.url("/shop?sort=up"), site.url("/shop?sort=down"), site.url("/also"))...)...)
			f.await("1", `SELECT count(*) FROM jobs WHERE url = $1`, site.url("/also")) // which is admitted with them
			release()
			f.summary(crawl)
			wantLimits(t, f.summary(more))
			f.want("2", storedInBatch, t.Name(), "sort=")
			f.want("0", openInLedgers, t.Name())
			site.wantAsked(t, "/shop /also /shop?sort=up /shop?sort=down")
		})
	}
	f.sub(t, "in a crawl that is full", func(t *testing.T, f *fleet, site linkedSite) {
		_, release := sortedShop(t, site)
		release()
		f.run("--crawl", "--max-pages", "3", site.url("/shop"))
		f.run("--sitemap", site.xml("/sitemap.xml", urlSet(site.url("/shop?sort=up"))))
		f.want("1", storedInBatch, t.Name(), "sort=")
	})
}

func TestCrawlStoresARedirectWhoseTargetGetsNoJob(t *testing.T) {
	f := crawler(t)
	for name, test := range map[string]struct {
		flags        []string
		head, stored string
	}{
		"out of scope":           {nil, "", "/docs/guide?version=2"},
		"excluded":               {[]string{"--scope", "host", "--exclude", "/archive/**"}, "", "/docs/guide?version=2"},
		"too deep":               {[]string{"--scope", "host", "--depth", "1"}, "", "/docs/guide?version=2"},
		"one too many":           {[]string{"--scope", "host", "--max-pages", "2"}, "", "/docs/guide?version=2"},
		"but not if it gets one": {[]string{"--scope", "host"}, "", "/archive/v2/guide"},
		"or says noindex":        {nil, noIndex, ""},
	} {
		f.sub(t, name, func(t *testing.T, f *fleet, site linkedSite) {
			site.serve(func(*url.URL) (string, string) { return "Old guide", test.head + prose(2) })
			guide := testweb.HTML(testweb.Article("Guide", "/docs/guide?version=2"))
			site.Handle("/docs/guide", func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Query().Has("version") {
					http.Redirect(w, r, "/archive/v2/guide", http.StatusFound)
					return
				}
				guide(w, r)
			})
			f.run(append(test.flags, "--crawl", site.url("/docs/guide"))...)
			f.want(test.stored, `
				SELECT regexp_replace(url, '^http://[^/]+', '') FROM jobs JOIN pages USING (url)
				WHERE batch = $1 AND markdown LIKE '%Old guide%'`, t.Name())
			f.wantIdleRefreshes(1)
		})
	}
}
