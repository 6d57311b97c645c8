package extract_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/jobs"
)

// heavyPage is a start, a part that repeats, and an end. Each part is a way to make some step quadratic or large.
type heavyPage struct{ name, start, part, end string }

var heavyPages = []heavyPage{
	{"article", `<h1>T</h1>`, `<p class="t">The gauge by the <a href="/g">harbour wall</a> stood well above its mark, as it had at every spring tide that year.</p>`, ""},
	{"nested tags", "", "<div>", ""},
	{"nested text", "", "<div class=a>a few words of text in each ", ""},
	{"nested lists", "", "<ul><li><blockquote>some words of text", ""},
	{"nested tables", "", "<table><tr><td>some words of text to read", ""},
	{"nested scripts", "", "<sup><code>some words of text to read", ""},
	{"one attribute", `<p class="`, "a b ", `">`},
	{"many attributes", `<p `, "a b=c ", `>`},
	{"unclosed formatting", `<p><a href="/` + strings.Repeat("a", 3000) + `"><b><i><u><s><em><font>`, "<p>some words of text", ""},
	{"one link round all", `<a href="/` + strings.Repeat("a", 3000) + `">`, "<div>some words of text</div>", "</a>"},
	{"stray end tags", strings.Repeat("<span>", 250), "</x></b>", ""},
	{"short paragraphs", "", "<p class=a>a word", ""},
	{"one table", "<table><tr><th>a<th>b", "<tr><td class=a>12345<td class=a>67890", "</table>"},
	{"spans", "<table><tr><th>a<th>b", "<tr><td colspan=99 rowspan=0>some words", "</table>"},
	{"one listing", "<pre>", "<span class=line>let a = `b`;</span>\n", "</pre>"},
	{"one paragraph", "<p>", "*a* [b] &amp; 潮 ", ""},
	{"another script", "", "<div class=a><p class=b>" + strings.Repeat("潮水涨起来了，船也跟着升高。", 100), ""},
	{"emphasis", "<p>", "<b>word</b> and <i>word</i>, ", ""},
	{"hidden parts", "", "<p hidden>a sentence that is long enough to be prose", ""},
	{"items", "<h1>All</h1>", "<div class=a><a href=b>A pan</a><p class=price>£4<sup>50</sup></div>", ""},
	{"facts", "<h1>One</h1><p class=price>£4</p><button>Buy now</button>", "<p class=a>Weight: 2<p class=a>Ingredients", ""},
	{"one grid", "<div class=table>", "<div class=row><div>a</div><div>b</div></div>", "</div>"},
	{"formulas", `<script src="mathjax.js"></script>`, "<p>" + strings.Repeat(`\( $a `, 600), ""},
}

func (p heavyPage) of(size int) []byte {
	return []byte(p.start + strings.Repeat(p.part, size/len(p.part)) + p.end + "<p>The end.")
}

func extractAll(page []byte, extractor jobs.Extractor) (extract.Content, error) {
	doc, err := extract.Parse(page, pageURL)
	if err != nil {
		return extract.Content{}, err
	}
	doc.Links()
	return doc.Content(jobs.Extraction{Extractor: extractor})
}

// Ten times the bytes should take ten times as long, at one speed in MB/s.
func BenchmarkHeavyPages(b *testing.B) {
	for _, p := range heavyPages {
		for _, size := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dMiB", p.name, size), func(b *testing.B) {
				page := p.of(size << 20)
				b.SetBytes(int64(len(page)))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := extractAll(page, jobs.ExtractAuto); err != nil && !errors.Is(err, extract.ErrTooComplex) {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// Any page gives text that Postgres can store, the same each time, from every extractor.
func FuzzExtract(f *testing.F) {
	for _, name := range generators {
		f.Add(fixture(f, name+".html"), false)
	}
	f.Add("<h1>a\x00&#0;</h1><noscript><p>b</noscript><table><td><math><mi>c</table>", true)
	f.Fuzz(func(t *testing.T, page string, inSite bool) {
		if page = strings.ToValidUTF8(page, ""); inSite {
			page = site(declaresArticle, page)
		}
		for _, extractor := range []jobs.Extractor{jobs.ExtractAuto, jobs.ExtractTrafilatura, jobs.ExtractFull} {
			c := read(t, page, jobs.Extraction{Extractor: extractor})
			if all := c.Markdown + c.Title + c.Author + c.Lang; !utf8.ValidString(all) || strings.Contains(all, "\x00") {
				t.Errorf("%s gives %q", extractor, all)
			}
			if extractor == jobs.ExtractAuto && read(t, page, jobs.Extraction{}).Markdown != c.Markdown {
				t.Error("a second reading differs")
			}
		}
	})
}

func FuzzFromMarkdown(f *testing.F) {
	f.Add("---\ntitle: 'a'\n---\n# b\n[c](d) <https://e.example>\n```\n[f]: g")
	f.Fuzz(func(t *testing.T, text string) {
		content, links := extract.FromMarkdown(text, pageURL)
		if content.Markdown != text || !utf8.ValidString(content.Title) {
			t.Errorf("got %+v", content)
		}
		for _, link := range links {
			if !strings.HasPrefix(link.URL.Scheme(), "http") {
				t.Errorf("a link to %s", link.URL)
			}
		}
	})
}

func TestALongBaseCannotSwellThePage(t *testing.T) {
	got := read(t, `<base href="/`+strings.Repeat("a", 4000)+`/">`+strings.Repeat("<a href=b>word</a> ", 7000), jobs.Extraction{Extractor: jobs.ExtractFull}).Markdown
	if words := strings.Count(got, "word"); len(got) > 25<<20 || words != 7000 {
		t.Errorf("%d bytes, %d words", len(got), words)
	}
}

func TestTrafilaturaIsSparedDeepText(t *testing.T) {
	doc := parse(t, strings.Repeat("<div>", 200)+repeated(300, "<p>"+sentence))
	if doc.Trafilatura() != nil {
		t.Error("it was asked")
	}
	if content, _ := doc.Content(jobs.Extraction{Extractor: jobs.ExtractTrafilatura}); strings.Count(content.Markdown, "harbour") != 300 {
		t.Error("the classifier did not take over")
	}
}
