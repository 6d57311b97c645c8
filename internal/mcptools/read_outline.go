package mcptools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/outline"
)

// longestTitle bounds a title or a heading in a reply, in bytes.
const longestTitle = 300

// part is markdown[start:end].
type part struct {
	markdown   string
	start, end int
}

func wholeOf(markdown string) part { return part{markdown, 0, len(markdown)} }

func (p part) text() string { return p.markdown[p.start:p.end] }

// sections returns those that have a heading and start within p.
func (p part) sections() []outline.Section {
	return slices.DeleteFunc(outline.Sections(p.markdown), func(s outline.Section) bool {
		return s.Level == 0 || s.Start < p.start || s.Start >= p.end
	})
}

// section returns the first section with this heading, or else with one that contains it, and a note if others match too.
func (p part) section(name string) (found part, note string, failure *jobs.Failure) {
	sections := p.sections()
	for _, same := range []func(title, wanted string) bool{strings.EqualFold, containsFold} {
		matches := slices.DeleteFunc(slices.Clone(sections), func(s outline.Section) bool { return !isNamed(s.Path, name, same) })
		if len(matches) == 0 {
			continue
		}
		if len(matches) > 1 {
			note = fmt.Sprintf("%d headings match, and this is the first; the next is %q, at offset %d.",
				len(matches), pathOf(matches[1].Path), matches[1].Start)
		}
		return part{p.markdown, matches[0].Start, matches[0].TreeEnd}, note, nil
	}
	return p, "", jobs.Fail(codeNotFound, "no heading matches %.100q; outline lists the page's %d, and find searches its text", name, len(sections))
}

// isNamed reports whether name is the last title of path, with or without some of those before it.
func isNamed(path []string, name string, same func(title, wanted string) bool) bool {
	matches := func(title, wanted string) bool {
		wanted = strings.Join(strings.Fields(wanted), " ")
		return same(title, wanted) || same(title, strings.ReplaceAll(strings.TrimLeft(wanted, "# "), "`", ""))
	}
	last, names := len(path)-1, strings.Split(name, " > ")
	if matches(path[last], name) {
		return true
	}
	if !matches(path[last], names[len(names)-1]) {
		return false
	}
	names = names[:len(names)-1]
	for _, title := range path[:last] {
		if len(names) > 0 && matches(title, names[0]) {
			names = names[1:]
		}
	}
	return len(names) == 0
}

func containsFold(text, wanted string) bool {
	return wanted != "" && strings.Contains(strings.ToLower(text), strings.ToLower(wanted))
}

func pathOf(titles []string) string { return clip(strings.Join(titles, " > "), longestTitle) }

type heading struct {
	Level  int    `json:"level"`
	Title  string `json:"title"`
	Offset int    `json:"offset"`
}

func (p part) headings() (headings []heading) {
	for _, s := range p.sections() {
		headings = append(headings, heading{s.Level, clip(s.Title, longestTitle), s.Start})
	}
	return headings
}

// shallow leaves out the deepest levels until the headings fit, but never so many that hardly any are left.
func shallow(headings []heading, room int) (kept []heading, dropped int) {
	const fewest = 4
	kept = headings
	for level := 6; level > 1 && len(leading(kept, room)) < len(kept); level-- {
		upper := slices.DeleteFunc(slices.Clone(kept), func(h heading) bool { return h.Level >= level })
		if len(upper) < fewest {
			break
		}
		kept = upper
	}
	return kept, len(headings) - len(kept)
}

func (out *readResult) showOutline(p part) {
	room := roomIn(out)
	headings, dropped := shallow(p.headings(), room)
	if out.Outline = leading(headings, room); len(out.Outline) < len(headings) {
		out.NextOffset = headings[len(out.Outline)].Offset
	}
	switch {
	case len(headings) == 0:
		out.note("There are no headings; find searches the text.")
	case dropped > 0:
		out.note(fmt.Sprintf("%d deeper headings are left out; outline with section lists those of one section.", dropped))
	}
}
