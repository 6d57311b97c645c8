package classify

import "math"

// Linear scores blocks by the names round them and by their first words. Its scores are features of the trees.
type Linear struct {
	// Names holds two weights for each token: one that fades down the tree, and one that does not.
	Names [Buckets]struct{ Near, Far float32 }
	Words [Buckets]float32
}

// NameScore is the log-odds that the text in an element is main content.
type NameScore struct {
	// Own is the part that the element itself adds.
	Own, Near, Far float32
}

// Total returns the whole score.
func (s NameScore) Total() float32 { return s.Near + s.Far }

// Scale keeps a long bag, such as a list of utility classes, from outweighing a short one.
func Scale(bag []uint16) float32 { return float32(1 / math.Sqrt(float64(max(len(bag), 1)))) }

// ScoreNames returns the score of each element.
func (l *Linear) ScoreNames(p *Page) []NameScore {
	scores := make([]NameScore, len(p.Elements))
	for i := range scores {
		var near, far float32
		bag := p.Names.At(i)
		for _, token := range bag {
			w := &l.Names[token%Buckets]
			near, far = near+w.Near, far+w.Far
		}
		// The conversions forbid fused arithmetic, so that every processor gives the same Markdown.
		near, far = float32(near*Scale(bag)), float32(far*Scale(bag))
		parent := scores[p.Elements[i].Parent]
		scores[i] = NameScore{Own: near + far, Near: near + float32(Decay*parent.Near), Far: far + parent.Far}
	}
	return scores
}

// ScoreWords returns the score of each block.
func (l *Linear) ScoreWords(p *Page) []float32 {
	scores := make([]float32, len(p.Blocks))
	for i := range scores {
		bag := p.Words.At(i)
		for _, token := range bag {
			scores[i] += l.Words[token%Buckets]
		}
		scores[i] *= Scale(bag)
	}
	return scores
}
