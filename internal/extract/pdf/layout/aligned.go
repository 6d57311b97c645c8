package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// rowGap, in ems, is the most space between two lines of one table.
const rowGap = 2.2

// span is a stretch from left to right.
type span struct{ left, right float64 }

// alignedTable looks for a table with no vertical rules, whose first line with several cells is lines[start].
// It returns the table with the lines that it takes, none before floor, or nil and the line at which to look on.
func (p *page) alignedTable(lines []line, floor, start int) (t *table, from, to int) {
	if len(cellsOf(lines[start])) < 2 || lines[start].isMono() && !(p.hasRuleAbove(lines, start) && p.hasRuleAbove(lines, start+1)) {
		return nil, start, start + 1
	}
	from, to = start, p.tableEnd(lines, start)
	columns := columnsOf(lines[from:to])
	if len(columns) < 2 {
		return nil, start, start + 1
	}
	// A cell that wraps may begin above the others.
	for from > floor && lines[from].base-lines[from-1].base < 1.3*lines[from].size && !p.hasRuleAbove(lines, from) &&
		lines[from-1].Left > columns[0].right && lines[from-1].table() == nil {
		from--
	}
	rows := p.rowsOf(lines[from:to], columns)
	t = &table{columns: len(columns), headings: 1}
	for _, row := range rows {
		t.rows = append(t.rows, p.rowCells(row, columns))
	}
	if !t.isPlausible(p.hasRuleAbove(lines, from) || p.hasRuleAbove(lines, from+len(rows[0]))) {
		return nil, start, max(start+1, to-mostHeadingLines)
	}
	return t, from, to
}

// cellsOf returns a line's segments, or the line as one
// if its gaps are those of a list item, a numbered heading, contents or justified text.
func cellsOf(l line) []line {
	segments := l.segments()
	m, width := markerOf(l)
	if l.hasLeader() || l.table() != nil || len(segments) == 2 && m != noMarker && len(segments[0].words) == width {
		return []line{l}
	}
	if isNumberedHeading(l, segments) || len(segments) > 1 && l.isJustified() {
		return []line{l}
	}
	return segments
}

func isNumberedHeading(l line, segments []line) bool {
	if len(segments) != 2 || !l.isBold() {
		return false
	}
	number, title := segments[0], segments[1]
	return sectionNumber.MatchString(number.text()+" x") && title.Left-number.Right < 3*l.size
}

// isJustified recognises prose whose spaces are all stretched alike.
func (l line) isJustified() bool {
	var gaps []float64
	for i, w := range l.words[1:] {
		if w.spaced {
			gaps = append(gaps, w.Left-l.words[i].Right)
		}
	}
	if len(gaps) < 3 {
		return false
	}
	narrowest, widest := slices.Min(gaps), slices.Max(gaps)
	stretched := narrowest > 0.4*l.size && widest < 1.4*narrowest && widest < 3*l.size
	return stretched && l.share(func(w word) bool { return hasLetter(w.text) }) > 0.7
}

// tableEnd returns where the lines stop keeping to the columns.
func (p *page) tableEnd(lines []line, start int) int {
	end, spans, full := start+1, spansOf(nil, cellsOf(lines[start])), 1
	for i := start + 1; i < len(lines) && len(spans) > 1; i++ {
		l, above := lines[i], lines[i-1]
		cells := cellsOf(l)
		ruled := p.hasRuleAbove(lines, i)
		space := (l.Top - above.Bottom) / min(l.size, above.size)
		if l.table() != nil || l.hasLeader() || space > rowGap || l.size > 1.15*lines[start].size || isCaption(l.text()) {
			break
		}
		merged := spansOf(spans, cells)
		bridges := cells[0].Left < spans[0].right && cells[0].Right > spans[1].left+l.size
		switch {
		case bridges && !ruled && full > 2 && (len(spans) == 2 || 2*len(cells) <= len(spans)):
			return end
		case len(cells) > 1 && len(merged) > 1 && (full < 3 || 2*len(merged) > len(spans)):
			if full++; len(merged) >= len(spans) {
				spans = merged
			} else if full <= 3 { // the first lines may be headings that span columns
				spans = spansOf(nil, cells)
			}
			end = i + 1
		case len(cells) > 1 || bridges && !ruled || i-end > 12:
			return end
		case l.Left >= spans[0].right && len(merged) > 1 && (space < 0.6 || end == i && space < 1),
			space < 0.45 && !ruled && end == i && len(merged) >= len(spans):
			end = i + 1 // a cell wraps
		case l.Left < spans[0].right && space > 1.2 && !ruled, len(merged) == 1:
			return end
		}
	}
	return end
}

