package survey

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

var (
	// readableWidget matches the names of what holds text once it is drawn, and pictureWidget of what does not.
	readableWidget = regexp.MustCompile(`(?i)grid|table|editor($|[^s])|monaco|swagger|redoc|scalar|api-?(doc|ref)|listing`)
	pictureWidget  = regexp.MustCompile(`(?i)chart|graph|plot|canvas|globe|spacer|placeholder|gpt|dfp|captcha|gallery|image|photo|hero|` +
		`background|\bbg\b|\bvis\b|progress|analytics`)
	widgetLibraries = []string{"ag-grid", "gridjs", "tabulator", "handsontable", "slickgrid", "jqgrid", "monaco", "swagger-ui", "redoc"}
	dataCalls       = []string{"fetch(", "fetch (", "XMLHttpRequest", "ajax", "getJSON", "axios"}
	// apiViewers are the custom elements that show an OpenAPI document.
	apiViewers = []string{"redoc", "rapi-doc", "elements-api", "openapi-explorer"}
	// labelAttributes hold text that a custom element shows.
	labelAttributes = []string{"summary", "heading", "header", "headline", "question"}
)

// mayBeWidget is the cheap test for an element that a script turns into content.
func mayBeWidget(n *html.Node) bool {
	switch {
	case n.Type != html.ElementNode:
		return false
	case n.DataAtom == atom.Textarea:
		return n.FirstChild != nil && strings.Count(strings.TrimSpace(n.FirstChild.Data), "\n") >= 2
	case n.DataAtom == atom.Button:
		return lexicon.LoadsMore(dom.Text(n))
	case n.DataAtom == atom.Div, n.DataAtom == atom.Section:
		return isEmpty(n) && dom.Attr(n, "id") != ""
	default:
		return n.DataAtom == 0 && (slices.Contains(apiViewers, n.Data) || isCustomElement(n) && hasHiddenLabel(n))
	}
}

func isEmpty(n *html.Node) bool {
	c := n.FirstChild
	return c == nil || c == n.LastChild && (c.Type == html.CommentNode || c.Type == html.TextNode && strings.TrimSpace(c.Data) == "")
}

// hasHiddenLabel reports whether a custom element with content has a label that only its script would show.
func hasHiddenLabel(n *html.Node) bool {
	isLabel := func(a html.Attribute) bool {
		return slices.Contains(labelAttributes, a.Key) && len(a.Val) > len("false")
	}
	return !isEmpty(n) && slices.ContainsFunc(n.Attr, isLabel)
}

// widgetGap describes a widget in the page's content that awaits its script, or returns "".
func (p *Page) widgetGap() string {
	for _, n := range p.widgets {
		gap := p.awaitedBy(n)
		if n.DataAtom == atom.Button { // which is never content itself
			n = n.Parent
		}
		if gap != "" && p.standsInContent(n) && p.hasOwnScript() {
			return gap
		}
	}
	return ""
}

func (p *Page) awaitedBy(n *html.Node) string {
	switch {
	case n.DataAtom == atom.Textarea:
		if _, isReadOnly := dom.Lookup(n, "readonly"); isReadOnly || !isInForm(n) {
			return "a script makes an editor of its text area"
		}
	case n.DataAtom == atom.Button:
		if _, isDisabled := dom.Lookup(n, "disabled"); !isDisabled && !dom.Inspect(n).Has(dom.Hidden) {
			return "a button loads more of it"
		}
	case n.DataAtom != 0:
		if p.isEmptyWidget(n) {
			return "a script fills its empty widget"
		}
	case dom.Find(n, func(c *html.Node) bool { return c.Data == "shadow-root" }) == nil:
		return "a script draws its custom elements"
	}
	return ""
}

func isInForm(n *html.Node) bool {
	for outer := range n.Ancestors() {
		if outer.DataAtom == atom.Form {
			return true
		}
	}
	return false
}

// isEmptyWidget asks for a name that promises text, or for room kept free, or for a script that names it and loads data,
// or for a library that draws such widgets.
func (p *Page) isEmptyWidget(n *html.Node) bool {
	const leastHeight = 300
	id := dom.Attr(n, "id")
	fills := func(script *html.Node) bool {
		if src := dom.Attr(script, "src"); src != "" {
			return isWidgetLibrary(src)
		}
		code := source(script)
		return strings.Contains(code, id) && containsAny(code, dataCalls) && slices.Contains(strings.FieldsFunc(code, endsName), id)
	}
	isAwaited := readableWidget.MatchString(id) || frameSize(n, "height") >= leastHeight ||
		slices.ContainsFunc(p.scripts, fills) || slices.ContainsFunc(p.lateScripts, fills)
	names := id + " " + dom.Attr(n, "class")
	return isAwaited && !lexicon.NamesGadget(names) && !lexicon.NamesWidget(names) && !pictureWidget.MatchString(names)
}

// isWidgetLibrary reports whether a script's file is named after a library that draws widgets.
func isWidgetLibrary(src string) bool {
	for segment := range strings.SplitSeq(src, "/") {
		if end := strings.LastIndex(segment, ".js"); end >= 0 && containsAny(strings.ToLower(segment[:end]), widgetLibraries) {
			return true
		}
	}
	return false
}

func endsName(r rune) bool {
	return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}
