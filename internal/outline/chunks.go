package outline

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Chunk is a piece of one section.
type Chunk struct {
	// Path is that of its section.
	Path []string
	Text string
}

// Chunks cuts markdown at its headings, and within a section into pieces of at most size characters,
// which must be positive. Paragraphs, code and tables stay whole where they fit; otherwise each piece
// of code gets its fences, and each piece of a table its header. A heading with no text of its own
// goes with the next section, and an edit moves no cut outside its own section.
func Chunks(markdown string, size int) []Chunk {
	all := blocks(markdown)
	c := chunker{text: markdown, size: size}
	for _, section := range sections(markdown, all) {
		if !c.onlyHeadings {
			c.flush()
		}
		for ; len(all) > 0 && all[0].start < section.End; all = all[1:] {
			c.add(all[0], section.Path)
		}
	}
	c.flush()
	return c.chunks
}

// chunker gathers neighbouring blocks, text[start:end], until the next would not fit.
type chunker struct {
	text         string
	size         int
	chunks       []Chunk
	path         []string
	start, end   int
	used         int
	onlyHeadings bool
}

func (c *chunker) add(b block, path []string) {
	source := trimEnd(c.text[b.start:b.end])
	end := b.start + len(source)
	if c.used > 0 {
		if grown := c.used + length(c.text[c.end:end]); grown <= c.size {
			c.end, c.used, c.path, c.onlyHeadings = end, grown, path, c.onlyHeadings && b.kind == heading
			return
		}
	}
	if length(source) <= c.size {
		c.flush()
		c.start, c.end, c.used, c.path, c.onlyHeadings = b.start, end, length(source), path, b.kind == heading
		return
	}

	lead := "" // the headings above a block that is cut anyway go with its first piece
	if c.onlyHeadings && length(c.text[c.start:b.start]) <= c.size/2 {
		lead, c.used = c.text[c.start:b.start], 0
	}
	c.flush()
	head, body, tail := frame(b.kind, source)
	if length(head+tail) >= c.size/2 {
		head, body, tail = "", source, ""
	}
	for ; body != ""; lead = "" {
		var piece string
		if piece, body = cut(body, c.size-length(lead+head+tail), b.kind == prose); lead+piece != "" {
			c.chunks = append(c.chunks, Chunk{path, lead + head + piece + tail})
		}
	}
}

func (c *chunker) flush() {
	if c.used > 0 {
		c.chunks = append(c.chunks, Chunk{c.path, c.text[c.start:c.end]})
	}
	c.used, c.onlyHeadings = 0, false
}

// frame parts what each piece of a block repeats from what is shared out among them.
func frame(k kind, source string) (head, body, tail string) {
	first, rest, _ := strings.Cut(source, "\n")
	opening := strings.TrimLeft(first, " \t")
	switch fence := fenceOf(opening); {
	case k == table:
		rule, rows, _ := strings.Cut(rest, "\n")
		return first + "\n" + rule + "\n", rows, ""
	case k == code && fence != "":
		if at := strings.LastIndexByte(rest, '\n'); at >= 0 && strings.HasPrefix(strings.TrimSpace(rest[at:]), fence) {
			rest = rest[:at]
		}
		return first + "\n", rest, "\n" + first[:len(first)-len(opening)] + fence
	default:
		return "", source, ""
	}
}

var (
	lineEnds  = [][]string{{"\n"}}
	proseEnds = [][]string{{"\n"}, {". ", "? ", "! ", "。", "？", "！"}, {" ", "、", "，"}}
)

// cut takes at most room characters from s, and ends them with a line, or in prose with a sentence or a word.
func cut(s string, room int, isProse bool) (piece, rest string) {
	limit := 0
	for ; room > 0 && limit < len(s); room-- {
		_, width := utf8.DecodeRuneInString(s[limit:])
		limit += width
	}
	if limit == len(s) || s[limit] == '\n' {
		return trimEnd(s[:limit]), strings.TrimPrefix(s[limit:], "\n")
	}
	ends, earliest := lineEnds, 0
	if isProse {
		ends, earliest = proseEnds, limit/3
	}
	for _, marks := range ends {
		best := 0
		for _, mark := range marks {
			if at := strings.LastIndex(s[:limit], mark); at >= 0 {
				best = max(best, at+len(mark))
			}
		}
		if best > earliest {
			return trimEnd(s[:best]), s[best:]
		}
	}
	return trimEnd(s[:limit]), s[limit:]
}

func length(s string) int { return utf8.RuneCountInString(s) }

func trimEnd(s string) string { return strings.TrimRightFunc(s, unicode.IsSpace) }
