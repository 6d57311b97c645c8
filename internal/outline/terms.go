package outline

import (
	"slices"
	"strings"
)

// maxTermDepth is how deep definitions nest. A deeper one is only text.
const maxTermDepth = 8

// scope is a section without its subsections, or a definition with its terms.
type scope struct {
	// parent is the scope of the enclosing definition or heading, or nil.
	parent *scope
	path   []string
	// start and end are those of its first and last block.
	start, end int
	// depth is 0 for a section, and for a definition one more than its parent's.
	depth int
	// terms are a definition's, as plain text. They stand at the column indent, and end at termsEnd.
	terms            []string
	indent, termsEnd int
	// fragment is set by citedBlocks: that of its heading or term, or else its parent's.
	fragment string
}

func (s *scope) section() *scope {
	for s.depth > 0 {
		s = s.parent
	}
	return s
}

// Definitions returns a Section of level 0 for each defined term. It spans the definition, with all the terms that share it.
// A term is a paragraph in bold that a list follows, which is how a page's <dt> and <dd> are written.
func Definitions(markdown string) []Section {
	var found []Section
	for _, b := range scopedBlocks(markdown) {
		if s := b.scope; s.start == b.start {
			for _, term := range s.terms {
				found = append(found, Section{
					Title: term, Path: append(slices.Clip(s.parent.path), term), Start: s.start, BodyStart: s.termsEnd, End: s.end, TreeEnd: s.end,
				})
			}
		}
	}
	return found
}

// scopedBlocks returns the blocks without the white space at their ends, each with its innermost scope.
func scopedBlocks(markdown string) []block {
	all := blocks(markdown)
	for i, b := range all {
		all[i].end = b.start + len(trimEnd(markdown[b.start:b.end]))
	}
	all = slices.DeleteFunc(all, func(b block) bool { return b.start == b.end })
	var open []*scope // the enclosing sections, by the length of their paths
	rest := all
	for _, section := range sections(markdown, all) {
		count := 0
		for count < len(rest) && rest[count].start < section.End {
			count++
		}
		s := &scope{path: section.Path, start: rest[0].start}
		if section.Level > 0 {
			if open = append(open[:len(s.path)-1], s); len(open) > 1 {
				s.parent = open[len(open)-2]
			}
		}
		assignScopes(markdown, rest[:count], s)
		rest = rest[count:]
	}
	return all
}

// assignScopes finds the definitions among the blocks of a section.
func assignScopes(markdown string, all []block, current *scope) {
	for len(all) > 0 {
		first := shapeOf(markdown, all[0])
		for current.depth > 0 && (first.indent < current.indent || first.indent == current.indent && !first.isItem()) {
			current = current.parent
		}
		count, isDefined := boldRun(markdown, all)
		if isDefined && current.depth < maxTermDepth {
			current = newDefinition(markdown, all[:count], current)
		}
		count = max(count, 1)
		for i := range count {
			all[i].scope = current
		}
		end := all[count-1].end
		for s := current; s.depth > 0; s = s.parent {
			s.end = end
		}
		current.section().end = end
		all = all[count:]
	}
}

// boldRun counts the bold paragraphs, one below the other, with which all begins, and reports whether a list follows them.
func boldRun(markdown string, all []block) (count int, isDefined bool) {
	column := shapeOf(markdown, all[0]).column
	for i, b := range all {
		s := shapeOf(markdown, b)
		if i > 0 && (s.indent != column || s.isItem()) {
			return i, s.indent == column
		}
		if b.kind != prose || !isBold(s.text) {
			return i, false
		}
	}
	return len(all), false
}

func newDefinition(markdown string, terms []block, parent *scope) *scope {
	s := &scope{parent: parent, start: terms[0].start, depth: parent.depth + 1, indent: shapeOf(markdown, terms[0]).column}
	for _, b := range terms {
		s.termsEnd = b.end
		text := shapeOf(markdown, b).text
		text, _ = WithoutLinks(text[len("**"):len(text)-len("**")], nil)
		for line := range strings.Lines(text) {
			s.terms = append(s.terms, plainTitle(line))
		}
	}
	s.path = append(slices.Clip(parent.path), clipTitle(strings.Join(s.terms, ", ")))
	return s
}

// shape is how a block begins: at indent, and with its text at column, after any list markers.
type shape struct {
	indent, column int
	text           string
}

func (s shape) isItem() bool { return s.column > s.indent }

func shapeOf(markdown string, b block) shape {
	source := markdown[b.start:b.end]
	text := strings.TrimLeft(source, " \t")
	indent := len(source) - len(text)
	for marker := listMarker.FindString(text); marker != ""; marker = listMarker.FindString(text) {
		text = text[len(marker):]
	}
	return shape{indent: indent, column: len(source) - len(text), text: text}
}

// isBold reports whether one span of bold covers the whole text.
func isBold(text string) bool {
	if len(text) < len("**a**") || !strings.HasPrefix(text, "**") || !strings.HasSuffix(text, "**") {
		return false
	}
	inner, inCode := strings.Trim(strings.ReplaceAll(text, `\*`, "x"), "*"), false
	for part := range strings.SplitSeq(inner, "`") {
		if !inCode && strings.Contains(part, "**") {
			return false
		}
		inCode = !inCode
	}
	return inner != ""
}

// shared returns the innermost scope that holds both, or nil.
func shared(a, b *scope) *scope {
	for a != b && a != nil && b != nil {
		if len(a.path) < len(b.path) {
			a, b = b, a
		}
		a = a.parent
	}
	if a != b {
		return nil
	}
	return a
}
