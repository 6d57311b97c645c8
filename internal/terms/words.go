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

// words yields the words of a folded text. In an unspaced script, each character and each pair is one.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		const none = -1
		word, pair := none, none // where they start
		for i, r := range text {
			alone := r >= utf8.RuneSelf && unicode.Is(unspaced, r)
			if !alone && isLetter(r) {
				if pair = none; word == none {
					word = i
				}
				continue
			}
			if word != none && i-word <= maxWord && !yield(text[word:i]) {
				return
			}
			if word = none; !alone {
				pair = none
				continue
			}
			end := i + utf8.RuneLen(r)
			if !yield(text[i:end]) || pair != none && !yield(text[pair:end]) {
				return
			}
			pair = i
		}
		if word != none && len(text)-word <= maxWord {
			yield(text[word:])
		}
	}
}

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || '0' <= r && r <= '9'
	}
	return !unicode.Is(separators, r)
}

// plain removes a word's accents.
func plain(word string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case 0x0300 <= r && r <= 0x036f:
			return -1
		case r == 'ς':
			return 'σ'
		default:
			return r
		}
	}, norm.NFD.String(word))
}

func isEnglish(word string) bool {
	for i := range len(word) {
		if word[i] < 'a' || word[i] > 'z' {
			return false
		}
	}
	return true
}

// stem drops accents and the commonest English endings: copy, copies, copied and copying are all "copi".
func stem(word string) string {
	if !isEnglish(word) {
		if first, _ := utf8.DecodeRuneInString(word); unicode.Is(unspaced, first) {
			return word
		}
		if word = plain(word); !isEnglish(word) {
			return word
		}
	}
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		word = cutEnding(word, 3, "s")
	}
	word = cutEnding(word, 4, "ing", "ed", "e")
	if short := cutEnding(word, 3, "y"); short != word {
		return short + "i"
	}
	return word
}

func cutEnding(word string, keep int, endings ...string) string {
	for _, ending := range endings {
		if short, found := strings.CutSuffix(word, ending); found && len(short) >= keep {
			return short
		}
	}
	return word
}
