package classify

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// outside are the landmarks whose text is not the author's.
const outside = blocks.InNav | blocks.InDialog | blocks.InButton

// The probabilities at which the rules take the model's word.
const (
	ruledOut = 0.03
	unlikely = 0.1
	possible = 0.15
	doubtful = 0.33
	even     = 0.5
	likely   = 0.8
	certain  = 0.9
)

// selection is a choice of blocks in the making.
type selection struct {
	*Page
	probabilities []float32
	// hasReplies says that what is named a comment is content.
	article, hasReplies bool
	// opening is the first likely prose after the title, or -1.
	opening int
	// foreign marks the blocks that are known to be no part of the content, whatever the model says.
	keep, foreign []bool
	// kept[i] is the kept words before block i, as of the last count.
	kept []float32
	// layoutTables remembers the verdict on each table, which takes a walk through it.
	layoutTables map[*html.Node]bool
}

// Select returns the blocks of the main content. The likely blocks show where the author's text stands.
// The rest of that region is then kept too, unless there is evidence that it is a template's.
func (p *Page) Select(probabilities []float32) []bool {
	s := selection{Page: p, probabilities: slices.Clone(probabilities), kept: make([]float32, len(p.Blocks)+1), article: p.IsArticle()}
	s.layoutTables = make(map[*html.Node]bool)
	s.hasReplies, s.opening = s.judgeReplies(), p.findOpening(probabilities)
	s.foreign = make([]bool, len(p.Blocks))
	for i := range s.foreign {
		if s.isRuledOut(i) {
			s.foreign[i], s.probabilities[i] = true, 0
		}
	}
	s.keep = p.Decide(s.probabilities)
	isStory := s.isStory()
	for i, probability := range s.probabilities {
		// A long row of doubted teasers can outweigh a short text, but each is still in doubt.
		isDoubted := isStory && probability < doubtful
		s.keep[i] = s.keep[i] && !isDoubted || !s.foreign[i] && (p.IsFact(i) || s.isReply(i))
	}
	if s.Title >= 0 {
		s.keep[s.Title] = true
	}
	// The summary under the title is styled apart from the text.
	if s.Title >= 0 && s.Lead > s.Title && s.Lead < s.opening && !s.foreign[s.Lead] && !s.isTemplate(s.Lead) {
		s.keep[s.Lead] = true
	}
	s.count()
	region := s.findRegion()
	s.fillGaps(region)
	s.count()
	s.keepFootnotes()
	s.keepCaptions()
	s.followHeadings(region)
	s.dropVariants()
	s.keepTitleOnce()
	return s.keep
}

// isStory reports whether the page is one text, which opens plainly after the title.
func (s *selection) isStory() bool {
	if s.opening < 0 || s.isList || s.hasReplies || s.isOneThing || s.Product {
		return false
	}
	return s.article || s.probabilities[s.opening] > likely
}

func (s *selection) count() {
	for i, kept := range s.keep {
		s.kept[i+1] = s.kept[i] + flag(kept)*s.Blocks[i].Words
	}
}

func (s *selection) keptIn(r blocks.Range) float32 { return s.kept[r.End] - s.kept[r.Start] }

// keptShare sets the kept words in r against its words outside links.
func (s *selection) keptShare(r blocks.Range) float32 {
	all := s.total(r)
	return share(s.keptIn(r), all.words-all.linkWords)
}

// followHeadings keeps a heading if the text that it heads is kept, and drops one that heads nothing.
func (s *selection) followHeadings(r region) {
	// From the end, so that a heading over a subheading follows it. nextKept is the nearest kept block
	// after i, and ends[level] the next heading of that level or above.
	n := len(s.Blocks)
	nextKept, ends := n, [7]int{n, n, n, n, n, n, n}
	for i := n - 1; i >= 0; i-- {
		if level := s.headingLevel(i); level > 0 {
			switch heads := nextKept < ends[level]; {
			case s.IsFact(i), s.foreign[i]:
			case s.keep[i] && r.hasCode && i < int(r.End) && s.probabilities[i] > doubtful: // in a reference, a heading may be a whole entry
			case s.keep[i]:
				isItem := !s.article && s.Blocks[i].LinkWords > 0 && s.probabilities[i] > even
				isAll := s.kept[n] < 2*s.Blocks[i].Words+leastArticle
				s.keep[i] = nextKept < n && (heads || !s.article || s.probabilities[i] > even) || isItem || isAll ||
					s.Blocks[i].Words > shortLine
			case heads && nextKept-i <= 4 && s.probabilities[i] > ruledOut:
				s.keep[i] = !s.Within(i).Has(blocks.InNav | blocks.InDialog)
			}
			for l := level; l < len(ends); l++ {
				ends[l] = i
			}
		}
		if s.keep[i] {
			nextKept = i
		}
	}
}

func (s *selection) keepTitleOnce() {
	if s.Title < 0 {
		return
	}
	for i := range s.Blocks {
		if s.Blocks[i].Hash == s.Blocks[s.Title].Hash &&
			(i < s.Title || s.headingLevel(i) == 1 || s.kept[i]-s.kept[s.Title] < 20 && !s.Within(i).Has(blocks.InTable|blocks.InCode)) {
			s.keep[i] = false
		}
	}
	s.keep[s.Title] = true
}

// dropVariants drops an element that repeats the one before it under another class: a copy for another size of screen.
func (s *selection) dropVariants() {
	// ending[i] is the outermost element that ends before block i.
	ending := make([]int32, len(s.Blocks)+1)
	for i, e := range s.Elements {
		if e.Blocks.Len() == 0 || e.Within.Has(blocks.InTable|blocks.InCode) {
			continue
		}
		before := s.Elements[ending[e.Blocks.Start]]
		if ending[e.Blocks.End] == 0 {
			ending[e.Blocks.End] = int32(i)
		}
		if e.Node.DataAtom == atom.Div && before.Parent == e.Parent && s.keptIn(before.Blocks) >= 5 &&
			slices.EqualFunc(s.Blocks[before.Blocks.Start:before.Blocks.End], s.Blocks[e.Blocks.Start:e.Blocks.End], sameText) &&
			dom.Attr(before.Node, "class") != dom.Attr(e.Node, "class") {
			clear(s.keep[e.Blocks.Start:e.Blocks.End])
		}
	}
}

func sameText(a, b blocks.Block) bool { return a.Hash == b.Hash }

// keepFootnotes keeps the notes that kept text refers to.
func (s *selection) keepFootnotes() {
	var wanted map[string]bool
	for _, e := range s.Elements {
		if e.Node.DataAtom == atom.A && e.Blocks.Len() == 1 && s.keep[e.Blocks.Start] && s.Blocks[e.Blocks.Start].Words > 2 {
			if id, isLocal := strings.CutPrefix(dom.Attr(e.Node, "href"), "#"); isLocal && id != "" && isNoteMark(dom.Text(e.Node)) {
				if wanted == nil {
					wanted = make(map[string]bool)
				}
				wanted[id] = true
			}
		}
		if wanted != nil && e.Blocks.Len() <= 8 && wanted[dom.Attr(e.Node, "id")] {
			for i := e.Blocks.Start; i < e.Blocks.End; i++ {
				s.keep[i] = true
			}
		}
	}
}

func isNoteMark(text string) bool {
	return text != "" && (strings.Trim(text, "0123456789*†‡") == "" || text[0] == '[' && len(text) < 12)
}
