package classify

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// fewBlocks is the size up to which a page has too little template round it for the model's statistics.
const fewBlocks = 30

// IsSimple reports whether the page is small, or is bare HTML. The model has seen few such pages, and they need none.
func (p *Page) IsSimple() bool {
	if len(p.Blocks) <= fewBlocks {
		return true
	}
	if p.Scripts > fewScripts/2 {
		return false
	}
	named := 0
	for _, e := range p.Elements {
		if dom.Attr(e.Node, "class") != "" && !e.Within.Has(blocks.InCode|outside) {
			named++
		}
	}
	return named < fewBlocks && named*20 < len(p.Elements)
}

// KeepSimple keeps all of a simple page but what its landmarks, names and links mark as not content.
func (p *Page) KeepSimple() []bool {
	keep := make([]bool, len(p.Blocks))
	scope := p.scope()
	for i := range keep {
		within := p.Within(i)
		keep[i] = p.IsFact(i) || (scope == 0 || within.Has(scope)) && !p.isFurniture(i) && (scope != 0 || !p.isMenu(i))
	}
	if !slices.Contains(keep, true) {
		for i := range keep {
			keep[i] = !p.isFurniture(i)
		}
	}
	s := selection{Page: p, keep: keep, kept: make([]float32, len(keep)+1)}
	s.count()
	s.keepTitleOnce()
	return keep
}

// scope returns the landmark that holds the page's content, or 0.
func (p *Page) scope() blocks.Context {
	var inMain, inArticle, all float32
	for i := range p.Blocks {
		if !p.isFurniture(i) {
			words := p.Blocks[i].Words - p.Blocks[i].LinkWords/2
			all += words
			inMain += flag(p.Within(i).Has(blocks.InMain)) * words
			inArticle += flag(p.Within(i).Has(blocks.InArticle)) * words
		}
	}
	switch {
	case inMain > all/4:
		return blocks.InMain
	case inArticle > all/2:
		return blocks.InArticle
	default:
		return 0
	}
}

func (p *Page) isFurniture(i int) bool {
	within, roles := p.Within(i), p.places[p.Blocks[i].Owner].roles
	switch {
	case p.isForeign(i), p.marks[i] == misleading:
		return true
	case within.Has(blocks.InCode), roles&callOut != 0 && roles&promotion == 0 && !within.Has(outside):
		return false
	case within.Has(blocks.InNav | blocks.InDialog), roles&(furniture|promotion|teasers) != 0:
		return true
	case within.Has(blocks.InButton):
		return !within.Has(blocks.InHeading | blocks.InList | blocks.InMain | blocks.InArticle)
	case roles&comments != 0:
		return p.places[p.best].roles&comments == 0 && !p.Discussion
	case within.Has(blocks.InFooter):
		return !within.Has(blocks.InQuote)
	case within.Has(blocks.InHeader):
		return !within.Has(blocks.InMain|blocks.InArticle) && (p.Title < 0 || i < p.Title || p.Blocks[i].LinkWords > 0)
	default:
		return within.Has(blocks.InAside) && !within.Has(blocks.InArticle)
	}
}

// isMenu recognises unmarked navigation: links with no text round them, before the page's first
// text or in a row after its last. On a page that is mostly links, they are the content.
func (p *Page) isMenu(i int) bool {
	b, all := &p.Blocks[i], p.sums[len(p.Blocks)]
	if b.LinkWords < 0.8*b.Words || p.Within(i).Has(blocks.InHeading) {
		return false
	}
	plainBefore := p.sums[i].words - p.sums[i].linkWords
	if i < p.Title || p.Title < 0 && plainBefore == 0 && all.words-all.linkWords > 10 {
		return true
	}
	if p.Title >= 0 && i > p.Title+1 && p.Within(i-1).Has(blocks.InHeading) { // as under "See also"
		return false
	}
	plainAfter := all.words - all.linkWords - plainBefore
	return p.Box(i).DataAtom == atom.Div && plainAfter < 10 && plainBefore > all.linkWords
}
