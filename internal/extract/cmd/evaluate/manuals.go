package main

import (
	"cmp"
	"io"
	"slices"

	"github.com/fetchmill/fetchmill/internal/extract/classify"
	"github.com/fetchmill/fetchmill/internal/extract/manuals"
)

const worstPages = 10

// holes is a page that lost paragraphs.
type holes struct {
	path  string
	lost  int
	first string
}

// reportManuals counts the paragraphs that the shipped model loses in folders of HTML, each of which holds one site.
func reportManuals(w io.Writer, folders []string, mostPages int) error {
	var all manuals.Counts
	var allPages int
	var worst []holes
	printf(w, "| Folder | Pages | With a hole | Paragraphs | Lost | Lines of links lost |\n|---|---|---|---|---|---|\n")
	line := func(name string, pages, withHoles int, c manuals.Counts) {
		text, links := c[manuals.Paragraph], c[manuals.LinkLine]
		printf(w, "| %s | %d | %d | %d | %d (%.3f%%) | %d of %d |\n",
			name, pages, withHoles, text.All, text.Dropped, 100*float64(text.Dropped)/float64(max(text.All, 1)), links.Dropped, links.All)
	}
	for _, folder := range folders {
		pages, err := manuals.Load(folder, mostPages)
		if err != nil {
			return err
		}
		var counts manuals.Counts
		before := len(worst)
		for _, page := range pages {
			keep := page.Document.Choose(classify.Embedded)
			all.Add(page, keep)
			if lost := counts.Add(page, keep); len(lost) > 0 {
				worst = append(worst, holes{page.Path, len(lost), page.Document.Blocks().Text(lost[0])})
			}
		}
		allPages += len(pages)
		line(folder, len(pages), len(worst)-before, counts)
	}
	line("all", allPages, len(worst), all)

	slices.SortStableFunc(worst, func(a, b holes) int { return cmp.Compare(b.lost, a.lost) })
	printf(w, "\n| Worst pages | Lost | The first |\n|---|---|---|\n")
	for _, page := range worst[:min(len(worst), worstPages)] {
		printf(w, "| %s | %d | %.80q |\n", page.path, page.lost, page.first)
	}
	return nil
}
