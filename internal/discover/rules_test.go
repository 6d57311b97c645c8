package discover

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	origin          = "https://www.example.org"
	root   jobs.URL = origin + "/docs/start"
)

func newRules(t testing.TB, options jobs.Crawling) *Rules {
	t.Helper()
	rules, err := NewRules(options)
	if err != nil {
		t.Fatal(err)
	}
	rules.now = func() time.Time { return time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC) }
	return rules
}

// linksIn resolves the references, which spaces separate, and drops those that are no URL.
func linksIn(page jobs.URL, refs string) (links []fetch.Link) {
	for ref := range strings.FieldsSeq(refs) {
		if u, failure := page.Resolve(ref); failure == nil {
			links = append(links, fetch.Link{URL: u})
		}
	}
	return links
}

// follow returns the URLs that the links of the start's own page lead to, at some depth.
func follow(rules *Rules, start Start, depth int, links []fetch.Link) ([]jobs.URL, []Limit) {
	next, limits := rules.Follow(start, &Page{URL: start.Landed, Depth: depth}, links)
	return urlsOf(next), limits
}

func short(urls []jobs.URL) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(urls), "[]"), origin, "")
}

func TestFollow(t *testing.T) {
	const spread = "a a#top /docs-old/b /c http://www.example.org/docs/d //blog.example.org/docs/e //example.com/docs/f"
	for _, test := range []struct {
		name        string
		options     jobs.Crawling
		depth       int
		links, want string
		limit       Limit
	}{
		{"path", jobs.Crawling{Scope: jobs.ScopePath}, 0, spread, "/docs/a http://www.example.org/docs/d", ""},
		{"host", jobs.Crawling{Scope: jobs.ScopeHost}, 0, spread, "/docs/a /docs-old/b /c http://www.example.org/docs/d", ""},
		{"site", jobs.Crawling{Scope: jobs.ScopeSite}, 0, spread, "/docs/a /docs-old/b /c http://www.example.org/docs/d https://blog.example.org/docs/e", ""},
		{"ceiling", jobs.Crawling{}, DepthCeiling, "a", "", LimitDepthCeiling},
		{"no ceiling under a limit", jobs.Crawling{MaxPages: 5000}, DepthCeiling, "a", "/docs/a", ""},
		{"assets", jobs.Crawling{}, 0, "a.PNG b.css /js/c.js d.zip Node.js e.pdf", "/docs/Node.js /docs/e.pdf", ""},
		{"exclusion wins", jobs.Crawling{Include: []string{"/docs/**"}, Exclude: []string{"**/old/**"}}, 0, "a b old/b /c", "/docs/a /docs/b", ""},
		{"a start page that the scope cuts off", jobs.Crawling{Scope: jobs.ScopePath}, 0, "start a /blog/", "/docs/start /docs/a", LimitScope},
		{"one that --include cuts off", jobs.Crawling{Include: []string{"/api/*"}}, 0, "a b", "", LimitInclude},
		{"one that --exclude cuts off", jobs.Crawling{Exclude: []string{"/docs/*"}}, 0, "a b", "", LimitExclude},
		{"a site of one page", jobs.Crawling{Scope: jobs.ScopePath}, 0, "start /logo.png", "/docs/start", ""},
		{"a later page with only links out", jobs.Crawling{Scope: jobs.ScopePath}, 1, "/blog/", "", ""},
		{"stripped twins", jobs.Crawling{StripParams: []string{"utm_*"}}, 0, "a?utm_x=1 a?utm_x=2 a?b=1", "/docs/a /docs/a?b=1", ""},
		{"session in the query", jobs.Crawling{}, 0, "a?PHPSESSID=x&p=1 b?sid=0123456789abcdef0", "/docs/a?p=1 /docs/b", LimitSessionID},
		{"session in the path", jobs.Crawling{}, 0, "a;jsessionid=F00?p=1", "/docs/a?p=1", LimitSessionID},
		{"session on every link", jobs.Crawling{}, 0, "a?sid=17 b?sid=17", "/docs/a /docs/b", LimitSessionID},
		{"ids that name pages", jobs.Crawling{}, 0, "a?sid=17 a?sid=18 b?session=keynote", "/docs/a?sid=17 /docs/a?sid=18 /docs/b?session=keynote", ""},
		{"repeating path", jobs.Crawling{}, 0, "a/b/a/b/a/b/", "", LimitRepeatingPath},
		{"paths that repeat by nature", jobs.Crawling{}, 0, "/go/go/tree/main/go/go /2011/11/11/11/11", "/go/go/tree/main/go/go /2011/11/11/11/11", ""},
		{"a real folder with its parents' names", jobs.Crawling{}, 0, "b api/api api/docs api/c", "/docs/b /docs/api/api /docs/api/docs /docs/api/c", ""},
		{"repeating query", jobs.Crawling{}, 0, "a?x=1&x=1&x=1&x=1", "", LimitRepeatingPath},
		{"long link", jobs.Crawling{}, 0, strings.Repeat("a", maxLinkLength), "", LimitURLLength},
		{"far dates", jobs.Crawling{}, 9, "/calendar/2040/05 /?month=2040-05 /events?y=2010&m=3 /agenda?t=4102444800", "", LimitCalendar},
		{"dates of posts", jobs.Crawling{}, 9, "/2004/05/ /events/2026/07 /2099/01/a-title /rfc/2045", "/2004/05/ /events/2026/07 /2099/01/a-title /rfc/2045", ""},
		{"a far date near the start", jobs.Crawling{}, 1, "/events/2010/05", "/events/2010/05", ""},
	} {
		next, limits := follow(newRules(t, test.options), Start{Landed: root}, test.depth, linksIn(root, test.links))
		if got := short(next); got != test.want || fmt.Sprint(limits) != "["+string(test.limit)+"]" {
			t.Errorf("%s: got %s and %v, want %s and %s", test.name, got, limits, test.want, test.limit)
		}
	}
}

