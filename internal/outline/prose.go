package outline

import (
	"regexp"
	"strings"
)

const (
	// codeIndent is the indent, within its container, that makes a line code.
	codeIndent = 4
	// maxContainers is how deep lists and quotes nest. A deeper marker is only text.
	maxContainers = 32
)

var (
	// itemMarker begins a list item or, with a colon, a definition.
	itemMarker = regexp.MustCompile(`^([-+*:]|\d{1,9}[.)])( +|$)`)
	// noteMarker begins a footnote, or an admonition or tab of MkDocs. Their text goes on at an indent of four.
	noteMarker    = regexp.MustCompile(`^(?:\[\^[^\]]+\]:|!!! |\?\?\?\+? |=== ") *`)
	thematicBreak = regexp.MustCompile(`^(?:(?:- *){3,}|(?:\* *){3,}|(?:_ *){3,})$`)
	underline     = regexp.MustCompile(`^(?:=+|-+)$`)
)

// container is a quote, or the indent that continues a list item, a definition or a note.
type container int

const quote container = 0

// span is markdown[start:end].
type span struct{ start, end int }

// proseScanner follows lists and quotes to any depth, which blocks does not: a chunk needs only the outermost.
type proseScanner struct {
	found []span
	open  []container
	// fence or closer ends the code or verbatim block that is open.
	fence, closer string
	// inParagraph says that the next line may continue the last span, and inMath that this has an unclosed $$.
	inParagraph, inMath bool
}

// proseSpans returns the paragraphs, headings and tables as whole lines, without code, front matter and verbatim blocks.
func proseSpans(markdown string) []span {
	at := len(frontMatter.FindString(markdown))
	if at == 0 && strings.HasPrefix(markdown, "\ufeff") {
		at = len("\ufeff")
	}
	var s proseScanner
	for line := range strings.Lines(markdown[at:]) {
		s.scanLine(expandTabs(strings.TrimRight(line, " \t\r\n")), span{at, at + len(line)})
		at += len(line)
	}
	return s.found
}

func (s *proseScanner) scanLine(line string, at span) {
	line, depth := s.continueContainers(line)
	if depth == len(s.open) && s.continueLiteral(line) {
		return
	}
	s.fence, s.closer = "", ""
	for depth < maxContainers {
		inner, rest, found := openContainer(line)
		if !found || s.inParagraph && depth == len(s.open) && !s.mayInterrupt(line) {
			break
		}
		s.open, s.inParagraph = append(s.open[:depth], inner), false
		line, depth = rest, depth+1
	}
	text, indent := cutIndent(line)
	if s.inParagraph && text != "" && (indent >= codeIndent || !s.endsParagraph(text)) {
		s.found[len(s.found)-1].end = at.end
		s.inMath = s.inMath != opensMath(text)
		return
	}
	isUnderline := s.inParagraph && underline.MatchString(text)
	s.open, s.inParagraph = s.open[:depth], false
	if text == "" || indent >= codeIndent || isUnderline || thematicBreak.MatchString(text) {
		return
	}
	if closer, rest := closerOf(text); closer != "" {
		if !strings.Contains(rest, closer) {
			s.closer = closer
		}
	} else if s.fence = fenceOf(text); s.fence == "" {
		s.found = append(s.found, at)
		s.inParagraph, s.inMath = !atxHeading.MatchString(text), opensMath(text)
	}
}

// continueContainers takes the markers and indents of the open containers off a line, and counts those that it is in.
func (s *proseScanner) continueContainers(line string) (rest string, depth int) {
	for i, c := range s.open {
		switch text, indent := cutIndent(line); {
		case c == quote && indent < codeIndent && strings.HasPrefix(text, ">"):
			line = strings.TrimPrefix(text[1:], " ")
		case c != quote && (text == "" || indent >= int(c)):
			line = line[min(int(c), len(line)):]
		default:
			return line, i
		}
	}
	return line, len(s.open)
}

// continueLiteral reports whether the line is part of open code or a verbatim block, and closes that at its last line.
func (s *proseScanner) continueLiteral(line string) bool {
	switch text, indent := cutIndent(line); {
	case s.fence != "":
		if indent < codeIndent && strings.HasPrefix(text, s.fence) && strings.Trim(text, s.fence[:1]) == "" {
			s.fence = ""
		}
	case s.closer != "":
		if strings.Contains(text, s.closer) || text == "" && s.closer == "$$" {
			s.closer = ""
		}
	default:
		return false
	}
	return true
}

// mayInterrupt reports whether a marker directly below a paragraph opens a container. An operator or a year does not.
func (s *proseScanner) mayInterrupt(line string) bool {
	text, _ := cutIndent(line)
	match := itemMarker.FindStringSubmatch(text)
	return match == nil || !s.inMath && match[2] != "" && (len(match[1]) == 1 || match[1] == "1." || match[1] == "1)")
}

func (s *proseScanner) endsParagraph(text string) bool {
	if closer, _ := closerOf(text); closer != "" {
		return closer != "$$" || !s.inMath
	}
	return fenceOf(text) != "" || atxHeading.MatchString(text) || thematicBreak.MatchString(text) || !s.inMath && underline.MatchString(text)
}

func opensMath(text string) bool { return strings.Count(text, "$$")%2 == 1 }

// openContainer returns the container that a line begins, and the line without its marker.
func openContainer(line string) (c container, rest string, found bool) {
	text, indent := cutIndent(line)
	if indent >= codeIndent || thematicBreak.MatchString(text) {
		return 0, "", false
	}
	if after, isQuote := strings.CutPrefix(text, ">"); isQuote {
		return quote, strings.TrimPrefix(after, " "), true
	}
	if marker := noteMarker.FindString(text); marker != "" {
		return codeIndent, text[len(marker):], true
	}
	match := itemMarker.FindStringSubmatch(text)
	if match == nil {
		return 0, "", false
	}
	width := len(match[0])
	if gap := len(match[2]); gap == 0 || gap > codeIndent { // the item is empty, or begins with code
		width = len(match[1]) + 1
	}
	return container(indent + width), text[min(width, len(text)):], true
}

func cutIndent(line string) (text string, indent int) {
	text = strings.TrimLeft(line, " ")
	return text, len(line) - len(text)
}

func expandTabs(line string) string {
	if !strings.Contains(line, "\t") {
		return line
	}
	var out strings.Builder
	for part := range strings.SplitAfterSeq(line, "\t") {
		text, hasTab := strings.CutSuffix(part, "\t")
		if out.WriteString(text); hasTab {
			out.WriteString("    "[out.Len()%4:])
		}
	}
	return out.String()
}
