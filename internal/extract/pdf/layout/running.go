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
)

var (
	runningChapter = regexp.MustCompile(`(?i)^(chapter|appendix|kapitel|anhang|chapitre|annexe|cap[ií]tulo|capitolo|глава) (\d+|[A-Z])\.$`)
	number         = regexp.MustCompile(`\d+`)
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
}

// dropRunningHeads removes the lines that recur at the edge of pages, page numbers, and turned text that recurs, such as a watermark.
func dropRunningHeads(pages []*page, body Font) {
	var margins [][]marginLine
	// standsApart has the lines that are set off on some page, though the text may crowd them on others.
	seen, standsApart := map[sighting]int{}, map[string]bool{}
	for _, p := range pages {
		for _, margin := range p.margins() {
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
			l.page.words = slices.DeleteFunc(l.page.words, func(w word) bool {
				return slices.ContainsFunc(l.words, func(dropped word) bool { return dropped.order == w.order })
			})
		}
	}
	dropRecurringTurnedText(pages, enough)
	dropRecurringArtifacts(pages)
}

// margins returns the outermost lines at the top and at the bottom, each from the edge inward.
func (p *page) margins() [2][]marginLine {
	lines := p.linesOf(p.words)
	var margins [2][]marginLine
	for side := range margins {
		for i, l := range lines[:min(len(lines), marginLines)] {
			depth := l.base - float64(side)*p.Bottom
			if math.Abs(depth) > marginShare*p.Height() || l.table() != nil || len(lines) == 1 && !pageNumber.MatchString(l.text()) {
				break
			}
			m := marginLine{line: l, place: place(math.Round(depth / 2)), apart: true}
			if i+1 < len(lines) && lines[i+1].table() == nil {
				m.apart = !l.touchesInHeight(lines[i+1])
			}
			m.sightings = sightingsOf(m, p.number)
			margins[side] = append(margins[side], m)
		}
		slices.Reverse(lines)
	}
	return margins
}

func (l line) touchesInHeight(o line) bool {
	return max(l.Top, o.Top)-min(l.Bottom, o.Bottom) < 0.7*min(l.size, o.size)
}

func sightingsOf(l marginLine, page int) []sighting {
	text := l.text()
	sightings := []sighting{{place: l.place, text: text}}
	// "Chapter 6." recurs, though the section that is named beside it changes with each page.
	if words := strings.SplitN(text, " ", 3); len(words) == 3 && !l.hasLeader() && runningChapter.MatchString(words[0]+" "+words[1]) {
		sightings = append(sightings, sighting{place: l.place, text: words[0] + " " + words[1]})
	}
	segments := l.segments()
	for _, digits := range slices.Compact(number.FindAllString(text, 8)) {
		n, _ := strconv.Atoi(digits)
		// A page number that stands apart at either end marks the line, whatever else it says.
		if len(l.words) > 1 && (segments[0].text() == digits || last(segments).text() == digits) && !l.hasLeader() {
			sightings = append(sightings, sighting{place: l.place, offset: n - page})
		}
		sightings = append(sightings, sighting{l.place, "#" + lettersOf(text), n - page})
	}
	return sightings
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
