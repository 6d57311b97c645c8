// Package training fits the block classifier. The same examples and seed give the same model.
package training

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/classify"
	"github.com/fetchmill/fetchmill/internal/extract/wcxb"
)

const (
	// plainShare is the share of pages of which the trees also see a plain copy, and plainWeight is what that counts.
	plainShare, plainWeight = 0.6, 0.3
	// rareWeight is how much more a page counts if it is not from WCXB, whose pages are many and mostly English.
	rareWeight = 2
)

// Example is a page with the share of each block that is main content.
type Example struct {
	Page   *classify.Page
	Labels []float32
	// Fold is equal for pages of one site.
	Fold int
	// weights make each page count about the same, and each block as its words.
	weights []float32
	// plain is the same page as an older site in another language would have it, or nil.
	plain *Example
}

// LabelAll aligns the blocks of each page with its labelled content.
func LabelAll(pages []*wcxb.Page) ([]Example, error) {
	examples := make([]Example, len(pages))
	random := rand.New(rand.NewPCG(0, 0))
	for i, page := range pages {
		doc, err := extract.Parse(page.HTML, page.URL)
		if err != nil {
			return nil, fmt.Errorf("page %s: %w", page.ID, err)
		}
		labels := wcxb.Labels(doc.Blocks(), page.Content)
		// Content that is not in the HTML says nothing of the blocks that are.
		found := min(1, 1.25*wantedWords(doc.Blocks(), labels)/max(blocks.CountWords(page.Content), 1))
		weight := found * found
		if page.Set() != wcxb.Name {
			weight *= rareWeight
		}
		examples[i] = newExample(page, doc, labels, weight)
		if random.Float64() >= plainShare && page.Set() == wcxb.Name {
			continue
		}
		if doc, err = plainCopy(page, labels, random); err != nil {
			return nil, fmt.Errorf("page %s: %w", page.ID, err)
		}
		examples[i].plain = new(newExample(page, doc, wcxb.Labels(doc.Blocks(), page.Content), weight*plainWeight))
	}
	return examples, nil
}

func wantedWords(page *blocks.Page, labels []float32) (wanted float32) {
	for i, b := range page.Blocks {
		wanted += b.Words * labels[i]
	}
	return wanted
}

// newExample corrects the labels, which mostly leave out prices and the like, and weighs the blocks.
func newExample(page *wcxb.Page, doc *extract.Document, labels []float32, weight float32) Example {
	e := Example{Page: doc.Measured(), Labels: slices.Clone(labels), Fold: page.Fold()}
	for i := range e.Labels {
		if e.Page.IsFact(i) {
			e.Labels[i] = 1
		}
	}
	wanted := wantedWords(doc.Blocks(), e.Labels)
	for _, b := range e.Page.Blocks {
		e.weights = append(e.weights, weight*min(b.Words+1, 150)/float32(math.Pow(float64(wanted+150)/1000, 0.8))/20)
	}
	doubtCutOff(e)
	return e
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

// view is an example with linear scores that were fitted without its fold, since those are the scores that a new site gets.
type view struct {
	Example
	linear *classify.Linear
}

// Train fits a model. For the same reason, the second trees learn from first trees that have not seen the page's site.
func Train(examples []Example, seed uint64) *classify.Model {
	random := rand.New(rand.NewPCG(seed, 0))
	model := &classify.Model{Signature: classify.Signature(), Linear: *fitLinear(examples, random)}
	halves := viewsOf(examples, random)
	fitFirst(model.First[:], slices.Concat(halves[:]...), random)

	_, names := classify.FeatureNames()
	data := newDataset(names, slices.Concat(halves[:]...))
	for half, views := range halves {
		trees := make([]classify.Tree, classify.FirstTrees)
		fitFirst(trees, halves[1-half], random)
		for _, v := range views {
			first := v.Page.Judge(v.linear, trees)
			data.add(v.Example, v.Page.ReviewRows(first), first)
		}
	}
	boost(data, model.Second[:], random)
	return model
}

// viewsOf returns the views of all examples and their plain copies, in two halves that share no site.
func viewsOf(examples []Example, random *rand.Rand) (halves [2][]view) {
	folds := 0
	for fold := range wcxb.Folds {
		others := Without(examples, fold)
		if len(others) == len(examples) {
			continue
		}
		linear := fitLinear(others, random)
		// The words of another script get no score, and those of another language get the scores of unrelated words.
		wordless, foreign := &classify.Linear{Names: linear.Names}, &classify.Linear{Names: linear.Names}
		copy(foreign.Words[:], linear.Words[1:])
		half := &halves[folds%2]
		for _, e := range examples {
			if e.Fold != fold {
				continue
			}
			if *half = append(*half, view{e, linear}); e.plain != nil {
				*half = append(*half, view{*e.plain, []*classify.Linear{wordless, foreign}[random.IntN(2)]})
			}
		}
		folds++
	}
	return halves
}

func fitFirst(trees []classify.Tree, views []view, random *rand.Rand) {
	names, _ := classify.FeatureNames()
	data := newDataset(names, views)
	for _, v := range views {
		data.add(v.Example, v.Page.Rows(v.linear), nil)
	}
	boost(data, trees, random)
}

// Without returns the examples of the other folds.
func Without(examples []Example, fold int) []Example {
	return slices.DeleteFunc(slices.Clone(examples), func(e Example) bool { return e.Fold == fold })
}
