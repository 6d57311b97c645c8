package dashboard

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// A part ends at the first paragraph after partBytes, or else at maxPartBytes. That bounds the time that one screen takes to render.
const partBytes, maxPartBytes = 200_000, 250_000

// part is a range of a long text.
type part struct {
	start, end int
	// lead opens again the code or the table that the part begins in.
	lead string
}

var (
	fenceLine = regexp.MustCompile("^(```+|~~~+)")
	tableRule = regexp.MustCompile(`^\|[-:| ]+\n`)
)

// partsOf returns at least one part.
func partsOf(text string) (parts []part) {
	var open part
	var fence, lead, previous string
	closeAt := func(end int) {
		parts = append(parts, part{open.start, end, open.lead})
		open = part{start: end, lead: lead}
	}
	at := 0
	for line := range strings.Lines(text) {
		size := at - open.start
		if size >= partBytes && previous == "\n" && fence == "" || size >= partBytes && size+len(line) > maxPartBytes {
			closeAt(at)
		}
		for at += len(line); at-open.start > maxPartBytes; {
			end := open.start + partBytes
			for !utf8.RuneStart(text[end]) {
				end++
			}
			closeAt(end)
		}
		switch marker := fenceLine.FindString(line); {
		case fence != "":
			if strings.HasPrefix(marker, fence) && strings.TrimSpace(line) == marker {
				fence, lead = "", ""
			}
		case marker != "":
			fence, lead = marker, marker+"\n"
		case tableRule.MatchString(line) && len(previous)+len(line) < maxPartBytes-partBytes:
			lead = previous + line
		case line == "\n":
			lead = ""
		}
		previous = line
	}
	closeAt(len(text))
	return parts
}
