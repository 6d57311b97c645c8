// Package blocks splits a page into its runs of text, the units that a selector keeps or drops.
package blocks

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// Page is a document as flat lists, each in document order.
type Page struct {
	// Elements are those that hold a leaf. The first is the document itself, and its own parent.
	Elements []Element
	Blocks   []Block
	Leaves   []Leaf
	// hidden are the elements that were passed over as not shown.
	hidden []*html.Node
}

// Range is the indexes from Start up to End.
type Range struct{ Start, End int32 }

// Len returns how many indexes r holds.
func (r Range) Len() int32 { return r.End - r.Start }

// Element is an element that holds something to read.
type Element struct {
	Node           *html.Node
	Parent         int32
	Blocks, Leaves Range
	Within         Context
	Depth          int16
}

// Leaf is a text node, an image, a formula, a stated value or a whole listing.
type Leaf struct {
	Node *html.Node
	// Element is the innermost one round it; for a listing, the listing.
	Element int32
	// Block is negative for an image with no text beside it.
	Block int32
}

// Block is a paragraph, heading, list item, cell or listing.
type Block struct {
	Leaves Range
	// Owner is the innermost element round all its text, and Box the innermost block element.
	Owner, Box int32
	Counts
}

// Context is the set of landmarks round an element, itself included.
type Context uint32

// The landmarks.
const (
	InLink Context = 1 << iota
	InNav
	InAside
	InHeader
	InFooter
	InMain
	InArticle
	InForm
	InButton
	InHidden
	InList
	InTable
	InFigure
	InQuote
	InDetails
	InHeading
	InCode
	InEmphasis
	InDialog
	// InConsent is a banner or dialog that asks for consent to cookies, with its lists of purposes and vendors.
	InConsent
	// InGrid is a table that is not made of table elements. It is InTable too.
	InGrid
	// InCaption is the text under a picture.
	InCaption
)

// Has reports whether c has any of the landmarks.
func (c Context) Has(landmarks Context) bool { return c&landmarks != 0 }

// Within returns the landmarks round block i.
func (p *Page) Within(i int) Context { return p.Elements[p.Blocks[i].Owner].Within }

// Box returns the block element that holds block i.
func (p *Page) Box(i int) *html.Node { return p.Elements[p.Blocks[i].Box].Node }

// Text returns the text of block i on one line.
func (p *Page) Text(i int) string {
	var text strings.Builder
	leaves := p.Blocks[i].Leaves
	if first := p.Leaves[leaves.Start].Node; leaves.Len() == 1 && first.Type == html.TextNode {
		return dom.Collapse(first.Data)
	}
	for j, leaf := range p.Leaves[leaves.Start:leaves.End] {
		if j > 0 && followsGap(leaf.Node, p.Box(i)) {
			text.WriteByte(' ')
		}
		switch {
		case leaf.Node.Type == html.TextNode:
			text.WriteString(leaf.Node.Data)
		case dom.Inspect(leaf.Node).Has(dom.Stated):
			text.WriteString(" " + dom.Statement(leaf.Node) + " ")
		default:
			text.WriteString(dom.Text(leaf.Node))
		}
	}
	return dom.Collapse(text.String())
}

// followsGap reports whether white space or a line break, which are no leaves, stand right before n.
func followsGap(n, box *html.Node) bool {
	for n.PrevSibling == nil && n.Parent != nil && n.Parent != box {
		n = n.Parent
	}
	for n = n.PrevSibling; n != nil && n.LastChild != nil; {
		n = n.LastChild
	}
	return n != nil && (n.Type == html.TextNode && strings.TrimSpace(n.Data) == "" || n.Type == html.ElementNode && n.Data == "br")
}

// Figure returns the element that holds a caption and its picture, given an element within the caption.
func (p *Page) Figure(e int32) int32 {
	for e > 0 && p.Elements[e].Within.Has(InCaption) {
		e = p.Elements[e].Parent
	}
	return e
}

// Subtree returns element e and those below it.
func (p *Page) Subtree(e int32) []Element {
	rest, end := p.Elements[e:], p.Elements[e].Leaves.End
	n, _ := slices.BinarySearchFunc(rest, end, func(e Element, end int32) int { return int(e.Leaves.Start - end) })
	return rest[:n]
}

