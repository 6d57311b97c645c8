package dashboard

import (
	"html/template"
	"regexp"
	"strings"
)

// matchSign stands in a text where its screen is to open. It is a noncharacter, which Markdown takes for a letter.
const matchSign = "\uFDD0"

var (
	word            = regexp.MustCompile(`[\pL\pN\pM]+`)
	linkDestination = regexp.MustCompile(`\]\([^)\s]*`)
)

// match finds again in a page what a search's snippet shows.
type match struct {
	// marked is an expression for the words that matched, and is empty if none did. around has all of the snippet's.
	marked string
	around []string
}

func matchOf(snippet string) (m match) {
	const mostWords = 100
	var marked []string
	for i, part := range marks(snippet) {
		for _, w := range word.FindAllString(part, mostWords-len(m.around)) {
			if m.around = append(m.around, w); i%2 == 1 {
				marked = append(marked, boundary(w[0])+w+boundary(w[len(w)-1]))
			}
		}
	}
	m.marked = strings.Join(marked, "|")
	return m
}

// boundary is empty beside a letter beyond ASCII, which \b does not know, and whose script may have no spaces.
func boundary(edge byte) string {
	if edge < 0x80 {
		return `\b`
	}
	return ""
}

// locate returns where a marked word is in the line, from an offset on, that has most of the snippet. With none, that is -1.
func (m match) locate(text string, from int) int {
	if m.marked == "" {
		return -1
	}
	marked := regexp.MustCompile(m.marked)
	best, bestScore, at := -1, 0, from
	for line := range strings.Lines(text[from:]) {
		score := 0
		for _, w := range m.around {
			if strings.Contains(line, w) {
				score++
			}
		}
		if score > bestScore {
			shown := linkDestination.ReplaceAllStringFunc(line, func(link string) string { return strings.Repeat(" ", len(link)) })
			if found := marked.FindStringIndex(shown); found != nil {
				best, bestScore = at+found[0], score
			}
		}
		at += len(line)
	}
	return best
}

// mark marks the words in the text of our own HTML, and turns matchSign into the target #match.
func (m match) mark(safe template.HTML) template.HTML {
	if m.marked == "" {
		return safe
	}
	pieces := regexp.MustCompile(`(?i)<[^>]*>|&#?\w+;|` + matchSign + `|` + m.marked)
	return template.HTML(pieces.ReplaceAllStringFunc(string(safe), func(piece string) string {
		switch {
		case piece[0] == '<', piece[0] == '&':
			return piece
		case piece == matchSign:
			return `<span id="match"></span>`
		default:
			return "<mark>" + piece + "</mark>"
		}
	}))
}
