package outline

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/fetch"
)

// Pages are the anchors at which the pages of a PDF begin.
type Pages []fetch.Anchor

// PagesOf picks the pages from a document's anchors. HTML has none: there, "page=3" is an id like any other.
func PagesOf(contentType string, anchors []fetch.Anchor) Pages {
	if content.Declared(contentType).Kind == content.HTML {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(anchors), func(a fetch.Anchor) bool { return pageNumber(a.Fragment) == 0 })
}

// At returns the number of the page that holds an offset, or 0 if there is none.
func (p Pages) At(offset int) int { return pageNumber(lastAnchor(p, 0, offset)) }

// Start returns where the page begins that a fragment such as "page=7&zoom=50" names, or else the next one that has text.
func (p Pages) Start(fragment string) (offset int, found bool) {
	for parameter := range strings.SplitSeq(fragment, "&") {
		if wanted := pageNumber(parameter); wanted > 0 {
			if i := slices.IndexFunc(p, func(a fetch.Anchor) bool { return pageNumber(a.Fragment) >= wanted }); i >= 0 {
				return p[i].Offset, true
			}
		}
	}
	return 0, false
}

func pageNumber(fragment string) int {
	digits, found := strings.CutPrefix(fragment, "page=")
	if !found {
		return 0
	}
	number, _ := strconv.Atoi(digits)
	return max(number, 0)
}

// lastAnchor returns the fragment of the last anchor with an offset from first to last, or "".
func lastAnchor(anchors []fetch.Anchor, first, last int) string {
	after := sort.Search(len(anchors), func(i int) bool { return anchors[i].Offset > last })
	if after == 0 || anchors[after-1].Offset < first {
		return ""
	}
	return anchors[after-1].Fragment
}

// citedBlocks returns the scopedBlocks, each with the fragment of the innermost heading or term that holds it and has one.
func citedBlocks(markdown string, anchors []fetch.Anchor) []block {
	all := scopedBlocks(markdown)
	// A heading or term that has no scope, as in a list or a quote, holds what is indented to its column.
	inner, column, done := "", 0, 0
	for i, b := range all {
		s, form := b.scope, shapeOf(markdown, b)
		if b.start == s.start && s.parent != nil {
			s.fragment = s.parent.fragment
		}
		if form.indent < column {
			inner = ""
		}
		all[i].fragment = cmp.Or(inner, s.fragment)
		switch own := lastAnchor(anchors, done, b.end-1); {
		case own == "":
		case b.kind == heading || b.start < s.termsEnd:
			s.fragment, inner = own, ""
		default:
			inner, column = own, max(form.column, 1)
		}
		done = b.end
	}
	return all
}

// fragmentAt returns what to cite for an offset in b, which is one of the citedBlocks. A page holds across sections.
func fragmentAt(anchors []fetch.Anchor, pages Pages, b block, offset int) string {
	return cmp.Or(lastAnchor(pages, 0, offset), lastAnchor(anchors, b.start, offset), b.fragment)
}
