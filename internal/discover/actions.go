package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// LimitAction is a link that would change something on its site.
const LimitAction Limit = "action"

// Acts reports whether a URL that a link has led to would change something for a signed-in visitor, by its address alone.
// root is where the crawl began. Follow keeps all such links out, and more.
func Acts(root, u jobs.URL) bool {
	return nonceOf(u) != "" || actsSignedIn(addressOf(root), addressOf(u))
}

// Commands reports whether a URL names an action or a sign-out. A redirect may carry a nonce for other ends, so only this counts there.
func Commands(u jobs.URL) bool { return addressOf(u).commands() || SignsOut(fetch.Link{URL: u}) }

func actsSignedIn(root, a address) bool {
	area := a.adminArea()
	return a.commands() || a.savesSetting() || area != "" && area != root.adminArea()
}

// actions tells which of one page's links act.
type actions struct {
	signedIn bool
	root     address
	links    []fetch.Link
	inScope  func(jobs.URL) bool
	// census is taken on first use: few pages have a link that needs it.
	census *census
}

// census counts a page's links within the scope.
type census struct {
	all int
	// byFolder counts only those whose names are no strong verbs.
	byNonce, byText, byFolder map[string]int
}

// withoutActions returns a page's links but for those that act or sign out, and the limits that this amounts to within the scope.
func (r *Rules) withoutActions(start Start, links []fetch.Link) (safe []fetch.Link, limits []Limit) {
	page := &actions{signedIn: r.signedIn, links: links, inScope: r.scope(start)}
	if r.signedIn {
		page.root = addressOf(start.Landed)
	}
	safe = make([]fetch.Link, 0, len(links))
	for _, link := range links {
		var limit Limit
		switch nonce := nonceOf(link.URL); {
		case r.signedIn && SignsOut(link):
			limit = LimitSignOut
		case page.has(link, nonce):
			limit = LimitAction
		case nonce != "":
			limit = LimitSessionID
			link.URL = dropParams(link.URL, func(param string) bool { return strings.Contains(param, nonce) })
			fallthrough
		default:
			safe = append(safe, link)
		}
		if limit != "" && !slices.Contains(limits, limit) && page.inScope(link.URL) {
			limits = append(limits, limit)
		}
	}
	return safe, limits
}

// has reports whether a link acts. Markup and nonces show that in any crawl. Words count with credentials, which give them effect.
func (p *actions) has(link fetch.Link, nonce string) bool {
	if link.Marks.Has(fetch.LinkSubmits) {
		return true
	}
	if !p.signedIn && queryOf(link.URL) == "" {
		return false
	}
	isUnwanted := link.Marks.Has(fetch.LinkNoFollow)
	if nonce != "" && (isUnwanted || !p.isOnMostLinks(nonce)) {
		return true
	}
	mayHaveNonce := nonce != "" || hasToken(link.URL)
	if !p.signedIn && !mayHaveNonce && !isUnwanted {
		return false
	}
	a := addressOf(link.URL)
	switch {
	case !p.signedIn && !mayHaveNonce:
		return a.queryCommands()
	case !p.signedIn:
		return a.commands() || p.isControl(link, a)
	case nonce == "" && mayHaveNonce && !staticExtensions[path.Ext(link.URL.Path())]:
		return true
	default:
		return actsSignedIn(p.root, a) || p.isControl(link, a)
	}
}

// isControl weighs a verb in the address or the text against the signs that the link only refers to a page about it.
func (p *actions) isControl(link fetch.Link, a address) bool {
	label := wordsOf(link.Text)
	at, inPath := a.verbSegment()
	inText := forceOf(label)
	orders := len(label) > 0 && forceOfWord(label[0]) != noVerb
	switch {
	case link.Marks.Has(fetch.LinkControl) && (inText != noVerb || len(label) == 0 || orders):
		return isButtonThatActs(a, inPath, inText) || inPath != noVerb && inText != noVerb && len(label) > 1
	case link.Marks.Has(fetch.LinkReference | fetch.LinkNext), readsAsTitle(link.Text):
		return false
	case a.isStatic: // such as /edit/main/notes.md
		return inPath == strongVerb && !a.inManual && (len(label) == 0 || inText != noVerb)
	case a.inManual:
		return inPath == strongVerb && (link.Text == "" || inText != noVerb && p.standsAlone(link, a))
	case inPath == strongVerb:
		return at == len(a.segments)-1 || len(label) == 0 || orders || recordID.MatchString(a.segments[at+1])
	case inPath == weakVerb && inText != noVerb:
		hasObject := orders && len(label) > 1 || len(wordsOf(a.segments[at])) > 1
		return hasObject || a.hasID() && (p.isRepeated(link) || queryOf(a.url) != "")
	case inText == noVerb, namesItself(label, a):
		return false
	case inText == strongVerb:
		return queryOf(a.url) != "" || p.isRepeated(link)
	default:
		return len(label) > 1 && queryOf(a.url) != "" || a.hasID() && p.isRepeated(link)
	}
}

// isButtonThatActs lets "Install" lead to the page of that name.
func isButtonThatActs(a address, inPath, inText force) bool {
	if max(inPath, inText) == strongVerb {
		return inPath == strongVerb || !a.isStatic
	}
	return max(inPath, inText) == weakVerb && !a.isStatic && !a.inManual && (a.hasID() || inPath == weakVerb && len(a.segments) > 1)
}

// namesItself reports whether the text is the name of the page, as "Delete" is of ?id=sql:delete.
func namesItself(label []string, a address) bool {
	endsWithLabel := func(name string) bool {
		words := wordsOf(unescape(name))
		return len(words) >= len(label) && slices.Equal(words[len(words)-len(label):], label)
	}
	if query := queryOf(a.url); query != "" {
		return !a.hasID() && findParam(a.url, func(_, value string) bool { return endsWithLabel(value) }) != ""
	}
	return len(a.segments) > 0 && endsWithLabel(a.segments[len(a.segments)-1])
}

// standsAlone tells a manual's own "Edit" from an entry in its table of contents, which has others of its folder beside it.
func (p *actions) standsAlone(link fetch.Link, a address) bool {
	const fewestOthers = 2
	saysThis := slices.Contains(wordsOf(link.Text), "this")
	return saysThis || queryOf(a.url) != "" || isCapitalized(link.Text) && p.count().byFolder[folderOfLink(link.URL)] < fewestOthers
}

// isOnMostLinks is true of a token that a site puts on its links whatever they do. Those are followed without it.
func (p *actions) isOnMostLinks(nonce string) bool {
	n := p.count().byNonce[nonce]
	return n > 1 && 2*n >= p.count().all
}

// isRepeated is true of the controls in the rows of a list.
func (p *actions) isRepeated(link fetch.Link) bool { return p.count().byText[link.Text] > 1 }

func (p *actions) count() *census {
	if p.census != nil {
		return p.census
	}
	p.census = &census{byNonce: map[string]int{}, byText: map[string]int{}, byFolder: map[string]int{}}
	for _, link := range p.links {
		if !p.inScope(link.URL) {
			continue
		}
		p.census.all++
		p.census.byNonce[nonceOf(link.URL)]++
		p.census.byText[link.Text]++
		if forceOf(wordsOf(path.Base(link.URL.Path()))) != strongVerb {
			p.census.byFolder[folderOfLink(link.URL)]++
		}
	}
	return p.census
}

func folderOfLink(u jobs.URL) string { return path.Dir(strings.TrimSuffix(u.Path(), "/")) }
