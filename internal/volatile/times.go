package volatile

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

type pieceKind int

const (
	plainText pieceKind = iota
	// duration is a length of time, such as "16 min". It takes more than its words to tell a commit's age from a cake's time in the oven.
	duration
	// age says in its own words that it counts back from now.
	age
)

// piece is a part of a line.
type piece struct {
	kind     pieceKind
	text     string
	hasYears bool
	// clock is the time of day in "yesterday at 10:15".
	clock string
}

// cutAtTimes returns a line's ages and durations, with the plain text before, between and after them.
func cutAtTimes(line string) (pieces []piece) {
	plainFrom := 0
	for at := 0; at < len(line); {
		r, size := utf8.DecodeRuneInString(line[at:])
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			at += size
			continue
		}
		found := timeAt(line, at)
		switch {
		case found.text != "":
			pieces = append(pieces, piece{text: line[plainFrom:at]}, found)
			at += len(found.text)
			if strings.HasPrefix(line[at:], ".") { // which may end "min." and not "hours"
				at++
			}
			plainFrom = at
		case unicode.IsDigit(r):
			at = skip(line, at, func(r rune) bool { return unicode.IsDigit(r) || r == '.' || r == ',' })
		default:
			at = max(at+size, skipLetters(line, at))
		}
	}
	return append(pieces, piece{text: line[plainFrom:]})
}

// timeAt returns the longest age or duration that begins at a word. Its text is empty if none does.
func timeAt(line string, at int) (longest piece) {
	for _, found := range [...]piece{idiomAt(line, at), lastUnitAt(line, at), countAt(line, at, true), countAt(line, at, false)} {
		if len(found.text) > len(longest.text) {
			longest = found
		}
	}
	return longest
}

// timeOfDay may be led by a short word or two, such as "at".
var timeOfDay = regexp.MustCompile(`^,?\s*(?:\pL{1,4} ){0,2}(\d\d?[:h]\d\d(?: ?[AaPp][Mm])?)`)

func idiomAt(line string, at int) piece {
	c := cursor{line, at, anyLanguage}
	if !c.take(&words().idioms) {
		return piece{}
	}
	if clock := timeOfDay.FindStringSubmatch(line[c.at:]); clock != nil {
		return piece{kind: age, text: line[at : c.at+len(clock[0])], clock: clock[1]}
	}
	return piece{kind: age, text: line[at:c.at]}
}

// lastUnitAt reads the likes of "last week" and "la semana pasada".
func lastUnitAt(line string, at int) (found piece) {
	w, c := words(), cursor{line, at, anyLanguage}
	c.take(&w.articles)
	led := c.take(&w.last)
	c.takeByte('.')
	if !c.takeUnit(c, 0, &found) {
		return piece{}
	}
	if !led {
		c.takeByte('.')
		if !c.take(&w.last) {
			return piece{}
		}
	}
	return piece{kind: age, text: line[at:c.at]}
}

// maxAmounts is the most in one age, which "1 day, 2 hours and 5 minutes" has three of.
const maxAmounts = 4

// countAt reads some amounts of time, which a word before or after them may put in the past.
func countAt(line string, at int, led bool) (found piece) {
	w, c := words(), cursor{line, at, anyLanguage}
	if led && !c.take(&w.before) {
		return piece{}
	}
	if !c.takeAmount(&found) {
		return piece{}
	}
	for range maxAmounts - 1 {
		if ahead := c; ahead.take(&w.after) { // which may be a unit in another language
			break
		}
		more := c
		more.takeByte('.')
		more.takeByte(',')
		more.take(&w.joiners)
		if !more.takeAmount(&found) {
			break
		}
		c = more
	}
	for range 2 {
		c.take(&w.roughly)
	}
	trailed := c
	trailed.takeByte('.')
	found.kind = max(found.kind, duration)
	switch {
	case trailed.take(&w.after) && !isDeadline(trailed):
		c, found.kind = trailed, age
	case led:
		found.kind = age
	}
	found.text = line[at:c.at]
	return found
}

// The most digits in an amount. "300 years ago" is history.
const maxDigits, maxYearDigits = 4, 2

// takeAmount moves past a unit of time, with the number and the words such as "about" that lead to it.
func (c *cursor) takeAmount(found *piece) bool {
	const maxVagueWords = 3
	w, next := words(), *c
	for range maxVagueWords {
		if !next.take(&w.vague) {
			break
		}
	}
	digits := next.takeNumber()
	next.takeByte('+')
	if digits > maxDigits {
		return false
	}
	linked := next // as in "20 de minute"
	if digits > 0 && linked.take(&w.vague) && c.takeUnit(linked, digits, found) {
		return true
	}
	return c.takeUnit(next, digits, found)
}

// takeUnit moves past the unit that comes next after from, if one does.
func (c *cursor) takeUnit(from cursor, digits int, found *piece) bool {
	unit, years, past := from, from, from
	unit.take(&words().units)
	years.take(&words().years)
	switch {
	case past.take(&words().pastUnits):
		*c, found.kind = past, age
	case years.at > unit.at && digits <= maxYearDigits:
		*c, found.hasYears = years, true
	case years.at > unit.at || unit.at == from.at:
		return false
	case years.at == unit.at: // as "v" is a week in Swedish, and a year in Finnish
		c.at, c.languages = unit.at, unit.languages|years.languages
	default:
		*c = unit
	}
	return true
}

var beforeDate = regexp.MustCompile(`\d月\d+日.?前$`)

// isDeadline is for languages in which "3 days ago" and "3 days before" are the same words, and "before the 15th" too.
func isDeadline(end cursor) bool {
	const longestDate = len("12月31日以前")
	return beforeDate.MatchString(end.text[max(0, end.at-longestDate):end.at]) || end.take(&words().limits)
}

// lexicon has the phrases of all languages, by their part in an age.
type lexicon struct{ before, after, vague, units, years, pastUnits, last, idioms, articles, roughly, joiners, limits phrases }

var words = sync.OnceValue(func() *lexicon {
	var w lexicon
	for i, l := range languages {
		set := languageSet(1) << i
		w.before.add(l.before, set)
		w.after.add(l.after, set)
		w.vague.add(l.vague, set)
		w.units.add(l.units, set)
		w.years.add(l.years, set)
		w.pastUnits.add(l.pastUnits, set)
		w.last.add(l.last, set)
		w.idioms.add(l.idioms, set)
	}
	w.articles.add(articles, anyLanguage)
	w.roughly.add(roughly, anyLanguage)
	w.joiners.add(joiners, anyLanguage)
	w.limits.add(limits, anyLanguage)
	return &w
})
