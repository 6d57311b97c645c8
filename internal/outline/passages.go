package outline

import (
	"sort"
	"strings"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

// Passage is a few sentences, or lines of code, that a search can show and cite.
type Passage struct {
	Start, End int
	// Path has the enclosing headings and terms, and Fragment is that of its page or the innermost of them, or "".
	Path     []string
	Fragment string
	Code     bool
	// HasTerm says that it has a defined term.
	HasTerm bool
}

// Passages cuts markdown wherever a section, a definition, code or an anchor begins, and between those into pieces
// of about size bytes. No passage but the last is shorter than least, which bounds their number.
func Passages(markdown string, anchors []fetch.Anchor, pages Pages, least, size int) []Passage {
	var found []Passage
	var last *scope
	for _, b := range citedBlocks(markdown, anchors) {
		for start := b.start; start < b.end; {
			end := start + passageEnd(markdown[start:b.end], size)
			if i := sort.Search(len(anchors), func(i int) bool { return anchors[i].Offset > start }); i < len(anchors) {
				end = min(end, anchors[i].Offset)
			}
			next := Passage{
				Start: start, End: end, Path: b.scope.path, Fragment: fragmentAt(anchors, pages, b, start),
				Code: b.kind == code, HasTerm: start < b.scope.termsEnd,
			}
			if n := len(found) - 1; n >= 0 && (found[n].End-found[n].Start < least || b.scope == last && found[n].takes(next, size)) {
				found[n].End, found[n].HasTerm = end, found[n].HasTerm || next.HasTerm
			} else {
				found = append(found, next)
			}
			start, last = end, b.scope
		}
	}
	return found
}

// takes reports whether p has room for the next piece of its scope. A short passage, such as a heading, always has.
func (p Passage) takes(next Passage, size int) bool {
	return p.Code == next.Code && p.Fragment == next.Fragment && (next.End-p.Start <= size || p.End-p.Start < size/4)
}

// passageEnd returns the first end of a line, or else of a sentence or a word, after size bytes.
func passageEnd(text string, size int) int {
	if len(text) <= size+size/2 {
		return len(text)
	}
	near := text[size:min(len(text), 2*size)]
	for _, mark := range []string{"\n", ". ", "。", " ", "，", "、"} {
		if at := strings.Index(near, mark); at >= 0 {
			return size + at + len(mark)
		}
	}
	// Text with no spaces is cut at a comma, or before the first byte of a character beyond ASCII.
	for at := size; at < len(text); at++ {
		if c := text[at]; c <= ' ' || c == ',' || c >= 0xc0 {
			return at
		}
	}
	return len(text)
}
