package classify

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"
)

const (
	// FirstTrees is the size of the first ensemble, a multiple of four.
	FirstTrees  = 128
	secondTrees = 56
	// Depth is the number of questions on every path through a tree.
	Depth = 6
)

// Model is all that training produces.
type Model struct {
	// Signature names the features that the model was trained on.
	Signature uint32
	Linear
	// First judges a block by the page. Second corrects that verdict by those on the other blocks.
	First  [FirstTrees]Tree
	Second [secondTrees]Tree
}

// Tree is complete and laid out as a heap: node 1 is the root, and node i leads to 2i+1 if its
// feature is above its threshold, or else to 2i.
type Tree struct {
	Feature   [1 << Depth]uint8
	Threshold [1 << Depth]float32
	Leaf      [1 << Depth]float32
}

// Row holds a block's features. It is as long as a byte can index, which spares the bounds checks.
type Row [256]float32

// embedded was trained on WCXB v1.0 by Murrough Foley (CC-BY-4.0) and the benchmark of magic-html (Apache-2.0).
// See docs/extraction.md.
//
//go:embed model.bin.gz
var embedded []byte

// Embedded returns the model that ships with the program.
var Embedded = sync.OnceValue(func() *Model {
	model, err := ReadModel(bytes.NewReader(embedded))
	if err != nil {
		panic(err)
	}
	return model
})

// ReadModel reads what Write wrote.
func ReadModel(r io.Reader) (*Model, error) {
	model := new(Model)
	unzipped, err := gzip.NewReader(r)
	if err == nil {
		err = binary.Read(unzipped, binary.LittleEndian, model)
	}
	if err == nil && model.Signature != Signature() {
		err = errors.New("the features have changed")
	}
	if err != nil {
		return nil, fmt.Errorf("read the block classifier: %w; train it again as CONTRIBUTING.md says", err)
	}
	return model, nil
}

// Write stores the model.
func (m *Model) Write(w io.Writer) error {
	zipped := gzip.NewWriter(w)
	return errors.Join(binary.Write(zipped, binary.LittleEndian, m), zipped.Close())
}

// Predict returns the probability that each block is main content.
func (m *Model) Predict(p *Page) []float32 {
	first := p.Judge(&m.Linear, m.First[:])
	second := slices.Clone(first)
	for i, row := range p.ReviewRows(first) {
		second[i] = Sigmoid(Logit(first[i]) + logOdds(m.Second[:], row))
	}
	return second
}

// Judge returns the first trees' probability for each block.
func (p *Page) Judge(l *Linear, trees []Tree) []float32 {
	probabilities := make([]float32, len(p.Blocks))
	for i, row := range p.Rows(l) {
		probabilities[i] = Sigmoid(logOdds(trees, row))
	}
	return probabilities
}

// logOdds sums the verdicts of trees. It walks four trees at once, so that the processor overlaps their loads.
func logOdds(trees []Tree, row *Row) (sum float32) {
	for t := 0; t < len(trees); t += 4 {
		four := (*[4]Tree)(trees[t:])
		a, b, c, d := uint(1), uint(1), uint(1), uint(1)
		for range Depth {
			a, b, c, d = four[0].next(a, row), four[1].next(b, row), four[2].next(c, row), four[3].next(d, row)
		}
		const leaves = 1 << Depth
		sum += four[0].Leaf[a%leaves] + four[1].Leaf[b%leaves] + four[2].Leaf[c%leaves] + four[3].Leaf[d%leaves]
	}
	return sum
}

func (t *Tree) next(node uint, row *Row) uint {
	var above uint
	if row[t.Feature[node%(1<<Depth)]] > t.Threshold[node%(1<<Depth)] {
		above = 1
	}
	return 2*node + above
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(logOdds float32) float32 { return float32(1 / (1 + math.Exp(-float64(logOdds)))) }

// Logit turns a probability into log-odds, short of certainty.
func Logit(probability float32) float32 {
	const doubt = 0.002
	p := min(max(float64(probability), doubt), 1-doubt)
	return float32(math.Log(p / (1 - p)))
}
