package pdfium

import "github.com/fetchmill/fetchmill/internal/extract/pdf/layout"

const (
	maxTagDepth = 64
	// maxSpan bounds the rows or columns that one cell covers.
	maxSpan = 100
)

// tags returns the part of the structure tree that lies on this page. PDFium has mapped custom roles to standard ones.
func (p *Page) tags() []layout.Tag {
	tree := p.call("FPDF_StructTree_GetForPage", p.handle)
	if tree == 0 {
		return nil
	}
	defer p.call("FPDF_StructTree_Close", tree)
	var tags []layout.Tag
	seen := map[uint64]bool{}
	for i := range p.count("FPDF_StructTree_CountChildren", tree) {
		if element := p.call("FPDF_StructTree_GetChildAtIndex", tree, i); element != 0 {
			tags = append(tags, p.tag(element, 0, seen))
		}
	}
	return tags
}

func (p *Page) tag(element uint64, depth int, seen map[uint64]bool) layout.Tag {
	tag := layout.Tag{Role: p.wideString("FPDF_StructElement_GetType", element), Mark: layout.Unmarked}
	if depth > maxTagDepth || seen[element] {
		return tag
	}
	seen[element] = true
	isRow := tag.Role == "TR"
	for i := range p.count("FPDF_StructElement_CountChildren", element) {
		if child := p.call("FPDF_StructElement_GetChildAtIndex", element, i); child != 0 {
			tag.Children = append(tag.Children, p.tag(child, depth+1, seen))
		} else if mark := p.number("FPDF_StructElement_GetChildMarkedContentID", element, i); mark >= 0 {
			tag.Children = append(tag.Children, layout.Tag{Mark: layout.Mark(mark)})
		} else if isRow { // PDFium leaves out a cell that has nothing on this page
			tag.Children = append(tag.Children, layout.Tag{Role: "TD", Mark: layout.Unmarked})
		}
	}
	if tag.Role == "TD" || tag.Role == "TH" {
		tag.Columns, tag.Rows = p.span(element, "ColSpan"), p.span(element, "RowSpan")
	}
	return tag
}

func (p *Page) span(element uint64, name string) int {
	for i := range p.count("FPDF_StructElement_GetAttributeCount", element) {
		attributes := p.call("FPDF_StructElement_GetAttributeAtIndex", element, i)
		value := p.call("FPDF_StructElement_Attr_GetValue", attributes, p.argument(name))
		if value != 0 && p.call("FPDF_StructElement_Attr_GetNumberValue", value, p.scratch) != 0 {
			return min(max(int(p.floatAt(0)), 1), maxSpan)
		}
	}
	return 1
}
