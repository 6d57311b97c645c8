package discover

import (
	"iter"
	"path"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// word is a run of letters and digits. A number keeps its inner signs, as in 04:12 and 2031-05-04.
type word struct {
	text string
	// hash ignores the case of ASCII letters.
	hash      uint64
	hasDigit  bool
	hasLetter bool
}

const (
	fnvOffset = 14695981039346656037
	fnvPrime  = 1099511628211
	// maxSentenceWords cuts text that has no stops.
	maxSentenceWords = 200
)

func hashOf(text string) uint64 {
	hash := uint64(fnvOffset)
	for i := range len(text) {
		hash = (hash ^ uint64(text[i]|0x20)) * fnvPrime
	}
	return hash
}

// mix appends a hash to a sequence of them. Each bit of the result depends on all.
func mix(sequence, hash uint64) uint64 {
	x := (sequence ^ hash) * 0x9e3779b97f4a7c15
	return x ^ x>>29
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// readWord returns the word with which text starts. It is empty if there is none.
func readWord(text string) (w word) {
	end := 0
scan:
	for end < len(text) {
		c, size := text[end], 1
		afterDigit := end > 0 && isDigit(text[end-1])
		switch {
		case isLetter(c):
			w.hasLetter = true
		case isDigit(c) && (end == 0 || text[end-1] < utf8.RuneSelf): // Chinese has no spaces around its numbers
			w.hasDigit = true
		case afterDigit && end+1 < len(text) && isDigit(text[end+1]) && strings.IndexByte(".,:/-", c) >= 0:
		case c >= utf8.RuneSelf && !afterDigit:
			var r rune
			if r, size = utf8.DecodeRuneInString(text[end:]); !unicode.In(r, unicode.L, unicode.M, unicode.N) {
				break scan
			}
			w.hasLetter = true
		default:
			break scan
		}
		end += size
	}
	w.text = text[:end]
	w.hash = hashOf(w.text)
	return w
}

// sentences yields the words of each sentence, line and table row of some Markdown. It leaves out the targets
// of links and the numbers of list items. An image counts as its file's name. Each slice is good until the next.
func sentences(markdown string) iter.Seq[[]word] {
	return func(yield func([]word) bool) {
		var words []word
		for line := range strings.Lines(markdown) {
			for line = withoutItemNumber(line); line != ""; {
				if words, line = readSentence(words[:0], line); len(words) > 0 && !yield(words) {
					return
				}
			}
		}
	}
}

func withoutItemNumber(line string) string {
	if rest, isItem := strings.CutPrefix(strings.TrimLeft(line, " 0123456789"), ". "); isItem {
		return rest
	}
	return line
}

func readSentence(words []word, line string) (_ []word, rest string) {
	inImage := false
	for line != "" && len(words) < maxSentenceWords {
		if c := line[0]; isLetter(c) || isDigit(c) || c >= utf8.RuneSelf {
			if w := readWord(line); w.text != "" {
				words, line = append(words, w), line[len(w.text):]
				continue
			}
		}
		sign, size := utf8.DecodeRuneInString(line)
		line = line[size:]
		switch {
		case sign == ' ':
		case sign == '!' && strings.HasPrefix(line, "["):
			inImage = true
		case sign == ']' && strings.HasPrefix(line, "("):
			var target string
			if target, line, _ = strings.Cut(line, ")"); inImage {
				words, inImage = append(words, word{hash: hashOf(fileOf(target))}), false
			}
		case sign == '。', (sign == '.' || sign == '?' || sign == '!') && strings.HasPrefix(line, " ") && canEndSentence(words):
			return words, line
		}
	}
	return words, line
}

func fileOf(target string) string {
	file, _, _ := strings.Cut(target, "?")
	return path.Base(file)
}

// canEndSentence keeps "Mon. 4. Jan. 2031" in one piece.
func canEndSentence(words []word) bool {
	if len(words) < 3 {
		return false
	}
	last := words[len(words)-1]
	return last.hasLetter && !calendarWords[last.hash] && !(timeUnits[last.hash] && words[len(words)-2].hasDigit)
}

func hashSet(words string) map[uint64]bool {
	set := map[uint64]bool{}
	for text := range strings.FieldsSeq(words) {
		set[hashOf(text)] = true
	}
	return set
}

var (
	calendarWords = hashSet(`january february march april may june july august september october november december
		jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday
		mon tue tues wed thu thur thurs fri sat sun week today yesterday
		januar februar märz mai juni juli oktober dezember montag dienstag mittwoch donnerstag freitag samstag sonntag woche kw
		janvier février mars avril juin juillet août septembre octobre novembre décembre lundi mardi mercredi jeudi vendredi samedi dimanche
		enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre semaine semana 年 月 日`)
	// timeUnits follow the number in an age, and in the time that a page took to make.
	timeUnits = hashSet(`ms s sec secs second seconds min mins minute minutes hour hours day days weeks month months year years`)
)

// number returns the value of a word that is a whole number, or -1.
func (w word) number() int {
	if !w.hasDigit || w.hasLetter || len(w.text) > 18 || !isNumber(w.text) {
		return -1
	}
	n, _ := strconv.Atoi(w.text)
	return n
}

func (w word) isYear() bool { return len(w.text) == 4 && w.number() >= 1900 && w.number() < 2200 }

// isDate takes 2031-05, 2031-05-04, 4.5.2031 and 5/4/31.
func (w word) isDate() bool {
	signs := strings.Count(w.text, "-") + strings.Count(w.text, "/") + strings.Count(w.text, ".")
	if signs == 0 || signs > 2 || w.hasLetter {
		return false
	}
	first, last := w.text[:strings.IndexAny(w.text, "-/.")], w.text[strings.LastIndexAny(w.text, "-/.")+1:]
	if signs == 1 {
		return readWord(first).isYear() && !strings.Contains(w.text, ".")
	}
	return readWord(first).isYear() || readWord(last).isYear() || strings.Count(w.text, "/") == 2
}

// isHash takes a commit's id, a token and the like.
func isHash(text string) bool {
	return len(text) >= 7 && strings.Trim(text, "0123456789abcdefABCDEF-") == "" &&
		strings.ContainsAny(text, "0123456789") && strings.Trim(text, "0123456789-") != ""
}

// shortSentence is the most words among which a month's name is taken for a date with no number beside it.
const shortSentence = 6

// tellsTime reports whether the ith word is part of a date or an age, or a hash. An endless site has no end of those.
func tellsTime(words []word, i int) bool {
	w := words[i]
	var before, after word
	if i > 0 {
		before = words[i-1]
	}
	if i+1 < len(words) {
		after = words[i+1]
	}
	if !w.hasDigit {
		besideNumber := before.hasDigit || after.hasDigit
		return (besideNumber || len(words) <= shortSentence) && calendarWords[w.hash] || before.hasDigit && timeUnits[w.hash]
	}
	if w.hasLetter {
		unit := strings.TrimLeft(w.text, "0123456789.")
		return isHash(w.text) || timeUnits[hashOf(unit)] || isOrdinal(unit)
	}
	isClock := strings.Count(w.text, ":") == 2 && (before.isDate() || before.isYear())
	if w.isYear() || w.isDate() || isClock || timeUnits[after.hash] {
		return true
	}
	const weeksInYear, shortestMonth, longestMonth = 53, 28, 31
	n := w.number()
	if n < 1 || n > weeksInYear {
		return false
	}
	isLoneDay := len(words) == 1 && (n == 1 || n >= shortestMonth) // in the first or the last row of a month's grid
	countsDays := n <= longestMonth && (before.number() == n-1 || after.number() == n+1 || isLoneDay)
	return countsDays || calendarWords[before.hash] || calendarWords[after.hash] || after.isYear()
}

func isOrdinal(suffix string) bool {
	return suffix == "st" || suffix == "nd" || suffix == "rd" || suffix == "th"
}
