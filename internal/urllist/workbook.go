package urllist

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/content/csv"
	"github.com/fetchmill/fetchmill/internal/extract/office"
)

// maxWorkbookBytes bounds an XLSX or ODS file, which is read from its end and so cannot be streamed.
const maxWorkbookBytes = 256 << 20

const saveAsCSV = "save the sheet as CSV UTF-8"

// workbook has the sheets that list URLs, from the one that is being read on.
type workbook struct {
	sheets []*sheetList
	// notes go out with the first row.
	notes []string
}

type sheetList struct {
	*office.Sheet
	table *table
	// rows are those that are left.
	rows []office.Row
}

// newWorkbook takes each sheet that names a URL column or has mostly URLs, and so leaves out one of notes.
// If there is none, it takes those with any URL.
func newWorkbook(r io.Reader, column string) (*workbook, error) {
	sheets, err := readSheets(r)
	if err != nil {
		return nil, err
	}
	var lists, others []*sheetList
	var refusal error
	// leftOut has the sheets with URLs that are no lists.
	var leftOut []*sheetList
	for _, sheet := range sheets {
		list := &sheetList{Sheet: sheet, rows: sheet.Rows}
		l := list.layout(column)
		withURL := len(slices.DeleteFunc(slices.Clone(l.rows), func(r record) bool { return !r.hasURL() }))
		if len(l.rows) == 0 {
			continue
		}
		isList := l.named || 2*withURL > len(l.rows)
		if list.table, err = newTable(l, column); err != nil {
			err = fmt.Errorf("%s %d: %w", list.unit(), l.start(), err)
		}
		if withURL > 0 && (err != nil || !isList) {
			leftOut = append(leftOut, list)
		}
		switch {
		case err != nil && isList && column == "":
			return nil, err
		case err != nil:
			refusal = cmp.Or(refusal, err)
		case isList:
			lists = append(lists, list)
		default:
			others = append(others, list)
		}
	}
	if len(lists) == 0 {
		lists = others
	}
	if len(lists) == 0 && refusal != nil {
		return nil, refusal
	}
	w := &workbook{sheets: lists}
	for _, s := range leftOut {
		if !slices.Contains(lists, s) {
			w.notes = append(w.notes, s.whyLeftOut(column))
		}
	}
	return w, nil
}

func (s *sheetList) whyLeftOut(column string) string {
	if _, err := strconv.Atoi(column); column == "" || err == nil {
		column = "url"
	}
	return fmt.Sprintf("sheet %.60q has URLs but is left out; to take it, name its URL column %q, or save it as CSV", s.Name, column)
}

func readSheets(r io.Reader) ([]*office.Sheet, error) {
	file, err := io.ReadAll(io.LimitReader(r, maxWorkbookBytes+1))
	if err != nil {
		return nil, err
	}
	if len(file) > maxWorkbookBytes {
		return nil, fmt.Errorf("a workbook may have %d MiB; %s", maxWorkbookBytes>>20, saveAsCSV)
	}
	sheets, failure := office.Sheets(file)
	switch {
	case failure == nil:
		return sheets, nil
	case failure.Reason == office.ReasonArchive:
		return nil, errors.New("a zip archive or a document, and no XLSX or ODS workbook; unpack the archive, or save the list as text")
	default:
		return nil, fmt.Errorf("%s; a list may also be CSV UTF-8", failure.Message)
	}
}

func (s *sheetList) unit() string { return fmt.Sprintf("sheet %.60q, row", s.Name) }

// layout finds the header among the first rows, and skips to the rows below it.
func (s *sheetList) layout(column string) layout {
	var sample []record
	for _, row := range s.rows[:min(len(s.rows), maxSampleLines)] {
		if _, linked := s.records(row); !linked.isRemark() {
			sample = append(sample, linked)
		}
	}
	l := layoutOf(sample, "\t", column, true)
	s.rows = slices.DeleteFunc(s.rows, func(row office.Row) bool { return row.Number <= l.header.line })
	for _, row := range s.rows { // unlike a line of CSV, a row cannot be too wide by mistake
		l.width = max(l.width, row.Cells[len(row.Cells)-1].Column)
	}
	return l
}

// records returns a row as it is shown, and with each hyperlink's target in place of its text.
// Text that is a whole URL stays, since a cell keeps its old link when it is typed over.
func (s *sheetList) records(row office.Row) (shown, linked record) {
	width := row.Cells[len(row.Cells)-1].Column
	shown, linked = record{row.Number, make([]string, width)}, record{row.Number, make([]string, width)}
	for _, cell := range row.Cells {
		text := csv.Trim(cell.Text)
		shown.cells[cell.Column-1], linked.cells[cell.Column-1] = text, text
		isWhole := hasScheme(text) && !strings.Contains(text, "…") && !strings.Contains(text, "...")
		if link := s.Links[office.Position{Row: row.Number, Column: cell.Column}]; hasScheme(link) && !isWhole {
			linked.cells[cell.Column-1] = link
		}
	}
	return shown, linked
}

func (w *workbook) next() (Row, error) {
	for ; len(w.sheets) > 0; w.sheets = w.sheets[1:] {
		for s := w.sheets[0]; len(s.rows) > 0; {
			shown, linked := s.records(s.rows[0])
			if s.rows = s.rows[1:]; !s.table.skips(linked) {
				row := Row{Unit: s.unit(), Number: shown.line, Entry: s.table.entry(shown, linked.cell(s.table.url)), Notes: w.notes}
				w.notes = nil
				return row, nil
			}
		}
	}
	return Row{}, io.EOF
}
