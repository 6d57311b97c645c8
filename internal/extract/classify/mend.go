package classify

import (
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// outside are the landmarks whose text no rule brings back.
const outside = blocks.InNav | blocks.InDialog | blocks.InButton

// The probabilities at which the rules take the model's word.
const (
	ruledOut = 0.03
	unlikely = 0.1
	possible = 0.15
	likely   = 0.7
	certain  = 0.9
)

// Mend changes a choice made block by block into one that reads as a whole. A word score hardly
// sees a missing cell, heading or command, but a reader does.
func (p *Page) Mend(keep []bool, probabilities []float32) {
	m := mender{Page: p, keep: keep, probabilities: probabilities, kept: make([]float32, len(keep)+1), article: p.IsArticle()}
	m.count()
	m.fillGaps()
	m.keepCode()
	m.keepPeerHeadings()
	if m.article {
		m.dropAsides()
		m.keepLead()
	}
	m.count()
	m.completeStructures()
	m.keepFootnotes()
	m.followHeadings()
	m.dropVariants()
	if p.Title >= 0 {
		m.keepTitleOnce()
	}
}

type mender struct {
	*Page
	keep          []bool
	probabilities []float32
	// kept[i] is the kept words before block i, as of the last count.
	kept    []float32
	article bool
}

func (m *mender) count() {
	for i, kept := range m.keep {
		m.kept[i+1] = m.kept[i] + flag(kept)*m.Blocks[i].Words
	}
}

func (m *mender) keptIn(r blocks.Range) float32 { return m.kept[r.End] - m.kept[r.Start] }

func (m *mender) keptShare(r blocks.Range) float32 { return share(m.keptIn(r), m.total(r).words) }

// fillGaps keeps the plain text and call-outs that stand between kept blocks of one container, and captions but for an article's.
func (m *mender) fillGaps() {
	for i := range m.Blocks {
		b := &m.Blocks[i]
		if !m.keep[i] && m.Box(i).DataAtom == atom.Figcaption && !m.article {
			m.keep[i] = i > 0 && i+1 < len(m.keep) && m.keep[i-1] && m.keep[i+1]
		}
		if m.keep[i] || m.probabilities[i] < unlikely || m.Within(i).Has(outside|blocks.InFigure|blocks.InForm) {
			continue
		}
		// unit is the outermost element round the block that has nothing kept.
		unit := b.Box
		for unit > 0 && m.keptIn(m.Elements[m.Elements[unit].Parent].Blocks) == 0 {
			unit = m.Elements[unit].Parent
		}
		parent := m.Elements[unit].Parent
		r, own := m.Elements[parent].Blocks, m.total(m.Elements[unit].Blocks)
		between := m.kept[i] > m.kept[r.Start] && m.kept[r.End] > m.kept[i]
		named := m.places[b.Owner].roles&^m.places[parent].roles&^(body|callOut) != 0
		if between && !named && m.keptShare(r) > 0.4 && 2*own.linkWords <= own.words && m.isText(unit) {
			m.keep[i] = true
		}
	}
}

// isText reports whether an element is of a kind that authors write, as against one that a template inserts.
func (m *mender) isText(e int32) bool {
	switch n := m.Elements[e].Node; n.DataAtom {
	case atom.P, atom.Ul, atom.Ol, atom.Dl, atom.Dt, atom.Dd, atom.Li, atom.Blockquote, atom.Table, atom.Details, atom.Summary:
		return true
	default:
		return m.places[e].roles&callOut != 0
	}
}

// keepCode keeps each listing that stands among kept text.
func (m *mender) keepCode() {
	for i := range m.Blocks {
		if m.keep[i] || !m.Within(i).Has(blocks.InCode) || m.Within(i).Has(outside) {
			continue
		}
		e := m.Blocks[i].Box
		for e > 0 && m.keptIn(m.Elements[e].Blocks) == 0 {
			e = m.Elements[e].Parent
		}
		near := blocks.Range{Start: int32(max(i-4, 0)), End: int32(min(i+3, len(m.Blocks)))}
		m.keep[i] = m.places[m.Blocks[i].Box].roles&^m.places[e].roles&comments == 0 &&
			(m.keptIn(near) > 0 || m.Elements[e].Blocks.Len() < m.all().Len()*3/4)
	}
}

// completeStructures keeps all of a table of data, or of a plain list, if a fair part of it is kept.
func (m *mender) completeStructures() {
	done := int32(0)
	for _, e := range m.Elements {
		if e.Blocks.Start < done || m.keptIn(e.Blocks) == 0 {
			continue
		}
		var whole bool
		switch e.Node.DataAtom {
		case atom.Table:
			whole = m.keptShare(e.Blocks) > 0.1 && !dom.IsLayoutTable(e.Node)
		case atom.Ul, atom.Ol, atom.Dl, atom.Blockquote, atom.Details:
			whole = m.keptShare(e.Blocks) > 0.5 && m.isPlain(e)
		default:
		}
		if whole {
			for i := e.Blocks.Start; i < e.Blocks.End; i++ {
				m.keep[i] = true
			}
			done = e.Blocks.End
		}
	}
}

// isPlain tells a list that an author wrote from one that lays out cards or posts.
func (m *mender) isPlain(list blocks.Element) bool {
	for i := list.Blocks.Start; i < list.Blocks.End; i++ {
		switch m.Box(int(i)).DataAtom {
		case atom.Li, atom.P, atom.Dt, atom.Dd, atom.Pre, atom.Summary, atom.Blockquote, atom.Td, atom.Th:
		default:
			return false
		}
	}
	return true
}

// keepPeerHeadings keeps a heading if a fair share of those on its tag path are kept.
// On a page that is no article, a row of headings names what it lists.
func (m *mender) keepPeerHeadings() {
	type tally struct{ kept, all float32 }
	peers := make(map[uint32]tally)
	for i := range m.Blocks {
		if path := m.places[m.Blocks[i].Box].path; m.Within(i).Has(blocks.InHeading) {
			peers[path] = tally{peers[path].kept + flag(m.keep[i]), peers[path].all + 1}
		}
	}
	for i := range m.Blocks {
		if !m.keep[i] && m.Within(i).Has(blocks.InHeading) && m.probabilities[i] > unlikely {
			t := peers[m.places[m.Blocks[i].Box].path]
			m.keep[i] = 7*t.kept >= t.all || !m.article && t.all >= 3 && m.probabilities[i] > possible
		}
	}
}

// followHeadings keeps a heading if the text that it heads is kept, and drops one that heads nothing.
func (m *mender) followHeadings() {
	// From the end, so that a heading over a subheading follows it. nextKept is the nearest kept block
	// after i, and ends[level] the next heading of that level or above.
	n := len(m.Blocks)
	nextKept, ends := n, [7]int{n, n, n, n, n, n, n}
	for i := n - 1; i >= 0; i-- {
		if level := m.headingLevel(i); level > 0 {
			switch heads := nextKept < ends[level]; {
			case m.keep[i]:
				m.keep[i] = nextKept < n && (heads || !m.article || m.probabilities[i] > 0.5) || m.kept[n] < 2*m.Blocks[i].Words+50 || m.Blocks[i].Words > 12
			case heads && nextKept-i <= 4 && m.probabilities[i] > ruledOut:
				m.keep[i] = !m.Within(i).Has(blocks.InNav|blocks.InDialog) && !m.pointsElsewhere(i)
			}
			for l := level; l < len(ends); l++ {
				ends[l] = i
			}
		}
		if m.keep[i] {
			nextKept = i
		}
	}
}

func (m *mender) keepTitleOnce() {
	for i := range m.Blocks {
		if m.Blocks[i].Hash == m.Blocks[m.Title].Hash && (i < m.Title || m.headingLevel(i) == 1 || m.kept[i]-m.kept[m.Title] < 20 && !m.Within(i).Has(blocks.InTable|blocks.InCode)) {
			m.keep[i] = false
		}
	}
	m.keep[m.Title] = true
}
