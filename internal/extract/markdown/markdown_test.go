package markdown_test

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/markdown"
)

// reader lets raw HTML through, so that text which turned into a tag shows as one.
var reader = goldmark.New(
	goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList),
	goldmark.WithRendererOptions(goldhtml.WithUnsafe()),
)

func parse(t testing.TB, page string) *html.Node {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func render(root *html.Node) string {
	return markdown.Render([]*html.Node{root}, nil, "https://example.org/docs/page.html").Markdown
}

// readBack returns the HTML that a Markdown reader shows.
func readBack(t testing.TB, text string) string {
	t.Helper()
	var out bytes.Buffer
	if err := reader.Convert([]byte(text), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var betweenTags = regexp.MustCompile(`>\n|\n(<[ou]l)|</?t(?:head|body)>\n`)

// structure is readBack without the line breaks and table sections that the reader adds.
func structure(t *testing.T, text string) string {
	t.Helper()
	return betweenTags.ReplaceAllStringFunc(readBack(t, text), func(match string) string {
		if match[0] == '<' {
			return ""
		}
		return strings.Trim(match, "\n")
	})
}

type example struct{ name, page, want string }

func checkStructure(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			text := render(parse(t, e.page))
			if got := structure(t, text); got != e.want {
				t.Errorf("Markdown:\n%s\nreads as\n%s\nwant\n%s", text, got, e.want)
			}
		})
	}
}

func checkText(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			if got := render(parse(t, e.page)); got != e.want {
				t.Errorf("got\n%s\nwant\n%s", got, e.want)
			}
		})
	}
}

func TestCode(t *testing.T) {
	const want = "<pre><code class=\"language-go\">if a &lt; b {\n\treturn\n\n}\n</code></pre>"
	checkStructure(t, []example{
		{"plain", "<pre><code class=language-go>if a &lt; b {\n\treturn\n\n}\n</code></pre>", want},
		{"line spans with newlines", "<pre data-language=go><code><span class=line>if a &lt; b {</span>\n<span class=line>\treturn</span>\n<span class=line></span>\n<span class=line>}</span></code></pre>", want},
		{"line spans with breaks", "<pre class=language-go><span class=token-line>if a &lt; b {<br></span><span class=token-line>\treturn<br></span><span class=token-line><span style=display:inline-block></span><br></span><span class=token-line>}<br></span></pre>", want},
		{"line divs", "<pre lang=go><div>if a &lt; b {</div><div>\treturn</div><div><br></div><div>}</div></pre>", want},
		{"inline numbers", "<div class=highlight-go><pre><span class=linenos>1</span>if a &lt; b {\n<span class=linenos>2</span>\treturn\n<span class=linenos>3</span>\n<span class=linenos>4</span>}</pre></div>", want},
		{"a div for each line", "<div class='fragment language-go'><div class=line><span class=lineno> 1</span>if a &lt; b {</div>\n<div class=line>\treturn</div>\n" +
			"<div class=line></div>\n<div class=line>}</div><div class=ttc>Defined elsewhere</div></div>", want},
		{"a gutter", "<div class=language-go><table><tr><td class=linenos><pre>1\n2\n3\n4</pre><td class=code><pre>if a &lt; b {\n\treturn\n\n}</pre></table></div>", want},
		{"a row for each line", "<table data-lang=go><tr><td class=blob-num><td>if a &lt; b {<tr><td class=blob-num><td>\treturn<tr><td class=blob-num><td>\n<tr><td class=blob-num><td>}</table>", want},
		{"copy buttons", "<div><button>Copy</button><pre class=lang-go><button>Copy code</button>if a &lt; b {\r\n\treturn\r\n\r\n}</pre></div>", want},
		{"a fence inside", "<pre>```\nx\n```</pre>", "<pre><code>```\nx\n```\n</code></pre>"},
		{"indented first line", "<pre>    a\n  b</pre>", "<pre><code>    a\n  b\n</code></pre>"},
		{"in a list", "<ol><li>Run<pre>a\n\n  b</pre><li>Done</ol>", "<ol><li><p>Run</p><pre><code>a\n\n  b\n</code></pre></li><li><p>Done</p></li></ol>"},
		{"in a quote", "<blockquote><pre>a\n\nb</pre></blockquote>", "<blockquote><pre><code>a\n\nb\n</code></pre></blockquote>"},
		{"backticks in a span", "<p>Type <code>`a`</code> or <kbd>*</kbd></p>", "<p>Type <code>`a`</code> or <code>*</code></p>"},
		{"pieces that touch", "<code>{</code><i><code>m</code></i><code>}</code> <i><code>n</code></i><code>=1</code> <i><code>o</code></i>", "<p><code>{m}</code> <code>n=1</code> <em><code>o</code></em></p>"},
		{"a link in a span", "<code>[]<a href=t>T</a></code>", `<p><code>[]</code><a href="https://example.org/docs/t"><code>T</code></a></p>`},
	})
}

