package training

import (
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/wcxb"
)

// The labelled pages are mostly long, recent and English. A plain copy stands for the rest of the web:
// a short text in the same large template, with no landmarks, no declarations, and names that the model does not know.

// plainCopy parses a page anew, and changes it so. labels are those of the whole page.
func plainCopy(page *wcxb.Page, labels []float32, random *rand.Rand) (*extract.Document, error) {
	doc, err := extract.Parse(page.HTML, page.URL)
	if err != nil {
		return nil, err
	}
	if page.Type == "article" && random.IntN(5) > 0 {
		shorten(blocks.Split(doc.Root(), 0), labels, random)
	}
	makePlain(doc.Root(), random)
	return doc, nil
}

// shorten removes the wanted blocks of an article from the point at which it has a few hundred words.
func shorten(page *blocks.Page, labels []float32, random *rand.Rand) {
	left := 30 + 400*random.Float32()*random.Float32()
	first, last := -1, -1
	for i, b := range page.Blocks {
		if labels[i] < 0.5 {
			continue
		}
		if last = i; left <= 0 && first < 0 {
			first = i
		}
		left -= b.Words
	}
	if first < 0 {
		return
	}
	for _, leaf := range page.Leaves[page.Blocks[first].Leaves.Start:page.Blocks[last].Leaves.End] {
		leaf.Node.Parent.RemoveChild(leaf.Node)
	}
}

// makePlain takes from a page most of what its markup says of its parts.
func makePlain(root *html.Node, random *rand.Rand) {
	// A site that names some parts in English names them so throughout.
	knownOfTen, salt := random.Uint32N(6), random.Uint32()
	declares := random.IntN(3) == 0
	hasHeadings, hasParagraphs := declares || random.IntN(2) == 0, declares || random.IntN(4) > 0
	for n := range root.Descendants() {
		switch n.DataAtom {
		case atom.Nav, atom.Aside, atom.Header, atom.Footer, atom.Main, atom.Article, atom.Section, atom.Figure, atom.Figcaption:
			n.DataAtom, n.Data = atom.Div, "div"
		case atom.Meta:
			n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return !declares && (a.Key == "property" || !hasHeadings) })
		case atom.Script:
			if n.FirstChild != nil && !declares {
				n.FirstChild.Data = ""
			}
		default:
			if !hasHeadings && dom.HeadingLevel(n) > 0 || !hasParagraphs && n.DataAtom == atom.P {
				n.DataAtom, n.Data = atom.Div, "div"
			}
		}
		if dom.Inspect(n) != 0 {
			continue // what is hidden stays so
		}
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
			return a.Key == "role" || a.Key == "itemprop" || strings.HasPrefix(a.Key, "aria-") || strings.HasPrefix(a.Key, "data-")
		})
		for i, a := range n.Attr {
			name, _, _ := strings.Cut(strings.TrimSpace(a.Val), " ")
			if (a.Key == "class" || a.Key == "id") && crc32.Update(salt, crc32.IEEETable, []byte(name))%10 >= knownOfTen {
				n.Attr[i].Val = strings.Map(nextLetter, name)
			}
		}
	}
}

func nextLetter(r rune) rune {
	if 'a' <= r && r < 'z' || 'A' <= r && r < 'Z' {
		return r + 1
	}
	return r
}
