package survey

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// maxGapCandidates bounds the elements that Gap examines.
const maxGapCandidates = 64

// noteGapCandidate runs on every node of a page, so it only does cheap tests. Gap examines what it collects.
func (p *Page) noteGapCandidate(n *html.Node) {
	var isCandidate bool
	switch n.DataAtom {
	case atom.Iframe:
		isCandidate = true
	case atom.Table:
		isCandidate = awaitsRows(n)
	case atom.Div, atom.Ul, atom.Nav:
		isCandidate = dom.Attr(n, "role") == "tablist"
	default:
		isCandidate = n.Type == html.TextNode && mayBePlaceholder(n.Data)
	}
	if isCandidate && len(p.gapCandidates) < maxGapCandidates {
		p.gapCandidates = append(p.gapCandidates, n)
	} else if len(p.widgets) < maxGapCandidates && mayBeWidget(n) {
		p.widgets = append(p.widgets, n)
	}
}

// Gap describes a part of the page's content that only a browser fills in, or returns "" if there is none.
// Unlike a shell, a page with a gap is worth storing without it.
func (p *Page) Gap() string {
	for _, n := range p.gapCandidates {
		var gap string
		switch {
		case n.DataAtom == atom.Iframe:
			if p.isContentFrame(n) {
				gap = "a large frame holds part of it"
			}
		case n.Type == html.TextNode:
			if p.isLoadingNotice(n) {
				gap = "part of it says that it is loading"
			}
		case n.DataAtom == atom.Table:
			gap = "a script fills its table"
		case lacksPanels(n):
			gap = "a script fills its tabs"
		}
		if gap != "" && p.standsInContent(n) && (n.DataAtom == atom.Iframe || p.hasOwnScript()) {
			return gap
		}
	}
	return p.widgetGap()
}

// ShowsLoading reports whether part of the page's content says that it is loading.
func (p *Page) ShowsLoading() bool {
	return slices.ContainsFunc(p.gapCandidates, func(n *html.Node) bool {
		return n.Type == html.TextNode && p.isLoadingNotice(n) && p.standsInContent(n)
	})
}

// standsInContent reports whether n is visible, and outside menus, widgets, controls and code listings.
func (p *Page) standsInContent(n *html.Node) bool {
	const namedLevels = 4 // further out, a name describes the layout: "has-search"
	isInMain := false
	for level, e := 0, n; e != nil && e.DataAtom != atom.Body; level, e = level+1, e.Parent {
		if e.Type != html.ElementNode {
			continue
		}
		at := placeOf(e, 0)
		if isInMain = isInMain || at == inMain; isInMain && at == inBoilerplate && level > namedLevels {
			continue // a layout that wraps the main element
		}
		traits := dom.Inspect(e)
		if at&(inBoilerplate|inLabel|inCode) != 0 || traits.Has(dom.Hidden) || e != n && traits.Has(dom.Silent) || dom.Attr(e, "aria-hidden") == "true" ||
			!isInMain && level <= namedLevels && lexicon.NamesWidget(dom.Attr(e, "id")+" "+dom.Attr(e, "class")) {
			return false
		}
	}
	return isInMain || p.mainProse < aFewLines
}

// awaitsRows reports whether a table has no data, but column headings or an id by which a script finds it.
func awaitsRows(table *html.Node) bool {
	hasHeadings, isNamed, rows := false, dom.Attr(table, "id") != "", 0
	for n := range table.Descendants() {
		switch {
		case n.DataAtom == atom.Th:
			hasHeadings = true
		case n.DataAtom == atom.Tbody:
			isNamed = isNamed || dom.Attr(n, "id") != ""
		case n.DataAtom == atom.Tr && n.Parent.DataAtom == atom.Tbody:
			rows++
		case n.DataAtom == atom.Td && n.Parent.Parent.DataAtom == atom.Tbody && n.FirstChild != nil:
			if n.FirstChild != n.LastChild || n.FirstChild.Type != html.TextNode || strings.TrimSpace(n.FirstChild.Data) != "" {
				return false
			}
		}
	}
	return rows <= 1 && (hasHeadings || isNamed)
}

