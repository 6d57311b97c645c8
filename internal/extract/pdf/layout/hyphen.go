package layout

import (
	"strings"
	"unicode"
)

// vocabulary holds the document's own words, by which a hyphen that breaks a word is told from one that belongs to it.
type vocabulary struct {
	words map[string]bool
	// breaksWords says that the document hyphenates at all. Browsers and word processors mostly do not.
	breaksWords bool
}

func normalWord(text string) string {
	return strings.ToLower(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }))
}

func newVocabulary(blocks []*block) vocabulary {
	v := vocabulary{words: map[string]bool{}}
	type halves struct{ head, tail string }
	var cuts []halves
	for _, b := range blocks {
		head := ""
		for _, l := range b.lines {
			words := strings.Fields(l.text())
			if head != "" && len(words) > 0 {
				cuts, words = append(cuts, halves{head, normalWord(words[0])}), words[1:]
			}
			if head = ""; len(words) > 0 && endsInHyphen(last(words)) {
				head, words = normalWord(last(words)), words[:len(words)-1]
			}
			for _, w := range words {
				v.words[normalWord(w)] = true
			}
		}
	}
	broken := count(cuts, func(c halves) bool {
		return v.words[c.head+c.tail] || !v.words[c.head] && !v.words[c.tail] && !v.words[c.head+"-"+c.tail]
	})
	v.breaksWords = 2*broken >= len(cuts)
	return v
}

// endsInHyphen reports whether a word may go on in the next line.
func endsInHyphen(text string) bool {
	rest := strings.TrimRight(text, "-‐\u00ad")
	return rest != text && rest != ""
}

// mend returns the end of a line as it reads when the next line follows directly: with its hyphen, or without.
func (v vocabulary) mend(end, next string) string {
	stem := strings.TrimSuffix(end, string(lastRune(end)))
	head, tail := normalWord(stem), normalWord(next)
	switch {
	case lastRune(end) == softHyphen:
		return stem
	case !unicode.IsLetter(lastRune(stem)) || !unicode.IsLetter(firstRune(next)) || v.words[head+"-"+tail] || strings.Contains(stem, "/"):
		return end
	case v.words[head+tail]:
		return stem
	case strings.Contains(head, "-"): // a compound breaks at its own hyphens
		return end
	case unicode.IsUpper(firstRune(next)) != unicode.IsUpper(lastRune(stem)) || !v.breaksWords || len(head) < 2 || len(tail) < 2:
		return end
	case len(head) > 2 && len(tail) > 3 && v.words[head] && v.words[tail]: // each part is a word
		return end
	default:
		return stem
	}
}
