package markdown

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

func (r *renderer) inline(n *html.Node) {
	switch n.DataAtom {
	case atom.Br:
		r.lineBreak()
	case atom.B, atom.Strong:
		r.emphasis(n, strong)
	case atom.I, atom.Em:
		r.emphasis(n, italic)
	case atom.Del, atom.S, atom.Strike:
		r.emphasis(n, struck)
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt:
		r.inlineCode(n)
	case atom.A:
		r.link(n)
	case atom.Img:
		r.image(n)
	case atom.Input:
		r.checkbox(n)
	case atom.Sup:
		r.shifted(n, superscripts, "^")
	case atom.Sub:
		r.shifted(n, subscripts, "_")
	case atom.Rt:
		r.enclosed(n, "(", ")")
	case atom.Q:
		r.enclosed(n, "“", "”")
	case atom.Button:
		r.enclosed(n, " ", " ")
	case atom.Label:
		r.label(n)
	default:
		r.children(n)
	}
}

// lineBreak ends the line, and the paragraph if the line is empty.
func (r *renderer) lineBreak() {
	switch {
	case r.heading > 0:
		r.line.space()
	case r.line.gap == '\n':
		r.endParagraph()
	default:
		r.line.gap = '\n'
	}
}

func (r *renderer) enclosed(n *html.Node, before, after string) {
	r.line.text(before)
	r.children(n)
	r.line.text(after)
}

func (r *renderer) emphasis(n *html.Node, s style) {
	if r.line.has(s) || r.inTerm && s == italic || r.heading > 0 && s == strong || s == strong && strings.Contains(dom.Attr(n, "style"), "font-weight:normal") {
		r.children(n)
		return
	}
	r.line.push(s, "")
	r.children(n)
	r.line.pop()
}

var (
	superscripts = shifter("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
	subscripts   = shifter("₀₁₂₃₄₅₆₇₈₉₊₋₋")
)

const shiftable = "0123456789+-−"

func shifter(shifted string) *strings.Replacer {
	var pairs []string
	for i, to := range []rune(shifted) {
		pairs = append(pairs, string([]rune(shiftable)[i]), string(to))
	}
	return strings.NewReplacer(pairs...)
}

// shifted writes a superscript or subscript so that it cannot merge with its base: 10³, x^(n+1).
func (r *renderer) shifted(n *html.Node, digits *strings.Replacer, sign string) {
	switch text := dom.Text(n); {
	case strings.Trim(text, shiftable+", ") == "":
		outer := r.script
		r.script = digits
		r.children(n)
		r.script = outer
	case text[0] == '[', text[0] == '(', !strings.ContainsFunc(text, isWordRune), len(text) > 40, len(r.line.buf) == 0,
		text == "st", text == "nd", text == "rd", text == "th", lexicon.StartsWithCurrency(text):
		r.children(n)
	case utf8.RuneCountInString(text) == 1:
		r.enclosed(n, sign, "")
	default:
		r.enclosed(n, sign+"(", ")")
	}
}
