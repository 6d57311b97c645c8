package outline

import (
	"regexp"
	"strings"
)

type kind int

const (
	prose kind = iota
	heading
	code
	table
	// verbatim is front matter, display math, or HTML in which blank lines end nothing.
	verbatim
)

// block is a run of whole lines that belong together.
type block struct {
	kind       kind
	start, end int
	// level and title are a heading's.
	level int
	title string
	// scope is set by scopedBlocks.
	scope *scope
	// fragment is set by citedBlocks. An anchor in the block itself overrides it.
	fragment string
}

var (
	atxHeading  = regexp.MustCompile(`^(#{1,6})(?:[ \t]+(.*?))??(?:[ \t]+#+)?$`)
	listMarker  = regexp.MustCompile(`^(?:[-+*]|\d{1,9}[.)])(?: {1,4}|\t|$)`)
	tableRule   = regexp.MustCompile(`^\|?(?: *:?-+:? *\|)+(?: *:?-+:?)?$`)
	rawHTML     = regexp.MustCompile(`^<(pre|script|style|textarea)(?:[ >]|$)`)
	frontMatter = regexp.MustCompile(`^\x{FEFF}?(?:---\r?\n(?:#.*\n)*[\w"'-]+ *:(?s:.*?)\n---|\+\+\+\r?\n(?s:.*?)\n\+\+\+) *(?:\r?\n|$)`)
)

// scanner walks the lines of a text.
type scanner struct {
	text string
	// at is where the next line starts.
	at    int
	found []block
	// inItem is the indent of the content of the open top-level list item, or 0.
	inItem int
	// open says that the next line may continue the last block, and bare that this is a top-level paragraph.
	open, bare bool
}

func blocks(markdown string) []block {
	s := scanner{text: markdown, at: len(frontMatter.FindString(markdown))}
	if s.at > 0 {
		s.found = append(s.found, block{kind: verbatim, end: s.at})
	} else if strings.HasPrefix(markdown, "\ufeff") {
		s.at = len("\ufeff")
	}
	for s.at < len(markdown) {
		s.scanLine()
	}
	return s.found
}

// peek returns the next line without the space around it, its indent, and where it ends.
func (s *scanner) peek() (line string, indent, end int) {
	line, _, _ = strings.Cut(s.text[s.at:], "\n")
	end = min(s.at+len(line)+1, len(s.text))
	for ; line != "" && (line[0] == ' ' || line[0] == '\t'); line = line[1:] {
		if indent++; line[0] == '\t' {
			indent = (indent + 3) / 4 * 4
		}
	}
	return strings.TrimRight(line, " \t\r"), indent, end
}

func (s *scanner) scanLine() {
	start := s.at
	line, indent, end := s.peek()
	s.at = end
	if line == "" {
		s.open, s.bare = false, false
		return
	}
	top := indent < 4 && (s.inItem == 0 || indent < s.inItem)
	if top && s.scanTop(start, line) {
		s.inItem, s.open, s.bare = 0, false, false
		return
	}
	if marker := listMarker.FindString(line); marker != "" && (top || s.inItem > 0) {
		if line, indent = line[len(marker):], indent+max(len(marker), 2); top {
			s.inItem, s.open = indent, false
		}
		s.bare = false
	} else if top && (!s.open || line[0] == '>' || fenceOf(line) != "") {
		s.inItem, s.bare = 0, line[0] != '>' && line[0] != '<'
	}

	switch fence := fenceOf(line); {
	case fence != "" && (top || s.inItem > 0):
		s.skipCode(fence, indent)
		s.found = append(s.found, block{kind: code, start: start, end: s.at})
		s.open, s.bare = false, false
	case s.open:
		last := &s.found[len(s.found)-1]
		if (s.bare || s.inItem > 0) && last.kind == prose && tableRule.MatchString(line) {
			if s.bare = false; strings.IndexByte(s.text[last.start:start], '\n') == start-last.start-1 {
				last.kind = table
			}
		}
		last.end = end
	default:
		s.found = append(s.found, block{kind: prose, start: start, end: end})
		s.open = true
	}
}

// scanTop reports whether the line, which is in no list, is a heading, a rule or the start of a verbatim block.
func (s *scanner) scanTop(start int, line string) bool {
	only := func(marks string) bool { return strings.Trim(line, marks) == "" }
	switch mark := line[:1]; {
	case mark == "#":
		match := atxHeading.FindStringSubmatch(line)
		if match == nil {
			return false
		}
		s.found = append(s.found, block{kind: heading, start: start, end: s.at, level: len(match[1]), title: match[2]})
	case s.bare && (only("=") || only("-")):
		last := &s.found[len(s.found)-1]
		*last = block{kind: heading, start: last.start, end: s.at, level: 1 + strings.Index("=-", mark), title: s.text[last.start:start]}
	case strings.ContainsAny(mark, "-*_") && only(mark+" ") && strings.Count(line, mark) >= 3:
		s.found = append(s.found, block{kind: prose, start: start, end: s.at})
	default:
		closer, rest := closerOf(line)
		if closer == "" {
			return false
		}
		for !strings.Contains(rest, closer) && s.at < len(s.text) {
			if rest, _, s.at = s.peek(); rest == "" && closer == "$$" {
				break
			}
		}
		s.found = append(s.found, block{kind: verbatim, start: start, end: s.at})
	}
	return true
}

// closerOf returns what ends the verbatim block that the line opens, if it opens one.
func closerOf(line string) (closer, rest string) {
	if line == "$$" {
		return line, ""
	}
	if strings.HasPrefix(line, "<!--") {
		return "-->", line
	}
	if match := rawHTML.FindStringSubmatch(line); match != nil {
		return "</" + match[1] + ">", line
	}
	return "", ""
}

// fenceOf returns the run of backticks or tildes with which a line opens code, or "".
func fenceOf(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

// skipCode moves past the closing fence, or to the end of the list item that holds the code.
func (s *scanner) skipCode(fence string, fenceIndent int) {
	maxIndent := 3
	if s.inItem > 0 {
		maxIndent += fenceIndent
	}
	for s.at < len(s.text) {
		line, indent, end := s.peek()
		if line != "" && indent < s.inItem {
			return
		}
		if s.at = end; indent <= maxIndent && strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "" {
			return
		}
	}
}
