package office

import (
	"cmp"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

func readODS(a *archive) doctree.Document { return a.workbook(a.odfMetadata(), odsSheets(a)) }

func odsSheets(a *archive) []*Sheet {
	var sheets []*Sheet
	r, sheet, lastRow := newODFReader(a), newSheet(""), 0
	a.stream(odfContent, func(parent, e *element) bool {
		switch {
		case e.name == "automatic-styles":
			r.styles.add(e)
		case e.name == "table-row":
			lastRow = r.sheetRows(sheet, e, lastRow)
		case e.name == "forms":
			r.readControls(e)
		case e.name == "shapes":
			r.textBoxes(sheet, e)
		case e.name == "table":
			style := r.styles.named[[2]string{"table", e.attr("style-name")}]
			if sheet.Name = e.attr("name"); parent.name == "spreadsheet" && style.child("table-properties").attr("display") != "false" {
				sheets = append(sheets, sheet)
			}
			sheet, lastRow = newSheet(""), 0
		default:
			return false
		}
		return true
	})
	return sheets
}

// sheetRows adds the rows that one element stands for, and returns the number of the last.
// Files end in a million empty rows of a thousand cells, which are one element and cost nothing.
func (r *odfReader) sheetRows(s *Sheet, e *element, lastRow int) int {
	var cells []Cell
	links, column := map[int]string{}, 1
	for cell := range e.elements() {
		repeated := max(cell.number("number-columns-repeated", 1), 1)
		if text, link, spans := r.cellValue(s, cell); text != "" && cell.name == "table-cell" {
			for i := range min(repeated, maxCells+1-len(cells)) {
				if cells = append(cells, Cell{column + i, text}); link != "" {
					links[column+i] = link
				}
				if spans != nil {
					s.spans[Position{lastRow + 1, column + i}] = spans
				}
			}
			if across, down := cell.number("number-columns-spanned", 1), cell.number("number-rows-spanned", 1); across > 1 || down > 1 {
				s.merges[Position{lastRow + 1, column}] = Position{lastRow + down, column + across - 1}
			}
		}
		column += repeated
	}
	repeated := max(e.number("number-rows-repeated", 1), 1)
	if len(cells)*repeated > maxCells {
		r.countCells(maxCells + 1)
	}
	for number := lastRow + 1; number <= lastRow+repeated && len(cells) > 0 && r.failure == nil; number++ {
		r.addRow(s, Row{number, cells})
		for column, link := range links {
			s.Links[Position{number, column}] = link
		}
	}
	return lastRow + repeated
}

// cellValue returns the text that a cell shows, its first link, and its spans if their look matters.
// Programs that format nothing write only the value.
func (r *odfReader) cellValue(s *Sheet, cell *element) (text, link string, spans []span) {
	var p paragraph
	var own look
	for _, style := range r.styles.lineage("table-cell", cell.attr("style-name"), 0) {
		own.emphasis = withTextProperties(own.emphasis, style.child("text-properties"))
	}
	for e := range cell.elements() {
		if e.name == "p" {
			r.inlines(&p, e, own)
			p.add("\n", look{})
		} else if e.name != "annotation" {
			r.textBoxes(s, e)
		}
	}
	for _, span := range p.spans {
		link = cmp.Or(link, span.link)
	}
	if match := hyperlinkFormula.FindStringSubmatch(strings.TrimPrefix(cell.attr("formula"), "of:")); match != nil {
		link = webLink(match[1])
	}
	if len(p.spans) == 0 {
		return cmp.Or(cell.attr("value"), cell.attr("date-value"), cell.attr("boolean-value"), cell.attr("string-value")), link, nil
	}
	return strings.TrimSpace(textOf(p.spans)), link, meaningful(p.spans[:len(p.spans)-1])
}

// textBoxes takes the text of shapes. A chart would only repeat the cells.
func (r *odfReader) textBoxes(s *Sheet, shapes *element) {
	for p := range shapes.search("p") {
		r.paragraph(s.drawings, p, listContext{})
	}
	for control := range shapes.search("control") {
		r.block(s.drawings, control, listContext{})
	}
	if shapes.name == "control" || shapes.find("object-ole") != nil {
		r.block(s.drawings, cmp.Or(shapes.find("object-ole"), shapes), listContext{})
	}
}
