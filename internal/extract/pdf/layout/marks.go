package layout

import (
	"cmp"
	"slices"
	"strconv"
	"unicode"
)

// strikes finds the rules that strike text out.
type strikes struct {
	// rules are horizontal, from top to bottom, and covered has the width of the glyphs that each runs through.
	rules   []Box
	covered []float64
}

func newStrikes(rules []Box, glyphs []Glyph, f frame) strikes {
	s := strikes{rules: slices.DeleteFunc(slices.Clone(rules), func(rule Box) bool { return !isHorizontal(rule) })}
	if len(s.rules) == 0 || len(s.rules) > maxRules {
		return strikes{}
	}
	slices.SortFunc(s.rules, func(a, b Box) int { return cmp.Compare(a.centerY(), b.centerY()) })
	s.covered = make([]float64, len(s.rules))
	for _, g := range glyphs {
		if g.Run != nil && f.directionOf(g) == f.main {
			box := f.place(g.Box)
			if at := s.through(box, f.baseline(g), g.Run.Font.Size); at >= 0 {
				s.covered[at] += box.Width()
			}
		}
	}
	return s
}

// through returns the index of a rule that runs through the small letters of a glyph's line, or -1.
func (s strikes) through(glyph Box, base, size float64) int {
	at, _ := slices.BinarySearchFunc(s.rules, base-0.48*size, func(rule Box, y float64) int { return cmp.Compare(rule.centerY(), y) })
	for ; at < len(s.rules) && s.rules[at].centerY() < base-0.15*size; at++ {
		if rule := s.rules[at]; rule.Left < glyph.centerX() && glyph.centerX() < rule.Right && rule.Height() < 0.25*size {
			return at
		}
	}
	return -1
}

// isStrike tells a rule that is as long as the text from a line of a chart or a table that passes behind some.
func (s strikes) isStrike(at int) bool { return at >= 0 && s.covered[at] > 0.65*s.rules[at].Width() }

// dropLineNumbers removes the numbers that count the lines of a bill or a manuscript.
// The pages on which they are sure to be that tell where they stand on the others.
func dropLineNumbers(pages []*page) {
	const fewest = 3
	var edges []float64
	columns := make([][2][]word, len(pages))
	for i, p := range pages {
		columns[i] = p.marginCounts()
		for _, column := range columns[i] {
			if len(column) >= fewest && countsLines(column, p.linesOf(without(p.words, column))) {
				edges = slices.Compact(append(edges, column[0].Right))
			}
		}
	}
	for i, p := range pages {
		for _, column := range columns[i] {
			if len(column) > 0 && slices.ContainsFunc(edges, func(edge float64) bool { return near(edge, column[0].Right, 1) }) {
				p.words = without(p.words, column)
			}
		}
	}
}

func without(words, dropped []word) []word {
	return slices.DeleteFunc(slices.Clone(words), func(w word) bool {
		return slices.ContainsFunc(dropped, func(o word) bool { return o.order == w.order })
	})
}

// marginCounts returns the rising numbers that stand left of all other text, and those right of it.
func (p *page) marginCounts() (columns [2][]word) {
	var numbers []word
	text := Box{Left: p.Right}
	for _, w := range p.words {
		if len(w.text) <= 4 && unicode.IsDigit(firstRune(w.text)) && isWholeNumber(w.text) {
			numbers = append(numbers, w)
		} else if w.base > p.Height()/10 && w.base < p.Height()*9/10 {
			text.Left, text.Right = min(text.Left, w.Left), max(text.Right, w.Right)
		}
	}
	for side, margin := range []span{{p.Left, text.Left}, {text.Right, p.Right}} {
		column := slices.DeleteFunc(slices.Clone(numbers), func(w word) bool {
			return w.Left < margin.left+w.Size/2 || w.Right > margin.right-w.Size/2
		})
		columns[side] = longestCount(column)
	}
	return columns
}

func isWholeNumber(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

func valueOf(w word) int {
	n, _ := strconv.Atoi(w.text)
	return n
}

// longestCount returns the most numbers that rise down the page in steps of 1, 5 or 10.
func longestCount(numbers []word) (longest []word) {
	slices.SortFunc(numbers, func(a, b word) int { return cmp.Compare(a.base, b.base) })
	from := 0
	for i := range numbers {
		if i > 0 && !slices.Contains([]int{1, 4, 5, 10}, valueOf(numbers[i])-valueOf(numbers[i-1])) { // 1 may come before 5
			from = i
		}
		if i+1-from > len(longest) {
			longest = numbers[from : i+1]
		}
	}
	return longest
}

// countsLines tells line numbers from those of rows, items and paragraphs: they keep pace with the lines, and sentences run on past them.
func countsLines(numbers []word, lines []line) bool {
	const shortestLine = 15 // ems
	lines = slices.DeleteFunc(lines, func(l line) bool { return l.Bottom < numbers[0].Top || l.Top > last(numbers).Bottom })
	runsOn := count(lines, func(l line) bool {
		isNumbered := slices.ContainsFunc(numbers, func(w word) bool { return near(w.base, l.base, 0.6*l.size) })
		goesOn := l.startsInLowerCase() || isUnspaced(firstRune(l.words[0].text)) && !l.endsSentence()
		return isNumbered && goesOn && l.segments()[0].Width() > shortestLine*l.size
	})
	counted := valueOf(last(numbers)) - valueOf(numbers[0]) + 1
	return len(lines) <= 2*counted && runsOn > 0 && 5*runsOn >= min(len(numbers), len(lines))
}
