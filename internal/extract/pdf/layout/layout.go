// Package layout finds a document's structure in the positions and fonts of its text, and writes it as an HTML tree.
//
// Glyphs become words, page by page. Once all pages are known, running heads are dropped. Each page is then cut
// into flows, which are read from top to bottom, and a flow's lines into blocks: paragraphs, listings and tables.
// A page with a structure tree takes its blocks from there. Last, headings and list items are told from other
// paragraphs, and what a column or a page has cut in two is joined.
//
// Distances are given in ems: multiples of the size of the text at hand.
package layout

import (
	"math"
	"slices"

	"golang.org/x/net/html"
)

// Document collects the pages of one file. The zero value is empty.
type Document struct {
	Bookmarks []Bookmark

	pages  []*page
	styles styles
	words  int
}

// page is in the frame in which most of its text runs from left to right: turned, or mirrored, if need be.
type page struct {
	Box
	number int
	words  []word
	// turned holds the words that run in another direction.
	turned      []word
	rules, dots []Box
	// The edges of shades count as rules in grids. joints are the points at which the pieces of horizontal rules met.
	shades, joints []Box
	comments       []string
	tags           []Tag
	mirrored       bool
	// text is all that is kept of a page that is not laid out.
	text string
}

// AddPage appends a page to be laid out.
func (d *Document) AddPage(drawing Drawing) {
	if d.styles == nil {
		d.styles = styles{}
	}
	p := newPage(drawing, d.styles)
	d.pages = append(d.pages, p)
	p.number = len(d.pages)
	d.words += len(p.words) + len(p.turned)
}

// AddText appends a page that is kept line by line, as it is.
func (d *Document) AddText(text string) {
	d.pages = append(d.pages, &page{number: len(d.pages) + 1, text: text})
}

// Words returns how many words wait to be laid out. Each takes about 300 bytes until the tree is built.
func (d *Document) Words() int { return d.words }

// Tree lays the pages out, which can be done once. An empty <a id="page=7"> stands where each page's content begins.
func (d *Document) Tree() *html.Node {
	d.settleEstimates()
	body := bodyFont(d.pages)
	for _, s := range d.styles {
		s.Mono = s.Mono && !body.Mono // a typewritten document is not one long listing
	}
	dropLineNumbers(d.pages)
	for _, p := range d.pages {
		p.takeGrids()
	}
	dropRunningHeads(d.pages, body)
	var blocks []*block
	for _, p := range d.pages {
		blocks = append(blocks, p.blocks()...)
	}
	blocks = listContents(blocks)
	markHeadings(blocks, body, d.Bookmarks)
	markItems(blocks)
	blocks = joinContinued(blocks)
	return writeTree(blocks, newVocabulary(blocks))
}

// settleEstimates rounds the sizes that OCR has estimated to a few steps, one of which is their median.
func (d *Document) settleEstimates() {
	const step, noise = 1.25, 1.22
	var sizes []float64
	for _, p := range d.pages {
		for _, w := range p.words {
			if w.Estimated {
				sizes = append(sizes, w.Size)
			}
		}
	}
	median := quantile(sizes, 0.5)
	for _, s := range d.styles {
		if steps := math.Log(s.Size/median) / math.Log(step); s.Estimated && median > 0 {
			if s.Size < median*noise && s.Size > median/noise {
				steps = 0
			}
			s.Size = median * math.Pow(step, math.Round(steps))
		}
	}
}

func (p *page) blocks() []*block {
	if p.text != "" {
		return []*block{{kind: plainText, text: p.text, page: p.number}}
	}
	blocks, tagged := p.taggedBlocks()
	if !tagged {
		blocks = p.blocksOf(p.words)
	}
	if len(p.turned) > 0 {
		blocks = append(blocks, &block{kind: paragraph, lines: []line{p.drawnLine(p.turned)}, page: p.number, isAside: true})
	}
	for _, comment := range p.comments {
		blocks = append(blocks, &block{kind: plainText, text: "Note: " + comment, page: p.number})
	}
	return blocks
}

// blocksOf lays words out by their positions alone.
func (p *page) blocksOf(words []word) []*block {
	var blocks []*block
	for _, lines := range p.flows(words, 0) {
		blocks = append(blocks, p.flowBlocks(lines)...)
	}
	return blocks
}

// bodyFont returns the font in which most of the text is set. It is monospaced only if nearly all text is.
func bodyFont(pages []*page) Font {
	var fonts, proportional tally[Font]
	for _, p := range pages {
		for _, w := range p.words {
			if fonts.add(w.Font, len(w.text)); !w.Mono {
				proportional.add(w.Font, len(w.text))
			}
		}
	}
	if proportional.total*10 > fonts.total {
		return proportional.top
	}
	return fonts.top
}

// tally finds the most frequent value. Of equals, the one that got there first wins.
type tally[T comparable] struct {
	counts map[T]int
	top    T
	total  int
}

func (t *tally[T]) add(value T, n int) {
	if t.counts == nil {
		t.counts = map[T]int{}
	}
	t.total += n
	if t.counts[value] += n; t.counts[value] > t.counts[t.top] {
		t.top = value
	}
}

// quantile sorts the values, and returns the one that the given share of them precedes.
func quantile(values []float64, share float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[int(share*float64(len(values)-1)+0.5)]
}

func count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

func last[T any](items []T) T { return items[len(items)-1] }

func near(a, b, slack float64) bool { return a-b <= slack && b-a <= slack }
