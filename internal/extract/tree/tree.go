// Package tree parses HTML into the tree that a browser builds, in time and memory that are linear in the page.
//
// It follows the parsing section of the HTML standard, and its tests compare it with golang.org/x/net/html, whose
// nodes it returns. That parser copies every name and value, which costs more than all the rest of extraction,
// and it refuses deep pages. This one points into the source and allocates nodes in slabs.
//
// It leaves out what no reader of text needs: comments, the doctype, quirks mode, white space outside the body,
// the case of SVG names, and the special rules of framesets and of table parts in templates.
// Text nodes may stand side by side.
package tree

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// MaxNodes is the most elements and runs of text that a page may have, with four attributes counted as one more.
	// It holds the extraction of a page under 500 MB.
	MaxNodes = 1_200_000
	// maxDepth is how deep elements nest. At that depth the inner half of them are closed.
	maxDepth = 256
	// slab is the most nodes or attributes that are allocated at once.
	slab = 256
)

// ErrTooComplex is the only way that parsing fails.
var ErrTooComplex = errors.New("the HTML is too complex")

// Parse returns the document, and its size as MaxNodes counts it. spent is the size of what the page already holds.
func Parse(source string, spent int) (root *html.Node, size int, err error) {
	b := builder{size: 4 * spent, open: make([]element, 0, 16)}
	b.rest = strings.TrimPrefix(source, "\ufeff")
	for _, change := range [...][2]string{{"\r\n", "\n"}, {"\r", "\n"}, {"\x00", ""}} {
		b.rest = strings.ReplaceAll(b.rest, change[0], change[1])
	}
	root = b.node(html.DocumentNode, "")
	b.open = append(b.open, element{Node: root})
	b.imply(atom.Html)
	b.imply(atom.Head)
	for b.next(b.top().Namespace != "") {
		switch b.kind {
		case html.TextToken:
			b.text(b.data)
		case html.StartTagToken:
			b.startTag()
		default:
			b.endTag()
		}
		if b.size > 4*MaxNodes {
			return nil, 0, fmt.Errorf("%w: it has more than %d elements and runs of text", ErrTooComplex, MaxNodes)
		}
	}
	if b.body == nil {
		b.startBody()
	}
	return root, b.size / 4, nil
}

type builder struct {
	scanner
	// open is the stack of open elements, under which lies the document.
	open []element
	// active are the formatting elements that are opened again after the block that closed them.
	active     []*html.Node
	reopened   int
	body, form *html.Node

	// size counts four for a node and one for an attribute.
	size           int
	freeNodes      []html.Node
	freeAttributes []html.Attribute
}

// element is an open element.
type element struct {
	*html.Node
	// tag is 0 for a foreign element, which no rule of HTML matches.
	tag  atom.Atom
	kind kind
	// inParagraph says that a block would close a p, and inTable that content here has strayed between cells.
	inParagraph, inTable bool
	// floor is the first of the active formatting elements that reach in here.
	floor int
}

func (b *builder) top() *element { return &b.open[len(b.open)-1] }

func (b *builder) node(kind html.NodeType, data string) *html.Node {
	if len(b.freeNodes) == 0 {
		b.freeNodes = make([]html.Node, min(len(b.rest)/32+8, slab))
	}
	n := &b.freeNodes[0]
	n.Type, n.Data, b.freeNodes, b.size = kind, data, b.freeNodes[1:], b.size+4
	return n
}

// fromToken returns an element for the start tag that was just read.
func (b *builder) fromToken() *html.Node {
	n := b.node(html.ElementNode, b.data)
	n.DataAtom = b.tag
	if count := len(b.attributes); count > 0 {
		if len(b.freeAttributes) < count {
			b.freeAttributes = make([]html.Attribute, max(count, min(len(b.rest)/64, slab)))
		}
		n.Attr, b.freeAttributes, b.size = b.freeAttributes[:count:count], b.freeAttributes[count:], b.size+count
		copy(n.Attr, b.attributes)
	}
	return n
}

// insert adds n to open[at]. Content that has strayed between the cells of a table goes before the table.
func (b *builder) insert(n *html.Node, at int) {
	if parent := &b.open[at]; parent.kind&holdsCells == 0 {
		parent.AppendChild(n)
		return
	}
	for b.open[at].tag != atom.Table {
		at--
	}
	b.open[at].Parent.InsertBefore(n, b.open[at].Node)
}

