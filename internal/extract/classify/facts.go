package classify

import (
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// mark is what a block says of the page's subject.
type mark uint8

const (
	unmarked mark = iota
	// fact is a price, a rating, a variant, a specification or the like, of the one thing that the page is about.
	fact
	// listed is the name or a fact of an item, on a page that is a list.
	listed
	// misleading is part of a thing that is only like the page's own, or says of that what is not so.
	misleading
)

// shortLine is the most words in a line that states a fact.
const shortLine = 12

// IsFact reports whether block i states a fact of the thing, or of one of the things, that the page is about.
// Such blocks are content wherever they stand, though labelled data mostly leaves them out.
func (p *Page) IsFact(i int) bool { return p.marks[i] == fact || p.marks[i] == listed }

func (p *Page) markAll(r blocks.Range, m mark) {
	for i := r.Start; i < r.End; i++ {
		p.marks[i] = m
	}
}

// statesPrice reports whether a block is a line that gives a price, as against a sentence with a sum in it.
func (p *Page) statesPrice(i int) bool {
	b := &p.Blocks[i]
	if b.Digits == 0 || b.Words-b.LinkWords > shortLine || b.Words > 4*shortLine || p.Within(i).Has(blocks.InCode) {
		return false
	}
	text, isNamed := p.Text(i), p.places[b.Owner].roles&price != 0
	switch {
	case lexicon.Amounts(text) == 0: // a style sheet may add the currency
		return isNamed && b.Words <= 3 && b.Digits > 2 && 2*b.Digits > b.Characters && strings.Trim(text, "0.,$€£ ") != ""
	case isNamed && b.Words <= 5, lexicon.Amounts(text[:min(len(text), 12)]) > 0 && b.Words > 3:
		return true
	case b.LinkWords > 4: // a headline may name a sum too, but does not set it apart
		return slices.ContainsFunc(p.Leaves[b.Leaves.Start:b.Leaves.End], isAmount)
	default:
		return !lexicon.Terms.In(text)
	}
}

func isAmount(leaf blocks.Leaf) bool {
	const longest = 20
	text := strings.TrimSpace(leaf.Node.Data)
	return len(text) <= longest && (lexicon.Amounts(text) > 0 || lexicon.EndsWithCurrency(text))
}

func (p *Page) isPrice(i int) bool { return p.sums[i+1].prices > p.sums[i].prices }

// isTemplate reports whether a block stands in a part that every page of the site has.
func (p *Page) isTemplate(i int) bool {
	within := p.Within(i)
	isOwn := within.Has(blocks.InMain | blocks.InArticle)
	return within.Has(blocks.InNav|blocks.InDialog|blocks.InConsent) || !isOwn && within.Has(blocks.InFooter) ||
		!isOwn && within.Has(blocks.InHeader) && (p.Title < 0 || i < p.Title || !p.Within(p.Title).Has(blocks.InHeader))
}

// markSubject finds what the page is about, if that is one thing or a list of things, and marks the facts.
func (p *Page) markSubject() {
	p.marks = make([]mark, len(p.Blocks))
	items := p.findItems()
	// own says which blocks may speak of the page's one thing.
	own := make([]bool, len(p.Blocks))
	for i := range own {
		own[i] = !p.isTemplate(i) && !p.isForeign(i) && p.places[p.Blocks[i].Owner].roles&(basket|teasers|comments) == 0
	}
	for _, it := range items {
		clear(own[it.Start:it.End])
	}
	o := p.findOffer(own)
	p.isOneThing = p.judgeOneThing(o, items)
	p.markItems(items, o)
	switch {
	case p.isOneThing, !p.isList && !p.Discussion && o.cost >= 0 && p.isBesideTitle(o.cost):
		p.markOffer(own, o)
	case p.isList, p.Discussion:
		return
	default:
		p.markIndex()
	}
	p.markDetails(own)
}
