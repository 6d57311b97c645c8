package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// serve answers every path with the page that write makes of its URL.
func (s linkedSite) serve(write func(u *url.URL) (title, body string)) {
	s.Handle("/robots.txt", testweb.Status(http.StatusNotFound))
	s.Handle("/*", func(w http.ResponseWriter, r *http.Request) {
		title, body := write(r.URL)
		testweb.HTML(fmt.Sprintf(`<!doctype html><title>%s</title><main><h1>%[1]s</h1>%s</main>`, title, body))(w, r)
	})
}

// prose is a paragraph that no other seed gives.
func prose(seed int) string {
	r := rand.New(rand.NewPCG(uint64(seed), 0))
	words := strings.Fields("mill wheel river grain sack stone flour weir barge oven loaf cart")
	r.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	return "<p>The " + strings.Join(words, " and the ") + ".</p>"
}

func anchor(text, format string, args ...any) string {
	return fmt.Sprintf(`<a href="%s">%s</a> `, fmt.Sprintf(format, args...), text)
}

func each(n int, write func(i int) string) string {
	var all strings.Builder
	for i := 1; i <= n; i++ {
		all.WriteString(write(i))
	}
	return all.String()
}

func param(u *url.URL, name string) int {
	n, _ := strconv.Atoi(u.Query().Get(name))
	return n
}

func (f *fleet) patterns() map[string]operator.Pattern {
	f.t.Helper()
	var report struct{ Patterns []operator.Pattern }
	check(f.t, json.Unmarshal([]byte(f.Run(f.t, "status", f.t.Name(), "--patterns", "--json").Stdout), &report))
	byTarget := map[string]operator.Pattern{}
	for _, p := range report.Patterns {
		_, target, _ := strings.Cut(p.Pattern, "/")
		byTarget["/"+target] = p
	}
	return byTarget
}

func TestCrawlLosesNoRealPage(t *testing.T) {
	f := crawler(t)
	for name, test := range map[string]struct {
		pages int64
		write func(u *url.URL) (title, body string)
	}{
		"a chain of pages that differ in their numbers": {61, func(u *url.URL) (string, string) {
			day := param(u, "day")
			table := fmt.Sprintf(`<table><tr><th>Tide<th>Time<th>Height<tr><td>High<td>%02d:%02d<td>3.%d m</table>`, day%24, day*7%60, day%10)
			return "Tides", prose(0) + table + anchor("Later", "/tides?day=%d", min(day+1, 60))
		}},
		"a list of pages that differ in their own number": {41, func(u *url.URL) (string, string) {
			if u.RawQuery == "" {
				return "Parts", each(40, func(i int) string { return anchor(fmt.Sprint("Part ", i), "/part?id=%d", i+100) })
			}
			return fmt.Sprint("Part ", param(u, "id")), prose(0)
		}},
		"a folder that starts with many alike": {46, func(u *url.URL) (string, string) {
			switch n, _ := strconv.Atoi(path.Base(u.Path)); {
			case n == 0:
				return "Notes", each(45, func(i int) string { return anchor("Read", "/notes/%d", i) })
			case n == 37:
				return "A note", prose(n)
			default:
				return "Note", "<p>This note has yet to be written.</p>"
			}
		}},
		"a list of known items with new ones at its end": {1 + 30 + 1, func(u *url.URL) (string, string) {
			switch page := param(u, "page"); {
			case u.Path == "/last":
				return "Last", prose(99)
			case page == 0:
				return "Home", each(30, prose) + anchor("Archive", "/archive?page=1")
			case page == 30:
				return "Archive", prose(page) + anchor("The last one", "/last")
			default:
				return "Archive", prose(page) + anchor("Next", "/archive?page=%d", page+1)
			}
		}},
		"pages that are alike but lead to new ones": {1 + 2*20, func(u *url.URL) (string, string) {
			if u.Path == "/item" {
				return "Item", prose(param(u, "id"))
			}
			page := param(u, "page")
			menu := anchor("Next", "/?page=%d", min(page+1, 20)) + anchor("Open", "/item?id=%d", max(page, 1))
			return "Catalogue", prose(0) + "</main><nav>" + menu + "</nav>"
		}},
	} {
		f.sub(t, name, func(t *testing.T, f *fleet, site linkedSite) {
			site.serve(test.write)
			summary := f.run("--crawl", site.url("/"))
			if wantLimits(t, summary); summary.Done != test.pages {
				t.Errorf("the crawl stored %d pages, want %d", summary.Done, test.pages)
			}
		})
	}
}

