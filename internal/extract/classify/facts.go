package classify

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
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
	// suggestion is part of a thing that is only like the page's own.
	suggestion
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

// offer holds the blocks, or -1, that say that one thing is for sale.
type offer struct {
	// cost is the price nearest the title, and button the nearest control that buys. paid is the price over that.
	cost, button, paid int
}

func (p *Page) findOffer(own []bool) offer {
	const priceBefore, buttonBefore, priceAbove = 8, 40, 20
	o := offer{cost: p.nearest(own, priceBefore, p.isPrice), button: -1, paid: -1}
	if p.total(p.all()).prices > 0 || p.Product {
		o.button = p.nearest(own, buttonBefore, p.buys)
	}
	for i := o.button; i >= max(o.button-priceAbove, 0) && o.paid < 0; i-- {
		if own[i] && p.isPrice(i) {
			o.paid = i
		}
	}
	return o
}

// nearest returns the own block that matches and shares the smallest element with the title, or -1.
func (p *Page) nearest(own []bool, mostBefore int, matches func(i int) bool) int {
	title := max(p.Title, 0)
	best, bestDepth := -1, int16(-1)
	for i := max(title-mostBefore, 0); i < len(own); i++ {
		if !own[i] || !matches(i) {
			continue
		}
		depth := 2 * p.Elements[p.CommonAncestor(p.Blocks[i].Box, p.Blocks[title].Box)].Depth
		if p.Title < 0 {
			depth = int16(flag(p.places[p.Blocks[i].Owner].roles&price != 0))
		} else if i >= title {
			depth++
		}
		if depth > bestDepth {
			best, bestDepth = i, depth
		} else if depth < bestDepth && p.Title >= 0 && i > title {
			break // all that follow are further still
		}
	}
	return best
}

func (p *Page) buys(i int) bool {
	return p.Blocks[i].Words <= shortLine && p.Within(i).Has(blocks.InButton|blocks.InLink|blocks.InForm) && lexicon.Buy.In(p.Text(i))
}

// isBesideTitle reports whether a price is named one, or stands within a few lines of the title.
func (p *Page) isBesideTitle(cost int) bool {
	const fewLines = 6
	roles := p.places[p.Blocks[cost].Owner].roles
	if roles&promotion != 0 || p.Blocks[cost].LinkWords > 4 {
		return false
	}
	return p.Title >= 0 && cost-p.Title <= fewLines && (cost > p.Title || roles&price != 0) || roles&price != 0 && !p.Article
}

// judgeOneThing tells a page that sells or offers one thing from a list or an article.
func (p *Page) judgeOneThing(o offer, items []item) bool {
	firstItem := len(p.Blocks)
	if at := slices.IndexFunc(items, func(it item) bool { return int(it.Start) > p.Title && !it.isAside }); at >= 0 {
		firstItem = int(items[at].Start)
	}
	leads := func(i int) bool { return i >= 0 && i < firstItem }
	switch {
	case p.Product && (leads(o.button) || leads(o.cost) && !p.Catalogue):
		return true
	case o.paid >= 0:
		return !p.Article || p.Product || p.isBesideTitle(o.paid)
	case p.Catalogue, p.Article, !leads(o.cost):
		return false
	default:
		return leads(o.button) || p.isUnderTitle(o.cost) && p.places[p.Blocks[o.cost].Owner].roles&price != 0
	}
}

func (p *Page) isUnderTitle(cost int) bool {
	return p.Title >= 0 && cost > p.Title && cost-p.Title <= 3 && p.Blocks[cost].Words <= 5
}

// markOffer marks what stands round the title, the price and the button that buys: prices, stock, rating and variants.
func (p *Page) markOffer(own []bool, o offer) {
	const before, after, mostBetween = 4, 10, 60
	near := make([]bool, len(own))
	last := -1
	for _, at := range slices.Sorted(slices.Values([]int{p.Title, o.cost, o.paid, o.button})) {
		if at < 0 {
			continue
		}
		start := max(at-before, 0)
		if last >= 0 && at-last <= mostBetween {
			start = min(start, last)
		}
		for i := start; i < min(at+after, len(own)); i++ {
			near[i] = own[i]
		}
		last = at
	}
	seen := make(map[uint32]bool)
	for i, isNear := range near {
		hash, isInForm := p.Blocks[i].Hash, i > p.Title && i < o.button
		if isNear && !seen[hash] && (p.isPrice(i) || p.describesOffer(i) || isInForm && p.isSwatch(i)) {
			p.marks[i], seen[hash] = fact, true
		}
	}
}

func (p *Page) describesOffer(i int) bool {
	b := &p.Blocks[i]
	if p.offersChoice(i) {
		return true
	}
	if b.Words > 2*shortLine || p.buys(i) {
		return false
	}
	text := p.Text(i)
	if lexicon.IsRating(text[:min(len(text), 60)]) {
		return true
	}
	if b.Words > shortLine {
		return false
	}
	if b.Words <= 8 && lexicon.Stock.In(text) || lexicon.FactLabels[label(text)] && len(label(text)) < len(text)-1 {
		return true
	}
	return p.places[b.Owner].roles&details != 0 && (b.Digits > 0 || b.LinkWords == 0) && !lexicon.Actions.In(text)
}

