package extract

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// PlainText returns the text of the whole page, navigation included, without head, scripts or styles.
// Each block is a line, and the cells of a row are set apart by tabs.
func (d *Document) PlainText() string {
	var w plainWriter
	w.children(d.root, false)
	return string(bytes.TrimRight(w.text, "\n"))
}

type plainWriter struct {
	text []byte
	// gap is the separator that is due before more text, or 0.
	gap byte
}

func (w *plainWriter) children(n *html.Node, verbatim bool) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch {
		case c.Type == html.TextNode && verbatim:
			w.write(c.Data)
		case c.Type == html.TextNode:
			w.words(c.Data)
		case c.Type == html.ElementNode:
			w.element(c, verbatim)
		}
	}
}

func (w *plainWriter) element(n *html.Node, verbatim bool) {
	switch n.DataAtom {
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Template, atom.Iframe, atom.Noembed, atom.Noframes, atom.Annotation:
	case atom.Noscript:
		if !dom.Inspect(n).Has(dom.Silent) {
			w.children(n, verbatim)
		}
	case atom.Br:
		w.gap = 0
		w.write("\n")
	case atom.Td, atom.Th:
		w.children(n, verbatim)
		w.gap = '\t'
	default:
		isLine := dom.IsBlock(n) || n.DataAtom == atom.Option
		if isLine && (w.gap != '\t' || n.DataAtom == atom.Tr) {
			w.gap = '\n'
		}
		w.children(n, verbatim || n.DataAtom == atom.Pre || n.DataAtom == atom.Textarea)
		if isLine {
			w.gap = '\n'
		}
	}
}

func (w *plainWriter) words(text string) {
	const white = " \t\n\r\f\u00a0"
	if w.gap == 0 && len(strings.TrimLeft(text, white)) < len(text) {
		w.gap = ' '
	}
	if words := dom.Collapse(text); words != "" {
		w.write(words)
		if len(strings.TrimRight(text, white)) < len(text) {
			w.gap = ' '
		}
	}
}

func (w *plainWriter) write(text string) {
	if len(w.text) == 0 {
		text = strings.TrimLeft(text, "\n")
	} else if w.gap != 0 && w.text[len(w.text)-1] != '\n' {
		w.text = append(w.text, w.gap)
	}
	w.text, w.gap = append(w.text, text...), 0
}
