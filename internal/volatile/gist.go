package volatile

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// incidental is what an error page may have of its own at each URL, beside that URL: the targets of its links, an id, and the time.
var incidental = regexp.MustCompile(`\]\([^ )]*\)|\d\d?:\d\d:\d\d\S*|\b[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\b`)

// Gist returns the words by which a text is told from those of other URLs. It leaves out ages, ids, the targets of links,
// and the words that hold echo, unless that is empty.
func Gist(markdown, echo string) []string {
	var steady strings.Builder
	for _, part := range cutAtTimes(incidental.ReplaceAllString(markdown, " ")) {
		if part.kind != age {
			steady.WriteString(part.text)
		}
	}
	return slices.DeleteFunc(strings.Fields(steady.String()), func(word string) bool {
		word = strings.ReplaceAll(word, `\`, "")
		return echo != "" && strings.Contains(word, echo) || HasDigit(word) && isID(word)
	})
}

func isID(word string) bool {
	const shortest = 8
	word = strings.TrimFunc(word, unicode.IsPunct)
	return len(word) >= shortest && isRandom(word)
}

// HasDigit reports whether a word has one.
func HasDigit(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }
