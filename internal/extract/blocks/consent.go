package blocks

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

var (
	// consentTopics are stems that the text of a request for consent has, in the main languages.
	consentTopics = []string{
		"cookie", "consent", "legitimate interest", "vendors", "tracking", "einwillig", "berechtigtes interesse", "traceurs", "toestemming", "consenso",
		"ciastecz", "samtyck", "eväste", "çerez", "куки", "クッキー", "쿠키",
	}
	// consentAnswers are stems of the buttons that answer it.
	consentAnswers = []string{
		"accept", "agree", "allow", "reject", "decline", "got it", "understand", "save", "confirm", "akzept", "zustimm", "stimme zu", "einverstanden", "verstanden", "ablehn",
		"accord", "refus", "acept", "rechaz", "entendido", "accett", "aceit", "concordo", "akkoord", "akcept", "zgadzam", "souhlas", "godkänn", "godta", "hyväksy", "kabul",
		"приня", "принима", "соглас", "同意", "接受", "동의",
	}
	// consentNames are parts of the names of its box, and boxNames those that tell that box from a section about cookies.
	consentNames = []string{"cookie", "consent", "gdpr", "cmp", "vendor", "purposes"}
	boxNames     = []string{"banner", "bar", "notice", "popup", "modal", "dialog", "overlay", "manager", "preferences", "vendor", "purposes"}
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
	return len(label) < 48 && (strings.EqualFold(label, "ok") || mentions(label, consentAnswers))
}

func namesConsentBox(e *Element) bool {
	switch n := e.Node; n.DataAtom {
	case atom.Div, atom.Section, atom.Aside, atom.Dialog, atom.Form, atom.Ul, 0:
		if landmark(n) == InDialog {
			return true
		}
		return !e.Within.Has(InMain) && (hasConsentName(n, "id") || hasConsentName(n, "class"))
	default:
		return false
	}
}

func hasConsentName(n *html.Node, attribute string) bool {
	return hasName(n, attribute, consentNames) && hasName(n, attribute, boxNames)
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
		isNamed := hasName(here.Node, "id", consentNames) || hasName(here.Node, "class", consentNames)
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
		if all += p.Blocks[i].Words; mentions(p.Text(int(i)), consentTopics) {
			onTopic += p.Blocks[i].Words
		}
	}
	return 3*onTopic > all
}

func mentions(text string, stems []string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(text, stem) })
}
