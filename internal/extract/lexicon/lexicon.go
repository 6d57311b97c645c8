// Package lexicon holds the words by which a page's parts are known: requests for consent, notices of loading,
// and the names that templates give to their widgets. The extractor, the survey of a page and the browser's scripts share them.
//
// All words are in lower case, in the web's main languages.
package lexicon

import (
	"slices"
	"strings"
)

// Stems are parts of words.
type Stems []string

// In reports whether text has any of the stems, in any case.
func (s Stems) In(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(s, func(stem string) bool { return strings.Contains(text, stem) })
}

// list splits words at commas and line breaks.
func list(words string) Stems {
	parts := strings.FieldsFunc(words, func(r rune) bool { return r == ',' || r == '\n' })
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	return parts
}

// either returns a regular expression that matches any of the words.
func either(words ...Stems) string { return "(?:" + strings.Join(slices.Concat(words...), "|") + ")" }
