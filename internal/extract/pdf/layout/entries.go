package layout

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// addEntries sets the values of a form among the words, each after the label beside it, so that they are read together.
func (p *page) addEntries(entries []Entry, f frame, styles styles) {
	for _, e := range entries {
		if e.IsComment {
			p.comments = append(p.comments, e.Text)
			continue
		}
		box := f.place(e.Box)
		p.clearBlank(box)
		w := word{Box: box, text: strings.Join(strings.Fields(e.Text), " "), mark: Unmarked, spaced: true}
		font, at := Font{Size: 10}, len(p.words)
		if label := p.labelOf(box); label >= 0 {
			font, w.mark, at = Font{Name: p.words[label].Name, Size: p.words[label].Size}, p.words[label].mark, label
			if p.words[label].Left < box.Left || p.words[label].Bottom < box.Top {
				at = p.endOfLine(label, box) + 1
			}
		} else if e.Name != "" {
			w.text = e.Name + ": " + w.text
		}
		w.style = styles.shared(style{Font: font})
		w.Right = min(w.Right, w.Left+0.5*w.Size*float64(utf8.RuneCountInString(w.text)))
		w.setBase(min(box.centerY()+0.3*w.Size, box.Top+1.2*w.Size))
		for _, o := range p.words[max(at-1, 0):min(at+1, len(p.words))] {
			if near(o.base, w.base, 0.7*w.Size) {
				w.setBase(o.base)
			}
		}
		p.words = slices.Insert(p.words, at, w)
	}
	for i := range p.words {
		p.words[i].order = int32(i)
	}
}

// clearBlank removes the line or the box that is printed under a field.
func (p *page) clearBlank(field Box) {
	const blanks = "_….☐□"
	for i := range p.words {
		if w := &p.words[i]; w.touches(field, 0) && (strings.Contains(w.text, "__") || strings.Trim(w.text, blanks) == "") {
			w.text, w.Right = strings.TrimRight(w.text, blanks), min(w.Right, max(field.Left, w.Left))
		}
	}
	p.words = slices.DeleteFunc(p.words, func(w word) bool { return w.text == "" })
}

// labelOf returns the index of the nearest word beside a field, or else just above or below it, or -1.
func (p *page) labelOf(field Box) int {
	const furthest, heightCost = 30, 12 // in ems, and what one em of height counts for
	best, least := -1, math.Inf(1)
	for i, w := range p.words {
		across := max(field.Left-w.Right, w.Left-field.Right, 0)
		down := max(field.Top-w.centerY(), 2*(w.centerY()-field.Bottom), 0)
		if distance := (across + heightCost*down) / w.Size; distance < min(least, furthest) {
			best, least = i, distance
		}
	}
	return best
}

// endOfLine returns the index of the last word that follows one on its line, and comes before the field.
func (p *page) endOfLine(at int, field Box) int {
	for ; at+1 < len(p.words); at++ {
		next := p.words[at+1]
		if next.base != p.words[at].base || next.Left > field.Right || next.Left > field.Left && next.centerY() > field.Top {
			break
		}
	}
	return at
}
