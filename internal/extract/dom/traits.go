package dom

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Traits are what an element's tag and attributes say about its text.
type Traits uint8

// The traits.
const (
	// Silent elements hold nothing to read: scripts, controls, permalinks, line numbers.
	Silent Traits = 1 << iota
	// Hidden elements are not shown, though a script may reveal them.
	Hidden
	// Math elements are one formula, whatever they hold.
	Math
	// Code elements are one listing, whatever they hold.
	Code
)

// Has reports whether t has any of the traits.
func (t Traits) Has(traits Traits) bool { return t&traits != 0 }

// Inspect returns the traits of an element.
func Inspect(n *html.Node) Traits {
	traits := tagTraits(n)
	if traits.Has(Silent) {
		return traits
	}
	for i := range n.Attr {
		switch value := n.Attr[i].Val; n.Attr[i].Key {
		case "class":
			traits |= classTraits(n, value)
		case "hidden":
			if value != "until-found" {
				traits |= Hidden
			}
		case "style":
			if hidesElement(value) {
				traits |= Hidden
			}
		}
	}
	return traits
}

func tagTraits(n *html.Node) Traits {
	switch n.DataAtom {
	case atom.Script:
		if strings.HasPrefix(Attr(n, "type"), "math/tex") {
			return Math
		}
		return Silent
	case atom.Head, atom.Title, atom.Style, atom.Template, atom.Svg, atom.Iframe, atom.Select, atom.Textarea, atom.Datalist,
		atom.Audio, atom.Video, atom.Canvas, atom.Noembed, atom.Noframes, atom.Rp, atom.Meta, atom.Link, atom.Source:
		return Silent
	case atom.Noscript:
		if n.FirstChild == n.LastChild && (n.FirstChild == nil || n.FirstChild.Type == html.TextNode) {
			return Silent // still unparsed markup
		}
		return Hidden
	case atom.Dialog:
		if _, open := Lookup(n, "open"); !open {
			return Hidden
		}
	case atom.Math:
		return Math
	case atom.Pre, atom.Listing, atom.Xmp, atom.Plaintext:
		return Code
	case atom.Table:
		if hasGutter(n) {
			return Code
		}
	case atom.A:
		if c := n.FirstChild; c != nil && c == n.LastChild && isPermalinkSign(c.Data) && strings.Contains(Attr(n, "href"), "#") {
			return Silent
		}
	case atom.Button:
		if c := n.LastChild; c != nil && isCopyLabel(c.Data) || isCopyLabel(Attr(n, "aria-label")) {
			return Silent
		}
	default:
		if n.Data == "mjx-container" || n.Data == "math-renderer" {
			return Math
		}
	}
	return 0
}

// classTraits knows the class names of widespread generators and libraries.
func classTraits(n *html.Node, classes string) (traits Traits) {
	for class := range Words(classes) {
		switch class {
		case "headerlink", "hash-link", "anchorjs-link", "mw-editsection", "mw-cite-backlink", "footnote-backref",
			"footnote-back", "data-footnote-backref", "copybtn", "copy-button", "copy-code-button", "md-clipboard",
			"MathJax_Preview", "MathJax", "MathJax_Display", "MathJax_SVG", "MathJax_CHTML", "line-numbers-rows",
			"material-icons", "material-icons-outlined", "material-symbols-outlined", "viewcode-link":
			if n.DataAtom != atom.A || !HasClass(n, "headerlink") || len(Text(n)) < 4 {
				traits |= Silent
			}
		case "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only":
			if HeadingLevel(n) != 1 {
				traits |= Silent
			}
		case "fragment": // with a div for each line
			if first := Find(n, func(*html.Node) bool { return true }); first != nil && HasClass(first, "line") {
				traits |= Code
			}
		case "ttc": // the tooltips of such a listing
			if n.Parent != nil && HasClass(n.Parent, "fragment") {
				traits |= Silent
			}
		case "katex", "katex-display", "mwe-math-element", "arithmatex":
			traits |= Math
		case "math":
			if c := n.FirstChild; c != nil && (strings.HasPrefix(strings.TrimSpace(c.Data), `\`) || HasClass(n, "notranslate")) {
				traits |= Math
			}
		}
	}
	return traits
}

func hidesElement(style string) bool {
	if !strings.Contains(style, "none") && !strings.Contains(style, "hidden") {
		return false
	}
	for declaration := range strings.SplitSeq(style, ";") {
		property, value, _ := strings.Cut(declaration, ":")
		property, value = strings.TrimSpace(property), strings.TrimSpace(value)
		if property == "display" && strings.HasPrefix(value, "none") || property == "visibility" && strings.HasPrefix(value, "hidden") {
			return true
		}
	}
	return false
}

func isPermalinkSign(text string) bool {
	switch strings.TrimSpace(text) {
	case "¶", "#", "§", "🔗", "↩", "↩︎":
		return true
	default:
		return false
	}
}

func isCopyLabel(text string) bool {
	text = strings.TrimSpace(text)
	return len(text) >= 4 && len(text) < 30 && strings.EqualFold(text[:4], "copy") && (len(text) == 4 || text[4] == ' ')
}

// IsGutter reports whether n, inside a listing, holds line numbers.
func IsGutter(n *html.Node) bool {
	for class := range Words(Attr(n, "class")) {
		switch class {
		case "linenos", "lineno", "linenodiv", "lnt", "ln", "gutter", "rouge-gutter", "blob-num", "hljs-ln-numbers",
			"linenumber", "line-number", "line-num", "line_numbers", "line-numbers", "crayon-nums", "cm-gutters":
			// Prism puts such a class on the code itself.
			return strings.Trim(Text(n), "0123456789.: ") == ""
		}
	}
	return false
}

// hasGutter recognises a listing laid out as a table: numbers in one cell and code in the next.
func hasGutter(table *html.Node) bool {
	cell := Find(table, func(n *html.Node) bool {
		return n.DataAtom == atom.Td || n.DataAtom == atom.Th && !HasClass(n, "filename")
	})
	return cell != nil && (IsGutter(cell) && Attr(cell, "class") != "gutter" || HasClass(cell, "lntd") || HasClass(cell, "gutter") && Text(cell) != "")
}
