// Package markdown writes HTML as GitHub Flavored Markdown. It chooses nothing: what it is given, it keeps.
package markdown

import (
	"bytes"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// maxAdded bounds the bytes that a page gains from URLs made absolute and from spanning cells repeated.
// Past it, links are only their text.
const maxAdded = 24 << 20

// Text is a page as Markdown.
type Text struct {
	Markdown string
	// Anchors are in the order of their offsets. That of a heading or term is at the start of its line.
	// Of several that open the same heading or term, the last is the best to cite.
	Anchors []fetch.Anchor
}

// Render writes the roots one after another, without the nodes in omit. Links resolve against base.
func Render(roots []*html.Node, omit map[*html.Node]bool, base jobs.URL) Text {
	r := renderer{
		omit: omit, base: base, room: new(maxAdded),
		typesets: sync.OnceValue(func() bool { return loadsTypesetter(roots[0]) }),
		strikes:  sync.OnceValue(func() classSet { return struckClasses(roots[0]) }),
	}
	for _, root := range roots {
		r.node(root)
		r.endParagraph()
	}
	return r.finished()
}

type renderer struct {
	omit map[*html.Node]bool
	base jobs.URL
	// room is what is left of maxAdded.
	room *int
	// strikes are the classes that the page's own style sheets strike out.
	strikes func() classSet

	layout
	line paragraph
	// heading is the level of the heading being written, or 0.
	heading int
	// inTerm says that a defined term or a box's title is being written, which is bold as a whole.
	inTerm bool
	// boxTitle is the title of the note or warning being written, or nil.
	boxTitle *html.Node
	// script is the sup or sub whose digits are being written, or nil.
	script *strings.Replacer
	// numbered is the last ordered list.
	numbered numberedList
	// typesets reports whether the page has a script that turns TeX in its text into formulas.
	typesets func() bool
}

func (r *renderer) hasRoomFor(text string) bool {
	*r.room -= len(text)
	return *r.room >= 0
}

func (r *renderer) children(n *html.Node) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		r.node(c)
	}
}

func (r *renderer) node(n *html.Node) {
	switch {
	case r.omit[n]:
		if dom.IsBlock(n) {
			r.endBlock()
		}
	case n.Type == html.TextNode && r.script != nil:
		r.line.text(r.script.Replace(n.Data))
	case n.Type == html.TextNode:
		r.textWithTeX(n.Data)
	case n.Type == html.DocumentNode:
		r.children(n)
	case n.Type == html.ElementNode:
		r.element(n)
	}
}

func (r *renderer) element(n *html.Node) {
	switch traits := dom.Inspect(n); {
	case traits.Has(dom.Silent):
	case traits.Has(dom.Math):
		r.formula(texOf(n))
	case traits.Has(dom.Code):
		r.listing(n)
	case dom.IsBlock(n):
		r.endBlock()
		r.styled(n, traits, r.block)
		r.endBlock()
	case r.cents(n):
	default:
		if r.startsOwnBox(n) {
			r.line.space()
		}
		r.styled(n, traits, r.inline)
	}
}

// styled writes an element as its attributes show it.
func (r *renderer) styled(n *html.Node, traits dom.Traits, write func(*html.Node)) {
	if !r.line.has(struck) && r.isStruck(n) {
		r.line.push(struck, "")
		defer r.line.pop()
	}
	switch {
	case traits.Has(dom.Stated):
		r.line.text(" " + dom.Statement(n) + " ")
	case !r.gridOfBoxes(n):
		write(n)
	}
}

func (r *renderer) block(n *html.Node) {
	if r.heading > 0 {
		r.children(n)
		return
	}
	if n == r.boxTitle {
		r.term(n)
		return
	}
	// A heading round nothing but an image heads nothing.
	if level := dom.HeadingLevel(n); level > 0 && (dom.Find(n, dom.Is(atom.Img)) == nil || dom.Text(n) != "") {
		r.heading = level
		r.anchored(n, func() { r.children(n) })
		r.heading = 0
		return
	}
	switch n.DataAtom {
	case atom.Ul, atom.Ol, atom.Menu, atom.Dir:
		r.list(n)
	case atom.Li, atom.Dd:
		r.item(n, "- ")
	case atom.Dt, atom.Summary:
		r.anchored(n, func() { r.term(n) })
	case atom.A:
		r.link(n)
	case atom.Blockquote:
		r.quote(n)
	case atom.Table:
		r.table(n)
	case atom.Hr:
		r.rule = len(r.out) > 0 && len(r.containers) == 0 && !r.line.inCell()
	default:
		r.division(n)
	}
}

// division writes a block that has no form of its own in Markdown.
func (r *renderer) division(n *html.Node) {
	if r.boxTitle == nil && !r.line.inCell() {
		if r.boxTitle = calloutTitle(n); r.boxTitle != nil {
			r.quote(n)
			r.boxTitle = nil
			return
		}
	}
	r.children(n)
}

func (r *renderer) quote(n *html.Node) {
	r.within(container{first: "> ", rest: "> "}, func() { r.children(n) })
}

// term writes n in bold, without italics inside: in a signature, their stars would read as part of the parameters.
func (r *renderer) term(n *html.Node) {
	outer := r.inTerm
	r.inTerm = true
	r.emphasis(n, strong)
	r.inTerm = outer
}

// endBlock ends the paragraph at the edge of a block element. A heading stays on one line.
func (r *renderer) endBlock() {
	if r.heading > 0 {
		r.line.space()
		return
	}
	r.endParagraph()
}

func (r *renderer) endParagraph() {
	text := r.line.finish()
	marks := r.line.marks
	switch {
	case len(text) == 0:
	case r.line.inCell():
		marks = r.await(marks, len(text)-1)
		r.writeInCell(cellText(text, r.line.cellBreak), r.line.cellBreak)
	case r.heading > 0:
		if body := bytes.TrimRight(text, "#"); len(body) < len(text) && (len(body) == 0 || body[len(body)-1] == ' ') {
			text = append(append(bytes.Clone(body), '\\'), text[len(body):]...)
		}
		marks = r.await(marks, len(text)-1)
		r.startBlock()
		r.out = append(append(append(r.out, "######"[:r.heading]...), ' '), text...)
	default:
		marks = r.writeParagraph(text, marks)
	}
	r.await(marks, len(text))
	r.line.marks = r.line.marks[:0]
}

func (r *renderer) within(c container, write func()) {
	if len(r.containers) >= maxNesting {
		write()
		return
	}
	r.containers = append(r.containers, c)
	write()
	r.endParagraph()
	r.containers = r.containers[:len(r.containers)-1]
}
