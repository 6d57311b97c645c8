package layout

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

type kind int

const (
	paragraph kind = iota
	heading
	item
	listing
	tabular
	plainText
)

// block is one element of the document.
type block struct {
	kind  kind
	page  int
	lines []line
	// breaks holds the lines before which the author ended a line.
	breaks []int
	table  *table
	text   string

	// flow is the box of the column in which the block stands.
	flow Box
	// opensFlow and closesFlow mark the blocks that the end of a column or a page may have cut.
	opensFlow, closesFlow bool
	// isAside marks text outside the flow, which is never a heading and continues nothing.
	isAside bool
	// isEntry marks a line of a table of contents, which becomes an item.
	isEntry bool
	// isTagged says that the structure tree gave the block, and depth in how many lists it stands.
	isTagged bool
	depth    int

	// level is a heading's.
	level int
	// number is that of an item in a numbered list, else 0.
	number int
}

func (b *block) size() float64 { return b.lines[0].size }

func (b *block) plain() string {
	texts := make([]string, len(b.lines))
	for i, l := range b.lines {
		texts[i] = l.text()
	}
	return strings.Join(texts, " ")
}

// flowBlocks cuts the lines of one column into tables, listings and paragraphs.
func (p *page) flowBlocks(lines []line) []*block {
	flow := boxAround(lines)
	var blocks []*block
	text := 0
	for i := 0; i < len(lines); {
		t, from, to := lines[i].table(), i, i+1
		if t == nil {
			t, from, to = p.alignedTable(lines, text, i)
		}
		if i = to; t != nil {
			blocks = append(blocks, p.textBlocks(lines[text:from], flow)...)
			blocks, text = append(blocks, &block{kind: tabular, table: t, page: p.number, flow: flow}), to
		}
	}
	blocks = append(blocks, p.textBlocks(lines[text:], flow)...)
	blocks[0].opensFlow, last(blocks).closesFlow = true, true
	return blocks
}

