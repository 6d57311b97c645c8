package layout

import (
	"slices"
	"strings"
	"unicode"
)

// bidiClass is how a character behaves in a line that mixes directions.
type bidiClass int

const (
	neutral bidiClass = iota
	digit
	leftToRight
	rightToLeft
)

func classOf(r rune) bidiClass {
	switch {
	case isRightToLeft(r):
		return rightToLeft
	case unicode.IsDigit(r):
		return digit
	case unicode.IsLetter(r):
		return leftToRight
	default:
		return neutral
	}
}

func (w word) class() bidiClass { return classOf(firstRune(w.text)) }

// orderRightToLeft puts the glyphs of an Arabic or Hebrew word in reading order.
func orderRightToLeft(glyphs []Glyph, mirrored bool) {
	if first, final := glyphs[0], last(glyphs); first.Box != final.Box && first.centerX() > final.centerX() == mirrored {
		slices.Reverse(glyphs)
		return
	}
	// When PDFium reverses a word, it also reverses the letters of a ligature, which share one box.
	for from := 0; from < len(glyphs); {
		to := from + 1
		for to < len(glyphs) && glyphs[to].Box == glyphs[from].Box {
			to++
		}
		slices.Reverse(glyphs[from:to])
		from = to
	}
}

// inReadingOrder returns the words of a line, given from left to right in the page's frame, as they are read.
func inReadingOrder(words []word, mirrored bool) []word {
	forward := count(words, func(w word) bool { return w.class() == leftToRight })
	backward := count(words, func(w word) bool { return w.class() == rightToLeft })
	if backward == 0 && !mirrored {
		return words
	}
	words = slices.Clone(words)
	// On a mirrored page, a line with any Arabic or Hebrew in it runs from the right, as does one with no letters.
	fromRight := backward > forward || mirrored && (backward > 0 || forward == 0)
	if fromRight != mirrored {
		reverseWords(words)
	}
	if !fromRight {
		reverseRuns(words, rightToLeft)
		return words
	}
	reverseRuns(words, leftToRight)
	turnBrackets(words)
	return words
}

// reverseWords also moves each space to the word that then follows it.
func reverseWords(words []word) {
	before := words[0].spaced
	slices.Reverse(words)
	for i := range words {
		words[i].spaced, before = before, words[i].spaced
	}
}

// reverseRuns reverses each run of words that are against the line's direction, with the signs and numbers inside it.
func reverseRuns(words []word, against bidiClass) {
	for from := 0; from < len(words); from++ {
		class := words[from].class()
		if class != against && (class != digit || against == rightToLeft) {
			continue
		}
		to, lettered := from, class == against
		for i := from + 1; i < len(words) && (lettered || !words[i].spaced || words[i].class() == against); i++ {
			next := words[i].class()
			if next != neutral && next != digit && next != against {
				break
			}
			if lettered = lettered || next == against; next == against || next == digit && !words[i].spaced {
				to = i
			}
		}
		reverseWords(words[from : to+1])
		from = to
	}
}

// turnBrackets makes a bracket open or close by the space beside it, since some producers record its shape and some its meaning.
func turnBrackets(words []word) {
	const brackets = "()[]{}"
	isOpen := false
	for i := range words {
		at := strings.Index(brackets, words[i].text)
		if at < 0 || len(words[i].text) != 1 {
			continue
		}
		before, after := i == 0 || words[i].spaced, i+1 == len(words) || words[i+1].spaced || words[i+1].class() == neutral
		// PDFium may add a space after an opening bracket. It still opens if its like follows.
		opening, closing := brackets[at&^1:][:1], brackets[at|1:][:1]
		if before && after && !isOpen && slices.ContainsFunc(words[i+1:], func(w word) bool { return w.text == opening || w.text == closing }) {
			words[i+1].spaced, after = false, false
		}
		if isOpen = before && !after; isOpen {
			words[i].text = opening
		} else if after && !before {
			words[i].text = closing
		}
	}
}
