package pdf

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/pdf/layout"
)

// placeholderTitle matches what programs write when the author has given no title: a default, a file's name,
// or a typesetter's job name with its range of pages.
var placeholderTitle = regexp.MustCompile(`(?i)^(untitled.{0,12}|unknown|about:blank|powerpoint presentation|microsoft (word|powerpoint|excel) - .*|.*\.(docx?|pptx?|xlsx?|od[tps]|rtf|indd|qx[dp]|dvi|tex|ps|pdf)|\S+\.(x?html?|xml|txt|eps|tiff?|jpe?g|png|fm|pmd|p65|cdr|vsdx?|wpd)|.*\S \d+\.\.\d+)$`)

// titleOf returns the title that a file declares, or "" if that is a placeholder.
func titleOf(declared string) string {
	if declared = strings.TrimSpace(cleanText(declared)); placeholderTitle.MatchString(declared) {
		return ""
	}
	return declared
}

// openingLine returns the text of a top heading near the start, or else the first paragraph.
func openingLine(body *html.Node) string {
	const searched = 16 // a journal's sidebar may come first
	block := body.FirstChild
	for n, i := block, 0; n != nil && i < searched; n, i = n.NextSibling, i+1 {
		if n.DataAtom == atom.H1 {
			block = n
			break
		}
	}
	if block == nil {
		return ""
	}
	var text strings.Builder
	for n := range block.Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		} else if text.Len() > 0 && (n.DataAtom == atom.Br || n.DataAtom == atom.Li || n.DataAtom == atom.Td || n.DataAtom == atom.Th) {
			break
		}
	}
	line, _, _ := strings.Cut(text.String(), "\n")
	return line
}

// cleanText drops control characters, and the marks that PDFium leaves where it joined a hyphenated word.
func cleanText(text string) string {
	return strings.Map(func(r rune) rune {
		if r == 0xFFFE || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// entriesOf cleans the texts of fields and notes, whose lines end in a carriage return.
func entriesOf(entries []layout.Entry) []layout.Entry {
	lineEnds := strings.NewReplacer("\r\n", "\n", "\r", "\n")
	for i, e := range entries {
		entries[i].Name, entries[i].Text = cleanText(e.Name), strings.TrimSpace(cleanText(lineEnds.Replace(e.Text)))
	}
	return slices.DeleteFunc(entries, func(e layout.Entry) bool { return e.Text == "" })
}

// parseDate reads D:YYYYMMDDHHmmSS+HH'mm', which may end after any part.
func parseDate(date string) time.Time {
	date = strings.ReplaceAll(strings.TrimPrefix(date, "D:"), "'", "")
	date, _, _ = strings.Cut(date, "Z")
	const form = "20060102150405-0700"
	parsed, _ := time.Parse(form[:min(len(date), len(form))], date)
	if parsed = parsed.UTC(); parsed.Year() <= 1 || parsed.Year() > 9999 {
		return time.Time{}
	}
	return parsed
}
