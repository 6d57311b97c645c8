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
func (s Stems) In(text string) bool { return s.InExactly(strings.ToLower(text)) }

// InExactly is In for stems that must have their own case.
func (s Stems) InExactly(text string) bool {
	// Most stems start with two bytes that stand side by side nowhere in a short text, which is quicker to see than a search.
	var hasPair [256]bool
	for i := 1; i < len(text); i++ {
		hasPair[pairAt(text, i-1)] = true
	}
	for _, stem := range s {
		if (len(stem) < 2 || hasPair[pairAt(stem, 0)]) && strings.Contains(text, stem) {
			return true
		}
	}
	return false
}

func pairAt(s string, i int) byte { return s[i]*29 + s[i+1] }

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
