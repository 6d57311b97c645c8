package extract

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/classify"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/markdown"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// Content is what a page has to say. A field is zero if the page does not tell.
type Content struct {
	Markdown, Title, Author, Lang string
	PublishedAt                   time.Time
	// Anchors are the places in Markdown at which fragments open.
	Anchors []fetch.Anchor
	// KeptShare is the share, from 0 to 1, of an HTML page's visible words that Markdown has. It is nil for other formats.
	KeptShare *float32
}

// Content returns the main content and metadata. Markdown is empty if nothing is readable, or
// nothing matches the selector. It fails only if a selector is not CSS.
func (d *Document) Content(how jobs.Extraction) (Content, error) {
	m := d.describe()
	content := Content{
		Title: strings.Clone(m.Title), Author: strings.Clone(m.Author), Lang: strings.Clone(m.Lang), PublishedAt: m.PublishedAt,
	}
	roots, omit, keptWords, err := d.choose(how)
	if err != nil {
		return Content{}, err
	}
	if how.Drop != "" {
		unwanted, err := cascadia.ParseGroup(how.Drop)
		if err != nil {
			return Content{}, fmt.Errorf("selector %q is not CSS: %w", how.Drop, err)
		}
		for _, n := range outermost(d.root, unwanted, nil) {
			omit[n] = true
			for inner := range n.Descendants() { // which may be roots
				omit[inner] = true
			}
		}
		roots = slices.DeleteFunc(roots, func(n *html.Node) bool { return omit[n] })
	}
	text, visibleWords := markdown.Render(roots, omit, d.base), d.Blocks().Words(nil)
	content.Markdown, content.Anchors = text.Markdown, text.Anchors
	content.KeptShare = new(float32(1))
	if keptWords < visibleWords {
		*content.KeptShare = keptWords / visibleWords
	}
	return content, nil
}

// choose returns the subtrees that hold the content, the nodes to leave out of them, and how many words that keeps.
func (d *Document) choose(how jobs.Extraction) (roots []*html.Node, omit map[*html.Node]bool, words float32, err error) {
	switch page := d.Blocks(); {
	case how.Selector != "":
		selector, err := cascadia.ParseGroup(how.Selector)
		if err != nil {
			return nil, nil, 0, fmt.Errorf("selector %q is not CSS: %w", how.Selector, err)
		}
		roots, omit = outermost(d.root, selector, nil), page.Hidden()
		for _, root := range roots {
			delete(omit, root) // hidden, but asked for by name
			words += blocks.CountWords(dom.Text(root))
		}
		return roots, omit, words, nil
	case how.Extractor == jobs.ExtractFull:
		return []*html.Node{d.root}, page.Hidden(), page.Words(nil), nil
	default:
		keep := d.mainBlocks(how.Extractor)
		if how.Comments {
			d.Measured().AddComments(keep)
		}
		return []*html.Node{d.root}, page.Omitted(keep), page.Words(keep), nil
	}
}

// mainBlocks falls back on the classifier where go-trafilatura has no answer.
func (d *Document) mainBlocks(extractor jobs.Extractor) []bool {
	if extractor == jobs.ExtractTrafilatura {
		if keep := d.Trafilatura(); keep != nil {
			return keep
		}
	}
	return d.Choose(classify.Embedded)
}

// Render writes the kept blocks as Markdown.
func (d *Document) Render(keep []bool) string {
	return markdown.Render([]*html.Node{d.root}, d.Blocks().Omitted(keep), d.base).Markdown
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
