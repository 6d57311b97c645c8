// Package survey recognises the HTML pages that cannot simply be extracted: script shells, pages with a part that
// a script fills, bot walls, consent walls, sign-in forms, "not found" pages and meta refreshes.
package survey

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// Amounts of text, in letters and digits. A Chinese, Japanese or Korean character counts as two.
const (
	aSentence = 50
	// aFewLines is two or three sentences.
	aFewLines = 200
	// aParagraph is a long one.
	aParagraph = 600
	// plenty is more than any shell, wall or form has.
	plenty = 1200
)

// Page is what one walk over a document found. It only skims once it has met plenty of prose.
type Page struct {
	root *html.Node
	// heading is the text of the first visible h1, h2 or h3 outside the boilerplate.
	title, heading string
	metas          []*html.Node
	// scriptTags are all script elements. scripts leaves out data and analytics, and widgetScripts reads them for widgets.
	scriptTags    []*html.Node
	scripts       func() []*html.Node
	widgetScripts func() widgetScripts
	// own is the visible text outside headers, menus, footers and placeholders. prose is its part
	// outside headings, links and controls, and mainProse the part of that in a main or article element.
	own, prose, mainProse int
	// hidden is text that a script could reveal, and streamed the text of the parts that React has yet to put in place.
	hidden, streamed int
	// hiddenElements are the outermost hidden elements.
	hiddenElements []*html.Node
	// opening is the start of the visible text.
	opening []string
	// emptyContainers are the empty containers where the page's own text would be.
	emptyContainers []*html.Node
	// emptyInMain are those that are, or stand in, a main or article element.
	emptyInMain []*html.Node
	frames      []*html.Node
	// placeholder is a "Loading…" or a spinner, and wantsScripts a request to turn JavaScript on.
	placeholder, wantsScripts bool
	password, userName        bool
	// unfilled is a slot of a template, such as {{ title }}.
	unfilled bool
	headline bool
	hasCode  bool
	// opensWithTracking says that the first lines speak of cookies or tracking.
	opensWithTracking bool
	// gapCandidates are the tables, frames, tabs and texts that Gap examines.
	gapCandidates []*html.Node
	// widgets are the elements that a script may turn into content.
	widgets []*html.Node
}

// place is where an element stands.
type place uint8

const (
	inBoilerplate place = 1 << iota
	inHidden
	inLabel
	inMain
	inCode
)

// Of surveys a document, which it does not change.
func Of(root *html.Node) *Page {
	p := &Page{root: root}
	p.scripts, p.widgetScripts = sync.OnceValue(p.findScripts), sync.OnceValue(p.findWidgetScripts)
	p.children(root, 0)
	return p
}

// HasText reports whether the page has anything to read besides its header, menus, footer and placeholders.
func (p *Page) HasText() bool { return p.own > 0 || p.hidden >= aFewLines }

// Meta returns copies of the content of the meta tags with one of the names, which are in lower case.
func (p *Page) Meta(names ...string) []string {
	var contents []string
	for _, meta := range p.metas {
		if slices.Contains(names, strings.ToLower(dom.Attr(meta, "name"))) {
			contents = append(contents, strings.Clone(strings.TrimSpace(dom.Attr(meta, "content"))))
		}
	}
	return contents
}

// children reports whether there is anything to see in n.
func (p *Page) children(n *html.Node, at place) (filled bool) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch {
		case p.prose >= plenty, c.DataAtom == atom.Meta:
			filled = filled || p.prose >= plenty
			p.skim(c)
		case c.Type == html.TextNode:
			p.noteGapCandidate(c)
			filled = p.text(c.Data, at) || filled
		case c.Type == html.ElementNode:
			p.noteGapCandidate(c)
			filled = p.element(c, at) || filled
		}
	}
	return filled
}

// skim notes what matters however much text a page has.
func (p *Page) skim(n *html.Node) {
	p.noteGapCandidate(n)
	switch n.DataAtom {
	case atom.Script:
		p.scriptTags = append(p.scriptTags, n)
		return
	case atom.Meta:
		p.metas = append(p.metas, n)
	case atom.Input:
		p.input(n, 0)
	case atom.Div:
		p.noteStreamed(n)
	default:
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		p.skim(c)
	}
}

// noteStreamed knows the parts that React sends late, as <div hidden id="S:1">.
func (p *Page) noteStreamed(n *html.Node) {
	if len(n.Attr) == 2 && n.Attr[0].Key == "hidden" && strings.HasPrefix(n.Attr[1].Val, "S:") && p.streamed < plenty {
		p.streamed += countLetters(dom.Text(n))
	}
}

