// Package volatile knows what differs between two fetches of a page that nobody has edited: ages such as "2 hours ago",
// session ids, nonces and signatures in URLs, and the order of teasers. A missed change is worse than a false one, so all else counts.
package volatile

import (
	"regexp"
	"slices"
	"strings"
)

// Alike reports whether two Markdown texts differ in nothing but what is volatile. Code blocks are compared as they are.
// The marks are those of the page that after was read from. Only the lines that differ cost more than a comparison.
func Alike(before, after string, marks Marks) bool {
	if strings.Count(before, "\n") != strings.Count(after, "\n") {
		return false
	}
	if alikeInOrder(before, after, marks) {
		return true
	}
	reordered := inOrderOf(before, after)
	return reordered != after && alikeInOrder(before, reordered, marks)
}

func alikeInOrder(before, after string, marks Marks) bool {
	var context blockContext
	for line := range strings.SplitSeq(after, "\n") {
		var old string
		old, before, _ = strings.Cut(before, "\n")
		context.enter(line)
		if old != line && !context.alike(old, line, marks) {
			return false
		}
	}
	return true
}

// blockContext is where in a text a line stands.
type blockContext struct {
	// fence is the one that has opened a code block, or empty.
	fence string
	// header is the first row of a table, or empty.
	header string
}

func (c *blockContext) enter(line string) {
	text := strings.TrimLeft(line, " >-")
	fence := text[:len(text)-len(strings.TrimLeft(text, "`~"))]
	switch {
	case c.fence != "" && strings.HasPrefix(fence, c.fence):
		c.fence = ""
	case c.fence == "" && len(fence) >= len("```"):
		c.fence = fence
	case !strings.HasPrefix(text, "|"):
		c.header = ""
	case c.header == "":
		c.header = line
	}
}

// ageColumn is the heading of a column whose durations are the time since something.
var ageColumn = regexp.MustCompile(`(?i)^[\s\[*]*(age|idle|activity|updated|` +
	`last (commit|change|changed|update|updated|activity|post|seen))[\s*]*(\]|$)`)

func (c *blockContext) alike(before, after string, marks Marks) bool {
	if c.fence != "" {
		return false
	}
	headings, old, cells := strings.Split(c.header, "|"), strings.Split(before, "|"), strings.Split(after, "|")
	if len(old) != len(headings) || len(cells) != len(headings) {
		return linesAlike(before, after, marks, false)
	}
	for i, heading := range headings {
		if old[i] != cells[i] && !linesAlike(old[i], cells[i], marks, ageColumn.MatchString(heading)) {
			return false
		}
	}
	return true
}

func linesAlike(before, after string, marks Marks, inAgeColumn bool) bool {
	return slices.EqualFunc(cutAtTimes(steadyLine(before)), cutAtTimes(steadyLine(after)), func(old, now piece) bool {
		switch {
		case old.text == now.text:
			return true
		case old.kind == plainText || now.kind == plainText:
			return false
		case old.clock != "" && now.clock != "":
			return old.clock == now.clock
		default:
			return now.kind == age || inAgeColumn && !now.hasYears || marks.has(now.text)
		}
	})
}

// renderTime is how a page says what it cost its server.
var renderTime = regexp.MustCompile(`(?i)(page (?:was )?(?:generated|created|rendered|served) in:? )[\d.,]+`)

func steadyLine(line string) string {
	if strings.Contains(line, "ed in") {
		line = renderTime.ReplaceAllString(line, "$1")
	}
	return steadyURLs(line)
}
