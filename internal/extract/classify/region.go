package classify

import (
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// region is the part of a page that its author wrote.
type region struct {
	blocks.Range
	// isDocument says that it is written text throughout, as a manual's page is. Shops, forums and
	// news sites put their widgets among the text, so there the model's doubts count for more.
	isDocument bool
	// hasCode says that it has a fair amount of code, inline or in listings.
	hasCode bool
	// styles holds the style of each block in it that the model kept.
	styles map[uint32]bool
}

// findRegion returns the element that has the most possible words, less the others. It is widened to the title where that costs little.
func (s *selection) findRegion() region {
	const least = 0.2
	gains := make([]float32, len(s.Blocks)+1)
	for i := range s.Blocks {
		b := &s.Blocks[i]
		gains[i+1] = gains[i] + (s.probabilities[i]-least)*(b.Words-b.LinkWords/2)
	}
	gain := func(e int32) float32 { return gains[s.Elements[e].Blocks.End] - gains[s.Elements[e].Blocks.Start] }
	var root int32
	for e := range int32(len(s.Elements)) {
		if s.Elements[e].Blocks.Len() > 1 && gain(e) >= gain(root) {
			root = e
		}
	}
	// One section of a text is never the whole of it.
	for root > 0 && !s.article && s.isSection(root) {
		root = s.Elements[root].Parent
	}
	if s.Title >= 0 {
		if wider := s.CommonAncestor(root, s.Blocks[s.Title].Box); gain(wider) > 0.98*gain(root) {
			root = wider
		}
	}
	r := region{Range: s.Elements[root].Blocks, styles: make(map[uint32]bool)}
	r.isDocument, r.hasCode = s.judgeMarkup(root)
	for i := r.Start; i < r.End; i++ {
		if s.keep[i] {
			r.styles[s.style(i)] = true
		}
	}
	return r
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

// style is equal for blocks that have the same tags down to them, the same class and a parent of the same class.
func (s *selection) style(i int32) uint32 {
	box := s.Blocks[i].Box
	n := s.Elements[box].Node
	if n.Parent == nil {
		return 0
	}
	return hashOf(s.places[box].path, dom.Attr(n, "class")) + hashOf(hashStart, dom.Attr(n.Parent, "class"))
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
		return isPlain && (hasCode || isMostlyText), hasCode
	case s.article, s.Product, s.Catalogue:
		return hasCode || isPlain, hasCode
	default:
		return hasCode || isMostlyText || classBytes < 30*n && images < n/10, hasCode
	}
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
		g.hasKeptStyle = g.hasKeptStyle || r.isDocument && 2*b.LinkWords < b.Words && r.styles[s.style(j)]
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

// belongs judges block i of a gap.
func (s *selection) belongs(i int32, g gap, r region) bool {
	host := &s.Elements[g.host]
	within := s.Within(int(i)) &^ host.Within
	names := s.places[s.Blocks[i].Owner].roles &^ s.places[g.host].roles &^ (body | callOut)
	inRegion, amongText := i >= r.Start && i < r.End, s.keptShare(host.Blocks) > 0.4
	switch {
	case s.foreign[i], within.Has(blocks.InNav | blocks.InDialog), within.Has(blocks.InButton) && !s.isQuestion(int(i)):
		return false
	case within.Has(blocks.InCode) && (inRegion || amongText), s.isStructure(g.host) && s.keptShare(host.Blocks) > 0.1:
		return true
	}
	isWidget := names&promotion != 0 || within.Has(blocks.InForm|blocks.InFooter)
	isNamed := isWidget || names != 0 || s.article && within.Has(blocks.InFigure)
	isLikeKept := r.styles[s.style(i)]
	if r.isDocument && !s.article && !isNamed && s.completesSection(g) {
		return true
	}
	if inRegion && r.isDocument {
		switch {
		case g.isBetween && !s.article && !isWidget && (names&furniture == 0 || !g.isLinks):
			return true
		case g.isBetween && r.hasCode && !isWidget && (names == 0 || !g.isLinks) && !within.Has(blocks.InFigure):
			return true
		case g.hasKeptStyle && (!g.isLinks || !s.article) && (!isNamed || g.isBetween && isLikeKept):
			return true
		case !isNamed && g.isText && (g.isBetween || !g.isLinks):
			return true
		case isWidget, s.article && !r.hasCode: // the other boxes in a story are the publisher's
			return false
		case names&^byline != 0, isNamed && s.article:
			return g.probability > doubtful
		case g.isLinks:
			return g.probability > possible
		default:
			return g.probability > ruledOut
		}
	}
	switch {
	case isNamed, within.Has(blocks.InFigure):
		return false
	case g.isText && !g.isLinks && amongText:
		return isLikeKept || g.isBetween && (g.probability > unlikely || s.places[s.Blocks[i].Box].roles&callOut != 0)
	default:
		isRow := !s.article && !s.Discussion && g.isBetween && !g.isLinks && s.Blocks[i].Words >= 3
		return isLikeKept && (isRow || within.Has(blocks.InHeading)) && g.probability > possible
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