func (p *Page) element(n *html.Node, at place) (filled bool) {
	visible := at&(inBoilerplate|inHidden) == 0
	switch n.DataAtom {
	case atom.Head:
		p.children(n, at)
		return false
	case atom.Title:
		if p.title == "" {
			p.title = dom.Text(n)
		}
		return false
	case atom.Script:
		p.scriptTags = append(p.scriptTags, n)
		return false
	case atom.Noscript:
		if c := n.FirstChild; c != nil && c.Type == html.ElementNode {
			return p.children(n, at) // the whole page, for readers without scripts
		}
		return false
	case atom.Iframe, atom.Frame:
		if visible && !dom.Inspect(n).Has(dom.Hidden) {
			p.frames = append(p.frames, n)
		}
		return true
	case atom.Input:
		p.input(n, at)
		return true
	case atom.Img, atom.Video, atom.Canvas, atom.Textarea, atom.Select:
		return at&inHidden == 0
	default:
	}

	traits := dom.Inspect(n)
	if traits.Has(dom.Silent) {
		return false
	}
	if traits.Has(dom.Hidden) && n.DataAtom != atom.Body && n.DataAtom != atom.Html {
		if p.noteStreamed(n); visible {
			p.hiddenElements = append(p.hiddenElements, n)
		}
		at |= inHidden
	}
	at = enter(n, at)
	filled = p.children(n, at)
	if level := dom.HeadingLevel(n); filled && visible && p.heading == "" && 1 <= level && level <= 3 {
		p.heading = dom.Text(n)
	}
	p.hasCode = p.hasCode || filled && visible && traits.Has(dom.Code)
	p.headline = p.headline || filled && visible && n.DataAtom == atom.H1
	if !filled && at&(inBoilerplate|inHidden|inLabel) == 0 && isContainer(n) {
		p.emptyContainers = append(p.emptyContainers, n)
		if at&inMain != 0 {
			p.emptyInMain = append(p.emptyInMain, n)
		}
		p.placeholder = p.placeholder || isSpinner(n)
	}
	return filled
}

func (p *Page) input(n *html.Node, at place) {
	if at&inBoilerplate != 0 {
		return
	}
	kind := strings.ToLower(dom.Attr(n, "type"))
	p.password = p.password || kind == "password" && at&inHidden == 0
	p.userName = p.userName || kind == "email" || strings.Contains(dom.Attr(n, "autocomplete"), "username")
}

// enter returns the place of n's children.
func enter(n *html.Node, at place) place {
	if n.DataAtom == atom.Main {
		at &^= inBoilerplate // what holds the main element is a layout, whatever its name
	}
	return at | placeOf(n, at)
}

func placeOf(n *html.Node, at place) place {
	switch n.DataAtom {
	case atom.Main, atom.Article:
		return inMain
	case atom.Pre, atom.Code:
		return inCode
	case atom.Nav, atom.Aside, atom.Dialog:
		return inBoilerplate
	case atom.Header, atom.Footer:
		if at&inMain == 0 {
			return inBoilerplate
		}
	case atom.H1, atom.H2, atom.H3, atom.Button, atom.Label:
		return inLabel
	case atom.Div, atom.Ul, atom.Section, atom.A:
		if at&inMain == 0 && isBoilerplate(n) {
			return inBoilerplate
		}
		if n.DataAtom == atom.A && dom.Attr(n, "href") != "" {
			return inLabel
		}
	default:
	}
	return 0
}

// isBoilerplate knows the usual names for what surrounds a page's own text.
func isBoilerplate(n *html.Node) bool {
	for _, attr := range n.Attr {
		if attr.Key != "id" && attr.Key != "class" && attr.Key != "role" {
			continue
		}
		for name := range dom.Words(attr.Val) {
			if lexicon.NamesFrame(name) {
				return true
			}
		}
	}
	return false
}

func isContainer(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Div, atom.Main, atom.Article, atom.Section, atom.Ul, atom.Ol, atom.Table, atom.Tbody, atom.Pre:
		return true
	default:
		return isCustomElement(n)
	}
}

func isCustomElement(n *html.Node) bool { return n.DataAtom == 0 && strings.Contains(n.Data, "-") }

func isSpinner(n *html.Node) bool {
	class := strings.ToLower(dom.Attr(n, "class"))
	return dom.Attr(n, "aria-busy") == "true" || strings.Contains(class, "spinner") || strings.Contains(class, "skeleton")
}
