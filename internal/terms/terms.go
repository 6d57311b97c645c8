// Package terms turns a page into the keys and weights of its entry in the search index.
//
// The SQL functions fetchmill.words and fetchmill.word_keys read a query by the same rules.
package terms

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"
	"strings"
)

// Key is the hash of a word's stem. Its two lowest bits are a mark.
type Key = int32

// A word that stands out in a page is listed again under a mark, so that the
// best of very many matches are found without reading them all.
const (
	markStrong Key = 1
	markTitle  Key = 2
	markBits       = 2
)

// The constants of BM25, with a fixed usual length so that no weight depends on other pages.
const (
	saturation  = 1.2
	lengthShare = 0.75
	usualLength = 1000 // words
)

const (
	// headingCount is how many mentions one in a heading is worth.
	headingCount = 3
	// A word is strong from this many mentions and this share of the highest BM25 score.
	strongCount = 3
	strongScore = 0.75
	// half of a weight is for the text, and half for the title.
	half = math.MaxUint8 / 2
)

// Entry is what the index holds of a page.
type Entry struct {
	// Keys are distinct and ascending.
	Keys []Key
	// Weights says for each key how much the page is about it.
	Weights []byte
}

type mentions struct {
	key     Key
	count   int
	inTitle bool
}

// tally gathers the mentions of each stem.
type tally struct {
	stems  []mentions
	byWord map[string]int
	byKey  map[Key]int
}

func (t *tally) of(word string) *mentions {
	i, known := t.byWord[word]
	if !known {
		key := keyOf(stem(plain(word)))
		if i, known = t.byKey[key]; !known {
			i = len(t.stems)
			t.stems, t.byKey[key] = append(t.stems, mentions{key: key}), i
		}
		t.byWord[word] = i
	}
	return &t.stems[i]
}

// Of returns the entry for a page. It has a key for the site too.
func Of(site, title, markdown string) Entry {
	guess := min(len(markdown)/12, 4096)
	t := tally{make([]mentions, 0, guess), make(map[string]int, guess), make(map[Key]int, guess)}
	length, titleLength := 0, 0
	for line := range strings.Lines(fold(markdown)) {
		worth := 1
		if line[0] == '#' {
			worth = headingCount
		}
		for line != "" {
			var text string
			text, line = cutLinkTarget(line)
			for word := range words(text) {
				t.of(word).count += worth
				length++
			}
		}
	}
	for word := range words(fold(title)) {
		t.of(word).inTitle = true
		titleLength++
	}

	damping := saturation * (1 - lengthShare + lengthShare*float64(length)/usualLength)
	titleScore := 0.5 + 0.5/math.Sqrt(float64(titleLength))
	// With the weight below the key, one sort orders both.
	pairs := make([]int64, 0, len(t.stems)*5/4)
	add := func(key Key, score float64) { pairs = append(pairs, int64(key)<<8|int64(math.Ceil(score*half))) }
	for _, m := range t.stems {
		score := float64(m.count) / (float64(m.count) + damping)
		if m.inTitle || m.count >= strongCount && score >= strongScore {
			add(m.key|markStrong, 0)
		}
		if m.inTitle {
			add(m.key|markTitle, 0)
			score += titleScore
		}
		add(m.key, score)
	}
	add(keyOf(site)|markStrong|markTitle, 0)
	slices.Sort(pairs)

	entry := Entry{make([]Key, len(pairs)), make([]byte, len(pairs))}
	for i, pair := range pairs {
		entry.Keys[i], entry.Weights[i] = Key(pair>>8), byte(pair)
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

func keyOf(text string) Key {
	hash := sha256.Sum256([]byte(text))
	return Key(binary.BigEndian.Uint32(hash[:])) >> markBits << markBits
}
