package wcxb

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	image  = regexp.MustCompile(`!\[(?:[^\]\\]|\\.)*\]\((?:[^()\s]|\([^()\s]*\))*\)`)
	target = regexp.MustCompile(`\]\((?:[^()\s]|\([^()\s]*\))*\)`)
)

// Words returns the lowercase runs of letters, digits and underscores in text.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_'
	})
}

// MarkdownWords is Words without images and link targets.
func MarkdownWords(markdown string) []string {
	return Words(target.ReplaceAllString(image.ReplaceAllString(markdown, " "), "]"))
}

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
