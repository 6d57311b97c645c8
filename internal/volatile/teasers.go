package volatile

import (
	"regexp"
	"slices"
	"strings"
)

// A teaser is a section whose heading is a link. A database returns those with the same date or rank in any order.

var linkedHeading = regexp.MustCompile(`^#+ \[.*\]\(\S+\)\s*$`)

// section is a heading with the lines up to the next one, or the lines before the first.
type section struct {
	lines []string
	// teaser is the heading, less what is volatile in its link. It is empty for any other section.
	teaser string
}

func sectionsOf(text string) []section {
	sections := []section{{}}
	for line := range strings.Lines(text + "\n") {
		switch {
		case !strings.HasPrefix(line, "#"):
		case linkedHeading.MatchString(line):
			sections = append(sections, section{teaser: steadyURLs(line)})
		default:
			sections = append(sections, section{})
		}
		last := &sections[len(sections)-1]
		last.lines = append(last.lines, line)
	}
	return sections
}

// inOrderOf returns text with each row of teasers in the order that model has them in, where both have the same ones.
func inOrderOf(model, text string) string {
	wanted, sections := sectionsOf(model), sectionsOf(text)
	if len(wanted) != len(sections) {
		return text
	}
	var lines []string
	for len(sections) > 0 {
		n := slices.IndexFunc(sections, func(s section) bool { return s.teaser == "" })
		if n < 0 {
			n = len(sections)
		}
		n = max(n, 1)
		row, found := rowInOrderOf(wanted[:n], sections[:n])
		if !found {
			return text
		}
		lines = append(lines, row...)
		wanted, sections = wanted[n:], sections[n:]
	}
	return strings.TrimSuffix(strings.Join(lines, ""), "\n")
}

// rowInOrderOf leaves at the end what follows the last teaser and is no part of it, such as the links to further pages.
func rowInOrderOf(model, row []section) (lines []string, found bool) {
	byTeaser := make(map[string][]string, len(row))
	for _, s := range row {
		byTeaser[s.teaser] = s.lines
	}
	var rest []string
	for i, s := range model {
		own, found := byTeaser[s.teaser]
		if !found {
			return nil, false
		}
		delete(byTeaser, s.teaser)
		if s.teaser == row[len(row)-1].teaser && i < len(model)-1 && len(own) > len(s.lines) {
			own, rest = own[:len(s.lines)], own[len(s.lines):]
		}
		lines = append(lines, own...)
	}
	return append(lines, rest...), true
}
