package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestCrawlTakesWWWForTheBareHost(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), newLinkedSite(t)
	addr := netip.MustParseAddr(siteName(site.Site))
	names := testweb.Resolver{"one.test": {addr}, "www.one.test": {addr}, "two.test": {addr}, "www.two.test": {addr}}
	f.worker("--dns-server", names.Serve(t).String())
	site.Handle("/robots.txt", testweb.Status(http.StatusNotFound))
	site.Handle("/*", func(w http.ResponseWriter, r *http.Request) {
		bare, title := strings.TrimPrefix(r.Host, "www."), "Page "+r.URL.Path
		if strings.HasPrefix(r.Host, "www.two.test") { // a site of its own
			title = "Another " + r.URL.Path
		}
		testweb.HTML(testweb.Article(title, "//www."+bare+"/", "//www."+bare+"/a", "//"+bare+"/b"))(w, r)
	})
	for _, test := range []struct{ host, scope, want string }{
		{"one.test", "path", "one.test/, one.test/a, one.test/b"},
		{"www.one.test", "path", "www.one.test/, www.one.test/a, www.one.test/b"},
		{"one.test", "site", "one.test/, one.test/a, one.test/b"},
		{"two.test", "site", "two.test/, two.test/a, two.test/b, www.two.test/, www.two.test/a"},
	} {
		batch := test.host + " " + test.scope
		start := "http://" + net.JoinHostPort(test.host, fmt.Sprint(site.URL("/").Port())) + "/"
		f.enqueue(batch, []string{start}, "--crawl", "--scope", test.scope)
		f.want(test.want, `
			SELECT regexp_replace(url, 'http://|:\d+', '', 'g') COLLATE "C" FROM jobs WHERE batch = $1 AND tier IS NOT NULL ORDER BY 1`, batch)
	}
}
