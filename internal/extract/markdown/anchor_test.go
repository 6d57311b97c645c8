package markdown_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/markdown"
	"github.com/fetchmill/fetchmill/jobs"
)

// withAnchors returns the Markdown with each anchor shown in braces at its offset.
func withAnchors(root *html.Node) string {
	text := markdown.Render([]*html.Node{root}, nil, "https://example.org/")
	shown := text.Markdown
	for _, anchor := range slices.Backward(text.Anchors) {
		shown = shown[:anchor.Offset] + "{" + anchor.Fragment + "}" + shown[anchor.Offset:]
	}
	return shown
}

func TestAnchors(t *testing.T) {
	const page = `<a id="page=7"></a>`
	for _, e := range []example{
		{"own id", `<p>a<h2 id=b>B</h2>`, "a\n\n{b}## B"},
		{"section", `<div id=s> <div><h2>B</h2></div><h3>C</h3></div>`, "{s}## B\n\n### C"},
		{"section that starts with text", `<div id=s>a<h2>B</h2></div>`, "a\n\n## B"},
		{"name inside", `<h2><a name=n></a>B</h2>`, "{n}## B"},
		{"name before", `<p>a</p><p><a name=n></a></p> <h2>B</h2>`, "a\n\n{n}## B"},
		{"permalink is last", `<section id=s><span id=old></span><h2>B<a href="#s">¶</a></h2>`, "{old}{s}## B"},
		{"terms", `<dl><dt id=t>T<dd>d<dl><dt id=u>U<dd>e</dl></dl>`, "{t}**T**\n\n- d\n\n{u}  **U**\n\n  - e"},
		{"empty heading", `<h2 id=e></h2><p>a`, "a"},
		{"id used twice", `<h2 id=x>A</h2><h2 id=x>B</h2>`, "{x}## A\n\n## B"},
		{"paragraph id", `<p id=p>a`, "a"},
		{"page before a heading", `<p>a</p>` + page + `<h2 id=b>B</h2>`, "a\n\n{page=7}{b}## B"},
		{"page at a paragraph's end", `<p><b>a</b>` + page + `<p>b`, "**a**\n\n{page=7}b"},
		{"page in a paragraph", `<p>1. <b>a</b> b<br><i>c</i> ` + page + `<b>d</b> e`, "1\\. **a** b  \n*c* {page=7}**d** e"},
		{"page in a list", `<ul><li>a</li>` + page + `<li>b <a id="page=8"></a>c</ul>`, "- a\n{page=7}- b {page=8}c"},
		{"page in a table", `<table><tr><th>a<th>b<tr><td>1<td>2<tr><td>` + page + `3<td>4</table>`, "| a | b |\n| --- | --- |\n| 1 | 2 |\n{page=7}| 3 | 4 |"},
		{"page in a listing", "<pre>a\n" + page + "b</pre>", "```\na\n{page=7}b\n```"},
		{"page after all text", `<p>a` + page, "a"},
	} {
		if got := withAnchors(parse(t, e.page)); got != e.want {
			t.Errorf("%s: got %q, want %q", e.name, got, e.want)
		}
	}
}

func TestAnchorsHoldInStoredText(t *testing.T) {
	root := parse(t, `<pre>bytes</pre><h2 id=b>B</h2>`)
	for n := range root.Descendants() {
		n.Data = strings.Replace(n.Data, "bytes", "a\x00\x00\xffb", 1)
	}
	if got := withAnchors(root); got != "```\na\uFFFDb\n```\n\n{b}## B" || jobs.CleanText(got) != got {
		t.Errorf("got %q", got)
	}
}
