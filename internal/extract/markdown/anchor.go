package markdown

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// maxFragment is the longest id, in bytes, that becomes an anchor.
	maxFragment = 256
	// maxSearched is how many nodes before and round a heading or term are searched for its ids.
	maxSearched = 24
)

// anchored writes a heading or a term, with an anchor for each fragment that opens at it.
func (r *renderer) anchored(n *html.Node, write func()) {
	waiting := len(r.due)
	r.due = append(r.due, fragmentsOf(n)...)
	before := len(r.out)
	write()
	r.endParagraph()
	if len(r.out) == before {
		r.due = r.due[:waiting]
	}
}

// fragmentsOf returns the ids that open at n, with the best one to cite last: that of its permalink, or else the nearest.
func fragmentsOf(n *html.Node) []string {
	own, inner, permalink := dom.Attr(n, "id"), "", ""
	for c := range n.Descendants() {
		inner = cmp.Or(inner, idOf(c))
		if c.DataAtom == atom.A {
			if fragment, found := strings.CutPrefix(dom.Attr(c, "href"), "#"); found {
				permalink = fragment
			}
		}
	}
	ids := slices.DeleteFunc(append(idsBefore(n), cmp.Or(own, inner)), func(id string) bool { return id == "" })
	if at := slices.Index(ids, permalink); at >= 0 {
		ids = append(slices.Delete(ids, at, at+1), permalink)
	}
	return ids
}

// idsBefore returns, in the page's order, the ids of the elements that n starts and of the empty ones just before it.
func idsBefore(n *html.Node) []string {
	var ids []string
	for range maxSearched {
		if n.PrevSibling == nil {
			n = n.Parent
			if n == nil || n.DataAtom == atom.Body || n.DataAtom == atom.Main {
				break
			}
		} else if n = n.PrevSibling; n.FirstChild != nil && n.FirstChild == n.LastChild && isBlank(n.FirstChild) {
			ids = append(ids, idOf(n.FirstChild)) // Markdown converters put a lone <a> in a paragraph
		} else if !isBlank(n) {
			break
		}
		ids = append(ids, idOf(n))
	}
	slices.Reverse(ids)
	return ids
}

func isBlank(n *html.Node) bool {
	if n.Type == html.TextNode {
		return strings.TrimSpace(n.Data) == ""
	}
	return n.FirstChild == nil && n.DataAtom != atom.Img
}

// idOf returns the fragment that names n, unless n marks a page.
func idOf(n *html.Node) string {
	switch id := dom.Attr(n, "id"); {
	case pageMark(n) != "":
		return ""
	case id == "" && n.DataAtom == atom.A:
		return dom.Attr(n, "name")
	default:
		return id
	}
}

// pageMark returns "page=7" for the empty <a id="page=7"> that stands where a document's page begins, and "" for other nodes.
func pageMark(n *html.Node) string {
	if n.DataAtom == atom.A && n.FirstChild == nil {
		if id := dom.Attr(n, "id"); strings.HasPrefix(id, "page=") {
			return id
		}
	}
	return ""
}

// finished returns the text in the form in which it is stored, so that the offsets hold there too.
// An id that is used twice opens only at its first place.
func (l *layout) finished() Text {
	text := Text{Markdown: string(l.out)}
	if !utf8.Valid(l.out) || strings.Contains(text.Markdown, "\x00") {
		var clean strings.Builder
		done := 0
		for i, anchor := range l.anchors {
			clean.WriteString(jobs.CleanText(text.Markdown[done:anchor.Offset]))
			done, l.anchors[i].Offset = anchor.Offset, clean.Len()
		}
		text.Markdown = clean.String() + jobs.CleanText(text.Markdown[done:])
	}
	seen := make(map[string]bool, len(l.anchors))
	for _, anchor := range l.anchors {
		if id := anchor.Fragment; !seen[id] && len(id) <= maxFragment && jobs.CleanText(id) == id {
			seen[id] = true
			text.Anchors = append(text.Anchors, fetch.Anchor{Offset: anchor.Offset, Fragment: strings.Clone(id)})
		}
	}
	return text
}

// placeDue puts the anchors that wait for a block at the end of the output.
func (l *layout) placeDue() {
	for _, fragment := range l.due {
		l.anchors = append(l.anchors, fetch.Anchor{Offset: len(l.out), Fragment: fragment})
	}
	l.due = l.due[:0]
}

// await makes the marks up to an offset in their block's text wait for what is written next, and returns the others.
func (l *layout) await(marks []fetch.Anchor, upTo int) []fetch.Anchor {
	for len(marks) > 0 && marks[0].Offset <= upTo {
		l.due, marks = append(l.due, marks[0].Fragment), marks[1:]
	}
	return marks
}
