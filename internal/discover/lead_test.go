package discover

import (
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestPattern(t *testing.T) {
	for target, want := range map[string]string{
		"/docs/intro.html":                     "/docs/*",
		"/2025/06/cold-brew/":                  "/{date}/{n}/*/",
		"/issues?state=open&q=&labels=1":       "/issues?labels&state",
		"/src/0f4564a78247/docs/a.md":          "/src/{hash}/**",
		"/wiki/Talk:Flour":                     "/wiki/Talk:*",
		"/index.php?title=Flour&action=edit":   "/index.php?action=edit&title",
		"/threads/weir/post-12":                "/threads/weir/*-{n}",
		"/index.php?/topic/7/&tab=comments":    "/index.php?/topic/{n}/&tab=comments",
		"/blog/cold-brew/?replytocom=12&a=b12": "/blog/*/?a&replytocom",
	} {
		if got := Pattern(jobs.URL(origin + target)); got != root.Authority()+want {
			t.Errorf("%s has the pattern %s, want %s", target, got, want)
		}
	}
}

// linksOf returns the links that a crawl of the whole host follows from a page.
func linksOf(t *testing.T, page Page, html string) []Link {
	t.Helper()
	page.URL = origin + page.URL
	document, err := extract.Parse([]byte(html), page.URL)
	if err != nil {
		t.Fatal(err)
	}
	start := Start{Given: origin + "/", Landed: origin + "/"}
	next, _ := newRules(t, jobs.Crawling{Scope: jobs.ScopeHost}).Follow(start, &page, document.Links())
	return next
}

func TestLeads(t *testing.T) {
	const list = `<a href=/i?id=1>Mug</a><a href=/i?id=2>Jug</a><a href=/i?id=3>Cup</a><a href=/i?id=4>Pot</a>`
	for _, test := range []struct {
		page    jobs.URL
		novelty Novelty
		html    string
		want    LeadKind
	}{
		{"/docs/a.html", Novel, `<a href=node12.html>B</a>`, LeadSure},
		{"/en/a.html", Novel, `<a href=/de/a.html>Deutsch</a>`, LeadSure},
		{"/docs/a.html", Unindexed, `<a href=b.html>B</a>`, LeadSure},
		{"/docs/a.html", Copy, `<a href=b.html>Next</a>`, LeadPlain},
		{"/shop", Novel, list, LeadListed},
		{"/posts", Novel, strings.ReplaceAll(list, "/i?id=", "/t/a-b?p=") + `<a href=/t/c-d?p=5>Lid</a>`, LeadDoubtful},
		{"/shop", Rearranged, list, LeadListed},
		{"/shop", Rearranged, `<a href=/i?id=1>Mug</a>`, LeadStale},
		{"/shop", Novel, `<a href=/p/0f4564a78247/mug>Mug</a>`, LeadDoubtful},
		{"/commit/0f4564a78247", Novel, `<a href=/src/0f4564a78247/a.md>a.md</a>`, LeadTool},
		{"/shop", Novel, `<a href=/i?id=1>Mug</a>`, LeadDoubtful},
		{"/shop", Novel, `<a href=?after=xyz>Next ›</a>`, LeadSure},
		{"/shop?page=7", Rearranged, `<a href=?page=8>8</a>`, LeadListed},
		{"/shop?page=7", Copy, `<a href=?page=8>Dalej</a>`, LeadStep},
		{"/shop?size=m", Novel, `<a href=?size=m&sort=up>Cheapest</a>`, LeadView},
		{"/shop?size=m", Rearranged, `<a href=?size=m&sort=up>Cheapest</a>`, LeadRemote},
		{"/wiki/flour", Novel, `<a href=/history/flour>History</a>`, LeadTool},
		{"/wiki/flour", Novel, `<a href=/login?back=%2Fwiki%2Fflour>Sign in</a>`, LeadTool},
	} {
		links := linksOf(t, Page{URL: test.page, Depth: 2, Novelty: test.novelty}, test.html)
		if got := links[0].Lead().Kind(); got != test.want {
			t.Errorf("%s on %s, of novelty %d, is of kind %d, want %d", test.html, test.page, test.novelty, got, test.want)
		}
	}
}

func TestNoFollow(t *testing.T) {
	for _, test := range []struct {
		name, open, closed string
		page               Page
		want               string
	}{
		{"beside others", "/a /b", "/c", Page{URL: "/"}, "/a /b"},
		{"on a start page with no others", "/", "/a", Page{URL: "/"}, "/ /a"},
		{"on one with next to none", "/a", "/b /c /d ?share=1", Page{URL: "/"}, "/a /b /c /d"},
		{"on a site that is one script", "", "?id=1", Page{URL: "/"}, "/?id=1"},
		{"on a later page", "", "/a ?reply=1", Page{URL: "/post", Depth: 1}, ""},
		{"behind such a link", "/b", "/a ?reply=1", Page{URL: "/post", Depth: 3, Lead: despiteNoFollow}, "/b /a"},
	} {
		var html string
		for ref := range strings.FieldsSeq(test.open) {
			html += "<a href=" + ref + ">x</a>"
		}
		for ref := range strings.FieldsSeq(test.closed) {
			html += "<a rel=nofollow href=" + ref + ">x</a>"
		}
		if got := short(urlsOf(linksOf(t, test.page, html))); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestSameAsKeepsWhatNamesAPage(t *testing.T) {
	links := linksOf(t, Page{URL: "/"}, `<a href=/a?_=1798879643>a</a><a href=/b?z=1&_=1798879643&k=2&k=1&e=&flag>b</a>
		<a href=/share?token=a1b2c3d4e5>c</a><a href=/share?token=f6a7b8c9d0>d</a>`)
	var same []jobs.URL
	for _, link := range links {
		same = append(same, link.Same)
	}
	if got, want := short(same), "/a /b?flag&k=2&k=1&z=1 /share?token=a1b2c3d4e5 /share?token=f6a7b8c9d0"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Each page of a trap adds more links than any real page has. Samples must not keep it going.
func TestLedgerEnds(t *testing.T) {
	for kind := LeadListed; kind <= LeadTwin; kind++ {
		ledger, fetched := Ledger{Lead: Lead(kind), Waiting: 1}, 0
		for ; fetched < 1000; fetched++ {
			if _, isSample := ledger.NextSample(); isSample {
				ledger.Samples++
			} else if ledger.Room() == 0 {
				break
			}
			if ledger.Waiting--; !ledger.IsFull() {
				ledger.Waiting += 1000
			}
			ledger.Record(0, Copy)
		}
		if fetched > 600 {
			t.Errorf("kind %d went on for %d pages", kind, fetched)
		}
		if ledger.Record(Copy, Novel); ledger.Room() == 0 {
			t.Errorf("kind %d is not taken up again", kind)
		}
	}
}
