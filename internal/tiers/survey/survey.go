// Package survey says what an HTML page is when it is not simply a page:
// a script shell, a bot wall, a sign-in form, or a pointer to another URL.
package survey

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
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
	title string
	metas []*html.Node
	// scripts leaves out data and analytics.
	scripts []*html.Node
	// own is the visible text outside headers, menus, footers and placeholders. prose is its part
	// outside headings, links and controls, and mainProse the part of that in a main or article element.
	own, prose, mainProse int
	// hidden is text that a script could reveal, and streamed the text of the parts that React has yet to put in place.
	hidden, streamed int
	// veiled are the outermost hidden elements.
	veiled []*html.Node
	// opening is the start of the visible text.
	opening []string
	// holes are the empty containers where the page's own text would be.
	holes []*html.Node
	// mainHoles are those that are, or stand in, a main or article element.
	mainHoles []*html.Node
	frames    []*html.Node
	// placeholder is a "Loading…" or a spinner, and wantsScripts a plea to turn JavaScript on.
	placeholder, wantsScripts bool
	password, userName        bool
	// unfilled is a slot of a template, such as {{ title }}.
	unfilled bool
	headline bool
}

// place is where an element stands.
type place uint8

const (
	inChrome place = 1 << iota
	inHidden
	inLabel
	inMain
	inCode
)

// Of surveys a document, which it does not change.
func Of(root *html.Node) *Page {
	p := new(Page)
	p.children(root, 0)
	return p
}

// HasText reports whether the page has anything to read besides its header, menus, footer and placeholders.
func (p *Page) HasText() bool { return p.own > 0 || p.hidden >= aFewLines }

// Meta returns the content of the meta tags with one of the names, which are in lower case.
func (p *Page) Meta(names ...string) []string {
	var contents []string
	for _, meta := range p.metas {
		if slices.Contains(names, strings.ToLower(dom.Attr(meta, "name"))) {
			contents = append(contents, strings.TrimSpace(dom.Attr(meta, "content")))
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
			filled = p.text(c.Data, at) || filled
		case c.Type == html.ElementNode:
			filled = p.element(c, at) || filled
		}
	}
	return filled
}

// skim notes what matters however much text a page has.
func (p *Page) skim(n *html.Node) {
	switch n.DataAtom {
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
	visible := at&(inChrome|inHidden) == 0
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
		if mayChangePage(n) {
			p.scripts = append(p.scripts, n)
		}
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
			p.veiled = append(p.veiled, n)
		}
		at |= inHidden
	}
	if n.DataAtom == atom.Main {
		at &^= inChrome // what holds the main element is a layout, whatever its name
	}
	at |= placeOf(n, at)
	filled = p.children(n, at)
	p.headline = p.headline || filled && visible && n.DataAtom == atom.H1
	if !filled && at&(inChrome|inHidden|inLabel) == 0 && isContainer(n) {
		p.holes = append(p.holes, n)
		if at&inMain != 0 {
			p.mainHoles = append(p.mainHoles, n)
		}
		p.placeholder = p.placeholder || isSpinner(n)
	}
	return filled
}

func (p *Page) input(n *html.Node, at place) {
	if at&inChrome != 0 {
		return
	}
	kind := strings.ToLower(dom.Attr(n, "type"))
	p.password = p.password || kind == "password" && at&inHidden == 0
	p.userName = p.userName || kind == "email" || strings.Contains(dom.Attr(n, "autocomplete"), "username")
}

func placeOf(n *html.Node, at place) place {
	switch n.DataAtom {
	case atom.Main, atom.Article:
		return inMain
	case atom.Pre, atom.Code:
		return inCode
	case atom.Nav, atom.Aside, atom.Dialog:
		return inChrome
	case atom.Header, atom.Footer:
		if at&inMain == 0 {
			return inChrome
		}
	case atom.H1, atom.H2, atom.H3, atom.Button, atom.Label:
		return inLabel
	case atom.Div, atom.Ul, atom.Section, atom.A:
		if at&inMain == 0 && isChrome(n) {
			return inChrome
		}
		if n.DataAtom == atom.A && dom.Attr(n, "href") != "" {
			return inLabel
		}
	default:
	}
	return 0
}

// isChrome knows the usual names for what surrounds a page's own text.
func isChrome(n *html.Node) bool {
	for _, attr := range n.Attr {
		if attr.Key != "id" && attr.Key != "class" && attr.Key != "role" {
			continue
		}
		for name := range dom.Words(attr.Val) {
			switch strings.TrimPrefix(strings.TrimPrefix(name, "site-"), "global-") {
			case "header", "footer", "nav", "navbar", "navigation", "topbar", "sidebar", "banner", "contentinfo", "dialog",
				"masthead", "cookie-banner", "cookie-consent", "cookie-notice", "skip-link":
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
