package blocks

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Counts describe a block's text.
type Counts struct {
	// Words counts a character of a script without spaces as half a word.
	Words, LinkWords, EmphasisWords float32
	// Characters leaves out white space. NonLatin counts the letters of other scripts.
	Characters, Digits, Capitals, Commas, Stops, Colons, Symbols, NonLatin int32
	// Hash is equal for equal text.
	Hash uint32
	// Last is the last character, with the stops of all scripts as '.'.
	Last byte
}

// Ellipsis is the Last of a text that breaks off, as a teaser does.
const Ellipsis = 0x85

type class uint8

const (
	symbol class = iota
	space
	comma
	stop
	colon
	letter
	capital
	digit
	foreign
	unspaced
	classes
)

var asciiClass = func() (table [utf8.RuneSelf]class) {
	for c := range table {
		table[c] = classOf(rune(c))
	}
	return table
}()

func classOf(r rune) class {
	switch r {
	case ',', ';', '，', '、', '；', '،', '؛':
		return comma
	case '.', '!', '?', '。', '！', '？', '؟', '।', '۔', '։', '።':
		return stop
	case ':', '：':
		return colon
	case '\u200b', '\ufeff':
		return space
	}
	switch {
	case unicode.IsSpace(r):
		return space
	case unicode.IsDigit(r):
		return digit
	case !unicode.IsLetter(r) && !unicode.IsMark(r):
		return symbol
	case r >= 0x2E80 && r < 0xA000, r >= 0x0E00 && r < 0x10A0, r >= 0x1780 && r < 0x1800:
		return unspaced // Han, kana, Thai, Lao, Tibetan, Myanmar, Khmer
	case r >= 0x370 && (r < 0x1E00 || r >= 0x1F00):
		return foreign
	case unicode.IsUpper(r):
		return capital
	default:
		return letter
	}
}

// CountWords counts the words of text as a block's are counted.
func CountWords(text string) float32 {
	var c Counts
	c.add(text, 0)
	return c.Words
}

// Words returns the number of words in the kept blocks, or in all blocks if keep is nil.
func (p *Page) Words(keep []bool) (words float32) {
	for i := range p.Blocks {
		if keep == nil || keep[i] {
			words += p.Blocks[i].Words
		}
	}
	return words
}

// add counts a piece of text, and reports whether it is more than white space.
func (c *Counts) add(text string, within Context) bool {
	var seen [classes]int32
	starts, inWord, last, hash := 0, false, rune(0), c.Hash
	for _, r := range text {
		var k class
		if r < utf8.RuneSelf {
			k = asciiClass[r]
		} else {
			k = classOf(r)
		}
		if k == space {
			inWord = false
			continue
		}
		seen[k]++
		isWord := k >= letter && k != unspaced
		if isWord && !inWord {
			starts++
		}
		inWord, last, hash = isWord, r, (hash^uint32(r))*16777619
	}
	if last == 0 {
		return false
	}
	words := float32(starts) + float32(seen[unspaced])/2
	c.Words += words
	if within.Has(InLink) {
		c.LinkWords += words
	}
	if within.Has(InEmphasis) {
		c.EmphasisWords += words
	}
	for _, n := range seen {
		c.Characters += n
	}
	c.Digits, c.Capitals, c.Symbols = c.Digits+seen[digit], c.Capitals+seen[capital], c.Symbols+seen[symbol]
	c.Colons += seen[colon]
	c.Commas, c.Stops, c.NonLatin = c.Commas+seen[comma], c.Stops+seen[stop], c.NonLatin+seen[foreign]+seen[unspaced]
	switch c.Hash = hash; {
	case last == '…', strings.HasSuffix(strings.TrimRight(text, "] \t\n"), "..."), last == ']' && strings.Contains(text, "…]"):
		c.Last = Ellipsis
	case last == '"', last == '”', last == '」', last == ')':
	case last < utf8.RuneSelf:
		c.Last = byte(last)
	case classOf(last) == colon:
		c.Last = ':'
	case classOf(last) == stop:
		c.Last = '.'
	default:
		c.Last = 'a'
	}
	return true
}

// EndsSentence reports whether the text ends as a sentence does.
func (c *Counts) EndsSentence() bool { return c.Last == '.' || c.Last == '!' || c.Last == '?' }
