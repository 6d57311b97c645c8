package office

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

// wordReader reads a DOCX file as it would be with all tracked changes accepted.
type wordReader struct {
	*archive
	styles    wordStyles
	numbering wordNumbering
	// relations are those of the part that is being read.
	relations relations
	// notes are keyed by the name of the element that refers to them, and their id.
	notes     map[[2]string]*wordNote
	footnotes footnotes
	// fields are those that have begun and not ended, the outermost first.
	fields []field
	// carried is the text of a paragraph that starts the next: its end was deleted, or it is a drop cap.
	carried []span
}

type wordNote struct {
	body      *element
	relations relations
	// mark is set by the first reference.
	mark string
}

// field is computed text, such as a link or a page number: an instruction, and then the result that Word shows.
type field struct {
	instruction, link string
	inResult          bool
	// state is what a form field shows if it has no result.
	state string
}

func readDOCX(a *archive) doctree.Document {
	main := a.mainPart()
	w := &wordReader{archive: a, relations: a.relationsOf(main), notes: map[[2]string]*wordNote{}}
	styles := a.xml(w.relations.byKind["styles"].part)
	w.styles = readWordStyles(styles)
	w.numbering = readWordNumbering(a.xml(w.relations.byKind["numbering"].part), w.styles)
	for _, kind := range []string{"footnote", "endnote"} {
		part := w.relations.byKind[kind+"s"].part
		relations := a.relationsOf(part)
		for note := range a.xml(part).all(kind) {
			w.notes[[2]string{kind + "Reference", note.attr("id")}] = &wordNote{body: note, relations: relations}
		}
	}
	body := newBody()
	a.stream(main, func(parent, e *element) bool {
		if parent.name == "body" {
			w.block(body, e)
			w.checkRead(e)
		}
		return parent.name == "body"
	})
	w.flushCarried(body)
	w.footnotes.writeTo(body)
	return complete(a.coreProperties(), body.parent)
}

func (w *wordReader) blocks(f *flow, parent *element) {
	for e := range parent.elements() {
		w.block(f, e)
	}
	w.flushCarried(f)
}

func (w *wordReader) flushCarried(f *flow) {
	f.add(&paragraph{spans: w.carried})
	w.carried = nil
}

func (w *wordReader) block(f *flow, e *element) {
	switch e.name {
	case "p":
		w.paragraph(f, e)
	case "tbl":
		w.flushCarried(f)
		w.table(f, e)
	case "altChunk": // another file, which Word converts when it opens this one
		w.flushCarried(f)
		w.embeddedFile(f, w.relations.of(e).part)
	case "oMath", "oMathPara":
		f.add(&paragraph{spans: []span{{formula: formulaOf(e)}}})
	default:
		for inner := range contentOf(e).elements() {
			w.block(f, inner)
		}
	}
}

// contentOf returns the element whose children stand in the place of e, or nil. An unknown element is taken for a wrapper.
func contentOf(e *element) *element {
	switch e.name {
	case "sdt":
		if isOn(e.child("sdtPr", "showingPlcHdr")) { // a control that is not filled in shows a prompt
			for prompt := range e.search("t") {
				prompt.children = nil
			}
		}
		return e.child("sdtContent")
	case "AlternateContent":
		return chosen(e)
	case "ruby":
		return e.child("rubyBase")
	}
	if slices.Contains(leftOutElements, e.name) || strings.HasSuffix(e.name, "Pr") {
		return nil
	}
	return e
}

// unwrapped returns the children of one name, also those inside wrappers.
func unwrapped(parent *element, name string) (found []*element) {
	for e := range parent.elements() {
		if e.name == name {
			found = append(found, e)
		} else {
			found = append(found, unwrapped(contentOf(e), name)...)
		}
	}
	return found
}

func (w *wordReader) paragraph(f *flow, e *element) {
	properties := e.child("pPr")
	style := w.styles.paragraph(properties.child("pStyle").val()).with(properties)
	p := &paragraph{role: style.role, spans: w.carried}
	w.carried = nil
	w.inlines(p, e, look{emphasis: style.emphasis})
	mark, isDropCap := properties.child("rPr"), cmp.Or(properties.child("framePr").attr("dropCap"), "none") != "none"
	switch {
	case isDropCap, mark.child("del") != nil, mark.child("moveFrom") != nil:
		w.carried, p.spans = p.spans, nil
	case !p.isBlank() || !isOn(mark.child("vanish")):
		p.item = w.numbering.next(style.list, style.level)
	}
	f.add(p)
}

func (w *wordReader) inlines(p *paragraph, parent *element, l look) {
	for e := range parent.elements() {
		switch e.name {
		case "r":
			w.run(p, e, look{w.styles.run(l.emphasis, e.child("rPr")), l.link})
		case "hyperlink":
			w.inlines(p, e, look{l.emphasis, withFragment(documentLink(w.relations.of(e).url), e.attr("anchor"))})
		case "fldSimple":
			w.inlines(p, e, look{l.emphasis, cmp.Or(linkOfField(e.attr("instr")), l.link)})
		case "oMath", "oMathPara":
			p.spans = append(p.spans, span{formula: formulaOf(e)})
		default:
			w.inlines(p, contentOf(e), l)
		}
	}
}

