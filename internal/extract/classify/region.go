package classify

import (
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// A manual has few pictures, dates and scripts round its text.
const fewImages, fewDates, fewScripts = 8, 3, 15

// region is the part of a page that its author wrote.
type region struct {
	blocks.Range
	// isDocument says that it is written text throughout, as a manual's page is. Shops, forums and
	// news sites put their widgets among the text, so there the model's doubts count for more.
	isDocument bool
	// isWide says that the page has no sign of a publisher's template either, so even doubted lines are the author's.
	isWide bool
	// hasCode says that it has a fair amount of code, inline or in listings.
	hasCode bool
	// styles holds the style of each block in it that the model kept.
	styles map[uint32]bool
}

// richest returns the element with the most expected content, where each word costs so much.
func (p *Page) richest(probabilities []float32, cost float32) (root int32) {
	gain := p.gains(probabilities, cost)
	for e := range int32(len(p.Elements)) {
		if p.Elements[e].Blocks.Len() > 1 && gain(e) >= gain(root) {
			root = e
		}
	}
	return root
}

func (p *Page) gains(probabilities []float32, cost float32) func(element int32) float32 {
	sums := make([]float32, len(p.Blocks)+1)
	for i := range p.Blocks {
		b := &p.Blocks[i]
		sums[i+1] = sums[i] + float32((probabilities[i]-cost)*(b.Words-b.LinkWords/2))
	}
	return func(e int32) float32 { return sums[p.Elements[e].Blocks.End] - sums[p.Elements[e].Blocks.Start] }
}

// findRegion returns the element that has the most possible words, less the others. A document's is drawn wider.
func (s *selection) findRegion() region {
	const narrow, wide = 0.2, 0.06
	r := region{styles: make(map[uint32]bool)}
	root := s.findRoot(narrow)
	r.isDocument, r.hasCode = s.judgeMarkup(root)
	r.isWide = r.isDocument && !s.article && !s.Discussion && s.Scripts <= fewScripts
	if r.isWide {
		root = s.CommonAncestor(root, s.findRoot(wide))
	}
	r.Range = s.Elements[root].Blocks
	for i := r.Start; i < r.End; i++ {
		if s.keep[i] {
			r.styles[s.style(&s.Blocks[i])] = true
		}
	}
	return r
}

// findRoot returns the richest element, widened to the title where that costs little.
func (s *selection) findRoot(cost float32) int32 {
	root, gain := s.richest(s.probabilities, cost), s.gains(s.probabilities, cost)
	// One section of a text is never the whole of it.
	for root > 0 && !s.article && s.isSection(root) {
		root = s.Elements[root].Parent
	}
	if s.Title >= 0 {
		if wider := s.CommonAncestor(root, s.Blocks[s.Title].Box); gain(wider) > 0.98*gain(root) {
			return wider
		}
	}
	return root
}

// isSection reports whether an element opens with a heading, and is one of several that are alike.
func (s *selection) isSection(e int32) bool {
	switch n := s.Elements[e].Node; s.headingLevel(int(s.Elements[e].Blocks.Start)) {
	case 0:
		return false
	case 1:
		return n.DataAtom != atom.Article && (n.DataAtom == atom.Section || dom.Attr(n, "class") != "") && isOneOfSections(n)
	default:
		return s.places[e].alike > 1
	}
}

// judgeMarkup says what kind of region an element is. A document has code, or few pictures and few styled boxes for each block of text.
func (s *selection) judgeMarkup(root int32) (isDocument, hasCode bool) {
	var code, images, classBytes, text float32
	for _, e := range s.Subtree(root) {
		switch e.Node.DataAtom {
		case atom.Code, atom.Pre, atom.Tt, atom.Var, atom.Kbd, atom.Samp:
			code++
		case atom.Div:
			classBytes += float32(len(dom.Attr(e.Node, "class")))
		default:
		}
	}
	e := &s.Elements[root]
	for _, leaf := range s.Leaves[e.Leaves.Start:e.Leaves.End] {
		images += flag(leaf.Node.DataAtom == atom.Img)
	}
	for _, b := range s.Blocks[e.Blocks.Start:e.Blocks.End] {
		text += flag(s.isText(b.Box))
	}
	n := float32(e.Blocks.Len())
	hasCode, isPlain, isMostlyText := code > n/20, classBytes < 8*n && images < n/20, text > 0.8*n
	switch {
	case s.Discussion: // the address of a manual's page on threads says so too
		return isPlain && (hasCode || isMostlyText) && s.total(e.Blocks).dated < fewDates, hasCode
	case hasCode:
		return true, true
	case s.article, s.isOneThing, !s.isFramed(root):
		return false, false
	case s.Scripts > fewScripts:
		return isPlain && isMostlyText, false
	default:
		return isPlain || !s.Product && !s.Catalogue && (isMostlyText || classBytes < 30*n && images < n/10), false
	}
}

// isFramed reports whether a page has little outside a range but its marked navigation. A news site has much else.
func (s *selection) isFramed(root int32) bool {
	r := s.Elements[root].Blocks
	if s.places[0].images-s.places[root].images < fewImages && s.total(s.all()).dated-s.total(r).dated < fewDates {
		return true
	}
	var loose float32
	for i := range s.Blocks {
		isMarked := s.Within(i).Has(outside|blocks.InAside|blocks.InHeader|blocks.InFooter) ||
			s.places[s.Blocks[i].Box].roles&furniture != 0
		if (int32(i) < r.Start || int32(i) >= r.End) && !isMarked {
			loose += s.Blocks[i].Words
		}
	}
	return loose < leastArticle+s.total(r).words/4
}

// gap is a run of blocks that the model dropped: all of one element, or a single line among kept ones.
type gap struct {
	blocks.Range
	// host is the innermost element round it that has kept text.
	host int32
	// isText says that it is of a kind that authors write.
	isText bool
	// isBetween says that there is kept text on both sides of it: in the host, or anywhere in a document that is no article.
	isBetween bool
	// isLinks says that most of its words are in links.
	isLinks bool
	// hasKeptStyle says that some of its plain text is styled as kept text is.
	hasKeptStyle bool
	// probability is the mean over its words.
	probability float32
}

func (s *selection) gapAt(i int32, r region) gap {
	e := s.Blocks[i].Box
	for e > 0 && s.keptIn(s.Elements[s.Elements[e].Parent].Blocks) == 0 {
		e = s.Elements[e].Parent
	}
	g := gap{Range: s.Elements[e].Blocks, host: s.Elements[e].Parent, isText: s.isText(e)}
	if s.keptIn(g.Range) > 0 {
		g = gap{Range: blocks.Range{Start: i, End: i + 1}, host: e, isText: true}
	}
	own, around := s.total(g.Range), s.Elements[g.host].Blocks
	if r.isDocument && !s.article && g.Start >= r.Start && g.End <= r.End {
		around = r.Range
	}
	g.isBetween = s.kept[g.Start] > s.kept[around.Start] && s.kept[around.End] > s.kept[g.End]
	g.isLinks = 2*own.linkWords > own.words
	for j := g.Start; j < g.End; j++ {
		b := &s.Blocks[j]
		g.probability += s.probabilities[j] * (b.Words + 1) / (own.words + float32(g.Len()))
		g.hasKeptStyle = g.hasKeptStyle || r.isDocument && 2*b.LinkWords < b.Words && r.styles[s.style(&s.Blocks[j])]
	}
	return g
}

// fillGaps keeps what the model dropped without good reason. A word score hardly sees a missing paragraph, cell or command, but a reader does.
func (s *selection) fillGaps(r region) {
	for i := int32(0); int(i) < len(s.Blocks); i++ {
		if s.keep[i] {
			continue
		}
		g := s.gapAt(i, r)
		for j := i; j < g.End; j++ {
			s.keep[j] = s.keep[j] || s.belongs(j, g, r)
		}
		i = max(i, g.End-1)
	}
}

// leastIndex is the number of lines that tells an index from a row of tags.
const leastIndex = 8

// belongs judges block i of a gap.
func (s *selection) belongs(i int32, g gap, r region) bool {
	host := &s.Elements[g.host]
	within := s.Within(int(i)) &^ host.Within
	names := s.places[s.Blocks[i].Owner].roles &^ s.places[g.host].roles & (comments | teasers | furniture | promotion | byline)
	inRegion, amongText := i >= r.Start && i < r.End, s.keptShare(host.Blocks) > 0.4
	switch {
	case s.foreign[i], within.Has(blocks.InNav | blocks.InDialog), within.Has(blocks.InButton) && !s.isQuestion(int(i)):
		return false
	case within.Has(blocks.InCode) && (inRegion || amongText), s.isStructure(g.host) && s.keptShare(host.Blocks) > 0.1:
		return true
	}
	isWidget := names&promotion != 0 || within.Has(blocks.InForm|blocks.InFooter)
	isNamed := isWidget || names != 0 || s.article && within.Has(blocks.InFigure)
	isIndex := !isNamed && g.Len() >= leastIndex
	isLikeKept := r.styles[s.style(&s.Blocks[i])]
	switch {
	case r.isDocument && !s.article && !isNamed && s.completesSection(g):
		return true
	case !r.isDocument || !inRegion: // only a paragraph comes back
		return !isNamed && g.isText && !g.isLinks && amongText && (isLikeKept || g.isBetween && g.probability > unlikely)
	case isWidget:
		return g.isBetween && isLikeKept
	case g.isBetween && r.isWide && s.Blocks[i].LinkWords == 0:
		return true
	case g.isBetween && (!g.isLinks || !isNamed || !s.article && names&furniture == 0):
		return true
	case r.isWide && g.probability > ruledOut && (isIndex || !g.isLinks && names&^byline == 0):
		return true
	case names&^byline != 0, isNamed && s.article:
		return g.probability > doubtful
	case g.isLinks:
		return g.hasKeptStyle || g.probability > possible || g.isText && g.Len() == 1 && s.Blocks[i].LinkWords < s.Blocks[i].Words
	default:
		return g.isText || g.hasKeptStyle || g.probability > ruledOut
	}
}

// completesSection reports whether a gap is all that a kept heading heads, as the links under "See also" are.
func (s *selection) completesSection(g gap) bool {
	section := s.Elements[g.host].Blocks
	return g.Start == section.Start+1 && g.End == section.End && s.headingLevel(int(section.Start)) > 1
}

// isQuestion reports whether the text of a button heads a panel, as against naming an action.
func (s *selection) isQuestion(i int) bool {
	return s.Blocks[i].Words > 3 || s.Blocks[i].Last == '?' || s.Within(i).Has(blocks.InHeading) || s.Box(i).DataAtom == atom.Dt
}

// isStructure reports whether an element makes no sense with a part left out.
func (s *selection) isStructure(e int32) bool {
	if s.Elements[e].Within.Has(blocks.InGrid) {
		return true
	}
	switch n := s.Elements[e].Node; n.DataAtom {
	case atom.Tr, atom.Tbody, atom.Thead, atom.Table:
		for n.DataAtom != atom.Table && n.Parent != nil {
			n = n.Parent
		}
		isLayout, known := s.layoutTables[n]
		if !known {
			isLayout = dom.IsLayoutTable(n)
			s.layoutTables[n] = isLayout
		}
		return !isLayout
	case atom.Dl, atom.Dd, atom.Blockquote, atom.Details:
		return true
	default:
		return false
	}
}

// isText reports whether an element is of a kind that authors write, as against one that a template inserts.
func (s *selection) isText(e int32) bool {
	switch s.Elements[e].Node.DataAtom {
	case atom.P, atom.Ul, atom.Ol, atom.Li, atom.Dl, atom.Dt, atom.Dd, atom.Blockquote, atom.Pre, atom.Details, atom.Summary,
		atom.Table, atom.Thead, atom.Tbody, atom.Tr, atom.Td, atom.Th, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	default:
		return s.places[e].roles&callOut != 0
	}
}
