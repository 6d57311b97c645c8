package blocks

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// opensOnClick reports whether a hidden element is the panel of an accordion, expander or tab, or a part that React streams in.
func (s *splitter) opensOnClick(n *html.Node) bool {
	role, id, within := dom.Attr(n, "role"), dom.Attr(n, "id"), s.Elements[s.parent].Within
	switch {
	case role == "tabpanel", strings.HasPrefix(id, "S:"), n.DataAtom == atom.Body, n.DataAtom == atom.Html:
		return true
	case landmark(n).Has(InDialog | InNav | InForm), role == "alert", role == "status", role == "tooltip", hasName(n, "class",
		lexicon.Interruptions):
		return false
	case role == "region", n.DataAtom == atom.Dd, hasName(n, "class", lexicon.Panels):
		return true
	case within.Has(InNav | InDialog | InFooter | InButton | InLink), n.DataAtom == atom.Noscript, n.FirstChild == nil:
		return false
	case id != "" && s.isControlled(id):
		return true
	case within.Has(InForm), hasName(n, "id", lexicon.Interruptions), proseBytes(n) == 0:
		return false
	}
	// With nothing declared, hidden prose is a panel if it stands in a set of them or beside what opens it.
	parent := s.Elements[s.parent]
	before, after := dom.ElementBefore(n), dom.ElementAfter(n)
	return hasName(parent.Node, "class", lexicon.Panels) || hasName(s.Elements[parent.Parent].Node, "class", lexicon.Panels) ||
		before != nil && (dom.HeadingLevel(before) > 1 || isToggle(before) || s.followsQuestion()) || after != nil && isToggle(after)
}

// isOneOfSet reports whether an element that a class hides is an item among shown ones, which "Show more" would add to them.
func isOneOfSet(n *html.Node) bool {
	isAlike := func(other *html.Node) bool {
		if other == nil || other.Data != n.Data {
			return false
		}
		class, _, _ := strings.Cut(dom.Attr(other, "class"), " ")
		return class != "" && dom.HasClass(n, class) && dom.Inspect(n) != dom.Inspect(other)
	}
	switch n.DataAtom {
	case atom.Li, atom.Tr, atom.P:
		return true
	default:
		return isAlike(dom.Find(n.Parent, func(*html.Node) bool { return true })) || isAlike(dom.ElementAfter(n))
	}
}

func hasName(n *html.Node, attribute string, parts lexicon.Stems) bool {
	name := dom.Attr(n, attribute)
	return name != "" && parts.In(name)
}

// followsQuestion reports whether the last text read is a short question.
func (s *splitter) followsQuestion() bool {
	last := &s.open
	if last.Characters == 0 && len(s.Blocks) > 0 {
		last = &s.Blocks[len(s.Blocks)-1]
	}
	return last.Last == '?' && last.Words < 25
}

// isToggle reports whether n, or the one element that it wraps, acts on the page when it is clicked.
func isToggle(n *html.Node) bool {
	for _, a := range n.Attr {
		if a.Key == "aria-expanded" || a.Key == "onclick" || a.Key == "role" && a.Val == "button" ||
			a.Key == "href" && (a.Val == "#" || strings.HasPrefix(a.Val, "javascript:")) {
			return true
		}
	}
	if n.DataAtom == atom.Button {
		return dom.Attr(n, "type") != "submit"
	}
	only := dom.Find(n, func(*html.Node) bool { return true })
	return only != nil && dom.ElementAfter(only) == nil && isToggle(only)
}

// isControlled reports whether some control of the page shows and hides the element with this id.
func (s *splitter) isControlled(id string) bool {
	if s.controlled == nil {
		s.controlled = make(map[string]bool)
		s.findControls(s.Elements[0].Node)
	}
	return s.controlled[id]
}

func (s *splitter) findControls(n *html.Node) {
	var targets string
	for _, a := range n.Attr {
		switch a.Key {
		case "aria-controls", "data-target", "data-bs-target", "data-tab":
			targets = a.Val
		case "href":
			if targets == "" && strings.HasPrefix(a.Val, "#") {
				targets = a.Val
			}
		}
	}
	if targets != "" && dom.Attr(n, "aria-haspopup") == "" && !hasName(n, "data-toggle", lexicon.Interruptions) {
		for target := range dom.Words(targets) {
			s.controlled[strings.TrimPrefix(target, "#")] = true
		}
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.ElementNode && c.DataAtom != atom.Svg {
			s.findControls(c)
		}
	}
}

// streamed returns the hidden elements that hold more prose than the page shows.
func (s *splitter) streamed() map[*html.Node]bool {
	const leastBytes = 120
	shown := 0
	for i := range s.Blocks {
		if b := &s.Blocks[i]; 2*b.LinkWords < b.Words && !s.Within(i).Has(InNav|InFooter) {
			shown += int(b.Characters)
		}
	}
	var revealed map[*html.Node]bool
	for _, n := range s.hidden {
		if proseBytes(n) > max(2*shown, leastBytes) && !landmark(n).Has(InDialog|InNav) && !hasName(n, "class", lexicon.Interruptions) {
			if revealed == nil {
				revealed = make(map[*html.Node]bool)
			}
			revealed[n] = true
		}
	}
	return revealed
}

// proseBytes measures the text below n that is in sentences, and so not a menu or data for a script.
func proseBytes(n *html.Node) (size int) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch {
		case c.Type == html.TextNode:
			if text := strings.TrimSpace(c.Data); len(text) > 30 && text[0] != '{' && text[0] != '[' && text[0] != '<' {
				size += len(text)
			}
		case c.Type == html.ElementNode && c.DataAtom != atom.A && !dom.Inspect(c).Has(dom.Silent):
			size += proseBytes(c)
		}
	}
	return size
}