// textBlocks cuts lines into listings and paragraphs.
func (p *page) textBlocks(lines []line, flow Box) []*block {
	lines = p.withDrawnBullets(lines)
	leading := usualLeading(lines)
	var blocks []*block
	for i, l := range lines {
		if i > 0 && last(blocks).takes(l, lines[i+1:], leading) {
			continue
		}
		b := &block{kind: paragraph, lines: []line{l}, page: p.number, flow: flow}
		if l.isMono() && !startsSentence(l, lines[i+1:], flow) {
			b.kind = listing
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// startsSentence reports whether a line of code fills the column and runs on as text.
func startsSentence(l line, rest []line, flow Box) bool {
	return len(rest) > 0 && !rest[0].isMono() && rest[0].base-l.base < 1.4*l.size && !leavesRoom(l, rest[0], flow.Right)
}

// usualLeading returns the distance, in ems, between the lines of a paragraph.
func usualLeading(lines []line) float64 {
	const single, double = 1.2, 2.5
	var distances []float64
	for i := 1; i < len(lines); i++ {
		above, l := lines[i-1], lines[i]
		d := (l.base - above.base) / l.size
		if l.size == above.size && d > 0.9 && d < double && !above.endsSentence() && above.Width() > 12*l.size {
			distances = append(distances, d)
		}
	}
	return max(quantile(distances, 0.4), single)
}

// takes adds the line to the block if it belongs there.
func (b *block) takes(l line, rest []line, leading float64) bool {
	above := last(b.lines)
	distance := (l.base - above.base) / max(l.size, above.size)
	if b.kind == listing {
		const mostBlankLines = 2
		isComment := distance < 1.1*leading && l.words[0].Mono && l.size == above.size
		if !isComment && (!l.isMono() || distance > (mostBlankLines+1.2)*leading || !near(l.size, above.size, 0.1*l.size)) {
			return false
		}
		b.lines = append(b.lines, l)
		return true
	}
	if len(b.lines) > 1 {
		leading = max((above.base-b.lines[len(b.lines)-2].base)/above.size, 1)
	}
	if len(b.lines) == 1 && above.Width() > 0.6*b.flow.Width() && !above.endsSentence() && l.startsInLowerCase() {
		leading = max(leading, 1.5) // the only paragraph with so wide a leading
	}
	if distance > 1.12*leading+0.1 || !sameStyle(above, l) || above.hasLeader() || b.endsBeforeMarker(l) {
		return false
	}
	// The block's own lines show its right margin. Short lines are measured against the column's.
	right := max(boxAround(b.lines[max(len(b.lines)-8, 0):]).Right, l.Right)
	if len(b.lines) == 1+len(b.breaks) && above.Width() < 20*above.size && !l.startsInLowerCase() {
		right = b.flow.Right - (above.Left - b.flow.Left)
	}
	centered := near(above.centerX(), l.centerX(), 0.1*l.size) && !near(above.Left, l.Left, 0.1*l.size)
	short := !centered && leavesRoom(above, l, right)
	if !centered && b.endsAtIndent(l, rest, short) || short && (above.endsSentence() || l.isMono()) {
		return false
	}
	if short && !l.startsInLowerCase() && right-above.Right > 0.3*(right-above.Left) {
		b.breaks = append(b.breaks, len(b.lines))
	}
	b.lines = append(b.lines, l)
	return true
}

func sameStyle(above, l line) bool {
	if !near(l.size, above.size, 0.06*l.size) && !l.hasSize(above.size) && !above.hasSize(l.size) {
		return false
	}
	// Emphasis may fill a line, but then it spills over into the next or the previous one.
	return above.isBold() == l.isBold() || last(above.words).Bold == l.words[0].Bold || l.startsInLowerCase() && !above.isBold()
}

// hasSize reports whether some of the line's letters have this size.
func (l line) hasSize(size float64) bool {
	return near(l.size, size, 0.25*size) && slices.ContainsFunc(l.words, func(w word) bool { return w.Size == size && hasLetter(w.text) })
}

// leavesRoom reports whether the first word of the next line would have fitted on the line above.
func leavesRoom(above, next line, right float64) bool {
	end := 0
	for end+1 < len(next.words) && !next.words[end+1].spaced {
		end++
	}
	width := next.words[end].Right - next.Left
	if w := next.words[0]; isUnspaced(firstRune(w.text)) {
		width = w.Width() / float64(utf8.RuneCountInString(w.text))
	}
	return above.Right+width+1.5*above.size < right
}

// endsAtIndent reports whether the line's left edge begins a paragraph.
func (b *block) endsAtIndent(l line, rest []line, short bool) bool {
	above := last(b.lines)
	shift := (l.Left - above.Left) / l.size
	switch {
	case math.Abs(shift) < 0.6 || l.startsInLowerCase() && !short && !above.endsSentence():
		return false
	case len(b.lines) > 1:
		hangsAgain := l.Left-b.lines[0].Left < 0.6*l.size && b.lines[0].Left < above.Left
		return short || hangsAgain || above.endsSentence()
	case shift < 0: // the first line was indented
		return short || shift < -5
	default: // a hanging indent, unless the text goes back to the margin
		_, width := markerOf(above)
		backAtMargin := len(rest) > 0 && near(rest[0].Left, above.Left, 0.3*l.size)
		return short || width == 0 && above.endsSentence() && l.Right > above.Right-3*l.size && backAtMargin
	}
}

// joinContinued joins the paragraphs, listings and tables that a column or a page has cut.
// Footnotes, captions and tables that stood between the halves of a paragraph follow it.
func joinContinued(blocks []*block) []*block {
	const mostBetween = 40
	var joined []*block
	for i, b := range blocks {
		if i > 0 && b.opensFlow && last(joined).continueWith(b) {
			continue
		}
		if open := openParagraph(joined[max(len(joined)-mostBetween, 0):], b); open != nil {
			open.extend(b)
			continue
		}
		joined = append(joined, b)
	}
	return joined
}

// continueWith takes in a listing or a table that goes on in the next flow.
func (b *block) continueWith(next *block) bool {
	switch {
	case b.kind != next.kind || b.page == next.page:
		return false
	case b.kind == listing:
		b.extend(next)
		return true
	default:
		return b.kind == tabular && b.table.continueWith(next.table)
	}
}

func (b *block) extend(next *block) {
	for _, at := range next.breaks {
		b.breaks = append(b.breaks, len(b.lines)+at)
	}
	b.lines, b.flow, b.closesFlow = append(b.lines, next.lines...), next.flow, next.closesFlow
}

// openParagraph returns the unfinished paragraph, among those before it, that b continues.
func openParagraph(before []*block, b *block) *block {
	if b.kind != paragraph || b.isAside || isCaption(b.lines[0].text()) {
		return nil
	}
	first, crossed := b.lines[0], b.opensFlow
	for i, open := range slices.Backward(before) {
		crossed = crossed || open.closesFlow
		switch {
		case open.kind == heading || open.kind == listing || open.kind == plainText:
			return nil
		case open.kind == tabular || open.isAside || last(open.lines).size < 0.95*first.size && !sameStyle(last(open.lines), first):
			continue
		case i < len(before)-1 || b.opensFlow:
			if crossed && open.runsOnInto(b) {
				return open
			}
		}
		if !isCaption(open.lines[0].text()) {
			return nil
		}
	}
	return nil
}

func (b *block) runsOnInto(next *block) bool {
	end, first := last(b.lines), next.lines[0]
	if end.page.number+2 < next.page || !sameStyle(end, first) || end.endsSentence() || end.hasLeader() || isCaption(b.lines[0].text()) {
		return false
	}
	right := b.flow.Right
	if len(b.lines) > 1 {
		right = max(end.Right, b.lines[len(b.lines)-2].Right)
	}
	if end.Width() < narrowestProse*end.size || leavesRoom(end, first, right-2*end.size) {
		return false
	}
	if first.startsInLowerCase() {
		return true
	}
	indented := len(next.lines) > 1 && !near(first.Left, next.lines[1].Left, 0.6*first.size)
	return !indented && (len(b.lines) > 1 || len(next.lines) > 1) && len(b.breaks) == 0 && !next.startsWithMarker()
}
