// Package doctree is what the reader of each document format builds: the tree that HTML would give,
// so that one renderer writes tables, lists, code and escapes alike for every format.
package doctree

import (
	"iter"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/jobs"
)

// File is what a reader is given.
type File struct {
	Bytes     []byte
	MediaType string
	// Plain asks for Document.Plain alone, as fetch_url does of a PDF.
	Plain bool
	Scans jobs.Scans
}

// Document is a PDF, an Office file or an EPUB as its reader understood it. A field is zero if the file does not tell.
type Document struct {
	// Body holds the content as HTML elements.
	Body *html.Node
	// Parts takes the place of Body in a workbook, whose tree would not fit in memory all at once.
	Parts iter.Seq[Part]
	// Plain takes the place of Body if the File asked for that.
	Plain string
	// MediaType is set by a reader that tells the format by itself.
	MediaType           string
	Title, Author, Lang string
	Created             time.Time
	Partial             jobs.PartialReason
}

// Part is some of a document's blocks.
type Part struct {
	Node *html.Node
	// ContinuesTable says that Node is the table of the part before, with the same head and further rows.
	ContinuesTable bool
}

// Unreadable returns the failure of a file that has no content for us.
func Unreadable(reason jobs.Reason, format string, args ...any) *jobs.Failure {
	failure := jobs.Fail(jobs.NoContent, format, args...)
	failure.Reason = reason
	return failure
}

// New returns an element with no parent. The attributes are keys and values in turn.
func New(tag atom.Atom, attributes ...string) *html.Node {
	n := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
	for i := 0; i+1 < len(attributes); i += 2 {
		n.Attr = append(n.Attr, html.Attribute{Key: attributes[i], Val: attributes[i+1]})
	}
	return n
}

// Add appends a new element to parent, and returns it.
func Add(parent *html.Node, tag atom.Atom, attributes ...string) *html.Node {
	n := New(tag, attributes...)
	parent.AppendChild(n)
	return n
}

// AddText appends text to parent.
func AddText(parent *html.Node, text string) {
	if text != "" {
		parent.AppendChild(&html.Node{Type: html.TextNode, Data: text})
	}
}

// AddLines appends text to parent, with a break for each line end.
func AddLines(parent *html.Node, text string) {
	for line := range strings.Lines(text) {
		line, broken := strings.CutSuffix(line, "\n")
		AddText(parent, line)
		if broken {
			Add(parent, atom.Br)
		}
	}
}
