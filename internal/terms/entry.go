package terms

import (
	"strconv"
	"strings"
)

// counts are the only ones that the index knows, as fetchmill.levels has them. A query looks up each.
var counts = [...]int{34, 21, 13, 8, 5, 3, 2, 1}

const (
	// blockSize is the bytes of a Bloom filter that one pair touches. The filter has a byte for each word.
	blockSize = 8
	// maxPlaces is how many positions a tsvector keeps for one term.
	maxPlaces = 255
)

// Entry has the columns of search_entry and search_pairs that come from a page's text.
type Entry struct {
	Length, TitleLength int
	Terms               []Term
	Stems, Pairs        []byte
	Passages            []Passage
}

// Term is a lexeme of search_entry.terms.
type Term struct {
	// Text is a stem with its count, as in "budget 3"; one of the title, "budget t"; or a name with its claim, "work_mem =4".
	Text string
	// Places has a number for each of the first passages with the term: 2 for the first passage, 4 for the second,
	// and one more if the term is stressed there, by a heading or by three mentions. The title has 1.
	Places []uint16
}

// Entry needs the stems of all words.
func (t Text) Entry() Entry {
	e := Entry{Passages: t.passages, TitleLength: len(t.lines[0].mentions)}
	for _, line := range t.lines[1:] {
		e.Length += len(line.mentions)
	}
	e.Stems, e.Pairs = make([]byte, 0, 7*e.Length), make([]byte, (e.Length/blockSize+2)*blockSize)
	var before int64
	for _, line := range t.lines {
		for _, m := range line.mentions {
			e.Stems = append(append(e.Stems, ' '), m.Stem...)
			addPair(e.Pairs, 31*before+m.Hash)
			before = m.Hash
		}
		e.Stems = append(e.Stems, '\n')
	}
	e.Stems = append(e.Stems, ' ')

	inTitle, inText := tallyOf(t.lines[:1], e.TitleLength), tallyOf(t.lines[1:], e.Length)
	e.Terms = make([]Term, 0, len(inTitle.all)+len(inText.all))
	var memory strings.Builder // one allocation in place of one for each term
	memory.Grow(12 * cap(e.Terms))
	add := func(stem, suffix string, places []uint16) {
		start := memory.Len()
		memory.WriteString(stem)
		memory.WriteByte(' ')
		memory.WriteString(suffix)
		e.Terms = append(e.Terms, Term{memory.String()[start:], places})
	}
	for _, s := range inTitle.all {
		add(s.stem, "t", inTitleOnly)
	}
	for _, s := range inText.all {
		add(s.stem, strconv.Itoa(rounded(s.count)), s.places)
	}
	for key, d := range t.definitions() {
		add(key, "="+strconv.Itoa(int(d.claim)), d.places)
	}
	return e
}

// addPair sets three bits in one block, which fetchmill.lacking reads alone.
func addPair(filter []byte, hash int64) {
	block := filter[hash%int64(len(filter)/blockSize)*blockSize:]
	for shift := 16; shift <= 28; shift += 6 {
		bit := hash >> shift & 63
		block[bit/8] |= 1 << (bit % 8)
	}
}

// placeOf takes the title for the passage -1.
func placeOf(passage int) uint16 { return uint16(2*passage + 2) }

var inTitleOnly = []uint16{placeOf(-1) + 1}

// definition is the first place with the best claim to a name.
type definition struct {
	claim  claim
	places []uint16
}

func (t Text) definitions() map[string]definition {
	found := map[string]definition{}
	for i, line := range t.lines {
		for _, n := range line.defines {
			if n.claim > found[n.key].claim {
				found[n.key] = definition{n.claim, []uint16{placeOf(i-1) + 1}}
			}
		}
	}
	return found
}

// tally counts the mentions of each stem, and of each pair of stems that make one name.
type tally struct {
	all   []stemCount
	index map[string]int
}

type stemCount struct {
	stem string
	// count is that of the page, and inPassage that of the last place.
	count, inPassage int
	places           []uint16
}

func tallyOf(lines []line, length int) tally {
	size := min(length/2, 2048)
	t := tally{all: make([]stemCount, 0, size), index: make(map[string]int, size)}
	for passage, line := range lines {
		for i, m := range line.mentions {
			worth := 1
			if m.inHeading {
				worth = headingCount
			}
			t.add(m.Stem, passage, worth)
			if m.AccentedStem != "" {
				t.add(m.AccentedStem, passage, worth)
			}
			if m.joined {
				t.add(line.mentions[i-1].Stem+" "+m.Stem, passage, worth)
			}
		}
		for _, m := range line.above {
			t.add(m.Stem, passage, 0)
		}
	}
	return t
}

// add counts a mention. One that is worth nothing only marks the passage, for a stem that the page has had.
func (t *tally) add(stem string, passage, worth int) {
	i, known := t.index[stem]
	if !known && worth == 0 {
		return
	}
	if !known {
		i = len(t.all)
		t.index[stem], t.all = i, append(t.all, stemCount{stem: stem})
	}
	s, place := &t.all[i], placeOf(passage)
	s.count += worth
	if !known || s.places[len(s.places)-1] < place {
		if len(s.places) == maxPlaces {
			return
		}
		s.places, s.inPassage = append(s.places, place), 0
	}
	if s.inPassage += worth; s.inPassage >= headingCount {
		s.places[len(s.places)-1] = place + 1
	}
}

func rounded(count int) int {
	for _, known := range counts {
		if count >= known {
			return known
		}
	}
	return 0
}
