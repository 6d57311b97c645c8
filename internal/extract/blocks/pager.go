package blocks

import (
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// markPagers sets InNav within each bar of "Previous", "Up" and "Next", which manuals seldom put in a nav element.
// The bar is the table round such a link, or else its line.
func (p *Page) markPagers() {
	const mostBlocks, mostWordsABlock = 12, 7
	for i := range p.Elements {
		link := &p.Elements[i]
		if link.Node.DataAtom != atom.A || link.Within.Has(InNav|InHeading) || !turnsPage(link) {
			continue
		}
		bar := link.Parent
		for bar > 0 && !dom.IsBlock(p.Elements[bar].Node) {
			bar = p.Elements[bar].Parent
		}
		if tag := p.Elements[bar].Node.DataAtom; tag == atom.Td || tag == atom.Th {
			for bar > 0 && p.Elements[bar].Node.DataAtom != atom.Table {
				bar = p.Elements[bar].Parent
			}
		}
		r := p.Elements[bar].Blocks
		if r.Len() > mostBlocks || p.Elements[bar].Leaves.Len() > 8*mostBlocks {
			continue
		}
		var plain float32
		for _, b := range p.Blocks[r.Start:r.End] {
			plain += b.Words - b.LinkWords
		}
		if plain <= mostWordsABlock*float32(r.Len()) {
			p.mark(bar, InNav)
		}
	}
}

func turnsPage(link *Element) bool {
	for _, a := range link.Node.Attr {
		if a.Key == "rel" && (a.Val == "next" || a.Val == "prev" || a.Val == "up") || a.Key == "accesskey" && (a.Val == "n" || a.Val == "p" || a.Val == "u") {
			return true
		}
	}
	return false
}
