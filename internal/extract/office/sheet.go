package office

import (
	"cmp"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/jobs"
)

// Sheet has the cells of a worksheet that are not empty.
type Sheet struct {
	Name string
	Rows []Row
	// Links are the targets of the cells that are hyperlinks.
	Links map[Position]string
	// merges has the last position of each merged range by its first.
	merges map[Position]Position
	// spans has the cells whose text is struck out, raised or lowered.
	spans map[Position][]span
	// drawings are the text boxes and charts.
	drawings *flow
}

// Position is the place of a cell. Rows and columns count from 1.
type Position struct{ Row, Column int }

// Row has at least one cell.
type Row struct {
	Number int
	Cells  []Cell
}

// Cell has a value as the spreadsheet shows it.
type Cell struct {
	Column int
	Text   string
}

// Sheets returns the visible sheets of an XLSX or ODS file. For other documents it fails with ReasonArchive.
func Sheets(file []byte) (sheets []*Sheet, failure *jobs.Failure) {
	a, mediaType := open(file)
	switch mediaType {
	case xlsxType:
		sheets = xlsxSheets(a)
	case odsType:
		sheets = odsSheets(a)
	default:
		a.fail(doctree.Unreadable(ReasonArchive, "the file is no spreadsheet"))
	}
	return sheets, a.failure
}

func newSheet(name string) *Sheet {
	return &Sheet{
		Name: name, drawings: newBody(),
		Links: map[Position]string{}, merges: map[Position]Position{}, spans: map[Position][]span{},
	}
}

// meaningful returns the spans with only the looks that change a value, or nil if none has any.
func meaningful(spans []span) []span {
	const meaning = struck | raised | lowered
	if !slices.ContainsFunc(spans, func(s span) bool { return s.emphasis&meaning != 0 && s.isFilled() }) {
		return nil
	}
	for i := range spans {
		spans[i].look = look{emphasis: spans[i].emphasis & meaning}
	}
	return spans
}

// addRow keeps a row if it has cells, and counts them towards the limits.
func (a *archive) addRow(s *Sheet, row Row) {
	if len(row.Cells) == 0 {
		return
	}
	s.Rows = append(s.Rows, row)
	for _, cell := range row.Cells {
		a.cellText += len(cell.Text)
	}
	if a.cellText > maxCellText {
		a.fail(tooHeavy("its cells hold more than %d MiB of text", maxCellText>>20))
	}
	a.rowWidths += row.Cells[len(row.Cells)-1].Column
	if a.rowWidths > maxRowWidths {
		a.fail(tooHeavy("its sheets span more than %d cells, empty ones included", maxRowWidths))
	}
	a.countCells(len(row.Cells))
}

func (a *archive) countCells(n int) {
	if a.cells += n; a.cells > maxCells {
		a.fail(tooHeavy("its tables have more than %d cells", maxCells))
	}
}

// block is a run of rows that is one table, with the columns in which it has anything.
type block struct {
	rows    []Row
	columns []int
}

// blocks splits a sheet at its empty rows. What follows an empty row goes on with the table above,
// unless it has other columns, or looks like the head of a new table.
func (s *Sheet) blocks() []block {
	var blocks []block
	for rows := s.Rows; len(rows) > 0; {
		// Lone cells at the top are a title or a remark, unless all rows are such.
		lone := slices.IndexFunc(rows[:adjoining(rows)], func(r Row) bool { return len(r.Cells) > 1 })
		next := block{rows: rows[:adjoining(rows)]}
		next.columns = columnsOf(next.rows)
		rows = rows[len(next.rows):]
		if at := continued(blocks, next); at >= 0 {
			n := len(next.rows)
			for _, b := range blocks[at:] {
				n += len(b.rows)
			}
			blocks[at].rows, blocks = blocks[at].rows[:n], blocks[:at+1]
			continue
		}
		for i := range max(lone, 0) {
			blocks = append(blocks, block{next.rows[i : i+1], columnsOf(next.rows[i : i+1])})
		}
		if lone > 0 {
			next = block{next.rows[lone:], columnsOf(next.rows[lone:])}
		}
		blocks = append(blocks, next)
	}
	var tables []block
	for _, b := range blocks {
		tables = append(tables, b.sideBySide()...)
	}
	return tables
}

