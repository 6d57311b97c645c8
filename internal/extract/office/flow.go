package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// flow turns a sequence of paragraphs into the blocks of one body, cell or text box.
type flow struct {
	parent *html.Node
	// lists are those that are open, the outermost first.
	lists []openList
}

type openList struct {
	level int
	node  *html.Node
}

func newBody() *flow { return &flow{parent: doctree.New(atom.Body)} }

func (f *flow) add(p *paragraph) {
	if p.item != nil && p.item.label != "" && !p.isBlank() {
		p.spans = slices.Insert(p.spans, 0, span{text: p.item.label + " "})
	}
	isCode := p.role == roleCode || p.role == roleText && p.item == nil && f.parent.DataAtom != atom.Td && p.isMonospace()
	switch last := f.parent.LastChild; {
	case p.isBlank() && last != nil && last.DataAtom == atom.Pre:
		doctree.AddText(last, "\n")
	case p.isBlank():
	case p.role > 0:
		f.addHeading(p)
	case isCode:
		doctree.AddText(lastOrNew(f.container(p.item), atom.Pre), textOf(p.spans)+"\n")
	case p.role == roleQuote && p.item == nil:
		writeSpans(doctree.Add(lastOrNew(f.container(nil), atom.Blockquote), atom.P), p.spans)
	default:
		writeSpans(doctree.Add(f.container(p.item), atom.P), p.spans)
	}
	for _, box := range p.attached {
		if box.FirstChild != nil {
			f.container(nil).AppendChild(box)
		}
	}
}

// addText adds a plain paragraph.
func (f *flow) addText(text string) { f.add(&paragraph{spans: []span{{text: text}}}) }

func (f *flow) addHeading(p *paragraph) {
	tags := [...]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}
	heading := doctree.Add(f.container(nil), tags[min(int(p.role), len(tags))-1])
	if p.item != nil && p.item.ordered {
		doctree.AddText(heading, strconv.Itoa(p.item.number)+". ")
	}
	writeSpans(heading, p.spans)
}

func lastOrNew(parent *html.Node, tag atom.Atom) *html.Node {
	if last := parent.LastChild; last != nil && last.DataAtom == tag {
		return last
	}
	return doctree.Add(parent, tag)
}

// container returns the element that the next block goes into, and opens and closes lists for that.
func (f *flow) container(item *listItem) *html.Node {
	if item == nil {
		f.lists = nil
		return f.parent
	}
	tag := atom.Ul
	if item.ordered {
		tag = atom.Ol
	}
	f.lists = slices.DeleteFunc(f.lists, func(l openList) bool {
		return l.level > item.level || l.level == item.level && l.node.DataAtom != tag && !item.continued
	})
	into, level := f.parent, -1
	if len(f.lists) > 0 {
		inner := f.lists[len(f.lists)-1]
		into, level = inner.node.LastChild, inner.level
	}
	if item.continued {
		return into
	}
	list := into.Parent
	// A list that starts over is a new one.
	if level == item.level && item.ordered && dom.Attr(into, "value") != strconv.Itoa(item.number-1) {
		into, level, f.lists = list.Parent, -1, f.lists[:len(f.lists)-1]
	}
	if level < item.level {
		list = doctree.Add(into, tag, "start", strconv.Itoa(item.number))
		f.lists = append(f.lists, openList{item.level, list})
	}
	return doctree.Add(list, atom.Li, "value", strconv.Itoa(item.number))
}

// startSlide marks where a slide begins as a PDF's pages are marked, so that chunks and search hits know its number.
func (f *flow) startSlide(number int) {
	doctree.Add(f.container(nil), atom.Hr)
	doctree.Add(f.parent, atom.A, "id", "page="+strconv.Itoa(number))
}

// looksLikeTitle judges the first text of a slide that has no title placeholder, as slides from other programs often have not.
func looksLikeTitle(paragraphs []*element, points float64) bool {
	const minPoints, maxLength = 24, 120
	return len(paragraphs) == 1 && points >= minPoints && len(paragraphs[0].content()) <= maxLength
}

// addSpeakerNotes quotes what fill writes, if that is anything.
func (f *flow) addSpeakerNotes(fill func(*flow)) {
	notes := &flow{parent: doctree.New(atom.Blockquote)}
	if fill(notes); notes.parent.FirstChild != nil {
		label := doctree.New(atom.P)
		doctree.AddText(label, "Notes:")
		notes.parent.InsertBefore(label, notes.parent.FirstChild)
		f.container(nil).AppendChild(notes.parent)
	}
}

// footnotes are numbered in the order of their references, and stand at the end of the document.
type footnotes struct{ bodies []*html.Node }

// add returns the mark of a new note, and the flow for its text.
func (n *footnotes) add() (mark string, body *flow) {
	n.bodies = append(n.bodies, doctree.New(atom.Div))
	return noteMark(len(n.bodies)), &flow{parent: n.bodies[len(n.bodies)-1]}
}

func noteMark(number int) string { return "[" + strconv.Itoa(number) + "]" }

func (n *footnotes) writeTo(f *flow) {
	if len(n.bodies) > 0 {
		doctree.Add(f.container(nil), atom.Hr)
	}
	for i, body := range n.bodies {
		first := body.FirstChild
		if first == nil || first.DataAtom != atom.P {
			first = doctree.New(atom.P)
			body.InsertBefore(first, body.FirstChild)
		}
		first.InsertBefore(&html.Node{Type: html.TextNode, Data: noteMark(i+1) + " "}, first.FirstChild)
		f.parent.AppendChild(body)
	}
}

// complete gives a document its body, and a title if it has none.
func complete(document doctree.Document, body *html.Node) doctree.Document {
	var title strings.Builder
	if first := titleBlock(body); first != nil {
		for n := range first.Descendants() {
			if n.Type == html.TextNode {
				title.WriteString(n.Data)
			} else if n.DataAtom == atom.Br {
				title.WriteByte(' ')
			}
		}
	}
	document.Body, document.Title = body, titleOr(document.Title, strings.TrimSpace(title.String()))
	return document
}

// titleBlock returns a heading near the start, or else the first paragraph.
func titleBlock(body *html.Node) *html.Node {
	const near = 3
	var paragraphs []*html.Node
	for n := range body.Descendants() {
		if dom.HeadingLevel(n) > 0 {
			return n
		}
		if n.DataAtom == atom.P {
			if paragraphs = append(paragraphs, n); len(paragraphs) > near {
				break
			}
		}
	}
	return cmp.Or(paragraphs...)
}
