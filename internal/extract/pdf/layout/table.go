package layout

import (
	"slices"
	"strings"
)

type table struct {
	rows [][]cell
	// headings is how many rows head the columns.
	headings int
	columns  int
}

type cell struct {
	lines         []line
	columns, rows int
}

func (c cell) isFilled() bool { return len(c.lines) > 0 }

func rowText(row []cell) string {
	var text strings.Builder
	for _, c := range row {
		for _, l := range c.lines {
			text.WriteString(l.text())
		}
		text.WriteByte('|')
	}
	return text.String()
}

// skipRow leaves out the next row, which is empty: the cells that would span it span one row less.
func (t *table) skipRow() {
	for y, row := range t.rows {
		for x := range row {
			if y+row[x].rows > len(t.rows) {
				row[x].rows--
			}
		}
	}
}

// continueWith appends the part of the table that is on the next page, without its repeated headings.
func (t *table) continueWith(next *table) bool {
	if t.columns != next.columns {
		return false
	}
	repeated := 0
	for repeated < min(len(t.rows), len(next.rows)) && rowText(t.rows[repeated]) == rowText(next.rows[repeated]) {
		repeated++
	}
	if repeated == 0 && isBoldRow(next.rows[0]) {
		return false
	}
	rows := next.rows[repeated:]
	// The page may have cut a row.
	if end := last(t.rows); len(rows) > 0 && len(rows[0]) == len(end) && !rows[0][0].isFilled() &&
		all(rows[0], func(c cell) bool { return !c.isFilled() || c.lines[0].startsInLowerCase() }) {
		for x, c := range rows[0] {
			end[x].lines = slices.Concat(end[x].lines, c.lines)
		}
		rows = rows[1:]
	}
	t.rows = append(t.rows, rows...)
	return true
}

func isBoldRow(row []cell) bool {
	return slices.ContainsFunc(row, cell.isFilled) && all(row, func(c cell) bool { return all(c.lines, line.isBold) })
}
