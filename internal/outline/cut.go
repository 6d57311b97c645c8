package outline

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// frame is what each piece of a block repeats: a table's header, or the fences of code.
type frame struct {
	head, tail string
	// from and to bound what is shared out among the pieces.
	from, to int
}

// frameOf returns no head or tail if they would take half of a chunk's size.
func frameOf(markdown string, b block, size int) frame {
	f := frame{from: b.start, to: b.end}
	if b.kind != table && b.kind != code {
		return f
	}
	s := shapeOf(markdown, b)
	indent := strings.Repeat(" ", s.column)
	first, rest, _ := strings.Cut(s.text, "\n")
	f.head = indent + first + "\n"
	if b.kind == table {
		var rule string
		rule, rest, _ = strings.Cut(rest, "\n")
		f.head += rule + "\n"
	} else {
		fence := fenceOf(first)
		f.tail = "\n" + indent + fence
		if at := strings.LastIndexByte(rest, '\n'); at >= 0 && strings.HasPrefix(strings.TrimSpace(rest[at:]), fence) {
			f.to -= len(rest) - at
		}
	}
	if f.from = b.end - len(rest); !fits(f.head+f.tail, size/2-1) {
		return frame{from: b.start, to: b.end}
	}
	return f
}

// breaks are the places to cut a block, best first: after a line, a sentence or a word.
var breaks = [][]string{{"\n"}, {". ", "? ", "! ", "。", "？", "！"}, {" ", "、", "，"}}

// lastBreak returns the best place to cut s, at limit or before it. In prose, a piece has at least a third of that.
func lastBreak(s string, limit int, isProse bool) int {
	earliest := 0
	if isProse {
		earliest = limit / 3
	}
	if strings.HasPrefix(s[limit:], "\n") {
		limit++
	}
	for _, marks := range breaks {
		best := 0
		for _, mark := range marks {
			if at := strings.LastIndex(s[:limit], mark); at >= 0 {
				best = max(best, at+len(mark))
			}
		}
		if isProse {
			best = beforeBoldLines(s[:best])
		}
		if best > earliest {
			return best
		}
	}
	return limit
}

// beforeBoldLines returns the length of s without its last lines, if they are a title or a term inside a quote or a tight list.
func beforeBoldLines(s string) int {
	for {
		text := strings.TrimRight(s, "> \n")
		start := strings.LastIndexByte(text, '\n') + 1
		if !isBold(strings.TrimLeft(text[start:], "> -")) {
			return len(s)
		}
		s = s[:start]
	}
}

// firstBreak returns the best place in s for an overlap to begin, or len(s) if there is none. Only prose begins inside a line.
func firstBreak(s string, isProse bool) int {
	if !isProse {
		_, rest, _ := strings.Cut(s, "\n")
		return len(s) - len(rest)
	}
	for _, marks := range breaks {
		best := len(s)
		for _, mark := range marks {
			if at := strings.Index(s, mark); at >= 0 {
				best = min(best, at+len(mark))
			}
		}
		if best <= len(s)*2/3 {
			return best
		}
	}
	if first, size := utf8.DecodeRuneInString(s); size > 2 && unicode.IsLetter(first) {
		return 0 // a script without spaces
	}
	return len(s)
}

// prefixLen returns the bytes in the first count characters of s, and suffixLen those in the last.
func prefixLen(s string, count int) int {
	at := 0
	for ; count > 0 && at < len(s); count-- {
		_, width := utf8.DecodeRuneInString(s[at:])
		at += width
	}
	return at
}

func suffixLen(s string, count int) int {
	at := len(s)
	for ; count > 0 && at > 0; count-- {
		_, width := utf8.DecodeLastRuneInString(s[:at])
		at -= width
	}
	return len(s) - at
}

// fits reports whether s has at most room characters, in a time that does not grow with s.
func fits(s string, room int) bool {
	return len(s) <= room || len(s)/utf8.UTFMax <= room && length(s) <= room
}

func length(s string) int { return utf8.RuneCountInString(s) }

func trimEnd(s string) string { return strings.TrimRightFunc(s, unicode.IsSpace) }
