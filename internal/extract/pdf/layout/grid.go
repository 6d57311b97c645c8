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
					x := (rule.Right + level[i].Left) / 2
					if horizontal && near(x, rule.Right, ruleSlack/2) && min(rule.Width(), level[i].Width()) > shortestCell {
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
