package outline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

var (
	// inlineTarget is what follows a link's text: a destination, which may hold pairs of parentheses, and a title.
	inlineTarget = regexp.MustCompile(`^\(\s*(?:<[^<>\n]*>|(?:[^\s()\\]|\\.|\([^\s()]*\))*)(?:\s+(?:"[^"\n]*"|'[^'\n]*'))?\s*\)`)
	// linkDefinition gives the target of a reference link. A footnote, whose label starts with ^, has text instead.
	linkDefinition = regexp.MustCompile(`^ {0,3}\[([^\[\]^\n][^\[\]\n]*)\]:[ \t]*\S+(?:[ \t]+["'(].*["')])?[ \t\r]*(?:\n|$)`)
	startsWord     = regexp.MustCompile(`^\w`)
)

// edit puts a text in the place of markdown[start:end].
type edit struct {
	start, end int
	text       string
}

// WithoutLinks reduces each link to its text and each image to its description, and moves the anchors to match.
// Code and math stay as they are, and so does a URL that is its own text.
func WithoutLinks(markdown string, anchors []fetch.Anchor) (string, []fetch.Anchor) {
	if !strings.Contains(markdown, "](") && !strings.Contains(markdown, "]:") {
		return markdown, anchors
	}
	f := linkFinder{text: markdown, labels: map[string]bool{}}
	all := proseSpans(markdown)
	for i := range all {
		all[i].start = f.definitions(all[i])
	}
	for _, b := range all {
		f.links(b)
	}
	slices.SortFunc(f.edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })

	var out strings.Builder
	moved, done := make([]fetch.Anchor, 0, len(anchors)), 0
	for _, e := range append(f.edits, edit{start: len(markdown), end: len(markdown)}) {
		for ; len(anchors) > 0 && anchors[0].Offset <= e.start; anchors = anchors[1:] {
			moved = append(moved, fetch.Anchor{Offset: out.Len() + max(anchors[0].Offset-done, 0), Fragment: anchors[0].Fragment})
		}
		out.WriteString(markdown[done:e.start])
		out.WriteString(e.text)
		done = e.end
	}
	return out.String(), moved
}

type linkFinder struct {
	text string
	// labels are those that the text defines for reference links, in lower case.
	labels map[string]bool
	edits  []edit
}

// definitions drops the link definitions with which b begins, and returns where they end.
func (f *linkFinder) definitions(b span) int {
	for {
		match := linkDefinition.FindStringSubmatch(f.text[b.start:b.end])
		if match == nil {
			return b.start
		}
		f.labels[strings.ToLower(match[1])] = true
		f.edits = append(f.edits, edit{start: b.start, end: b.start + len(match[0])})
		b.start += len(match[0])
	}
}

func (f *linkFinder) links(b span) {
	text := f.text[:b.end]
	var open []int
	unclosed := map[int]bool{} // the lengths of the runs of backticks that nothing closes
	for i := b.start; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '`':
			i = afterCodeSpan(text, i, unclosed) - 1
		case '$':
			i = afterMath(text, i) - 1
		case '!':
			if strings.HasPrefix(text[i:], "![") {
				open = append(open, i)
				i++
			}
		case '[':
			open = append(open, i)
		case ']':
			if len(open) == 0 {
				continue
			}
			start := open[len(open)-1]
			open = open[:len(open)-1]
			inner := start + 1 + strings.IndexByte(text[start:], '[')
			if size, isLink := f.target(text[inner:i], text[i+1:]); isLink {
				f.unwrap(start, inner, i, i+1+size)
				i += size
			}
		}
	}
}

// target returns how much of what follows a text in brackets is its target, and whether it is a link at all.
func (f *linkFinder) target(label, rest string) (size int, isLink bool) {
	const maxLabel = 999 // as in CommonMark
	if match := inlineTarget.FindString(rest); match != "" {
		return len(match), true
	}
	if reference, found := strings.CutPrefix(rest[:min(len(rest), maxLabel)], "["); found && len(f.labels) > 0 {
		if name, _, closed := strings.Cut(reference, "]"); closed {
			label, size = cmp.Or(name, label), len(name)+len("[]")
		}
	}
	return size, len(f.labels) > 0 && len(label) <= maxLabel && f.labels[strings.ToLower(label)]
}

// unwrap keeps text[from:to] of the link at text[start:end], so that it neither starts a block nor runs into other code.
func (f *linkFinder) unwrap(start, from, to, end int) {
	before, after := edit{start: start, end: from}, edit{start: to, end: end}
	switch startsLine := start == 0 || f.text[start-1] == '\n'; {
	case startsLine && strings.ContainsRune("#>-+=", rune(f.text[from])):
		before.text = `\`
	case !startsLine && f.text[start-1] == '`' && f.text[from] == '`':
		before.text = " "
	}
	if f.text[to-1] == '`' && strings.HasPrefix(f.text[end:], "`") {
		after.text = " "
	}
	f.edits = append(f.edits, before, after)
}

// afterCodeSpan returns the end of the code span that opens at start, or of its backticks if nothing closes them.
func afterCodeSpan(text string, start int, unclosed map[int]bool) int {
	runAt := func(i int) int { return len(text[i:]) - len(strings.TrimLeft(text[i:], "`")) }
	size := runAt(start)
	for i := start + size; !unclosed[size]; {
		next := strings.IndexByte(text[i:], '`')
		if next < 0 {
			unclosed[size] = true
			break
		}
		run := runAt(i + next)
		if i += next + run; run == size {
			return i
		}
	}
	return start + size
}

// afterMath returns the end of the formula that opens at start, or of its dollar signs if they open none.
// A single dollar must hug its formula, or it is a price or a variable.
func afterMath(text string, start int) int {
	rest := strings.TrimLeft(text[start:], "$")
	from := len(text) - len(rest)
	mark := text[start:from]
	if len(mark) > len("$$") {
		return from
	}
	size := 0
	for ; size < len(rest) && !strings.HasPrefix(rest[size:], mark); size++ {
		if rest[size] == '\\' {
			size++
		}
	}
	if size >= len(rest) {
		return from
	}
	tex, end := rest[:size], from+size+len(mark)
	if !mayBeTeX(tex) || mark == "$" && (strings.TrimSpace(tex) != tex || startsWord.MatchString(text[end:])) {
		return from
	}
	return end
}

// mayBeTeX rules out what stands between two unrelated dollar signs: code, a URL, or the end of a link that began earlier.
func mayBeTeX(tex string) bool {
	beforeTarget, _, hasTarget := strings.Cut(tex, "](")
	return !strings.Contains(tex, "`") && !strings.Contains(tex, "://") && (!hasTarget || strings.Contains(beforeTarget, "["))
}
