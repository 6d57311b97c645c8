package dom

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// IsGutter reports whether n, inside a listing, holds line numbers.
func IsGutter(n *html.Node) bool {
	_, isNamed := Lookup(n, "data-line-number")
	isNamed = isNamed && n.DataAtom == atom.Td
	for class := range Words(Attr(n, "class")) {
		switch class {
		case "linenos", "lineno", "linenodiv", "lnt", "ln", "gutter", "rouge-gutter", "blob-num", "hljs-ln-numbers", "lines-num", "linenr",
			"linenumber", "linenumbers", "line-number", "line-num", "line-no", "line_numbers", "line-numbers", "diff-line-num",
			"crayon-nums",
			"cm-gutters", "CodeMirror-gutter-wrapper":
			isNamed = true
		}
	}
	// Prism puts such a class on the code itself.
	return isNamed && strings.Trim(Text(n), "0123456789.: ") == ""
}

// hasGutter recognises a listing laid out as a table: numbers in one cell and code in the next.
func hasGutter(table *html.Node) bool {
	cell := Find(table, func(n *html.Node) bool {
		return n.DataAtom == atom.Td || n.DataAtom == atom.Th && !HasClass(n, "filename")
	})
	if cell == nil {
		return false
	}
	if HasClass(cell, "gutter") { // also the margin of a layout
		return Text(cell) != ""
	}
	if HasClass(cell, "ln") && !showsCode(table, cell) { // also the rank in a table of data
		return false
	}
	return HasClass(cell, "lntd") || IsGutter(cell) || PrecedesGutter(cell)
}

// showsCode reports whether a tag or a class marks a table, or the cell after its first, as code.
func showsCode(table, first *html.Node) bool {
	next := ElementAfter(first)
	if next == nil {
		return false
	}
	classes := Attr(table, "class") + " " + Attr(next, "class")
	isCode := func(n *html.Node) bool {
		return n.DataAtom == atom.Pre || n.DataAtom == atom.Code || n.DataAtom == atom.Tt
	}
	return lexicon.Stems{"code", "source", "src", "highlight", "diff"}.In(classes) || namesLine(classes) || Find(next, isCode) != nil
}

// PrecedesGutter reports whether a cell stands just before the line numbers, as the note of who last changed a line does.
func PrecedesGutter(cell *html.Node) bool {
	const reach = 2
	if cell.DataAtom != atom.Td || ElementBefore(cell) != nil {
		return false
	}
	for range reach {
		if cell = ElementAfter(cell); cell == nil {
			return false
		}
		if IsGutter(cell) && !HasClass(cell, "gutter") && ElementAfter(cell) != nil {
			return true
		}
	}
	return false
}

// hasLines recognises the inside of a listing that has an element for each line.
func hasLines(n *html.Node, least int) bool {
	lines := 0
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch {
		case c.Type != html.ElementNode:
			if strings.TrimSpace(c.Data) != "" {
				return false
			}
		case (c.DataAtom == atom.Div || c.DataAtom == atom.Pre) && namesLine(Attr(c, "class")):
			lines++
		case lines == 0:
			return false
		}
	}
	return lines >= least
}

func namesLine(classes string) bool {
	for class := range Words(classes) {
		if class == "line" || strings.HasSuffix(class, "-line") || strings.HasSuffix(class, "_line") || strings.HasSuffix(class, "Line") {
			return true
		}
	}
	return false
}

// isPastedCode recognises what an editor puts on the clipboard: a box of fixed-width type that keeps its white space.
func isPastedCode(style string) bool {
	return strings.Contains(style, "monospace") && (strings.Contains(style, "white-space: pre") ||
		strings.Contains(style, "white-space:pre"))
}
