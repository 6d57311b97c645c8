package markdown

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

// style is the marker that opens a span.
type style string

const (
	strong   style = "**"
	italic   style = "*"
	struck   style = "~~"
	linkText style = "["
)

const maxRepeatedTarget = 512

// span is a styled range of a paragraph. Its start is negative until it has text.
type span struct {
	style      style
	start, end int
	// target is a link's destination. A link round several blocks repeats it in each, until written passes maxRepeatedTarget.
	target  string
	written int
}

// paragraph gathers inline content. White space and markers wait for the text that follows them,
// so that no span is empty, or starts or ends with a space.
type paragraph struct {
	buf []byte
	// gap is the space or line break that is due before more text, or 0.
	gap    byte
	open   []span
	closed []span
	// code is the content of a code span that is due; neighbours join it, since `a``b` would be one span.
	code []byte
	// lastCode is the content of the last code span, which stands at buf[codeStart:codeEnd].
	lastCode           string
	codeStart, codeEnd int
	// cellBreak stands for a line break in a table's cell. It is empty elsewhere.
	cellBreak string
	// marks are the pages that begin in buf. The first placed of them have their offsets, and the rest wait for text.
	marks  []fetch.Anchor
	placed int
}

func (p *paragraph) inCell() bool { return p.cellBreak != "" }

func (p *paragraph) placeMarks() {
	for ; p.placed < len(p.marks); p.placed++ {
		p.marks[p.placed].Offset = len(p.buf)
	}
}

func (p *paragraph) space() {
	if p.gap == 0 {
		p.gap = ' '
	}
}

// begin writes whatever waits for content.
func (p *paragraph) begin() {
	p.flushCode()
	if p.gap != 0 && len(p.buf) > 0 {
		p.buf = append(p.buf, p.gap)
	}
	p.gap = 0
	p.placeMarks()
	for i := range p.open {
		s := &p.open[i]
		if s.start >= 0 {
			continue
		}
		s.start = len(p.buf)
		if s.target != "" {
			if last := len(p.buf) - 1; last >= 0 && p.buf[last] == '!' {
				p.buf = append(p.buf[:last], '\\', '!')
				p.shiftEdges(last + 1)
			}
			p.buf = append(p.buf, '[')
		}
	}
}

// shiftEdges moves the edges of spans from at to the byte after.
func (p *paragraph) shiftEdges(at int) {
	for i := len(p.closed) - 1; i >= 0 && p.closed[i].end == at; i-- {
		p.closed[i].end++
	}
	for i := range p.open {
		if p.open[i].start == at {
			p.open[i].start++
		}
	}
}

// raw writes Markdown as it is.
func (p *paragraph) raw(markdown string) {
	p.begin()
	p.buf = append(p.buf, markdown...)
}

// codeSpan writes code. Pieces that touch become one span, and lose the emphasis that only some of them have:
// Markdown has no way to write {<var>m</var>} in code without a space that was not there.
func (p *paragraph) codeSpan(code string) {
	opensLink := slices.ContainsFunc(p.open, func(s span) bool { return s.start < 0 && s.target != "" })
	switch {
	case p.gap != 0 || opensLink:
		p.begin()
	case len(p.code) > 0:
	case p.codeEnd > 0 && p.codeEnd == len(p.buf):
		for len(p.closed) > 0 && p.closed[len(p.closed)-1].end == p.codeEnd {
			p.closed = p.closed[:len(p.closed)-1]
		}
		p.buf, p.code = p.buf[:p.codeStart], append(p.code, p.lastCode...)
	default:
		if bytes.HasSuffix(p.buf, []byte("`")) {
			p.space()
		}
		p.begin()
	}
	p.code = append(p.code, code...)
}

func (p *paragraph) flushCode() {
	if len(p.code) == 0 {
		return
	}
	code := string(p.code)
	p.code, p.lastCode, p.codeStart = p.code[:0], code, len(p.buf)
	if len(p.buf) > 0 && p.buf[0] == '[' && p.has(linkText) {
		code = strings.ReplaceAll(code, "]:", "] :") // or the paragraph would be a link definition
	}
	fence := FenceFor(code, 1)
	if code[0] == '`' || code[len(code)-1] == '`' {
		code = " " + code + " "
	}
	p.buf = append(append(append(p.buf, fence...), code...), fence...)
	p.codeEnd = len(p.buf)
}