func (w *wordReader) run(p *paragraph, run *element, l look) {
	for e := range run.elements() {
		switch e.name {
		case "t":
			w.write(p, e.content(), l)
		case "tab", "ptab":
			w.write(p, "\t", l)
		case "br", "cr":
			w.write(p, "\n", l)
		case "noBreakHyphen":
			w.write(p, "-", l)
		case "sym", "symEx":
			w.write(p, symbolOf(e), look{l.emphasis.inFont(0), l.link})
		case "fldChar", "instrText":
			w.write(p, w.trackField(e), look{l.emphasis.inFont(0), l.link})
		case "footnoteReference", "endnoteReference":
			w.write(p, w.noteMark(e), look{emphasis: l.emphasis & hidden})
		case "drawing", "pict", "object":
			w.apart(w.relations, func() { w.drawing(p.attach(), e) })
		case "ruby":
			w.inlines(p, contentOf(e), l)
		default:
			w.run(p, contentOf(e), l)
		}
	}
}

func (w *wordReader) write(p *paragraph, text string, l look) {
	for i, f := range w.fields {
		if !f.inResult {
			return
		}
		if l.link = cmp.Or(f.link, l.link); strings.TrimSpace(text) != "" {
			w.fields[i].state = ""
		}
	}
	p.add(text, l)
}

// trackField returns the state of a form field that ends at e without a result.
func (w *wordReader) trackField(e *element) (state string) {
	const maxInstruction = 8 << 10
	switch kind, last := e.attr("fldCharType"), len(w.fields)-1; {
	case kind == "begin" && len(w.fields) < maxDepth:
		w.fields = append(w.fields, field{state: formState(e.child("ffData"))})
	case last < 0:
	case kind == "end":
		state, w.fields = w.fields[last].state, w.fields[:last]
	case kind == "separate":
		w.fields[last] = field{inResult: true, link: linkOfField(w.fields[last].instruction), state: w.fields[last].state}
	case len(w.fields[last].instruction) < maxInstruction:
		w.fields[last].instruction += e.content()
	}
	return state
}

// formState returns a legacy checkbox as the character that a newer one has, or the chosen entry of a legacy drop-down list.
func formState(data *element) string {
	if box := data.child("checkBox"); box != nil {
		return checkBox(isOn(cmp.Or(box.child("checked"), box.child("default"))))
	}
	list := data.child("ddList")
	return at(slices.Collect(list.all("listEntry")), cmp.Or(list.child("result"), list.child("default")).number("val", 0)).val()
}

var hyperlinkField = regexp.MustCompile(`^\s*HYPERLINK\s+"?([^"\s][^"]*)"?(?:.*\\l\s+"([^"]*))?`)

func linkOfField(instruction string) string {
	if match := hyperlinkField.FindStringSubmatch(instruction); match != nil {
		return withFragment(documentLink(match[1]), match[2])
	}
	return ""
}

func withFragment(link, fragment string) string {
	if link == "" || fragment == "" || strings.Contains(link, "#") {
		return link
	}
	return link + "#" + fragment
}

// apart reads a note or a text box, which shares no field and no paragraph with the text around it.
func (w *wordReader) apart(r relations, read func()) {
	relations, fields := w.relations, w.fields
	w.relations, w.fields = r, nil
	read()
	w.relations, w.fields = relations, fields
}

func (w *wordReader) noteMark(reference *element) string {
	note := w.notes[[2]string{reference.name, reference.attr("id")}]
	if note == nil {
		return ""
	}
	if note.mark == "" {
		var body *flow
		note.mark, body = w.footnotes.add()
		notes := w.notes
		w.notes = nil // a note has no notes
		w.apart(note.relations, func() { w.blocks(body, note.body) })
		w.notes = notes
		w.checkRead(note.body)
	}
	return note.mark
}

// drawing writes the text boxes, charts and diagrams in a drawing.
func (w *wordReader) drawing(f *flow, parent *element) {
	for e := range parent.elements() {
		switch {
		case e.name == "txbxContent":
			f.container(nil)
			w.blocks(f, e)
		case e.name == "txBody":
			slideReader{archive: w.archive, relations: w.relations}.text(f, e, nil)
		case e.name == "textpath": // WordArt
			f.addText(e.attr("string"))
		case e.name == "AlternateContent":
			w.drawing(f, chosen(e))
		case !w.graphic(f, e, w.relations):
			w.drawing(f, e)
		}
	}
}

func (w *wordReader) table(f *flow, e *element) {
	// above has, for each column, the cell that a vertical merge continues, and how many rows that spans so far.
	type merge struct {
		cell *html.Node
		rows int
	}
	t, above := newTable(), map[int]merge{}
	for _, row := range unwrapped(e, "tr") {
		properties := row.child("trPr")
		if properties.child("del") != nil {
			row.leaveOut()
			continue
		}
		t.addRow(isOn(properties.child("tblHeader")))
		column, current := properties.child("gridBefore").number("val", 0), map[int]merge{}
		if column > 0 {
			t.addCell(column, 1)
		}
		for _, cell := range unwrapped(row, "tc") {
			width, merged := max(cell.child("tcPr", "gridSpan").number("val", 1), 1), cell.child("tcPr", "vMerge")
			m := above[column]
			if merged == nil || merged.val() == "restart" || m.cell == nil {
				m = merge{cell: t.addCell(width, 1).parent}
			}
			m.rows++
			setRowSpan(m.cell, m.rows)
			w.blocks(&flow{parent: m.cell}, cell)
			current[column] = m
			column += width
		}
		above = current
	}
	f.addTable(t)
}
