package markdown

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/jobs"
)

// maxTarget is the longest URL written, in bytes.
const maxTarget = 4 << 10

func (r *renderer) link(n *html.Node) {
	if page := pageMark(n); page != "" {
		r.line.marks = append(r.line.marks, jobs.Anchor{Fragment: page})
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
	r.children(n)
	r.line.pop()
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

func (r *renderer) image(n *html.Node) {
	alt := dom.Attr(n, "alt")
	if class := dom.Attr(n, "class"); strings.Contains(class, "emoji") || strings.Contains(class, "smilie") {
		r.line.text(alt)
		return
	}
	if intAttr(n, "width", 3) < 3 || intAttr(n, "height", 3) < 3 {
		return // a tracking pixel or a spacer
	}
	source := imageSource(n)
	if source == "" {
		source = pictureSource(n)
	}
	if source != "" {
		source = r.absolute(source)
	}
	if source == "" {
		return
	}
	var label paragraph
	label.text(alt)
	r.line.raw("![" + string(label.buf) + "](" + source + ")")
}

// imageSource prefers the attributes of lazy loaders, beside which src is a placeholder.
func imageSource(img *html.Node) string {
	for _, key := range [...]string{"data-src", "data-lazy-src", "data-original", "data-lazy", "data-srcset", "data-lazy-srcset", "src", "srcset"} {
		source := strings.TrimSpace(dom.Attr(img, key))
		if source == "" || strings.HasPrefix(source, "data:") {
			continue
		}
		if strings.HasSuffix(key, "srcset") {
			return largestCandidate(source)
		}
		return source
	}
	return ""
}

// pictureSource returns the source that stands before an image in its picture.
func pictureSource(img *html.Node) string {
	for n := img.PrevSibling; n != nil && n.DataAtom != atom.Img; n = n.PrevSibling {
		if n.DataAtom == atom.Source {
			return imageSource(n)
		}
	}
	return ""
}

// largestCandidate reads a srcset, whose URLs may hold commas.
func largestCandidate(srcset string) string {
	var best, url string
	largest := 0.0
	for word := range dom.Words(srcset) {
		if url == "" {
			if url = strings.Trim(word, ","); best == "" {
				best = url
			}
			if strings.HasSuffix(word, ",") {
				url = ""
			}
			continue
		}
		descriptor, next, _ := strings.Cut(word, ",")
		if size, _ := strconv.ParseFloat(strings.TrimRight(descriptor, "wx"), 64); size > largest {
			best, largest = url, size
		}
		url = next
	}
	return best
}
