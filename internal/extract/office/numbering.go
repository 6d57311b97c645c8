package office

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

// maxLevels is how deep lists and outlines nest: 9 in Word, and 10 in OpenDocument.
const maxLevels = 10

func clampLevel(level int) int { return min(max(level, 0), maxLevels-1) }

// listItem is a paragraph's place in a list.
type listItem struct {
	// level counts from 0.
	level   int
	ordered bool
	number  int
	// label is a number that Markdown has no marker for, such as (a) or 2.1. It is written as text, since other text may cite it.
	label string
	// continued is true of a further paragraph of the item before.
	continued bool
}

// numeral is how a level counts. Its values are OpenDocument's.
type numeral string

const (
	bullet      numeral = "•"
	noMarker    numeral = ""
	decimal     numeral = "1"
	lowerLetter numeral = "a"
	upperLetter numeral = "A"
	lowerRoman  numeral = "i"
	upperRoman  numeral = "I"

	twoDigits    numeral = "01, 02, 03, ..."
	ordinal      numeral = "1st, 2nd, 3rd, ..."
	circled      numeral = "①, ②, ③, ..."
	chinese      numeral = "一, 二, 三, ..."
	lowerRussian numeral = "а, б, .., аа, бб, ... (ru)"
	upperRussian numeral = "А, Б, .., Аа, Бб, ... (ru)"
)

// listLevel says how the items of one level are marked.
type listLevel struct {
	numeral numeral
	// template has %1 for the number of the first level, %2 for that of the second, and so on. A bullet has one only if it is a check.
	template string
	start    int
	// legal says that the template's numbers are all decimal.
	legal bool
	// outlasts is how many levels, from the deepest up, do not make this one start over.
	outlasts int
}

// bulletLevel keeps the sign only if it is a box, a tick or a cross.
func bulletLevel(sign, font string) listLevel {
	code, _ := utf8.DecodeRuneInString(sign)
	if shown := doctree.SymbolFontOf(font).Shows(code); doctree.IsCheck(shown) {
		return listLevel{numeral: bullet, template: string(shown)}
	}
	return listLevel{numeral: bullet}
}

type listStyle [maxLevels]listLevel

// listCounter has the current number of each level that has begun.
type listCounter struct {
	numbers [maxLevels]int
	begun   [maxLevels]bool
}

// restart makes number the next one of a level.
func (c *listCounter) restart(level, number int) { c.numbers[level], c.begun[level] = number-1, true }

// next counts an item.
func (c *listCounter) next(style *listStyle, level int) *listItem {
	for outer := range level + 1 {
		if !c.begun[outer] {
			c.numbers[outer], c.begun[outer] = style[outer].start, true
		} else if outer == level {
			c.numbers[level]++
		}
	}
	for inner := level + 1; inner < maxLevels; inner++ {
		c.begun[inner] = c.begun[inner] && level >= maxLevels-style[inner].outlasts
	}
	item, own := &listItem{level: level, number: c.numbers[level]}, placeholder(level)
	switch l := style[level]; {
	case l.numeral == bullet:
		item.label = l.template
	case l.template == "", l.numeral == noMarker && strings.Trim(l.template, own+".)") == "":
		item.continued = true
	case l.numeral == decimal && (l.template == own+"." || l.template == own+")"):
		item.ordered = true
	default:
		item.label = l.template
		for outer := level; outer >= 0; outer-- {
			numeral := style[outer].numeral
			if l.legal && numeral != twoDigits {
				numeral = decimal
			}
			item.label = strings.ReplaceAll(item.label, placeholder(outer), numeral.format(c.numbers[outer]))
		}
	}
	return item
}

func placeholder(level int) string { return "%" + strconv.Itoa(level+1) }

var alphabets = map[numeral][]rune{
	lowerLetter: []rune("abcdefghijklmnopqrstuvwxyz"), upperLetter: []rune("ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
	lowerRussian: []rune("абвгдежзиклмнопрстуфхцчшщыэюя"), upperRussian: []rune("АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ"),
}

// format writes in digits what a numeral cannot count.
func (n numeral) format(number int) string {
	const maxRoman, maxCircled = 3999, 20
	digits := strconv.Itoa(number)
	switch letters := alphabets[n]; {
	case n == noMarker, n == bullet:
		return ""
	case n == twoDigits && len(digits) == 1:
		return "0" + digits
	case n == ordinal:
		return digits + ordinalEnding(number)
	case number < 1 || number > maxRoman:
		return digits
	case letters != nil: // z is followed by aa and bb
		return strings.Repeat(string(letters[(number-1)%len(letters)]), (number-1)/len(letters)+1)
	case n == upperRoman:
		return roman(number)
	case n == lowerRoman:
		return strings.ToLower(roman(number))
	case n == circled && number <= maxCircled:
		return string(rune('①' + number - 1))
	case n == chinese && number < 100:
		names := strings.Split(",一,二,三,四,五,六,七,八,九", ",")
		tens := strings.TrimPrefix(names[number/10], "一") + strings.Repeat("十", min(number/10, 1))
		return tens + names[number%10]
	default:
		return digits
	}
}

func ordinalEnding(number int) string {
	if last := number % 10; last >= 1 && last <= 3 && number%100/10 != 1 {
		return [...]string{"st", "nd", "rd"}[last-1]
	}
	return "th"
}

func roman(number int) string {
	var text string
	symbols := strings.Fields("M CM D CD C XC L XL X IX V IV I")
	for i, value := range [...]int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		text += strings.Repeat(symbols[i], number/value)
		number %= value
	}
	return text
}
