package extract

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// maxLinkText is the most text kept for a link, in bytes.
	maxLinkText = 300
	// maxLinkBytes bounds the URLs that one page resolves, since a long base is repeated in each.
	maxLinkBytes = 64 << 20
)

// Links returns the http and https links of the whole page in order, each URL once, with the first text that it has.
// The head's links to the next page and to translations come last.
func (d *Document) Links() []fetch.Link {
	set := newLinkSet(d.base, len(d.anchors))
	for _, a := range d.anchors {
		key := "href"
		if a.DataAtom == atom.Frame {
			key = "src"
		}
		if ref, found := dom.Lookup(a, key); found {
			set.addMarked(ref, linkMarks(a), func() string { return anchorText(a) })
		}
	}
	for _, n := range d.declarations {
		if n.DataAtom == atom.Link && (hasRel(n, "next") || isTranslation(n)) {
			set.addMarked(dom.Attr(n, "href"), linkMarks(n), func() string { return dom.Collapse(dom.Attr(n, "title")) })
		}
	}
	return set.links
}

func linkMarks(link *html.Node) (marks fetch.LinkMarks) {
	if hasRel(link, "nofollow") {
		marks |= fetch.LinkNoFollow
	}
	if hasRel(link, "next") {
		marks |= fetch.LinkNext
	}
	return marks | roleMarks(link)
}

func hasRel(link *html.Node, relation string) bool {
	for word := range strings.FieldsFuncSeq(dom.Attr(link, "rel"), func(r rune) bool { return r <= ' ' || r == ',' }) {
		if strings.EqualFold(word, relation) {
			return true
		}
	}
	return false
}

// isTranslation tells a page in another language from a feed in one.
func isTranslation(link *html.Node) bool {
	mediaType := dom.Attr(link, "type")
	return hasRel(link, "alternate") && dom.Attr(link, "hreflang") != "" && (mediaType == "" || strings.Contains(mediaType, "html"))
}

func anchorText(a *html.Node) string {
	if text := dom.Text(a); text != "" {
		return text
	}
	if img := dom.Find(a, dom.Is(atom.Img)); img != nil {
		return dom.Collapse(dom.Attr(img, "alt"))
	}
	return dom.Collapse(cmp.Or(dom.Attr(a, "aria-label"), dom.Attr(a, "title")))
}

type linkSet struct {
	base  jobs.URL
	links []fetch.Link
	index map[jobs.URL]int
	bytes int
}

func newLinkSet(base jobs.URL, size int) *linkSet {
	return &linkSet{base: base, links: make([]fetch.Link, 0, size), index: make(map[jobs.URL]int, size)}
}

func (s *linkSet) add(ref string, text func() string) { s.addMarked(ref, 0, text) }

func (s *linkSet) addMarked(ref string, marks fetch.LinkMarks, text func() string) {
	ref = strings.TrimSpace(ref)
	switch scheme, _, _ := strings.Cut(ref, ":"); {
	case s.bytes > maxLinkBytes, scheme == "javascript", scheme == "mailto", scheme == "tel":
		return
	case strings.HasPrefix(ref, "#") && !strings.HasPrefix(ref, "#/") && !strings.HasPrefix(ref, "#!"):
		return // a place in this page
	}
	url, failure := s.base.Resolve(ref)
	if failure != nil {
		return
	}
	s.bytes += len(url)
	i, seen := s.index[url]
	if !seen {
		i = len(s.links)
		s.index[url] = i
		s.links = append(s.links, fetch.Link{URL: jobs.URL(strings.Clone(string(url))), Marks: marks})
	}
	s.links[i].Marks = s.links[i].Marks.Merge(marks)
	if s.links[i].Text == "" {
		s.links[i].Text = clip(text(), maxLinkText)
	}
}

// clip cuts s to at most limit bytes of valid UTF-8. It copies, so that the result does not keep the page in memory.
func clip(s string, limit int) string {
	return strings.Clone(strings.TrimSpace(strings.ToValidUTF8(s[:min(len(s), limit)], "")))
}
