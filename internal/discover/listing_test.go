package discover

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

func zipped(text string) string {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	w.Write([]byte(text))
	w.Close()
	return b.String()
}

func answer(body string) *fetch.Response {
	return &fetch.Response{Status: 200, Body: fetch.Body{Bytes: []byte(body), Complete: true}}
}

// listed marks each further listing with a +.
func listed(entries []jobs.Entry) string {
	var inputs []string
	for _, entry := range entries {
		input := strings.TrimPrefix(entry.Input, origin)
		if entry.Kind == jobs.KindListing {
			input = "+" + input
		}
		inputs = append(inputs, input)
	}
	return strings.Join(inputs, " ")
}

func urlset(locs ...string) string {
	return `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>` +
		strings.Join(locs, "</loc></url>\n<url><loc>") + `</loc></url></urlset>`
}

var listings = []struct {
	name, path, body, want string
	reason                 jobs.Reason
}{
	{"sitemap", "/s.xml", "\n<?xml version=\"1.0\"?>" + urlset(" "+origin+"/a\n", "/b?x=1&amp;y=2", "<![CDATA[/c]]>", "/a"), "/a /b?x=1&y=2 /c", ""},
	{"empty sitemap", "/s.xml", "<urlset/>", "", ""},
	{"bare ampersand", "/s.xml", urlset("/a?x=1&copy=2"), "/a?x=1&copy=2", ""},
	{"images and alternates", "/s.xml", `<urlset xmlns="s" xmlns:i="i"><url><i:image><i:loc>/i</i:loc></i:image><i:link href="/de"/><loc>/a</loc></url></urlset>`, "/a", ""},
	{"prefixes", "/s.xml", `<s:urlset xmlns:s="s"><s:url><s:loc>/a</s:loc></s:url></s:urlset>`, "/a", ""},
	{"XML 1.1", "/s.xml", `<?xml version="1.1"?>` + urlset("/a"), "/a", ""},
	{"Latin-1", "/s.xml", `<?xml version="1.0" encoding="ISO-8859-1"?>` + urlset("/caf\xe9"), "/caf%C3%A9", ""},
	{"an entry that is no URL", "/s.xml", urlset("ftp://a.org/", "/a"), "ftp://a.org/ /a", ""},
	{"index", "/s.xml", "<sitemapindex><sitemap><loc>/1.xml.gz</loc></sitemap></sitemapindex>", "+/1.xml.gz", ""},
	{"gzipped twice", "/s.xml.gz", zipped(zipped(urlset("/a"))) + "junk", "/a", ""},
	{"RSS", "/feed", `<rss><channel><link>/</link><item><guid>` + origin + `/id</guid><link>/a</link></item><item><guid>` + origin + `/b</guid></item>` +
		`<item><guid isPermaLink="false">` + origin + `/no</guid></item></channel></rss>`, "/a /b", ""},
	{"RSS with stray bytes", "/feed", "<rss><channel><item><title>caf\xe9\x0b&#11;</title><link>/a</link></item></channel></rss>", "/a", ""},
	{"RSS with bare HTML", "/feed", "<rss><channel><item><description>a<br>b<p>c</description><link>/a</link></item></channel></rss>", "/a", ""},
	{"RSS 1.0", "/feed", `<rdf:RDF xmlns:rdf="r" xmlns="s"><item><link>/a</link></item></rdf:RDF>`, "/a", ""},
	{"Atom", "/feed", `<feed xml:base="/blog/"><link href="/"/><entry><link rel="edit" href="no"/><link href="a"/></entry></feed>`, "/blog/a", ""},
	{"text sitemap", "/s.txt", "\ufeff" + origin + "/a\r\n\r\n" + origin + "/b", "/a /b", ""},
	{"llms.txt", "/d/llms.txt", "# T\n> About\n- [A](a.md): notes ![i](i.png) [top](#t)\n- [B](/b_(1) \"t\")\n- C: " + origin + "/c.\n```\n[no](/no)\n```\n[more](/e/llms.txt)",
		"/d/a.md /b_(1) /c +/e/llms.txt", ""},
	{"robots.txt", "/robots.txt", "User-agent: *\nSITEMAP: " + origin + "/1.xml # main\nSitemap:/2.xml", "+/1.xml +/2.xml", ""},
	{"robots.txt with no sitemap", "/robots.txt", "User-agent: *", "", ""},
	{"a page", "/s.xml", "<!doctype html><html><a href='/a'>", "", ReasonNotListing},
	{"words", "/s.xml", "Not found", "", ReasonNotListing},
	{"cut XML", "/s.xml", strings.TrimSuffix(urlset("/a", "/bcd"), "d</loc></url></urlset>"), "/a", ReasonBrokenListing},
	{"cut gzip", "/s.xml.gz", zipped(urlset("/a"))[:20], "", ReasonBrokenListing},
	{"endless nesting", "/s.xml", "<urlset>" + strings.Repeat("<a>", 1000), "", ReasonBrokenListing},
	{"entities stay unexpanded", "/s.xml", `<!DOCTYPE urlset [<!ENTITY e "expanded">]>` + urlset("/a&e;"), "/a&e;", ""},
}

