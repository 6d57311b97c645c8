package classify

import (
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// markDetails marks the tables and lists of facts, which may stand anywhere: specifications, ingredients, a job's terms.
func (p *Page) markDetails(own []bool) {
	titleInMain := p.Title >= 0 && p.Within(p.Title).Has(blocks.InMain)
	labels := make(map[int32]int)
	for i := 0; i < len(own); i++ {
		b := &p.Blocks[i]
		if !own[i] || b.Words > shortLine || b.LinkWords == b.Words || titleInMain && !p.Within(i).Has(blocks.InMain|blocks.InAside) {
			continue
		}
		isRecipeFact := b.Digits > 0 && lexicon.IsRecipeFact(p.Text(i))
		if p.places[b.Owner].roles&promotion != 0 || p.Within(i).Has(blocks.InCode) || b.Words > 3 && b.Colons == 0 && !isRecipeFact {
			continue
		}
		switch name := label(p.Text(i)); {
		case lexicon.Ingredients[name], p.isOneThing && lexicon.FactHeadings[name]:
			i = p.markSection(i, own)
		case isRecipeFact, lexicon.FactLabels[name] && (!p.Within(i).Has(blocks.InForm) || p.isOneThing):
			if p.isOneThing && b.Colons == 0 && i+1 < len(own) && !p.Within(i).Has(blocks.InButton) && p.isValue(i+1) {
				p.markLines(blocks.Range{Start: int32(i), End: int32(i + 2)}, own)
			}
			// One such label may be chance.
			sheet := p.sheetRound(i)
			if labels[sheet]++; sheet > 0 && (labels[sheet] == 2 || labels[sheet] == 1 && p.isOneThing) {
				p.markLines(p.Elements[sheet].Blocks, own)
			}
		}
	}
}

func (p *Page) isValue(i int) bool {
	return p.Blocks[i].Words <= 2*shortLine && p.Blocks[i].LinkWords == 0 && !p.Within(i).Has(blocks.InHeading|blocks.InButton)
}

// sheetRound returns the innermost element round block i that holds several short lines, or 0.
func (p *Page) sheetRound(i int) int32 {
	const leastLines, mostLines, meanWords = 3, 200, 7
	e := p.Blocks[i].Box
	for e > 0 && p.Elements[e].Blocks.Len() < leastLines {
		e = p.Elements[e].Parent
	}
	r := p.Elements[e].Blocks
	own := p.total(r)
	isShort := r.Len() <= mostLines && own.words <= meanWords*float32(r.Len()) && 2*own.linkWords <= own.words
	if !isShort || p.places[e].card != 0 && !p.isOneThing {
		return 0
	}
	return e
}

// markSection marks a heading and the short lines under it, and returns the last block that it read.
func (p *Page) markSection(heading int, own []bool) int {
	const mostLines = 200
	level, e := p.headingLevel(heading), p.Blocks[heading].Box
	for e > 0 && int(p.Elements[e].Blocks.End) <= heading+2 {
		e = p.Elements[e].Parent
	}
	r := blocks.Range{Start: int32(heading), End: int32(heading + 1)}
	for ; r.End < p.Elements[e].Blocks.End && r.Len() < mostLines; r.End++ {
		next := p.headingLevel(int(r.End))
		if next > 0 && (next <= level || level == 0 && r.Len() > 1) || p.Blocks[r.End].Words > 3*shortLine {
			break
		}
	}
	// A row of tabs or a menu has such names too.
	all := p.total(r)
	if r.Len() < 3 || 2*all.linkWords > all.words || p.Within(heading).Has(blocks.InList) && p.Within(heading+1).Has(blocks.InButton) {
		return heading
	}
	p.markLines(r, own)
	return int(r.End) - 1
}

func (p *Page) markLines(r blocks.Range, own []bool) {
	for i := int(r.Start); i < int(r.End); i++ {
		isControl := p.Within(i).Has(blocks.InButton) && !p.Within(i).Has(blocks.InList|blocks.InTable|blocks.InHeading)
		if own[i] && !isControl && !p.buys(i) {
			p.marks[i] = fact
		}
	}
}

// label returns, in lower case, the words that stand before the first colon or the like in a line.
func label(text string) string {
	text = strings.TrimLeft(text, "[(【>»►▶→+ ")
	if end := strings.IndexAny(text, ":：|»>–—.】"); end > 0 {
		text = text[:end]
	}
	return strings.ToLower(strings.TrimSpace(text))
}