func TestScopeAfterARedirect(t *testing.T) {
	rules := newRules(t, jobs.Crawling{Scope: jobs.ScopePath})
	for _, test := range []struct{ given, landed, in, out string }{
		{"/docs/", "/docs/start/intro/", "/docs/api/ /docs/start/install/", "/blog/"},
		{"/docs", "/docs/start/intro/", "/docs/api/", "/blog/ /docs-old/"},
		{"/docs/index.html", "/docs/start/", "/docs/api/", "/blog/"},
		{"/docs/intro", "/docs/start/intro", "/docs/api/", "/blog/"},
		{"/docs/", "/manual/v2/", "/docs/a /manual/v2/b", "/manual/v1/"},
		{"/docs", "/docs/", "/docs/a", "/blog/"},
		{"/v/3.1", "/v/3.1/en/", "/v/3.1/de/", "/v/3.0/"},
		{"/latest", "/v3/", "/v3/a", "/v2/"},
		{"//example.org/docs/", "/docs/start/", "/docs/api/", "/blog/ //example.org/blog/"},
		{"//example.org/", "/en/", "/de/", "//blog.example.org/"},
		{"//old.example/docs/", "/docs/start/", "/docs/api/", "//old.example/docs/a"},
		{"//short.example/", "/users/ann/", "/users/ann/a", "/users/bob/"},
		{"/sitemap.xml", "/docs/a", "/docs/b", "/blog/"},
	} {
		ends := linksIn(root, test.given+" "+test.landed)
		next, _ := follow(rules, Start{Given: ends[0].URL, Landed: ends[1].URL}, 1, linksIn(root, test.in+" "+test.out))
		if got := short(next); got != test.in {
			t.Errorf("from %s by way of %s: got %s, want %s", test.landed, test.given, got, test.in)
		}
	}
}

func TestTrapsEnd(t *testing.T) {
	minted := 0
	for _, test := range []struct {
		name  string
		links func(page jobs.URL) string
		limit Limit
		most  int
	}{
		{"one relative link", func(jobs.URL) string { return "more/" }, LimitRepeatingPath, 10},
		{"relative navigation", func(jobs.URL) string { return "a/ b/ c/ d/ e/ /docs/help" }, LimitRepeatingPath, 40},
		{"relative files", func(jobs.URL) string { return "a/x.html b/x.html c/y.html" }, LimitRepeatingPath, 20},
		{"two relative links", func(jobs.URL) string { return "a/ b/" }, LimitRepeatingPath, 100},
		{"growing query", func(u jobs.URL) string { return "?" + queryOf(u) + "&x=1" }, LimitRepeatingPath, 10},
		{"return address", func(u jobs.URL) string { return "login?next=" + u.Target() }, LimitRepeatingPath, 10},
		{"fresh sessions", func(jobs.URL) string { minted++; return fmt.Sprintf("a?sid=%d b?sid=%[1]d", minted) }, LimitSessionID, 3},
		{"pagination", func(jobs.URL) string { minted++; return fmt.Sprint("?page=", minted) }, LimitDepthCeiling, DepthCeiling + 1},
		{"months", func(u jobs.URL) string {
			at, err := time.Parse("2006-01", path.Base(u.Path()))
			if err != nil {
				return "calendar/2026-06"
			}
			return at.AddDate(0, 1, 0).Format("2006-01 ") + at.AddDate(0, -1, 0).Format("2006-01")
		}, LimitCalendar, 100},
	} {
		rules := newRules(t, jobs.Crawling{Scope: jobs.ScopePath})
		queue, depths, named := []jobs.URL{root}, map[jobs.URL]int{root: 0}, false
		for ; len(queue) > 0 && len(depths) <= test.most; queue = queue[1:] {
			page := queue[0]
			next, limits := follow(rules, Start{Landed: root}, depths[page], linksIn(page, test.links(page)))
			named = named || slices.Contains(limits, test.limit)
			for _, u := range next {
				if _, known := depths[u]; !known {
					queue, depths[u] = append(queue, u), depths[page]+1
				}
			}
		}
		if len(queue) > 0 || !named {
			t.Errorf("%s: %d pages, %d still queued, %s named: %v", test.name, len(depths), len(queue), test.limit, named)
		}
	}
}

