package office

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

const odfContent = "content.xml"

// odfReader reads the text of OpenDocument, which is the same in a document, a slide and a cell.
// Deleted text is kept apart from the rest, so tracked changes read as accepted.
type odfReader struct {
	*archive
	styles    odfStyles
	footnotes footnotes
	// outline numbers the headings.
	outline listCounter
	// lists has the counters that a list may continue: by the id of a list, and the last of each style by its name.
	lists map[string]*listCounter
	// controls has what each control of a form shows, by its id.
	controls map[string]string
	// inObject says that an embedded object is being read, which may embed nothing.
	inObject bool
}

func newODFReader(a *archive) *odfReader {
	for entry := range a.xml("META-INF/manifest.xml").all("file-entry") {
		if entry.child("encryption-data") != nil {
			a.fail(encrypted())
		}
	}
	a.require(odfContent)
	r := &odfReader{archive: a, styles: newODFStyles(), lists: map[string]*listCounter{}, controls: map[string]string{}}
	r.styles.add(a.xml("styles.xml").child("styles"))
	return r
}

func (a *archive) odfMetadata() doctree.Document {
	meta := a.xml("meta.xml").child("meta")
	return doctree.Document{
		Title: meta.child("title").content(), Lang: meta.child("language").content(),
		Author:  cmp.Or(meta.child("initial-creator").content(), meta.child("creator").content()),
		Created: parseDate(cmp.Or(meta.child("creation-date").content(), meta.child("date").content())),
	}
}

// readODF reads a text document or a presentation.
func readODF(a *archive) doctree.Document {
	r, body, slides := newODFReader(a), newBody(), 0
	a.stream(odfContent, func(parent, e *element) bool {
		switch {
		case e.name == "automatic-styles":
			r.styles.add(e)
		case parent.name == "text":
			r.block(body, e, listContext{})
		case parent.name == "presentation" && e.name == "page":
			slides++
			body.startSlide(slides)
			r.slide(body, e)
		default:
			return false
		}
		return true
	})
	r.footnotes.writeTo(body)
	return complete(a.odfMetadata(), body.parent)
}

// listContext is the list that a block stands in. It is zero outside of any.
type listContext struct {
	style   *listStyle
	counter *listCounter
	level   int
	// marker is that of the current item. Its first paragraph takes it, and leaves a continuation.
	marker *listItem
}

func (r *odfReader) blocks(f *flow, parent *element, list listContext) {
	for e := range parent.elements() {
		r.block(f, e, list)
	}
}

// odfFurniture are the classes of frames that repeat on each slide.
var odfFurniture = []string{"page-number", "date-time", "footer", "header"}

func (r *odfReader) block(f *flow, e *element, list listContext) {
	switch e.name {
	case "p", "h":
		r.paragraph(f, e, list)
	case "list":
		r.list(f, e, list)
	case "table":
		t := newTable()
		r.rows(t, e, false)
		f.addTable(t)
	case "object":
		r.object(f, e)
	case "object-ole":
		r.markUnread()
	case "forms":
		r.readControls(e)
	case "control":
		f.addText(r.controls[e.attr("control")])
	case "tracked-changes", "annotation":
	default: // sections, indexes, frames and shapes
		if !slices.Contains(odfFurniture, e.attr("class")) && e.attr("display") != "none" {
			f.container(nil)
			r.blocks(f, e, listContext{})
		}
	}
}

func (r *odfReader) paragraph(f *flow, e *element, list listContext) {
	style := r.styles.paragraph(e.attr("style-name"))
	p := &paragraph{role: style.role}
	if e.name == "h" {
		level := clampLevel(e.number("outline-level", 1) - 1)
		p.role = role(level + 1)
		if list.marker == nil && !isTrue(e.attr("is-list-header")) {
			p.item = r.outline.next(&r.styles.outline, level)
		}
	}
	if list.marker != nil {
		p.item = new(*list.marker)
		*list.marker = listItem{level: list.level, continued: true}
	}
	if p.role != roleText {
		style.emphasis &= hidden
	}
	r.inlines(p, e, look{emphasis: style.emphasis})
	f.add(p)
}