func TestTables(t *testing.T) {
	table := func(rows ...string) string {
		out, tag := "<table>", "th"
		for _, row := range rows {
			out += "<tr><" + tag + ">" + strings.ReplaceAll(row, ";;", "</"+tag+"><"+tag+">") + "</" + tag + "></tr>"
			tag = "td"
		}
		return out + "</table>"
	}
	checkStructure(t, []example{
		{"empty cells", "<table><tr><th><th>A<th>B<tr><td>x<td><td>2<tr><td>y<td>1</table>", table(";;A;;B", "x;;;;2", "y;;1;;")},
		{"spans", "<table><tr><th>A<th>B<th>C<tr><td rowspan=2>x<td colspan=2>1<tr><td>2<td>3</table>", table("A;;B;;C", "x;;1;;1", "x;;2;;3")},
		{"two rows of headings", "<table><thead><tr><th rowspan=2>Port<th colspan=2>Tide<tr><th>High<th>Low<tbody><tr><td>Hull<td>7<td>1</table>", table("Port;;Tide / High;;Tide / Low", "Hull;;7;;1")},
		{"no headings", "<table><tr><td>a<td>1<tr><td>b<td>2</table>", table(";;", "a;;1", "b;;2")},
		{"row headings", "<table><tr><th>a<td>1<tr><th>b<td>2</table>", table(";;", "a;;1", "b;;2")},
		{"a caption", "<table><caption>Tides</caption><tr><th>A<th>B<tr><td>1<td>2</table>", "<p>Tides</p>" + table("A;;B", "1;;2")},
		{"a footer first", "<table><tfoot><tr><td>Sum<td>3<tbody><tr><td>x<td>3<thead><tr><th>A<th>B</table>", table("A;;B", "x;;3", "Sum;;3")},
		{"pipes", "<table><tr><th>A<th>B<tr><td>a|b<td><code>c || d</code></table>", table("A;;B", "a|b;;<code>c || d</code>")},
		{"blocks in cells", "<table><tr><th>A<th>B<tr><td><p>a<br>b<p>c<td><ul><li>d<li>e</ul></table>", table("A;;B", "a<br>b<br>c;;- d<br>- e")},
		{"a listing in a cell", "<table><tr><th>A<th>B<tr><td>a<td><pre>x\ny</pre></table>", table("A;;B", "a;;<code>x</code><br><code>y</code>")},
		{"a table in a cell", "<table><tr><th>A<th>B<tr><td>a<td>By<table><tr><th>K<th>V<tr><td rowspan=2>x|<td>1<br>2<tr><td>3</table></table>", table("A;;B", "a;;By<br>K | V<br>x| | 1; 2<br>x| | 3")},
		{"a layout table in a cell", "<table><tr><th>A<th>B<tr><td>a<td><table><tr><td>x<td>y</table></table>", table("A;;B", "a;;x<br>y")},
		{"a hidden sort key", "<table><tr><th>A<th>B<tr><td>a<td><span class=sr-only>key</span>1</table>", table("A;;B", "a;;1")},
		{"marks that are icons", `<table><tr><th>A<th>B<tr><td>a<td><svg aria-label="Yes"></svg><tr><td>b<td><svg></svg><span class=sr-only>No</span></table>`, table("A;;B", "a;;Yes", "b;;No")},
		{"layout", "<table><tr><td><h1>Title</h1><p>Text<td>Side<tr><td>Foot</table>", "<h1>Title</h1><p>Text</p><p>Side</p><p>Foot</p>"},
		{"absurd spans", "<table><tr><th colspan=99999999 rowspan=99999999>A<th>B<tr><td>1</table>", table("A;;B", "A;;1")},
	})
}

