// Package terms turns pages into the search index: the keys and weights of their words, in segments.
//
// The SQL functions fetchmill.words and fetchmill.word_keys read a query by the same rules.
package terms

import (
	"hash/fnv"
	"math"
	"strings"
)

// Key is the hash of a word's stem.
type Key = int32

// The constants of BM25, with a fixed usual length so that no weight depends on other pages.
const (
	saturation  = 1.2
	lengthShare = 0.75
	usualLength = 1000 // words
)

const (
	// headingCount is how many mentions one in a heading is worth.
	headingCount = 3
	// half of a weight is for the text, and half for the title.
	half = math.MaxUint8 / 2
)

// Entry is what the index holds of a page.
type Entry struct {
	// Keys are distinct.
	Keys []Key
	// Weights says for each key how much the page is about it.
	Weights []byte
}

type mentions struct {
	key     Key
	count   int32
	inTitle bool
}

// tally gathers the mentions of each key.
type tally struct {
	stems  []mentions
	places map[Key]int32
}

func (t *tally) of(key Key) *mentions {
	i, known := t.places[key]
	if !known {
		i = int32(len(t.stems))
		t.stems, t.places[key] = append(t.stems, mentions{key: key}), i
	}
	return &t.stems[i]
}

// Of returns the entry for a page. It has a key for the site too.
func Of(site, title, markdown string) Entry {
	guess := min(len(markdown)/12, 4096)
	t := tally{make([]mentions, 0, guess), make(map[Key]int32, guess)}
	length, titleLength := 0, 0
	for line := range strings.Lines(fold(markdown)) {
		worth := int32(1)
		if line[0] == '#' {
			worth = headingCount
		}
		for line != "" {
			var text string
			text, line = cutLinkTarget(line)
			for word := range words(text) {
				t.of(keyOf(stem(word))).count += worth
				length++
			}
		}
	}
	for word := range words(fold(title)) {
		t.of(keyOf(stem(word))).inTitle = true
		titleLength++
	}
	t.of(keyOf("site " + site))

	damping := saturation * (1 - lengthShare + lengthShare*float64(length)/usualLength)
	titleScore := 0.5 + 0.5/math.Sqrt(float64(titleLength))
	entry := Entry{make([]Key, len(t.stems)), make([]byte, len(t.stems))}
	for i, m := range t.stems {
		score := float64(m.count) / (float64(m.count) + damping)
		if m.inTitle {
			score += titleScore
		}
		entry.Keys[i], entry.Weights[i] = m.key, byte(math.Ceil(score*half))
	}
	return entry
}

// cutLinkTarget returns the text before and after the first "](target)".
func cutLinkTarget(line string) (before, after string) {
	before, rest, _ := strings.Cut(line, "](")
	// Code has brackets too, as in handlers[name](request).
	if end := strings.IndexAny(rest, ") "); end >= 0 && strings.ContainsAny(rest[:end], ":/#") {
		return before, rest[end:]
	}
	return before, rest
}

// keyOf is FNV-1a, which SQL can compute too.
func keyOf(text string) Key {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(text)) // cannot fail
	return Key(hash.Sum32())
}
