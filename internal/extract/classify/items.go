package classify

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

const (
	// leastItems make a list, and manyItems a long one. An item has at most mostItemWords.
	leastItems, manyItems, mostItemWords = 3, 8, 200
	// mostIntroduction is the prose, in words, that may stand between an article's title and a list that is still its subject.
	mostIntroduction = 150
)

// item is one of several things with a name and a price that are set alike.
type item struct {
	blocks.Range
	// kind is equal for the items of one list.
	kind uint32
	// isAside says that it stands where the template offers things. isCalledOther says that a name or a heading calls it a suggestion.
	isAside, isCalledOther, isHeadedOther bool
}

// findItems returns the page's items, in order.
func (p *Page) findItems() []item {
	if p.total(p.all()).prices < leastItems {
		return nil
	}
	alike := make(map[uint32]int)
	for e := range p.Elements {
		if p.mayBeItem(e) {
			alike[p.itemKind(e)]++
		}
	}
	// An odd one among them is an item too.
	isList := make([]bool, len(p.Elements))
	for e := range p.Elements {
		if p.mayBeItem(e) && alike[p.itemKind(e)] >= leastItems {
			isList[p.Elements[e].Parent] = true
		}
	}
	// An item is the outermost such element that holds no two others.
	inner, isItem := make([]int32, len(p.Elements)), make([]bool, len(p.Elements))
	for e := len(p.Elements) - 1; e > 0; e-- {
		if inner[e] <= 1 && isList[p.Elements[e].Parent] && p.mayBeItem(e) {
			inner[e], isItem[e] = 1, true
		}
		inner[p.Elements[e].Parent] += inner[e]
	}
	var items []item
	var end, parent int32
	isHeadedOther := false
	for e := range p.Elements {
		r := p.Elements[e].Blocks
		if !isItem[e] || r.Start < end {
			continue
		}
		if p.Elements[e].Parent != parent {
			isHeadedOther = p.headsOthers(blocks.Range{Start: end, End: r.Start}, isHeadedOther)
		}
		items = append(items, item{
			Range: r, kind: p.itemKind(e), isHeadedOther: isHeadedOther,
			isAside:       p.isTemplate(int(r.Start)),
			isCalledOther: p.places[e].roles&(teasers|basket) != 0 || p.Elements[e].Within.Has(blocks.InAside),
		})
		end, parent = r.End, p.Elements[e].Parent
	}
	return items
}

// itemKind is equal for elements with the same tags down to them and, unless their tag says enough, the same first name.
func (p *Page) itemKind(e int) uint32 {
	switch bag := p.Names.At(e); p.Elements[e].Node.DataAtom {
	case atom.Li, atom.Tr, atom.Article, atom.A:
		return p.places[e].path
	default:
		return p.places[e].path + uint32(bag[min(1, len(bag)-1)])
	}
}

func (p *Page) mayBeItem(e int) bool {
	r := p.Elements[e].Blocks
	own := p.total(r)
	if own.prices == 0 || own.words > mostItemWords || int(r.Start) <= p.Title && p.Title < int(r.End) {
		return false
	}
	hasImage := p.places[e].images > 0
	if own.prices == float32(r.Len()) { // the name, if any, shares a line with the price
		return own.linkWords >= 3 && (hasImage || own.words >= 7)
	}
	return hasImage || own.linkWords > 0 || own.headings > 0
}

// headsOthers reports whether the blocks before an item announce things like the page's own.
// If they announce nothing, the answer is that for the item before.
func (p *Page) headsOthers(before blocks.Range, last bool) bool {
	const reach, longest = 4, 10
	for i := int(before.End) - 1; i >= int(before.Start); i-- {
		isHeading := p.Within(i).Has(blocks.InHeading)
		if i == p.Title || i < int(before.End)-reach {
			return false
		}
		if b := &p.Blocks[i]; b.Words <= longest && (isHeading || b.Words > 1 && b.LinkWords == 0) && lexicon.Others.In(p.Text(i)) {
			return true
		}
		if isHeading {
			return false
		}
	}
	return last
}

// markItems marks the items of a list as content, and the suggestions on any page as none.
func (p *Page) markItems(items []item, o offer) {
	sizes := make(map[uint32]int)
	var longest uint32
	for _, it := range items {
		if !it.isAside && !it.isHeadedOther {
			sizes[it.kind]++
		}
		if sizes[it.kind] > sizes[longest] {
			longest = it.kind
		}
	}
	offered := slices.DeleteFunc(slices.Clone(items), func(it item) bool {
		return it.isAside || it.isHeadedOther || it.isCalledOther && it.kind != longest
	})
	// A long list is the subject even beside a featured thing. In doubt, both stay.
	isSecond := p.isOneThing && (len(offered) < manyItems || p.Product || p.isUnderTitle(o.cost))
	p.isList = sizes[longest] >= leastItems && !isSecond && !p.Discussion && !p.followsArticle(offered)
	for _, it := range items {
		if (it.isHeadedOther || it.isCalledOther) && (p.isList || p.isOneThing) {
			p.markAll(it.Range, misleading)
		}
	}
	if !p.isList {
		return
	}
	for i, it := range offered {
		p.markAll(it.Range, unmarked)
		p.markItem(it.Range)
		// What has a price, and stands between two items, is one that is set differently.
		gap := blocks.Range{Start: offered[max(i-1, 0)].End, End: it.Start}
		if own := p.total(gap); i > 0 && own.prices > 0 && own.words <= 2*mostItemWords && offered[i-1].kind == it.kind {
			p.markItem(gap)
		}
	}
}

// followsArticle reports whether a list comes after a text that is the page's subject, or beside it.
func (p *Page) followsArticle(items []item) bool {
	title, first, isLong := int32(max(p.Title, 0)), items[0].Start, len(items) >= manyItems
	isBeside := first < title || p.Within(int(first)).Has(blocks.InAside) || p.places[p.Blocks[first].Box].roles&furniture != 0
	if isBeside && (!isLong || p.Article) {
		return p.total(p.Elements[p.best].Blocks).prose > leastArticle
	}
	before := p.total(blocks.Range{Start: title, End: max(first, title)}).prose
	switch {
	case p.Catalogue:
		return false
	case p.Article:
		return before > leastArticle
	case isLong:
		return before > max(2*mostIntroduction, p.total(blocks.Range{Start: first, End: items[len(items)-1].End}).words)
	default:
		return before > mostIntroduction
	}
}

// markItem marks an item's name and facts, but not its controls.
func (p *Page) markItem(r blocks.Range) {
	for i := int(r.Start); i < int(r.End); i++ {
		isRepeat := i > int(r.Start) && p.Blocks[i].Hash == p.Blocks[i-1].Hash
		if !isRepeat && (p.isPrice(i) || !p.isControl(i)) {
			p.marks[i] = listed
		}
	}
}

// isControl recognises what every item of a list offers to do.
func (p *Page) isControl(i int) bool {
	b, within := &p.Blocks[i], p.Within(i)
	switch {
	case within.Has(blocks.InHeading):
		return false
	case within.Has(blocks.InButton | blocks.InDialog | blocks.InHidden):
		return b.Words <= 3 || p.copies(i) >= leastItems
	default:
		return b.Digits == 0 && b.Words <= 4 && p.copies(i) >= leastItems && lexicon.Actions.In(p.Text(i))
	}
}

// copies counts the blocks that have the text of block i.
func (p *Page) copies(i int) int { return int(p.texts.at(i).blocks) }
