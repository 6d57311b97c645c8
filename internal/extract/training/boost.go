package training

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fetchmill/fetchmill/internal/extract/classify"
)

const (
	learningRate = 0.13
	// smoothing shrinks small leaves, and leastMass forbids smaller ones. A page weighs about 50.
	smoothing, leastMass = 60, 25
	// featureShare is the share of features that one tree may ask about, and rowShare about the share of rows that it sees.
	featureShare, rowShare = 0.4, 0.6
)

// moments are the first and second derivatives of the loss, summed over rows.
type moments struct{ gradient, hessian float32 }

func (m moments) plus(o moments) moments {
	return moments{m.gradient + o.gradient, m.hessian + o.hessian}
}
func (m moments) minus(o moments) moments {
	return moments{m.gradient - o.gradient, m.hessian - o.hessian}
}
func (m moments) gain() float32 { return m.gradient * m.gradient / (m.hessian + smoothing) }

type sample struct {
	row []uint8
	moments
}

// grower builds one tree.
type grower struct {
	tree     *classify.Tree
	edges    [][]float32
	features []int
	// bin is each node's threshold as a bin.
	bin [1 << classify.Depth]uint8
}

// boost fits the trees by gradient boosting on the logistic loss.
func boost(d *dataset, trees []classify.Tree, random *rand.Rand) {
	binned, edges := d.bin()
	scores, all := slices.Clone(d.starts), make([]moments, len(d.labels))
	var samples []sample
	for t := range trees {
		var total float64
		for i, score := range scores {
			p := classify.Sigmoid(score)
			all[i] = moments{d.weights[i] * (p - d.labels[i]), d.weights[i] * p * (1 - p)}
			total += float64(all[i].size())
		}
		// Rows are drawn in proportion to what they have to teach, and weighed up to make good the rest.
		samples = samples[:0]
		scale := float32(max(rowShare*float64(len(all)), 20_000) / total)
		for i, m := range all {
			if chance := min(m.size()*scale, 1); random.Float32() < chance {
				samples = append(samples, sample{binned[i*d.width:][:d.width], moments{m.gradient / chance, m.hessian / chance}})
			}
		}
		g := grower{tree: &trees[t], edges: edges, features: random.Perm(d.width)[:int(featureShare*float64(d.width))]}
		g.grow(1, samples, g.histogram(samples))
		for i := range scores {
			scores[i] += g.predict(binned[i*d.width:][:d.width])
		}
	}
}

func (m moments) size() float32 { return max(m.gradient, -m.gradient) + m.hessian }

type histogram [][bins]moments

func (g *grower) histogram(samples []sample) histogram {
	h := make(histogram, len(g.features))
	for _, s := range samples {
		for i, f := range g.features {
			m := &h[i][s.row[f]%bins]
			*m = m.plus(s.moments)
		}
	}
	return h
}

func (g *grower) grow(node int, samples []sample, h histogram) {
	var total moments
	for _, s := range samples {
		total = total.plus(s.moments)
	}
	if leaf := node - 1<<classify.Depth; leaf >= 0 {
		g.tree.Leaf[leaf] = -learningRate * total.gradient / (total.hessian + smoothing)
		return
	}
	feature, bin := g.bestSplit(h, total)
	g.tree.Feature[node], g.bin[node], g.tree.Threshold[node] = uint8(feature), uint8(bin), math.MaxFloat32
	if bin < len(g.edges[feature]) {
		g.tree.Threshold[node] = g.edges[feature][bin]
	}
	low := 0
	for i, s := range samples {
		if int(s.row[feature]) <= bin {
			samples[i], samples[low] = samples[low], s
			low++
		}
	}
	// Only the smaller side is counted; the other is the difference.
	sides, histograms, smaller := [2][]sample{samples[:low], samples[low:]}, [2]histogram{h, h}, 0
	if 2*low > len(samples) {
		smaller = 1
	}
	if 2*node < 1<<classify.Depth {
		histograms[smaller] = g.histogram(sides[smaller])
		for i := range h {
			for b := range bins {
				h[i][b] = h[i][b].minus(histograms[smaller][i][b])
			}
		}
	}
	g.grow(2*node, sides[0], histograms[0])
	g.grow(2*node+1, sides[1], histograms[1])
}

// bestSplit returns a feature and the last bin of its lower side. If no split gains, every bin is on that side.
func (g *grower) bestSplit(h histogram, total moments) (feature, bin int) {
	bin, best := bins, total.gain()
	for i, f := range g.features {
		var low moments
		for b := range g.edges[f] {
			low = low.plus(h[i][b])
			high := total.minus(low)
			if gain := low.gain() + high.gain(); gain > best && low.hessian >= leastMass && high.hessian >= leastMass {
				feature, bin, best = f, b, gain
			}
		}
	}
	return feature, bin
}

func (g *grower) predict(row []uint8) float32 {
	node := 1
	for range classify.Depth {
		above := 0
		if row[g.tree.Feature[node]] > g.bin[node] {
			above = 1
		}
		node = 2*node + above
	}
	return g.tree.Leaf[node-1<<classify.Depth]
}
