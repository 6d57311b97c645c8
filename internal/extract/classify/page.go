// Package classify decides which blocks of a page are its main content.
//
// Rules mark the facts of the thing or the list that a page is about. Linear models score the names round a block and its
// first words. Boosted trees turn those scores, and features of the text and its place, into a probability, and second trees
// correct it by those round it. The most probable blocks show the region that the author wrote, and a document's is kept whole.
package classify

import (
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/meta"
)

// Hints are what a page declares about itself.
type Hints struct {
	// Title is the block that heads the page, or -1.
	Title int
	// TitleIsDeclared says that the page declares the same title, so that block names the whole page.
	TitleIsDeclared bool
	// Lead is the block that starts as the page's declared description does, or -1.
	Lead int
	meta.Kinds
}

// Page is a page with all that features need and no model affects.
type Page struct {
	*blocks.Page
	Hints
	// Names has a bag for each element, and Words one for each block.
	Names, Words Bags

	places []place
	// sums[i] totals the blocks before i.
	sums []totals
	// best is the element that most looks like the container of the page's prose.
	best int32
	// mostCardWords is the size of the largest set of cards that is no menu.
	mostCardWords float32
	// paths and texts total the blocks on one tag path, and with one text.
	paths, texts groups
	marks        []mark
	// isOneThing says that the page offers one product or the like, and isList that it is a list of things.
	isOneThing, isList bool
}

// place describes an element among the others.
type place struct {
	// roles are its own and those of its ancestors.
	roles role
	// path is equal for elements with the same tags down to them; kind for siblings with the same tag and first name.
	path, kind uint32
	// branch is the nearest element, itself or above, that holds several blocks; up the next one above that.
	branch, up int32
	// alike counts the siblings of its kind, itself included, and alikeWords their words.
	alike      int32
	alikeWords float32
	// card is the nearest element, itself or above, that holds several blocks and has two siblings like it; article the nearest article.
	card, article int32
	// prose is the credit that it has for the sentences near below it.
	prose float32
	// images counts the pictures in it.
	images int32
}

type totals struct{ words, linkWords, prose, headings, linkedHeadings, commentProse, prices, dated float32 }

// NewPage measures a page.
func NewPage(page *blocks.Page, hints Hints) *Page {
	p := &Page{
		Page: page, Hints: hints, places: make([]place, len(page.Elements)), sums: make([]totals, len(page.Blocks)+1),
		Names: Bags{tokens: make([]uint16, 0, 8*min(len(page.Elements), 1<<16)), ends: make([]int32, 0, len(page.Elements))},
		Words: Bags{tokens: make([]uint16, 0, 7*min(len(page.Blocks), 1<<16)), ends: make([]int32, 0, len(page.Blocks))},
	}
	for i := range p.Blocks {
		b, sum := &p.Blocks[i], &p.sums[i]
		p.sums[i+1].words, p.sums[i+1].linkWords = sum.words+b.Words, sum.linkWords+b.LinkWords
	}
	p.placeElements()
	for i := range p.Blocks {
		p.Words.addText(page, &p.Blocks[i])
		p.Words.end()
		p.addBlock(i)
	}
	for i := range p.places {
		if p.places[i].prose > p.places[p.best].prose {
			p.best = int32(i)
		}
	}
	p.countImages()
	p.paths = p.groupBy(func(b *blocks.Block) uint32 { return p.places[b.Box].path })
	p.texts = p.groupBy(func(b *blocks.Block) uint32 { return b.Hash })
	p.markSubject()
	return p
}

func (p *Page) countImages() {
	for _, leaf := range p.Leaves {
		if leaf.Node.DataAtom == atom.Img {
			p.places[leaf.Element].images++
		}
	}
	for e := len(p.Elements) - 1; e > 0; e-- {
		p.places[p.Elements[e].Parent].images += p.places[e].images
	}
}