func TestLists(t *testing.T) {
	checkStructure(t, []example{
		{"nested", "<ul><li>a<ol><li>b<ul><li>c</ul></ol><li>d</ul>", "<ul><li>a<ol><li>b<ul><li>c</li></ul></li></ol></li><li>d</li></ul>"},
		{"start", "<ol start=9><li>a<li>b<ul><li>c</ul></ol>", `<ol start="9"><li>a</li><li>b<ul><li>c</li></ul></li></ol>`},
		{"a sublist beside its item", "<ul><li>a</li><ul><li>b</ul><li>c</ul>", "<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>"},
		{"two lists in a row", "<ol><li>a<li>b</ol><ol><li>c</ol>", "<ol><li>a</li><li>b</li></ol><ol><li>c</li></ol>"},
		{"tasks", "<ul><li><input type=checkbox checked> a<li><input type=checkbox> b</ul>", `<ul><li><input checked="" disabled="" type="checkbox"> a</li><li><input disabled="" type="checkbox"> b</li></ul>`},
		{"definitions", "<dl><dt>Ebb<dd>Falling<dt>Flood<dd>Rising</dl>", "<p><strong>Ebb</strong></p><ul><li>Falling</li></ul><p><strong>Flood</strong></p><ul><li>Rising</li></ul>"},
		{"a signature", "<dl><dt><i>class</i> Mill(<i>a</i>, <i>*b</i>)<dd><i>a</i></dl>", "<p><strong>class Mill(a, *b)</strong></p><ul><li><em>a</em></li></ul>"},
		{"empty items", "<ul><li><li>a<li> </ul>", "<ul><li>a</li></ul>"},
		{"quotes", "<blockquote>a<blockquote>b</blockquote><ul><li>c</ul></blockquote>", "<blockquote><p>a</p><blockquote><p>b</p></blockquote><ul><li>c</li></ul></blockquote>"},
	})
	checkText(t, []example{{"reversed", "<ol reversed><li>a<li>b</ol>", "2. a\n1. b"}})
}

func TestHeadings(t *testing.T) {
	checkText(t, []example{
		{"permalinks", `<h2>A<a class=headerlink href=#a>¶</a></h2><h3><a href=#b>B</a></h3><h4><a href=#c>#</a> C</h4>`, "## A\n\n### B\n\n#### C"},
		{"blocks and breaks inside", "<h1><div>A</div><div>B<br>C</div></h1>", "# A B C"},
		{"a closing hash", "<h2>Press #</h2><h2>C#</h2>", "## Press \\#\n\n## C#"},
		{"empty", "<h2> </h2><p>a", "a"},
		{"by role", "<div role=heading aria-level=3>A</div>", "### A"},
	})
}

func TestCallouts(t *testing.T) {
	const note = "> **Note**\n>\n> a\n\nb"
	checkText(t, []example{
		{"a heading as title", "<div class=note><h3>Note</h3><p>a</div><p>b", note},
		{"a paragraph as title", "<div class='admonition note'><p class=admonition-title>Note<p>a</div><p>b", note},
		{"no class", "<div><h4>Note</h4><p>a</div><p>b", note},
		{"a title of its own", "<div class='alert alert-info'><svg></svg><div><h4>Mind the weir</h4></div>a</div>", "> **Mind the weir**\n>\n> a"},
		{"two in a row", "<div class=tip><h3>Tip</h3>a</div><div class=tip><h3>Tip</h3>b</div>", "> **Tip**\n>\n> a\n\n> **Tip**\n>\n> b"},
		{"a section called Warning", "<div><h2>Warning</h2>a</div><div><h2>Use</h2>b</div>", "## Warning\n\na\n\n## Use\n\nb"},
		{"a series of tips", "<div class=tip><h2>Oil it</h2>a</div><div class=tip><h2>Dry it</h2>b</div>", "## Oil it\n\na\n\n## Dry it\n\nb"},
		{"a page that is a note", "<div class=note><h2>Tides</h2>a<h3>Ebb</h3>b</div>", "## Tides\n\na\n\n### Ebb\n\nb"},
	})
}