func TestCrawlSetsAsideWhatBringsNothing(t *testing.T) {
	f := crawler(t)
	for name, test := range map[string]struct {
		most  int
		write func(u *url.URL) (title, body string)
	}{
		"a calendar of weeks": {32, func(u *url.URL) (string, string) {
			week := param(u, "week")
			monday := time.Date(2027, 1, 4+7*week, 0, 0, 0, 0, time.UTC)
			days := each(7, func(i int) string { return monday.AddDate(0, 0, i-1).Format("<li>Monday 2 January 2006: no events") })
			steps := anchor(fmt.Sprint("Week ", week-1), "/calendar?week=%d", week-1) + anchor("Onward", "/calendar?week=%d", week+1)
			return fmt.Sprint("Week ", week), "<ul>" + days + "</ul>" + steps
		}},
		"a pager that repeats its last page": {16, func(u *url.URL) (string, string) {
			return "Notices", prose(min(param(u, "page"), 3)) + anchor("Next", "/?page=%d", param(u, "page")+1)
		}},
		"filters that combine": {80, func(u *url.URL) (string, string) {
			if u.Path == "/" {
				return "Home", anchor("Shop", "/shop")
			}
			filters := each(5*3, func(i int) string {
				query := u.Query()
				query.Set([]string{"size", "colour", "brand", "cloth", "sort"}[i%5], fmt.Sprint("v", i))
				return anchor(fmt.Sprint("v", i), "/shop?%s", query.Encode())
			})
			return "Shop", each(8-len(u.Query()), prose) + "</main><nav>" + filters + "</nav>"
		}},
	} {
		f.sub(t, name, func(t *testing.T, f *fleet, site linkedSite) {
			site.serve(test.write)
			if limits := f.run("--crawl", site.url("/")).Limits; !slices.Contains(limits, "no-new-text") {
				t.Errorf("the batch names the limits %q", limits)
			}
			if asked := len(site.PageRequests()); asked > test.most {
				t.Errorf("the crawl made %d requests, want at most %d", asked, test.most)
			}
		})
	}
}

// wikiSite has 30 pages, each with a link to its talk page. Those are all alike until talks is set.
func wikiSite(site linkedSite, talks *atomic.Bool) string {
	site.serve(func(u *url.URL) (string, string) {
		switch id := param(u, "id"); {
		case id == 0:
			return "Wiki", each(30, func(i int) string { return anchor(fmt.Sprint("Page ", i), "/wiki.php?id=%d", i) })
		case !u.Query().Has("do"):
			return "Page", prose(id) + anchor("Talk", "/wiki.php?id=%d&do=talk", id)
		case talks.Load():
			return "Talk", prose(-id)
		default:
			return "Talk", "<p>Nobody has said a word about this page.</p>"
		}
	})
	return site.url("/wiki.php")
}

func TestCrawlAccountsForWhatItSetsAside(t *testing.T) {
	f := crawler(t)
	const talk = "/wiki.php?do=talk&id"
	f.sub(t, "and takes it up when it brings text", func(t *testing.T, f *fleet, site linkedSite) {
		var talks atomic.Bool
		wantLimits(t, f.run("--crawl", wikiSite(site, &talks)), "no-new-text")
		f.want("[no-new-text]", `SELECT limits FROM batches WHERE name = $1`, t.Name())
		wantPhrases(t, f.do("enqueue", "--batch", t.Name()), "left out by: no-new-text", "--patterns", "--follow-all")
		wantPhrases(t, f.do("status", t.Name(), "--patterns"), "SET ASIDE", talk)
		patterns := f.patterns()
		first, pages := patterns[talk], patterns["/wiki.php?id"]
		if pages.NewText != 30 || first.NewText != 1 || first.Fetched > 15 || first.Fetched+first.SetAside != 30 || first.Queued != 0 {
			t.Errorf("the patterns are %+v", patterns)
		}

		idle := f.run("--refresh")
		wantLimits(t, idle, "no-new-text")
		if again := f.patterns()[talk]; again.Fetched != first.Fetched+1 || len(idle.Changes) != 1 {
			t.Errorf("an idle refresh went from %+v to %+v with %v, want one more sample and no change", first, again, idle.Changes)
		}
		talks.Store(true)
		wantLimits(t, f.run("--refresh"))
		f.awaitDone(t.Name(), 61)
	})
	f.sub(t, "and follows it when told to", func(t *testing.T, f *fleet, site linkedSite) {
		f.run("--crawl", wikiSite(site, new(atomic.Bool)))
		wantLimits(t, f.run("--follow-all"))
		f.awaitDone(t.Name(), 61)
	})
	f.sub(t, "and forgets it with the site", func(t *testing.T, f *fleet, site linkedSite) {
		start := wikiSite(site, new(atomic.Bool))
		f.run("--crawl", start)
		f.do("delete", "--site", siteName(site.Site), "--yes")
		f.want("0", `SELECT count(*) FROM fetchmill.crawl_link WHERE starts_with(url, $1)`, start)
		if f.run(start); f.patterns()["/wiki.php?id"].NewText != 30 {
			t.Errorf("crawled again, the patterns are %+v", f.patterns())
		}
	})
	f.sub(t, "but never a given URL or a sitemap's", func(t *testing.T, f *fleet, site linkedSite) {
		start := wikiSite(site, new(atomic.Bool))
		urls := strings.Fields(each(30, func(i int) string { return fmt.Sprintf("%s?do=talk&id=%d ", start, i) }))
		listing := site.xml("/sitemap.xml", strings.ReplaceAll(urlSet(urls[15:]...), "&", "&amp;"))
		f.run(slices.Concat([]string{"--crawl", "--sitemap", listing}, urls[:15])...)
		f.awaitDone(t.Name(), 31)
	})
	f.sub(t, "the likeliest pages come first", func(t *testing.T, f *fleet, site linkedSite) {
		site.page("/b", "c")
		site.page("/c")
		f.run("--max-pages", "3", site.page("/", "?sort=up", site.page("/a"), "b"))
		site.wantAsked(t, "/ /a /b")
	})
}