func (p *Page) placeElements() {
	// lastChild finds an element's latest child of a kind, through a table small enough to stay in cache.
	var lastChild [1024]int32
	first, all := make([]int32, len(p.Elements)), p.total(p.all())
	lastProse := p.lastProseChildren()
	for i, e := range p.Elements {
		roles := p.Names.addNames(e.Node, p.idIsAnchor(&e))
		if roles&furniture != 0 && p.isInset(&e, lastProse[e.Parent]) {
			roles = callOut
		}
		roles &^= outgrown(e.Blocks.Len())
		if roles&basket != 0 && int(e.Blocks.Start) <= p.Title && p.Title < int(e.Blocks.End) {
			roles &^= basket
		}
		p.Names.end()
		bag, parent := p.Names.At(i), p.places[e.Parent]
		here := place{roles: roles | parent.roles, path: (parent.path ^ uint32(bag[0])) * hashPrime, branch: parent.branch, up: parent.up, article: parent.article}
		// A wrapper round the page may be named for any of its parts. Only comments outgrow an article.
		own := p.total(e.Blocks)
		if 10*e.Blocks.Len() > 7*int32(len(p.Blocks)) && (roles&comments == 0 || p.Title < 0 || int(e.Blocks.Start) <= p.Title) {
			here.roles = 0
		} else if own.words-own.linkWords > 0.7*(all.words-all.linkWords) {
			here.roles &= comments | body
		}
		if here.roles |= parent.roles & otherStory; e.Node.DataAtom == atom.Article {
			if p.isOtherStory(&e) {
				here.roles |= otherStory
			}
			here.article = int32(i)
		}
		if e.Blocks.Len() > 1 {
			here.branch = int32(i)
			if e.Blocks.Len() < p.Elements[parent.branch].Blocks.Len() {
				here.up = parent.branch
			}
		}
		here.kind = (uint32(e.Parent)*hashPrime ^ uint32(bag[0])<<16 ^ uint32(bag[min(1, len(bag)-1)])) * hashPrime
		slot := &lastChild[here.kind>>22]
		if first[i] = int32(i); *slot > 0 && p.places[*slot].kind == here.kind {
			first[i] = first[*slot]
		}
		p.places[i], *slot = here, int32(i)
		p.places[first[i]].alike++
		p.places[first[i]].alikeWords += own.words
	}
	for i, e := range p.Elements {
		here := &p.places[i]
		here.alike, here.alikeWords, here.card = p.places[first[i]].alike, p.places[first[i]].alikeWords, p.places[e.Parent].card
		if here.alike >= 3 && e.Blocks.Len() > 1 {
			here.card = int32(i)
			p.mostCardWords = max(p.mostCardWords, here.alikeWords*flag(!e.Within.Has(blocks.InNav|blocks.InHeader|blocks.InFooter) && here.roles&furniture == 0))
		}
	}
}

func (p *Page) addBlock(i int) {
	b, sum := &p.Blocks[i], p.sums[i]
	sum.words, sum.linkWords = sum.words+b.Words, sum.linkWords+b.LinkWords
	if p.Within(i).Has(blocks.InHeading) {
		sum.headings++
		sum.linkedHeadings += flag(2*b.LinkWords > b.Words)
	}
	sum.prices += flag(p.statesPrice(i))
	sum.dated += flag(isDated(b))
	if isProse(b) && !p.isForeign(i) {
		credit := b.Words - b.LinkWords
		sum.prose += credit
		if p.places[b.Owner].roles&comments != 0 {
			sum.commentProse += credit
			credit /= 4
		}
		for e, n := p.places[b.Box].branch, 0; n < 3; e, n, credit = p.places[e].up, n+1, credit/2 {
			p.places[e].prose += credit
			if e == 0 {
				break
			}
		}
	}
	p.sums[i+1] = sum
}

func isProse(b *blocks.Block) bool {
	return b.Words >= 15 && b.LinkWords < b.Words/2 && (b.Stops+b.Commas > 0 || b.NonLatin > 0)
}

// isDated guesses, in any language, that a line gives a date or a time, as the head of a comment or a teaser does.
func isDated(b *blocks.Block) bool {
	return b.Words <= 16 && b.Digits >= 4 && (b.Colons > 0 || b.Digits >= 5)
}

// total sums the blocks in r.
func (p *Page) total(r blocks.Range) totals {
	start, end := &p.sums[r.Start], &p.sums[r.End]
	return totals{
		end.words - start.words, end.linkWords - start.linkWords, end.prose - start.prose,
		end.headings - start.headings, end.linkedHeadings - start.linkedHeadings, end.commentProse - start.commentProse,
		end.prices - start.prices, end.dated - start.dated,
	}
}

func (p *Page) all() blocks.Range { return blocks.Range{End: int32(len(p.Blocks))} }

func (p *Page) headingLevel(i int) int { return dom.HeadingLevel(p.Box(i)) }
