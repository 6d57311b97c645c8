// Package outline splits Markdown at its headings and defined terms, and cuts it into chunks of a size.
// It works line by line, in linear time, and every offset is in bytes.
package outline

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxTitle bounds the bytes of a heading that make its title.
const maxTitle = 500

// Section is a heading and the text below it.
type Section struct {
	// Level is 1 to 6, or 0 for the text above the first heading.
	Level int
	// Title is plain text, without links or emphasis.
	Title string
	// Path has the titles of the enclosing sections, and then this one's.
	Path []string
	// Start is where the heading begins, and End where the next one does, whatever its level.
	Start, End int
	// BodyStart is where the heading, or a definition's last term, ends.
	BodyStart int
	// TreeEnd is where the last of its subsections ends.
	TreeEnd int
}

// Sections splits markdown so that each byte is in one section. A heading inside
// code, a quotation, a list or front matter does not start one.
func Sections(markdown string) []Section {
	return sections(markdown, blocks(markdown))
}

func sections(markdown string, all []block) []Section {
	var found []Section
	var open []int
	for _, b := range all {
		if b.kind != heading {
			if found == nil {
				found = append(found, Section{})
			}
			continue
		}
		for len(open) > 0 && found[open[len(open)-1]].Level >= b.level {
			found[open[len(open)-1]].TreeEnd = b.start
			open = open[:len(open)-1]
		}
		s := Section{Level: b.level, Title: plainTitle(b.title), BodyStart: b.end, TreeEnd: len(markdown)}
		if len(open) > 0 {
			s.Path = slices.Clip(found[open[len(open)-1]].Path)
		}
		s.Path = append(s.Path, s.Title)
		if len(found) > 0 {
			s.Start = b.start
		}
		open, found = append(open, len(found)), append(found, s)
	}
	for i, end := len(found)-1, len(markdown); i >= 0; i-- {
		found[i].End, found[i].TreeEnd = end, max(end, found[i].TreeEnd)
		end = found[i].Start
	}
	return found
}

var parser = goldmark.DefaultParser()

func clipTitle(title string) string {
	return strings.ToValidUTF8(title[:min(len(title), maxTitle)], "")
}

func plainTitle(title string) string {
	title = strings.Join(strings.Fields(clipTitle(title)), " ")
	if !strings.ContainsAny(title, "\\`*_[<&") {
		return title
	}
	source := []byte("# " + title + " #")
	var words []byte
	_ = ast.Walk(parser.Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, ok := n.(*ast.AutoLink); ok && entering {
			words = append(words, link.Label(source)...)
		} else if t, ok := n.(*ast.Text); ok && entering {
			value := t.Value(source)
			if !t.IsRaw() {
				value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
			}
			words = append(words, value...)
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(strings.Fields(string(words)), " ")
}
