package layout

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

type marker int

const (
	noMarker marker = iota
	bullet
	// dash is a bullet that may also begin a line of running text.
	dash
	numeral
	// label is a marker that Markdown has no form for, such as (a). It stays in the item's text.
	label
)

const bullets = "•◦▪▫■□●○‣⁃∙·►▶▸➢➤✓✔❖◆◇★☐☑☒"

var (
	numeralMarker = regexp.MustCompile(`^[1-9]\d{0,2}[.)]$`)
	labelMarker   = regexp.MustCompile(`^(\(?([a-z]|[ivx]{2,4})\)|([a-z]|[ivx]{2,4})\.|\(\d{1,2}\)|\[\d{1,3}\])$`)
)

// markerOf returns the kind of list marker that begins a line, and how many words it has.
func markerOf(l line) (marker, int) {
	first := l.words[0]
	r, size := utf8.DecodeRuneInString(first.text)
	isLoneSign := len(l.words) > 1 && size == len(first.text)
	if isLoneSign && (strings.ContainsRune(bullets, r) || unicode.Is(unicode.Co, r) || isDingbat(first.Font)) {
		return bullet, 1
	}
	text := ""
	for i, w := range l.words[:min(len(l.words), 4)] {
		switch {
		case i == 0 || !w.spaced:
			text += w.text
		case text == "-" || text == "–" || text == "—" || text == "*" || text == "∗" || text == "o" && first.Mono && !w.Mono:
			return dash, i
		case numeralMarker.MatchString(text):
			return numeral, i
		case labelMarker.MatchString(text):
			return label, i
		default:
			return noMarker, 0
		}
	}
	return noMarker, 0
}

func isDingbat(font Font) bool {
	return strings.Contains(font.Name, "Dingbats") || strings.Contains(font.Name, "Wingdings")
}

func (b *block) startsWithMarker() bool {
	m, _ := markerOf(b.lines[0])
	return m != noMarker
}

// endsBeforeMarker reports whether the line begins a list item, and is not running text that happens to start like one.
func (b *block) endsBeforeMarker(l line) bool {
	m, width := markerOf(l)
	if m == noMarker || m == bullet {
		return m == bullet
	}
	above := last(b.lines)
	if previous, previousWidth := markerOf(b.lines[0]); previous != noMarker {
		textLeft := b.lines[0].words[previousWidth].Left
		if previous == m && near(textLeft, l.words[width].Left, l.size) || l.Left < textLeft-0.5*l.size && above.Left > l.Left {
			return true
		}
	}
	return above.endsSentence() || leavesRoom(above, l, b.flow.Right)
}

// withDrawnBullets gives a bullet as its first word to each line that has a small shape just before it, or a bullet with no space after it.
func (p *page) withDrawnBullets(lines []line) []line {
	lines = slices.Clone(lines)
	for i, l := range lines {
		dot := l.words[0]
		dot.text = "•"
		before := Box{l.Left - 2*l.size, l.base - 0.6*l.size, l.Left, l.base}
		if at := slices.IndexFunc(p.dots, before.holdsCenterOf); at >= 0 {
			dot.Left, dot.Right = p.dots[at].Left, p.dots[at].Right
			lines[i] = p.drawnLine(slices.Concat([]word{dot}, l.words))
		} else if rest, found := strings.CutPrefix(l.words[0].text, dot.text); found && rest != "" {
			lines[i] = p.drawnLine(slices.Concat([]word{dot}, l.words))
			lines[i].words[1].text, lines[i].words[1].Left = rest, l.Left+0.4*l.size
		}
	}
	return lines
}

// markItems turns the paragraphs that begin with a marker into items, and finds in how many lists each block stands.
func markItems(blocks []*block) {
	type openItem struct{ markerLeft, textLeft, size float64 }
	var open []openItem
	var flow Box
	for _, b := range blocks {
		if b.isEntry && b.isTagged {
			b.kind, b.depth = item, max(b.depth, 1)
		}
		if b.isTagged || b.kind == heading || b.kind == plainText || b.kind == tabular || b.isAside {
			open = nil
			continue
		}
		first := b.lines[0]
		if shift := b.flow.Left - flow.Left; !near(shift, 0, narrowestProse*first.size) { // the list goes on in another column
			for i := range open {
				open[i].markerLeft += shift
				open[i].textLeft += shift
			}
		}
		flow = b.flow
		m, width := markerOf(first)
		if !b.isEntry && (m == noMarker || b.kind != paragraph || first.hasLeader()) {
			for len(open) > 0 && (first.Left < last(open).textLeft-0.3*first.size || first.Left > last(open).textLeft+4*first.size) {
				open = open[:len(open)-1]
			}
			if len(open) > 0 && (b.kind == listing || first.size > 0.9*last(open).size) { // else it is a footnote
				b.depth = len(open)
			}
			continue
		}
		for len(open) > 0 && first.Left < last(open).markerLeft+0.7*first.size {
			open = open[:len(open)-1]
		}
		open = append(open, openItem{first.Left, first.words[width].Left, first.size})
		if b.isEntry { // no paragraph stands in it
			open[len(open)-1].textLeft = math.Inf(1)
		}
		b.depth = len(open)
		b.becomeItem()
	}
}

// becomeItem takes the marker, if there is one, out of the text.
func (b *block) becomeItem() {
	b.kind = item
	if b.isEntry {
		return
	}
	first := &b.lines[0]
	m, width := markerOf(*first)
	if m == numeral {
		b.number, _ = strconv.Atoi(strings.TrimRight(first.words[0].text, ".)"))
	}
	if m != label && !doctree.IsCheck(firstRune(first.words[0].text)) {
		first.words = first.words[width:]
	}
}
