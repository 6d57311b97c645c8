package layout

import "slices"

// gridTable returns the table with the words at each position of the grid, or nil if the rules are a chart's or a frame's.
func (p *page) gridTable(g grid, positions [][]word) *table {
	columns, rows := len(g.xs)-1, len(g.ys)-1
	t := &table{columns: columns, headings: 1}
	taken := make([]bool, len(positions))
	cells := 0
	for y := range rows {
		var row []cell
		for x := range columns {
			if taken[y*columns+x] {
				continue
			}
			c := g.spanFrom(x, y, positions, taken)
			var words []word
			for i := range c.columns * c.rows {
				at := (y+i/c.columns)*columns + x + i%c.columns
				words, taken[at] = append(words, positions[at]...), true
			}
			c.lines = p.cellLines(words)
			row = append(row, c)
		}
		cells += len(row)
		if all(row, func(c cell) bool { return c.rows == 1 && !c.isFilled() }) {
			t.skipRow()
		} else {
			t.rows = append(t.rows, p.splitRow(row, g.ys[y+1]-g.ys[y] > g.Height()/2)...)
		}
	}
	isDiagram := len(positions) > 3*cells
	isLadder := columns == 1 && len(t.rows) == rows && all(t.rows, isShortText)
	if len(t.rows) < 2 || isDiagram || !isLadder && !t.holdsData() {
		return nil
	}
	for _, c := range t.rows[0] {
		if c.rows < len(t.rows) && c.rows <= mostHeadingLines {
			t.headings = max(t.headings, c.rows)
		}
	}
	return t
}

// cellLines keeps text that is turned, as a narrow column's heading may be, in the order of its drawing.
func (p *page) cellLines(words []word) []line {
	if len(words) > 0 && all(words, func(w word) bool { return w.turned }) {
		return []line{p.drawnLine(words)}
	}
	return p.linesOf(words)
}

// holdsData tells a table from the labels between a chart's lines: it is nearly full, or its first row or column has names.
func (t *table) holdsData() bool {
	isName := func(c cell) bool {
		return slices.ContainsFunc(c.lines, func(l line) bool { return hasLetter(l.text()) })
	}
	cells := slices.Concat(t.rows...)
	filled := count(cells, cell.isFilled)
	namedRows := count(t.rows, func(row []cell) bool { return len(row) > 0 && isName(row[0]) })
	switch {
	case filled < 3 || !slices.ContainsFunc(t.rows, func(row []cell) bool { return count(row, cell.isFilled) > 1 }):
		return false
	case 5*filled >= 4*len(cells), 2*count(t.rows[0], isName) >= len(t.rows[0]) && count(t.rows[0], cell.isFilled) >= len(t.rows[0])-1:
		return true
	default:
		return 4*filled >= len(cells) && (2*namedRows >= len(t.rows) || 2*count(cells, isName) >= len(cells))
	}
}

// isShortText reports whether a row is one cell of a line or two, which have no columns of their own.
func isShortText(row []cell) bool {
	return len(row) == 1 && row[0].isFilled() && len(row[0].lines) <= 2 && len(cellsOf(row[0].lines[0])) == 1
}

// spanFrom returns the cell that begins at a position, and reaches as far as no rule stops it, nor a gap between two texts.
func (g grid) spanFrom(x, y int, positions [][]word, taken []bool) cell {
	c, columns := cell{columns: 1, rows: 1}, len(g.xs)-1
	middleX, middleY := (g.xs[x]+g.xs[x+1])/2, (g.ys[y]+g.ys[y+1])/2
	for at := y*columns + x + 1; x+c.columns < columns && !taken[at]; at++ {
		if g.hasRuleAt(g.xs[x+c.columns], middleY, false) || standApart(positions[at-1], positions[at]) {
			break
		}
		c.columns++
	}
	for y+c.rows < len(g.ys)-1 && !g.hasRuleAt(middleX, g.ys[y+c.rows], true) {
		c.rows++
	}
	return c
}

func standApart(left, right []word) bool {
	return len(left) > 0 && len(right) > 0 && all(left, func(a word) bool {
		return all(right, func(b word) bool { return b.Left-a.Right > cellGap*a.Size })
	})
}

// splitRow cuts what lies between two horizontal rules into rows, if it has a column of numbers or is most of its table.
func (p *page) splitRow(row []cell, isBody bool) [][]cell {
	var words []word
	var columns []span
	hasValues, tall := false, 0
	for _, c := range row {
		if c.rows > 1 {
			return [][]cell{row}
		}
		if c.isFilled() {
			box := boxAround(c.lines)
			words, columns = append(words, wordsOf(c.lines)...), append(columns, span{box.Left, box.Right})
		}
		if len(c.lines) > 1 {
			hasValues, tall = hasValues || count(c.lines, isValue) >= max(2, len(c.lines)-1), tall+1
		}
	}
	if tall == 0 || len(row) < 2 || tall < 2 && (len(columns) > 1 || !isBody) {
		return [][]cell{row}
	}
	lines := p.linesOf(words)
	// Cells that are drawn whole, one after the other, are one row.
	starts, wraps := drawnRowStarts(lines, columns)
	if !hasValues && (wraps && !slices.Contains(starts, true) || len(lines) < 4 && !isBody) {
		return [][]cell{row}
	}
	var rows [][]cell
	for _, part := range p.rowsOf(lines, columns) {
		cells, inPart := slices.Clone(row), wordsOf(part)
		for x, c := range row {
			cells[x].lines = slices.DeleteFunc(slices.Clone(c.lines), func(l line) bool {
				return !slices.ContainsFunc(inPart, func(w word) bool { return w.order == l.words[0].order })
			})
		}
		// A row that is mostly empty is the rest of cells that wrap.
		if !isBody && (2*count(cells, cell.isFilled) <= len(columns) || !hasValues && !all(cells, cell.isFilled)) {
			return [][]cell{row}
		}
		rows = append(rows, cells)
	}
	return rows
}

// isValue is true of a number, which may have a short unit.
func isValue(l line) bool {
	return isNumeric(l.text()) || len(l.words) == 2 && isNumeric(l.words[0].text) && len(l.words[1].text) <= 3 && !l.endsSentence()
}
