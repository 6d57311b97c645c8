// Package extract turns HTML into Markdown, metadata and links.
//
// A page is parsed once and split into blocks. A selector says which blocks are main content,
// and one renderer writes those parts of the original tree.
package extract

import (
	"strings"
	"unsafe"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/meta"
	"github.com/fetchmill/fetchmill/internal/extract/tree"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// Version rises whenever the Markdown of the same bytes may differ.
const Version = 4

// ErrTooComplex is returned, wrapped with the limit, for a page with more nodes than fit in bounded memory.
var ErrTooComplex = tree.ErrTooComplex

// Document is a parsed page. It is not safe for concurrent use.
type Document struct {
	root      *html.Node
	url, base jobs.URL
	// size is roughly the number of nodes.
	size int
	// anchors are the elements that link, and declarations those that describe the page.
	anchors, declarations []*html.Node
	// page and metadata are made on first use.
	page     *blocks.Page
	metadata *meta.Metadata
}

// Parse reads the page that url answered with. It fails only with ErrTooComplex.
// The document points into utf8HTML, which must never change. Its content, links and facts are copies, and let the page go.
func Parse(utf8HTML []byte, url jobs.URL) (*Document, error) {
	root, size, err := tree.Parse(unsafe.String(unsafe.SliceData(utf8HTML), len(utf8HTML)), 0)
	if err != nil {
		return nil, err
	}
	d := &Document{root: root, url: url, size: size}
	d.index(root, false)
	if d.base == "" {
		d.base = url
	}
	return d, nil
}

// Root returns the whole tree, scripts and hidden elements included, with shadow DOM in place. Callers must not change it.
func (d *Document) Root() *html.Node { return d.root }

// Base returns the URL that the page's links resolve against.
func (d *Document) Base() jobs.URL { return d.base }

// Blocks returns the page's runs of text.
func (d *Document) Blocks() *blocks.Page {
	if d.page == nil {
		d.page = blocks.Split(d.root, d.size)
	}
	return d.page
}

// Facts returns what the page declares for machines.
func (d *Document) Facts() fetch.Facts { return meta.ReadFacts(d.declarations, d.base) }

func (d *Document) describe() *meta.Metadata {
	if d.metadata == nil {
		d.metadata = new(meta.Read(d.declarations, d.Blocks(), d.url))
	}
	return d.metadata
}

// index notes, in one walk, the elements that links and metadata are read from.
func (d *Document) index(n *html.Node, inNoscript bool) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type != html.ElementNode {
			continue
		}
		if c.DataAtom == atom.A || c.DataAtom == atom.Span {
			revealEmail(c)
		}
		switch c.DataAtom {
		case atom.A, atom.Area, atom.Frame:
			d.anchors = append(d.anchors, c)
		case atom.Html, atom.Meta, atom.Title, atom.Link, atom.Script:
			if c.Namespace == "" {
				d.declarations = append(d.declarations, c)
			}
		case atom.Base:
			if href, found := dom.Lookup(c, "href"); found && d.base == "" {
				d.base, _ = d.url.Resolve(strings.Clone(href))
			}
		case atom.Noscript:
			if !inNoscript {
				d.parseFallback(c)
			}
		case atom.Template:
			if !attachShadow(c) {
				continue
			}
		default:
		}
		d.index(c, inNoscript || c.DataAtom == atom.Noscript)
	}
}

// parseFallback parses a noscript element that holds prose, as forums serve their posts to readers without scripts.
func (d *Document) parseFallback(noscript *html.Node) {
	text := noscript.FirstChild
	if text == nil || text.Type != html.TextNode || len(text.Data) < 1000 || !strings.Contains(text.Data, "</p>") {
		return
	}
	root, size, err := tree.Parse(text.Data, d.size)
	if err != nil {
		d.size = tree.MaxNodes
		return
	}
	body := root.FirstChild.LastChild
	body.Parent.RemoveChild(body)
	body.DataAtom, body.Data, d.size = atom.Div, "div", size
	noscript.RemoveChild(text)
	noscript.AppendChild(body)
}
