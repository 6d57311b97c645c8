package layout

import (
	"cmp"
	"slices"
)

const (
	// ruleSlack, in points, is how far apart rules may be and still meet.
	ruleSlack = 3.0
	// maxRules and maxGridCells bound the work on a drawing that is no table.
	maxRules, maxGridCells = 3000, 20_000
)

func isHorizontal(rule Box) bool { return rule.Width() > rule.Height() }

// joinRules makes one rule of the pieces that many producers draw, one for each cell. It also returns where horizontal ones met.
func joinRules(pieces []Box) (joined, joints []Box) {
	const shortestCell = 10 // points
	flip := func(b Box) Box { return Box{b.Top, b.Left, b.Bottom, b.Right} }
	for _, horizontal := range []bool{true, false} {
		var rules []Box
		for _, piece := range pieces {
			if horizontal && isHorizontal(piece) {
				rules = append(rules, piece)
			} else if !horizontal && !isHorizontal(piece) {
				rules = append(rules, flip(piece))
			}
		}
		slices.SortFunc(rules, func(a, b Box) int { return cmp.Compare(a.centerY(), b.centerY()) })
		for len(rules) > 0 {
			y := rules[0].centerY()
			level := rules[:count(rules[:min(len(rules), maxRules)], func(r Box) bool { return r.centerY()-y < 1 })]
			rules = rules[len(level):]
			slices.SortFunc(level, func(a, b Box) int { return cmp.Compare(a.Left, b.Left) })
			for i := 0; i < len(level); {
				rule := level[i]
				for i++; i < len(level) && level[i].Left < rule.Right+ruleSlack; i++ {
					if x := (rule.Right + level[i].Left) / 2; horizontal && near(x, rule.Right, ruleSlack/2) && min(rule.Width(), level[i].Width()) > shortestCell {
						joints = append(joints, Box{x, y, x, y})
					}
					rule = rule.Union(level[i])
				}
				if !horizontal {
					rule = flip(rule)
				}
				joined = append(joined, rule)
			}
		}
	}
	return joined, joints
}

// takeGrids replaces the words of each table that has rules or shades with one word that stands for it.
func (p *page) takeGrids() {
	edges := slices.Clone(p.rules)
	for _, s := range p.shades {
		edges = append(edges, Box{s.Left, s.Top, s.Right, s.Top}, Box{s.Left, s.Bottom, s.Right, s.Bottom})
	}
	p.rules, _ = joinRules(p.rules)
	edges, p.joints = joinRules(edges)
	if len(edges) > maxRules {
		p.rules, edges = nil, nil
	}
	if p.isTagged() {
		return
	}
	for rest := slices.Clone(edges); len(rest) > 0; {
		group := []Box{rest[0]}
		rest = rest[1:]
		for i := 0; i < len(group); i++ {
			rest = slices.DeleteFunc(rest, func(rule Box) bool {
				meets := rule.touches(group[i], ruleSlack)
				if meets {
					group = append(group, rule)
				}
				return meets
			})
		}
		p.takeGrid(newGrid(group))
	}
	for _, stack := range stacksOf(edges) {
		p.takeStack(stack)
	}
}

// grid is a set of rules that meet, and the places at which they cut their box.
type grid struct {
	Box
	rules  []Box
	xs, ys []float64
}

func newGrid(rules []Box) grid {
	g := grid{Box: rules[0], rules: rules}
	for _, rule := range rules {
		if g.Box = g.Union(rule); isHorizontal(rule) {
			g.ys = append(g.ys, rule.centerY())
		} else {
			g.xs = append(g.xs, rule.centerX())
		}
	}
	distinct := func(values []float64) []float64 {
		slices.Sort(values)
		return slices.CompactFunc(values, func(a, b float64) bool { return near(a, b, 1.5*ruleSlack) })
	}
	g.xs, g.ys = distinct(append(g.xs, g.Left, g.Right)), distinct(append(g.ys, g.Top, g.Bottom))
	return g
}

func (g grid) hasRuleAt(x, y float64, horizontal bool) bool {
	return slices.ContainsFunc(g.rules, func(rule Box) bool {
		return isHorizontal(rule) == horizontal && rule.touches(Box{x, y, x, y}, 1.5*ruleSlack)
	})
}

