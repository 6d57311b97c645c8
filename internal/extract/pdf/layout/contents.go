package layout

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var contentsTitle = regexp.MustCompile(`(?i)^((table of |brief )?contents?|inhalt(sverzeichnis)?|sommaire|table des matières` +
	`|[ií]ndice|содержание|目次|目录)$`)

// listContents makes lists of tables of contents, whether dots or only space lead to their page numbers.
func listContents(blocks []*block) []*block {
	var listed []*block
	contents := map[int]bool{} // the pages on which a few entries are enough
	for _, b := range blocks {
		if b.kind == tabular && b.table.isContents(false) || len(b.lines) == 1 && contentsTitle.MatchString(b.plain()) {
			contents[b.page] = true
		}
	}
	for _, b := range blocks {
		if b.kind != tabular || !b.table.isContents(contents[b.page]) {
			b.isEntry = b.kind == paragraph && !b.isAside && last(b.lines).hasLeader() && isPage(last(last(b.lines).words).text)
			listed = append(listed, b)
			continue
		}
		for _, row := range b.table.rows {
			entry := &block{kind: paragraph, page: b.page, flow: b.flow, isTagged: b.isTagged, isEntry: true}
			for _, c := range row {
				entry.lines = append(entry.lines, c.lines...)
			}
			if len(entry.lines) > 0 {
				listed = append(listed, entry)
			}
		}
	}
	return listed
}

func isPage(text string) bool {
	_, number, _ := strings.Cut(text, leader)
	return pageNumber.MatchString(text) || pageNumber.MatchString(number)
}

// isContents recognises titles, which may be numbered, beside page numbers that never fall. Nothing but "Page" may head those.
func (t *table) isContents(isExpected bool) bool {
	const fewestEntries = 3
	var pages []int
	entries, titleWords := 0, 0
	for y, row := range t.rows {
		filled := slices.DeleteFunc(slices.Clone(row), func(c cell) bool { return !c.isFilled() })
		if len(filled) < 2 {
			continue
		}
		title, page := filled[len(filled)-2].lines, last(last(filled).lines).text()
		switch number, err := strconv.Atoi(page); {
		case len(filled) > 3 || len(filled) == 3 && len(filled[0].lines[0].words) > 2 || !hasLetter(title[0].text()):
			return false
		case err == nil && isPage(page):
			pages = append(pages, number)
		case !isPage(page) && (y > 0 || !namedPage.MatchString(page+" 1")):
			return false
		}
		entries, titleWords = entries+1, titleWords+len(wordsOf(title))
	}
	const firstYear = 1500
	rises := len(pages) >= fewestEntries && slices.IsSorted(pages) && pages[0] < last(pages)
	return isExpected || rises && last(pages) < firstYear && 2*titleWords >= 3*entries
}
