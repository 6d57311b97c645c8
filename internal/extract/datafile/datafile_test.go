package datafile

import (
	"bytes"
	"fmt"
	"html"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

func file(mediaType, text string) File {
	return File{Text: text, MediaType: mediaType, URL: "https://example.org/data/a"}
}

func want(t *testing.T, f File, markdown string) Page {
	t.Helper()
	got := Read(f)
	if got.Markdown != markdown {
		t.Errorf("%.200q gives:\n%s\n\nwant:\n%s", f.Text, got.Markdown, markdown)
	}
	return got
}

const tides = "| Day | Height |\n| --- | --- |\n| Monday | 3,5 |\n| Friday | 4,1 |"

var tables = map[string]string{
	"Day,Height\nMonday,\"3,5\"\nFriday,\"4,1\"":          tides,
	"Day;Height\r\nMonday;3,5\r\n;\r\nFriday;4,1\r\n":     tides,
	"Day\tHeight\t\rMonday\t3,5\t\rFriday\t4,1\t\r":       tides,
	"sep=:\nDay:Height\nMonday:3,5\nFriday:4,1":           tides,
	"Tides of May;\n\nDay;Height\nMonday;3,5\nFriday;4,1": "Tides of May\n\n" + tides,
	",Note\n1,\"a | *b*\nc\"\n2,5\" disk,more": "|  | Note |  |\n| --- | --- | --- |\n| 1 | a \\| \\*b\\*<br>c " +
		"|  |\n| 2 | 5\" disk | more |",
	"Name\nAda\nBob, junior\nCy\nDi":                            "| Name |\n| --- |\n| Ada |\n| Bob, junior |\n| Cy |\n| Di |",
	"Day,Note\nMonday,\"never closed\nFriday,calm\nSunday,calm": "```\nDay,Note\nMonday,\"never closed\nFriday,calm\nSunday,calm\n```",
}

func TestTables(t *testing.T) {
	for text, markdown := range tables {
		want(t, file("text/csv", text), markdown)
	}
	const text = "Day;Height\nMonday;3,5\nFriday;4,1\n"
	want(t, File{Text: text, MediaType: "text/plain", URL: "https://example.org/Tides.CSV?v=2"}, tides)
	want(t, File{Text: text + "Sunday;1", MediaType: "text/plain", URL: "https://example.org/get", Name: "tides.csv", Cut: true}, tides)
	want(t, file("text/plain", text), "```\n"+text+"```")
}

func TestAColumnOfDecimalsIsNotSplitAtTheirCommas(t *testing.T) {
	want(t, file("text/csv", "Price\r\n2\r\n1,50\r\n-2,75\r\n"), "| Price |\n| --- |\n| 2 |\n| 1,50 |\n| -2,75 |")
	want(t, file("text/csv", "Day,Sacks\n1,50\n2,75\n"), "| Day | Sacks |\n| --- | --- |\n| 1 | 50 |\n| 2 | 75 |")
}

func TestALongTableIsOne(t *testing.T) {
	const rows = 3 * cellsPerPart
	got := Read(file("text/csv", "Grain,Sacks\n"+strings.Repeat("Rye,4\n", rows))).Markdown
	if got != "| Grain | Sacks |\n| --- | --- |"+strings.Repeat("\n| Rye | 4 |", rows) {
		t.Errorf("got %d lines", strings.Count(got, "\n"))
	}
}

const (
	rss = `<?xml version="1.0" encoding="ISO-8859-1"?><rss xmlns:content="c" xmlns:dc="d" xmlns:media="m"><channel><title>Mill ` +
		`&amp; Co</title>
		<link>https://example.org/</link><lastBuildDate>now</lastBuildDate><image><title>Logo</title></image>
		<item><title><![CDATA[The <b> tag]]></title><link>https://example.org/news/1</link><pubDate>Tue, 05 Mar 2024 23:00:00 ` +
		`-0500</pubDate>
		<dc:creator>Ada</dc:creator><description>Short</description><media:content url="a.png"/>
		<content:encoded><![CDATA[<h1>Rye</h1><p>See <a href="2">this</a>.</p><script>steal()</script>]]></content:encoded></item>
		<item><title>Oats&nbsp;too</title><description>&lt;b>Fresh&lt;/b></description><enclosure url="/a.mp3" ` +
		`type="audio/mpeg"/></item></channel></rss>`
	firstItem = "# Mill & Co\n\n## [The \\<b> tag](https://example.org/news/1)\n\n2024-03-05 · Ada\n\n### Rye\n\nSee " +
		"[this](https://example.org/news/2)."
	atomFeed = `<feed xmlns="http://www.w3.org/2005/Atom"><title type="html">&lt;i>Mill&lt;/i></title>
		<entry><title>Rye</title><link rel="edit" href="/e"/><link href="/1"/><updated>2024-03-05T10:00:00Z</updated><author>` +
		`<name>Ada</name></author>
		<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Now <b>ground</b></p></div></content></entry>
		<entry><title>Oats</title><summary>a &lt;b and c</summary></entry></feed>`
)

func TestFeeds(t *testing.T) {
	page := want(t, file("text/xml", rss), firstItem+"\n\n## Oats too\n\n**Fresh**\n\n[audio/mpeg](https://example.org/a.mp3)")
	if page.Title != "Mill & Co" || !slices.ContainsFunc(page.Links,
		func(l fetch.Link) bool { return l.URL == "https://example.org/news/1" }) {
		t.Errorf("got %+v", page)
	}
	want(t, file("text/plain", atomFeed), "# Mill\n\n## [Rye](https://example.org/1)\n\n2024-03-05 · Ada\n\nNow **ground**\n\n## "+
		"Oats\n\na \\<b and c")
	damaged := file("text/xml", rss[:len(rss)-60])
	want(t, damaged, "```xml\n"+damaged.Text+"\n```")
	damaged.Cut = true
	want(t, damaged, firstItem)
	want(t, file("text/xml", "<feedback><item>a</item></feedback>"), "```xml\n<feedback><item>a</item></feedback>\n```")
}

func TestABareBracketInAFeedIsText(t *testing.T) {
	const start = `<rss version="2.0"><channel><title>Mill</title><item><title>Rye</title><description><![CDATA[`
	for description, text := range map[string]string{
		`If x<y then stop`:               `If x\<y then stop`,
		`<p>If x<y then <b>stop</b></p>`: `If x\<y then **stop**`,
		`<b title="x<y">Stop</b>`:        `**Stop**`,
	} {
		want(t, file("text/xml", start+description+"]]></description></item></channel></rss>"), "# Mill\n\n## Rye\n\n"+text)
	}
}

func TestAnItemKeepsItsOwnValues(t *testing.T) {
	const start = `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:m="m" xmlns:g="http://base.google.com/ns/1.0" xml:base="/blog/">` +
		`<title>Mill</title>`
	for _, c := range [][2]string{
		{`<entry><m:title>A picture</m:title><title>Rye</title>`, "## Rye"},
		{`<entry xml:base="2024/"><title>Rye</title><link href="1"/>`, "## [Rye](https://example.org/blog/2024/1)"},
		{`<entry><title>Rye</title><author><name>Ada</name></author><author><name>Bob</name></author>`, "## Rye\n\nAda; Bob"},
		{`<entry><title>Rye</title><content type="xhtml"><div><script src="a.js"/><p>Ground</p></div></content>`, "## Rye\n\nGround"},
		{`<entry><g:title>Rye</g:title><g:price>15.00 USD</g:price><g:gtin>0042</g:gtin>`, "## Rye\n\n- price: 15.00 USD\n- gtin: 0042"},
	} {
		want(t, file("text/xml", start+c[0]+"</entry></feed>"), "# Mill\n\n"+c[1])
	}
}

const book = `{"cells": [
	{"cell_type": "markdown", "source": ["# Tides\n", "![A chart](data:image/png;base64,AAAA)"], "attachments": {"a": ` +
	`{"image/png": "AAAA"}}},
	{"cell_type": "code", "source": "plot()", "outputs": [
		{"text": ["10%\r50%\r\u001b[1mdone\u001b[0m\n"]},
		{"data": {"image/png": "AAAA", "text/plain": "<Figure size 640x480 with 1 Axes>", "application/json": {"a": 1}}},
		{"data": {"text/plain": "a ...", "text/html": "<table><tr><th>a<th>b<tr><td>1<td>2</table>"}},
		{"ename": "KeyError", "evalue": "'b'", "traceback": ["long"]}]}
	], "metadata": {"kernelspec": {"language": "python"}}, "nbformat": 4}`

func TestNotebooks(t *testing.T) {
	page := want(t, file("application/json", book), "# Tides\nA chart\n\n```python\nplot()\n```\n\n```text\ndone\n```\n\n"+
		"| a | b |\n| --- | --- |\n| 1 | 2 |\n\n```text\nKeyError: 'b'\n```")
	if page.Title != "Tides" {
		t.Errorf("the title is %q", page.Title)
	}
	want(t, file("text/plain", strings.Replace(book, `"a": 1`, `"a": NaN`, 1)), page.Markdown)
	want(t, File{Text: book[:300], Cut: true}, "# Tides\nA chart")
	want(t, file("application/json", `{"cells": [1, 2]}`), "```json\n{\"cells\": [1, 2]}\n```")
}

func TestANotebookKeepsResultsAndCodeThatHoldNoPicture(t *testing.T) {
	const code = "url = 'data:image/png;base64,' + data"
	for result, isKept := range map[string]bool{
		"<tf.Tensor: shape=(), numpy=3>":              true,
		"[<User: ada>, <User: bob>]":                  true,
		"<re.Match object; span=(0, 3), match='rye'>": true,
		"<Axes: xlabel='day'>":                        false,
		"[<matplotlib.lines.Line2D at 0x7f00>]":       false,
		"<IPython.core.display.Image object>":         false,
	} {
		const cell = `{"nbformat": 4, "cells": [{"cell_type": "code", "source": %q, "outputs": [{"data": {"text/plain": %q}}]}]}`
		markdown := "```\n" + code + "\n```"
		if isKept {
			markdown += "\n\n```text\n" + result + "\n```"
		}
		want(t, file("application/json", fmt.Sprintf(cell, code, result)), markdown)
	}
}

func TestAMarkdownReaderShowsOtherTextAsItIs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("Rye|is|4|.|)| |\n|\n\n|\n\n|```|#|*|-|=|<b>|&amp;|\\|[a](b)|1. |\t|!|:", "|")
	for range 3000 {
		text := "A"
		for range random.IntN(7) {
			text += pieces[random.IntN(len(pieces))]
		}
		var shown bytes.Buffer
		if err := goldmark.Convert([]byte(Read(file("text/plain", text)).Markdown), &shown); err != nil {
			t.Fatal(err)
		}
		tags := strings.NewReplacer("<pre><code>", "", "</code></pre>", "", "</p>\n<p>", "\n\n", "<p>", "", "</p>", "")
		got := html.UnescapeString(tags.Replace(shown.String()))
		if trim := strings.NewReplacer(" \n", "\n"); strings.TrimSpace(trim.Replace(got)) != strings.TrimSpace(trim.Replace(text)) {
			t.Fatalf("%q is shown as %q", text, shown.String())
		}
	}
}

