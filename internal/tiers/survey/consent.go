package survey

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
	"github.com/fetchmill/fetchmill/jobs"
)

//nolint:misspell // they are not all English
var (
	// consentTitle matches the titles of pages that ask, and policyTitle those of pages that explain.
	consentTitle = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)before you (?:continue|go)|privacy (?:choices|gate)|(?:value|respect|care about) your privacy|cookie ?wall|consent required|` +
			`bevor (?:sie|du) |cookies zustimmen|avant (?:de continuer|d.accéder)|antes de (?:continuar|ir a)|prima di continuare|voordat je|zanim przejdziesz|прежде чем`)
	})
	policyTitle = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)policy|statement|about cookies|\b(?:how|what|why)\b|richtlinie|erklärung|politique|pol[ií]t[iy][ck]a|informativa|beleid|политика|ポリシー|政策`)
	})
	consentAddress = regexp.MustCompile(`(?i)^https?://(?:consent|guce|myprivacy|cmp)\.|` +
		`/(?:(?:cookie|privacy|gdpr|collect)[_-]?)?(?:consent|zustimmung|einwilligung|consentement)(?:\.\w+)?(?:$|[/?])|/(?:cookie|privacy|consent)[_-]?(?:wall|gate)`)
)

// IsConsentAddress reports whether u is named as the pages are to which sites redirect for consent.
func IsConsentAddress(u jobs.URL) bool { return consentAddress.MatchString(u.Origin() + u.Path()) }

// IsConsentWall reports whether the page does nothing but ask for consent to cookies or tracking.
// A page with a banner is none, however short it is. redirected says that a redirect led to a consent address.
func (p *Page) IsConsentWall(redirected bool) bool {
	if !redirected && !p.opensWithTracking && p.own >= aSentence {
		return false
	}
	scan := consentScan{texts: map[*html.Node]*passage{}}
	scan.walk(p.root, p.root, 0)
	prompt := scan.prompt()
	isNamed := redirected || consentTitle().MatchString(p.title)
	switch {
	case prompt == nil && !redirected, !isNamed && policyTitle().MatchString(p.title+" "+p.heading):
		return false
	case prompt == nil: // the buttons may be in a frame
		prompt = p.root
	}

	var aboutConsent, other, outsideProse, outsideLabels int
	for _, text := range scan.texts {
		isInside := contains(prompt, text.block) && (text.at&inMain == 0 || scan.acceptAt&inMain != 0 || isNamed)
		switch {
		case !isInside && text.at&inBoilerplate != 0:
		case !isInside && !(isNamed && text.isAboutConsent):
			outsideProse, outsideLabels = outsideProse+text.prose, outsideLabels+text.labels
			if text.block.DataAtom == atom.H1 && text.at&inMain != 0 {
				outsideProse += text.labels
			}
		case text.isAboutConsent:
			aboutConsent += text.prose
		case text.at&inBoilerplate == 0:
			other += text.prose
		}
	}
	if isNamed {
		return scan.mentionsTracking() && outsideProse < aFewLines && 3*aboutConsent > other
	}
	const longestPrompt = 3 * plenty
	return outsideProse == 0 && outsideLabels < aSentence && aboutConsent > other && aboutConsent < longestPrompt && !scan.isInArticle
}

// passage is the visible text of one block.
type passage struct {
	block *html.Node
	at    place
	// labels counts the letters in headings, links and controls, and prose the others.
	prose, labels                    int
	isAboutConsent, mentionsTracking bool
}

// consentScan collects a page's passages, and its first control that says "Accept".
type consentScan struct {
	texts       map[*html.Node]*passage
	accept      *html.Node
	acceptAt    place
	isInArticle bool
}

func (s *consentScan) walk(n, block *html.Node, at place) {
	for c := range n.ChildNodes() {
		switch {
		case c.Type == html.TextNode:
			s.addText(c.Data, block, at)
		case c.Type != html.ElementNode, c.DataAtom != atom.Body && dom.Inspect(c).Has(dom.Silent|dom.Hidden|dom.Code):
		case s.accept == nil && isAcceptControl(c, at):
			s.accept, s.acceptAt = c, at
			s.isInArticle = slices.ContainsFunc(slices.Collect(c.Ancestors()), dom.Is(atom.Article))
		case dom.IsBlock(c):
			s.walk(c, c, enter(c, at))
		default:
			s.walk(c, block, enter(c, at))
		}
	}
}

func (s *consentScan) addText(text string, block *html.Node, at place) {
	size := countLetters(text)
	if size == 0 {
		return
	}
	found := s.texts[block]
	if found == nil {
		found = &passage{block: block, at: at}
		s.texts[block] = found
	}
	if at&inLabel != 0 {
		found.labels += size
		return
	}
	found.prose += size
	found.isAboutConsent = found.isAboutConsent || lexicon.ConsentText.In(text)
	found.mentionsTracking = found.mentionsTracking || found.isAboutConsent && lexicon.Tracking.In(text)
}

func isAcceptControl(n *html.Node, at place) bool {
	const longestLabel = 60
	var label string
	switch {
	case n.DataAtom == atom.Input && dom.Attr(n, "type") != "hidden":
		label = dom.Attr(n, "value")
	case n.DataAtom == atom.Button, n.DataAtom == atom.A, dom.Attr(n, "role") == "button":
		label = dom.Text(n)
	}
	if at&inMain != 0 && strings.EqualFold(label, "ok") {
		return false // within the content it may answer anything
	}
	return label != "" && len(label) <= longestLabel && lexicon.Accepts(label)
}

func (s *consentScan) mentionsTracking() bool {
	for _, text := range s.texts {
		if text.mentionsTracking {
			return true
		}
	}
	return false
}

// prompt returns the smallest element that holds both the accept control and a mention of tracking, or nil.
func (s *consentScan) prompt() *html.Node {
	if s.accept == nil {
		return nil
	}
	mentions := map[*html.Node]bool{}
	for _, text := range s.texts {
		for n := text.block; text.mentionsTracking && n != nil && !mentions[n]; n = n.Parent {
			mentions[n] = true
		}
	}
	for n := range s.accept.Ancestors() {
		if mentions[n] {
			return n
		}
	}
	return nil
}

func contains(outer, n *html.Node) bool {
	for n != nil && n != outer {
		n = n.Parent
	}
	return n != nil
}
