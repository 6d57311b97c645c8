package layout

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// marginShare is the part of a page's height, at the top and at the bottom, in which running heads are looked for.
	marginShare = 0.2
	// marginLines is how many lines a running head or foot may have.
	marginLines = 4
	// fewestRepeats is on how many pages of a longer document a line must recur.
	fewestRepeats = 3
	// longestLead is by how much a page number may exceed the page's position, if nothing else shows it to be one.
	longestLead = 20
)

var (
	runningChapter = regexp.MustCompile(`(?i)^(chapter|appendix|kapitel|anhang|chapitre|annexe|cap[ií]tulo|capitolo|глава) (\d+|[A-Z])\.$`)
	number         = regexp.MustCompile(`\d+`)
	namedPage      = regexp.MustCompile(`(?i)(?:^|\PL)(?:page|p\.|seite|página|pagina|стр\.):? ?(\d+)`)
	pageNumber     = regexp.MustCompile(`^[-–—(\[ ]*(?:(?i:page|p\.|seite|página|pagina|стр\.) ?)?(\d{1,4}|[ivx]{1,6})(?: ?(?:/|of|von|de|sur|di) ?\d{1,4})?[-–—)\] ]*$`)
)

// place is a height on the page, counted from the top or, if it is negative, from the bottom.
type place int

// sighting is something that running heads share from page to page.
type sighting struct {
	place place
	text  string
	// offset is the difference between a number in the line and the page's number.
	offset int
}

// marginLine is a line near the top or the bottom of a page.
type marginLine struct {
	line
	place     place
	sightings []sighting
	// apart says that a space or a table's rule sets the line off from the next one inward.
	apart bool
	// tagged says that the structure tree has the line as content.
	tagged bool
}

// dropRunningHeads removes the lines that recur at the edge of pages, page numbers, and turned text that recurs, such as a watermark.
func dropRunningHeads(pages []*page, body Font) {
	var margins [][]marginLine
	// standsApart has the lines that are set off on some page, though the text may crowd them on others.
	seen, standsApart := map[sighting]int{}, map[string]bool{}
	for _, p := range pages {
		for _, margin := range p.margins(body) {
			margins = append(margins, margin)
			for _, l := range margin {
				if l.apart {
					standsApart[l.text()] = true
				}
				for _, s := range l.sightings {
					seen[s]++
				}
			}
		}
	}
	enough := min(fewestRepeats, max(2, (len(pages)+1)/2))
	recurs := func(l marginLine) bool {
		return slices.ContainsFunc(l.sightings, func(s sighting) bool {
			n := 0
			for _, s.place = range []place{l.place - 1, l.place, l.place + 1} {
				n += seen[s]
			}
			// Large text is a title, though several slides or chapters share it, unless nearly every page has it.
			return n >= enough && (l.size < 1.3*body.Size || 10*n > 8*len(pages) && n > 2)
		})
	}
	// The head of a short chapter does not recur, but it stands where those of the others do.
	type slot struct {
		place place
		size  float64
	}
	recurring, used := map[slot]int{}, map[slot]int{}
	for _, margin := range margins {
		for _, l := range margin {
			if used[slot{l.place, l.size}]++; recurs(l) {
				recurring[slot{l.place, l.size}]++
			}
		}
	}
	for _, margin := range margins {
		end := 0
		for i, l := range margin {
			at := slot{l.place, l.size}
			inSlot := recurring[at] >= fewestRepeats && 2*recurring[at] > used[at]
			if !recurs(l) && !inSlot && (i > 0 || !pageNumber.MatchString(l.text()) || l.size > 1.3*body.Size) {
				break
			}
			if standsApart[l.text()] {
				end = i + 1
			}
		}
		for _, l := range margin[:end] {
			l.page.words = without(l.page.words, l.words)
		}
	}
	dropRecurringTurnedText(pages, enough)
	dropRecurringArtifacts(pages)
}

// margins returns the outermost lines at the top and at the bottom, each from the edge inward. A caption or a tagged heading ends a margin.
func (p *page) margins(body Font) [2][]marginLine {
	lines := p.linesOf(p.words)
	content, headings := p.taggedMarks()
	var margins [2][]marginLine
	for side := range margins {
		for i, l := range lines[:min(len(lines), marginLines)] {
			depth := l.base - float64(side)*p.Bottom
			if math.Abs(depth) > marginShare*p.Height() || l.table() != nil || len(lines) == 1 && !pageNumber.MatchString(l.text()) {
				break
			}
			if isCaption(l.text()) || slices.ContainsFunc(l.words, func(w word) bool { return headings[w.mark] }) {
				break
			}
			m := marginLine{line: l, place: place(math.Round(depth / 2)), apart: true}
			m.tagged = all(l.words, func(w word) bool { return content[w.mark] })
			if i+1 < len(lines) && lines[i+1].table() == nil {
				m.apart = !l.touchesInHeight(lines[i+1])
			}
			m.sightings = sightingsOf(m, body)
			margins[side] = append(margins[side], m)
		}
		slices.Reverse(lines)
	}
	return margins
}

