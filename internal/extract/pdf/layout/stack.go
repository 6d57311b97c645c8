package layout

import (
	"slices"
	"unicode"
)

// Most tables have no rules between their columns. Horizontal ones of one width still show where such a table is, and often its rows.
// This file adds the vertical rules, so that the table is read as a grid.

// band is the text between two rules of a stack.
type band struct {
	Box
	lines []line
	// cells has the segments of each line.
	cells [][]line
	// floor is the rule below.
	floor Box
}

// stacksOf groups the horizontal rules by their ends, each group from top to bottom.
// A rule may stop short of the first columns, whose cells then span rows.
func stacksOf(rules []Box) (stacks [][]Box) {
	const narrowest = 60 // points
	for _, rule := range rules {
		if !isHorizontal(rule) || rule.Width() < narrowest {
			continue
		}
		at := slices.IndexFunc(stacks, func(s []Box) bool {
			return near(s[0].Right, rule.Right, ruleSlack) && rule.Left > s[0].Left-ruleSlack && rule.Left < s[0].centerX()
		})
		if at < 0 {
			stacks = append(stacks, []Box{rule})
		} else if rule.centerY()-last(stacks[at]).centerY() > 1.5*ruleSlack {
			stacks[at] = append(stacks[at], rule)
		}
	}
	return slices.DeleteFunc(stacks, func(s []Box) bool { return len(s) < 3 })
}

func (p *page) bandIn(box Box) band {
	var words []word
	for _, w := range p.words {
		if y := w.centerY(); box.Top < y && y <= box.Bottom && w.Right > box.Left && w.Left < box.Right {
			words = append(words, w)
		}
	}
	b := band{Box: box, lines: p.linesOf(words)}
	for _, l := range b.lines {
		b.cells = append(b.cells, cellsOf(l))
	}
	return b
}

func (b band) hasColumns() bool {
	return slices.ContainsFunc(b.cells, func(cells []line) bool { return len(cells) > 1 })
}

// liesBetweenTables reports whether the band has prose, a caption or a heading, given the height of most bands.
func (b band) liesBetweenTables(usualHeight float64) bool {
	for i, l := range b.lines {
		first := b.cells[i][0]
		isWide := first.Left < b.Left+0.15*b.Width() && first.Width() > 0.65*b.Width()
		if isWide && len(b.lines) > 1 && !b.hasColumns() || isWide && len(b.lines) > 3 && len(b.cells[i]) == 1 && b.isCrossedBy(first) ||
			l.table() != nil || l.hasLeader() || isCaption(l.text()) || l.Left < b.Left-l.size || l.Right > b.Right+l.size {
			return true
		}
	}
	return !b.hasColumns() && b.Height() > 1.4*usualHeight && (len(b.lines) == 0 || b.Height() > 3*b.lines[0].size*float64(len(b.lines)))
}

// isCrossedBy reports whether a segment reaches into the second cell of some line.
func (b band) isCrossedBy(segment line) bool {
	return slices.ContainsFunc(b.cells, func(cells []line) bool { return len(cells) > 1 && cells[1].Left < segment.Right })
}

// crossesAt reports whether text runs over a place.
func (b band) crossesAt(x float64) bool {
	return slices.ContainsFunc(b.lines, func(l line) bool {
		for i, w := range l.words {
			if before := l.words[max(i-1, 0)]; w.Right > x+1 && (w.Left < x-1 || before.Left < x-1 && w.Left-before.Right < 0.4*w.Size) {
				return true
			}
		}
		return false
	})
}

// takeStack takes the tables among a stack's bands.
func (p *page) takeStack(stack []Box) {
	var bands []band
	var heights []float64
	for i, rule := range stack[1:] {
		b := p.bandIn(Box{stack[0].Left, stack[i].centerY(), rule.Right, rule.centerY()})
		b.floor = rule
		bands, heights = append(bands, b), append(heights, b.Height())
	}
	usualHeight := quantile(heights, 0.4)
	for len(bands) > 0 {
		n := slices.IndexFunc(bands, func(b band) bool { return b.liesBetweenTables(usualHeight) })
		if n < 0 {
			n = len(bands)
		}
		if rules := p.rulesFor(bands[:n]); rules != nil {
			p.takeGrid(newGrid(rules))
		}
		bands = bands[min(n+1, len(bands)):]
	}
}

// rulesFor returns the grid of bands that are a table's, or nil. One whose heading spans columns is left to alignedTable.
func (p *page) rulesFor(bands []band) []Box {
	if len(bands) < 2 {
		return nil
	}
	cuts := p.jointsOf(bands)
	if cuts == nil {
		cuts = gapsOf(bands)
	}
	if cuts == nil {
		return nil
	}
	rules := []Box{{bands[0].Left, bands[0].Top, bands[0].Right, bands[0].Top}}
	for _, b := range bands {
		rules = append(rules, b.floor)
		for _, x := range cuts {
			if !b.crossesAt(x) {
				rules = append(rules, Box{x, b.Top, x, b.Bottom})
			} else if len(b.lines) > 1 && b.hasColumns() {
				return nil
			}
		}
	}
	return rules
}