func (p *paragraph) has(s style) bool {
	return slices.ContainsFunc(p.open, func(open span) bool { return open.style == s })
}

func (p *paragraph) push(s style, target string) {
	p.open = append(p.open, span{style: s, start: -1, target: target})
}

func (p *paragraph) pop() {
	p.end(&p.open[len(p.open)-1])
	p.open = p.open[:len(p.open)-1]
}

func (p *paragraph) end(s *span) {
	if s.start < 0 {
		return
	}
	p.flushCode()
	switch last := len(p.closed) - 1; {
	case s.target != "":
		p.buf = append(append(append(p.buf, "]("...), s.target...), ')')
		if s.written += len(s.target); s.written > maxRepeatedTarget {
			s.target = ""
		}
	case s.style == linkText:
	case last >= 0 && p.closed[last].style == s.style && p.closed[last].end == s.start:
		p.closed[last].end = len(p.buf)
	default:
		p.closed = append(p.closed, span{style: s.style, start: s.start, end: len(p.buf)})
	}
	s.start = -1
}

// finish returns the paragraph, valid until the next write. Open spans go on in the next one.
func (p *paragraph) finish() []byte {
	p.flushCode()
	for i := len(p.open) - 1; i >= 0; i-- {
		p.end(&p.open[i])
	}
	p.placeMarks()
	text := p.buf
	if len(p.closed) > 0 {
		text = withEmphasis(text, p.closed, p.marks)
	}
	p.buf, p.closed, p.gap, p.placed, p.codeEnd = p.buf[:0], p.closed[:0], 0, 0, 0
	return text
}

// withEmphasis inserts the markers of those spans that Markdown would read as emphasis.
// The others lose their style, since their markers would show as text. It moves the marks along with their text.
func withEmphasis(text []byte, spans []span, marks []fetch.Anchor) []byte {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	out := make([]byte, 0, len(text)+4*len(spans))
	var open []span
	written, lastEnd := 0, -1
	moveMarks := func(before int) {
		for ; len(marks) > 0 && marks[0].Offset < before; marks = marks[1:] {
			marks[0].Offset += len(out) - written
		}
	}
	closeUpTo := func(at int) {
		for len(open) > 0 && open[len(open)-1].end <= at {
			s := open[len(open)-1]
			moveMarks(s.end)
			out = append(append(out, text[written:s.end]...), s.style...)
			open, written, lastEnd = open[:len(open)-1], s.end, s.end
		}
	}
	for _, s := range spans {
		closeUpTo(s.start)
		if s.start != lastEnd && isFlanked(text, s, len(open) > 0) {
			moveMarks(s.start + 1)
			out = append(append(out, text[written:s.start]...), s.style...)
			open, written = append(open, s), s.start
		}
	}
	closeUpTo(len(text))
	moveMarks(len(text) + 1)
	return append(out, text[written:]...)
}

// isFlanked applies CommonMark's flanking rules. The markers of a nested span must be able only to open
// and only to close, or they could pair with the outer ones.
func isFlanked(text []byte, s span, nested bool) bool {
	before, after := ' ', ' '
	if s.start > 0 {
		before, _ = utf8.DecodeLastRune(text[:s.start])
	}
	if s.end < len(text) {
		after, _ = utf8.DecodeRune(text[s.end:])
	}
	first, _ := utf8.DecodeRune(text[s.start:])
	last, _ := utf8.DecodeLastRune(text[:s.end])
	if s.style == struck && (before == '~' || last == '~') {
		return false
	}
	if nested {
		// In a cell a line break is <br>, which is punctuation.
		return (before == ' ' || before == '\n' && isWordRune(first)) && (after == ' ' || (after == '\n' || isPunctuation(after)) && isWordRune(last))
	}
	return (isWordRune(first) || unicode.IsSpace(before) || isPunctuation(before)) &&
		(isWordRune(last) || unicode.IsSpace(after) || isPunctuation(after))
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// isPunctuation is true of what every version of CommonMark counts as such.
func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}
