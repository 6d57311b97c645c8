package classify

import (
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// leastArticle is the prose, in words, that makes an article of what stands outside the comments.
const leastArticle = 50

// IsArticle reports whether the page is one piece of prose, as against a discussion, a shop or a list.
func (p *Page) IsArticle() bool {
	best, article := p.total(p.Elements[p.best].Blocks), p.places[p.best].article
	isSigned := p.Article || p.Blog && !p.Product || article != 0 && p.Title >= 0 && p.places[p.Blocks[p.Title].Box].article == article
	return isSigned && !p.Discussion && !p.isList && best.prose-best.commentProse >= leastArticle
}

// isForeign reports whether a block is no content, whatever kind of page it is on.
func (p *Page) isForeign(i int) bool {
	return p.Within(i).Has(blocks.InConsent) || p.places[p.Blocks[i].Box].roles&otherStory != 0
}

// isRuledOut reports whether a block is known to be no content. Each of these reads like content, so the model cannot be sure.
func (s *selection) isRuledOut(i int) bool {
	switch {
	case s.isForeign(i), s.marks[i] == misleading, s.isBeyondMain(i):
		return true
	case s.Within(i).Has(blocks.InDialog):
		// Some shops slide the description in from the side.
		return s.Title >= 0 && !s.Within(s.Title).Has(blocks.InDialog) && (!s.isOneThing || s.probabilities[i] < even)
	case s.Within(i).Has(blocks.InCode), s.IsFact(i): // highlighters and examples use all these names
		return false
	case s.isList && s.places[s.Blocks[i].Box].roles&basket != 0:
		return s.probabilities[i] < even
	default:
		return s.isComment(i) || s.article && (s.isOffer(i) || s.isTeaser(i) || s.pointsElsewhere(i) || s.isCredit(i))
	}
}

// isBeyondMain recognises an aside outside the main element that holds the title, however little else that holds.
func (p *Page) isBeyondMain(i int) bool {
	within := p.Within(i)
	return within.Has(blocks.InAside) && !within.Has(blocks.InMain) && !p.IsFact(i) &&
		p.Title >= 0 && p.Within(p.Title).Has(blocks.InMain)
}

// isOffer recognises, by their names, the teasers and offers in an article.
func (s *selection) isOffer(i int) bool {
	if s.opening < 0 || i <= s.opening {
		return false
	}
	names := s.places[s.Blocks[i].Box].roles &^ s.places[s.Blocks[s.opening].Box].roles
	return names&(teasers|promotion) != 0 && (s.probabilities[i] < certain || s.Blocks[i].Last == blocks.Ellipsis)
}

// isTeaser recognises a card whose headline leads elsewhere, after the article element that holds the title and the opening.
func (s *selection) isTeaser(i int) bool {
	if s.Title < 0 || s.opening < 0 {
		return false
	}
	own, card := s.places[s.Blocks[s.Title].Box].article, s.places[s.Blocks[i].Box].card
	text := s.Elements[own].Blocks
	return own != 0 && int32(s.opening) < text.End && int32(i) >= text.End && card != 0 &&
		s.total(s.Elements[card].Blocks).linkedHeadings > 0
}

// pointsElsewhere recognises a line such as "Read more: " and a link.
func (s *selection) pointsElsewhere(i int) bool {
	b := &s.Blocks[i]
	return b.Words <= 30 && b.LinkWords >= 4 && b.Words-b.LinkWords <= 5 && lexicon.TeaserLabels[label(s.Text(i))]
}

// isCredit recognises a line such as "Photo: " or "©" and a name.
func (s *selection) isCredit(i int) bool {
	b := &s.Blocks[i]
	if b.Words < 2 || b.Words > 10 || s.Within(i).Has(blocks.InTable|blocks.InHeading|blocks.InList) || s.probabilities[i] < ruledOut {
		return false
	}
	name := label(s.Text(i))
	return lexicon.CreditLabels[name] || strings.HasPrefix(name, "©")
}