func TestGlobs(t *testing.T) {
	for _, test := range []struct{ glob, matches, misses string }{
		{"/docs/*", "/docs/a /docs/ /docs/a?b=/c", "/docs/a/b /x/docs/a"},
		{"/docs/**", "/docs /docs/ /docs/a/b", "/docs-old /Docs/a"},
		{"/a/**/z", "/a/z /a/b/c/z", "/a/bz"},
		{"*.pdf", "/a.pdf /b/c.pdf", "/apdf /a.pdf/b"},
		{"**/v?/*", "/v1/a /b/v2/a", "/v10/a"},
		{"/{en,de}/[!0-9]*", "/en/a /de/b", "/fr/a /en/1"},
		{"/a[!x]b", "/acb", "/axb /a/b"},
		{"/café/(1)+", "/café/(1)+", "/café/1"},
		{"/caf%C3%A9", "/café", "/cafe"},
		{`/a\*`, "/a*", "/ab"},
	} {
		next, _ := follow(newRules(t, jobs.Crawling{Include: []string{test.glob}}), Start{Landed: root}, 0, linksIn(root, test.matches+" "+test.misses))
		if want, _ := follow(newRules(t, jobs.Crawling{}), Start{Landed: root}, 0, linksIn(root, test.matches)); !slices.Equal(next, want) {
			t.Errorf("%s matches %s, want %s", test.glob, short(next), short(want))
		}
	}
}

func TestBadGlobsNameTheirFlag(t *testing.T) {
	for want, options := range map[string]jobs.Crawling{
		`include "/a[": a [ is not closed`:          {Include: []string{"/a["}},
		`exclude "/{a": a { is not closed`:          {Exclude: []string{"/{a"}},
		`exclude "[z-a]": not a glob`:               {Exclude: []string{"[z-a]"}},
		`include "https://a.org/*": a glob matches`: {Include: []string{"https://a.org/*"}},
		`strip-params "[":`:                         {StripParams: []string{"["}},
	} {
		if _, err := NewRules(options); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestStripParamsLeavesTheRestByteForByte(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	kept, dropped := []string{"b=2", "a=%7e+1", "a", "x=utm_a", "not_utm_a=1", "q=a=b;c"}, []string{"utm_a=1", "utm_", "utm%5Fb=", "ref=x"}
	for range 500 {
		var all, want []string
		for range 1 + r.IntN(6) {
			if r.IntN(2) == 0 {
				all = append(all, dropped[r.IntN(len(dropped))])
			} else {
				param := kept[r.IntN(len(kept))]
				all, want = append(all, param), append(want, param)
			}
		}
		route := jobs.URL([]string{"", "#/r?utm_a=1"}[r.IntN(2)])
		with := func(params []string) jobs.URL {
			return root + jobs.URL(strings.TrimSuffix("?"+strings.Join(params, "&"), "?")) + route
		}
		if got := StripParams(with(all), []string{"utm_*", "ref"}); got != with(want) {
			t.Fatalf("%s gave %s, want %s", with(all), got, with(want))
		}
	}
}

func FuzzFollow(f *testing.F) {
	f.Add("a;jsessionid=1?sid=2&utm_a#/r ../b/(S(0123456789abcdefg))/c", "/{a,b}/**/[!c]?*", "utm_*")
	f.Fuzz(func(t *testing.T, refs, glob, param string) {
		rules, err := NewRules(jobs.Crawling{Scope: jobs.ScopePath, Exclude: []string{glob}, StripParams: []string{param}})
		if err != nil {
			return
		}
		next, _ := follow(rules, Start{Landed: root}, calendarDepth, linksIn(root, refs))
		for i, u := range next {
			if u.Authority() != root.Authority() || !strings.HasPrefix(unescape(u.Path()), "/docs/") || slices.Contains(next[:i], u) {
				t.Fatalf("%s is out of scope, or comes twice", u)
			}
		}
	})
}
