package office

import (
	"strconv"
	"strings"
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
)

// listLevel says how the items of one level are marked.
type listLevel struct {
	numeral numeral
	// template has %1 for the number of the first level, %2 for that of the second, and so on.
	template string
	start    int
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
	clear(c.begun[level+1:])
	item, own := &listItem{level: level, number: c.numbers[level]}, placeholder(level)
	switch l := style[level]; {
	case l.numeral == noMarker:
		item.continued = true
	case l.numeral == bullet:
	case l.numeral == decimal && (l.template == own+"." || l.template == own+")"):
		item.ordered = true
	default:
		item.label = l.template
		for outer := level; outer >= 0; outer-- {
			item.label = strings.ReplaceAll(item.label, placeholder(outer), style[outer].numeral.format(c.numbers[outer]))
		}
	}
	return item
}

func placeholder(level int) string { return "%" + strconv.Itoa(level+1) }

func (n numeral) format(number int) string {
	const maxRoman = 3999
	switch {
	case number < 1 || number > maxRoman:
		return strconv.Itoa(number)
	case n == lowerLetter, n == upperLetter: // z is followed by aa and bb
		return strings.Repeat(string(rune(int(n[0])+(number-1)%26)), (number-1)/26+1)
	case n == upperRoman:
		return roman(number)
	case n == lowerRoman:
		return strings.ToLower(roman(number))
	default:
		return strconv.Itoa(number)
	}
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
