package office

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

func readXLSX(a *archive) doctree.Document { return a.workbook(a.coreProperties(), xlsxSheets(a)) }

func xlsxSheets(a *archive) (sheets []*Sheet) {
	main := a.mainPart()
	book, parts := a.xml(main), a.relationsOf(main)
	cells := a.newCellReader(book, parts)
	for entry := range book.child("sheets").all("sheet") {
		if part := parts.of(entry).part; cmp.Or(entry.attr("state"), "visible") == "visible" && a.expect(part) {
			r := &worksheetReader{archive: a, Sheet: newSheet(unescape(entry.attr("name"))), cellReader: cells}
			r.readSheet(part)
			sheets = append(sheets, r.Sheet)
		}
	}
	return sheets
}

type worksheetReader struct {
	*archive
	*Sheet
	*cellReader
	// lastRow is the number of the last row that was read.
	lastRow int
	// ranges are the hyperlinks that cover several cells.
	ranges []linkedRange
}

type linkedRange struct {
	first, last Position
	link        string
}

func (r *worksheetReader) readSheet(part string) {
	relations := r.relationsOf(part)
	rest := r.stream(part, func(parent, e *element) bool {
		switch {
		case e.name == "row" && parent.name == "sheetData":
			r.readRow(e)
		case e.name == "mergeCell":
			first, last := parseRange(e.attr("ref"))
			r.merges[first] = last
		case e.name == "hyperlink":
			first, last := parseRange(e.attr("ref"))
			if link := withFragment(documentLink(relations.of(e).url), e.attr("location")); link != "" && first == last {
				r.Links[first] = link
			} else if link != "" {
				r.ranges = append(r.ranges, linkedRange{first, last, link})
			}
		default:
			return false
		}
		return true
	})
	slices.SortStableFunc(r.Rows, func(a, b Row) int { return a.Number - b.Number })
	r.linkRanges()
	r.readDrawing(rest, relations)
}

func (r *worksheetReader) readRow(e *element) {
	r.lastRow = e.number("r", r.lastRow+1)
	row, at := Row{Number: r.lastRow}, Position{Row: r.lastRow}
	for cell := range e.all("c") {
		at.Column = cmp.Or(parsePosition(cell.attr("r")).Column, at.Column+1)
		text, runs := r.shown(cell)
		if formula := cell.child("f").content(); formula != "" {
			text = cmp.Or(text, r.readFormula(cell, at, formula))
		}
		if text != "" {
			row.Cells = append(row.Cells, Cell{at.Column, text})
		}
		if runs != nil {
			r.spans[at] = runs
		}
	}
	slices.SortStableFunc(row.Cells, func(a, b Cell) int { return a.Column - b.Column })
	row.Cells = slices.CompactFunc(row.Cells, func(a, b Cell) bool { return a.Column == b.Column })
	r.addRow(r.Sheet, row)
}

// hyperlinkFormula finds the target of a HYPERLINK, if that is a literal.
var hyperlinkFormula = regexp.MustCompile(`^=?(?i:HYPERLINK)\(\s*"([^"]+)"\s*[,;)]`)

// readFormula notes a cell's link, and returns what stands for its result if no spreadsheet has ever computed that.
func (r *worksheetReader) readFormula(cell *element, at Position, formula string) string {
	shown := "=" + formula
	if match := hyperlinkFormula.FindStringSubmatch(formula); match != nil && webLink(match[1]) != "" {
		r.Links[at], shown = webLink(match[1]), match[1]
	}
	// An empty result is stored with the type "str".
	if cell.child("v").content() != "" || cell.attr("t") == "str" {
		return ""
	}
	return shown
}

// parsePosition reads B2. What it cannot read is 0.
func parsePosition(name string) (p Position) {
	const mostLetters = 3
	name = strings.ToUpper(strings.ReplaceAll(name, "$", ""))
	row := strings.TrimLeftFunc(name, func(r rune) bool { return 'A' <= r && r <= 'Z' })
	for _, letter := range name[:min(len(name)-len(row), mostLetters)] {
		p.Column = 26*p.Column + int(letter-'A') + 1
	}
	p.Row, _ = strconv.Atoi(row)
	return p
}

// parseRange reads B2 or B2:D5.
func parseRange(reference string) (first, last Position) {
	from, to, _ := strings.Cut(reference, ":")
	return parsePosition(from), parsePosition(cmp.Or(to, from))
}

// readDrawing takes the text boxes, diagrams, check boxes and embedded files of a sheet.
func (r *worksheetReader) readDrawing(sheet *element, sheetRelations relations) {
	part := sheetRelations.of(sheet.child("drawing")).part
	shapes := slideReader{archive: r.archive, relations: r.relationsOf(part), inSheet: true, checks: map[string]bool{}}
	for control := range sheet.search("control") {
		if state := r.xml(sheetRelations.of(control).part); slices.Contains([]string{"CheckBox", "Radio"}, state.attr("objectType")) {
			shapes.checks[control.attr("shapeId")] = state.attr("checked") == "Checked"
		}
	}
	drawing := r.xml(part)
	shapes.shapes(r.drawings, drawing)
	r.checkRead(drawing)
	for object := range sheet.search("oleObject") {
		r.graphic(r.drawings, object, sheetRelations)
	}
}

// linkRanges gives the link of a range to the cells in it that are not empty.
func (r *worksheetReader) linkRanges() {
	for _, linked := range r.ranges {
		at, _ := slices.BinarySearchFunc(r.Rows, linked.first.Row, func(row Row, number int) int { return cmp.Compare(row.Number, number) })
		for ; at < len(r.Rows) && r.Rows[at].Number <= linked.last.Row; at++ {
			for _, cell := range r.Rows[at].Cells {
				if p := (Position{r.Rows[at].Number, cell.Column}); cell.Column >= linked.first.Column && cell.Column <= linked.last.Column {
					r.Links[p] = cmp.Or(r.Links[p], linked.link)
				}
			}
		}
	}
}
