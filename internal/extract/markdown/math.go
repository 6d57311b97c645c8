package markdown

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// texGuard keeps a formula from being a tag, a link or a code span to a reader that knows no maths. TeX ignores the spaces.
var texGuard = strings.NewReplacer("< ", "< ", "<", "< ", "](", "] (", "]:", "] :", "`", "'")

// delimitedTeX finds what MathJax would. A single dollar must hug its formula, or it is a price.
var delimitedTeX = regexp.MustCompile(`(?s)\\\(.+?\\\)|\\\[.+?\\\]|\$\$[^$]+\$\$|\$[^\s$](?:[^$]*[^\s$])?\$\B`)

// maxTeXText is the longest text, in bytes, that is searched for formulas. The search is quadratic at worst.
const maxTeXText = 4 << 10

// textWithTeX writes text, and as formulas the parts of it that the page's script would typeset.
func (r *renderer) textWithTeX(text string) {
	written := 0
	if len(text) <= maxTeXText && (strings.Count(text, "$") > 1 || strings.Contains(text, `\`)) && r.typesets() {
		for _, at := range delimitedTeX.FindAllStringIndex(text, -1) {
			tex := text[at[0]:at[1]]
			r.line.text(text[written:at[0]])
			r.formula(withoutDelimiters(tex), tex[1] == '[' || tex[1] == '$')
			written = at[1]
		}
	}
	r.line.text(text[written:])
}

func loadsTypesetter(n *html.Node) bool {
	return dom.Find(documentOf(n), func(script *html.Node) bool {
		if script.DataAtom != atom.Script {
			return false
		}
		source := strings.ToLower(dom.Attr(script, "src"))
		return strings.Contains(source, "mathjax") || strings.Contains(source, "katex") ||
			script.FirstChild != nil && strings.Contains(script.FirstChild.Data, "inlineMath")
	}) != nil
}

func (r *renderer) formula(tex string, display bool) {
	tex = texGuard.Replace(dom.Collapse(tex))
	switch {
	case tex == "":
	case display && r.heading == 0 && !r.line.inCell():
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
		return withoutDelimiters(dom.Text(n)), dom.IsBlock(n) || dom.HasClass(n, "display") || dom.HasClass(n, "js-display-math")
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
