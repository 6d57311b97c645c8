// Package manuals finds the paragraphs of a site's pages without labels, so that an extractor's losses can be counted on any folder of HTML.
//
// It uses what an extractor never sees: the site's other pages. Text that many of them share is the template's.
package manuals

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/jobs"
)

// Kind is what a block of a page counts as.
type Kind uint8

// The kinds.
const (
	// Uncounted blocks have no word, or could be either the author's or the template's.
	Uncounted Kind = iota
	// Paragraph is a block of the page's body, however short, with a word outside links: prose, a heading, an item, a cell or a listing.
	Paragraph
	// LinkLine is a block of the body that is nothing but links: a cross-reference, or a line of a table of contents.
	LinkLine
	// Template is a block outside the body that is navigation, or that many pages share.
	Template
)

// Page is one file, with the kind of each of its blocks.
type Page struct {
	Path     string
	Document *extract.Document
	Kinds    []Kind
	// title is the block that heads the page, or -1.
	title int
}

// Load reads the UTF-8 .html files below folder, which hold one site. Of more than most files, it takes an even sample.
func Load(folder string, most int) ([]Page, error) {
	var paths []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		extension := strings.ToLower(filepath.Ext(path))
		if err == nil && entry.Type().IsRegular() && (extension == ".html" || extension == ".htm") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("list %s: %w", folder, err)
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s has no .html files", folder)
	}
	pages := make([]Page, min(len(paths), most))
	for i := range pages {
		path := paths[i*len(paths)/len(pages)]
		pages[i].Path = filepath.Join(folder, path)
		data, err := os.ReadFile(pages[i].Path)
		if err != nil {
			return nil, err
		}
		if pages[i].Document, err = extract.Parse(data, jobs.URL("https://manual.example/"+path)); err != nil {
			return nil, fmt.Errorf("%s: %w", pages[i].Path, err)
		}
	}
	Label(pages)
	return pages, nil
}

// Label sets the Kinds of the pages of one site.
func Label(pages []Page) {
	pagesWith := make(map[uint32]int)
	for _, page := range pages {
		seen := make(map[uint32]bool)
		for _, b := range page.Document.Blocks().Blocks {
			if !seen[b.Hash] {
				seen[b.Hash] = true
				pagesWith[b.Hash]++
			}
		}
	}
	isShared := func(b *blocks.Block) bool { return pagesWith[b.Hash] > max(2, len(pages)/10) }
	for i := range pages {
		pages[i].Kinds = label(pages[i].Document.Blocks(), isShared)
		pages[i].title = pages[i].Document.Measured().Title
	}
}

// label takes for the body the innermost element round the page's own sentences. At the body's two ends,
// before the first sentence and after the last, shared text is not counted.
func label(page *blocks.Page, isShared func(*blocks.Block) bool) []Kind {
	const leastSentence = 8
	isNavigation := func(i int) bool { return page.Within(i).Has(blocks.InNav | blocks.InDialog) }
	kinds, first, last := make([]Kind, len(page.Blocks)), -1, -1
	for i := range page.Blocks {
		if b := &page.Blocks[i]; b.Words-b.LinkWords >= leastSentence && b.EndsSentence() && !isShared(b) && !isNavigation(i) {
			if last = i; first < 0 {
				first = i
			}
		}
	}
	if first < 0 {
		return kinds
	}
	body := page.Elements[page.CommonAncestor(page.Blocks[first].Box, page.Blocks[last].Box)].Blocks
	for i := range page.Blocks {
		switch b := &page.Blocks[i]; {
		case b.Words == 0:
		case i < int(body.Start) || i >= int(body.End):
			if isNavigation(i) || isShared(b) {
				kinds[i] = Template
			}
		case isNavigation(i), (i < first || i > last) && isShared(b):
		case 2*b.LinkWords < b.Words || b.LinkWords < b.Words && i > first && i < last || page.Within(i).Has(blocks.InHeading):
			kinds[i] = Paragraph
		default:
			kinds[i] = LinkLine
		}
	}
	return kinds
}

// Count is how many blocks of one kind there are, and how many of them an extractor dropped.
type Count struct{ All, Dropped int }

// Counts has a Count for each Kind.
type Counts [Template + 1]Count

// Add counts a page, and returns the paragraphs that keep leaves out. A repeat of the title is no loss.
func (c *Counts) Add(page Page, keep []bool) (lost []int) {
	all := page.Document.Blocks().Blocks
	title := page.title
	for i, kind := range page.Kinds {
		if c[kind].All++; keep[i] || title >= 0 && all[i].Hash == all[title].Hash {
			continue
		}
		if c[kind].Dropped++; kind == Paragraph {
			lost = append(lost, i)
		}
	}
	return lost
}
