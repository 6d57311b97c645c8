package tiers

import (
	"regexp"
	"strings"
)

var (
	linkTarget = regexp.MustCompile(`\]\([^)\s]*\)`)
	// word takes each Chinese or Japanese character for one.
	word = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]|[^\p{Han}\p{Hiragana}\p{Katakana}\pP\pS\pZ\pC]+`)
)

// wordsOf returns the words that a reader of Markdown sees, in lower case.
func wordsOf(markdown string) []string {
	return word.FindAllString(strings.ToLower(linkTarget.ReplaceAllString(markdown, " ")), -1)
}

// difference counts the words that only before has, and those that only after has.
func difference(before, after []string) (lost, added int) {
	balance := map[string]int{}
	for _, w := range before {
		balance[w]++
	}
	for _, w := range after {
		balance[w]--
	}
	for _, n := range balance {
		lost, added = lost+max(n, 0), added+max(-n, 0)
	}
	return lost, added
}