// isLoadingNotice reports whether a text such as "Loading…" is all that its block holds.
func (p *Page) isLoadingNotice(text *html.Node) bool {
	words := dom.Collapse(text.Data)
	if !lexicon.IsLoadingNotice(words) {
		return false
	}
	block := text.Parent
	for block.Parent != nil && !dom.IsBlock(block) {
		block = block.Parent
	}
	// A bare word may be a heading or a table's cell: "Loading" is also what ships do.
	isWord := !strings.HasSuffix(words, "...") && !strings.HasSuffix(words, "…")
	return dom.Text(block) == words && (!isWord || block.DataAtom == atom.Div && p.prose < plenty)
}

// Sizes of a frame, in CSS pixels.
const (
	largeFrameWidth, largeFrameHeight = 500, 400
	// tallFrameHeight is asked of a frame on a page with plenty of text.
	tallFrameHeight = 600
)

// embedSource matches the addresses of players, maps, forms and advertisements, whose text is not the page's.
var embedSource = regexp.MustCompile(`(?i)youtu|vimeo|video|player|spotify|soundcloud|podcast|[/.]maps?[/.?]|openstreetmap|` +
	`[/.]forms?[/.]|form\.|calendly|captcha|doubleclick|googlesyndication|[/.]ads?[/.]|facebook|instagram|twitter|tiktok|disqus|codepen|codesandbox|stackblitz`)

// isContentFrame reports whether a frame is large, and neither a player nor a map.
func (p *Page) isContentFrame(frame *html.Node) bool {
	if !hasSource(frame) || embedSource.MatchString(dom.Attr(frame, "src")) || strings.Contains(dom.Attr(frame, "allow"), "autoplay") {
		return false
	}
	width, height := frameSize(frame, "width"), frameSize(frame, "height")
	switch {
	case width > 0 && width < largeFrameWidth:
		return false
	case p.prose >= plenty:
		return height >= tallFrameHeight
	default: // a style sheet or a script may give it its height
		return height >= largeFrameHeight || height == 0 && p.prose < aParagraph
	}
}

var cssLength = regexp.MustCompile(`(?i)(?:^|;)\s*(?:min-)?(width|height)\s*:\s*(?:calc\()?([\d.]+)\s*(%|v[hw]|r?em)?`)

// frameSize returns the width or height that a frame's style or attribute gives it, at least 1, or 0 if neither does.
func frameSize(frame *html.Node, dimension string) (pixels float64) {
	const window, em = 800, 16
	for _, match := range cssLength.FindAllStringSubmatch(dimension+":"+dom.Attr(frame, dimension)+";"+dom.Attr(frame, "style"), -1) {
		if !strings.EqualFold(match[1], dimension) {
			continue
		}
		pixels, _ = strconv.ParseFloat(match[2], 64)
		if strings.HasSuffix(match[3], "em") {
			pixels *= em
		} else if match[3] != "" {
			pixels *= window / 100
		}
		pixels = max(pixels, 1)
	}
	return pixels
}

// lacksPanels reports whether the panels beside a list of tabs hold content for some of the tabs only.
// Tabs that are links to other pages have no panels here.
func lacksPanels(tablist *html.Node) bool {
	const searchedLevels = 3
	tabs := 0
	for n := range tablist.Descendants() {
		if href := dom.Attr(n, "href"); href != "" && !strings.Contains(href, "#") && !strings.HasPrefix(href, "javascript:") {
			return false
		} else if dom.Attr(n, "role") == "tab" {
			tabs++
		}
	}
	for level, around := 0, tablist.Parent; around != nil && level < searchedLevels; level, around = level+1, around.Parent {
		panels, filled := 0, 0
		for n := range around.Descendants() {
			if dom.Attr(n, "role") == "tabpanel" {
				if panels++; hasContent(n) {
					filled++
				}
			}
		}
		if panels > 0 {
			return filled < tabs
		}
	}
	return false
}

func hasContent(panel *html.Node) bool {
	for n := range panel.Descendants() {
		if n.DataAtom == atom.Img || n.DataAtom == atom.Iframe || n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" {
			return true
		}
	}
	return false
}
