package blocks

import (
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// markConsent sets InConsent within each box that asks for consent. A box is known by a button that answers, or
// by its name; either way its text must be about consent, and it must not hold the page's own content.
func (p *Page) markConsent() {
	for i := int32(1); int(i) < len(p.Elements); i++ {
		e := &p.Elements[i]
		if e.Within.Has(InConsent | InCode) {
			continue
		}
		var box int32
		if isAnswer(e) {
			box = p.consentBoxRound(i)
		} else if !e.Within.Has(InArticle) && namesConsentBox(e) && p.isAboutConsent(i) {
			box = i
		}
		if box > 0 {
			p.mark(box, InConsent)
		}
	}
}

func isAnswer(e *Element) bool {
	if n := e.Node; e.Leaves.Len() > 2 || n.DataAtom != atom.Button && (n.DataAtom != atom.A || !isToggle(n) && e.Within.Has(InLink)) {
		return false
	}
	label := dom.Text(e.Node)
	return len(label) < 48 && lexicon.Answers(label)
}

func namesConsentBox(e *Element) bool {
	switch n := e.Node; n.DataAtom {
	case atom.Div, atom.Section, atom.Aside, atom.Dialog, atom.Form, atom.Ul, 0:
		if landmark(n) == InDialog {
			return true
		}
		return !e.Within.Has(InMain) && e.Blocks.Len() > 0 && (isConsentName(dom.Attr(n, "id")) || isConsentName(dom.Attr(n, "class")))
	default:
		return false
	}
}

func isConsentName(name string) bool {
	return name != "" && lexicon.ConsentBoxNames.In(name) && (lexicon.ConsentNames.In(name) || lexicon.Dialogs.In(name))
}

// consentBoxRound returns the outermost element round a button that is still all about consent, or 0.
func (p *Page) consentBoxRound(button int32) (box int32) {
	const mostLevels, mostWords = 8, 600
	for e, level := p.Elements[button].Parent, 0; e > 0 && level < mostLevels; e, level = p.Elements[e].Parent, level+1 {
		here := &p.Elements[e]
		var words float32
		for i := here.Blocks.Start; i < here.Blocks.End && words <= mostWords; i++ {
			words += p.Blocks[i].Words
		}
		isNamed := hasName(here.Node, "id", lexicon.ConsentNames) || hasName(here.Node, "class", lexicon.ConsentNames)
		switch {
		case here.Node.DataAtom == atom.Body, words > mostWords && !isNamed:
			return box
		case words < 8 || box > 0 && here.Blocks == p.Elements[box].Blocks:
		case box > 0 && !isNamed, !p.isAboutConsent(e):
			return box
		default:
			box = e
		}
	}
	return box
}

// isAboutConsent reports whether much of an element's text is on that topic, and it holds none of the marks of a page's own content.
func (p *Page) isAboutConsent(e int32) bool {
	const mostElements, mostBlocks = 5000, 30
	below := p.Subtree(e)
	for _, c := range below[:min(len(below), mostElements)] {
		if c.Within.Has(InCode) || landmark(c.Node).Has(InMain|InArticle) || c.Node.DataAtom == atom.H1 && !c.Within.Has(InDialog) {
			return false
		}
	}
	var onTopic, all float32
	r := p.Elements[e].Blocks
	for i := r.Start; i < min(r.End, r.Start+mostBlocks); i++ {
		if all += p.Blocks[i].Words; lexicon.ConsentTopics.In(p.Text(int(i))) {
			onTopic += p.Blocks[i].Words
		}
	}
	return 3*onTopic > all
}
