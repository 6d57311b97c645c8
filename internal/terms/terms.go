// Package terms turns a page into its entry in the search index, and into the chunks to embed.
//
// The SQL function fetchmill.words splits a query by the same rules. Stems come from the database, for pages as for queries.
package terms

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/outline"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// passageSize is about the bytes of a passage. A page has at most maxPassages, which are longer if need be:
	// each takes two of a tsvector's 16,383 positions.
	passageSize = 400
	maxPassages = 8000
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
	Anchors         []fetch.Anchor
	ContentType     string
}

// Passage is an element of search_entry.passages.
type Passage struct {
	// Start and Length count the Markdown's characters, as SQL does.
	Start  int  `json:"start"`
	Length int  `json:"length"`
	Code   bool `json:"code,omitempty"`
	// Section is the heading path, and Fragment is what the page's URL needs to open there, with its "#".
	Section  string `json:"section,omitempty"`
	Fragment string `json:"fragment,omitempty"`
}

// Text is a page that is split into words, whose stems may not be known yet.
type Text struct {
	passages []Passage
	// lines has the title, and then each passage.
	lines []line
}

// line is the words of a title or a passage.
type line struct {
	mentions []mention
	// above has those of the headings and terms that a passage stands under.
	above   []mention
	defines []name
}

// mention is a word at one place.
type mention struct {
	*Word
	// joined says that it makes one name with the word before it.
	joined    bool
	inHeading bool
}

func (page Page) passages() []outline.Passage {
	pages := outline.PagesOf(page.ContentType, page.Anchors)
	if len(page.Markdown) < maxPassages*passageSize {
		if all := outline.Passages(page.Markdown, page.Anchors, pages, 0, passageSize); len(all) <= maxPassages {
			return all
		}
	}
	return outline.Passages(page.Markdown, page.Anchors, pages, len(page.Markdown)/maxPassages+1, passageSize)
}

// Split finds a page's passages and words. It adds the words that are new to v.Unknown.
func (v *Vocabulary) Split(page Page) Text {
	title := fold(page.Title)
	text := Text{passages: []Passage{}}
	text.lines = []line{{
		mentions: v.appendWords(nil, page.Language, title, false),
		defines:  withCapitals(namesIn(title, asTitle), page.Title),
	}}
	all := make([]mention, 0, len(page.Markdown)/6)
	var bytesBefore, charactersBefore int
	var path []string
	var section string
	var above []mention
	for _, p := range page.passages() {
		if !slices.Equal(p.Path, path) {
			path, section = p.Path, fmt.Sprintf("%.*s", maxSection, strings.Join(p.Path, " > "))
			above = v.appendWords(nil, page.Language, fold(section), false)
		}
		source, first := page.Markdown[p.Start:p.End], len(all)
		var defines []name
		for written := range strings.Lines(source) {
			row := fold(written)
			if p.Code {
				all = v.appendWords(all, page.Language, row, false)
				continue
			}
			defines = append(defines, withCapitals(anchored(namesOn(row, page.URL, p.HasTerm), p.Fragment), written)...)
			for inHeading := isTitle(row, p.HasTerm); row != ""; {
				var visible string
				visible, row = cutLinkTarget(row)
				all = v.appendWords(all, page.Language, visible, inHeading)
			}
		}
		passage := Passage{
			Start: charactersBefore + utf8.RuneCountInString(page.Markdown[bytesBefore:p.Start]), Length: utf8.RuneCountInString(source),
			Code: p.Code, Section: section, Fragment: strings.TrimPrefix(page.URL.At(p.Fragment), string(page.URL)),
		}
		bytesBefore, charactersBefore = p.End, passage.Start+passage.Length
		text.passages, text.lines = append(text.passages, passage), append(text.lines, line{all[first:], above, defines})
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

// isTitle reports whether a line is a heading, or is all bold as a defined term is.
// A bold link, or a bold line with a link that defines nothing, is an entry of an index or a table of contents.
func isTitle(line string, hasTerm bool) bool {
	text := strings.TrimSpace(line)
	isBold := strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**")
	return line[0] == '#' || isBold && (hasTerm && !isLink(text) || !strings.Contains(text, "]("))
}

// isLink reports whether a bold line is nothing but a link.
func isLink(text string) bool {
	return strings.HasPrefix(text, "**[") && link.FindString(text) == strings.Trim(text, "*")
}
