package tree

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func (b *builder) inForeign() bool { return b.top().Namespace != "" && b.top().kind&holdsHTML == 0 }

func (b *builder) leaveForeign() {
	for b.inForeign() {
		b.closeFrom(len(b.open) - 1)
	}
}

func (b *builder) startTag() {
	if len(b.open) >= maxDepth {
		b.unwind()
	}
	if b.inForeign() && !leavesForeign(b.tag) {
		b.startForeign(b.top().Namespace)
		return
	}
	b.leaveForeign()
	if b.tag == atom.Image {
		b.tag, b.data = atom.Img, "img"
	}
	k := kindOf(b.tag)
	if b.top().tag == atom.Head && k&inHead == 0 && b.tag != atom.Html && b.tag != atom.Head {
		b.startBody()
	}
	switch {
	case b.tag == atom.Html:
		b.mergeInto(b.open[1].Node)
	case b.tag == atom.Body:
		b.mergeInto(b.body)
	case b.tag == atom.Head && b.top().tag == atom.Head:
		b.mergeInto(b.top().Node)
	case b.tag == atom.Head, b.tag == atom.Form && b.form != nil:
	case b.tag == atom.Form && b.top().inTable:
		b.form = b.fromToken()
		b.top().AppendChild(b.form)
	case b.tag == atom.Select && b.find(atom.Select, scope) > 0:
		b.closeFrom(b.find(atom.Select, scope))
	case k&tablePart != 0:
		b.startTablePart()
	default:
		b.closeBefore(k)
		if k&(closesParagraph|inHead|raw) == 0 {
			b.reopenFormatting()
		}
		b.startElement(k)
	}
}

// closeBefore closes the elements that the start tag ends.
func (b *builder) closeBefore(k kind) {
	switch b.tag {
	case atom.Li:
		b.closeItem(atom.Li, atom.Li)
	case atom.Dd, atom.Dt:
		b.closeItem(atom.Dd, atom.Dt)
	case atom.A, atom.Nobr:
		b.closeUnnestable()
	case atom.Button:
		b.closeFrom(b.find(atom.Button, scope))
	case atom.Input:
		b.closeFrom(b.find(atom.Select, scope))
	case atom.Option, atom.Rp, atom.Rt, atom.Rb:
		if top := b.top().tag; top == atom.Option || top == atom.Rp || top == atom.Rt || top == atom.Rb {
			b.closeFrom(len(b.open) - 1)
		}
	case atom.Optgroup:
		b.closeFrom(b.find(atom.Option, special))
		b.closeFrom(b.find(atom.Optgroup, special))
	case atom.Table:
		if b.top().inTable {
			b.closeFrom(b.find(atom.Table, tableScope))
		}
	default:
	}
	if k&closesParagraph != 0 && b.top().inParagraph {
		b.closeFrom(b.find(atom.P, scope))
	}
	if k&b.top().kind&heading != 0 {
		b.closeFrom(len(b.open) - 1)
	}
}

func (b *builder) closeItem(one, other atom.Atom) {
	for i, e := range slices.Backward(b.open) {
		if e.tag == one || e.tag == other {
			b.closeFrom(i)
			return
		}
		if e.kind&special != 0 && e.tag != atom.Address && e.tag != atom.Div && e.tag != atom.P {
			return
		}
	}
}

func (b *builder) startElement(k kind) {
	if b.tag == atom.Svg || b.tag == atom.Math {
		b.startForeign(b.data)
		return
	}
	n := b.fromToken()
	if b.tag == atom.Form {
		b.form = n
	}
	// These show nothing, so they may stand between cells.
	if b.tag == atom.Script || b.tag == atom.Style || b.tag == atom.Template {
		b.top().AppendChild(n)
	} else {
		b.insert(n, len(b.open)-1)
	}
	// XHTML marks a place with <a id="x"/>. A browser leaves that open, and repeats its id in all that follows.
	if k&void != 0 || b.tag == atom.A && b.selfClosing && len(n.Attr) > 0 && !slices.ContainsFunc(n.Attr, isHref) {
		return
	}
	b.push(n)
	switch {
	case k&formatting != 0:
		b.activate(n)
	case k&raw != 0:
		b.fillRaw(n)
	case b.tag == atom.Plaintext:
		b.text(b.rest)
		b.rest = ""
	}
}