func fuzz(f *testing.F, mediaType string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, text string, cut bool) {
		text = jobs.CleanText(text)
		got := Read(File{Text: text, MediaType: mediaType, URL: "https://example.org/a", Cut: cut}).Markdown
		if !utf8.ValidString(got) || got == "" && strings.TrimSpace(text) != "" {
			t.Errorf("got %q", got)
		}
	})
}

func FuzzTable(f *testing.F)    { fuzz(f, "text/csv", slices.Collect(maps.Keys(tables))...) }
func FuzzFeed(f *testing.F)     { fuzz(f, "text/xml", rss, atomFeed) }
func FuzzNotebook(f *testing.F) { fuzz(f, "application/json", book) }

func BenchmarkRead(b *testing.B) {
	const size = 10 << 20
	fill := func(part string) string { return strings.Repeat(part, size/len(part)) }
	for name, f := range map[string]File{
		"table": file("text/csv", fill("2024-03-05,Rye,\"Upper, old\",4.5,17\n")),
		"feed": file("text/xml", fmt.Sprintf("<rss>%s</rss>", fill(rss[strings.Index(rss, "<item>"):strings.Index(rss,
			"</channel>")]))),
		"notebook": file("text/plain", `{"nbformat": 4, "cells": [`+fill(book[strings.Index(book, "[")+1:strings.LastIndex(book,
			"],")]+",")+"{}]}"),
		"prose": file("text/plain", fill("The mill stands where the river leaves the hills.\n\n")),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(size)
			for b.Loop() {
				Read(f)
			}
		})
	}
}
