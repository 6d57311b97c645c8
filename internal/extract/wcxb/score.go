package wcxb

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// destination is what follows a link's text: a URL, bare or in angle brackets, and perhaps a title, as other converters write.
const destination = `\((?:<(?:[^>\\\n]|\\.)*>|(?:[^()\s]|\([^()\s]*\))*)(?: "(?:[^"\\]|\\.)*")?\)`

var (
	image  = regexp.MustCompile(`!\[(?:[^\]\\]|\\.)*\]` + destination)
	target = regexp.MustCompile(`\]` + destination)
)

// Words returns the lowercase runs of letters, digits and underscores in text. Each Chinese character is a word.
func Words(text string) []string {
	var words []string
	text, start := strings.ToLower(text)+" ", -1
	for i, r := range text {
		isHan := r >= 0x2E80 && unicode.Is(unicode.Han, r)
		continues := !isHan && (unicode.IsLetter(r) || unicode.IsNumber(r) || r == '_')
		switch {
		case continues && start < 0:
			start = i
		case !continues && start >= 0:
			words, start = append(words, text[start:i]), -1
		}
		if isHan {
			words = append(words, text[i:i+utf8.RuneLen(r)])
		}
	}
	return words
}

// WithoutURLs returns Markdown without its images and link targets.
func WithoutURLs(markdown string) string {
	return target.ReplaceAllString(image.ReplaceAllString(markdown, " "), "]")
}

// MarkdownWords is Words without images and link targets.
func MarkdownWords(markdown string) []string { return Words(WithoutURLs(markdown)) }

// Score compares two bags of words.
type Score struct{ Precision, Recall, F1 float64 }

// Compare scores got against want.
func Compare(got, want []string) Score {
	left := make(map[string]int, len(want))
	for _, word := range want {
		left[word]++
	}
	common := 0.0
	for _, word := range got {
		if left[word] > 0 {
			left[word]--
			common++
		}
	}
	if common == 0 {
		return Score{}
	}
	return Score{common / float64(len(got)), common / float64(len(want)), 2 * common / float64(len(got)+len(want))}
}
