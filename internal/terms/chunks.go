package terms

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/fetchmill/fetchmill/internal/outline"
)

// chunkSizes keep English prose within the 256 tokens on which the smallest models were trained.
var chunkSizes = outline.Sizes{Max: 1200, Min: 300}

// Chunk is a piece of a page that gets a vector.
type Chunk struct {
	// Text starts with the page's title and the headings above it, and has no link targets.
	Text string
	// First and Last number the passages that it spans, from 0.
	First, Last int
}

// Chunks cuts a page so that an edit changes no chunk outside its own section, and the short ones beside it.
func (page Page) Chunks() []Chunk {
	passages := page.passages()
	passageAt := func(offset int) int {
		return min(len(passages)-1, sort.Search(len(passages), func(i int) bool { return passages[i].End > offset }))
	}
	pieces := outline.Chunks(page.Markdown, page.Anchors, nil, chunkSizes)
	chunks := make([]Chunk, 0, len(pieces))
	for _, piece := range pieces {
		text, _ := outline.WithoutLinks(piece.Text, nil)
		if strings.TrimSpace(text) == "" {
			continue
		}
		context := slices.Compact(append([]string{page.Title}, piece.Path...))
		context = slices.DeleteFunc(context, func(title string) bool { return strings.Contains(text, title) })
		if len(context) > 0 {
			text = fmt.Sprintf("%.*s\n\n%s", maxSection, strings.Join(context, " > "), text)
		}
		chunks = append(chunks, Chunk{Text: text, First: passageAt(piece.Start), Last: passageAt(piece.Start + len(piece.Text) - 1)})
	}
	return chunks
}
