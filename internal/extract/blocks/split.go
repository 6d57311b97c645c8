package blocks

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// Split returns the blocks of a document. size is a guess at its number of nodes.
//
// Hidden elements are passed over, but for panels that a click opens, and for one that holds
// more text than the page shows: a script reveals that one once it has streamed in.
func Split(root *html.Node, size int) *Page {
	elements, blocks, leaves := size/4, size/10, size/6
	if size > 100_000 {
		// The most that there can be: growing would leave several times that as garbage.
		elements, blocks, leaves = size, size/2, size
	}
	s := splitter{Page: &Page{Elements: make([]Element, 0, elements+4), Blocks: make([]Block, 0, blocks+4), Leaves: make([]Leaf, 0, leaves+4)}}
	s.split(root)
	if revealed := s.streamed(); len(revealed) > 0 {
		s = splitter{Page: &Page{Elements: s.Elements[:0], Blocks: s.Blocks[:0], Leaves: s.Leaves[:0]}, revealed: revealed}
		s.split(root)
	}
	s.markPagers()
	s.markConsent()
	return s.Page
}

type splitter struct {
	*Page
	revealed map[*html.Node]bool
	// controlled holds the ids that the page's controls open. It is made on first use.
	controlled map[string]bool
	// open is the block being gathered.
	open Block
	// parent is the innermost open element, and box the innermost block element.
	parent, box int32
	afterBreak  bool
}

func (s *splitter) split(root *html.Node) {
	s.Elements = append(s.Elements, Element{Node: root})
	s.children(root)
	s.endBlock()
	s.Elements[0].Blocks.End, s.Elements[0].Leaves.End = int32(len(s.Blocks)), int32(len(s.Leaves))
}

func (s *splitter) children(n *html.Node) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.TextNode {
			s.text(c, c.Data)
		} else if c.Type == html.ElementNode {
			s.element(c)
		}
	}
}

func (s *splitter) text(n *html.Node, text string) {
	first := s.open.Characters == 0
	if isBlank(text) || !s.open.add(text, s.Elements[s.parent].Within) {
		return
	}
	if first {
		s.open.Owner, s.open.Box = s.parent, s.box
	} else {
		s.open.Owner = s.CommonAncestor(s.open.Owner, s.parent)
	}
	s.Leaves = append(s.Leaves, Leaf{Node: n, Element: s.parent, Block: -1})
	s.afterBreak = false
}

// isBlank is a quick test for the indentation between tags.
func isBlank(text string) bool {
	for i := range len(text) {
		if text[i] > ' ' {
			return false
		}
	}
	return true
}

func (s *splitter) endBlock() {
	end := int32(len(s.Leaves))
	if s.open.Characters > 0 {
		s.open.Leaves.End = end
		for i := s.open.Leaves.Start; i < end; i++ {
			s.Leaves[i].Block = int32(len(s.Blocks))
		}
		s.Blocks = append(s.Blocks, s.open)
		s.open = Block{}
	}
	s.open.Leaves.Start = end
}

func (s *splitter) element(n *html.Node) {
	switch traits := dom.Inspect(n); {
	case traits.Has(dom.Silent):
	case traits.Has(dom.Hidden|dom.Unseen) && !s.revealed[n] && !s.opensOnClick(n) && (traits.Has(dom.Hidden) || !isOneOfSet(n)):
		if n.FirstChild != nil || n.DataAtom == atom.Img {
			s.hidden = append(s.hidden, n)
		}
	case traits.Has(dom.Math):
		s.text(n, "formula")
	case traits.Has(dom.Stated) && !dom.IsBlock(n):
		s.text(n, dom.Statement(n))
	case n.DataAtom == atom.Img:
		s.Leaves = append(s.Leaves, Leaf{Node: n, Element: s.parent, Block: -1})
	case n.DataAtom == atom.Br:
		if s.afterBreak && !s.Elements[s.parent].Within.Has(InHeading|InCode) {
			s.endBlock()
		}
		s.afterBreak = true
	default:
		s.container(n, traits)
	}
}

func (s *splitter) container(n *html.Node, traits dom.Traits) {
	parent, box, index := s.parent, s.box, int32(len(s.Elements))
	within := s.Elements[parent].Within
	isBlock := dom.IsBlock(n) && !within.Has(InHeading)
	if isBlock {
		s.endBlock()
		s.box = index
	}
	within |= landmark(n)
	if traits.Has(dom.Hidden|dom.Unseen) && !s.revealed[n] {
		within |= InHidden
	}
	if traits.Has(dom.Caption) {
		within |= InCaption
	}
	if traits.Has(dom.Modal) {
		within |= InDialog
	}
	if !within.Has(InNav|InGrid) && dom.Grid(n) != nil {
		within |= InGrid | InTable
	}
	s.parent = index
	s.Elements = append(s.Elements, Element{
		Node: n, Parent: parent, Depth: s.Elements[parent].Depth + 1, Within: within,
		Blocks: Range{Start: int32(len(s.Blocks))}, Leaves: Range{Start: int32(len(s.Leaves))},
	})
	switch {
	case traits.Has(dom.Code):
		s.Elements[index].Within |= InCode
		s.text(n, dom.Text(n))
	case traits.Has(dom.Stated):
		s.text(n, dom.Statement(n))
	default:
		s.children(n)
	}
	if isBlock {
		s.endBlock()
	}
	s.parent, s.box = parent, box
	e := &s.Elements[index]
	e.Blocks.End, e.Leaves.End = int32(len(s.Blocks)), int32(len(s.Leaves))
	if s.open.Characters > 0 {
		e.Blocks.End++
	}
	if e.Leaves.Len() == 0 {
		s.Elements = s.Elements[:index]
	}
}

func landmark(n *html.Node) Context {
	switch dom.Attr(n, "role") {
	case "navigation", "menu", "menubar", "search":
		return InNav
	case "complementary":
		return InAside
	case "banner":
		return InHeader
	case "contentinfo":
		return InFooter
	case "main":
		return InMain
	case "dialog", "alertdialog":
		return InDialog
	case "heading":
		if dom.HeadingLevel(n) > 0 {
			return InHeading
		}
	}
	switch n.DataAtom {
	case atom.A:
		if _, links := dom.Lookup(n, "href"); links {
			return InLink
		}
		return 0
	case atom.Div, atom.Span, atom.P:
		return 0
	default:
		return landmarks[n.DataAtom]
	}
}

var landmarks = map[atom.Atom]Context{
	atom.Nav: InNav, atom.Aside: InAside, atom.Header: InHeader, atom.Footer: InFooter, atom.Main: InMain,
	atom.Article: InArticle, atom.Form: InForm, atom.Button: InButton, atom.Label: InButton, atom.Li: InList, atom.Dl: InList,
	atom.Table: InTable, atom.Figure: InFigure, atom.Blockquote: InQuote, atom.Details: InDetails, atom.Dialog: InDialog,
	atom.H1: InHeading, atom.H2: InHeading, atom.H3: InHeading, atom.H4: InHeading, atom.H5: InHeading, atom.H6: InHeading,
	atom.B: InEmphasis, atom.Strong: InEmphasis, atom.Em: InEmphasis, atom.I: InEmphasis,
}
