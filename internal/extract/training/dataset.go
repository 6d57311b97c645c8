package training

import (
	"iter"
	"slices"

	"github.com/fetchmill/fetchmill/internal/extract/classify"
)

// bins is how many ranges each feature's values are sorted into.
const bins = 64

// dataset holds one row of features for each block.
type dataset struct {
	width           int
	values          []float32
	labels, weights []float32
	// starts are the log-odds that the trees correct.
	starts []float32
}

// newDataset has room for every block of the views, since growing would copy gigabytes.
func newDataset(features []string, views []view) *dataset {
	rows := 0
	for _, v := range views {
		rows += len(v.Labels)
	}
	return &dataset{width: len(features), values: make([]float32, 0, rows*len(features))}
}

// add takes the rows of an example. first has the probabilities to correct, or is nil.
func (d *dataset) add(e Example, rows iter.Seq2[int, *classify.Row], first []float32) {
	for i, row := range rows {
		if e.weights[i] == 0 {
			continue
		}
		var start float32
		if first != nil {
			start = classify.Logit(first[i])
		}
		d.values, d.starts = append(d.values, row[:d.width]...), append(d.starts, start)
		d.labels, d.weights = append(d.labels, e.Labels[i]), append(d.weights, e.weights[i])
	}
}

// bin returns the bin of every value, and for each feature the highest value of each bin but the last.
func (d *dataset) bin() (binned []uint8, edges [][]float32) {
	edges = make([][]float32, d.width)
	var total float64
	for _, w := range d.weights {
		total += float64(w)
	}
	// Rows are sampled by weight, so that the edges fall where the words are.
	var sampled []int
	var passed float64
	for row, w := range d.weights {
		if passed += float64(w); passed > total*float64(len(sampled))/20_000 {
			sampled = append(sampled, row)
		}
	}
	values := make([]float32, len(sampled))
	for f := range edges {
		for i, row := range sampled {
			values[i] = d.values[row*d.width+f]
		}
		slices.Sort(values)
		for b := 0; b < bins-1 && len(values) > 0; b++ {
			edges[f] = append(edges[f], values[b*len(values)/(bins-1)])
		}
		edges[f] = slices.Compact(edges[f])
	}
	binned = make([]uint8, len(d.values))
	for i, value := range d.values {
		b, _ := slices.BinarySearch(edges[i%d.width], value)
		binned[i] = uint8(b)
	}
	return binned, edges
}
