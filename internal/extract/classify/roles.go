package classify

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// role is a set of the kinds of thing that an element's names call it.
type role uint16

const (
	comments role = 1 << iota
	teasers
	furniture
	promotion
	byline
	body
	callOut
	price
	details
	basket
	// otherStory is known by its place, and has no words.
	otherStory
)

var roleWords = map[role]lexicon.Stems{
	comments: lexicon.Comments, teasers: lexicon.Teasers, furniture: lexicon.Furniture, promotion: lexicon.Promotion,
	byline: lexicon.Byline, body: lexicon.Body, callOut: lexicon.CallOut,
	price: lexicon.Prices, details: lexicon.Facts, basket: lexicon.Baskets,
}

// knownWords finds a word's role by its bucket, with the full hash to rule out the bucket's other words.
var knownWords = func() (table struct {
	roles  [Buckets]role
	hashes map[uint32]role
},
) {
	table.hashes = make(map[uint32]role)
	for r, words := range roleWords {
		for _, word := range words {
			hash := hashOf(hashStart, word)
			table.roles[bucket(hash)] |= r
			table.hashes[hash] |= r
		}
	}
	return table
}()

// outgrown returns the roles that an element of so many blocks is too large for: "pricing" also names a whole page.
func outgrown(size int32) role {
	const mostForPrice, mostForDetails = 8, 40
	switch {
	case size > mostForDetails:
		return price | details
	case size > mostForPrice:
		return price
	default:
		return 0
	}
}

// describesState reports whether a class says what an element has or is filed under, and not what it is:
// has-sidebar, tag-social.
func describesState(class string) bool {
	if dash := strings.IndexByte(class[:min(len(class), len("category-"))], '-'); dash > 0 {
		switch class[:dash] {
		case "has", "no", "with", "without", "tag", "category", "topic", "enable", "show", "hide":
			return true
		}
	}
	return false
}

// idIsAnchor reports whether an element's id gives the topic of a section, and not a part of the template:
// a manual's section on "Comments" or "Cookies" has the id that a blog gives to its comments or its banner.
func (p *Page) idIsAnchor(e *blocks.Element) bool {
	id := dom.Attr(e.Node, "id")
	if id == "" || e.Blocks.Len() == 0 {
		return false
	}
	// A template names its parts in a word or two.
	isPhrase := strings.Count(id, "-")+strings.Count(id, "_")+strings.Count(id, ".") >= 2
	first := p.Box(int(e.Blocks.Start))
	if dom.HeadingLevel(first) == 0 && first.DataAtom != atom.Dt {
		return isPhrase && e.Node.DataAtom == atom.P && dom.Attr(e.Node, "class") == ""
	}
	isPermalink := func(n *html.Node) bool {
		target, isLocal := strings.CutPrefix(dom.Attr(n, "href"), "#")
		return isLocal && target == id
	}
	if e.Blocks.Len() == 1 || dom.Find(first, isPermalink) != nil {
		return true
	}
	return isOneOfSections(e.Node) &&
		(isPhrase || strings.Contains(strings.ToLower(dom.Text(first)), strings.ToLower(id[strings.LastIndexAny(id, "-_.")+1:])))
}

// isOneOfSections reports whether an element with an id stands beside or within another of its tag and class.
func isOneOfSections(n *html.Node) bool {
	isAlike := func(other *html.Node) bool {
		return other != nil && other.Data == n.Data && dom.Attr(other, "id") != "" && dom.Attr(other, "class") == dom.Attr(n, "class")
	}
	return dom.Attr(n, "id") != "" && (isAlike(dom.ElementBefore(n)) || isAlike(dom.ElementAfter(n)) || isAlike(n.Parent))
}

// lastProseChildren returns, for each element, the last block of prose that is a child of it, or 0.
func (p *Page) lastProseChildren() []int32 {
	last := make([]int32, len(p.Elements))
	for i := range p.Blocks {
		if b := &p.Blocks[i]; isProse(b) && p.Elements[b.Box].Blocks.Len() == 1 {
			last[p.Elements[b.Box].Parent] = int32(i)
		}
	}
	return last
}

// isInset tells a book's sidebar, which is a box of text among the paragraphs of a section, from a site's.
// lastProse is the last paragraph beside it.
func (p *Page) isInset(e *blocks.Element, lastProse int32) bool {
	if own := p.total(e.Blocks); lastProse == 0 || 3*own.linkWords > own.words || !dom.HasClass(e.Node, "sidebar") {
		return false
	}
	parent := &p.Elements[e.Parent]
	isSection := parent.Node.DataAtom == atom.Section || parent.Node.DataAtom == atom.Div && dom.Attr(parent.Node, "class") != ""
	return lastProse >= e.Blocks.End && e.Blocks.Start > parent.Blocks.Start || isSection && p.headingLevel(int(parent.Blocks.Start)) > 0
}

// isOtherStory reports whether an article element has a headline of its own, and follows the article that the page is named for.
func (p *Page) isOtherStory(e *blocks.Element) bool {
	if !p.TitleIsDeclared || p.Discussion || int(e.Blocks.Start) <= p.Title || e.Blocks.Len() == 0 ||
		!p.Within(p.Title).Has(blocks.InArticle) || p.Elements[e.Parent].Within.Has(blocks.InArticle) {
		return false
	}
	const leastStory, headlineWithin = 50, 4
	own := p.places[p.Blocks[p.Title].Box].article
	if own == 0 || p.total(p.Elements[own].Blocks).words < leastStory {
		return false
	}
	hasHeadline := false
	for i := int(e.Blocks.Start); i < int(e.Blocks.End); i++ {
		if p.Within(i).Has(blocks.InCode) {
			return false // more likely the next chapter of a manual on one page
		}
		hasHeadline = hasHeadline || i < int(e.Blocks.Start)+headlineWithin && p.headingLevel(i) == 1 && p.Blocks[i].Hash != p.Blocks[p.Title].Hash
	}
	return hasHeadline
}
