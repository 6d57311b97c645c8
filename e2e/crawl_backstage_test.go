package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

const noIndex = `<meta name=robots content="noindex,nofollow">`

// toolWiki has 40 pages, whose tools each have text of their own. Only the index, itself a tool, leads to the last ten.
// Its real pages start with head.
func toolWiki(site linkedSite, head string) string {
	var answers atomic.Int64
	site.serve(func(u *url.URL) (string, string) {
		name, query := path.Base(u.Path), u.Query()
		n, _ := strconv.Atoi(strings.TrimPrefix(name, "Page"))
		list := func(pages int) string {
			return each(pages, func(i int) string { return anchor(fmt.Sprint("Page ", i), "/wiki/Page%d", i) })
		}
		menu := "</main><nav>" + anchor("Backlinks", "/wiki/Tools:Backlinks/%s", name) + anchor("Index", "/wiki/Tools:Index") +
			anchor("Any page", "/wiki/Tools:Random") + anchor("Edit", "/w.php?id=%s&action=edit", name) +
			anchor("History", "/w.php?id=%s&action=history", name) + "</nav>"
		seed := 1000 * int(answers.Add(1))
		switch own := noIndex + each(5, func(i int) string { return prose(seed + i) }); {
		case name == "Tools:Index":
			return "Index", own + list(40)
		case name == "w.php":
			return "Tool", own + each(5, func(i int) string { return anchor(fmt.Sprint("May ", i), "/w.php?id=%s&rev=%d", query.Get("id"), i) })
		case strings.Contains(u.Path, "Tools:"):
			return "Report", own
		case n == 0:
			return "Wiki", head + prose(0) + list(30) + menu
		default:
			return name, head + prose(n) + menu
		}
	})
	var turns atomic.Int64
	site.Handle("/wiki/Tools:Random", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, fmt.Sprint("/wiki/Page", turns.Add(1)), http.StatusFound)
	})
	return site.url("/wiki/Home")
}

const storedInBatch = `SELECT count(*) FROM jobs j JOIN pages p USING (url) WHERE batch = $1 AND url ~ $2`

// wantIdleRefreshes refreshes the batch that has the test's name, and wants no page to be new or changed.
func (f *fleet) wantIdleRefreshes(times int) {
	f.t.Helper()
	for i := range times {
		if changes := f.run("--refresh").Changes; changes["new"]+changes["changed"] > 0 {
			f.t.Errorf("idle refresh %d reports %v", i+1, changes)
		}
	}
}

func TestCrawlStoresNoTools(t *testing.T) {
	f := crawler(t)
	for name, head := range map[string]string{"of a wiki": "", "of a wiki that says noindex of everything": noIndex} {
		f.sub(t, name, func(t *testing.T, f *fleet, site linkedSite) {
			wantLimits(t, f.run("--crawl", "--scope", "host", toolWiki(site, head)), "no-new-text", "not-stored")
			f.want("41", storedInBatch, t.Name(), "/wiki/(Page|Home)[0-9]*$")
			f.want("41", storedInBatch, t.Name(), ".")
			// How many are tried depends on the order of the answers. Each page links to three, and those to more.
			if tools := len(site.PageRequests()) - 41; tools >= 3*41 {
				t.Errorf("the crawl asked for %d tools, want fewer than the pages link to", tools)
			}
			f.wantIdleRefreshes(3)
		})
	}
	f.sub(t, "but those that are given", func(t *testing.T, f *fleet, site linkedSite) {
		f.run("--crawl", "--scope", "host", "--depth", "1", toolWiki(site, ""))
		f.run(site.url("/wiki/Tools:Index"), "--sitemap", site.xml("/sitemap.xml", urlSet(site.url("/wiki/Tools:Backlinks/Home"))))
		f.want("2", storedInBatch, t.Name(), "Tools:")
	})
	f.sub(t, "unless told to", func(t *testing.T, f *fleet, site linkedSite) {
		wantPhrases(t, f.do("enqueue", "--batch", t.Name(), "--site-rpm", "0", "--scope", "host", "--depth", "1", toolWiki(site, "")),
			"not-stored", "--follow-all")
		f.run("--refresh", "--follow-all")
		f.want("5", storedInBatch, t.Name(), "Tools:|action=")
	})
}

func TestCrawlStoresNoViewWithNothingNew(t *testing.T) {
	f := crawler(t)
	f.sub(t, "but follows its links", func(t *testing.T, f *fleet, site linkedSite) {
		site.serve(func(u *url.URL) (string, string) {
			switch {
			case u.Path == "/":
				return "Home", anchor("Shop", "/shop")
			case u.Path == "/last":
				return "Last", prose(9)
			case u.Query().Has("sort"):
				return "Shop", prose(2) + prose(1) + "</main><nav>" + anchor("Last", "/last") + "</nav>"
			default:
				return "Shop", prose(1) + prose(2) + "</main><nav>" + anchor("Cheapest", "/shop?sort=up") + anchor("Grid", "/shop?view=grid") + "</nav>"
			}
		})
		wantLimits(t, f.run("--crawl", site.url("/")), "not-stored")
		site.wantAsked(t, "/ /shop /shop?sort=up /shop?view=grid /last")
		f.want("3", storedInBatch, t.Name(), ".")
	})
	f.sub(t, "which a new page of known numbers is not", func(t *testing.T, f *fleet, site linkedSite) {
		var days atomic.Int64
		site.serve(func(u *url.URL) (string, string) {
			day := param(u, "day")
			weather := fmt.Sprintf("<p>The high is %d00.</p><p>The low is %d000.</p>", 1+day%4, 1+day/4)
			return "Weather", weather + "</main><nav>" + anchor("Next", "/weather?day=%d", min(day+1, int(days.Load()))) + "</nav>"
		})
		days.Store(9)
		f.run("--crawl", site.url("/"))
		days.Store(15)
		f.run("--refresh")
		f.want("16", storedInBatch, t.Name(), ".")
	})
	f.sub(t, "that a refresh finds by a likelier link", func(t *testing.T, f *fleet, site linkedSite) {
		start := wikiSite(site, new(atomic.Bool))
		site.Handle("/menu", testweb.HTML(testweb.Article("Menu")))
		f.run("--crawl", start, site.url("/menu"))
		talks := each(30, func(i int) string { return anchor(fmt.Sprint("Talk ", i), "/wiki.php?id=%d&do=talk", i) })
		site.Handle("/menu", testweb.HTML(strings.Replace(testweb.Article("Menu"), "</body>", "<nav>"+talks+"</nav></body>", 1)))
		if again := f.run("--refresh"); again.Done != 62 || again.Changes["new"] > 0 {
			t.Errorf("the refresh fetched %d pages with %v, want 62 and none new", again.Done, again.Changes)
		}
	})
}
