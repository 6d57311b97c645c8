package terms

import (
	"strconv"
	"strings"
)

// counts are the only ones that the index knows, as fetchmill.postings has them. A query looks up each.
var counts = [...]int{34, 21, 13, 8, 5, 3, 2, 1}

// minPairs is the least size of a Bloom filter, in bytes. Postgres moves long values out of a row only if that is as long as this.
const minPairs = 2048

// Entry has the columns of search_entry that come from a page's text.
type Entry struct {
	Length, TitleLength int
	Terms               []string
	Stems, Pairs        []byte
	Passages            []Passage
}

// Entry needs the stems of all words.
func (t Text) Entry() Entry {
	e := Entry{Passages: t.passages, TitleLength: len(t.lines[0])}
	for _, line := range t.lines[1:] {
		e.Length += len(line)
	}
	e.Stems, e.Pairs = make([]byte, 0, 7*e.Length), make([]byte, max(minPairs, e.Length))
	var before int64
	for _, line := range t.lines {
		for _, m := range line {
			e.Stems = append(append(e.Stems, ' '), m.Stem...)
			pair := 31*before + m.Hash
			e.Pairs[pair/8%int64(len(e.Pairs))] |= 1 << (pair % 8)
			before = m.Hash
		}
		e.Stems = append(e.Stems, '\n')
	}
	e.Stems = append(e.Stems, ' ')

	inTitle, inText := tally(t.lines[:1], e.TitleLength), tally(t.lines[1:], e.Length)
	e.Terms = make([]string, 0, len(inTitle)+len(inText))
	var memory strings.Builder // one allocation in place of one for each term
	memory.Grow(12 * cap(e.Terms))
	add := func(stem, suffix string) {
		start := memory.Len()
		memory.WriteString(stem)
		memory.WriteByte(' ')
		memory.WriteString(suffix)
		e.Terms = append(e.Terms, memory.String()[start:])
	}
	for stem := range inTitle {
		add(stem, "t")
	}
	for stem, count := range inText {
		add(stem, strconv.Itoa(rounded(count)))
	}
	return e
}

// tally counts the mentions of each stem, and of each pair of stems that make one name.
func tally(lines [][]mention, length int) map[string]int {
	found := make(map[string]int, min(length/2, 2048))
	for _, line := range lines {
		for i, m := range line {
			worth := 1
			if m.inHeading {
				worth = headingCount
			}
			found[m.Stem] += worth
			if m.AccentedStem != "" {
				found[m.AccentedStem] += worth
			}
			if m.joined {
				found[line[i-1].Stem+" "+m.Stem] += worth
			}
		}
	}
	return found
}

func rounded(count int) int {
	for _, known := range counts {
		if count >= known {
			return known
		}
	}
	return 0
}
