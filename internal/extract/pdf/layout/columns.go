package layout

import (
	"cmp"
	"math"
	"slices"
	"unicode"
)

const (
	maxCuts = 24
	// maxGutters is how many of a region's tallest gutters are examined.
	maxGutters = 40
	// narrowestColumn, in ems, tells a column from bullets and numbers. narrowestProse tells it from most cells.
	narrowestColumn, narrowestProse = 5, 9
)

// gutter is a vertical strip that the lines from, up to but not including to, leave empty. It ends at x.
type gutter struct {
	x        float64
	from, to int
}

// flows cuts a region at its gutters into parts that are each read from top to bottom, and returns them in reading order.
func (p *page) flows(words []word, depth int) [][]line {
	lines := p.linesOf(words)
	if len(lines) == 0 {
		return nil
	}
	parts := p.cutOverfullColumns(words)
	if parts == nil {
		for _, part := range cutColumns(lines) {
			parts = append(parts, wordsOf(part))
		}
	}
	if parts == nil || depth == maxCuts {
		return [][]line{lines}
	}
	var flows [][]line
	for _, part := range parts {
		flows = append(flows, p.flows(part, depth+1)...)
	}
	return flows
}

// cutOverfullColumns cuts where the drawing leaps from the foot of a column to the head of the next,
// if a long line or a wide table leaves no gutter between them. Otherwise it returns nil.
func (p *page) cutOverfullColumns(words []word) [][]word {
	const shortestLeap = 12 // ems
	words = slices.Clone(words)
	slices.SortFunc(words, byOrder)
	for at, leaps := 1, 0; at < len(words) && leaps < maxCuts; at++ {
		foot, head := words[at-1], words[at]
		if foot.base-head.base < shortestLeap*head.Size || head.Left < foot.Left {
			continue
		}
		leaps++
		beside := func(words []word) []word {
			return slices.DeleteFunc(slices.Clone(words), func(w word) bool { return w.base < head.Top || w.base > foot.Bottom })
		}
		left, right := beside(words[:at]), beside(words[at:])
		edges := make([]float64, len(right))
		for i, w := range right {
			edges[i] = w.Left
		}
		edge := quantile(edges, 0.02)
		overfull := count(left, func(w word) bool { return w.Right > edge-cellGap*w.Size/2 })
		if overfull > 0 && 4*overfull < len(left) && min(len(left), len(right)) > 5*shortestLeap {
			return [][]word{words[:at], words[at:]}
		}
	}
	return nil
}

// cutColumns returns what lies above, left of, right of and below the tallest gutter between columns of text, or nil.
func cutColumns(lines []line) [][]line {
	rows := make([][]line, len(lines))
	for i, l := range lines {
		rows[i] = l.segments()
	}
	gutters := guttersOf(rows)
	for _, g := range gutters {
		if !g.sides(rows).areColumns() {
			continue
		}
		g = g.leftmost(gutters, rows)
		if at := g.sectionBreak(lines, rows); at > 0 {
			return [][]line{lines[:at], lines[at:]}
		}
		s := g.sides(rows)
		return [][]line{lines[:g.from], s.left, s.right, lines[g.to:]}
	}
	return nil
}

// leftmost returns the first gutter of the set of columns that g belongs to.
// g may be taller only because the text above or below ends short of it.
func (g gutter) leftmost(gutters []gutter, rows [][]line) gutter {
	for _, o := range gutters {
		isBeside := o.x < g.x && o.from >= g.from && o.to <= g.to
		shortened := gutter{g.x, o.from, o.to}
		if isBeside && shortened.sides(rows).rightRows == g.sides(rows).rightRows && o.sides(rows).areColumns() {
			g = o
		}
	}
	return g
}

// guttersOf returns the strips left of where segments begin, the tallest first.
func guttersOf(rows [][]line) []gutter {
	edges := map[float64]float64{} // the smallest size of the text that begins at each place
	for _, row := range rows {
		for _, segment := range row {
			x := math.Floor(segment.Left)
			edges[x] = min(cmp.Or(edges[x], segment.size), segment.size)
		}
	}
	var gutters []gutter
	for x, size := range edges {
		from, begins, hasLeft := 0, false, false
		for i := 0; i <= len(rows); i++ {
			if i < len(rows) {
				next, _ := slices.BinarySearchFunc(rows[i], x, func(s line, x float64) int { return cmp.Compare(s.Left, x) })
				if next == 0 || rows[i][next-1].Right < x-cellGap*size/2 {
					begins, hasLeft = begins || next < len(rows[i]) && rows[i][next].Left < x+1, hasLeft || next > 0
					continue
				}
			}
			if begins && hasLeft && i-from > 1 {
				gutters = append(gutters, gutter{x, from, i})
			}
			from, begins, hasLeft = i+1, false, false
		}
	}
	slices.SortFunc(gutters, func(a, b gutter) int {
		return cmp.Or(cmp.Compare(b.to-b.from, a.to-a.from), cmp.Compare(a.x, b.x), cmp.Compare(a.from, b.from))
	})
	return gutters[:min(len(gutters), maxGutters)]
}

// sides holds the segments on either side of a gutter.
type sides struct {
	x           float64
	left, right []line
	// leftRows and rightRows count the lines with text on that side, and level those with one baseline across the gutter.
	leftRows, rightRows, level int
}

