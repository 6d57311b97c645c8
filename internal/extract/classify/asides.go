package classify

import (
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
)

// leastArticle is the prose, in words, that makes an article of what stands outside the comments.
// Under leastBody it may be only the introduction to a list.
const leastArticle, leastBody = 50, 120

// IsArticle reports whether the page is one piece of prose, as against a discussion, a shop or a list.
func (p *Page) IsArticle() bool {
	best, article := p.total(p.Elements[p.best].Blocks), p.places[p.best].article
	// The title and the best container may share an article element that holds no comments.
	hasOwn := article != 0 && p.Title >= 0 && p.places[p.Blocks[p.Title].Box].article == article && p.total(p.Elements[article].Blocks).commentProse == 0
	return !p.Discussion && (p.Article || p.Blog && !p.Product || hasOwn) && best.prose-best.commentProse >= leastArticle
}

// markForeign rules out consent banners, and the comments, teasers and offers round an article. They read like prose, and the model has seen few.
func (s *selection) markForeign() {
	s.foreign = make([]bool, len(s.Blocks))
	for i := range s.foreign {
		if s.isForeign(i) || s.article && s.isAside(i) {
			s.foreign[i], s.probabilities[i] = true, 0
		}
	}
}

func (s *selection) isAside(i int) bool {
	best, here, all := &s.places[s.best], &s.places[s.Blocks[i].Box], &s.sums[len(s.Blocks)]
	roles, probability, body := here.roles&^best.roles, s.probabilities[i], s.Elements[s.best].Blocks
	switch {
	case s.Within(i).Has(blocks.InCode): // highlighters and examples use all these names
		return false
	case roles&comments != 0, s.pointsElsewhere(i), s.isCredit(i):
		return true
	case best.prose < 0.15*(all.prose-all.commentProse): // where no one container holds the prose, the teasers are the page
		return false
	case roles&teasers != 0 && int32(i) >= body.Start && (probability < certain || s.Blocks[i].Last == blocks.Ellipsis), roles&promotion != 0 && probability < certain:
		return true
	default:
		return int32(i) >= body.End && probability < likely && best.prose > leastBody && s.isTeaser(here)
	}
}

// isTeaser reports whether a place is in one of a row of short cards that link.
func (s *selection) isTeaser(here *place) bool {
	card := s.total(s.Elements[here.card].Blocks)
	return here.card != 0 && here.card != s.places[s.best].card && card.words < 100 && card.linkWords >= 4
}

// The labels, in lower case, with which news sites lead to another story and credit a picture.
var (
	teaserLabels = labelSet(`read more|read also|also read|read next|read|related|related article|related story|related post|more|don't miss|don’t miss|
		recommended|watch|lire aussi|à lire aussi|a lire aussi|à lire également|a lire également|lire également|à lire|à voir aussi|sur le même sujet|
		lesen sie auch|lesen sie dazu|lesen sie hier|lies auch|auch interessant|auch lesen|mehr zum thema|mehr dazu|passend dazu|lesetipp|
		lee también|lea también|leer más|lee más|te puede interesar|le puede interesar|también te puede interesar|leia também|leia mais|veja também|
		leggi anche|potrebbe interessarti|lees ook|lees meer|czytaj także|czytaj też|czytaj również|czytaj więcej|zobacz także|zobacz też|
		läs också|läs mer|les også|læs også|lue myös|čtěte také|citește și|baca juga|ayrıca okuyun|читайте также|читайте також|相关阅读|延伸阅读|関連記事|관련기사`)
	creditLabels = labelSet(`photo|photos|photograph|photo credit|image credit|image source|credit|foto|fotos|bild|bildquelle|bildrechte|fotocredit|
		crédit|crédits|crédit photo|crédito|créditos|imagen|imagem|beeld|fot|zdjęcie|kuva|фото|图片来源|写真`)
)

func labelSet(labels string) map[string]bool {
	set := make(map[string]bool)
	for label := range strings.SplitSeq(labels, "|") {
		set[strings.TrimSpace(label)] = true
	}
	return set
}

// label returns, in lower case, the words that stand before the first colon or the like in a block.
func (s *selection) label(i int) string {
	text := strings.TrimLeft(s.Text(i), "[(>»►▶→+ ")
	if end := strings.IndexAny(text, ":：|»>–—."); end > 0 {
		text = text[:end]
	}
	return strings.ToLower(strings.TrimSpace(text))
}

// pointsElsewhere recognises a line such as "Read more: " and a link.
func (s *selection) pointsElsewhere(i int) bool {
	b := &s.Blocks[i]
	return b.Words <= 30 && b.LinkWords >= 4 && b.Words-b.LinkWords <= 5 && teaserLabels[s.label(i)]
}

// isCredit recognises a line such as "Photo: " or "©" and a name.
func (s *selection) isCredit(i int) bool {
	if b := &s.Blocks[i]; b.Words < 2 || b.Words > 10 || s.Within(i).Has(blocks.InTable|blocks.InHeading|blocks.InList) || s.probabilities[i] < unlikely {
		return false
	}
	label := s.label(i)
	return creditLabels[label] || strings.HasPrefix(label, "©")
}
