// Package doctree is what the reader of each document format builds: the tree that HTML would give,
// so that one renderer writes tables, lists, code and escapes alike for every format.
package doctree

import (
	"time"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// Document is a PDF, an Office file or an EPUB as its reader understood it. A field is zero if the file does not tell.
type Document struct {
	// Body holds the content as HTML elements.
	Body                *html.Node
	Title, Author, Lang string
	Created             time.Time
	Partial             jobs.PartialReason
}
