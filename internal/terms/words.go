package terms

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Characters are sorted by range and not by Unicode category, since the
// categories that a database knows depend on its locale.
var (
	// separators are the punctuation and symbols beyond ASCII.
	separators = &unicode.RangeTable{
		R16: []unicode.Range16{
			{Lo: 0x0080, Hi: 0x00bf, Stride: 1}, {Lo: 0x00d7, Hi: 0x00f7, Stride: 0x20}, // Latin-1
			{Lo: 0x060c, Hi: 0x061f, Stride: 1}, {Lo: 0x06d4, Hi: 0x06d4, Stride: 1}, // Arabic
			{Lo: 0x0964, Hi: 0x0965, Stride: 1}, // danda
			{Lo: 0x2000, Hi: 0x2bff, Stride: 1},
			{Lo: 0x3000, Hi: 0x3004, Stride: 1}, {Lo: 0x3008, Hi: 0x303f, Stride: 1}, {Lo: 0x30fb, Hi: 0x30fb, Stride: 1},
			{Lo: 0xe000, Hi: 0xf8ff, Stride: 1}, // icon fonts
			{Lo: 0xfe00, Hi: 0xffff, Stride: 1},
		},
		R32: []unicode.Range32{{Lo: 0x1f000, Hi: 0x1faff, Stride: 1}}, // emoji
	}
	// unspaced are the scripts in which no space marks a word's end.
	unspaced = &unicode.RangeTable{
		R16: []unicode.Range16{
			{Lo: 0x0e00, Hi: 0x0eff, Stride: 1},                                      // Thai, Lao
			{Lo: 0x3005, Hi: 0x3007, Stride: 1},                                      // 々
			{Lo: 0x3040, Hi: 0x30fa, Stride: 1}, {Lo: 0x30fc, Hi: 0x9fff, Stride: 1}, // kana, Han
			{Lo: 0xac00, Hi: 0xd7af, Stride: 1}, // Hangul, whose words carry their particles
		},
		R32: []unicode.Range32{{Lo: 0x20000, Hi: 0x3ffff, Stride: 1}},
	}
)

// maxWord is the longest word that is indexed, in bytes. A SHA-512 in hex fits.
const maxWord = 128

// fold removes the differences of case and of width.
func fold(text string) string { return strings.ToLower(norm.NFKC.String(text)) }

// Read returns the words of a text, and its spelling as a name, as the index has them.
func Read(text string) (found []string, name string) {
	text = fold(text)
	for _, word := range words(text) {
		found = append(found, word)
	}
	return found, keyOf(text)
}

// words yields the words of a folded text, each with what stands before it. In an unspaced script, each character is a word.
func words(text string) iter.Seq2[string, string] {
	return func(yield func(gap, word string) bool) {
		gap := 0
		for start := 0; start < len(text); {
			first, width := classOf(text[start:])
			end := start + width
			for first == letter && end < len(text) {
				if 'a' <= text[end] && text[end] <= 'z' { // spares most characters a call
					end++
					continue
				}
				next, width := classOf(text[end:])
				if next != letter {
					break
				}
				end += width
			}
			if first != separator && end-start <= maxWord {
				if !yield(text[gap:start], text[start:end]) {
					return
				}
				gap = end
			}
			start = end
		}
	}
}

type class int

const (
	separator class = iota
	letter
	wholeWord
)

// classOf returns the class and the bytes of a text's first character.
func classOf(text string) (class, int) {
	r, width := utf8.DecodeRuneInString(text)
	switch {
	case 'a' <= r && r <= 'z' || '0' <= r && r <= '9':
		return letter, width
	case r < utf8.RuneSelf || unicode.Is(separators, r):
		return separator, width
	case unicode.Is(unspaced, r):
		return wholeWord, width
	default:
		return letter, width
	}
}

// joins reports whether a gap makes one name of the words around it, as in shared_buffers, json.dumps or 東京.
func joins(gap string) bool { return gap != " " && strings.Trim(gap, `-_.:\`) == "" }

// cutLinkTarget returns the text before and after the first "](target)".
func cutLinkTarget(line string) (before, after string) {
	before, rest, _ := strings.Cut(line, "](")
	// Code has brackets too, as in handlers[name](request).
	if end := strings.IndexAny(rest, ") "); end >= 0 && strings.ContainsAny(rest[:end], ":/#") {
		return before, rest[end:]
	}
	return before, rest
}
