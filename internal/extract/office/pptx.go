package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

// slideReader reads the shapes of one slide, or of a worksheet's drawing.
type slideReader struct {
	*archive
	relations             relations
	layout, master, title *element
	// inSheet says that a chart would only repeat the cells.
	inSheet bool
	// checks has the states of a sheet's check boxes, by the id of the shape with their label.
	checks map[string]bool
}

func readPPTX(a *archive) doctree.Document {
	type template struct{ layout, master *element }
	main, body, number := a.mainPart(), newBody(), 0
	slides, templates, masters := a.relationsOf(main), map[string]template{}, map[string]*element{}
	for entry := range a.xml(main).child("sldIdLst").all("sldId") {
		number++
		part := slides.of(entry).part
		if !a.expect(part) {
			continue
		}
		relations := a.relationsOf(part)
		layout := relations.byKind["slideLayout"].part
		if _, known := templates[layout]; !known {
			master := a.relationsOf(layout).byKind["slideMaster"].part
			if masters[master] == nil {
				masters[master] = a.xml(master)
			}
			templates[layout] = template{a.xml(layout), masters[master]}
		}
		body.startSlide(number)
		reader := slideReader{archive: a, relations: relations, layout: templates[layout].layout, master: templates[layout].master}
		shapes := a.xml(part).child("cSld", "spTree")
		reader.slide(body, shapes)
		a.checkRead(shapes)
		body.addSpeakerNotes(func(f *flow) {
			notes := relations.byKind["notesSlide"].part
			slideReader{archive: a, relations: a.relationsOf(notes)}.shapes(f, a.xml(notes).child("cSld", "spTree"))
		})
	}
	return complete(a.coreProperties(), body.parent)
}

func placeholderOf(shape *element) *element { return shape.child("nvSpPr", "nvPr", "ph") }

// titleOf returns the shape that heads a slide, and its level. The shape is nil if there is none.
func titleOf(shapes *element) (*element, role) {
	for shape := range shapes.search("sp") {
		if level := map[string]role{"ctrTitle": 1, "title": 2}[placeholderOf(shape).attr("type")]; level > 0 && shape.find("t") != nil {
			return shape, level
		}
	}
	for shape := range shapes.search("sp") {
		if run := shape.find("r"); run != nil {
			if looksLikeTitle(slices.Collect(shape.search("p")), float64(run.child("rPr").number("sz", 0))/100) {
				return shape, 2
			}
			break
		}
	}
	return nil, roleText
}

// slide writes the title, and then the other shapes in reading order.
func (s slideReader) slide(f *flow, shapes *element) {
	shape, level := titleOf(shapes)
	title := &paragraph{role: level}
	for p := range shape.search("p") {
		s.runs(title, p)
		title.add("\n", look{})
	}
	f.add(title)
	s.title = shape
	s.shapes(f, shapes)
}

func (s slideReader) shapes(f *flow, group *element) {
	for _, e := range s.inOrder(group) {
		switch {
		case s.isLeftOut(e):
			e.leaveOut()
		case e.name == "sp":
			s.shape(f, e)
		case e.name == "txBody":
			s.text(f, e, nil)
		case e.name == "tbl":
			s.table(f, e)
		case e.name == "AlternateContent":
			s.shapes(f, chosen(e))
		case e.name == "chart" && s.inSheet:
			s.leaveOut(s.relations.of(e).part)
		case !s.graphic(f, e, s.relations):
			s.shapes(f, e)
		}
	}
}

func (s slideReader) shape(f *flow, e *element) {
	checked, isControl := s.checks[e.child("nvSpPr", "cNvPr").attr("id")]
	switch {
	case !isControl:
		s.text(f, e.child("txBody"), s.listStyles(e))
	case drawnText(e) != "":
		f.addText(checkBox(checked) + " " + drawnText(e))
	case checked: // it lies over cells, and says nothing apart from them
		s.markUnread()
	}
}

// isLeftOut is true of the title, which has been written, and of what repeats on each slide.
func (s slideReader) isLeftOut(shape *element) bool {
	return shape == s.title || slices.Contains(slideFurniture, placeholderOf(shape).attr("type"))
}

// inOrder returns the children of an element, and of a slide or a group those that may have text, in reading order.
func (s slideReader) inOrder(group *element) []*element {
	if group == nil || group.name != "spTree" && group.name != "grpSp" {
		return slices.Collect(group.elements())
	}
	var shapes []placed
	for e := range group.elements() {
		if s.isLeftOut(e) {
			e.leaveOut()
		} else if e.find("t") != nil || e.find("graphicData") != nil || e.find("tbl") != nil || e.find("chart") != nil {
			frame := s.frameOf(e)
			number := func(name, attr string) float64 { return float64(frame.child(name).number(attr, 0)) }
			shapes = append(shapes, place(e, number("off", "x"), number("off", "y"), number("ext", "cx"), number("ext", "cy")))
		}
	}
	return inReadingOrder(shapes)
}