// add inserts n and leaves it open.
func (b *builder) add(n *html.Node) {
	b.insert(n, len(b.open)-1)
	b.push(n)
}

// imply opens an element whose start tag may be left out.
func (b *builder) imply(tag atom.Atom) {
	n := b.node(html.ElementNode, tag.String())
	n.DataAtom = tag
	b.top().AppendChild(n)
	b.push(n)
}

func (b *builder) push(n *html.Node) {
	e := *b.top()
	if e.Node, e.tag, e.kind = n, n.DataAtom, kindOf(n.DataAtom); n.Namespace != "" {
		e.tag, e.kind = 0, foreignKind(n)
	}
	e.inParagraph = e.tag == atom.P || e.inParagraph && e.kind&scope == 0 && e.tag != atom.Button
	e.inTable = e.tag == atom.Table || e.inTable && (e.kind&sealed == 0 || e.tag == atom.Object)
	if e.kind&sealed != 0 {
		e.floor = len(b.active)
	}
	b.open = append(b.open, e)
}

// closeFrom closes open[at] and all inside it. It does nothing if at is negative.
func (b *builder) closeFrom(at int) {
	if at < 0 {
		return
	}
	for i := len(b.open) - 1; i >= at; i-- {
		if e := &b.open[i]; e.kind&sealed != 0 {
			b.active = b.active[:e.floor]
		}
	}
	b.open = b.open[:at]
}

// find returns the innermost open element with the tag, or -1 if one of the kinds in limit comes first.
func (b *builder) find(tag atom.Atom, limit kind) int {
	for i := len(b.open) - 1; i > 0; i-- {
		if e := &b.open[i]; e.tag == tag {
			return i
		} else if e.kind&limit != 0 {
			break
		}
	}
	return -1
}

func (b *builder) indexOf(n *html.Node) int {
	i := len(b.open) - 1
	for i >= 0 && b.open[i].Node != n {
		i--
	}
	return i
}

func (b *builder) text(text string) {
	if b.top().tag == atom.Head {
		if text = skipSpace(text); text == "" {
			return
		}
		b.startBody()
	}
	top := b.top()
	if top.kind&holdsCells != 0 && skipSpace(text) == "" {
		return
	}
	if (top.tag == atom.Pre || top.tag == atom.Listing) && top.FirstChild == nil {
		text = strings.TrimPrefix(text, "\n")
	}
	if text == "" {
		return
	}
	if !b.inForeign() {
		b.reopenFormatting()
	}
	b.insert(b.node(html.TextNode, text), len(b.open)-1)
}

func (b *builder) startBody() {
	b.closeFrom(2)
	b.imply(atom.Body)
	b.body = b.top().Node
}

// mergeInto gives the html, head or body element the attributes of its start tag.
func (b *builder) mergeInto(n *html.Node) {
	for _, a := range b.attributes {
		if n != nil && len(n.Attr) < maxAttributes && !hasKey(n.Attr, a.Key) {
			n.Attr = append(slices.Clip(n.Attr), a)
		}
	}
}

// unwind closes the inner half of the open elements, and forgets them if they hold nothing.
func (b *builder) unwind() {
	at := maxDepth / 2
	for b.open[at-1].inTable || b.open[at-1].Namespace != "" && at > maxDepth/4 {
		at--
	}
	n := b.open[at].Node
	b.closeFrom(at)
	b.active = b.active[:b.top().floor]
	if size, empty := emptySize(n); empty {
		n.Parent.RemoveChild(n)
		b.size -= size
	}
}

// emptySize returns the size of a subtree that has no text, image or link, or else false.
func emptySize(n *html.Node) (size int, empty bool) {
	if n.Type == html.TextNode && skipSpace(n.Data) != "" || hasKey(n.Attr, "src") || hasKey(n.Attr, "href") {
		return 0, false
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		below, empty := emptySize(c)
		if !empty {
			return 0, false
		}
		size += below
	}
	// Only the node is given back: its attributes share a slab with others.
	return size + 4, true
}