func TestLinksAndImages(t *testing.T) {
	checkText(t, []example{
		{"relative", `<a href="guide.html#top">a</a> <a href="../?q=1">b</a> <a href="//cdn.example/c">c</a>`, "[a](https://example.org/docs/guide.html#top) [b](https://example.org/?q=1) [c](https://cdn.example/c)"},
		{"awkward targets", `<a href="/a b)">a</a> <a href="/Tide_(sea)">b</a>`, "[a](https://example.org/a%20b%29) [b](https://example.org/Tide_(sea))"},
		{"nothing to follow", `<a href=" JavaScript:go()">a</a> <a href="#">b</a> <a href="data:text/html,x">c</a> <a href=/d></a>`, "a b c"},
		{"round blocks", "<a href=/a><h2>A</h2><p>b</p></a>", "## [A](https://example.org/a)\n\n[b](https://example.org/a)"},
		{"after an exclamation mark", "Go!<a href=/a>a</a>", `Go\![a](https://example.org/a)`},
		{"lazy", `<img src="data:image/gif;base64,R0lG" data-src=a.png alt="A [b]">`, `![A \[b\]](https://example.org/docs/a.png)`},
		{"an unknown loader", `<img src="data:," data-ratio=1.5 data-realsrc=/a.png><img src=/blank.gif data-img-url=/b>`, "![](https://example.org/a.png)![](https://example.org/b)"},
		{"a real src", `<img src=/a.png data-pin-url=/page data-lazy=true>`, "![](https://example.org/a.png)"},
		{"a real src with a placeholder's name", `<img src=/loading-dock.png>`, "![](https://example.org/loading-dock.png)"},
		{"srcset", `<img srcset="/w_1,h_1/a.png 1x, /w_2,h_2/a.png 2x">`, "![](https://example.org/w_2,h_2/a.png)"},
		{"picture", `<picture><source srcset=/a.webp><img src="data:,"></picture>`, "![](https://example.org/a.webp)"},
		{"a picture of nothing", `a<picture><source><img></picture>`, "a"},
		{"blobs and pixels", `a<img src="data:image/png;base64,iVBO"><img src=/t.gif width=1 height=1>`, "a"},
		{"emoji", `a <img class=emoji alt=🌊 src=/w.png>`, "a 🌊"},
	})
}

func TestFormulas(t *testing.T) {
	const mathML = `<math><semantics><msup><mi>x</mi><mn>2</mn></msup><annotation encoding="application/x-tex">x^2</annotation></semantics></math>`
	checkText(t, []example{
		{"KaTeX", `So <span class=katex><span class=katex-mathml>` + mathML + `</span><span class=katex-html>x2</span></span> grows.`, "So $x^2$ grows."},
		{"KaTeX display", `So<span class=katex-display><span class=katex>` + mathML + `</span></span>grows.`, "So\n\n$$x^2$$\n\ngrows."},
		{"MathJax 2", `<span class=MathJax_Preview>x2</span><span class=MathJax>x2</span><script type=math/tex>x^2</script>`, "$x^2$"},
		{"MathJax 3", `<mjx-container><mjx-math>x2</mjx-math><mjx-assistive-mml><math><mfrac><mi>a</mi><mi>b</mi></mfrac></math></mjx-assistive-mml></mjx-container>`, `$\frac{a}{b}$`},
		{"not yet typeset", `<span class="math notranslate">\(a_1 * b_2\)</span>`, "$a_1 * b_2$"},
		{"TeX in plain text", `<script src=/MathJax.js></script><p>So \(a_1 * b\) and $c_*$ give $$\sum_{i} x$$ for $5 * 2 or $6.`, "So $a_1 * b$ and $c_*$ give\n\n$$\\sum_{i} x$$\n\nfor $5 \\* 2 or $6."},
		{"no typesetter", `<p>Match \(a\).`, `Match \\(a\\).`},
		{"digits", "10<sup>3</sup> H<sub>2</sub>O 10<sup>-6</sup> 2<sup>nd</sup>", "10³ H₂O 10⁻⁶ 2nd"},
		{"letters", "2<sup>n</sup> x<sup>n+1</sup> 10<sup>2.5</sup>", "2^n x^(n+1) 10^(2.5)"},
	})
}

func TestTextAppearsOnceInOrder(t *testing.T) {
	checkText(t, []example{
		{"ruby", "<ruby>潮<rp>(</rp><rt>しお</rt><rp>)</rp></ruby>が引く", "潮(しお)が引く"},
		{"details", "<details><summary>Why?</summary><p>The moon.</details>", "**Why?**\n\nThe moon."},
		{"footnotes", `a<sup><a href=#fn1>1</a></sup><ol><li id=fn1>b <a href=#r1>↩</a></ol>`, "a[¹](https://example.org/docs/page.html#fn1)\n\n1. b"},
		{"spaces inside emphasis", "a<b> b </b>c<i></i>", "a **b** c"},
		{"emphasis that Markdown cannot mark", "a<b>(b)</b>c", "a(b)c"},
		{"breaks", "a<br>b<br><br>c", "a  \nb\n\nc"},
		{"controls", "a\x1b[2Jb", `a\[2Jb`},
		{"scripts and controls", "a<script>b</script><style>c</style><select><option>d</select><template>e</template>", "a"},
	})
}

func TestEscapeLines(t *testing.T) {
	text := markdown.EscapeLines("# a *b*\n    1. <c>\n===\n\n- [d](e)")
	if got, want := readBack(t, text), "<p># a *b*\n1. &lt;c&gt;\n===</p>\n<p>- [d](e)</p>\n"; got != want {
		t.Errorf("%q reads as %q, want %q", text, got, want)
	}
}
