package dom

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// Traits are what an element's tag and attributes say about its text.
type Traits uint16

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
	// Stated elements read as their Statement, whatever they hold: a rating drawn as stars, a price in pieces, a menu of sizes.
	Stated
	// Unseen elements have a class that most style sheets hide.
	Unseen
	// Modal elements have a class that most style sheets make a dialog of.
	Modal
	// Caption elements are the text under a picture.
	Caption
)

// Has reports whether t has any of the traits.
func (t Traits) Has(traits Traits) bool { return t&traits != 0 }

// Inspect returns the traits of an element.
func Inspect(n *html.Node) Traits {
	traits := tagTraits(n)
	if traits.Has(Silent) {
		return traits
	}
	hasLabel := false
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
			if n.DataAtom == atom.Div && isPastedCode(value) {
				traits |= Code
			}
		case "aria-hidden":
			traits |= twinTraits(n)
		case "aria-label", "alt", "title":
			hasLabel = hasLabel || value != ""
		}
	}
	if hasLabel && ratingOf(n) != "" {
		traits |= Stated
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
	case atom.Head, atom.Title, atom.Style, atom.Template, atom.Iframe, atom.Textarea, atom.Datalist,
		atom.Audio, atom.Video, atom.Canvas, atom.Noembed, atom.Noframes, atom.Rp, atom.Meta, atom.Link, atom.Source:
		return Silent
	case atom.Svg:
		if ratingOf(n) == "" {
			return Silent
		}
	case atom.Select:
		if choices(n) == "" {
			return Silent
		}
		return Stated
	case atom.Noscript:
		if n.FirstChild == n.LastChild && (n.FirstChild == nil || n.FirstChild.Type == html.TextNode) {
			return Silent // still unparsed markup
		}
		return Hidden
	case atom.Dialog:
		if _, open := Lookup(n, "open"); !open {
			return Hidden
		}
	case atom.Figcaption:
		return Caption
	case atom.Math:
		return Math
	case atom.Pre, atom.Listing, atom.Xmp, atom.Plaintext:
		return Code
	case atom.Code:
		for c := firstElement(n); c != nil; c = ElementAfter(c) {
			if c.DataAtom == atom.Ul || c.DataAtom == atom.Div && ElementAfter(c) != nil {
				return Code
			}
		}
	case atom.Table:
		if hasGutter(n) {
			return Code
		}
	case atom.A:
		c := n.FirstChild
		if c != nil && c == n.LastChild && (isPermalinkSign(c.Data) || isSkipLabel(c.Data)) && strings.Contains(Attr(n, "href"), "#") {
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
			"material-icons", "material-icons-outlined", "material-symbols-outlined", "viewcode-link",
			"mw-jump", "mw-jump-link", "skip-link", "skiplink", "skip-to-content", "line-numbers-wrapper":
			if n.DataAtom != atom.A || !HasClass(n, "headerlink") || len(Text(n)) < 4 {
				traits |= Silent
			}
		case "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only":
			if HeadingLevel(n) != 1 && !isOnlyRating(n) {
				traits |= Silent
			}
		case "hidden", "tw-hidden", "d-none", "is-hidden", "u-hidden", "hide":
			if !showsOnSomeScreens(classes) {
				traits |= Unseen
			}
		case "wp-caption-text", "image-caption", "photo-caption", "img-caption", "thumbcaption":
			traits |= Caption
		case "modal":
			traits |= Modal
		case "lang", "language", "code-lang", "code-language", "language-label":
			if next := ElementAfter(n); next != nil && next.DataAtom == atom.Pre && !strings.Contains(Text(n), " ") {
				traits |= Silent
			}
		case "fragment":
			if hasLines(n, 1) {
				traits |= Code
			}
		case "cm-content", "view-lines", "ace_text-layer", "highlight", "hljs", "font-mono", "monospace", "source":
			if hasLines(n, 2) {
				traits |= Code
			}
		case "ttc": // the tooltips of Doxygen's listings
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
	if strings.Contains(classes, "ode") && (strings.Contains(classes, "code") || strings.Contains(classes, "Code")) && hasLines(n, 2) {
		traits |= Code
	}
	return traits
}

// isOnlyRating reports whether a text for screen readers gives a score that no text beside it does.
func isOnlyRating(n *html.Node) bool {
	text := ShortText(n)
	return lexicon.IsRating(text) && n.Parent != nil && !strings.Contains(strings.Replace(ShortText(n.Parent), text, "", 1), ".")
}

// showsOnSomeScreens recognises classes such as "hidden md:block" and "d-none d-lg-flex".
func showsOnSomeScreens(classes string) bool {
	for class := range Words(classes) {
		switch class[strings.LastIndexAny(class, ":-")+1:] {
		case "block", "flex", "grid", "inline", "table", "cell", "row", "contents", "visible", "show":
			if strings.Contains(class, ":") || strings.HasPrefix(class, "d-") {
				return true
			}
		}
	}
	return false
}

// isSkipLabel recognises the links by which a keyboard passes over a page's menus.
func isSkipLabel(text string) bool {
	const verb, longest = len("skip to "), 40
	text = strings.TrimSpace(text)
	if len(text) <= verb || len(text) > longest || !strings.EqualFold(text[:verb], "skip to ") &&
		!strings.EqualFold(text[:verb], "jump to ") {
		return false
	}
	return lexicon.Stems{"content", "navigation", "search", "main", "menu", "footer", "sidebar", "product info"}.In(text)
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
