package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const (
	// wordGap, in ems, is the narrowest gap that is a space.
	wordGap = 0.15
	// cellGap, in ems, is the narrowest gap between the columns of a page or a table.
	cellGap = 0.7
)

// line is the words on one baseline, with their superscripts and subscripts, from left to right.
type line struct {
	Box
	words []word
	// base and size are those of most of the text.
	base, size float64
	page       *page
}

// linesOf returns the lines from top to bottom, whatever the order in which their words were drawn.
func (p *page) linesOf(words []word) []line {
	words = slices.Clone(words)
	slices.SortFunc(words, func(a, b word) int { return cmp.Or(cmp.Compare(a.base, b.base), cmp.Compare(a.order, b.order)) })
	var lines []line
	for from, start := 0, 0; from < len(words); {
		to := from + 1
		for to < len(words) && words[to].base-words[from].base < 0.2*words[from].Size && words[to].table == nil && words[from].table == nil {
			to++
		}
		next := p.newLine(words[from:to])
		if len(lines) > 0 && last(lines).absorbs(next) {
			lines[len(lines)-1] = p.newLine(words[start:to])
		} else {
			lines, start = append(lines, next), from
		}
		from = to
	}
	for _, l := range lines {
		l.markSpaces()
	}
	return lines
}

func (p *page) newLine(words []word) line {
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(a.Left, b.Left) })
	return p.drawnLine(words)
}

// drawnLine returns a line of the words in the order given.
func (p *page) drawnLine(words []word) line {
	l := line{Box: words[0].Box, words: words[:len(words):len(words)], page: p}
	// The size that leads the vote, letter by letter, wins if it has the majority. The larger wins a tie.
	votes := 0
	for _, w := range words {
		l.Box = l.Union(w.Box)
		if weight := len(w.text); w.Size == l.size {
			votes += weight
		} else if votes -= weight; votes < 0 || votes == 0 && w.Size > l.size {
			l.base, l.size, votes = w.base, w.Size, -votes
		}
	}
	return l
}

// absorbs reports whether the line below is so close that one of the two holds the other's superscripts or subscripts.
func (l line) absorbs(below line) bool {
	reach := 0.3
	if l.size != below.size {
		reach = 0.55
	}
	if below.base-l.base > reach*max(l.size, below.size) || l.table() != nil || below.table() != nil {
		return false
	}
	// Smaller text that lies over or under words is a line of its own.
	for i, j := 0, 0; i < len(l.words) && j < len(below.words); {
		a, b := l.words[i], below.words[j]
		if min(a.Right, b.Right)-max(a.Left, b.Left) > max(a.Size, b.Size) {
			return false
		}
		if a.Right < b.Right {
			i++
		} else {
			j++
		}
	}
	return true
}

func (l line) table() *table { return l.words[0].table }

// markSpaces decides before which words a space stands.
func (l line) markSpaces() {
	for i := len(l.words) - 1; i > 0; i-- {
		before, w := l.words[i-1], &l.words[i]
		gap := (w.Left - before.Right) / max(w.Size, before.Size)
		switch a, b := lastRune(before.text), firstRune(w.text); {
		case isUnspaced(a) && isUnspaced(b):
			w.spaced = gap > 3*wordGap || gap > wordGap && w.spaced
		case isRightToLeft(a) != isRightToLeft(b) && unicode.IsLetter(a) && unicode.IsLetter(b) && len(w.text) > 2 && len(before.text) > 2:
			w.spaced = true // only a prefix of one letter joins a foreign word
		default:
			w.spaced = gap > wordGap || gap < -0.5 && len(w.text) > 2 && len(before.text) > 2 || w.spaced && w.order == before.order+1
		}
	}
}

// segments cuts the line wherever a gap could lie between columns.
func (l line) segments() []line {
	var segments []line
	from, right := 0, 0.0
	for i, w := range l.words {
		if right = max(right, w.Right); i+1 == len(l.words) || l.words[i+1].Left-right >= gapBetween(w, l.words[i+1]) {
			segments, from = append(segments, l.page.drawnLine(l.words[from:i+1])), i+1
		}
	}
	return segments
}

// gapBetween returns how far apart two words must be to stand in different columns. Words drawn in a row need more.
func gapBetween(a, b word) float64 {
	switch smaller := min(a.Size, b.Size); {
	case a.order-b.order > 2 || b.order-a.order > 2:
		return cellGap * smaller
	case a.Mono || b.Mono:
		return 1.3 * cellGap * max(a.Size, b.Size)
	default:
		return cellGap * min(max(a.Size, b.Size), 1.5*smaller)
	}
}

// reading returns the words in reading order.
func (l line) reading() []word { return inReadingOrder(l.words, l.page.mirrored) }

func (l line) text() string {
	var text strings.Builder
	for i, w := range l.reading() {
		if i > 0 && w.spaced {
			text.WriteByte(' ')
		}
		text.WriteString(w.text)
	}
	return text.String()
}

// share returns the part of the line's text, from 0 to 1, whose words pass the test.
func (l line) share(test func(word) bool) float64 {
	passed, total := 0, 0
	for _, w := range l.words {
		if total += len(w.text); test(w) {
			passed += len(w.text)
		}
	}
	return float64(passed) / float64(max(total, 1))
}

func (l line) isMono() bool {
	suitsCode := func(w word) bool { return w.Mono || firstRune(w.text) > unicode.MaxLatin1 && w.class() != rightToLeft }
	return l.words[0].Mono && all(l.words, suitsCode) && l.share(func(w word) bool { return w.Mono }) > 0.3
}

// isBold allows for code, numbers and signs in another weight.
func (l line) isBold() bool {
	return slices.ContainsFunc(l.words, func(w word) bool { return w.Bold }) &&
		all(l.words, func(w word) bool {
			return w.Bold || w.Mono || w.Size < 0.8*l.size || !hasLetter(w.text) || isUnspaced(firstRune(w.text))
		})
}

// hasLeader recognises an entry in a table of contents.
func (l line) hasLeader() bool {
	return slices.ContainsFunc(l.words, func(w word) bool { return w.Width() > 2*w.Size && w.text == leader }) ||
		last(l.words).Width() > 10*l.size && strings.Contains(last(l.words).text, leader)
}

func (l line) startsInLowerCase() bool { return unicode.IsLower(firstRune(l.words[0].text)) }

// endsSentence looks past footnote marks, closing quotes and brackets.
func (l line) endsSentence() bool {
	for _, w := range slices.Backward(l.words) {
		if text := strings.TrimRight(w.text, `"'”’»)]」』）`); text != "" && w.Size > 0.8*l.size {
			return strings.ContainsRune(".!?:。！？：؟।", lastRune(text))
		}
	}
	return false
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// lettersOf returns the form in which texts are compared: their letters, in lower case.
func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func wordsOf(lines []line) []word {
	var words []word
	for _, l := range lines {
		words = append(words, l.words...)
	}
	return words
}

func boxAround(lines []line) Box {
	box := lines[0].Box
	for _, l := range lines {
		box = box.Union(l.Box)
	}
	return box
}
