package markdown_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"
)

// pieces are what Markdown or HTML could take for markup, and some words to stand between them.
var pieces = strings.Split("a,bc,é,潮,1,2., , , ,\n,\t,*,**,_,__,`,```,~,~~,~~~,#,## ,- ,+ ,1. ,1) ,>,[,],(,),[x] ,[a]: b,![,](u),!,<,<b>,</p>,<!--,"+
	"<http://a.b>,&,&amp;,&#35;,amp;,\\,|,---,===,| - |,:-:,    ,.,\",$", ",")

// generator writes random pages.
type generator struct {
	*rand.Rand
	strings.Builder
}

func (g *generator) element(tag, attributes string, fill func()) {
	g.WriteString("<" + tag + attributes + ">")
	fill()
	g.WriteString("</" + tag + ">")
}

func (g *generator) repeat(most int, write func()) {
	for range 1 + g.IntN(most) {
		write()
	}
}

func (g *generator) text() {
	g.repeat(3, func() { g.WriteString(html.EscapeString(pieces[g.IntN(len(pieces))])) })
}

func (g *generator) inline(depth int) {
	g.repeat(3, func() {
		switch tags, n := []string{"b", "i", "del", "span", "code", "a"}, g.IntN(14); {
		case n == len(tags):
			g.WriteString("<br>")
		case n > len(tags) || depth == 0:
			g.text()
		default:
			g.element(tags[n], ` href="/u"`, func() { g.inline(depth - 1) })
		}
	})
}

func (g *generator) blocks(depth int) {
	inline, inner := func() { g.inline(2) }, func() { g.blocks(depth - 1) }
	g.repeat(2, func() {
		switch g.IntN(4 + 4*min(depth, 1)) {
		case 0:
			inline()
		case 1:
			g.element("p", "", inline)
		case 2:
			g.element("h2", "", inline)
		case 3:
			g.element("pre", "", g.text)
		case 4:
			g.element("blockquote", "", inner)
		case 5:
			g.element("ul", "", func() { g.repeat(3, func() { g.element("li", "", inner) }) })
		case 6:
			g.element("ol", []string{"", " start=9"}[g.IntN(2)], func() { g.repeat(3, func() { g.element("li", "", inner) }) })
		default:
			g.element("table", "", func() {
				for _, cell := range []string{"th", "td", "td"} {
					g.element("tr", "", func() { g.repeat(3, func() { g.element(cell, "", inline) }) })
				}
			})
		}
	})
}

// marked is a character with the elements round it that Markdown can express.
type marked struct {
	character rune
	within    map[string]int
}

var sameMarkup = map[string]string{"b": "strong", "i": "em", "th": "td", "pre": "code"}

func characters(root *html.Node) (all []marked) {
	for n := range root.Descendants() {
		if n.Type != html.TextNode {
			continue
		}
		within := make(map[string]int)
		for parent := range n.Ancestors() {
			switch name := parent.Data; name {
			case "p", "span", "thead", "tbody":
			default:
				if same, found := sameMarkup[name]; found {
					name = same
				}
				within[name]++
			}
		}
		for _, r := range n.Data {
			if !unicode.IsSpace(r) {
				all = append(all, marked{r, within})
			}
		}
	}
	return all
}

// Every character comes back, in order, with no markup that it did not have, and as deep in its lists and quotes.
func TestNoTextIsLostOrBecomesMarkup(t *testing.T) {
	for seed := range uint64(1500) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
		g.blocks(int(seed % 3))
		root := parse(t, g.String())
		written := render(root)
		want, got := characters(root), characters(parse(t, readBack(t, written)))
		same := len(got) == len(want)
		for i := 0; same && i < len(got); i++ {
			same = got[i].character == want[i].character
			for name := range got[i].within {
				same = same && want[i].within[name] > 0
			}
			for _, name := range []string{"li", "ol", "blockquote", "h2"} {
				same = same && got[i].within[name] == want[i].within[name]
			}
		}
		if !same {
			t.Fatalf("seed %d:\n%s\n\nwas written as\n%s\n\nwhich reads as\n%s", seed, g.String(), written, readBack(t, written))
		}
	}
}

// Whatever the page, the only HTML in its Markdown is the line break of a table cell, and links are ones to follow.
func FuzzRender(f *testing.F) {
	for seed := range uint64(20) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		g.blocks(1)
		f.Add(g.String())
	}
	f.Add(`<math alttext="<b>"></math><img alt="<i>" src=a><a href="mailto:<u>">a</a><sup>1</sup><dl><dt>a<dd><input type=checkbox>\(a\)`)
	f.Fuzz(func(t *testing.T, page string) {
		root, err := html.Parse(strings.NewReader(strings.ToValidUTF8(page, "")))
		if err != nil {
			return
		}
		written := []byte(render(root))
		if !utf8.Valid(written) {
			t.Errorf("%q is not UTF-8", written)
		}
		_ = ast.Walk(reader.Parser().Parse(text.NewReader(written)), func(n ast.Node, _ bool) (ast.WalkStatus, error) {
			switch n := n.(type) {
			case *ast.RawHTML:
				if string(n.Segments.Value(written)) != "<br>" {
					t.Fatalf("HTML in %q", written)
				}
			case *ast.HTMLBlock, *ast.CodeBlock, *ast.AutoLink, *ast.LinkReferenceDefinition:
				t.Fatalf("a %v in %q", n.Kind(), written)
			case *ast.Link:
				if scheme, _, _ := strings.Cut(string(n.Destination), ":"); !slices.Contains([]string{"http", "https", "ftp", "mailto", "tel"}, scheme) {
					t.Fatalf("a link to %q in %q", n.Destination, written)
				}
			}
			return ast.WalkContinue, nil
		})
	})
}