func isHref(a html.Attribute) bool { return a.Key == "href" }

// fillRaw reads the text of a raw element. Its end tag is the next token.
func (b *builder) fillRaw(n *html.Node) {
	text := b.rawText(n.Data)
	if n.DataAtom == atom.Textarea {
		text = strings.TrimPrefix(text, "\n")
	}
	if n.DataAtom == atom.Title || n.DataAtom == atom.Textarea {
		text = unescape(text, false)
	}
	if text != "" {
		n.AppendChild(b.node(html.TextNode, text))
	}
}

func (b *builder) startForeign(namespace string) {
	n := b.fromToken()
	n.Namespace = namespace
	if b.add(n); b.selfClosing {
		b.closeFrom(len(b.open) - 1)
	}
}

// startTablePart puts a part at its level in the innermost table. Outside a table its tag means nothing.
func (b *builder) startTablePart() {
	at := b.find(atom.Table, tableScope)
	if at < 0 {
		return
	}
	// enter steps into the open element below the table or section, or else into a new one.
	enter := func(tags ...atom.Atom) {
		if at++; at == len(b.open) || !slices.Contains(tags, b.open[at].tag) {
			b.closeFrom(at)
			b.imply(tags[0])
		}
	}
	switch b.tag {
	case atom.Col:
		enter(atom.Colgroup)
	case atom.Tr:
		enter(atom.Tbody, atom.Thead, atom.Tfoot)
	case atom.Td, atom.Th:
		enter(atom.Tbody, atom.Thead, atom.Tfoot)
		enter(atom.Tr)
	default:
	}
	b.closeFrom(at + 1)
	n := b.fromToken()
	if b.top().AppendChild(n); b.tag != atom.Col {
		b.push(n)
	}
}

func (b *builder) endTag() {
	if b.tag == atom.P || b.tag == atom.Br {
		b.leaveForeign()
	}
	for i := len(b.open) - 1; b.open[i].Namespace != ""; i-- {
		if b.open[i].Data == b.data {
			b.closeFrom(i)
			return
		}
	}
	switch k := kindOf(b.tag); {
	case b.tag == atom.Br:
		b.attributes = nil
		b.startTag()
	case b.top().tag == atom.Head, b.tag == atom.Html, b.tag == atom.Body, b.tag == atom.Head:
	case b.tag == atom.P && !b.top().inParagraph:
		b.attributes = nil
		b.insert(b.fromToken(), len(b.open)-1)
	case b.tag == atom.Form:
		b.endForm()
	case b.tag == atom.Li:
		b.closeFrom(b.find(atom.Li, scope|listScope))
	case b.tag == atom.Template:
		b.closeFrom(b.find(atom.Template, 0))
	case k&(tablePart|tableScope) != 0:
		b.closeFrom(b.find(b.tag, tableScope))
	case k&heading != 0:
		b.closeFirst(scope, func(e *element) bool { return e.kind&heading != 0 })
	case k&formatting != 0:
		b.endFormatting(b.tag)
	case k&(special|closesParagraph) != 0:
		b.closeFrom(b.find(b.tag, scope))
	default:
		b.closeFirst(special, func(e *element) bool { return e.tag == b.tag && e.Data == b.data && e.Namespace == "" })
	}
}

// closeFirst closes the innermost element that matches, unless one of the kinds in limit comes first.
func (b *builder) closeFirst(limit kind, match func(*element) bool) {
	for i := len(b.open) - 1; i > 0; i-- {
		if e := &b.open[i]; match(e) {
			b.closeFrom(i)
			return
		} else if e.kind&limit != 0 {
			return
		}
	}
}

// endForm closes a form and leaves open what is inside it.
func (b *builder) endForm() {
	form := b.form
	b.form = nil
	if at := b.find(atom.Form, scope); at > 0 && b.open[at].Node == form {
		for b.top().kind&optionalEnd != 0 {
			b.closeFrom(len(b.open) - 1)
		}
		b.open = slices.Delete(b.open, at, at+1)
	}
}
