package classify

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// offer holds the blocks, or -1, that say that one thing is for sale.
type offer struct {
	// cost is the price nearest the title, and button the nearest control that buys. paid is the price over that.
	cost, button, paid int
}

func (p *Page) findOffer(own []bool) offer {
	const priceBefore, buttonBefore, priceAbove = 8, 40, 20
	isCost := func(i int) bool { return p.isPrice(i) && (!p.Within(i).Has(blocks.InButton) || p.buys(i)) } // a filter's labels are none
	o := offer{cost: p.nearest(own, priceBefore, isCost), button: -1, paid: -1}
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
	case o.button >= 0 && p.copies(o.button) >= manyItems && !leads(o.button):
		return false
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
		// Prices below the button are mostly those of extras.
		isExtra := o.paid >= 0 && i > o.button && i > o.cost+before
		switch {
		case !isNear, seen[hash]:
		case p.contradicts(i, o.button):
			p.marks[i] = misleading
		case p.isPrice(i) && !isExtra, p.describesOffer(i), isInForm && p.isSwatch(i):
			p.marks[i], seen[hash] = fact, true
		}
	}
}

// contradicts recognises a badge that says "Sold out" by a price that can be paid. Shops leave it to a style sheet to hide that.
func (p *Page) contradicts(i, button int) bool {
	b := &p.Blocks[i]
	if button < 0 || b.Words > 4 || b.Digits > 0 || p.places[b.Owner].roles&price == 0 || !lexicon.SoldOut.In(p.Text(i)) {
		return false
	}
	for e := p.Blocks[button].Owner; p.Elements[e].Within.Has(blocks.InButton); e = p.Elements[e].Parent {
		if _, isDisabled := dom.Lookup(p.Elements[e].Node, "disabled"); isDisabled {
			return false
		}
	}
	return true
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
	isPair := b.Colons > 0 && b.Last != ':' &&
		(lexicon.FactLabels[label(text)] || p.isOneThing && b.LinkWords == 0 && !b.EndsSentence() && !lexicon.Terms.In(text))
	if b.Words <= 8 && (isPair || lexicon.Stock.In(text) || b.Digits > 2 && lexicon.Codes.In(text)) {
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
