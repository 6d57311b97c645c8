package tree_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/tree"
)

// outline writes a tree without what the package says it leaves out.
func outline(n *html.Node) string {
	var out strings.Builder
	var write func(*html.Node)
	write = func(n *html.Node) {
		for c := range n.ChildNodes() {
			switch c.Type {
			case html.TextNode:
				if strings.TrimSpace(c.Data) != "" || !slices.Contains(strings.Fields("html head table tbody thead tfoot tr colgroup"), n.Data) {
					out.WriteString(strings.ReplaceAll(c.Data, "<", "&lt;"))
				}
			case html.ElementNode:
				var attributes []string
				for _, a := range c.Attr {
					attributes = append(attributes, fmt.Sprintf(" %s=%q", strings.ToLower(strings.TrimPrefix(a.Namespace+":"+a.Key, ":")), a.Val))
				}
				slices.Sort(attributes)
				fmt.Fprintf(&out, "<%s%s>", strings.ToLower(strings.TrimPrefix(c.Namespace+":"+c.Data, ":")), strings.Join(attributes, ""))
				write(c)
				out.WriteString("</>")
			default:
			}
		}
	}
	write(n)
	return out.String()
}

func parse(t testing.TB, page string) *html.Node {
	t.Helper()
	root, _, err := tree.Parse(page, 0)
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func compare(t *testing.T, page string) {
	t.Helper()
	reference, err := html.Parse(strings.NewReader("<!doctype html>" + page))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := outline(parse(t, page)), outline(reference); got != want {
		t.Errorf("%q\n got %s\nwant %s", page, got, want)
	}
}

var examples = []string{
	``, `a`, `<`, `a < b <3 <`, `<p`, `<p a="b`, `</>a</ b>c<?xml?>d<!x>e`,
	`<!-->a<!--->b<!-- > -- -->c<!-- --!>d<!--!>e`,
	`<HTML Lang=en><title>a &amp; <b></title><meta charset=x></head><link rel=a><body class=b>c<body id=d class=e></body>f</html>g`,
	`<p a b=c d = 'e"' F="g>" a=2 /h i=j/ =k l="m"n>o`,
	`<a href="?a=1&copy=2&amp;b&notes&lt&#65&copy &notin;&x;&semi;">&copy=2 &notit; &#x80; &#0; &NotEqualTilde; &; &# &</a>`,
	"<pre>\n\na\r\nb\rc</pre><textarea>\n<b>&lt;</textarea><xmp><b>&lt;</xmp><plaintext></plaintext>&lt;",
	`<script>a</b></scripts><!-- <script></script> --></SCRIPT >b<script><!-- </script>c<script><!--><script></script>d<style><!--<style></style>e`,
	`<noscript><p>a</p></noscript><iframe><p></iframe><template><p>a</template>b<image src=c>`,
	`<p>a<div>b</p>c</br><h1>d<h2>e</h1><ul><li>f<div><li>g<ul></li><li>h</ul></ul><dl><dt>i<dd>j<dt>k`,
	`<b>1<p>2</b>3</p><a href=a>4<div><a href=b>5</a></div><i><b><u><s><em><div>6</i>7`,
	`<p><b><b><b><b>a<p>b`, `<button>a<p><button>b`, `<form><div></form>a</div>b<form><form>c</form>d`,
	`<table>a<b>b<tr><td>c<td><table><td>d</table><th>e</tr>f<caption>g<col><tfoot><td>h</table>i<td>j`,
	`<table><form><tr><td>a</form></td></tr><script>b</script><table>c`,
	`<select><optgroup><option>a<option>b<optgroup><option>c</select><select><input>d`, `<ruby>a<rp>(<rt>b<rp>)</ruby>`,
	`<svg viewBox="0"><path/><title>a<b>b</b></title><style><![CDATA[<c>]]></style><foreignObject><p>d</p></foreignObject><g><p>e`,
	`<math><mi>a<b>b</b></mi><mspace/><annotation-xml encoding="text/html"><p>c</p></annotation-xml></math><div/>d<![CDATA[e]]>`,
}

func TestExamplesParseAsInTheReference(t *testing.T) {
	for _, page := range examples {
		compare(t, page)
	}
}

const commonTags = "a b i font p div span ul ol li dl dd dt h1 h2 pre table tbody tr td th button form br hr img section x-y"

func soup(seed uint64, names string) string {
	tags := strings.Fields(names)
	random := rand.New(rand.NewPCG(seed, 0))
	var page strings.Builder
	for i := range 3 + random.IntN(25) {
		switch tag := tags[random.IntN(len(tags))]; random.IntN(5) {
		case 0:
			fmt.Fprintf(&page, "§%d", i)
		case 1, 2:
			fmt.Fprintf(&page, "</%s>", tag)
		default:
			fmt.Fprintf(&page, "<%s id=%d>", tag, i)
		}
	}
	return page.String()
}

func TestTagSoupParsesAsInTheReference(t *testing.T) {
	for seed := uint64(0); seed < 3000 && !t.Failed(); seed++ {
		compare(t, soup(seed, commonTags))
	}
}

// These tags have rules that the package simplifies, and the repeats reach its limit of depth.
func TestAnySoupKeepsItsText(t *testing.T) {
	const rareTags = " caption col colgroup template select option optgroup object svg math mi desc nobr ruby rt frameset frame html head body input"
	for seed := range uint64(600) {
		page := strings.Repeat(soup(seed, commonTags+rareTags), 60)
		kept := 0
		for n := range parse(t, page).Descendants() {
			kept += strings.Count(n.Data, "§")
		}
		if want := strings.Count(page, "§"); kept != want {
			t.Fatalf("seed %d: %d of %d texts", seed, kept, want)
		}
	}
}

func depth(n *html.Node) (deepest int) {
	for c := range n.ChildNodes() {
		deepest = max(deepest, 1+depth(c))
	}
	return deepest
}

func TestDeepPagesKeepTheirText(t *testing.T) {
	for _, level := range []string{"<div>x", "<b>x", "<font size=2><p>x", "<table><tr><td>x", "<ul><li>x", "<svg><g>x", "<form><div>x</form>", "<a><table>x<td>"} {
		root := parse(t, strings.Repeat(level, 2000))
		if got := strings.Count(outline(root), "x"); got != 2000 || depth(root) > 600 {
			t.Errorf("%s: %d of 2000 texts, %d deep", level, got, depth(root))
		}
	}
}

func TestEmptyNestingIsForgotten(t *testing.T) {
	if _, size, err := tree.Parse(strings.Repeat("<div>\n<span>", 20_000)+"end", 0); err != nil || size > 500 {
		t.Errorf("%d nodes, %v", size, err)
	}
}

func TestTooManyNodes(t *testing.T) {
	if _, _, err := tree.Parse(strings.Repeat("<p>a", 100), tree.MaxNodes-100); !errors.Is(err, tree.ErrTooComplex) {
		t.Errorf("got %v", err)
	}
}

// Any bytes give a well-linked tree with a body.
func FuzzParse(f *testing.F) {
	for _, page := range examples {
		f.Add(page, uint8(1))
	}
	f.Fuzz(func(t *testing.T, page string, times uint8) {
		root := parse(t, strings.Repeat(page[:min(len(page), 400)], int(times)))
		if root.FirstChild.LastChild.Data != "body" || depth(root) > 1000 {
			t.Fatalf("no body, or %d deep", depth(root))
		}
		for n := range root.Descendants() {
			if n.NextSibling != nil && n.NextSibling.PrevSibling != n || n.NextSibling == nil && n.Parent.LastChild != n || n.Data == "" {
				t.Fatalf("%q is empty or badly linked", n.Data)
			}
		}
	})
}
