package classify

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// leastArticle is the prose, in words, that makes an article of what stands outside the comments.
const leastArticle = 50

// dropAsides drops the comments, teasers and offers round an article. They read like prose, and the model has seen few.
func (m *mender) dropAsides() {
	best := m.total(m.Elements[m.best].Blocks)
	if m.Discussion || !m.Article && !m.hasOwnArticle() || best.prose-best.commentProse < leastArticle {
		return
	}
	for i := range m.Blocks {
		if !m.keep[i] {
			continue
		}
		roles, probability := m.places[m.Blocks[i].Box].roles&^m.places[m.best].roles, m.probabilities[i]
		switch {
		case m.Within(i).Has(blocks.InCode) && roles&comments == 0: // highlighters and examples use all these names
		case roles&comments != 0 && probability < Knob[12], roles&teasers != 0 && probability < Knob[13], roles&promotion != 0 && probability < Knob[14], Knob[15] > 0 && m.pointsElsewhere(i):
			m.keep[i] = false
		}
	}
}

// hasOwnArticle reports whether the title and the best container share an article element that holds no comments.
func (m *mender) hasOwnArticle() bool {
	article := m.places[m.best].article
	return Knob[17] == 0 && article != 0 && m.Title >= 0 && m.places[m.Blocks[m.Title].Box].article == article && m.total(m.Elements[article].Blocks).commentProse == 0
}

// pointsElsewhere recognises a line such as "Read more: " and a link.
func (m *mender) pointsElsewhere(i int) bool {
	b := &m.Blocks[i]
	if b.Words > 30 || b.LinkWords < 4 || b.Words-b.LinkWords > 3 {
		return false
	}
	label, _, _ := strings.Cut(strings.ReplaceAll(m.Text(i), "|", ":"), ":")
	switch strings.ToLower(strings.TrimSpace(label)) {
	case "read more", "read also", "also read", "read next", "read", "related", "related article", "related story", "related post",
		"more", "don't miss", "don’t miss", "recommended", "watch", "lire aussi", "à lire aussi", "lesen sie auch", "lee también", "leia também":
		return true
	default:
		return false
	}
}

// keepFootnotes keeps the notes that kept text refers to.
func (m *mender) keepFootnotes() {
	if Knob[16] == 0 {
		return
	}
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