// sideBySide splits a block at its first empty column, if a table with a head of its own starts further down beyond that.
// Any other empty column is only a spacer.
func (b block) sideBySide() []block {
	const leastDrop = 2
	gap := 1
	for gap < len(b.columns) && b.columns[gap] == b.columns[gap-1]+1 {
		gap++
	}
	if gap < 2 || len(b.columns)-gap < 2 {
		return []block{b}
	}
	left, right := block{columns: b.columns[:gap]}, block{columns: b.columns[gap:]}
	for _, row := range b.rows {
		at, _ := slices.BinarySearchFunc(row.Cells, right.columns[0], func(c Cell, column int) int { return cmp.Compare(c.Column, column) })
		if at > 0 {
			left.rows = append(left.rows, Row{row.Number, row.Cells[:at]})
		}
		if at < len(row.Cells) {
			right.rows = append(right.rows, Row{row.Number, row.Cells[at:]})
		}
	}
	if right.rows[0].Number < left.rows[0].Number+leastDrop || !right.startsWithHead() {
		return []block{b}
	}
	return []block{left, right}
}

// adjoining counts the first rows, up to an empty one.
func adjoining(rows []Row) int {
	n := 1
	for n < len(rows) && rows[n].Number == rows[n-1].Number+1 {
		n++
	}
	return n
}

func columnsOf(rows []Row) []int {
	used := map[int]bool{}
	for _, row := range rows {
		for _, cell := range row.Cells {
			used[cell.Column] = true
		}
	}
	return slices.Sorted(maps.Keys(used))
}

// continued returns the index of the table that next goes on with, or -1.
// Lone cells between the two may be the title of a new table, so next must then be more like the table above.
func continued(blocks []block, next block) int {
	if len(next.columns) < 2 || next.startsWithHead() {
		return -1
	}
	at := len(blocks) - 1
	for at >= 0 && len(blocks[at].columns) == 1 {
		at--
	}
	if at < 0 || !blocks[at].hasColumnsOf(next) {
		return -1
	}
	above := blocks[at]
	hasValue := func(r Row) bool {
		return slices.ContainsFunc(r.Cells, isNumber) || slices.ContainsFunc(r.Cells, isPlaceholder)
	}
	isAlike := len(next.columns) == len(above.columns) && hasValue(next.rows[0]) == hasValue(above.rows[len(above.rows)-1])
	for _, lone := range blocks[at+1:] {
		if !isAlike || !above.hasColumnsOf(lone) {
			return -1
		}
	}
	return at
}

func (b block) hasColumnsOf(other block) bool {
	return !slices.ContainsFunc(other.columns, func(column int) bool {
		_, found := slices.BinarySearch(b.columns, column)
		return !found
	})
}

func isNumber(c Cell) bool {
	return c.Text != "" && strings.Trim(c.Text, "0123456789.,-+%$€£() ") == ""
}

// missingNumber matches what people and formulas write where a number is missing.
var missingNumber = regexp.MustCompile(`(?i)^\s*(n[./]?a\.?|n\.d\.|k\.a\.|nan|nil|null|none|tb[acd]|unknown|missing|pending|[–—?*…]+|#(n/a|[a-z/0]+[!?]))\s*$`)

func isPlaceholder(c Cell) bool { return missingNumber.MatchString(c.Text) }

// startsWithHead reports whether the first row of several cells has no number, and names those below it.
// Placeholders, or one text over them all, are values and no names.
func (b block) startsWithHead() bool {
	at := slices.IndexFunc(b.rows, func(r Row) bool { return len(r.Cells) > 1 })
	if at < 0 || at+1 == len(b.rows) || slices.ContainsFunc(b.rows[at].Cells, isNumber) {
		return false
	}
	numeric := map[int]bool{}
	for _, c := range b.rows[at+1].Cells {
		if isNumber(c) {
			numeric[c.Column] = true
		}
	}
	names := slices.DeleteFunc(slices.Clone(b.rows[at].Cells), func(c Cell) bool { return !numeric[c.Column] })
	if len(names) == 0 {
		return len(numeric) > 0
	}
	differ := len(names) == 1 || slices.ContainsFunc(names, func(c Cell) bool { return c.Text != names[0].Text })
	return differ && 2*len(slices.DeleteFunc(slices.Clone(names), isPlaceholder)) > len(names)
}

