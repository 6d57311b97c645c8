package office

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/jobs"
)

func readXLSX(a *archive) doctree.Document { return a.workbook(a.coreProperties(), xlsxSheets(a)) }

// xlsxSheets has excelize format the values. All else is read here, since excelize would load a whole sheet for it,
// and takes damaged XML for the end of the sheet.
func xlsxSheets(a *archive) []*Sheet {
	main := a.mainPart()
	parts := a.relationsOf(main)
	for _, part := range a.parts {
		a.charge(part)
	}
	a.unpacked = 0 // the same parts are read again below
	a.stream(parts.byKind["sharedStrings"].part, func(_, _ *element) bool { return true })
	var readers []*worksheetReader
	for entry := range a.xml(main).child("sheets").all("sheet") {
		if part := parts.of(entry).part; cmp.Or(entry.attr("state"), "visible") == "visible" && a.expect(part) {
			r := &worksheetReader{archive: a, Sheet: newSheet(entry.attr("name")), formulas: map[int][]Cell{}}
			r.readStructure(part)
			readers = append(readers, r)
		}
	}
	if a.failure != nil {
		return nil
	}
	if err := readValues(a.file, readers); err != nil {
		a.fail(broken("%.200s", jobs.CleanText(err.Error())))
	}
	var sheets []*Sheet
	for _, r := range readers {
		sheets = append(sheets, r.Sheet)
	}
	return sheets
}

type worksheetReader struct {
	*archive
	*Sheet
	// at is the position of the last cell that was read.
	at Position
	// lastFilled is the number of the last row that has a value.
	lastFilled int
	// rowWidths counts towards maxRowWidths.
	rowWidths int
	// formulas has, by row, the cells whose formula no spreadsheet has ever computed.
	formulas map[int][]Cell
	// ranges are the hyperlinks that cover several cells.
	ranges []linkedRange
}

type linkedRange struct {
	first, last Position
	link        string
}

func (r *worksheetReader) readStructure(part string) {
	relations := r.relationsOf(part)
	r.stream(part, func(parent, e *element) bool {
		switch {
		case e.name == "row":
			r.at = Position{Row: e.number("r", r.at.Row+1)}
			for cell := range e.all("c") {
				r.noteCell(cell)
			}
			if r.rowWidths += max(r.at.Column, 0); r.rowWidths > maxRowWidths && r.lastFilled == r.at.Row {
				r.fail(tooHeavy("a sheet spans more than %d cells, empty ones included", maxRowWidths))
			}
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
		case e.name == "drawing":
			r.readDrawing(relations.of(e).part)
		default:
			return parent.name == "sheetData"
		}
		return true
	})
}

// hyperlinkFormula finds the target of a HYPERLINK, if that is a literal.
var hyperlinkFormula = regexp.MustCompile(`^=?(?i:HYPERLINK)\(\s*"([^"]+)"\s*[,;)]`)

func (r *worksheetReader) noteCell(cell *element) {
	r.at.Column++
	if name := cell.attr("r"); name != "" {
		r.at.Column, _, _ = excelize.CellNameToCoordinates(name)
	}
	if len(cell.children) > 0 {
		r.lastFilled = max(r.lastFilled, r.at.Row)
	}
	formula := cell.child("f").content()
	if formula == "" {
		return
	}
	shown := "=" + formula
	if match := hyperlinkFormula.FindStringSubmatch(formula); match != nil && webLink(match[1]) != "" {
		r.Links[r.at], shown = webLink(match[1]), match[1]
	}
	// An empty result is stored with the type "str".
	if cell.child("v").content() == "" && cell.attr("t") != "str" {
		r.formulas[r.at.Row] = append(r.formulas[r.at.Row], Cell{r.at.Column, shown})
	}
}

// parseRange reads B2 or B2:D5.
func parseRange(reference string) (first, last Position) {
	from, to, _ := strings.Cut(reference, ":")
	first.Column, first.Row, _ = excelize.CellNameToCoordinates(from)
	last.Column, last.Row, _ = excelize.CellNameToCoordinates(cmp.Or(to, from))
	return first, last
}

// readDrawing takes the text boxes. A chart would only repeat the cells.
func (r *worksheetReader) readDrawing(part string) {
	boxes := slideReader{archive: r.archive, relations: r.relationsOf(part)}
	for box := range r.xml(part).search("txBody") {
		boxes.text(r.drawings, box, nil)
	}
}

func readValues(file []byte, readers []*worksheetReader) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = broken("excelize cannot read it: %v", cause)
		}
	}()
	// With equal limits, excelize writes no temporary file. A date in the reader's own short format is ISO 8601.
	book, err := excelize.OpenReader(bytes.NewReader(file), excelize.Options{
		UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked, ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return err
	}
	defer book.Close()
	for _, r := range readers {
		if err := r.readValues(book); err != nil {
			return err
		}
	}
	return nil
}

func (r *worksheetReader) readValues(book *excelize.File) error {
	if r.lastFilled == 0 {
		return nil
	}
	rows, err := book.Rows(r.Name)
	if err != nil {
		return err
	}
	for number := 1; number <= r.lastFilled && r.failure == nil && rows.Next(); number++ {
		values, err := rows.Columns()
		if err != nil {
			return err
		}
		for _, formula := range r.formulas[number] {
			if formula.Column >= 1 && formula.Column <= len(values) {
				values[formula.Column-1] = formula.Text
			}
		}
		row := Row{Number: number, Cells: make([]Cell, 0, min(len(values), 16))}
		for i, value := range values {
			if value = strings.TrimSpace(value); value != "" {
				row.Cells = append(row.Cells, Cell{i + 1, value})
			}
		}
		r.addRow(r.Sheet, row)
	}
	r.linkRanges()
	return rows.Close()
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

// serialDate writes the day that a spreadsheet's number stands for.
func serialDate(serial float64) string {
	date, _ := excelize.ExcelDateToTime(max(serial, 0), false)
	return date.Format(time.DateOnly)
}