func (g gutter) sides(rows [][]line) sides {
	s := sides{x: g.x}
	for _, row := range rows[g.from:g.to] {
		at := count(row, func(segment line) bool { return segment.Left < g.x })
		s.left, s.right = append(s.left, row[:at]...), append(s.right, row[at:]...)
		s.leftRows, s.rightRows = s.leftRows+min(at, 1), s.rightRows+min(len(row)-at, 1)
		if at > 0 && at < len(row) && near(row[at-1].base, row[at].base, 0.5) {
			s.level++
		}
	}
	return s
}

// areColumns tells columns of text from those of a table or a list. A table is nearly always drawn row by row,
// so sides that are drawn one after the other are columns. Others must both look like running text.
func (s sides) areColumns() bool {
	if len(s.left) == 0 || len(s.right) == 0 {
		return false
	}
	left, right := boxAround(s.left), boxAround(s.right)
	if left.Bottom <= right.Top || right.Bottom <= left.Top {
		return false
	}
	fewer := min(s.leftRows, s.rightRows)
	switches, levelStarts := s.drawing()
	isNarrow := left.Width() < narrowestColumn*s.left[0].size || right.Width() < narrowestColumn*s.right[0].size
	switch {
	case isNarrow:
		return switches == 1 && 2*s.level < fewer
	case switches == 1:
		return fewer > 1 || s.level == 0
	case s.rulesAcross(left, right) > 1:
		return false
	case switches > 6 && 3*levelStarts > switches && 10*switches < 16*max(s.leftRows, s.rightRows):
		return false // many cells, whose lines need not be level
	case fewer >= 4*switches, fewer >= 3 && 2*s.level < fewer && !near(usualSize(s.left)/usualSize(s.right), 1, 0.1): // a note in the margin
		return true
	case 4*levelStarts > switches && 10*switches < 16*s.level: // drawn cell by cell
		return false
	default:
		return fewer >= 3 && isProse(s.left) && isProse(s.right)
	}
}

// drawing counts how often the drawing crosses the gutter, and how often it then starts on the right where it had started on the left.
func (s sides) drawing() (switches, levelStarts int) {
	segments := slices.Concat(s.left, s.right)
	slices.SortFunc(segments, func(a, b line) int { return byOrder(a.words[0], b.words[0]) })
	start := segments[0]
	for _, segment := range segments[1:] {
		if segment.Left < s.x == (start.Left < s.x) {
			continue
		}
		if switches++; start.Left < s.x && near(segment.base, start.base, 0.7*start.size) {
			levelStarts++
		}
		start = segment
	}
	return switches, levelStarts
}

// rulesAcross counts the rules that cross the gutter beside the text of both sides, as those between a table's rows do.
func (s sides) rulesAcross(left, right Box) int {
	return count(s.left[0].page.rules, func(rule Box) bool {
		crosses := rule.Left < left.centerX() && rule.Right > right.centerX()
		return crosses && rule.Top > max(left.Top, right.Top) && rule.Bottom < min(left.Bottom, right.Bottom)
	})
}

func usualSize(lines []line) float64 {
	var sizes tally[float64]
	for _, l := range lines {
		sizes.add(l.size, len(l.words))
	}
	return sizes.top
}

// isProse reports whether most segments fill one width, as the lines of paragraphs do.
func isProse(segments []line) bool {
	widths := make([]float64, len(segments))
	for i, s := range segments {
		widths[i] = s.Width() / s.size
	}
	width := quantile(widths, 0.8)
	isFull := func(s line) bool { return s.Width()/s.size > 0.75*width && !s.isMono() }
	full, ends := count(segments, isFull), count(segments, func(s line) bool { return !isFull(s) && (s.endsSentence() || s.isBold()) })
	runOn := count(segments, func(s line) bool { r := firstRune(s.words[0].text); return unicode.IsLetter(r) && !unicode.IsUpper(r) })
	n := len(segments)
	if n < 8 && last(segments).base-segments[0].base > 1.5*float64(n-1)*segments[0].size { // a few padded rows
		return false
	}
	return 2*full > n && 10*(full+ends) >= 8*n && (width >= narrowestProse && 3*runOn >= n || width >= 1.3*narrowestProse && 10*full >= 9*n)
}

// sectionBreak returns the line at which, below a space across both columns, another section begins, or 0.
// The gutter may run on through a short heading, or through a second pair of columns.
func (g gutter) sectionBreak(lines []line, rows [][]line) int {
	drawnBelow := make([]int32, len(lines)+1) // the first word drawn from each line down
	drawnBelow[g.to] = math.MaxInt32
	for i := g.to - 1; i >= g.from; i-- {
		drawnBelow[i] = min(drawnBelow[i+1], slices.MinFunc(lines[i].words, byOrder).order)
	}
	switches, _ := g.sides(rows).drawing()
	drawnAbove, bottom, sideBySide := int32(0), 0.0, 2*switches < g.to-g.from
	for at := g.from + 1; at < g.to; at++ {
		drawnAbove, bottom = max(drawnAbove, slices.MaxFunc(lines[at-1].words, byOrder).order), max(bottom, lines[at-1].Bottom)
		space := lines[at].Top - bottom
		if space < 0.8*lines[at-1].size {
			continue
		}
		above, below := gutter{g.x, g.from, at}.sides(rows), gutter{g.x, at, g.to}.sides(rows)
		leadsOn := below.rightRows == 0 && below.leftRows <= 2 && g.to < len(lines) && lines[g.to].Top-lines[g.to-1].Bottom < space
		if above.rightRows > 0 && above.leftRows > 0 && (sideBySide && drawnAbove < drawnBelow[at] || leadsOn) {
			return at
		}
	}
	return 0
}

func byOrder(a, b word) int { return cmp.Compare(a.order, b.order) }
