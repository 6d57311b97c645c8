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
	// readableWidgets are in the names of what holds text once it is drawn, and pictureWidget matches those of what does not.
	readableWidgets = marks(`grid table editor monaco swagger redoc scalar apidoc api-doc apiref api-ref listing`)
	pictureWidget   = regexp.MustCompile(`(?i)chart|graph|plot|canvas|globe|spacer|placeholder|gpt|dfp|captcha|gallery|image|photo|hero|` +
		`background|\bbg\b|\bvis\b|progress|analytics`)
	widgetLibraries = marks(`ag-grid gridjs tabulator handsontable slickgrid jqgrid monaco swagger-ui redoc`)
	dataCalls       = marks(`XMLHttpRequest ajax getJSON axios`)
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
	isAwaited := promisesText(id) || frameSize(n, "height") >= leastHeight || p.widgetScripts().mayFill(id)
	names := id + " " + dom.Attr(n, "class")
	return isAwaited && !lexicon.NamesGadget(names) && !lexicon.NamesWidget(names) && !pictureWidget.MatchString(names)
}

// promisesText does not take "editors-picks" for an editor.
func promisesText(id string) bool {
	return readableWidgets.InExactly(strings.ReplaceAll(strings.ToLower(id), "editors", ""))
}

// widgetScripts is what a page's scripts show of its empty widgets.
type widgetScripts struct {
	hasLibrary bool
	// inline is the code in the page that calls for data.
	inline []string
}

func (p *Page) findWidgetScripts() (found widgetScripts) {
	for _, script := range p.scriptTags {
		if src := dom.Attr(script, "src"); src != "" {
			found.hasLibrary = found.hasLibrary || isWidgetLibrary(src)
		} else if code := source(script); callsForData(code) && mayChangePage(script) {
			found.inline = append(found.inline, code)
		}
	}
	return found
}

func (s widgetScripts) mayFill(id string) bool {
	return s.hasLibrary || slices.ContainsFunc(s.inline, func(code string) bool {
		return strings.Contains(code, id) && slices.Contains(strings.FieldsFunc(code, endsName), id)
	})
}

// isWidgetLibrary reports whether a script's file is named after a library that draws widgets.
func isWidgetLibrary(src string) bool {
	for segment := range strings.SplitSeq(strings.ToLower(src), "/") {
		if end := strings.LastIndex(segment, ".js"); end >= 0 && widgetLibraries.InExactly(segment[:end]) {
			return true
		}
	}
	return false
}

func callsForData(code string) bool {
	for _, after := range strings.Split(code, "fetch")[1:] {
		if strings.HasPrefix(strings.TrimSpace(after), "(") {
			return true
		}
	}
	return dataCalls.InExactly(code)
}

func endsName(r rune) bool {
	return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}
