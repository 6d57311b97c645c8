package mcptools

import (
	"fmt"
	"slices"
	"strings"
)

// longestTitle bounds a title or a heading in a reply, in bytes.
const longestTitle = 300

func pathOf(titles []string) string { return clip(strings.Join(titles, " > "), longestTitle) }

type heading struct {
	Level  int    `json:"level"`
	Title  string `json:"title"`
	Offset int    `json:"offset"`
	// Page is that of a PDF.
	Page int `json:"page,omitempty"`
}

func (p part) headings() (headings []heading) {
	for _, s := range p.sections() {
		headings = append(headings, heading{s.Level, clip(s.Title, longestTitle), s.Start, p.pages.At(s.Start)})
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
