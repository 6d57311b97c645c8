package wcxb

import (
	"cmp"
	"slices"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
)

const (
	// shingle is the shortest run of words that matches by itself.
	shingle = 3
	// reach is how many words of the page may lie between a shorter block and the match beside it.
	reach = 120
)

// Labels returns, for each block, the share of its words that align with the labelled content.
// Each labelled word aligns once, with the longest run that has it, so a repeat in a menu or a teaser is not content.
func Labels(page *blocks.Page, content string) []float32 {
	a := alignment{truth: Words(content)}
	starts := make([]int, len(page.Blocks)+1)
	for i := range page.Blocks {
		a.page = append(a.page, Words(page.Text(i))...)
		starts[i+1] = len(a.page)
	}
	a.aligned, a.source = make([]bool, len(a.page)), slices.Repeat([]int{-1}, len(a.truth))
	for _, r := range a.runs() {
		a.claimFree(r)
	}
	a.claimShortBlocks(starts)
	labels := make([]float32, len(page.Blocks))
	for i := range labels {
		for _, aligned := range a.aligned[starts[i]:starts[i+1]] {
			if aligned {
				labels[i]++
			}
		}
		labels[i] /= float32(max(starts[i+1]-starts[i], 1))
	}
	return labels
}

type alignment struct {
	page, truth []string
	aligned     []bool
	// source is the word of the page that each labelled word aligns with, or -1.
	source []int
}

type run struct{ page, truth, length int }

// runs returns the maximal common runs, longest first.
func (a *alignment) runs() []run {
	places := make(map[[shingle]string][]int)
	for t := 0; t+shingle <= len(a.truth); t++ {
		key := [shingle]string(a.truth[t:])
		places[key] = append(places[key], t)
	}
	var runs []run
	for p := 0; p+shingle <= len(a.page); p++ {
		for _, t := range places[[shingle]string(a.page[p:])] {
			if p > 0 && t > 0 && a.page[p-1] == a.truth[t-1] {
				continue
			}
			r := run{p, t, shingle}
			for p+r.length < len(a.page) && t+r.length < len(a.truth) && a.page[p+r.length] == a.truth[t+r.length] {
				r.length++
			}
			runs = append(runs, r)
		}
	}
	slices.SortStableFunc(runs, func(x, y run) int { return cmp.Compare(y.length, x.length) })
	return runs
}

// claimFree aligns the parts of r that are still free and long enough.
func (a *alignment) claimFree(r run) {
	start := 0
	for i := 0; i <= r.length; i++ {
		if i < r.length && !a.aligned[r.page+i] && a.source[r.truth+i] < 0 {
			continue
		}
		if i-start >= shingle {
			a.claim(run{r.page + start, r.truth + start, i - start})
		}
		start = i + 1
	}
}

func (a *alignment) claim(r run) {
	for i := range r.length {
		a.aligned[r.page+i], a.source[r.truth+i] = true, r.page+i
	}
}

// claimShortBlocks aligns each free labelled word with a whole short block soon after the last match.
func (a *alignment) claimShortBlocks(starts []int) {
	last := 0
	if first := slices.IndexFunc(a.source, func(p int) bool { return p >= 0 }); first >= 0 {
		last = max(a.source[first]-reach/2, 0)
	}
	for t := range a.truth {
		i, _ := slices.BinarySearch(starts, last)
		for ; a.source[t] < 0 && i < len(starts)-1 && starts[i] < last+reach; i++ {
			words := a.page[starts[i]:starts[i+1]]
			end := t + len(words)
			if len(words) > 0 && end <= len(a.truth) && !a.aligned[starts[i]] && a.source[end-1] < 0 && slices.Equal(words, a.truth[t:end]) {
				a.claim(run{starts[i], t, len(words)})
			}
		}
		if a.source[t] >= 0 {
			last = a.source[t]
		}
	}
}