func (p *page) takeGrid(g grid) {
	if len(g.xs)*len(g.ys) > maxGridCells {
		return
	}
	g = p.withUnruledColumns(p.withRowsOutside(g))
	columns, rows := len(g.xs)-1, len(g.ys)-1
	if columns < 1 || rows < 1 || columns == 1 && !g.isLadder() || columns*rows > maxGridCells {
		return
	}
	isInside := func(w word) bool { return w.table == nil && g.holdsCenterOf(w.Box) }
	positions := make([][]word, columns*rows)
	var inside []word
	for _, w := range slices.Concat(p.words, p.turned) {
		if isInside(w) {
			at := slotOf(g.ys, w.centerY())*columns + slotOf(g.xs, min(w.centerX(), w.Left+w.Size))
			positions[at], inside = append(positions[at], w), append(inside, w)
		}
	}
	t := p.gridTable(g, positions)
	if t == nil {
		return
	}
	stand := slices.MinFunc(inside, byOrder)
	stand.Box, stand.base, stand.text, stand.table = g.Box, g.Top, "table", t
	p.words, p.turned = append(slices.DeleteFunc(p.words, isInside), stand), slices.DeleteFunc(p.turned, isInside)
}

// isLadder reports whether the grid has several rows in a frame.
func (g grid) isLadder() bool {
	const fewestRows = 4
	return len(g.ys) > fewestRows && g.hasRuleAt(g.Left, g.centerY(), false) && g.hasRuleAt(g.Right, g.centerY(), false)
}

// slotOf returns between which of the cuts a value lies.
func slotOf(cuts []float64, value float64) int {
	at, _ := slices.BinarySearch(cuts, value)
	return min(max(at-1, 0), len(cuts)-2)
}

// gridTable returns the table with the words at each position of the grid, or nil if the rules are a chart's or a frame's.
func (p *page) gridTable(g grid, positions [][]word) *table {
	columns, rows := len(g.xs)-1, len(g.ys)-1
	t := &table{columns: columns, headings: 1}
	taken := make([]bool, len(positions))
	cells, filled, shared := 0, 0, 0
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
			c.lines = p.linesOf(words)
			row = append(row, c)
		}
		n := count(row, cell.isFilled)
		cells, filled, shared = cells+len(row), filled+n, shared+min(max(n-1, 0), 1)
		if n == 0 && all(row, func(c cell) bool { return c.rows == 1 }) {
			t.skipRow()
		} else {
			t.rows = append(t.rows, p.splitRow(row, g.ys[y+1]-g.ys[y] > g.Height()/2)...)
		}
	}
	if isDiagram := len(positions) > 3*cells; isDiagram || len(t.rows) < 2 {
		return nil
	}
	isHeaded := all(t.rows[0], cell.isFilled) && len(t.rows[0]) == columns && count(t.rows, func(row []cell) bool { return len(row) > 0 && row[0].isFilled() }) > 2
	if columns == 1 && len(t.rows) == rows && all(t.rows, isShortText) {
		return t
	}
	if shared == 0 || filled < 3 || 4*filled < cells && !isHeaded {
		return nil
	}
	for _, c := range t.rows[0] {
		if c.rows < len(t.rows) && c.rows <= mostHeadingLines {
			t.headings = max(t.headings, c.rows)
		}
	}
	return t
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
			hasValues, tall = hasValues || all(c.lines, isValue), tall+1
		}
	}
	if tall == 0 || len(row) < 2 || tall < 2 && (len(columns) > 1 || !isBody) {
		return [][]cell{row}
	}
	lines := p.linesOf(words)
	// Cells that are drawn whole, one after the other, are one row.
	if starts, wraps := drawnRowStarts(lines, columns); !hasValues && (wraps && !slices.Contains(starts, true) || len(lines) < 4 && !isBody) {
		return [][]cell{row}
	}
	var rows [][]cell
	for _, part := range p.rowsOf(lines, columns) {
		cells, box := slices.Clone(row), boxAround(part)
		for x, c := range row {
			cells[x].lines = slices.DeleteFunc(slices.Clone(c.lines), func(l line) bool {
				return !box.touches(l.Box, 0) || !slices.ContainsFunc(wordsOf(part), func(w word) bool { return w.order == l.words[0].order })
			})
		}
		if !hasValues && !isBody && !all(cells, cell.isFilled) {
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
