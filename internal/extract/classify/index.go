package classify

import "github.com/fetchmill/fetchmill/internal/extract/blocks"

// markIndex marks a list whose items have no price, such as one of jobs or events.
// It follows the title with next to no text between, and each item links.
func (p *Page) markIndex() {
	const leastCards, mostBetween = 4, 40
	if p.Title < 0 || p.Discussion {
		return
	}
	for i := p.Title + 1; i < len(p.Blocks) && p.sums[i].prose-p.sums[p.Title].prose <= mostBetween; i++ {
		card := p.places[p.Blocks[i].Box].card
		if card == 0 || p.places[card].alike < leastCards || !p.isEntry(card) {
			continue
		}
		var entries []blocks.Range
		var words float32
		for e := card; int(e) < len(p.Elements); e++ {
			if r := p.Elements[e].Blocks; p.places[e].path == p.places[card].path && p.isEntry(e) {
				entries, words = append(entries, r), words+p.total(r).words
			}
		}
		// The list must outweigh what else the page has to say. Blogging software declares its lists articles too.
		prose := p.total(p.all()).prose
		if p.isList = len(entries) >= leastCards && (words > prose || !p.Article && 2*words > prose); p.isList {
			for _, r := range entries {
				p.markItem(r)
			}
		}
		return
	}
}

// isEntry reports whether an element has a name that links, and something more.
func (p *Page) isEntry(e int32) bool {
	r := p.Elements[e].Blocks
	own := p.total(r)
	isAside := p.places[e].roles&(furniture|basket|comments|promotion) != 0 || p.Elements[e].Within.Has(blocks.InAside)
	return r.Len() > 1 && own.words <= mostItemWords && own.linkedHeadings == 1 && !isAside && !p.isTemplate(int(r.Start))
}