func (l line) touchesInHeight(o line) bool {
	return max(l.Top, o.Top)-min(l.Bottom, o.Bottom) < 0.7*min(l.size, o.size)
}

func sightingsOf(l marginLine, body Font) []sighting {
	text := l.text()
	sightings := []sighting{{place: l.place, text: text}}
	// "Chapter 6." recurs, though the section that is named beside it changes with each page.
	if words := strings.SplitN(text, " ", 3); len(words) == 3 && !l.hasLeader() && runningChapter.MatchString(words[0]+" "+words[1]) {
		sightings = append(sightings, sighting{place: l.place, text: words[0] + " " + words[1]})
	}
	if l.size > 1.3*body.Size {
		return sightings
	}
	// Headings and invoices are numbered too, and may rise with the page. Such a line needs a sign that its number is the page's.
	standsOut := l.size > 1.1*body.Size || l.isBold() && !body.Bold
	for _, digits := range slices.Compact(number.FindAllString(text, 8)) {
		n, _ := strconv.Atoi(digits)
		offset := n - l.page.number
		gap := l.gapBeside(digits)
		// A page number that stands apart at either end marks the line, whatever else it says.
		apart := !l.tagged && !l.hasLeader() && (gap > 2 || gap > 0 && !standsOut)
		if apart {
			sightings = append(sightings, sighting{place: l.place, offset: offset})
		}
		if apart || namesPage(text, digits) || !l.tagged && !standsOut && (offset <= longestLead || l.barsOff(digits)) {
			sightings = append(sightings, sighting{l.place, "#" + lettersOf(text), offset})
		}
	}
	return sightings
}

// isPageNumber reports whether the text is the digits as a page number, such as "7", "– 7 –" or "7 / 20".
func isPageNumber(text, digits string) bool {
	match := pageNumber.FindStringSubmatch(text)
	return text == digits || match != nil && match[1] == digits
}

// namesPage reports whether the text is only a page number, or calls the digits one.
func namesPage(text, digits string) bool {
	named := namedPage.FindStringSubmatch(text)
	return isPageNumber(text, digits) || named != nil && named[1] == digits
}

// gapBeside returns the gap, in ems, that sets the digits off at either end of the line, or 0 if none does.
func (l line) gapBeside(digits string) float64 {
	switch segments := l.segments(); {
	case len(segments) < 2:
		return 0
	case isPageNumber(last(segments).text(), digits):
		return (last(segments).Left - segments[len(segments)-2].Right) / l.size
	case isPageNumber(segments[0].text(), digits):
		return (segments[1].Left - segments[0].Right) / l.size
	default:
		return 0
	}
}

// barsOff reports whether a bar or a bullet sets the digits off, as in "Nature | Vol 500 | 1383".
func (l line) barsOff(digits string) bool {
	parts := strings.FieldsFunc(l.text(), func(r rune) bool { return strings.ContainsRune("|•·", r) })
	return slices.ContainsFunc(parts, func(part string) bool { return isPageNumber(part, digits) })
}

func dropRecurringTurnedText(pages []*page, enough int) {
	key := func(p *page) string {
		var text strings.Builder
		for _, w := range p.turned {
			text.WriteString(lettersOf(w.text))
		}
		return text.String()
	}
	seen := map[string]int{}
	for _, p := range pages {
		seen[key(p)]++
	}
	for _, p := range pages {
		if text := key(p); text != "" && seen[text] >= enough && len(p.turned) < len(p.words) {
			p.turned = nil
		}
	}
}

// dropRecurringArtifacts removes, anywhere on the page, what recurs in place and is declared to be no content.
func dropRecurringArtifacts(pages []*page) {
	type stamp struct {
		text string
		Box
	}
	seen := map[stamp]int{}
	for _, p := range pages {
		for _, w := range p.words {
			if w.mark == Artifact && w.table == nil {
				seen[stamp{w.text, w.Box}]++
			}
		}
	}
	for _, p := range pages {
		p.words = slices.DeleteFunc(p.words, func(w word) bool {
			return w.mark == Artifact && seen[stamp{w.text, w.Box}] >= max(fewestRepeats, len(pages)/3)
		})
	}
}
