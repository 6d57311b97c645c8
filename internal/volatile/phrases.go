package volatile

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// languageSet has a bit for each entry of languages.
type languageSet uint64

const anyLanguage = ^languageSet(0)

// phrases is a trie of words in lowercase, in which a space stands for any gap.
type phrases struct {
	next map[rune]*phrases
	// whole are the languages in which a phrase ends here, and stem those in which any letters may follow.
	whole, stem languageSet
}

// add takes phrases that are apart by commas. One that ends in * is a stem.
func (p *phrases) add(list string, language languageSet) {
	for phrase := range strings.SplitSeq(list, ",") {
		phrase, isStem := strings.CutSuffix(strings.TrimSpace(phrase), "*")
		if phrase == "" {
			continue
		}
		node := p
		for _, r := range phrase {
			node = node.child(r)
		}
		if isStem {
			node.stem |= language
		} else {
			node.whole |= language
		}
	}
}

func (p *phrases) child(r rune) *phrases {
	if p.next == nil {
		p.next = map[rune]*phrases{}
	}
	if p.next[r] == nil {
		p.next[r] = &phrases{}
	}
	return p.next[r]
}

// cursor is a place in a text, with the languages that what was read so far may be in.
type cursor struct {
	text      string
	at        int
	languages languageSet
}

// take moves past the longest of the phrases that comes next, if any does.
func (c *cursor) take(p *phrases) bool {
	var longest cursor
	found := func(end int, languages languageSet) {
		if languages &= c.languages; languages != 0 && end >= longest.at {
			if end == longest.at {
				languages |= longest.languages
			}
			longest = cursor{c.text, end, languages}
		}
	}
	for at := skipGap(c.text, c.at); at < len(c.text); {
		r, size := utf8.DecodeRuneInString(c.text[at:])
		switch {
		case r == '’':
			r = '\''
		case isGap(r):
			r, size = ' ', skipGap(c.text, at)-at
		}
		if p = p.next[unicode.ToLower(r)]; p == nil {
			break
		}
		at += size
		if p.whole|p.stem == 0 {
			continue
		}
		end := skipLetters(c.text, at)
		if end == at || !isSpacedLetter(r) {
			found(at, p.whole)
		}
		found(end, p.stem)
	}
	if longest.at > 0 {
		*c = longest
	}
	return longest.at > 0
}

// takeNumber moves past a whole number, and returns how many digits it has.
func (c *cursor) takeNumber() int {
	start := skipGap(c.text, c.at)
	end := skip(c.text, start, unicode.IsDigit)
	if end > start {
		c.at = end
	}
	return utf8.RuneCountInString(c.text[start:end])
}

// takeByte moves past b if that comes at once.
func (c *cursor) takeByte(b byte) {
	if c.at < len(c.text) && c.text[c.at] == b {
		c.at++
	}
}

func skip(text string, at int, is func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text[at:], is))
}

func skipGap(text string, at int) int     { return skip(text, at, isGap) }
func skipLetters(text string, at int) int { return skip(text, at, isSpacedLetter) }

// isGap includes the asterisks of emphasis, and the marks that set the direction of text.
func isGap(r rune) bool { return unicode.IsSpace(r) || r == '*' || r == '\u200e' || r == '\u200f' }

// isSpacedLetter reports whether r is part of a word, in a script that sets its words apart.
func isSpacedLetter(r rune) bool {
	if r < unicode.MaxLatin1 {
		return unicode.IsLetter(r)
	}
	isUnspaced := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
	return (unicode.IsLetter(r) || unicode.IsMark(r)) && !isUnspaced
}