// spansOf returns what the spans and the cells cover together.
func spansOf(spans []span, cells []line) []span {
	spans = slices.Clone(spans)
	for _, c := range cells {
		spans = append(spans, span{c.Left, c.Right})
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.left, b.left) })
	merged := spans[:1]
	for _, s := range spans[1:] {
		if open := &merged[len(merged)-1]; s.left < open.right+0.3*cells[0].size {
			open.right = max(open.right, s.right)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// columnsOf returns a table's columns. The lines with the most cells count first, and a cell that spans columns does not count.
func columnsOf(lines []line) []span {
	rows := make([][]line, len(lines))
	for i, l := range lines {
		rows[i] = cellsOf(l)
	}
	slices.SortStableFunc(rows, func(a, b []line) int { return len(b) - len(a) })
	var columns []span
	for _, row := range rows {
		for _, c := range row {
			if merged := spansOf(columns, []line{c}); len(merged) == len(columns) || len(merged) > len(columns) && len(row) > 1 {
				columns = merged
			}
		}
	}
	// Two neighbours that no line fills both are one column, with a heading that is aligned otherwise than its values.
	// A gap that only one line of many has is a wide space.
	for x := len(columns) - 1; x > 0; x-- {
		fills := func(row []line, s span) bool {
			return slices.ContainsFunc(row, func(c line) bool { return c.Left < s.right && c.Right > s.left })
		}
		gap := span{columns[x-1].right, columns[x].left}
		apart := count(rows, func(row []line) bool { return fills(row, columns[x-1]) && fills(row, columns[x]) && !fills(row, gap) })
		across := count(rows, func(row []line) bool {
			return slices.ContainsFunc(row, func(c line) bool { return c.Left < gap.left && c.Right > gap.right })
		})
		if apart == 0 || across > apart {
			columns[x-1].right = columns[x].right
			columns = slices.Delete(columns, x, x+1)
		}
	}
	return columns
}

// hasRuleAbove reports whether a horizontal rule that is no underline lies between a line and the one before it.
func (p *page) hasRuleAbove(lines []line, i int) bool {
	if i >= len(lines) {
		return false
	}
	l, top := lines[i], lines[i].Top-1.5*lines[i].size
	if i > 0 {
		top = max(top, lines[i-1].Bottom)
	}
	covered := 0.0
	for _, rule := range p.rules {
		if y := rule.centerY(); y > top && y < l.base-0.5*l.size && isHorizontal(rule) {
			covered += max(min(rule.Right, l.Right)-max(rule.Left, l.Left), 0)
		}
	}
	return covered > 0.8*l.Width()
}

// rowsOf groups a table's lines: by the order of drawing if that tells, else by rules if most rows have them,
// else by space if rows are padded, else by the first column.
func (p *page) rowsOf(lines []line, columns []span) [][]line {
	ruled, distances := make([]bool, len(lines)), make([]float64, len(lines))
	starts, leading := 0, math.Inf(1)
	for i := 1; i < len(lines); i++ {
		ruled[i], distances[i] = p.hasRuleAbove(lines, i), (lines[i].base-lines[i-1].base)/lines[i].size
		if lines[i].Left < columns[0].right && len(cellsOf(lines[i])) > 1 {
			starts++
		}
		if distances[i] > 0.9 {
			leading = min(leading, distances[i])
		}
	}
	isApart := func(distance float64) bool { return distance > min(leading, 1.4)+0.12 }
	rules, apart := count(ruled, func(r bool) bool { return r }), count(distances, isApart)

	drawnStarts, wraps := drawnRowStarts(lines, columns)
	isDrawnByCell := wraps && slices.Contains(drawnStarts, true)
	rows := [][]line{{lines[0]}}
	for i := 1; i < len(lines); i++ {
		l, row := lines[i], last(rows)
		var begins bool
		switch {
		case ruled[i], distances[i] > 0.9 && repeatsValues(row, l):
			begins = true
		case isDrawnByCell:
			begins = drawnStarts[i]
		case rules >= 2 && 2*rules >= starts:
		case apart > 0 && 2*apart >= starts:
			begins = isApart(distances[i])
		case distances[i] > 0.9:
			cells := len(cellsOf(l))
			opensFirstColumn := l.Left < columns[0].right && (cells > 1 || !l.startsInLowerCase())
			fillsRow := cells > 2 && cells >= len(columns)-1 && len(rows) > 1 && !l.startsInLowerCase()
			begins = opensFirstColumn || fillsRow
		}
		if begins {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(last(rows), l)
	}
	return rows
}

// drawnRowStarts returns at which lines the drawing has finished all above and goes back to the left.
// That only counts if cells that wrap show that the table is drawn cell by cell.
func drawnRowStarts(lines []line, columns []span) (starts []bool, wraps bool) {
	firstBelow := make([]word, len(lines))
	for i, l := range slices.Backward(lines) {
		if firstBelow[i] = slices.MinFunc(l.words, byOrder); i+1 < len(lines) && firstBelow[i+1].order < firstBelow[i].order {
			firstBelow[i] = firstBelow[i+1]
		}
	}
	starts = make([]bool, len(lines))
	lastAbove := lines[0].words[0]
	for i := 1; i < len(lines); i++ {
		if w := slices.MaxFunc(lines[i-1].words, byOrder); w.order > lastAbove.order {
			lastAbove = w
		}
		next := firstBelow[i]
		from, to := columnAt(columns, lastAbove.Left), columnAt(columns, next.Left)
		wraps = wraps || next.order < lastAbove.order
		starts[i] = next.order > lastAbove.order && (to < from || to == 0 && unicode.IsUpper(firstRune(next.text)))
	}
	return starts, wraps
}

// columnAt returns the last column that begins at or before x.
func columnAt(columns []span, x float64) int {
	return count(columns[1:], func(c span) bool { return c.left-0.5 <= x })
}

// repeatsValues reports whether the line has a number below one of the row's. Numbers do not wrap.
func repeatsValues(row []line, l line) bool {
	above := last(row).segments()
	return slices.ContainsFunc(l.segments(), func(c line) bool {
		return !strings.HasPrefix(c.words[0].text, "(") && isNumeric(c.text()) &&
			slices.ContainsFunc(above, func(a line) bool { return a.Left < c.Right && c.Left < a.Right && isNumeric(a.text()) })
	})
}

func isNumeric(text string) bool {
	return strings.ContainsFunc(text, unicode.IsDigit) && !hasLetter(text) && !strings.HasSuffix(text, ",")
}

// rowCells shares a row's words out among the columns.
func (p *page) rowCells(row []line, columns []span) []cell {
	words, reach := make([][]word, len(columns)), make([]int, len(columns))
	for _, l := range row {
		for _, segment := range l.segments() {
			x := columnAt(columns, segment.Left)
			if x+1 < len(columns) && segment.Left > columns[x].right {
				x++
			}
			for i, w := range segment.words {
				// Cells may stand as close as words do. One begins where a word is flush with its column.
				if next := columnAt(columns, w.Left); i > 0 && next > x && near(w.Left, columns[next].left, 0.5) {
					x = next
				}
				words[x], reach[x] = append(words[x], w), max(reach[x], columnAt(columns, w.Right-1))
			}
		}
	}
	var cells []cell
	for x := 0; x < len(columns); x += last(cells).columns {
		c := cell{lines: p.linesOf(words[x]), columns: 1, rows: 1}
		for x+c.columns <= reach[x] && len(words[x+c.columns]) == 0 {
			c.columns++
		}
		cells = append(cells, c)
	}
	return cells
}

// isPlausible tells a table from headings with their numbers, footnotes, formulas and the labels of a chart.
func (t *table) isPlausible(ruled bool) bool {
	full, filled, labels := 0, 0, 0
	for _, row := range t.rows {
		n := count(row, cell.isFilled)
		if filled += n; n > 1 {
			full++
		}
		if first := row[0].lines; n == 2 && len(first) == 1 {
			text := first[0].text()
			isSign := len(lettersOf(text)) == 0 && !isNumeric(text)
			if isSign || sectionNumber.MatchString(text+" x") || labelMarker.MatchString(text) {
				labels++
			}
		}
	}
	switch {
	case full < 2, !t.holdsData(), full < 3 && !hasLetter(rowText(slices.Concat(t.rows...))):
		return false
	case ruled:
		return true
	case 2*count(t.rows, isEquation) >= len(t.rows), 2*filled < len(t.rows)*t.columns || 4*t.alignedCells() < 3*filled:
		return false
	default:
		return (full > 2 || t.columns > 2 || isBoldRow(t.rows[0])) && (labels < full || isBoldRow(t.rows[0]) && !isBoldRow(t.rows[1]))
	}
}

func isEquation(row []cell) bool {
	isSign := func(w word) bool { return !w.Mono && (w.text == "=" || strings.ContainsAny(w.text, "≈≡∑∫∞")) }
	return slices.ContainsFunc(row, func(c cell) bool { return slices.ContainsFunc(wordsOf(c.lines), isSign) })
}

// alignedCells counts the cells that share an edge or their center with one in the rows nearby.
func (t *table) alignedCells() int {
	const nearby = 3
	aligned := 0
	for y, row := range t.rows {
		for _, c := range row {
			alignsWith := func(o cell) bool {
				if !o.isFilled() || &o.lines[0] == &c.lines[0] {
					return false
				}
				a, b := c.lines[0], o.lines[0]
				return near(a.Left, b.Left, 1) || near(a.Right, b.Right, 1) || near(a.centerX(), b.centerX(), 1) ||
					a.Left < b.Right && b.Left < a.Right && isNumeric(a.text()) && isNumeric(b.text())
			}
			if c.isFilled() && slices.ContainsFunc(slices.Concat(t.rows[max(y-nearby, 0):min(y+nearby+1, len(t.rows))]...), alignsWith) {
				aligned++
			}
		}
	}
	return aligned
}
