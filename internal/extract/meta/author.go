package meta

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
)

// maxAuthors is how many names are reported.
const maxAuthors = 20

// findAuthor returns the authors' names, joined with "; ".
func (d *declared) findAuthor(page *blocks.Page, title int) string {
	var names []string
	for _, a := range d.authors[:min(len(d.authors), maxAuthors)] {
		if name := personName(text(cmp.Or(a.Name, d.names[a.ID]))); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		return strings.Join(names, "; ")
	}
	for _, tag := range [...]string{"author", "article:author", "citation_author", "dc.creator", "parsely-author", "sailthru.author", "byl"} {
		if name := personName(d.tag(tag)); name != "" {
			return name
		}
	}
	for i := range nearTitle(page, title) {
		if name := byline(page, i); name != "" {
			return name
		}
	}
	return ""
}

// nearTitle yields the short blocks where a byline or a date would stand: those after the title, then the few before it.
func nearTitle(page *blocks.Page, title int) iter.Seq[int] {
	const after, before = 16, 4
	return func(yield func(int) bool) {
		for step := 1; step <= after+before; step++ {
			i := title + step
			if step > after {
				i = title + after - step
			}
			if i >= 0 && i < len(page.Blocks) && page.Blocks[i].Words <= 24 && !page.Within(i).Has(blocks.InNav|blocks.InCode|blocks.InAside) && !yield(i) {
				return
			}
		}
	}
}

// byline returns the name in a block that is marked as the author's, or that follows "by".
func byline(page *blocks.Page, i int) string {
	b := &page.Blocks[i]
	for _, leaf := range page.Leaves[b.Leaves.Start:min(b.Leaves.End, b.Leaves.Start+12)] {
		if leaf.Node.Type != html.TextNode {
			continue
		}
		for e, up := leaf.Element, 0; up < 3 && page.Elements[e].Blocks.Len() <= 2; e, up = page.Elements[e].Parent, up+1 {
			if marksAuthor(page.Elements[e].Node) {
				if name := personName(clean(leaf.Node.Data)); name != "" && !strings.Contains(name, ":") && !strings.EqualFold(name, "author") && parseDate(name).IsZero() {
					return name
				}
			}
		}
	}
	line := clean(page.Text(i))
	if name := withoutBy(line); name != line {
		if first, _ := utf8.DecodeRuneInString(name); unicode.IsUpper(first) {
			return personName(name)
		}
	}
	return ""
}

func marksAuthor(n *html.Node) bool {
	for _, a := range n.Attr {
		switch a.Key {
		case "class", "rel", "itemprop", "href":
			if strings.Contains(a.Val, "author") || strings.Contains(a.Val, "Author") || strings.Contains(a.Val, "byline") || strings.Contains(a.Val, "username") {
				return true
			}
		}
	}
	return false
}

func withoutBy(line string) string {
	for _, lead := range [...]string{"by", "written by", "posted by", "words by", "author:", "von", "par", "por"} {
		if len(line) >= len(lead) && strings.EqualFold(line[:len(lead)], lead) && (len(line) == len(lead) || line[len(lead)] == ' ' || line[len(lead)] == ':') {
			return strings.TrimLeft(line[len(lead):], ": ")
		}
	}
	return line
}

// personName trims a byline to its name, and returns "" for what is none.
func personName(line string) string {
	name := withoutBy(line)
	for _, end := range [...]string{"|", "•", "·", " on ", " - ", " – ", " — ", " / ", " Published", " Updated"} {
		name, _, _ = strings.Cut(name, end)
	}
	name = strings.Trim(name, " ,")
	if len(name) > 100 || strings.Count(name, " ") > 8 || strings.Contains(name, "//") || !strings.ContainsFunc(name, unicode.IsLetter) {
		return ""
	}
	return name
}
