package extract

import (
	"strings"
	"unicode"

	"github.com/markusmobius/go-trafilatura"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
)

// The most that go-trafilatura gets: it is quadratic in paragraphs, and reads text again at each level round it.
const maxTrafilaturaNodes, maxTrafilaturaBlocks, maxTrafilaturaReading = 40_000, 4_000, 6_000_000

// Trafilatura returns the blocks whose text go-trafilatura keeps, or nil if it has no answer or the page is too large for it.
func (d *Document) Trafilatura() []bool {
	page := d.Blocks()
	reading := 0
	for i := range page.Blocks {
		b := &page.Blocks[i]
		reading += int(b.Characters) * int(page.Elements[b.Box].Depth+10)
	}
	if d.size > maxTrafilaturaNodes || len(page.Blocks) > maxTrafilaturaBlocks || reading > maxTrafilaturaReading {
		return nil
	}
	result, err := trafilatura.ExtractDocument(lean(d.root, page.Hidden()), trafilatura.Options{
		EnableFallback: true, ExcludeComments: true, HtmlDateMode: trafilatura.Disabled,
	})
	if err != nil {
		return nil
	}
	var kept strings.Builder
	for n := range result.ContentNode.Descendants() {
		if n.Type == html.TextNode {
			kept.WriteString(n.Data)
		}
	}
	return match(page, letters(kept.String()))
}

// lean copies a tree without the parts that go-trafilatura would copy three times and then drop.
func lean(n *html.Node, hidden map[*html.Node]bool) *html.Node {
	clone := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Attr: append([]html.Attribute(nil), n.Attr...)}
	for c := range n.ChildNodes() {
		switch c.DataAtom {
		case atom.Script, atom.Style, atom.Svg, atom.Meta, atom.Link, atom.Template:
		default:
			if !hidden[c] {
				clone.AppendChild(lean(c, hidden))
			}
		}
	}
	return clone
}

// match finds the blocks in kept, which has lost its markup and white space.
func match(page *blocks.Page, kept string) []bool {
	// A block this long is known by its start or its end. A shorter one could be anywhere, so it must be next to a match.
	const distinct = 32
	keep, texts := make([]bool, len(page.Blocks)), make([]string, len(page.Blocks))
	at := 0
	for i := range keep {
		text := letters(page.Text(i))
		texts[i] = text
		if len(text) < distinct {
			if keep[i] = text != "" && at > 0 && strings.HasPrefix(kept[at:], text); keep[i] {
				at += len(text)
			}
			continue
		}
		start := strings.Index(kept[at:], text[:distinct]) + at
		if start < at {
			start = strings.Index(kept, text[:distinct])
		}
		if start < 0 {
			keep[i] = strings.Contains(kept, text[len(text)-distinct:])
			continue
		}
		keep[i], at = true, start
		if strings.HasPrefix(kept[start:], text) {
			at += len(text)
		}
		for j, before := i-1, kept[:start]; j >= 0 && !keep[j] && strings.HasSuffix(before, texts[j]); j-- {
			keep[j], before = true, before[:len(before)-len(texts[j])]
		}
	}
	for i, text := range texts {
		keep[i] = keep[i] || at == 0 && text != "" && strings.Contains(kept, text)
	}
	return keep
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}
