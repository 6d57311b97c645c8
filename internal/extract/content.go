package extract

import (
	"fmt"
	"time"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/markdown"
	"github.com/fetchmill/fetchmill/internal/jobs"
)

// Content is what a page has to say. A field is zero if the page does not tell.
type Content struct {
	Markdown, Title, Author, Lang string
	PublishedAt                   time.Time
}

// Content returns the main content and metadata. Markdown is empty if nothing is readable, or
// nothing matches the selector. It fails only if the selector is not CSS.
func (d *Document) Content(how jobs.Extraction) (Content, error) {
	var content Content
	for _, n := range d.declarations {
		if n.Data == "title" && content.Title == "" {
			content.Title = dom.Text(n)
		}
	}
	page := d.Blocks()
	roots, omit := []*html.Node{d.root}, page.Hidden()
	switch {
	case how.Selector != "":
		selector, err := cascadia.ParseGroup(how.Selector)
		if err != nil {
			return Content{}, fmt.Errorf("selector %q is not CSS: %w", how.Selector, err)
		}
		roots = outermost(d.root, selector, nil)
	case how.Extractor != jobs.ExtractFull:
		if keep := d.trafilatura(); keep != nil {
			omit = page.Omitted(keep)
		}
	}
	content.Markdown = markdown.Render(roots, omit, d.base)
	return content, nil
}

// outermost appends the matches below n that are inside no other match.
func outermost(n *html.Node, selector cascadia.Matcher, matches []*html.Node) []*html.Node {
	for c := range n.ChildNodes() {
		if c.Type == html.ElementNode && selector.Match(c) {
			matches = append(matches, c)
		} else {
			matches = outermost(c, selector, matches)
		}
	}
	return matches
}
