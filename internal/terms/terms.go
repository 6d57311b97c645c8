// Package terms turns a page into its entry in the search index.
//
// The SQL function fetchmill.words splits a query by the same rules. Stems come from the database, for pages as for queries.
package terms

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/outline"
)

const (
	// passageSize is about the bytes of a passage. A page has at most maxPassages, which are longer if need be.
	passageSize = 400
	maxPassages = 50_000
	// maxSection bounds a heading path, in characters.
	maxSection = 500
	// headingCount is how many mentions one in a heading or a defined term is worth.
	headingCount = 3
)

// Page is what is indexed of a stored page.
type Page struct {
	URL jobs.URL
	// Language names a stemmer of Postgres, such as "english".
	Language        string
	Title, Markdown string
	Anchors         []jobs.Anchor
	ContentType     string
}

// Passage is an element of search_entry.passages.
type Passage struct {
	// Start and Length count the Markdown's characters, as SQL does.
	Start  int  `json:"start"`
	Length int  `json:"length"`
	Code   bool `json:"code,omitempty"`
	Opens  bool `json:"opens,omitempty"`
	// Section is the heading path, and Fragment is what the page's URL needs to open there, with its "#".
	Section  string `json:"section,omitempty"`
	Fragment string `json:"fragment,omitempty"`
}

// Text is a page that is split into words, whose stems may not be known yet.
type Text struct {
	passages []Passage
	// lines has the title, and then each passage.
	lines [][]mention
}

// mention is a word at one place.
type mention struct {
	*Word
	// joined says that it makes one name with the word before it.
	joined    bool
	inHeading bool
}

// Split finds a page's passages and words. It adds the words that are new to v.Unknown.
func (v *Vocabulary) Split(page Page) Text {
	text := Text{passages: []Passage{}, lines: [][]mention{v.appendWords(nil, page.Language, fold(page.Title), false)}}
	all := make([]mention, 0, len(page.Markdown)/6)
	bytesBefore, charactersBefore := 0, 0
	pages := outline.PagesOf(page.ContentType, page.Anchors)
	for _, p := range outline.Passages(page.Markdown, page.Anchors, pages, len(page.Markdown)/maxPassages, passageSize) {
		source, first := page.Markdown[p.Start:p.End], len(all)
		for line := range strings.Lines(fold(source)) {
			for inHeading := !p.Code && isTitle(line); line != ""; {
				visible, rest := line, ""
				if !p.Code {
					visible, rest = cutLinkTarget(line)
				}
				all, line = v.appendWords(all, page.Language, visible, inHeading), rest
			}
		}
		passage := Passage{
			Start: charactersBefore + utf8.RuneCountInString(page.Markdown[bytesBefore:p.Start]), Length: utf8.RuneCountInString(source),
			Code: p.Code, Opens: p.Opens, Section: fmt.Sprintf("%.*s", maxSection, strings.Join(p.Path, " > ")),
			Fragment: strings.TrimPrefix(page.URL.At(p.Fragment), string(page.URL)),
		}
		bytesBefore, charactersBefore = p.End, passage.Start+passage.Length
		text.passages, text.lines = append(text.passages, passage), append(text.lines, all[first:])
	}
	return text
}

func (v *Vocabulary) appendWords(mentions []mention, language, text string, inHeading bool) []mention {
	first, known := len(mentions), v.of(language)
	for gap, word := range words(text) {
		found := known[word]
		if found == nil {
			found = v.add(language, word)
		}
		mentions = append(mentions, mention{found, len(mentions) > first && joins(gap), inHeading})
	}
	return mentions
}

// isTitle reports whether a line is a heading, or is all bold as a defined term is. A bold link is an entry in a table of contents.
func isTitle(line string) bool {
	text := strings.TrimSpace(line)
	return line[0] == '#' || strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**") && !strings.HasPrefix(text, "**[")
}
