package markdown

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// texGuard keeps a formula from being a tag, a link or a code span to a reader that knows no maths. TeX ignores the spaces.
var texGuard = strings.NewReplacer("< ", "< ", "<", "< ", "](", "] (", "]:", "] :", "`", "'")

func (r *renderer) formula(n *html.Node) {
	tex, display := texOf(n)
	tex = texGuard.Replace(dom.Collapse(tex))
	switch {
	case tex == "":
	case display && r.heading == 0 && !r.line.inCell:
		r.endParagraph()
		r.line.raw("$$" + tex + "$$")
		r.endParagraph()
	default:
		r.line.raw("$" + tex + "$")
	}
}

// texOf returns the source of a formula, and whether it stands on a line of its own.
func texOf(n *html.Node) (tex string, display bool) {
	if n.DataAtom == atom.Script {
		return dom.Text(n), strings.Contains(dom.Attr(n, "type"), "display")
	}
	math := n
	if n.DataAtom != atom.Math {
		math = dom.Find(n, dom.Is(atom.Math))
	}
	if math == nil {
		if img := dom.Find(n, dom.Is(atom.Img)); img != nil {
			return dom.Attr(img, "alt"), dom.IsBlock(n)
		}
		return withoutDelimiters(dom.Text(n)), dom.IsBlock(n) || dom.HasClass(n, "display")
	}
	display = dom.Attr(math, "display") == "block" || dom.HasClass(n, "katex-display")
	if source := dom.Find(math, func(c *html.Node) bool { return dom.Attr(c, "encoding") == "application/x-tex" }); source != nil {
		tex = dom.Text(source)
	}
	if tex = cmp.Or(tex, dom.Attr(math, "alttext")); tex == "" {
		tex = fromMathML(math)
	}
	if inner, found := strings.CutPrefix(tex, `{\displaystyle `); found {
		tex = strings.TrimSuffix(inner, "}")
	}
	return tex, display
}

func withoutDelimiters(tex string) string {
	for _, pair := range [...][2]string{{`\(`, `\)`}, {`\[`, `\]`}, {"$$", "$$"}, {"$", "$"}} {
		if start := strings.Index(tex, pair[0]); start >= 0 && start < 8 && strings.HasSuffix(tex[start+len(pair[0]):], pair[1]) {
			return tex[start+len(pair[0]) : len(tex)-len(pair[1])]
		}
	}
	return tex
}

// texForms gives, for MathML's layout elements, the TeX that stands before each child and after the last.
var texForms = map[string][]string{
	"msup": {"", "^{", "}"}, "mover": {"", "^{", "}"}, "msub": {"", "_{", "}"}, "munder": {"", "_{", "}"},
	"msubsup": {"", "_{", "}^{", "}"}, "munderover": {"", "_{", "}^{", "}"},
	"mfrac": {`\frac{`, "}{", "}"}, "msqrt": {`\sqrt{`, "}"}, "mroot": {"{", "}^{1/", "}"},
	"mfenced": {"(", ")"}, "mtable": {`\begin{matrix}`, `\end{matrix}`}, "mtr": {"", ` \\ `}, "mtd": {"", " & "},
}

// fromMathML writes TeX for a formula that came without its source.
func fromMathML(math *html.Node) string {
	var tex strings.Builder
	var write func(*html.Node)
	write = func(n *html.Node) {
		form := texForms[n.Data]
		for c := n.FirstChild; c != nil; c = c.NextSibling {
			if c.Type == html.TextNode {
				tex.WriteString(strings.TrimSpace(c.Data))
			} else if c.Type == html.ElementNode && !strings.HasPrefix(c.Data, "annotation") {
				if len(form) > 1 {
					tex.WriteString(form[0])
					form = form[1:]
				}
				write(c)
			}
		}
		tex.WriteString(strings.Join(form, ""))
	}
	write(math)
	return tex.String()
}
