package extract

import (
	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// LinksOf returns the links in a tree that the reader of a document built, as Document.Links does for a page.
func LinksOf(root *html.Node, base jobs.URL) []fetch.Link {
	d := &Document{root: root, url: base, base: base}
	d.index(root, false)
	return d.Links()
}