// frameOf returns a shape's place and size, which a placeholder may inherit.
func (s slideReader) frameOf(shape *element) *element {
	frame := cmp.Or(shape.find("xfrm"), s.modelOf(shape).find("xfrm"))
	for model := range s.master.search("sp") {
		if frame == nil && placeholderOf(shape) != nil && placeholderOf(model).attr("type") == "body" {
			frame = model.find("xfrm")
		}
	}
	return frame
}

// modelOf returns the shape of the layout that a placeholder stands for, or nil.
func (s slideReader) modelOf(shape *element) *element {
	placeholder := placeholderOf(shape)
	for model := range s.layout.search("sp") {
		if other := placeholderOf(model); placeholder != nil && other != nil && other.attr("idx") == placeholder.attr("idx") {
			return model
		}
	}
	return nil
}

// slideFurniture are the placeholders that repeat on each slide.
var slideFurniture = []string{"sldNum", "dt", "ftr", "hdr"}

// listStyles returns the places from which a shape's paragraphs inherit their bullets, the nearest first.
func (s slideReader) listStyles(shape *element) []*element {
	styles, placeholder := []*element{shape.child("txBody", "lstStyle")}, placeholderOf(shape)
	if placeholder == nil {
		return styles
	}
	styles = append(styles, s.modelOf(shape).child("txBody", "lstStyle"))
	if placeholder.attr("type") != "subTitle" {
		styles = append(styles, s.master.child("txStyles", "bodyStyle"))
	}
	return styles
}

func (s slideReader) text(f *flow, body *element, listStyles []*element) {
	f.container(nil)
	var style listStyle
	var counter listCounter
	for e := range body.all("p") {
		p := &paragraph{}
		if s.runs(p, e); p.isBlank() {
			continue
		}
		level := clampLevel(e.child("pPr").number("lvl", 0))
		marker := markerOf(e.child("pPr"), level, listStyles)
		if marker != style[level] { // numbers start over after any other paragraph of their level
			style[level], counter.begun[level] = marker, false
		}
		if item := counter.next(&style, level); !item.continued {
			p.item = item
		}
		f.add(p)
	}
}

func markerOf(properties *element, level int, listStyles []*element) listLevel {
	for i := 0; ; i++ {
		for property := range properties.elements() {
			switch property.name {
			case "buNone":
				return listLevel{}
			case "buChar", "buBlip":
				return bulletLevel(property.attr("char"), properties.child("buFont").attr("typeface"))
			case "buAutoNum":
				return automaticNumber(property, level)
			}
		}
		if i == len(listStyles) {
			return listLevel{}
		}
		properties = listStyles[i].child("lvl" + strconv.Itoa(level+1) + "pPr")
	}
}

var slideNumerals = map[string]numeral{"alphaLc": lowerLetter, "alphaUc": upperLetter, "romanLc": lowerRoman, "romanUc": upperRoman}

// automaticNumber reads a scheme such as arabicPeriod or alphaLcParenR.
func automaticNumber(e *element, level int) listLevel {
	scheme := e.attr("type")
	numeral := cmp.Or(slideNumerals[scheme[:min(len(scheme), len("alphaLc"))]], decimal)
	l := listLevel{numeral: numeral, template: placeholder(level) + ".", start: e.number("startAt", 1)}
	if strings.HasSuffix(scheme, "ParenR") {
		l.template = placeholder(level) + ")"
	} else if strings.HasSuffix(scheme, "ParenBoth") {
		l.template = "(" + placeholder(level) + ")"
	}
	return l
}

func (s slideReader) runs(p *paragraph, parent *element) {
	for e := range parent.elements() {
		switch e.name {
		case "r", "fld":
			properties := e.child("rPr")
			baseline := properties.number("baseline", 0)
			p.add(withSymbols(e.child("t").content(), properties.child("sym").attr("typeface")), look{
				emphasis(0).with(bold, isTrue(properties.attr("b"))).with(italic, isTrue(properties.attr("i"))).
					with(struck, cmp.Or(properties.attr("strike"), "noStrike") != "noStrike").
					with(raised, baseline > 0).with(lowered, baseline < 0).
					named(properties.child("latin").attr("typeface")),
				documentLink(s.relations.of(properties.child("hlinkClick")).url),
			})
		case "br":
			p.add("\n", look{})
		case "m":
			p.spans = append(p.spans, span{formula: formulaOf(e)})
		case "AlternateContent":
			s.runs(p, chosen(e))
		}
	}
}

// withSymbols reads the private codes in a text, which alone are in the run's symbol font.
func withSymbols(text, font string) string {
	return strings.Map(func(r rune) rune {
		if doctree.IsPrivateCode(r) {
			return doctree.SymbolFontOf(font).Shows(r)
		}
		return r
	}, text)
}

func (s slideReader) table(f *flow, e *element) {
	t := newTable()
	for row := range e.all("tr") {
		t.addRow(false)
		for cell := range row.all("tc") {
			if isTrue(cell.attr("hMerge")) || isTrue(cell.attr("vMerge")) {
				cell.leaveOut()
			} else {
				s.text(t.addCell(cell.number("gridSpan", 1), cell.number("rowSpan", 1)), cell.child("txBody"), nil)
			}
		}
	}
	f.addTable(t)
}
