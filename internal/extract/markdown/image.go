package markdown

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
	"github.com/fetchmill/fetchmill/internal/extract/tree"
)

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
// Every loader has a name of its own, so where src is plainly no picture, any attribute that names a source will do.
func imageSource(img *html.Node) string {
	for _, key := range [...]string{"data-src", "data-lazy-src", "data-original", "data-lazy", "data-srcset", "data-lazy-srcset"} {
		if source := sourceIn(img, key); isPath(source) {
			return source
		}
	}
	shown := cmp.Or(fallbackSource(img), sourceIn(img, "src"))
	if shown != "" && !isPlaceholder(shown) {
		return shown
	}
	for _, attr := range img.Attr {
		if attr.Key != "src" && lazyAttributes.In(attr.Key) {
			if source := sourceIn(img, attr.Key); isPath(source) && !isPlaceholder(source) {
				return source
			}
		}
	}
	return cmp.Or(shown, sourceIn(img, "srcset"))
}

// fallbackSource returns the picture that a reader without scripts gets in place of a preview.
func fallbackSource(img *html.Node) string {
	const longest = 8 << 10
	next := dom.ElementAfter(img)
	if next == nil || next.DataAtom != atom.Noscript || next.FirstChild == nil || len(next.FirstChild.Data) > longest {
		return ""
	}
	root, _, err := tree.Parse(next.FirstChild.Data, 0)
	if err != nil {
		return ""
	}
	if full := dom.Find(root, dom.Is(atom.Img)); full != nil && intAttr(full, "width", 3) >= 3 {
		return sourceIn(full, "src")
	}
	return ""
}

// sourceIn returns the reference in an attribute, unless that is the image's own bytes.
func sourceIn(img *html.Node, key string) string {
	switch source := strings.TrimSpace(dom.Attr(img, key)); {
	case strings.HasPrefix(source, "data:"):
		return ""
	case strings.HasSuffix(key, "srcset"):
		return largestCandidate(source)
	default:
		return source
	}
}

// isPath tells a reference from a loader's other settings, such as "true", "1.5" or JSON.
func isPath(value string) bool {
	return strings.ContainsAny(value, "/.") && strings.ContainsFunc(value, unicode.IsLetter) && value[0] != '{' && value[0] != '['
}

func isPlaceholder(source string) bool { return placeholderFiles.In(path.Base(source)) }

var (
	// lazyAttributes are parts of the names under which scripts keep a picture's address until it is in view.
	lazyAttributes   = lexicon.Stems{"src", "lazy", "orig", "url", "image", "img", "file", "echo"}
	placeholderFiles = lexicon.Stems{
		"placeholder", "blank", "spacer", "transparent", "loading", "loader", "spinner", "lazy", "pixel", "1x1",
	}
)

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
