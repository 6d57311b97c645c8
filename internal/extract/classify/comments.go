package classify

import (
	"slices"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
)

// isComment reports whether block i is named a reader's comment, under a text that is the page's subject.
// A discussion has no such text, and an API's reference gives that name to its own.
func (s *selection) isComment(i int) bool {
	if s.hasReplies || s.places[s.Blocks[i].Box].roles&^s.places[s.best].roles&comments == 0 {
		return false
	}
	before := &s.sums[i]
	return s.article || before.prose-before.commentProse >= leastArticle && s.total(s.Elements[s.thread(s.Blocks[i].Box)].Blocks).dated > 0 &&
		s.total(s.Elements[s.best].Blocks).commentProse == 0
}

// isReply recognises the text of a comment in a discussion. The model has mostly seen comments under articles.
func (s *selection) isReply(i int) bool {
	b := &s.Blocks[i]
	return s.hasReplies && s.places[b.Box].roles&comments != 0 && s.probabilities[i] > ruledOut && b.Words-b.LinkWords >= 6 &&
		!isDated(b) &&
		!s.Within(i).Has(blocks.InForm|outside)
}

// judgeReplies reports whether the page is a discussion: its address says so, or the model takes its comments for the content.
func (s *selection) judgeReplies() bool {
	const replies = 0.7
	var expected float32
	for i := range s.Blocks {
		expected += float32(s.probabilities[i] * (s.sums[i+1].commentProse - s.sums[i].commentProse))
	}
	return s.Discussion || expected > replies*s.total(s.all()).commentProse
}

// thread returns the outermost element round e that is named for comments.
func (p *Page) thread(e int32) int32 {
	for e > 0 && p.places[p.Elements[e].Parent].roles&comments != 0 {
		e = p.Elements[e].Parent
	}
	return e
}

// AddComments keeps the readers' comments too, with their authors and dates, but without the form and the buttons.
// They follow the kept text, and are known by their names or by being alike and dated.
func (p *Page) AddComments(keep []bool) {
	start := slices.Index(keep, true)
	for i := max(start, p.Title) + 1; i < len(keep); i++ {
		b, place := &p.Blocks[i], &p.places[p.Blocks[i].Box]
		isControl := p.Within(i).Has(blocks.InForm|blocks.InButton) || b.LinkWords == b.Words && b.Words <= 3 && p.copies(i) > 2
		isAside := p.isTemplate(i) || p.isForeign(i) || p.isBeyondMain(i) || place.roles&(teasers|promotion) != 0
		if !isControl && !isAside && (place.roles&comments != 0 && p.hasComments(b.Box) || p.isRemark(place.card)) {
			keep[i] = true
		}
	}
}

// hasComments reports whether the thread round e holds any, and not only an invitation to write one.
func (p *Page) hasComments(e int32) bool {
	e = p.thread(e)
	own := p.total(p.Elements[e].Blocks)
	return own.dated > 0 || p.places[e].alike > 1 || own.words-own.linkWords >= leastArticle
}

// isRemark reports whether a card has a date and text of its own, and no headline that leads elsewhere.
func (p *Page) isRemark(card int32) bool {
	own := p.total(p.Elements[card].Blocks)
	return card != 0 && own.dated > 0 && own.linkedHeadings == 0 && 4*own.linkWords < own.words && own.words > shortLine &&
		!p.Elements[card].Within.Has(blocks.InAside) && p.Elements[card].Blocks.Start >= p.Elements[p.best].Blocks.Start
}