// isSwatch recognises one of several short buttons that are set alike, as sizes are.
func (p *Page) isSwatch(i int) bool {
	b := &p.Blocks[i]
	last := &p.Elements[p.Leaves[b.Leaves.End-1].Element]
	return last.Within.Has(blocks.InButton) && b.Words <= 3*float32(b.Leaves.Len()) &&
		(b.Leaves.Len() > 2 || p.places[b.Box].alike > 2) && !lexicon.Actions.In(p.Text(i))
}

// offersChoice recognises a menu of variants, the labels of radio buttons, and the legend over them.
func (p *Page) offersChoice(i int) bool {
	isRadio := func(n *html.Node) bool { return n != nil && n.DataAtom == atom.Input && dom.Attr(n, "type") == "radio" }
	leaves := p.Leaves[p.Blocks[i].Leaves.Start:p.Blocks[i].Leaves.End]
	if slices.ContainsFunc(leaves, func(leaf blocks.Leaf) bool { return leaf.Node.DataAtom == atom.Select }) {
		return true
	}
	for e, up := leaves[len(leaves)-1].Element, 0; e > 0 && up < 4; e, up = p.Elements[e].Parent, up+1 {
		switch n := p.Elements[e].Node; n.DataAtom {
		case atom.Label:
			return isRadio(dom.ElementBefore(n)) || isRadio(dom.ElementAfter(n)) || dom.Find(n, isRadio) != nil
		case atom.Legend:
			return dom.Find(n.Parent, isRadio) != nil
		default:
			if dom.Attr(n, "role") == "radio" {
				return true
			}
		}
	}
	return false
}

// markDetails marks the tables and lists of facts, which may stand anywhere: specifications, ingredients, a job's terms.
func (p *Page) markDetails(own []bool) {
	titleInMain := p.Title >= 0 && p.Within(p.Title).Has(blocks.InMain)
	labels := make(map[int32]int)
	for i := 0; i < len(own); i++ {
		b := &p.Blocks[i]
		if !own[i] || b.Words > shortLine || b.LinkWords == b.Words || titleInMain && !p.Within(i).Has(blocks.InMain|blocks.InAside) {
			continue
		}
		if p.places[b.Owner].roles&promotion != 0 || p.Within(i).Has(blocks.InCode) || b.Words > 3 && b.Colons == 0 {
			continue
		}
		switch name := label(p.Text(i)); {
		case lexicon.Ingredients[name], p.isOneThing && lexicon.FactHeadings[name]:
			i = p.markSection(i, own)
		case lexicon.FactLabels[name] && (!p.Within(i).Has(blocks.InForm) || p.isOneThing):
			// One such label may be chance.
			sheet := p.sheetRound(i)
			if labels[sheet]++; sheet > 0 && (labels[sheet] == 2 || labels[sheet] == 1 && p.isOneThing) {
				p.markLines(p.Elements[sheet].Blocks, own)
			}
		}
	}
}

// sheetRound returns the innermost element round block i that holds several short lines, or 0.
func (p *Page) sheetRound(i int) int32 {
	const leastLines, mostLines, meanWords = 3, 200, 7
	e := p.Blocks[i].Box
	for e > 0 && p.Elements[e].Blocks.Len() < leastLines {
		e = p.Elements[e].Parent
	}
	r := p.Elements[e].Blocks
	own := p.total(r)
	if r.Len() > mostLines || own.words > meanWords*float32(r.Len()) || 2*own.linkWords > own.words || p.places[e].card != 0 && !p.isOneThing {
		return 0
	}
	return e
}

// markSection marks a heading and the short lines under it, and returns the last block that it read.
func (p *Page) markSection(heading int, own []bool) int {
	const mostLines = 200
	level, e := p.headingLevel(heading), p.Blocks[heading].Box
	for e > 0 && int(p.Elements[e].Blocks.End) <= heading+2 {
		e = p.Elements[e].Parent
	}
	r := blocks.Range{Start: int32(heading), End: int32(heading + 1)}
	for ; r.End < p.Elements[e].Blocks.End && r.Len() < mostLines; r.End++ {
		next := p.headingLevel(int(r.End))
		if next > 0 && (next <= level || level == 0 && r.Len() > 1) || p.Blocks[r.End].Words > 3*shortLine {
			break
		}
	}
	// A row of tabs or a menu has such names too.
	if all := p.total(r); r.Len() < 3 || 2*all.linkWords > all.words || p.Within(heading).Has(blocks.InList) && p.Within(heading+1).Has(blocks.InButton) {
		return heading
	}
	p.markLines(r, own)
	return int(r.End) - 1
}

func (p *Page) markLines(r blocks.Range, own []bool) {
	for i := int(r.Start); i < int(r.End); i++ {
		isControl := p.Within(i).Has(blocks.InButton) && !p.Within(i).Has(blocks.InList|blocks.InTable|blocks.InHeading)
		if own[i] && !isControl && !p.buys(i) {
			p.marks[i] = fact
		}
	}
}

// label returns, in lower case, the words that stand before the first colon or the like in a line.
func label(text string) string {
	text = strings.TrimLeft(text, "[(【>»►▶→+ ")
	if end := strings.IndexAny(text, ":：|»>–—.】"); end > 0 {
		text = text[:end]
	}
	return strings.ToLower(strings.TrimSpace(text))
}
