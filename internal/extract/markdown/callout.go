package markdown

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// calloutTitle returns the title of n if n is the box of a note or a warning, and otherwise nil.
// Markdown cannot end a heading's section, so such a box is written as a quote with a bold title.
func calloutTitle(n *html.Node) *html.Node {
	if n.DataAtom != atom.Div && n.DataAtom != atom.Aside && n.DataAtom != atom.Section {
		return nil
	}
	title := openingTitle(n)
	if title == nil || dom.HeadingLevel(title) == 1 {
		return nil
	}
	isLabel, next := isCalloutWord(strings.ToLower(strings.TrimRight(dom.Text(title), ":!"))), contentFrom(n.NextSibling)
	switch {
	case !isNamedCallout(n):
		if !isLabel || title.Parent != n || next == nil || openingLevel(next) > 0 {
			return nil
		}
	case !isLabel && dom.HeadingLevel(title) > 0:
		// With a title of its own, it may be a section among others, such as one of ten tips.
		if openingLevel(next) == dom.HeadingLevel(title) || followsItsLike(n) {
			return nil
		}
	}
	hasSections := dom.Find(n, func(c *html.Node) bool { return c != title && dom.HeadingLevel(c) > 0 }) != nil
	if hasSections || len(dom.Text(n)) == len(dom.Text(title)) {
		return nil
	}
	return title
}

// openingTitle returns the heading, or the block whose class calls it a title, with which n begins.
func openingTitle(n *html.Node) *html.Node {
	const maxWrappers = 4
	for range maxWrappers {
		if n = contentFrom(n.FirstChild); n == nil || !dom.IsBlock(n) {
			return nil
		}
		if dom.HeadingLevel(n) > 0 {
			return n
		}
		class := dom.Attr(n, "class")
		if first := contentFrom(n.FirstChild); first != nil && !dom.IsBlock(first) && (strings.Contains(class, "title") || strings.Contains(class, "Heading")) {
			return n
		}
	}
	return nil
}

// contentFrom returns n or the first of its later siblings that is neither blank nor an icon.
func contentFrom(n *html.Node) *html.Node {
	for n != nil && (isBlank(n) || n.DataAtom == atom.Svg || n.DataAtom == atom.Img) {
		n = n.NextSibling
	}
	return n
}

// openingLevel returns the level of the heading that n is or begins with, or 0. n may be nil.
func openingLevel(n *html.Node) int {
	if n != nil && dom.HeadingLevel(n) == 0 {
		n = openingTitle(n)
	}
	if n == nil {
		return 0
	}
	return dom.HeadingLevel(n)
}

func isNamedCallout(n *html.Node) bool {
	for word := range strings.FieldsFuncSeq(dom.Attr(n, "class"), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if isCalloutWord(strings.ToLower(word)) {
			return true
		}
	}
	return n.DataAtom == atom.Aside || dom.Attr(n, "role") == "note"
}

func isCalloutWord(word string) bool {
	switch word {
	case "note", "warning", "caution", "tip", "hint", "important", "attention", "danger", "notice", "alert", "admonition", "callout", "notecard":
		return true
	default:
		return false
	}
}

func followsItsLike(n *html.Node) bool {
	previous := n.PrevSibling
	for previous != nil && isBlank(previous) {
		previous = previous.PrevSibling
	}
	return previous != nil && previous.DataAtom == n.DataAtom && dom.Attr(previous, "class") == dom.Attr(n, "class")
}
