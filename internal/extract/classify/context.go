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
	// toBest and toTitle are, for each element, its innermost ancestor that also holds the best container, or the title.
	toBest, toTitle []int32
	// paths and texts total the blocks on one tag path, and with one text.
	paths, texts groups
	// heading is the last heading before each block, lastProse and nextProse the nearest prose; -1 or the end if there is none.
	heading, lastProse, nextProse []int32
}

// groups gives each block the totals of those that share a key with it.
type groups struct {
	of     []int32
	totals []group
}

type group struct {
	first                                      int32
	blocks, words, linkWords, prose, wordScore float32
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
			if s.names[p.Blocks[i].Owner].Total() < hopeless && p.Blocks[i].Words < 10 {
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
	s.toBest, s.toTitle = s.sharedAncestors(p.best), s.sharedAncestors(0)
	if p.Title >= 0 {
		s.toTitle = s.sharedAncestors(p.Blocks[p.Title].Box)
	}
	s.paths = s.groupBy(func(b *blocks.Block) uint32 { return p.places[b.Box].path })
	s.texts = s.groupBy(func(b *blocks.Block) uint32 { return b.Hash })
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
func (s *scored) sharedAncestors(target int32) []int32 {
	shared := make([]int32, len(s.Elements))
	for e := target; e > 0; e = s.Elements[e].Parent {
		shared[e] = e
	}
	for i, e := range s.Elements {
		if shared[i] == 0 {
			shared[i] = shared[e.Parent]
		}
	}
	return shared
}

func (s *scored) groupBy(key func(*blocks.Block) uint32) groups {
	g := groups{of: make([]int32, len(s.Blocks)), totals: make([]group, 0, min(len(s.Blocks), 512))}
	index := make(map[uint32]int32, cap(g.totals))
	for i := range s.Blocks {
		b := &s.Blocks[i]
		at, seen := index[key(b)]
		if !seen {
			at = int32(len(g.totals))
			index[key(b)], g.totals = at, append(g.totals, group{first: int32(i)})
		}
		total := &g.totals[at]
		total.blocks, total.words, total.linkWords = total.blocks+1, total.words+b.Words, total.linkWords+b.LinkWords
		total.wordScore += s.words[i]
		if g.of[i] = at; isProse(b) {
			total.prose += b.Words
		}
	}
	return g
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
