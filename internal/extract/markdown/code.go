package markdown

import (
	"cmp"
	"math"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/fetch"
)

// maxIndent is the deepest indentation, in spaces, that nested lists add to a listing.
const maxIndent = 64

func (r *renderer) inlineCode(n *html.Node) {
	if dom.Find(n, func(c *html.Node) bool { return c.DataAtom == atom.Pre || c.DataAtom == atom.A }) != nil {
		r.codeParts(n)
		return
	}
	code := codeText(n)
	if strings.Contains(strings.TrimSpace(code), "\n") && (strings.Contains(dom.Attr(n, "style"), "pre") || standsAlone(n)) {
		r.listing(n)
		return
	}
	r.codeWords(code)
}

// codeParts writes code that holds links or a listing, neither of which a code span can.
func (r *renderer) codeParts(n *html.Node) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch {
		case c.Type == html.TextNode:
			r.codeWords(c.Data)
		case c.Type != html.ElementNode:
		case c.DataAtom == atom.A && !r.line.has(linkText) && dom.Attr(c, "href") != "":
			r.line.push(linkText, r.absolute(dom.Attr(c, "href")))
			r.codeWords(codeText(c))
			r.line.pop()
		case dom.Inspect(c).Has(dom.Silent|dom.Hidden|dom.Math|dom.Code) || c.DataAtom == atom.Br:
			r.node(c)
		default:
			r.codeParts(c)
		}
	}
}

func (r *renderer) codeWords(code string) {
	if strings.TrimLeftFunc(code, unicode.IsSpace) != code {
		r.line.space()
	}
	if words := dom.Collapse(code); words != "" {
		r.line.codeSpan(words)
	}
	if strings.TrimRightFunc(code, unicode.IsSpace) != code {
		r.line.space()
	}
}

// standsAlone reports whether n is all that its block holds.
func standsAlone(n *html.Node) bool {
	isSpace := func(c *html.Node) bool { return c == nil || c.Type == html.TextNode && isBlank(c) }
	return n.Parent != nil && dom.IsBlock(n.Parent) && isSpace(n.PrevSibling) && isSpace(n.NextSibling)
}

// listing writes a fenced block, or in a heading or a cell one code span for each line.
func (r *renderer) listing(n *html.Node) {
	r.endBlock()
	if n.DataAtom == atom.Table {
		if name := dom.Find(n, dom.Is(atom.Th)); name != nil && dom.HasClass(name, "filename") {
			r.node(name)
		}
	}
	lines := linesOf(n)
	whole := strings.TrimRightFunc(string(lines.text), unicode.IsSpace)
	code := strings.TrimLeft(whole, "\n")
	switch {
	case code == "":
	case r.heading > 0 || r.line.inCell():
		for line := range strings.Lines(code) {
			r.codeWords(line)
			r.endBlock()
		}
	default:
		fence := FenceFor(code, 3)
		opening := fence + language(n) + "\n"
		for i, mark := range lines.marks {
			switch at := mark.Offset - (len(whole) - len(code)); {
			case at <= 0:
				lines.marks[i].Offset = 0
			case at >= len(code):
				lines.marks[i].Offset = math.MaxInt
			default:
				lines.marks[i].Offset = len(opening) + at
			}
		}
		r.writeLines(opening+code+"\n"+fence, lines.marks)
	}
}

var codeCleaner = strings.NewReplacer("\u00a0", " ", "\r\n", "\n", "\r", "\n", "\u200b", "")

// codeText returns the text of a listing as it would be copied: its lines, without numbers or buttons.
func codeText(n *html.Node) string {
	if c := n.FirstChild; c != nil && c == n.LastChild && c.Type == html.TextNode {
		return codeCleaner.Replace(c.Data)
	}
	return string(linesOf(n).text)
}

func linesOf(n *html.Node) codeLines {
	var lines codeLines
	lines.add(n)
	return lines
}

type codeLines struct {
	text []byte
	// ended says that an element has just ended the line, so that a newline after it adds nothing.
	ended bool
	// marks are the pages that begin in text.
	marks []fetch.Anchor
	// indent is due at the start of each line. It stands for the nested lists of a tree of JSON.
	indent string
	// sign is the + or - of a line of a diff, which is due before its text.
	sign string
}