func (r *odfReader) list(f *flow, e *element, list listContext) {
	name := e.attr("style-name")
	list.style = cmp.Or(r.styles.lists[name], list.style, &bulletList)
	if list.counter != nil {
		list.level = clampLevel(list.level + 1)
	} else {
		continued := e.attr("continue-list")
		if continued == "" && isTrue(e.attr("continue-numbering")) {
			continued = name
		}
		list.counter = cmp.Or(r.lists[continued], &listCounter{})
		r.lists[name], r.lists[e.attr("id")] = list.counter, list.counter
		delete(r.lists, "")
	}
	for item := range e.elements() {
		list.marker = &listItem{level: list.level, continued: true}
		if item.attr("start-value") != "" {
			list.counter.restart(list.level, item.number("start-value", 1))
		}
		// An item that starts with a list only leads down to a deeper level.
		first := slices.IndexFunc(item.children, isParagraphOrList)
		if item.name == "list-item" && first >= 0 && item.children[first].name != "list" {
			list.marker = list.counter.next(list.style, list.level)
		}
		r.blocks(f, item, list)
	}
}

func isParagraphOrList(e *element) bool { return e.name == "p" || e.name == "h" || e.name == "list" }

// lineEnds are only white space in the XML of a paragraph.
var lineEnds = strings.NewReplacer("\n", " ", "\r", " ")

func (r *odfReader) inlines(p *paragraph, parent *element, l look) {
	const maxSpaces = 200
	for _, e := range parent.children {
		switch e.name {
		case "":
			p.add(lineEnds.Replace(e.text), l)
		case "s":
			p.add(strings.Repeat(" ", min(max(e.number("c", 1), 1), maxSpaces)), l)
		case "tab":
			p.add("\t", l)
		case "line-break":
			p.add("\n", l)
		case "span":
			r.inlines(p, e, look{r.styles.text(l.emphasis, e.attr("style-name")), l.link})
		case "a":
			r.inlines(p, e, look{l.emphasis, odfLink(e.attr("href"))})
		case "note":
			mark, body := r.footnotes.add()
			p.add(mark, look{})
			r.blocks(body, e.child("note-body"), listContext{})
		case "control":
			p.add(r.controls[e.attr("control")], look{})
		case "fieldmark":
			p.add(fieldState(e), look{})
		case "content-control":
			if !isTrue(e.attr("showing-place-holder")) {
				r.inlines(p, e, l)
			}
		case "annotation", "number", "ruby-text", "placeholder":
		default:
			if part := r.embedded(e.child("object")); part != "" && r.rootName(part) == "math" {
				p.spans = append(p.spans, span{formula: fromMathML(r.xml(part))})
			} else if isShape(e) {
				r.block(p.attach(), e, listContext{})
			} else {
				r.inlines(p, e, l) // a field
			}
		}
	}
}

func isShape(e *element) bool {
	return e.name == "frame" || e.name == "g" || e.attr("anchor-type") != "" || e.child("p") != nil
}

// embedded returns the name of the part with the content of a chart or a formula, which is a folder in the same zip file.
func (r *odfReader) embedded(object *element) string {
	if folder := object.attr("href"); folder != "" && partKey(folder) != "/" && r.has(folder+"/"+odfContent) {
		return folder + "/" + odfContent
	}
	return ""
}

// object writes a chart's title and data, a formula that stands alone, or an embedded text or spreadsheet.
func (r *odfReader) object(f *flow, e *element) {
	if r.inObject {
		r.markUnread()
		return
	}
	r.inObject = true
	defer func() { r.inObject = false }()
	root := r.xml(r.embedded(e))
	if root == nil { // a flat file has the object in place
		root = cmp.Or(e.child("math"), e.child("document"))
	}
	switch chart := root.child("body", "chart", "chart"); {
	case root == nil:
		r.markUnread()
	case root.name == "math":
		f.add(&paragraph{spans: []span{{formula: fromMathML(root)}}})
	case chart != nil:
		r.blocks(f, chart.child("title"), listContext{})
		if data := chart.child("table"); data != nil {
			r.block(f, data, listContext{})
		}
	default:
		r.blocks(f, root.child("body"), listContext{})
	}
}

// rows adds the rows below e, which may stand in groups.
func (r *odfReader) rows(t *table, e *element, isHead bool) {
	const maxRepeated = 64
	for row := range e.elements() {
		if row.name != "table-row" {
			r.rows(t, row, row.name == "table-header-rows")
			continue
		}
		t.addRow(isHead)
		for cell := range row.all("table-cell") {
			for range min(cell.number("number-columns-repeated", 1), maxRepeated) {
				if r.countCells(1); r.failure != nil {
					return
				}
				r.blocks(t.addCell(cell.number("number-columns-spanned", 1), cell.number("number-rows-spanned", 1)), cell, listContext{})
			}
		}
	}
}

// odfLink is documentLink for OpenDocument, in whose paths the file is a folder: only one that starts with ../ leads out of it.
func odfLink(target string) string {
	if path, leadsOut := strings.CutPrefix(target, "../"); leadsOut {
		return documentLink(path)
	}
	return webLink(target)
}
