package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// slide writes the title, the other shapes in reading order, and the notes.
func (r *odfReader) slide(f *flow, page *element) {
	heading, title := r.titleOf(page), &paragraph{role: 2}
	if slices.ContainsFunc(page.children, func(e *element) bool { return e.attr("class") == "subtitle" }) {
		title.role = 1
	}
	for p := range heading.search("p") {
		r.inlines(title, p, look{})
		title.add("\n", look{})
	}
	f.add(title)
	r.readControls(page.child("forms"))
	var shapes []placed
	for shape := range page.elements() {
		if shape != heading && shape.name != "notes" && hasContent(shape) {
			shapes = append(shapes, placeODF(shape))
		}
	}
	for _, shape := range inReadingOrder(shapes) {
		r.block(f, shape, listContext{})
	}
	f.addSpeakerNotes(func(f *flow) { r.blocks(f, page.child("notes"), listContext{}) })
}

func hasContent(shape *element) bool {
	isFilled := func(p *element) bool { return len(p.children) > 0 }
	return slices.ContainsFunc(slices.Collect(shape.search("p")), isFilled) ||
		cmp.Or(shape.find("h"), shape.find("object"), shape.find("object-ole")) != nil || shape.name == "control"
}

// placeODF gives a group the place of its first shape.
func placeODF(shape *element) placed {
	sized := shape
	for sized != nil && sized.attr("x") == "" {
		sized = cmp.Or(sized.child("frame"), sized.child("custom-shape"), sized.child("g"))
	}
	return place(shape, points(sized.attr("x")), points(sized.attr("y")), points(sized.attr("width")), points(sized.attr("height")))
}

var pointsIn = map[string]float64{"pt": 1, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "px": 0.75}

// points reads a length such as 2.5cm, or returns 0.
func points(length string) float64 {
	unit := strings.TrimLeft(length, "0123456789.-")
	number, _ := strconv.ParseFloat(strings.TrimSuffix(length, unit), 64)
	return number * pointsIn[unit]
}

// titleOf returns the shape that heads a slide, or nil.
func (r *odfReader) titleOf(page *element) *element {
	var first *element
	for shape := range page.elements() {
		switch {
		case shape.name == "notes", shape.find("p").content() == "":
		case shape.attr("class") == "title":
			return shape
		default:
			first = cmp.Or(first, shape)
		}
	}
	p, size := first.find("p"), ""
	ofParagraph := r.styles.lineage("paragraph", p.attr("style-name"), 0)
	ofSpan := r.styles.lineage("text", p.child("span").attr("style-name"), 0)
	for _, style := range append(ofParagraph, ofSpan...) {
		size = cmp.Or(style.child("text-properties").attr("font-size"), size)
	}
	if looksLikeTitle(slices.Collect(first.search("p")), points(size)) {
		return first
	}
	return nil
}