func (l *codeLines) add(n *html.Node) {
	inGrid := n.DataAtom == atom.Table || n.DataAtom == atom.Tbody || n.DataAtom == atom.Tr
	l.sign = cmp.Or(dom.Attr(n, "data-type-marker"), dom.Attr(n, "data-code-marker"), l.sign)
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch {
		case c.Type == html.TextNode && !inGrid:
			l.write(c)
		case c.DataAtom == atom.Ul && len(l.indent) < maxIndent:
			l.endLine()
			l.indent += "  "
			l.add(c)
			l.indent = l.indent[2:]
		case pageMark(c) != "":
			l.marks = append(l.marks, fetch.Anchor{Offset: len(l.text), Fragment: pageMark(c)})
		case c.Type != html.ElementNode, c.DataAtom == atom.Button, c.DataAtom == atom.Th, dom.IsGutter(c), isDecoration(c):
		case c.DataAtom == atom.Td && dom.PrecedesGutter(c):
			if note := dom.Text(c); note != "" {
				l.text = append(l.text, note+"\n"...)
			}
		case c.DataAtom == atom.Br:
			l.text, l.ended = append(l.text, '\n'), false
		case dom.IsBlock(c) || isCodeLine(c):
			l.endLine()
			start := len(l.text)
			l.add(c)
			if len(l.text) == start && (c.DataAtom == atom.Tr || isCodeLine(c)) {
				l.text, l.ended = append(l.text, '\n'), true
			}
			l.endLine()
		default:
			l.add(c)
		}
	}
}

func (l *codeLines) write(n *html.Node) {
	text := codeCleaner.Replace(n.Data)
	if strings.TrimSpace(text) == "" && (holdsLine(n.NextSibling) || holdsLine(n.PrevSibling)) {
		return
	}
	if l.ended {
		text = strings.TrimPrefix(text, "\n")
	}
	if text != "" && (len(l.text) == 0 || l.text[len(l.text)-1] == '\n') {
		l.text, l.sign = append(l.text, l.indent+l.sign[:min(len(l.sign), 1)]...), ""
	}
	l.text, l.ended = append(l.text, text...), false
}

// holdsLine reports whether the white space beside n is only that of the markup.
func holdsLine(n *html.Node) bool {
	return n != nil && (dom.IsBlock(n) || n.DataAtom == atom.Code && n.Parent.DataAtom == atom.Td)
}

func (l *codeLines) endLine() {
	if len(l.text) > 0 && l.text[len(l.text)-1] != '\n' {
		l.text, l.ended = append(l.text, '\n'), true
	}
}

func isCodeLine(n *html.Node) bool {
	for class := range dom.Words(dom.Attr(n, "class")) {
		if class == "line" || class == "token-line" || class == "code-line" || class == "ec-line" || class == "cm-line" {
			return true
		}
	}
	return false
}

// isDecoration recognises what a highlighter adds and a reader cannot select.
func isDecoration(n *html.Node) bool {
	if dom.Inspect(n).Has(dom.Silent | dom.Hidden) {
		return n.DataAtom != atom.A || !strings.Contains(dom.Attr(n, "class"), "hljs")
	}
	style := dom.Attr(n, "style")
	unselectable := strings.Contains(style, "user-select:none") || strings.Contains(style, "user-select: none") || dom.HasClass(n, "select-none")
	return unselectable && strings.Trim(dom.Text(n), "0123456789 ") == ""
}

// language looks for the name where highlighters put it: on the code, on the listing, or on a wrapper.
func language(listing *html.Node) string {
	if code := dom.Find(listing, func(n *html.Node) bool { return n.DataAtom == atom.Code && languageOf(n) != "" }); code != nil {
		return languageOf(code)
	}
	for n, up := listing, 0; n != nil && up < 4; n, up = n.Parent, up+1 {
		if name := languageOf(n); name != "" {
			return name
		}
	}
	return ""
}

func languageOf(n *html.Node) string {
	if n.DataAtom == atom.Body || n.DataAtom == atom.Html {
		return ""
	}
	for _, key := range [...]string{"data-language", "data-lang", "data-enlighter-language"} {
		if name := languageName(dom.Attr(n, key)); name != "" {
			return name
		}
	}
	previous := ""
	for class := range dom.Words(dom.Attr(n, "class")) {
		if previous == "brush:" || previous == "sourceCode" || previous == "syntaxhighlighter" {
			return languageName(strings.TrimSuffix(class, ";"))
		}
		for _, prefix := range [...]string{"language-", "lang-", "highlight-source-", "highlight-text-", "mw-highlight-lang-", "highlight-", "brush:"} {
			if name, found := strings.CutPrefix(class, prefix); found && name != "" {
				return languageName(strings.TrimSuffix(name, ";"))
			}
		}
		previous = class
	}
	if name := dom.Attr(n, "lang"); n.DataAtom == atom.Pre && name != "en" {
		return languageName(name)
	}
	return ""
}

func languageName(name string) string {
	name = strings.ToLower(name)
	switch name {
	case "default", "none", "auto", "undefined", "null", "generic", "wrapper", "container":
		return ""
	}
	if len(name) > 24 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789+#-_.") != "" {
		return ""
	}
	return name
}