// jointsOf returns where the pieces of most of the bands' rules meet. Many producers draw one for each cell.
func (p *page) jointsOf(bands []band) (cuts []float64) {
	var xs []float64
	for _, joint := range p.joints {
		isEdge := func(b band) bool { return near(joint.Top, b.Top, ruleSlack) || near(joint.Top, b.Bottom, ruleSlack) }
		if joint.Left > bands[0].Left && joint.Left < bands[0].Right && slices.ContainsFunc(bands, isEdge) {
			xs = append(xs, joint.Left)
		}
	}
	slices.Sort(xs)
	for len(xs) > 0 {
		n := count(xs, func(x float64) bool { return x-xs[0] < ruleSlack })
		if 2*n > len(bands) {
			cuts = append(cuts, xs[n/2])
		}
		xs = xs[n:]
	}
	return cuts
}

// gapsOf returns the places between the columns of text, if the bands are single rows, or the table is one to be filled in.
func gapsOf(bands []band) (cuts []float64) {
	const mostLines = 12
	var lines []line
	for _, b := range bands {
		lines = append(lines, b.lines...)
	}
	full := count(bands, band.hasColumns)
	isBlank := full == 1 && bands[0].hasColumns() && len(bands[0].lines) <= mostHeadingLines && len(lines) > len(bands[0].lines)+1
	if !isBlank && (full < 3 || slices.ContainsFunc(bands, func(b band) bool { return len(b.lines) > mostLines })) {
		return nil
	}
	cuts = gapsBetween(columnsOf(lines))
	if isBlank && slices.ContainsFunc(cuts, bands[1].crossesAt) {
		return nil
	}
	return cuts
}

func gapsBetween(columns []span) (cuts []float64) {
	for i := 1; i < len(columns); i++ {
		cuts = append(cuts, (columns[i-1].right+columns[i].left)/2)
	}
	return cuts
}

// withUnruledColumns adds rules to a grid where most lines of one column have a gap. A currency sign may stand apart from its amount.
func (p *page) withUnruledColumns(g grid) grid {
	rules := g.rules
	for i := 1; i < len(g.xs) && len(g.xs) > 2; i++ {
		column := p.bandIn(Box{g.xs[i-1], g.Top, g.xs[i], g.Bottom})
		parted := count(column.cells, func(cells []line) bool {
			isInside := cells[0].Left > column.Left && last(cells).Right < column.Right
			return len(cells) > 1 && isInside && !unicode.Is(unicode.Sc, lastRune(cells[0].text()))
		})
		if parted < 3 || 3*parted < 2*len(column.lines) {
			continue
		}
		cuts := gapsBetween(columnsOf(column.lines))
		for y := 1; y < len(g.ys); y++ {
			row := p.bandIn(Box{column.Left, g.ys[y-1], column.Right, g.ys[y]})
			for _, x := range slices.DeleteFunc(slices.Clone(cuts), row.crossesAt) {
				rules = append(rules, Box{x, row.Top, x, row.Bottom})
			}
		}
	}
	return newGrid(rules)
}

// withRowsOutside adds, to a grid with no frame, the lines above and below it that keep to its columns.
func (p *page) withRowsOutside(g grid) grid {
	if len(g.xs) < 3 || len(g.ys) < 3 || g.hasRuleAt(g.Left, g.centerY(), false) {
		return g
	}
	const reach = 150 // points
	rules := g.rules
	above, below := p.bandIn(Box{g.Left, g.Top - reach, g.Right, g.Top}), p.bandIn(Box{g.Left, g.Bottom, g.Right, g.Bottom + reach})
	slices.Reverse(above.lines)
	for side, edge := range []float64{g.Top, g.Bottom} {
		if outer := g.reachOf([]band{above, below}[side].lines, edge); outer != edge {
			rules = append(rules, Box{g.Left, edge, g.Right, edge})
			for _, x := range g.xs[1 : len(g.xs)-1] {
				rules = append(rules, Box{x, min(edge, outer), x, max(edge, outer)})
			}
		}
	}
	return newGrid(rules)
}

// reachOf returns how far from an edge of the grid the lines, which lead away from it, are more of its rows.
func (g grid) reachOf(lines []line, edge float64) float64 {
	outer, before, isRow := edge, Box{Top: edge, Bottom: edge}, false
	for i, l := range lines {
		space := max(l.Top-before.Bottom, before.Top-l.Bottom) / l.size
		firstSlot, lastSlot := slotOf(g.xs, l.Left+1), slotOf(g.xs, l.Right-1)
		crosses := slices.ContainsFunc(g.xs, band{lines: lines[i : i+1]}.crossesAt)
		if crosses || l.table() != nil || isCaption(l.text()) || space > rowGap || isRow && space > 0.6 && lastSlot == 0 {
			break
		}
		before, isRow = l.Box, isRow || lastSlot > firstSlot && len(cellsOf(l)) > 1
		switch {
		case isRow && l.centerY() < edge:
			outer = l.Top
		case isRow:
			outer = l.Bottom
		}
	}
	return outer
}
