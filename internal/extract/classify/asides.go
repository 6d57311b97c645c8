package classify

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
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

// dropAsides drops the comments, teasers and offers round an article. They read like prose, and the model has seen few.
func (m *mender) dropAsides() {
	// Where no one container holds the prose, the teasers are the page.
	isList := m.places[m.best].prose < 0.15*(m.sums[len(m.Blocks)].prose-m.sums[len(m.Blocks)].commentProse)
	body := m.Elements[m.best].Blocks
	for i := range m.Blocks {
		if !m.keep[i] {
			continue
		}
		here := &m.places[m.Blocks[i].Box]
		roles, probability := here.roles&^m.places[m.best].roles, m.probabilities[i]
		switch {
		case roles&comments != 0 && !m.Within(i).Has(blocks.InCode), m.pointsElsewhere(i):
			m.keep[i] = false
		case m.Within(i).Has(blocks.InCode), isList: // highlighters and examples use all these names
		case roles&teasers != 0 && int32(i) >= body.Start && (probability < certain || m.Blocks[i].Last == blocks.Ellipsis), roles&promotion != 0 && probability < certain:
			m.keep[i] = false
		case int32(i) >= body.End && probability < likely && m.places[m.best].prose > leastBody && m.isTeaser(here):
			m.keep[i] = false
		}
	}
}

// keepLead keeps the summary that stands between an article's title and its body.
func (m *mender) keepLead() {
	if m.Title < 0 {
		return
	}
	for i := m.Title + 1; i < min(m.Title+4, len(m.Blocks)); i++ {
		if b := &m.Blocks[i]; isProse(b) && b.EndsSentence() && !m.Within(i).Has(outside|blocks.InFigure) && m.places[b.Owner].roles&(byline|promotion) == 0 {
			m.keep[i] = m.keep[i] || m.probabilities[i] > possible
			return
		}
	}
}

// isTeaser reports whether a place is in one of a row of short cards that link.
func (m *mender) isTeaser(here *place) bool {
	card := m.total(m.Elements[here.card].Blocks)
	return here.card != 0 && here.card != m.places[m.best].card && card.words < 100 && card.linkWords >= 4
}

// dropVariants drops an element that repeats the one before it under another class: a copy for another size of screen.
func (m *mender) dropVariants() {
	// ending[i] is the outermost element that ends before block i.
	ending := make([]int32, len(m.Blocks)+1)
	for i, e := range m.Elements {
		if e.Blocks.Len() == 0 || e.Within.Has(blocks.InTable|blocks.InCode) {
			continue
		}
		before := m.Elements[ending[e.Blocks.Start]]
		if ending[e.Blocks.End] == 0 {
			ending[e.Blocks.End] = int32(i)
		}
		if e.Node.DataAtom == atom.Div && before.Parent == e.Parent && m.keptIn(before.Blocks) >= 5 &&
			slices.EqualFunc(m.Blocks[before.Blocks.Start:before.Blocks.End], m.Blocks[e.Blocks.Start:e.Blocks.End], sameText) &&
			dom.Attr(before.Node, "class") != dom.Attr(e.Node, "class") {
			clear(m.keep[e.Blocks.Start:e.Blocks.End])
		}
	}
}

func sameText(a, b blocks.Block) bool { return a.Hash == b.Hash }

// pointsElsewhere recognises a line such as "Read more: " and a link.
func (m *mender) pointsElsewhere(i int) bool {
	b := &m.Blocks[i]
	if b.Words > 30 || b.LinkWords < 4 || b.Words-b.LinkWords > 3 {
		return false
	}
	label, _, _ := strings.Cut(strings.ReplaceAll(m.Text(i), "|", ":"), ":")
	switch strings.ToLower(strings.Trim(label, "[( ")) {
	case "read more", "read also", "also read", "read next", "read", "related", "related article", "related story", "related post",
		"more", "don't miss", "don’t miss", "recommended", "watch", "lire aussi", "à lire aussi", "lesen sie auch", "lee también", "leia também",
		"lesen sie hier", "auch interessant", "mehr zum thema", "lea también", "le puede interesar", "te puede interesar", "leggi anche",
		"czytaj też", "czytaj także", "lees ook", "baca juga", "читайте также", "must read":
		return true
	default:
		return false
	}
}

// keepFootnotes keeps the notes that kept text refers to.
func (m *mender) keepFootnotes() {
	var wanted map[string]bool
	for _, e := range m.Elements {
		if e.Node.DataAtom == atom.A && e.Blocks.Len() == 1 && m.keep[e.Blocks.Start] && m.Blocks[e.Blocks.Start].Words > 2 {
			if id, isLocal := strings.CutPrefix(dom.Attr(e.Node, "href"), "#"); isLocal && id != "" && isNoteMark(dom.Text(e.Node)) {
				if wanted == nil {
					wanted = make(map[string]bool)
				}
				wanted[id] = true
			}
		}
		if wanted != nil && e.Blocks.Len() <= 8 && wanted[dom.Attr(e.Node, "id")] {
			for i := e.Blocks.Start; i < e.Blocks.End; i++ {
				m.keep[i] = true
			}
		}
	}
}

func isNoteMark(text string) bool {
	return text != "" && (strings.Trim(text, "0123456789*†‡") == "" || text[0] == '[' && len(text) < 12)
}
