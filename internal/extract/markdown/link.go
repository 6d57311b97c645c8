package markdown

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/fetch"
)

// maxTarget is the longest URL written, in bytes.
const maxTarget = 4 << 10

func (r *renderer) link(n *html.Node) {
	if page := pageMark(n); page != "" {
		r.line.marks = append(r.line.marks, fetch.Anchor{Fragment: page})
		return
	}
	href := strings.TrimSpace(dom.Attr(n, "href"))
	target := ""
	// A heading's link to itself is a permalink, not a reference.
	if href != "" && href != "#" && !r.line.has(linkText) && (r.heading == 0 || href[0] != '#') {
		target = r.absolute(href)
	}
	if target == "" {
		r.children(n)
		return
	}
	if before := n.PrevSibling; before != nil && before.DataAtom == atom.A {
		r.line.space()
	}
	r.line.push(linkText, target)
	r.line.text(r.coverLabel(n))
	r.children(n)
	r.line.pop()
}

// coverLabel returns the name of an empty link that a style sheet spreads over its card, or "". That is the card's only link.
func (r *renderer) coverLabel(n *html.Node) string {
	label := dom.Attr(n, "aria-label")
	isEmpty := n.FirstChild == nil || n.FirstChild == n.LastChild && isBlank(n.FirstChild)
	if label == "" || !isEmpty || *r.room < 0 || !dom.IsBlock(n.Parent) {
		return ""
	}
	next := dom.ElementAfter(n)
	if next == nil {
		next = dom.ElementBefore(n)
	}
	if next == nil || r.omit[next] || next.DataAtom == atom.A {
		return ""
	}
	if text := dom.Text(next); !r.hasRoomFor(text) || !strings.Contains(text, label) || dom.Find(next, dom.Is(atom.A)) != nil {
		return ""
	}
	return label
}

// absolute returns the destination for a reference, or "" if a reader could not follow it.
func (r *renderer) absolute(ref string) string {
	switch scheme, _, _ := strings.Cut(ref, ":"); {
	case len(ref) > maxTarget, *r.room < 0, scheme == "data", scheme == "javascript":
		return ""
	case scheme == "mailto", scheme == "tel", scheme == "ftp":
		return destination(ref)
	}
	url, failure := r.base.Resolve(ref)
	if failure != nil || !r.hasRoomFor(string(url)) || len(url) > maxTarget {
		return ""
	}
	if at := strings.IndexByte(ref, '#'); at >= 0 && at < len(ref)-1 && !url.IsRoute() {
		return destination(string(url) + ref[at:])
	}
	return destination(string(url))
}
