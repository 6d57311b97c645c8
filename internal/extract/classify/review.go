package classify

import (
	"iter"

	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// review is a page with the first trees' probabilities. The second trees judge each block again, by the verdicts round it:
// a doubted line among kept paragraphs of its style is content, and a likely one far down among teasers is not.
type review struct {
	*Page
	first []float32
	// likely[i] is the expected content before block i, in words. sure[i] counts only the blocks that are more likely than not.
	likely, sure []float32
	region       blocks.Range
	// lastSure and nextSure are the nearest such blocks, or -1 and the end.
	lastSure, nextSure []int32
	// byStyle and byPath hold the expected content of each group of blocks.
	styles          groups
	byStyle, byPath []float32
	// opening is the first likely prose after the title, and toOpening each element's common ancestor with it.
	opening   int32
	toOpening []int32
}

// ReviewRows yields the second trees' features for each block that is worth another look. The row is overwritten at each step.
func (p *Page) ReviewRows(first []float32) iter.Seq2[int, *Row] {
	return func(yield func(int, *Row) bool) {
		r := newReview(p, first)
		var f features
		r.pageFeatures(&f)
		shared := f.count
		for i := range p.Blocks {
			if first[i] < settled && (int32(i) < r.region.Start || int32(i) >= r.region.End) {
				continue
			}
			f.count = shared
			r.blockFeatures(&f, i)
			if !yield(i, &f.row) {
				return
			}
		}
	}
}

// settled is the probability under which a block outside the region is not judged again.
const settled = 0.02

func newReview(p *Page, first []float32) *review {
	n := len(p.Blocks)
	r := &review{Page: p, first: first, likely: make([]float32, n+1), sure: make([]float32, n+1)}
	r.region = p.Elements[p.richest(first, doubtful)].Blocks
	r.styles = p.groupBy(p.style)
	r.byStyle, r.byPath = make([]float32, len(r.styles.totals)), make([]float32, len(p.paths.totals))
	r.lastSure, r.nextSure = make([]int32, n), make([]int32, n)
	last, next := int32(-1), int32(n)
	for i := range p.Blocks {
		expected := r.expected(i)
		r.likely[i+1], r.sure[i+1] = r.likely[i]+expected, r.sure[i]+flag(first[i] > even)*p.Blocks[i].Words
		r.byStyle[r.styles.of[i]] += expected
		r.byPath[p.paths.of[i]] += expected
		r.lastSure[i], r.nextSure[n-1-i] = last, next
		if first[i] > even {
			last = int32(i)
		}
		if first[n-1-i] > even {
			next = int32(n - 1 - i)
		}
	}
	r.opening = int32(max(p.findOpening(first), 0))
	if n > 0 {
		r.toOpening = p.sharedAncestors(p.Blocks[r.opening].Box)
	}
	return r
}

// findOpening returns the first likely prose after the title, or -1.
func (p *Page) findOpening(probabilities []float32) int {
	for i := p.Title + 1; i < len(p.Blocks); i++ {
		if probabilities[i] > even && isProse(&p.Blocks[i]) {
			return i
		}
	}
	return -1
}

// expected returns the words of block i that are likely to be content. The conversion forbids fused arithmetic.
func (r *review) expected(i int) float32 { return float32(r.first[i] * r.Blocks[i].Words) }

// style is equal for blocks that have the same tags down to them, the same class and a parent of the same class.
func (p *Page) style(b *blocks.Block) uint32 {
	n := p.Elements[b.Box].Node
	if n.Parent == nil {
		return 0
	}
	return hashOf(p.places[b.Box].path, dom.Attr(n, "class")) + hashOf(hashStart, dom.Attr(n.Parent, "class"))
}

// mean returns the mean probability of the words in a range.
func (r *review) mean(of blocks.Range) float32 {
	return share(r.likely[of.End]-r.likely[of.Start], r.total(of).words)
}

func (r *review) pageFeatures(f *features) {
	all, region := r.likely[len(r.Blocks)], r.total(r.region)
	f.group = "review of the page"
	f.add("likely words", all)
	f.add("sure share", share(r.sure[len(r.Blocks)], all))
	f.add("region's mean", r.mean(r.region))
	f.add("region's share", share(r.likely[r.region.End]-r.likely[r.region.Start], all))
	f.add("region's prose", share(region.prose, region.words))
	f.add("region's links", share(region.linkWords, region.words))
	r.kindFeatures(f)
	if len(r.Blocks) > 0 {
		r.openingFeatures(f)
	}
}

// openingFeatures tell a story, which starts soon after its title and stands alone, from the introduction to a list.
func (r *review) openingFeatures(f *features) {
	here := &r.places[r.Blocks[r.opening].Box]
	f.add("opening", r.first[r.opening])
	f.add("blocks before the opening", float32(int(r.opening)-r.Title))
	f.add("prose beside the opening", r.total(r.Elements[here.branch].Blocks).prose)
	f.add("opening is in a card", flag(here.card != 0))
	f.add("dated lines before the opening", r.sums[r.opening].dated-r.sums[max(r.Title, 0)].dated)
}

func (r *review) blockFeatures(f *features, i int) {
	b, n, at := &r.Blocks[i], int32(len(r.Blocks)), int32(i)
	here := &r.places[b.Box]
	f.group = "review"
	f.add("first", r.first[i])
	f.add("words", b.Words)
	f.add("link share", share(b.LinkWords, b.Words))
	f.add("ends a sentence", flag(b.EndsSentence()))
	f.add("heading level", float32(r.headingLevel(i)))
	f.add("is a paragraph", flag(r.Box(i).DataAtom == atom.P))
	f.add("in a list or table", flag(r.Within(i).Has(blocks.InList|blocks.InTable)))
	f.add("is named", flag(r.places[b.Owner].roles&(comments|teasers|furniture|promotion|byline) != 0))
	f.add("mark", float32(r.marks[i]))
	f.add("previous", r.first[max(i-1, 0)])
	f.add("next", r.first[min(at+1, n-1)])
	f.add("four before", r.mean(blocks.Range{Start: max(at-4, 0), End: at}))
	f.add("four after", r.mean(blocks.Range{Start: at + 1, End: min(at+5, n)}))
	f.add("blocks since a sure one", float32(at-r.lastSure[i]))
	f.add("blocks until a sure one", float32(r.nextSure[i]-at))
	f.add("sure words before", share(r.sure[i], r.sure[n]))
	f.add("in the region", flag(at >= r.region.Start && at < r.region.End))

	style, path := r.styles.at(i), r.paths.at(i)
	f.add("others of its style", share(r.byStyle[r.styles.of[i]]-r.expected(i), style.words-b.Words))
	f.add("share of its style", share(r.byStyle[r.styles.of[i]], r.likely[n]))
	f.add("others on its path", share(r.byPath[r.paths.of[i]]-r.expected(i), path.words-b.Words))
	f.add("share of its path", share(r.byPath[r.paths.of[i]], r.likely[n]))
	f.add("its card", flag(here.card != 0)*(1+r.mean(r.Elements[here.card].Blocks)))
	card := r.total(r.Elements[here.card].Blocks)
	f.add("its card's headline links", flag(here.card != 0)*card.linkedHeadings)
	f.add("its card is dated", flag(here.card != 0)*card.dated)
	f.add("links on its path", share(path.linkWords, path.words))
	f.add("is dated", flag(isDated(b)))
	f.add("is named a comment", flag(here.roles&comments != 0))
	f.add("its set of cards", flag(here.card != 0)*(1+r.mean(r.Elements[r.Elements[here.card].Parent].Blocks)))

	between := blocks.Range{Start: min(r.opening, at), End: max(r.opening, at)}
	shared := &r.Elements[r.toOpening[b.Box]]
	f.group = "review from the opening"
	f.add("blocks", float32(at-r.opening))
	f.add("doubted words", r.total(between).words-(r.sure[between.End]-r.sure[between.Start]))
	f.add("mean between", r.mean(between))
	f.add("levels up", float32(r.Elements[r.Blocks[r.opening].Box].Depth-shared.Depth))
	f.add("levels down", float32(r.Elements[b.Box].Depth-shared.Depth))
	f.add("mean of the common ancestor", r.mean(shared.Blocks))

	e := here.branch
	for _, group := range [...]string{"review of the parent", "review of the grandparent", "review of the third ancestor"} {
		of := r.Elements[e].Blocks
		f.group = group
		f.add("mean", r.mean(of))
		f.add("share", share(r.likely[of.End]-r.likely[of.Start], r.likely[n]))
		f.add("sure on both sides", min(r.sure[i]-r.sure[of.Start], r.sure[max(of.End, at+1)]-r.sure[i+1]))
		e = r.places[e].up
	}
}
