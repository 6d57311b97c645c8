package outline

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// Pages are the anchors at which the pages of a PDF begin.
type Pages []jobs.Anchor

// PagesOf picks the pages from a document's anchors.
func PagesOf(anchors []jobs.Anchor) Pages {
	return slices.DeleteFunc(slices.Clone(anchors), func(a jobs.Anchor) bool { return pageNumber(a.Fragment) == 0 })
}

// At returns the number of the page that holds an offset, or 0 if there is none.
func (p Pages) At(offset int) int { return pageNumber(lastAnchor(p, 0, offset)) }

// Start returns where the page begins that a fragment such as "page=7&zoom=50" names, or else the next one that has text.
func (p Pages) Start(fragment string) (offset int, found bool) {
	for parameter := range strings.SplitSeq(fragment, "&") {
		if wanted := pageNumber(parameter); wanted > 0 {
			if i := slices.IndexFunc(p, func(a jobs.Anchor) bool { return pageNumber(a.Fragment) >= wanted }); i >= 0 {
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
func lastAnchor(anchors []jobs.Anchor, first, last int) string {
	after := sort.Search(len(anchors), func(i int) bool { return anchors[i].Offset > last })
	if after == 0 || anchors[after-1].Offset < first {
		return ""
	}
	return anchors[after-1].Fragment
}

// fragmentAt returns the nearest anchor above an offset in s. Failing that, it is the anchor of an enclosing heading,
// and never that of an earlier section, which is about something else. A page of a PDF holds across sections.
func fragmentAt(anchors []jobs.Anchor, s *scope, offset int) string {
	if page := lastAnchor(anchors, 0, offset); pageNumber(page) > 0 {
		return page
	}
	s = s.section()
	fragment := lastAnchor(anchors, s.start, offset)
	for s = s.parent; s != nil && fragment == ""; s = s.parent {
		fragment = lastAnchor(anchors, s.start, s.start)
	}
	return fragment
}