func TestCrawlComparesLinks(t *testing.T) {
	f := crawler(t)
	links := anchor("A", "/a?utm_source=x&id=1&fbclid=y") + anchor("A", "/a?id=1") + anchor("B", "/b?t=9&f=2") + anchor("C", "/c") +
		`<a rel=nofollow href="/hidden">Hidden</a><link rel=next href="/next"><link rel=alternate hreflang=de href="/de">`
	write := func(u *url.URL) (string, string) {
		if u.Path == "/c" {
			return "C", prose(1) + anchor("B", "/b?f=2&t=9&q=")
		}
		return u.Path, prose(len(u.Path)) + links
	}
	f.sub(t, "by default", func(t *testing.T, f *fleet, site linkedSite) {
		site.serve(write)
		wantLimits(t, f.run("--crawl", site.url("/")), "nofollow")
		site.wantAsked(t, "/ /a?id=1 /b?t=9&f=2 /c /next /de")
	})
	f.sub(t, "with --follow-all", func(t *testing.T, f *fleet, site linkedSite) {
		site.serve(write)
		wantLimits(t, f.run("--crawl", "--follow-all", site.url("/")))
		site.wantAsked(t, "/ /a?id=1 /a?utm_source=x&id=1&fbclid=y /b?t=9&f=2 /c /next /de /hidden")
	})
	f.sub(t, "with filters on the whole URL", func(t *testing.T, f *fleet, site linkedSite) {
		site.serve(write)
		f.run("--crawl", "--include-url", `\?`, "--exclude-url", "[?&]f=", site.url("/"))
		site.wantAsked(t, "/ /a?id=1")
		wantPhrases(t, f.Run(t, "enqueue", "--batch", t.Name(), "--exclude-regex", "[?&](do|rev)=").Stderr, "only the path", "--exclude-url")
	})
	f.sub(t, "on a site that says nofollow and noindex of everything", func(t *testing.T, f *fleet, site linkedSite) {
		site.serve(func(u *url.URL) (string, string) {
			n := param(u, "id")
			return "Staging", `<meta name=robots content="noindex,nofollow">` + prose(n) +
				fmt.Sprintf(`<a rel=nofollow href="/page?id=%d">More</a>`, min(n+1, 12))
		})
		wantLimits(t, f.run("--crawl", site.url("/")))
		f.awaitDone(t.Name(), 13)
	})
}

func TestCrawlFindsASitemapByItsUsualNames(t *testing.T) {
	f := crawler(t)
	f.sub(t, "at the root", func(t *testing.T, f *fleet, site linkedSite) {
		site.page("/sitemap.xml")
		site.xml("/sitemap-index.xml", urlSet(site.page("/a")))
		f.run("--sitemap", site.url("/"))
		f.wantJobs("state", "/a done, /robots.txt done, /sitemap-index.xml done, /sitemap.xml done, /sitemap_index.xml done")
	})
	f.sub(t, "in a folder", func(t *testing.T, f *fleet, site linkedSite) {
		site.xml("/docs/sitemap.xml", urlSet(site.page("/docs/a")))
		f.run("--sitemap", site.page("/docs/"))
		f.wantJobs("state", "/docs/ done, /docs/a done, /docs/sitemap.xml done")
	})
	f.sub(t, "or says that there is none", func(t *testing.T, f *fleet, site linkedSite) {
		f.run("--sitemap", site.url("/"))
		f.want("no_sitemap", `SELECT detail ->> 'reason' FROM jobs WHERE batch = $1 AND state = 'failed'`, t.Name())
	})
}

func TestCrawlKeepsWhatItHasLearnedThroughACrash(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), newLinkedSite(t)
	first := f.worker("--lease", "3s")
	enqueue := f.startEnqueue(t.Name(), []string{wikiSite(site, new(atomic.Bool))}, "--crawl", "--site-rpm", "1200")
	f.await("true", `SELECT count(*) > 35 FROM pages`)
	first.Kill()
	f.workers(2, "--lease", "3s")
	wantLimits(t, f.summary(enqueue), "no-new-text")
	if patterns := f.patterns(); patterns["/wiki.php?id"].NewText != 30 || patterns["/wiki.php?do=talk&id"].Fetched > 15 {
		t.Errorf("the patterns are %+v", patterns)
	}
}
