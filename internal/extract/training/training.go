// Package training fits the block classifier. The same examples and seed give the same model.
package training

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/extract/classify"
	"github.com/fetchmill/fetchmill/internal/extract/wcxb"
)

// wordlessShare is the share of pages whose word scores the trees do not see, so that they also learn to judge other languages.
const wordlessShare = 0.2

// Example is a page with the share of each block that is main content.
type Example struct {
	Page   *classify.Page
	Labels []float32
	// Fold is equal for pages of one site.
	Fold int
	// weights make each page count about the same, and each block as its words.
	weights []float32
}

// LabelAll aligns the blocks of each page with its labelled content.
func LabelAll(pages []*wcxb.Page) ([]Example, error) {
	examples := make([]Example, len(pages))
	for i, page := range pages {
		var err error
		if examples[i], err = label(page); err != nil {
			return nil, err
		}
	}
	return examples, nil
}

func label(page *wcxb.Page) (Example, error) {
	doc, err := extract.Parse(page.HTML, page.URL)
	if err != nil {
		return Example{}, fmt.Errorf("page %s: %w", page.ID, err)
	}
	e := Example{Page: doc.Measured(), Labels: wcxb.Labels(doc.Blocks(), page.Content), Fold: page.Fold()}
	var wanted float32
	for i, b := range e.Page.Blocks {
		wanted += b.Words * e.Labels[i]
	}
	// Content that is not in the HTML says nothing of the blocks that are.
	found := min(1, 1.25*wanted/float32(max(len(wcxb.Words(page.Content)), 1)))
	for _, b := range e.Page.Blocks {
		e.weights = append(e.weights, found*found*min(b.Words+1, 150)/float32(math.Pow(float64(wanted+150)/1000, 0.8))/20)
	}
	doubtCutOff(e)
	return e, nil
}

// doubtCutOff lightens a long unwanted tail of paragraphs after wanted ones in the same element.
// The labels of long pages often stop early, and a model that learnt from them would too.
func doubtCutOff(e Example) {
	type paragraphs struct {
		wanted    int
		tail      []int
		tailWords float32
	}
	byParent := make([]paragraphs, len(e.Page.Elements))
	for i, b := range e.Page.Blocks {
		p := &byParent[e.Page.Elements[b.Box].Parent]
		if e.Labels[i] < 0.5 {
			p.tail, p.tailWords = append(p.tail, i), p.tailWords+b.Words-b.LinkWords
		} else if p.tail, p.tailWords = nil, 0; b.Words >= 15 {
			p.wanted++
		}
	}
	for _, p := range byParent {
		if p.wanted >= 3 && p.tailWords > 300 {
			for _, i := range p.tail {
				e.weights[i] /= 8
			}
		}
	}
}

// Train fits a model. The trees see linear scores that were fitted without the page's own fold,
// since those are the scores that a new site gets.
func Train(examples []Example, seed uint64) *classify.Model {
	random := rand.New(rand.NewPCG(seed, 0))
	model := &classify.Model{Signature: classify.Signature(), Linear: *fitLinear(examples, random)}
	data := dataset{width: len(classify.FeatureNames())}
	for fold := range wcxb.Folds {
		others := Without(examples, fold)
		if len(others) == len(examples) {
			continue
		}
		linear := fitLinear(others, random)
		wordless := &classify.Linear{Names: linear.Names}
		for _, e := range examples {
			switch {
			case e.Fold != fold:
			case random.Float64() < wordlessShare:
				data.add(e, wordless)
			default:
				data.add(e, linear)
			}
		}
	}
	boost(&data, model.Trees[:], random)
	return model
}

// Without returns the examples of the other folds.
func Without(examples []Example, fold int) []Example {
	return slices.DeleteFunc(slices.Clone(examples), func(e Example) bool { return e.Fold == fold })
}
