package volatile

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"sync"
)

// Marks are the durations that a page's markup shows to be ages, as in <span title="2026-03-01 10:00:00">16 min.</span>.
// The zero value has none.
type Marks func() map[string]bool

func (m Marks) has(duration string) bool { return m != nil && m()[spaced(duration)] }

// maxMarkedText and maxMarkingTag bound the text and the tag of such an element, in bytes.
const maxMarkedText, maxMarkingTag = 48, 1000

// day is a year, or a date whose year has two digits.
const day = `(\d{4}|\d[./-]\d\d?[./-]\d\d)`

// marking is an attribute that names a moment, or a class for ages. A recipe's datetime="PT16M" is neither.
var marking = regexp.MustCompile(`(?i)\sdatetime=["']?\d{4}-|` +
	`\s(title|aria-label|data-[\w-]+)=["'][^"']*(` + day + `[^"']*\d:\d\d|\d:\d\d[^"']*` + day + `)|` +
	`\sdata-[\w-]*(time|date|stamp|epoch)[\w-]*=["']?[12]\d{9}|` +
	`\sclass=["'][^"']*\b(age-(secs?|mins?|hours?|days?|weeks?|months?|years?)|` +
	`(time)?ago|time-?since|rel(ative)?[_-]?(time|date)|countdown)\b`)

// MarksOf returns the marks of a page. It asks for the HTML only once two texts differ in a duration, which few do.
func MarksOf(page func() []byte) Marks {
	return sync.OnceValue(func() map[string]bool { return markedDurations(page()) })
}

func markedDurations(page []byte) map[string]bool {
	marks := map[string]bool{}
	var outer []byte // the tag before, if that is still open
	for element := range bytes.SplitSeq(page, []byte("<")) {
		tag, text, _ := bytes.Cut(element, []byte(">"))
		if bytes.HasPrefix(tag, []byte("/")) {
			outer = nil
			continue
		}
		text = bytes.TrimSpace(text)
		for _, found := range durationsIn(text) {
			if isMarking(tag) || isMarking(outer) {
				marks[found] = true
			}
		}
		outer = nil
		if len(text) == 0 {
			outer = tag
		}
	}
	return marks
}

func isMarking(tag []byte) bool { return len(tag) <= maxMarkingTag && marking.Match(tag) }

func durationsIn(text []byte) (durations []string) {
	if len(text) > maxMarkedText || !bytes.ContainsAny(text, "0123456789") {
		return nil
	}
	for _, found := range cutAtTimes(html.UnescapeString(string(text))) {
		if found.kind == duration {
			durations = append(durations, spaced(found.text))
		}
	}
	return durations
}

// spaced has one plain space for any gap, as Markdown has.
func spaced(text string) string { return strings.Join(strings.FieldsFunc(text, isGap), " ") }
