package tree

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// maxActive is how many unclosed formatting elements carry over into the next block.
	maxActive = 12
	// maxReopened is how many copies of them a page gets. Past it, text loses their style.
	maxReopened = 50_000
)

// activate notes a formatting element. Of those that are alike, three are kept.
func (b *builder) activate(n *html.Node) {
	floor := b.top().floor
	oldest, alike := floor, 0
	for i := len(b.active) - 1; i >= floor; i-- {
		if other := b.active[i]; other.DataAtom == n.DataAtom && slices.Equal(other.Attr, n.Attr) {
			oldest, alike = i, alike+1
		}
	}
	if alike >= 3 || len(b.active)-floor >= maxActive {
		b.active = slices.Delete(b.active, oldest, oldest+1)
	}
	b.active = append(b.active, n)
}

// findActive returns the last active element with the tag, or nil.
func (b *builder) findActive(tag atom.Atom) *html.Node {
	for _, n := range slices.Backward(b.active[b.top().floor:]) {
		if n.DataAtom == tag {
			return n
		}
	}
	return nil
}

// activeIndex returns where n is among the active elements that reach the current one, or -1.
func (b *builder) activeIndex(n *html.Node) int {
	floor := b.top().floor
	if i := slices.Index(b.active[floor:], n); i >= 0 {
		return floor + i
	}
	return -1
}

func (b *builder) deactivate(n *html.Node) {
	if i := b.activeIndex(n); i >= 0 {
		b.active = slices.Delete(b.active, i, i+1)
	}
}

func (b *builder) clone(n *html.Node) *html.Node {
	clone := b.node(html.ElementNode, n.Data)
	clone.DataAtom, clone.Attr = n.DataAtom, n.Attr
	return clone
}

// reopenFormatting opens copies of the active elements that a block has closed.
func (b *builder) reopenFormatting() {
	first := len(b.active)
	for first > b.top().floor && b.indexOf(b.active[first-1]) < 0 {
		first--
	}
	for i := first; i < len(b.active); i++ {
		// A copy weighs as its attributes do, since each reader goes through them again.
		for _, a := range b.active[i].Attr {
			b.reopened += len(a.Val) / 32
		}
		if b.reopened++; b.reopened > maxReopened {
			b.active = b.active[:i]
			return
		}
		b.active[i] = b.clone(b.active[i])
		b.add(b.active[i])
	}
}

// closeUnnestable ends the link that is open when another starts.
func (b *builder) closeUnnestable() {
	if n := b.findActive(b.tag); n != nil {
		b.endFormatting(b.tag)
		b.deactivate(n)
	}
}

// endFormatting is the standard's adoption agency: <b>1<p>2</b>3 becomes <b>1</b><p><b>2</b>3.
func (b *builder) endFormatting(tag atom.Atom) {
	if top := b.top(); top.tag == tag && b.activeIndex(top.Node) < 0 {
		b.closeFrom(len(b.open) - 1)
		return
	}
	for range 8 {
		n := b.findActive(tag)
		if n == nil {
			b.closeFrom(b.find(tag, special))
			return
		}
		at := b.indexOf(n)
		inside := b.open[at+1:]
		block := slices.IndexFunc(inside, func(e element) bool { return e.kind&special != 0 })
		switch {
		case at < 0, block < 0:
			b.closeFrom(at)
			b.deactivate(n)
			return
		case slices.ContainsFunc(inside, func(e element) bool { return e.kind&scope != 0 }):
			return
		}
		b.adopt(at, at+1+block)
	}
}

// adopt moves the block open[far] out of the formatting element open[at], and a copy of that into the block.
func (b *builder) adopt(at, far int) {
	n, block := b.open[at].Node, b.open[far].Node
	block.Parent.RemoveChild(block)
	// outer is the block inside copies of the formatting between the two; the copy of n becomes active after follows.
	outer, follows := block, n
	for i, steps := far-1, 1; i > at; i, steps = i-1, steps+1 {
		if steps > 3 {
			b.deactivate(b.open[i].Node)
		}
		active := b.activeIndex(b.open[i].Node)
		if active < 0 {
			b.open, far = slices.Delete(b.open, i, i+1), far-1
			continue
		}
		clone := b.clone(b.open[i].Node)
		if b.open[i].Node, b.active[active] = clone, clone; outer == block {
			follows = clone
		}
		clone.AppendChild(outer)
		outer = clone
	}
	b.insert(outer, at-1)

	inner := b.open[far]
	inner.Node, inner.tag, inner.kind = b.clone(n), n.DataAtom, formatting
	for c := block.FirstChild; c != nil; c = block.FirstChild {
		block.RemoveChild(c)
		inner.AppendChild(c)
	}
	block.AppendChild(inner.Node)
	b.active = slices.Insert(b.active, b.activeIndex(follows)+1, inner.Node)
	b.deactivate(n)
	copy(b.open[at:far], b.open[at+1:far+1])
	b.open[far] = inner
}
