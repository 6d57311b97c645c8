package survey

import (
	"regexp"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// routerLine matches what routers and their templates say of a path that they have no route for.
var routerLine = regexp.MustCompile(`(?i)^\W*(no (routes? )?match(es|ed)?\b|cannot (get /|match any route)|route not found|` +
	`unknown (route|page)|(there.s |there is )?nothing (to see )?here\W*$)`)

// isRouterNotFound knows the screen that first says that something failed, and only then what.
func (p *Page) isRouterNotFound() bool {
	if p.own >= aFewLines || p.hasCode {
		return false
	}
	for i, line := range p.opening {
		line = strings.TrimSpace(line)
		if routerLine.MatchString(line) || i > 0 && notFound.line().MatchString(line) {
			return true
		}
		if !lexicon.TellsOfFailure(line) {
			break
		}
	}
	return false
}

// IsErrorScreen reports whether the page says little else than that something has gone wrong.
func (p *Page) IsErrorScreen() bool {
	if p.own >= aFewLines || len(p.opening) == 0 || !lexicon.TellsOfFailure(p.opening[0]) {
		return false
	}
	rest := 0
	for _, line := range p.opening {
		if !lexicon.TellsOfFailure(line) {
			rest += countLetters(line)
		}
	}
	return rest < aSentence
}
