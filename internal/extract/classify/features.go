package classify

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
)

// features collects a row. To add a feature, add a line to one of the groups below and train again.
// Every block must add the same features in the same order.
type features struct {
	row   Row
	count uint8
	// names is recorded only if it is not nil.
	names *[]string
	group string
}

func (f *features) add(name string, value float32) {
	f.row[f.count] = value
	f.count++
	if f.names != nil {
		*f.names = append(*f.names, f.group+"."+name)
	}
}

func flag(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

// FeatureNames returns the name of each column of a Row, for the first trees and for the second.
func FeatureNames() (first, second []string) {
	root := &html.Node{Type: html.DocumentNode}
	root.AppendChild(&html.Node{Type: html.TextNode, Data: "text"})
	page := NewPage(blocks.Split(root, 1), Hints{})
	s, f := newScored(page, new(Linear)), features{names: &first}
	s.pageFeatures(&f)
	s.blockFeatures(&f, 0)
	r, f := newReview(page, []float32{1}), features{names: &second}
	r.pageFeatures(&f)
	r.blockFeatures(&f, 0)
	return first, second
}

// Signature changes when a feature is added, removed or renamed.
func Signature() uint32 { return hashOf(hashStart, strings.Join(slices.Concat(FeatureNames()), " ")) }

// kindFeatures say what kind of page it is.
func (p *Page) kindFeatures(f *features) {
	f.add("declares article", flag(p.Article))
	f.add("declares product", flag(p.Product))
	f.add("declares discussion", flag(p.Discussion))
	f.add("declares catalogue", flag(p.Catalogue))
	f.add("offers one thing", flag(p.isOneThing))
	f.add("is a list", flag(p.isList))
}

func (s *scored) pageFeatures(f *features) {
	all, best := s.total(s.all()), s.total(s.Elements[s.best].Blocks)
	f.group = "page"
	f.add("words", all.words)
	f.add("link share", share(all.linkWords, all.words))
	f.add("prose share", share(all.prose, all.words))
	f.add("prose outside comments", all.prose-all.commentProse)
	f.add("prose in best container", share(best.prose, all.prose))
	f.add("credit of best container", share(s.places[s.best].prose, all.prose))
	f.add("likely words", s.likely[len(s.Blocks)])
	f.add("best name score", s.bestName)
	s.kindFeatures(f)
	f.add("prices", all.prices)
	f.add("share in the largest set of cards", share(s.mostCardWords, all.words))
	f.add("best container is in a card", flag(s.places[s.best].card != 0))
	f.add("share of headings that link", share(all.linkedHeadings, all.headings))
}

func (s *scored) blockFeatures(f *features, i int) {
	s.textFeatures(f, i)
	s.nameFeatures(f, i)
	s.landmarkFeatures(f, i)
	s.positionFeatures(f, i)
	s.repeatFeatures(f, i)
	s.cardFeatures(f, i)
	s.neighbourFeatures(f, "previous", max(i-1, 0), i)
	s.neighbourFeatures(f, "next", min(i+1, len(s.Blocks)-1), i)
	s.spanFeatures(f, "five before", blocks.Range{Start: int32(max(i-5, 0)), End: int32(i)})
	s.spanFeatures(f, "five after", blocks.Range{Start: int32(i + 1), End: int32(min(i+6, len(s.Blocks)))})
	e := s.places[s.Blocks[i].Box].branch
	for _, group := range [...]string{"parent", "grandparent", "third ancestor"} {
		s.ancestorFeatures(f, group, e, i)
		e = s.places[e].up
	}
}

func (s *scored) textFeatures(f *features, i int) {
	b := &s.Blocks[i]
	f.group = "text"
	f.add("words", b.Words)
	f.add("link share", share(b.LinkWords, b.Words))
	f.add("emphasis share", share(b.EmphasisWords, b.Words))
	f.add("digit share", share(float32(b.Digits), float32(b.Characters)))
	f.add("symbol share", share(float32(b.Symbols), float32(b.Characters)))
	f.add("stops a word", share(float32(b.Stops), b.Words))
	f.add("ends a sentence", flag(b.EndsSentence()))
	f.add("ends in a colon", flag(b.Last == ':'))
	f.add("breaks off", flag(b.Last == blocks.Ellipsis))
	f.add("word score", s.words[i])
	f.add("commas a word", share(float32(b.Commas), b.Words))
	f.add("is dated", flag(isDated(b)))
	f.add("is a price", flag(s.isPrice(i)))
	f.add("mark", float32(s.marks[i]))
	f.add("heading level", float32(s.headingLevel(i)))
	f.add("is a paragraph", flag(s.Box(i).DataAtom == atom.P))
}

func (s *scored) nameFeatures(f *features, i int) {
	owner := s.Blocks[i].Owner
	score, roles := s.names[owner], s.places[owner].roles
	f.group = "names"
	f.add("score", score.Total())
	f.add("near", score.Near)
	f.add("far", score.Far)
	f.add("own", score.Own)
	f.add("lowest", s.lowest[owner])
	f.add("highest", s.highest[owner])
	f.add("below the best", s.bestName-score.Total())
	f.add("above the mean", score.Total()-s.meanName)
	f.add("above the best container", score.Far-s.names[s.best].Far)
	f.add("comments", flag(roles&comments != 0))
	f.add("comments under an article", flag(roles&^s.places[s.best].roles&comments != 0 && !s.Discussion))
	f.add("teasers", flag(roles&teasers != 0))
	f.add("furniture", flag(roles&furniture != 0))
	f.add("promotion", flag(roles&promotion != 0))
	f.add("byline", flag(roles&byline != 0))
	f.add("body", flag(roles&body != 0))
	f.add("details", flag(roles&details != 0))
	f.add("basket", flag(roles&basket != 0))
}

func (s *scored) landmarkFeatures(f *features, i int) {
	within := s.Within(i)
	f.group = "within"
	f.add("nav or dialog", flag(within.Has(blocks.InNav|blocks.InDialog)))
	f.add("aside", flag(within.Has(blocks.InAside)))
	f.add("header", flag(within.Has(blocks.InHeader)))
	f.add("footer", flag(within.Has(blocks.InFooter)))
	f.add("main", flag(within.Has(blocks.InMain)))
	f.add("article", flag(within.Has(blocks.InArticle)))
	f.add("form or button", flag(within.Has(blocks.InForm|blocks.InButton)))
	f.add("hidden", flag(within.Has(blocks.InHidden)))
	f.add("list", flag(within.Has(blocks.InList)))
	f.add("table", flag(within.Has(blocks.InTable)))
	f.add("figure", flag(within.Has(blocks.InFigure)))
	f.add("quote", flag(within.Has(blocks.InQuote)))
	f.add("code", flag(within.Has(blocks.InCode)))
}

func (s *scored) positionFeatures(f *features, i int) {
	box, all, before := s.Blocks[i].Box, &s.sums[len(s.Blocks)], &s.sums[i]
	best, shared := &s.Elements[s.best], &s.Elements[s.toBest[box]]
	f.group = "position"
	f.add("words before", share(before.words, all.words))
	f.add("prose before", share(before.prose, all.prose))
	f.add("likely words before", share(s.likely[i], s.likely[len(s.Blocks)]))
	f.add("blocks since prose", float32(int32(i)-s.lastProse[i]))
	f.add("blocks until prose", float32(s.nextProse[i]-int32(i)))

	f.group = "best container"
	f.add("levels up", float32(best.Depth-shared.Depth))
	f.add("levels down", float32(s.Elements[box].Depth-shared.Depth))
	f.add("words after its end", before.words-s.sums[best.Blocks.End].words)
	f.add("words after its start", before.words-s.sums[best.Blocks.Start].words)
	f.add("share of the common ancestor", share(s.total(shared.Blocks).words, all.words))
	f.add("credit of the parent", share(s.places[s.places[box].branch].prose, s.places[s.best].prose))

	title := max(s.Title, 0)
	f.group = "title"
	f.add("blocks after", float32(i-title))
	f.add("prose after", before.prose-s.sums[title].prose)
	f.add("link words after", before.linkWords-s.sums[title].linkWords)
	f.add("dated lines after", before.dated-s.sums[title].dated)
	f.add("link share of the common ancestor", s.linkShare(s.toTitle[box]))
	f.add("share of the common ancestor", share(s.total(s.Elements[s.toTitle[box]].Blocks).words, all.words))
	f.add("common ancestor against the best's", float32(s.Elements[s.toTitle[box]].Depth-s.Elements[s.toTitle[s.best]].Depth))

	f.group = "lead"
	f.add("blocks after", flag(s.Lead >= 0)*float32(i-s.Lead+1))
	f.add("share of the common ancestor", share(s.total(s.Elements[s.toLead[box]].Blocks).words, all.words))

	heading := int(max(s.heading[i], 0))
	f.group = "last heading"
	f.add("blocks after", float32(i-heading))
	f.add("word score", s.words[heading])
	f.add("name score", s.names[s.Blocks[heading].Owner].Total())
	f.add("link share", share(s.Blocks[heading].LinkWords, s.Blocks[heading].Words))
}

func (s *scored) repeatFeatures(f *features, i int) {
	path, text := s.paths.at(i), s.texts.at(i)
	f.group = "same path"
	f.add("blocks", path.blocks)
	f.add("mean words", path.words/path.blocks)
	f.add("link share", share(path.linkWords, path.words))
	f.add("mean word score", s.pathScores[s.paths.of[i]]/path.blocks)
	f.add("share of prose", share(path.prose, s.sums[len(s.Blocks)].prose))
	f.group = "same text"
	f.add("blocks", text.blocks)
	f.add("blocks since the first", float32(int32(i)-text.first))
}

// cardFeatures describe the teaser, product, post or comment that a block is part of.
func (s *scored) cardFeatures(f *features, i int) {
	here := &s.places[s.Blocks[i].Box]
	card, total := &s.places[here.card], s.total(s.Elements[here.card].Blocks)
	f.group = "card"
	f.add("like siblings", float32(card.alike))
	f.add("words", total.words)
	f.add("link share", share(total.linkWords, total.words))
	f.add("headings that link", total.linkedHeadings*flag(here.card != 0))
	f.add("dated lines", total.dated*flag(here.card != 0))
	f.add("images", float32(card.images)*flag(here.card != 0))
	f.add("share of the largest set", share(card.alikeWords, s.mostCardWords)*flag(here.card != 0))
	f.add("article is the best container's", flag(here.article != 0)*(2*flag(here.article == s.places[s.best].article)-1))
}

func (s *scored) neighbourFeatures(f *features, group string, other, i int) {
	b := &s.Blocks[other]
	f.group = group
	f.add("words", b.Words)
	f.add("link share", share(b.LinkWords, b.Words))
	f.add("name score", s.names[b.Owner].Total())
	f.add("word score", s.words[other])
	f.add("is dated", flag(isDated(b)))
	f.add("same parent", flag(s.places[b.Box].branch == s.places[s.Blocks[i].Box].branch))
}

func (s *scored) spanFeatures(f *features, group string, r blocks.Range) {
	total := s.total(r)
	f.group = group
	f.add("words", total.words)
	f.add("link share", share(total.linkWords, total.words))
	f.add("name score", share(s.nameSums[r.End]-s.nameSums[r.Start], total.words))
	f.add("word score", share(s.wordSums[r.End]-s.wordSums[r.Start], total.words))
}

func (s *scored) ancestorFeatures(f *features, group string, e int32, i int) {
	r := s.Elements[e].Blocks
	total := s.total(r)
	s.spanFeatures(f, group, r)
	f.add("words a block", share(total.words, float32(r.Len())))
	f.add("prose share", share(total.prose, total.words))
	f.add("share of likely words", share(s.likely[r.End]-s.likely[r.Start], s.likely[len(s.Blocks)]))
	f.add("like siblings", float32(s.places[e].alike))
	f.add("dated share", share(total.dated, float32(r.Len())))
	f.add("images a block", share(float32(s.places[e].images), float32(r.Len())))
	f.add("place within", share(float32(int32(i)-r.Start), float32(r.Len()-1)))
	f.add("word score of its first block", s.words[min(int(r.Start), i)])
}

func (p *Page) linkShare(e int32) float32 {
	total := p.total(p.Elements[e].Blocks)
	return share(total.linkWords, total.words)
}
