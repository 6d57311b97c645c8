package classify

import (
	"iter"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
)

// scored is a page with its linear scores, and with the sums that make each feature a constant-time look-up.
type scored struct {
	*Page
	names []NameScore
	words []float32
	// lowest and highest are the extremes of Own on the path to each element.
	lowest, highest []float32
	// nameSums and wordSums weigh the blocks before i by their words; likely counts the words that both scores expect to be content.
	nameSums, wordSums, likely []float32
	bestName, meanName         float32
	// toBest and toTitle are, for each element, its innermost ancestor that also holds the best container, the title or the lead.
	toBest, toTitle, toLead []int32
	// pathScores sums the word scores of the blocks on each tag path.
	pathScores []float32
	// heading is the last heading before each block, lastProse and nextProse the nearest prose; -1 or the end if there is none.
	heading, lastProse, nextProse []int32
}

// groups gives each block the totals of those that share a key with it.
type groups struct {
	of     []int32
	totals []group
}

type group struct {
	first                           int32
	blocks, words, linkWords, prose float32
}

func (g *groups) at(i int) *group { return &g.totals[g.of[i]] }

// hopeless is the name score below which a short block is not worth the trees' time. That is most of a page's menus.
const hopeless = -4

// Rows yields the features of each block that may be content. The row is overwritten at each step.
func (p *Page) Rows(l *Linear) iter.Seq2[int, *Row] {
	return func(yield func(int, *Row) bool) {
		s := newScored(p, l)
		var f features
		s.pageFeatures(&f)
		shared := f.count
		for i := range p.Blocks {
			if s.names[p.Blocks[i].Owner].Total() < hopeless && p.Blocks[i].Words < 10 && !p.IsFact(i) {
				continue
			}
			f.count = shared
			s.blockFeatures(&f, i)
			if !yield(i, &f.row) {
				return
			}
		}
	}
}

func newScored(p *Page, l *Linear) *scored {
	s := &scored{Page: p, names: l.ScoreNames(p), words: l.ScoreWords(p)}
	s.lowest, s.highest = make([]float32, len(p.Elements)), make([]float32, len(p.Elements))
	for i, e := range p.Elements {
		s.lowest[i], s.highest[i] = min(s.lowest[e.Parent], s.names[i].Own), max(s.highest[e.Parent], s.names[i].Own)
	}
	s.sumScores()
	s.toBest = p.sharedAncestors(p.best)
	s.toTitle, s.toLead = p.sharedWithBlock(p.Title), p.sharedWithBlock(p.Lead)
	s.pathScores = make([]float32, len(p.paths.totals))
	for i, score := range s.words {
		s.pathScores[p.paths.of[i]] += score
	}
	s.findNeighbours()
	return s
}

func (s *scored) sumScores() {
	n := len(s.Blocks)
	s.nameSums, s.wordSums, s.likely = make([]float32, n+1), make([]float32, n+1), make([]float32, n+1)
	s.bestName = -10
	for i := range s.Blocks {
		b := &s.Blocks[i]
		name := s.names[b.Owner].Total()
		s.nameSums[i+1] = s.nameSums[i] + float32(name*b.Words)
		s.wordSums[i+1] = s.wordSums[i] + float32(s.words[i]*b.Words)
		s.likely[i+1] = s.likely[i] + float32(Sigmoid(name)*(b.Words-b.LinkWords))
		if b.Words >= 10 {
			s.bestName = max(s.bestName, name)
		}
	}
	s.meanName = share(s.nameSums[n], s.sums[n].words)
}

// sharedAncestors returns the common ancestor of each element with target.
func (p *Page) sharedAncestors(target int32) []int32 {
	shared := make([]int32, len(p.Elements))
	for e := target; e > 0; e = p.Elements[e].Parent {
		shared[e] = e
	}
	for i, e := range p.Elements {
		if shared[i] == 0 {
			shared[i] = shared[e.Parent]
		}
	}
	return shared
}

func (p *Page) groupBy(key func(*blocks.Block) uint32) groups {
	g := groups{of: make([]int32, len(p.Blocks)), totals: make([]group, 0, min(len(p.Blocks), 512))}
	index := make(map[uint32]int32, cap(g.totals))
	for i := range p.Blocks {
		b := &p.Blocks[i]
		at, seen := index[key(b)]
		if !seen {
			at = int32(len(g.totals))
			index[key(b)], g.totals = at, append(g.totals, group{first: int32(i)})
		}
		total := &g.totals[at]
		total.blocks, total.words, total.linkWords = total.blocks+1, total.words+b.Words, total.linkWords+b.LinkWords
		if g.of[i] = at; isProse(b) {
			total.prose += b.Words
		}
	}
	return g
}

// sharedWithBlock is sharedAncestors for block i, or for the whole page if i is negative.
func (p *Page) sharedWithBlock(i int) []int32 {
	if i < 0 {
		return p.sharedAncestors(0)
	}
	return p.sharedAncestors(p.Blocks[i].Box)
}

func (s *scored) findNeighbours() {
	n := len(s.Blocks)
	s.heading, s.lastProse, s.nextProse = make([]int32, n), make([]int32, n), make([]int32, n)
	heading, last, next := int32(-1), int32(-1), int32(n)
	for i := range n {
		s.heading[i], s.lastProse[i], s.nextProse[n-1-i] = heading, last, next
		if s.Within(i).Has(blocks.InHeading) {
			heading = int32(i)
		}
		if isProse(&s.Blocks[i]) {
			last = int32(i)
		}
		if isProse(&s.Blocks[n-1-i]) {
			next = int32(n - 1 - i)
		}
	}
}

func share(part, whole float32) float32 { return part / max(whole, 1) }
