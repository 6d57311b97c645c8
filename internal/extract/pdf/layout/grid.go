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

// joinRules makes one rule of the pieces that many producers draw, one for each cell.
func joinRules(pieces []Box) []Box {
	flip := func(b Box) Box { return Box{b.Top, b.Left, b.Bottom, b.Right} }
	var joined []Box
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
				for i++; i < len(level) && level[i].Left < rule.Right+ruleSlack/2; i++ {
					rule = rule.Union(level[i])
				}
				if !horizontal {
					rule = flip(rule)
				}
				joined = append(joined, rule)
			}
		}
	}
	return joined
}

// takeGrids replaces the words of each table that has rules in both directions with one word that stands for it.
func (p *page) takeGrids() {
	if p.rules = joinRules(p.rules); len(p.rules) > maxRules {
		p.rules = nil
	}
	if p.isTagged() {
		return
	}
	for rest := slices.Clone(p.rules); len(rest) > 0; {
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
	columns, rows := len(g.xs)-1, len(g.ys)-1
	if columns < 2 || rows < 1 || columns*rows > maxGridCells {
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
			c := g.spanFrom(x, y, taken)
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
		t.rows = append(t.rows, splitRow(row)...)
	}
	if len(t.rows) < 2 || shared == 0 || filled < 3 || 4*filled < cells {
		return nil
	}
	for _, c := range t.rows[0] {
		if c.rows < len(t.rows) && c.rows <= mostHeadingLines {
			t.headings = max(t.headings, c.rows)
		}
	}
	return t
}

// spanFrom returns the cell that begins at a position, and reaches as far as no rule stops it.
func (g grid) spanFrom(x, y int, taken []bool) cell {
	c, columns := cell{columns: 1, rows: 1}, len(g.xs)-1
	middleX, middleY := (g.xs[x]+g.xs[x+1])/2, (g.ys[y]+g.ys[y+1])/2
	for x+c.columns < columns && !taken[y*columns+x+c.columns] && !g.hasRuleAt(g.xs[x+c.columns], middleY, false) {
		c.columns++
	}
	for y+c.rows < len(g.ys)-1 && !g.hasRuleAt(middleX, g.ys[y+c.rows], true) {
		c.rows++
	}
	return c
}

// splitRow cuts what lies between two horizontal rules into rows, if its lines are level and were not wrapped.
func splitRow(row []cell) [][]cell {
	height := 0
	for _, c := range row {
		height = max(height, len(c.lines))
	}
	var stacks []cell
	for _, c := range row {
		if len(c.lines) == height && c.rows == 1 {
			stacks = append(stacks, c)
		} else if len(c.lines) > 1 {
			return [][]cell{row}
		}
	}
	isValues := func(c cell) bool { return all(c.lines, func(l line) bool { return isNumeric(l.text()) }) }
	isItems := func(c cell) bool { return !slices.ContainsFunc(c.lines, line.startsInLowerCase) }
	if height < 2 || len(stacks) < 2 || !all(row, func(c cell) bool { return c.rows == 1 }) ||
		!slices.ContainsFunc(stacks, isValues) && (height < 4 || len(stacks) < len(row) || !slices.ContainsFunc(stacks, isItems)) {
		return [][]cell{row}
	}
	rows := make([][]cell, height)
	for y := range rows {
		rows[y] = slices.Clone(row)
		for x, c := range row {
			if len(c.lines) == height {
				rows[y][x].lines = c.lines[y : y+1]
			}
		}
	}
	return rows
}
