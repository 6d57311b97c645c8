package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// slide writes the title, the other shapes in their order, and the notes.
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
	for shape := range page.elements() {
		if shape != heading && shape.name != "notes" {
			r.block(f, shape, listContext{})
		}
	}
	f.addSpeakerNotes(func(f *flow) { r.blocks(f, page.child("notes"), listContext{}) })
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
	for _, style := range append(r.styles.lineage("paragraph", p.attr("style-name"), 0), r.styles.lineage("text", p.child("span").attr("style-name"), 0)...) {
		size = cmp.Or(style.child("text-properties").attr("font-size"), size)
	}
	if points, _ := strconv.ParseFloat(strings.TrimSuffix(size, "pt"), 64); looksLikeTitle(slices.Collect(first.search("p")), points) {
		return first
	}
	return nil
}
