package meta

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// maxAuthors is how many names are reported.
const maxAuthors = 20

// findAuthor returns the authors' names, joined with "; ". The site's own name is the last resort.
func (d *declared) findAuthor(page *blocks.Page, title int, kinds Kinds) string {
	declared := d.declaredAuthor()
	if declared != "" && !d.isSite(declared) {
		return declared
	}
	for i := range nearTitle(page, title) {
		if name := byline(page, i); name != "" {
			return name
		}
	}
	if declared == "" && kinds.isSigned() {
		for i := range afterTitle(page, title) {
			if name := markedAuthor(page, i); name != "" {
				return name
			}
		}
	}
	return declared
}

func (d *declared) declaredAuthor() string {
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
	return ""
}

// afterTitle yields the short blocks from the title to the comments, where a signature would stand.
func afterTitle(page *blocks.Page, title int) iter.Seq[int] {
	const reach = 300
	return func(yield func(int) bool) {
		for i := title + 1; title >= 0 && i < min(len(page.Blocks), title+reach); i++ {
			b := &page.Blocks[i]
			if b.Words > 30 || page.Within(i).Has(blocks.InNav|blocks.InCode|blocks.InAside|blocks.InQuote) {
				continue
			}
			for e, up := b.Box, 0; up < 3 && int(page.Elements[e].Blocks.Start) > title; e, up = page.Elements[e].Parent, up+1 {
				if class := dom.Attr(page.Elements[e].Node, "class"); strings.HasPrefix(class, "comment") || strings.Contains(class, "related") {
					return
				}
			}
			if !yield(i) {
				return
			}
		}
	}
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

// markedAuthor returns the name in a block that is marked as the author's.
func markedAuthor(page *blocks.Page, i int) string {
	b := &page.Blocks[i]
	if strings.Contains(dom.Attr(page.Elements[page.Elements[b.Box].Parent].Node, "class"), "biblio") {
		return "" // the author of a cited work
	}
	for _, leaf := range page.Leaves[b.Leaves.Start:min(b.Leaves.End, b.Leaves.Start+12)] {
		if leaf.Node.Type != html.TextNode {
			continue
		}
		for e, up := leaf.Element, 0; up < 3 && page.Elements[e].Blocks.Len() <= 2; e, up = page.Elements[e].Parent, up+1 {
			if marksAuthor(page.Elements[e].Node) {
				if name := personName(clean(leaf.Node.Data)); name != "" && !strings.Contains(name, ":") && !isLabel(name) && parseDate(name).IsZero() {
					return name
				}
			}
		}
	}
	return ""
}

// isLabel knows the words that stand where a name might.
func isLabel(text string) bool {
	text = strings.ToLower(text)
	first, _, _ := strings.Cut(text, " ")
	return strings.Contains(text, "author") || strings.Contains(text, "autor") || strings.Count(text, " ") > 4 || //nolint:misspell // German and Spanish
		slices.Contains([]string{"about", "posted", "published", "updated", "share", "follow", "view", "read", "veröffentlicht"}, first)
}

// byline returns the name in a block that is marked as the author's, or that follows "by".
func byline(page *blocks.Page, i int) string {
	if name := markedAuthor(page, i); name != "" {
		return name
	}
	line := clean(page.Text(i))
	if name := withoutBy(line); name != line {
		if first, _ := utf8.DecodeRuneInString(name); unicode.IsUpper(first) {
			return personName(name)
		}
	}
	return ""
}

// marksAuthor reports whether an element is named as an author's, or links to an author's page.
func marksAuthor(n *html.Node) bool {
	for _, a := range n.Attr {
		switch a.Key {
		case "class", "rel", "itemprop":
			if strings.Contains(a.Val, "uthor") && !strings.Contains(a.Val, "uthoriz") && !strings.Contains(a.Val, "uthorit") ||
				strings.Contains(a.Val, "byline") || strings.Contains(a.Val, "username") {
				return true
			}
		case "href":
			if strings.Contains(a.Val, "author") && authorPage.MatchString(a.Val) {
				return true
			}
		}
	}
	return false
}

// authorPage matches /author/ann and ?author=3, but neither authorization.html nor authors.html.
var authorPage = regexp.MustCompile(`\bauthors?[/=]\w`)

func withoutBy(line string) string {
	for _, lead := range [...]string{"by", "written by", "posted by", "words by", "author:", "von", "par", "por"} {
		if len(line) >= len(lead) && strings.EqualFold(line[:len(lead)], lead) && (len(line) == len(lead) || line[len(lead)] == ' ' || line[len(lead)] == ':') {
			return strings.TrimLeft(line[len(lead):], ": ")
		}
	}
	return line
}

// dateStart finds where the date after a name begins.
var dateStart = regexp.MustCompile(`(?:^| )(?:am |le |el )?(?:(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\pL*\.? \d\d?\D|\d)`)

// personName trims a byline to its name, and returns "" for what is none.
func personName(line string) string {
	name := withoutBy(line)
	for _, end := range [...]string{"|", "•", "·", " on ", " - ", " – ", " — ", " / ", " Published", " Updated"} {
		name, _, _ = strings.Cut(name, end)
	}
	if !parseDate(name).IsZero() {
		if at := dateStart.FindStringIndex(name); at != nil {
			name = name[:at[0]]
		}
	}
	name = strings.Trim(name, " ,")
	if len(name) > 100 || strings.Count(name, " ") > 8 || strings.Contains(name, "//") || !strings.ContainsFunc(name, unicode.IsLetter) {
		return ""
	}
	return name
}
