package markdown

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

// maxNesting is how deep lists and quotes go. Each level lengthens every line, so deeper ones are flattened.
const maxNesting = 16

// layout places finished blocks in the output, inside their lists and quotes.
type layout struct {
	out        []byte
	containers []container
	// tight says that no blank line is needed if the next block starts a list item.
	tight bool
	// rule says that a thematic break is due, if a block follows.
	rule bool

	anchors []fetch.Anchor
	// due are the fragments that open at the next line to be written.
	due []string
}

// container is an open list item or quote. It leaves no trace until a block is written in it.
type container struct {
	// first starts its first line, and rest the others.
	first, rest string
	started     bool
}

// startBlock separates the next block from the last and writes its markers.
func (l *layout) startBlock() {
	if cap(l.out)-len(l.out) < 512 {
		l.out = slices.Grow(l.out, len(l.out)+1024) // append would grow a long page by small steps
	}
	if l.rule {
		l.out = append(l.out, "\n\n---"...)
		l.rule, l.tight = false, false
	}
	if len(l.out) > 0 {
		if opensItem := len(l.containers) > 0 && !l.containers[len(l.containers)-1].started; !l.tight || !opensItem {
			l.blankLine()
		}
		l.out = append(l.out, '\n')
	}
	l.tight = false
	l.placeDue()
	for i := range l.containers {
		c := &l.containers[i]
		if c.started {
			l.out = append(l.out, c.rest...)
		} else {
			l.out = append(l.out, c.first...)
		}
		c.started = true
	}
}

// newLine starts another line of the same block.
func (l *layout) newLine() {
	l.out = append(l.out, '\n')
	l.continueContainers()
}

func (l *layout) continueContainers() {
	for _, c := range l.containers {
		if c.started {
			l.out = append(l.out, c.rest...)
		}
	}
}

func (l *layout) blankLine() {
	l.newLine()
	l.out = bytes.TrimRight(l.out, " ")
}

// writeLines writes a block whose lines need no escapes. Each of the marks in it becomes an anchor at the start of its line.
func (l *layout) writeLines(block string, marks []fetch.Anchor) {
	end := -1
	for line := range strings.SplitSeq(block, "\n") {
		first := end < 0
		end += 1 + len(line)
		marks = l.await(marks, end-1)
		switch {
		case first:
			l.startBlock()
		case line == "":
			l.blankLine()
		default:
			l.out = append(l.out, '\n')
			l.placeDue()
			l.continueContainers()
		}
		l.out = append(l.out, line...)
	}
	l.await(marks, math.MaxInt)
}

// writeParagraph makes anchors of the marks in text, and returns those that stand at its end.
func (l *layout) writeParagraph(text []byte, marks []fetch.Anchor) []fetch.Anchor {
	marks = l.await(marks, 0)
	l.startBlock()
	for end := 0; ; end++ {
		line, rest, more := bytes.Cut(text, []byte("\n"))
		l.out = appendLine(l.out, line)
		for end += len(line); len(marks) > 0 && marks[0].Offset < end; marks = marks[1:] {
			l.anchors = append(l.anchors, fetch.Anchor{Offset: len(l.out) - (end - marks[0].Offset), Fragment: marks[0].Fragment})
		}
		if !more {
			return marks
		}
		l.out = append(l.out, "  "...)
		l.newLine()
		text = rest
	}
}

// writeInCell adds a block to a table cell, which has but one line.
func (l *layout) writeInCell(text, cellBreak string) {
	if len(l.out) > 0 {
		l.out = append(l.out, cellBreak...)
	}
	l.placeDue()
	for i := range l.containers {
		if c := &l.containers[i]; !c.started {
			l.out = append(l.out, c.first...)
			c.started = true
		}
	}
	l.out = append(l.out, text...)
}

// cellText returns a paragraph in the form that ends neither a cell nor its row.
func cellText(text []byte, cellBreak string) string {
	return strings.ReplaceAll(strings.ReplaceAll(string(text), "|", `\|`), "\n", cellBreak)
}

// appendLine adds a line of inline Markdown so that it starts no block.
func appendLine(out, line []byte) []byte {
	if at := blockMarkerAt(line); at >= 0 {
		out, line = append(append(out, line[:at]...), '\\'), line[at:]
	}
	return append(out, line...)
}

// blockMarkerAt returns the byte that would make a line of text a heading, quote, list, rule or table, or -1.
func blockMarkerAt(line []byte) int {
	endsMarker := func(i int) bool { return i == len(line) || line[i] == ' ' }
	if len(line) == 0 {
		return -1
	}
	switch line[0] {
	case '>':
		return 0
	case '#':
		if endsMarker(len(line) - len(bytes.TrimLeft(line, "#"))) {
			return 0
		}
	case '-', '+', '=', '|', ':':
		if endsMarker(1) || len(bytes.Trim(line, "-=|: ")) == 0 {
			return 0
		}
	default:
		i := 0
		for i < len(line) && '0' <= line[i] && line[i] <= '9' {
			i++
		}
		if i > 0 && i < len(line) && (line[i] == '.' || line[i] == ')') && endsMarker(i+1) {
			return i
		}
	}
	return -1
}