func TestList(t *testing.T) {
	for _, test := range listings {
		entries, failure := newRules(t, jobs.Crawling{}).List(jobs.URL(origin+test.path), answer(test.body))
		var reason jobs.Reason
		if failure != nil {
			reason = failure.Reason
		}
		if got := listed(entries); got != test.want || reason != test.reason {
			t.Errorf("%s: got %q and %v, want %q and %q", test.name, got, failure, test.want, test.reason)
		}
	}
}

func TestListingStart(t *testing.T) {
	for target, want := range map[string]string{"/": "/robots.txt", "/?feed=rss": "/?feed=rss", "/s.xml": "/s.xml"} {
		if got := ListingStart(jobs.URL(origin + target)); got.Target() != want {
			t.Errorf("%s starts at %s, want %s", target, got, want)
		}
	}
}

func TestListFiltersPagesAndNotListings(t *testing.T) {
	rules := newRules(t, jobs.Crawling{Include: []string{"/docs/**"}, Exclude: []string{"*.pdf"}, StripParams: []string{"utm_*"}})
	entries, _ := rules.List(root, answer("[a](/docs/a?utm_x=1) [b](/docs/b.pdf) [c](/c) [d](/llms.txt)"))
	if got := listed(entries); got != "/docs/a +/llms.txt" {
		t.Error(got)
	}
}

func TestListDropsTheHalfLineOfACutBody(t *testing.T) {
	cut := answer("http://a.org/1\nhttp://a.org/half")
	cut.Body.Complete = false
	entries, failure := newRules(t, jobs.Crawling{}).List(root, cut)
	if listed(entries) != "http://a.org/1" || failure == nil || failure.Code != jobs.TooLarge {
		t.Errorf("got %v and %v, want the first line and too_large", entries, failure)
	}
}

// The same URLs come out of every kind of listing, however it is encoded and packed.
func TestListingsAgree(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	shapes := [][3]string{
		{"<urlset>", "<url><loc>%s</loc></url>", "</urlset>"},
		{"<rss><channel>", "<item><link>\n%s\n</link></item>", "</channel></rss>"},
		{"<?xml version='1.0'?><feed>", `<entry><link href="%s"/></entry>`, "</feed>"},
		{"", "%s\r\n", ""},
		{"# Title\n", "- [A page](%s): notes\n", ""},
	}
	for range 60 {
		shape := shapes[r.IntN(len(shapes))]
		body, want := shape[0], []string(nil)
		for i := range 1 + r.IntN(5) {
			ref := fmt.Sprint(origin, []string{"/a", "/é", "/?a=1&b=", "/a_(b)", "/100%"}[r.IntN(5)], i)
			u, _ := jobs.ParseURL(ref)
			if want = append(want, u.Target()); shape[2] != "" {
				ref = html.EscapeString(ref)
			}
			body += fmt.Sprintf(shape[1], ref)
		}
		body += shape[2]
		wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(body)
		entries, failure := newRules(t, jobs.Crawling{}).List(root, answer([]string{body, "\ufeff" + body, wide, zipped(body)}[r.IntN(4)]))
		if got := listed(entries); failure != nil || got != strings.Join(want, " ") {
			t.Fatalf("%s gave %q and %v, want %q", body, got, failure, want)
		}
	}
}

func FuzzList(f *testing.F) {
	for _, test := range listings {
		f.Add(test.body, test.path == robotsPath)
	}
	rules := newRules(f, jobs.Crawling{})
	f.Fuzz(func(t *testing.T, body string, isRobots bool) {
		source := root
		if isRobots {
			source = origin + robotsPath
		}
		entries, _ := rules.List(source, answer(body))
		seen := map[string]bool{}
		for _, entry := range entries {
			if seen[entry.Input] || entry.Input != jobs.CleanText(entry.Input) {
				t.Fatalf("%q comes twice, or cannot be stored", entry.Input)
			}
			seen[entry.Input] = true
		}
	})
}