// cellsPerPart is how much of a long table is a tree at one time. A cell takes some 300 bytes there.
const cellsPerPart = 50_000

// workbook gives a document its sheets, each under its name.
func (a *archive) workbook(document doctree.Document, sheets []*Sheet) doctree.Document {
	sheets = slices.DeleteFunc(sheets, func(s *Sheet) bool { return len(s.Rows) == 0 && s.drawings.parent.FirstChild == nil })
	blocks, title := make([][]block, len(sheets)), ""
	a.cells = 0 // counted again, with the gaps between them
	for i, s := range sheets {
		blocks[i] = s.blocks()
		for _, b := range blocks[i] {
			a.countCells(len(b.rows) * len(b.columns))
		}
		if len(s.Rows) > 1 && len(blocks[i][0].rows) == 1 && len(s.Rows[0].Cells) == 1 {
			title = cmp.Or(title, s.Rows[0].Cells[0].Text)
		}
		title = cmp.Or(title, s.Name)
	}
	document.Title = titleOr(document.Title, title)
	document.Parts = func(yield func(doctree.Part) bool) {
		for i, s := range sheets {
			for part := range s.parts(blocks[i]) {
				if !yield(part) {
					return
				}
			}
		}
	}
	return document
}

func (s *Sheet) parts(blocks []block) iter.Seq[doctree.Part] {
	return func(yield func(doctree.Part) bool) {
		heading := doctree.New(atom.H2)
		if doctree.AddText(heading, s.Name); !yield(doctree.Part{Node: heading}) {
			return
		}
		for _, b := range blocks {
			continues := false
			for rows := range slices.Chunk(b.rows, max(cellsPerPart/len(b.columns), 2)) {
				if continues {
					rows = slices.Concat(b.rows[:1], rows)
				}
				if !yield(doctree.Part{Node: s.tree(rows, b.columns), ContinuesTable: continues}) {
					return
				}
				continues = true
			}
		}
		yield(doctree.Part{Node: s.drawings.parent})
	}
}

// tree returns rows as a table under the first of them, or a lone cell as a paragraph.
func (s *Sheet) tree(rows []Row, columns []int) *html.Node {
	if len(rows) == 1 && len(columns) == 1 {
		p := doctree.New(atom.P)
		s.writeCell(p, rows[0].Number, rows[0].Cells[0])
		return p
	}
	t := newTable()
	// coveredUntil has, for each column, the index of the first row that no merged cell above or to the left covers.
	coveredUntil := make([]int, len(columns))
	for y, row := range rows {
		t.addRow(false)
		cells := row.Cells
		for x, column := range columns {
			cell := Cell{Column: column}
			if len(cells) > 0 && cells[0].Column == column {
				cell, cells = cells[0], cells[1:]
			}
			if coveredUntil[x] > y {
				continue
			}
			across, down := s.spanOf(rows[y:], columns[x:])
			for i := range across {
				coveredUntil[x+i] = y + down
			}
			s.writeCell(t.addCell(across, down).parent, row.Number, cell)
		}
	}
	t.markHead(1)
	return t.node
}

// spanOf returns how many of the columns and rows the cell in the first of each covers.
func (s *Sheet) spanOf(rows []Row, columns []int) (across, down int) {
	last, merged := s.merges[Position{rows[0].Number, columns[0]}]
	if !merged {
		return 1, 1
	}
	across, _ = slices.BinarySearch(columns, last.Column+1)
	down, _ = slices.BinarySearchFunc(rows, last.Row+1, func(r Row, number int) int { return cmp.Compare(r.Number, number) })
	return max(across, 1), max(down, 1)
}

func (s *Sheet) writeCell(parent *html.Node, row int, cell Cell) {
	if link := s.Links[Position{row, cell.Column}]; link != "" {
		parent = doctree.Add(parent, atom.A, "href", link)
	}
	if spans := s.spans[Position{row, cell.Column}]; spans != nil {
		writeSpans(parent, spans)
	} else {
		doctree.AddLines(parent, cell.Text)
	}
}