// mark puts element e, and those below it, within a landmark.
func (p *Page) mark(e int32, landmark Context) {
	below := p.Subtree(e)
	for i := range below {
		below[i].Within |= landmark
	}
}

// CommonAncestor returns the innermost element round both a and b.
func (p *Page) CommonAncestor(a, b int32) int32 {
	for a != b {
		// A parent comes before its children.
		if a > b {
			a = p.Elements[a].Parent
		} else {
			b = p.Elements[b].Parent
		}
	}
	return a
}

// Omitted returns the outermost nodes that a renderer must leave out to write only the kept blocks.
// An image stays with the text round it.
func (p *Page) Omitted(keep []bool) map[*html.Node]bool {
	keptLeaves := p.keptLeaves(keep)
	holdsKept := func(r Range) bool { return keptLeaves[r.End] > keptLeaves[r.Start] }
	omit := make(map[*html.Node]bool)
	for _, n := range p.hidden {
		omit[n] = true
	}
	for i, e := range p.Elements {
		if !holdsKept(e.Leaves) && (i == 0 || holdsKept(p.Elements[e.Parent].Leaves)) {
			omit[e.Node] = true
		}
	}
	for i, leaf := range p.Leaves {
		if keptLeaves[i+1] == keptLeaves[i] && holdsKept(p.Elements[leaf.Element].Leaves) {
			omit[leaf.Node] = true
		}
	}
	return omit
}

// Hidden returns the nodes to leave out of the whole page.
func (p *Page) Hidden() map[*html.Node]bool {
	omit := make(map[*html.Node]bool, len(p.hidden))
	for _, n := range p.hidden {
		omit[n] = true
	}
	return omit
}

// keptLeaves returns, for each leaf and for the end, how many leaves before it are kept.
func (p *Page) keptLeaves(keep []bool) []int32 {
	keptWords, allWords := make([]float32, len(keep)+1), make([]float32, len(keep)+1)
	for i, kept := range keep {
		allWords[i+1], keptWords[i+1] = allWords[i]+p.Blocks[i].Words, keptWords[i]
		if kept {
			keptWords[i+1] += p.Blocks[i].Words
		}
	}
	counts := make([]int32, len(p.Leaves)+1)
	next := 0 // the block after the last one seen
	for i, leaf := range p.Leaves {
		var kept bool
		if leaf.Block >= 0 {
			kept, next = keep[leaf.Block], int(leaf.Block)+1
		} else {
			kept = p.keepsImage(leaf, keep, next, keptWords, allWords)
		}
		if counts[i+1] = counts[i]; kept {
			counts[i+1]++
		}
	}
	return counts
}

// keepsImage judges an image that stands alone before block next, by the innermost element round it that has text.
func (p *Page) keepsImage(image Leaf, keep []bool, next int, keptWords, allWords []float32) bool {
	e := &p.Elements[image.Element]
	if e.Within.Has(InNav|InButton|InFooter|InDialog) || isIcon(image.Node) {
		return false
	}
	if next < len(keep) && keep[next] && p.Within(next).Has(InCaption) {
		figure := p.Figure(p.Blocks[next].Owner)
		if p.CommonAncestor(figure, image.Element) == figure {
			return true
		}
	}
	// A caption that is dropped does not decide for its figure.
	for e.Depth > 0 && (e.Blocks.Len() == 0 || e.Within.Has(InFigure)) {
		e = &p.Elements[e.Parent]
	}
	// The picture at the top stands by the title, often among bylines and buttons.
	if next > 0 && keep[next-1] && dom.HeadingLevel(p.Box(next-1)) == 1 && !p.Elements[image.Element].Within.Has(InLink) {
		return true
	}
	nearKept := next > 0 && keep[next-1] || next < len(keep) && keep[next] && (e.Depth > 2 || next > 0)
	return nearKept && 2*(keptWords[e.Blocks.End]-keptWords[e.Blocks.Start]) > allWords[e.Blocks.End]-allWords[e.Blocks.Start]
}

func isIcon(img *html.Node) bool {
	class, width := dom.Attr(img, "class"), dom.Attr(img, "width")
	return strings.Contains(class, "avatar") || strings.Contains(class, "icon") || len(width) == 2 && width < "50"
}
