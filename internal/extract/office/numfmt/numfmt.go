// Package numfmt writes a spreadsheet's values as their number formats show them (ECMA-376, part 1, 18.8.30 and 18.8.31).
//
// What a format leaves to the reader's country is written so that nobody can misread it: a date as ISO 8601,
// and a number with no format in all its digits, however narrow its column.
package numfmt

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Format is a parsed format code. The zero value is General.
type Format struct {
	numbers []section
	// text is the section for cells that hold text, or nil.
	text *section
}

const (
	isoDate = "yyyy-mm-dd"
	// dateOrTime stands for the built-in formats that are a date in some countries and a time in others.
	dateOrTime = isoDate + " hh:mm"
)

var builtIn = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00",
	5: "$#,##0;($#,##0)", 6: "$#,##0;($#,##0)", 7: "$#,##0.00;($#,##0.00)", 8: "$#,##0.00;($#,##0.00)",
	9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
	14: isoDate, 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
	18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "hh:mm", 21: "hh:mm:ss", 22: isoDate + " hh:mm",
	32: "h:mm", 33: "h:mm:ss", 34: dateOrTime, 35: dateOrTime, 52: dateOrTime, 53: dateOrTime, 55: dateOrTime, 56: dateOrTime,
	37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
	41: "#,##0;(#,##0);-", 42: "$#,##0;$(#,##0);$-", 43: "#,##0.00;(#,##0.00);-", 44: "$#,##0.00;$(#,##0.00);$-",
	45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
	59: "0", 60: "0.00", 61: "#,##0", 62: "#,##0.00", 67: "0%", 68: "0.00%", 69: "# ?/?", 70: "# ??/??",
	75: "h:mm", 76: "h:mm:ss", 77: isoDate + " hh:mm", 78: "mm:ss", 79: "[h]:mm:ss", 80: "mm:ss.0",
}

// localDates are the built-in dates of Chinese, Japanese, Korean and Thai.
var localDates = []int{27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58, 71, 72, 73, 74, 81}

// BuiltIn returns the code of a format that a file names only by its number.
func BuiltIn(id int) string {
	if slices.Contains(localDates, id) {
		return isoDate
	}
	return builtIn[id]
}

// Parse reads a format code. One that is longer than a spreadsheet allows is General.
func Parse(code string) Format {
	const longestCode = 255
	if code == "" || len([]rune(code)) > longestCode {
		return Format{}
	}
	f := Format{numbers: sectionsOf(code)}
	if last := len(f.numbers) - 1; last >= 3 || f.numbers[last].has(textValue) {
		f.text, f.numbers = &f.numbers[last], f.numbers[:min(last, 3)]
	}
	return f
}

// IsDate reports whether the format shows a day.
func (f Format) IsDate() bool { return len(f.numbers) > 0 && f.numbers[0].showsDay() }

// IsTime reports whether the format shows a day, a time of day or a duration.
func (f Format) IsTime() bool { return len(f.numbers) > 0 && f.numbers[0].isTime() }

// Text returns what a cell with text shows.
func (f Format) Text(text string) string {
	if f.text == nil || !f.text.has(textValue) {
		return text
	}
	var shown strings.Builder
	for _, t := range f.text.tokens {
		if t.kind == textValue {
			shown.WriteString(text)
		} else {
			shown.WriteString(t.text)
		}
	}
	return strings.TrimSpace(shown.String())
}

// Number returns what a cell shows for a value as the file has it. Days count from 1904 or from 1900.
func (f Format) Number(stored string, from1904 bool) string {
	stored = strings.TrimSpace(stored)
	value, err := strconv.ParseFloat(stored, 64)
	if err != nil || math.IsInf(value, 0) || math.IsNaN(value) {
		return stored
	}
	s, signed := f.sectionFor(value)
	number := decimalOf(stored, value)
	var shown string
	switch {
	case s == nil:
		shown = number.general()
	case s.isTime():
		return strings.TrimSpace(s.time(value, from1904))
	case s.has(slash):
		shown = s.fraction(math.Abs(value))
	default:
		shown = s.number(number)
	}
	shown = strings.Join(strings.Fields(shown), " ")
	if signed && value < 0 && strings.ContainsAny(shown, "123456789") {
		return "-" + shown
	}
	return shown
}

// sectionFor returns the section that applies, or nil for General, and whether a negative value needs its sign.
// It needs none in a section that only negative values reach, whose author has written the sign.
func (f Format) sectionFor(value float64) (s *section, signed bool) {
	for i := range f.numbers {
		s, test := &f.numbers[i], f.conditionOf(i)
		if test.holds(value) {
			return s, !test.onlyNegative() && !(i == 1 && test.operator == "" && f.conditionOf(0).takesAllPositive())
		}
	}
	return nil, true
}

// conditionOf returns a section's own condition, or the one that its place implies.
func (f Format) conditionOf(i int) condition {
	switch own := f.numbers[i].condition; {
	case own.operator != "" || i == len(f.numbers)-1:
		return own
	case i == 1:
		return condition{"<", 0}
	case len(f.numbers) == 2:
		return condition{">=", 0}
	default:
		return condition{">", 0}
	}
}

// condition compares a value with a limit. With no operator, it always holds.
type condition struct {
	operator string
	limit    float64
}

func (c condition) holds(value float64) bool {
	has := func(sign string) bool { return strings.Contains(c.operator, sign) }
	return c.operator == "" || has("<") && value < c.limit || has(">") && value > c.limit || has("=") && value == c.limit
}

func (c condition) onlyNegative() bool {
	return c.operator == "<" && c.limit <= 0 || (c.operator == "<=" || c.operator == "=") && c.limit < 0
}

func (c condition) takesAllPositive() bool {
	return (c.operator == ">" || c.operator == ">=") && c.limit <= 0
}
