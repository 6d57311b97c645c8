package training

import (
	"math"
	"math/rand/v2"

	"github.com/fetchmill/fetchmill/internal/extract/classify"
)

const (
	epochs = 4
	// nearRate, farRate and wordRate are the step sizes. damping slows the first steps of a rare token.
	nearRate, farRate, wordRate, damping = 0.25, 0.12, 0.3, 4
	// precision is the grain to which weights are rounded, so that the model compresses.
	precision = 128
)

// fitLinear fits both logistic models by AdaGrad, a page at a step.
func fitLinear(examples []Example, random *rand.Rand) *classify.Linear {
	l := new(classify.Linear)
	near, far, words := newDescent(nearRate), newDescent(farRate), newDescent(wordRate)
	for range epochs {
		for _, i := range random.Perm(len(examples)) {
			e := examples[i]
			nameGradients(e, l, near, far)
			for b, score := range l.ScoreWords(e.Page) {
				words.add(e.Page.Words.At(b), e.weights[b]*(classify.Sigmoid(score)-e.Labels[b]))
			}
			near.step(func(token uint16) *float32 { return &l.Names[token].Near })
			far.step(func(token uint16) *float32 { return &l.Names[token].Far })
			words.step(func(token uint16) *float32 { return &l.Words[token] })
		}
	}
	round := func(w *float32) { *w = float32(math.Round(float64(*w)*precision))/precision + 0 }
	for token := range classify.Buckets {
		round(&l.Names[token].Near)
		round(&l.Names[token].Far)
		round(&l.Words[token])
	}
	return l
}

// nameGradients passes each block's error up the tree, as its score came down.
func nameGradients(e Example, l *classify.Linear, near, far *descent) {
	scores := l.ScoreNames(e.Page)
	errors := make([]classify.NameScore, len(scores))
	for b := range e.Page.Blocks {
		owner := e.Page.Blocks[b].Owner
		miss := e.weights[b] * (classify.Sigmoid(scores[owner].Total()) - e.Labels[b])
		errors[owner].Near += miss
		errors[owner].Far += miss
	}
	for i := len(errors) - 1; i >= 0; i-- {
		near.add(e.Page.Names.At(i), errors[i].Near)
		far.add(e.Page.Names.At(i), errors[i].Far)
		parent := &errors[e.Page.Elements[i].Parent]
		parent.Near += classify.Decay * errors[i].Near
		parent.Far += errors[i].Far
	}
}

// descent gathers one page's gradient for a table of weights.
type descent struct {
	rate              float32
	gradient, squares [classify.Buckets]float32
	touched           []uint16
}

func newDescent(rate float32) *descent { return &descent{rate: rate} }

func (d *descent) add(bag []uint16, gradient float32) {
	if gradient == 0 {
		return
	}
	gradient *= classify.Scale(bag)
	for _, token := range bag {
		if d.gradient[token] == 0 {
			d.touched = append(d.touched, token)
		}
		d.gradient[token] += gradient
	}
}

func (d *descent) step(weight func(token uint16) *float32) {
	for _, token := range d.touched {
		g := d.gradient[token]
		d.squares[token] += g * g
		*weight(token) -= d.rate * g / float32(math.Sqrt(float64(d.squares[token]+damping)))
		d.gradient[token] = 0
	}
	d.touched = d.touched[:0]
}
