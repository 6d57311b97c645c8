package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/markusmobius/go-trafilatura"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/wcxb"
	"github.com/fetchmill/fetchmill/jobs"
)

const allTypes = "all"

// tally sums one extractor's results.
type tally struct {
	name                  string
	f1                    map[string][]float64
	precision, recall     []float64
	code, headings, cells rate
	// proseHeadings are those of articles and documentation.
	proseHeadings rate
	saved         rate
}

func newTally(name string) *tally { return &tally{name: name, f1: make(map[string][]float64)} }

func (t *tally) addText(page *wcxb.Page, markdown string) wcxb.Score {
	score := wcxb.Compare(wcxb.MarkdownWords(markdown), wcxb.Words(page.Content))
	t.f1[page.Type], t.f1[allTypes] = append(t.f1[page.Type], score.F1), append(t.f1[allTypes], score.F1)
	t.precision, t.recall = append(t.precision, score.Precision), append(t.recall, score.Recall)
	t.saved.hits, t.saved.of = t.saved.hits+len(page.HTML)-len(markdown), t.saved.of+len(page.HTML)
	return score
}

// addBlocks counts the wanted listings, headings and cells that were kept.
func (t *tally) addBlocks(page *wcxb.Page, doc *extract.Document, keep []bool) {
	for i, label := range wcxb.Labels(doc.Blocks(), page.Content) {
		switch within := doc.Blocks().Within(i); {
		case label <= 0.5:
		case within.Has(blocks.InCode):
			t.code.add(keep[i])
		case within.Has(blocks.InHeading):
			t.headings.add(keep[i])
			if page.Type == "article" || page.Type == "documentation" {
				t.proseHeadings.add(keep[i])
			}
		case within.Has(blocks.InTable):
			t.cells.add(keep[i])
		}
	}
}

// reportQuality scores the pages of one set against their labels as they were given.
func reportQuality(w io.Writer, pages []*wcxb.Page, models *folds, out string, rivals bool) error {
	auto, chooser := newTally("auto, cross-validated"), newTally("trafilatura")
	full, reference := newTally("full"), newTally("go-trafilatura alone")
	for _, page := range pages {
		doc, err := extract.Parse(page.HTML, page.URL)
		if err != nil {
			return err
		}
		keep := models.choose(page, doc)
		markdown := doc.Render(keep)
		score := auto.addText(page, markdown)
		auto.addBlocks(page, doc, keep)
		if err := save(out, fmt.Sprintf("%.3f-%s-%s.md", score.F1, page.Type, page.ID), markdown); err != nil {
			return err
		}
		if !rivals {
			continue
		}
		if own := doc.Trafilatura(); own != nil {
			keep = own
		}
		chooser.addText(page, doc.Render(keep))
		chooser.addBlocks(page, doc, keep)
		full.addText(page, read(page, jobs.ExtractFull).Markdown)
		reference.addText(page, alone(page, trafilatura.Disabled).ContentText)
	}
	if rivals {
		printTallies(w, pages[0].Set(), auto, chooser, full, reference)
	} else {
		printTallies(w, pages[0].Set(), auto)
	}
	return nil
}

func save(folder, name, markdown string) error {
	if folder == "" {
		return nil
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, name), []byte(markdown+"\n"), 0o644)
}

func printTallies(w io.Writer, set string, tallies ...*tally) {
	line := func(label string, cell func(*tally) string) {
		printf(w, "| %s |", label)
		for _, t := range tallies {
			printf(w, " %s |", cell(t))
		}
		printf(w, "\n")
	}
	printf(w, "\n")
	line(set, func(t *tally) string { return t.name })
	printf(w, "|---|%s\n", strings.Repeat("---|", len(tallies)))
	for _, kind := range slices.Sorted(maps.Keys(tallies[0].f1)) {
		line(fmt.Sprintf("F1, %s (%d)", kind, len(tallies[0].f1[kind])), func(t *tally) string { return mean(t.f1[kind]) })
	}
	line("Precision", func(t *tally) string { return mean(t.precision) })
	line("Recall", func(t *tally) string { return mean(t.recall) })
	line(fmt.Sprintf("Wanted code blocks kept (%d)", tallies[0].code.of), func(t *tally) string { return t.code.String() })
	line(fmt.Sprintf("Wanted headings kept (%d)", tallies[0].headings.of), func(t *tally) string { return t.headings.String() })
	line(fmt.Sprintf("The same in articles and documentation (%d)", tallies[0].proseHeadings.of), func(t *tally) string { return t.proseHeadings.String() })
	line(fmt.Sprintf("Wanted table cells kept (%d)", tallies[0].cells.of), func(t *tally) string { return t.cells.String() })
	line("Bytes saved against the HTML", func(t *tally) string { return t.saved.String() })
}

func mean(values []float64) string {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return fmt.Sprintf("%.3f", sum/float64(len(values)))
}
