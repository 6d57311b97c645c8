package mcptools

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/fetchmill/fetchmill/internal/outline"
)

const (
	// passageSize is in characters.
	passageSize = 1000
	maxPassages = 8
	maxWords    = 32
)

type passage struct {
	Section string `json:"section,omitempty"`
	// Page is that of a PDF.
	Page int    `json:"page,omitempty"`
	Text string `json:"text"`
}

func (out *readResult) showPassages(p part, query string, skip int) error {
	found := findPassages(p, query)
	if skip > 0 && skip >= len(found) {
		return invalid("offset %d is past the end: with find it counts passages, and %d match", skip, len(found))
	}
	out.note(fmt.Sprintf("Passages that match: %d.", len(found)))
	out.Passages = leading(found[skip:min(skip+maxPassages, len(found))], roomIn(out))
	if next := skip + len(out.Passages); next < len(found) {
		out.NextOffset = next
	}
	return nil
}

// findPassages ranks the passages that have at least half of the query's words. A rare word counts for more than a common
// one, and the exact phrase for more. Words match as substrings, so that stems and unspaced scripts need no rules.
func findPassages(p part, query string) (found []passage) {
	phrase := searchable(query)
	words := wordsOf(phrase)
	chunks := outline.Chunks(p.text(), nil, nil, outline.Sizes{Max: passageSize})
	type candidate struct {
		chunk      outline.Chunk
		text, path string
		score      float64
		hits       int
	}
	candidates := make([]candidate, len(chunks))
	for i, chunk := range chunks {
		candidates[i] = candidate{chunk: chunk, text: searchable(chunk.Text), path: searchable(strings.Join(chunk.Path, " "))}
	}
	for _, word := range words {
		var holders []*candidate
		for i := range candidates {
			if c := &candidates[i]; strings.Contains(c.text, word) || strings.Contains(c.path, word) {
				holders = append(holders, c)
			}
		}
		for _, c := range holders {
			repeats := math.Log1p(float64(strings.Count(c.text, word) + strings.Count(c.path, word)))
			c.score += math.Log1p(float64(len(chunks))/float64(len(holders))) * (1 + repeats/5)
			c.hits++
		}
	}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
		return 2*c.hits < len(words) || !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(c.text, word) })
	})
	var best float64
	for i := range candidates {
		if c := &candidates[i]; strings.Contains(c.text, phrase) {
			c.score *= 1.5
		}
		best = max(best, candidates[i].score)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for _, c := range candidates {
		if c.hits == len(words) || c.score >= best/2 {
			found = append(found, passage{pathOf(c.chunk.Path), p.pages.At(p.start + c.chunk.Start), c.chunk.Text})
		}
	}
	return found
}

var markup = strings.NewReplacer(`\`, "", "*", "", "`", "")

// searchable returns text in lower case, on one line, and without the marks that Markdown puts within a phrase.
func searchable(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(markup.Replace(text))), " ")
}

// wordsOf drops the punctuation of a sentence, and keeps that of a name such as --max-age or c++.
func wordsOf(phrase string) (words []string) {
	isProse := func(c rune) bool {
		return strings.ContainsRune(`"'.,;:!?()`, c) || c > unicode.MaxASCII && unicode.IsPunct(c)
	}
	for field := range strings.FieldsSeq(phrase) {
		if word := cmp.Or(strings.TrimFunc(field, isProse), field); len(words) < maxWords && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}
