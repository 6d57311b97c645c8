// Package dom says what an HTML element is to a reader: a block, hidden, a formula, or no text at all.
package dom

import (
	"iter"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Attr returns the value of an attribute, or "".
func Attr(n *html.Node, key string) string {
	value, _ := Lookup(n, key)
	return value
}

// Lookup returns the value of an attribute, and whether n has it.
func Lookup(n *html.Node, key string) (string, bool) {
	for i := range n.Attr {
		if n.Attr[i].Key == key {
			return n.Attr[i].Val, true
		}
	}
	return "", false
}

// Words yields the parts of an attribute value between ASCII white space.
func Words(value string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start, i := 0, 0; i <= len(value); i++ {
			if i < len(value) && value[i] > ' ' {
				continue
			}
			if i > start && !yield(value[start:i]) {
				return
			}
			start = i + 1
		}
	}
}

// HasClass reports whether n has the class.
func HasClass(n *html.Node, class string) bool {
	for name := range Words(Attr(n, "class")) {
		if name == class {
			return true
		}
	}
	return false
}

// Find returns the first element below n that matches, or nil.
func Find(n *html.Node, match func(*html.Node) bool) *html.Node {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type != html.ElementNode {
			continue
		}
		if match(c) {
			return c
		}
		if found := Find(c, match); found != nil {
			return found
		}
	}
	return nil
}

// ElementBefore returns the nearest earlier sibling of n that is an element, or nil.
func ElementBefore(n *html.Node) *html.Node {
	for n = n.PrevSibling; n != nil && n.Type != html.ElementNode; {
		n = n.PrevSibling
	}
	return n
}

// ElementAfter returns the nearest later sibling of n that is an element, or nil.
func ElementAfter(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && n.Type != html.ElementNode; {
		n = n.NextSibling
	}
	return n
}

// Is returns a matcher for one tag.
func Is(tag atom.Atom) func(*html.Node) bool {
	return func(n *html.Node) bool { return n.DataAtom == tag }
}

// Text returns the readable text below n on one line.
func Text(n *html.Node) string {
	if c := n.FirstChild; c != nil && c == n.LastChild && c.Type == html.TextNode {
		return Collapse(c.Data)
	}
	return Collapse(string(appendText(make([]byte, 0, 128), n)))
}

func appendText(text []byte, n *html.Node) []byte {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch c.Type {
		case html.TextNode:
			text = append(text, c.Data...)
		case html.ElementNode:
			text = appendElement(text, c)
		default:
		}
	}
	return text
}

func appendElement(text []byte, n *html.Node) []byte {
	switch traits := Inspect(n); {
	case traits.Has(Silent):
		return text
	case traits.Has(Stated):
		return append(append(append(text, ' '), Statement(n)...), ' ')
	case IsBlock(n), n.DataAtom == atom.Br:
		return append(appendText(append(text, ' '), n), ' ')
	default:
		return appendText(text, n)
	}
}

// Collapse trims s and turns each run of white space into one space.
func Collapse(s string) string {
	s = strings.TrimSpace(s)
	for i := range len(s) {
		// 0xC2, 0xE2 and 0xE3 start the wider spaces.
		if c := s[i]; c < ' ' || c == ' ' && s[i+1] == ' ' || c == 0xC2 || c == 0xE2 || c == 0xE3 {
			return strings.Join(strings.Fields(s), " ")
		}
	}
	return s
}

// IsBlock reports whether n stands on lines of its own.
func IsBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Caption, atom.Center, atom.Dd,
		atom.Details, atom.Dialog, atom.Dir, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure,
		atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup, atom.Hr,
		atom.Html, atom.Legend, atom.Li, atom.Listing, atom.Main, atom.Menu, atom.Nav, atom.Noscript, atom.Ol, atom.P,
		atom.Plaintext, atom.Pre, atom.Search, atom.Section, atom.Summary, atom.Table, atom.Tbody, atom.Td, atom.Tfoot,
		atom.Th, atom.Thead, atom.Tr, atom.Ul, atom.Xmp:
		return true
	case atom.A:
		return isCard(n)
	default:
		return false
	}
}

// isCard recognises one of a row of links that each hold a name and further labels. Only a style sheet makes blocks of them.
func isCard(link *html.Node) bool {
	if link.FirstChild == link.LastChild || link.Parent == nil || link.Parent.DataAtom != atom.Div && link.Parent.DataAtom != atom.Section {
		return false
	}
	const firstFew = 8
	labels := 0
	for c, n := firstElement(link), 0; c != nil && n < firstFew; c, n = ElementAfter(c), n+1 {
		if c.FirstChild != nil && c.DataAtom != atom.Svg {
			labels++
		}
	}
	isAlike := func(other *html.Node) bool {
		return other != nil && other.DataAtom == atom.A && other.FirstChild != other.LastChild
	}
	return labels > 1 && (isAlike(ElementBefore(link)) || isAlike(ElementAfter(link)))
}

// HeadingLevel returns 1 to 6 for a heading, and 0 for anything else.
func HeadingLevel(n *html.Node) int {
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return int(n.Data[1] - '0')
	case atom.Div, atom.P:
		if level := Attr(n, "aria-level"); len(level) == 1 && level >= "1" && level <= "6" && Attr(n, "role") == "heading" {
			return int(level[0] - '0')
		}
	default:
	}
	return 0
}
