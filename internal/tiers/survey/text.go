package survey

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

var (
	asksForJavaScript = regexp.MustCompile(`(?i)\b(enable|turn on|activate|requires?|need|without) javascript|` +
		`javascript (is |must be |to be )?(required|disabled|enabled|not enabled|needed|turned)`)
	copyrightLine = regexp.MustCompile(`(?i)^\s*(©|\(c\)|copyright\b)`)
	cookieNotice  = regexp.MustCompile(`(?i)\b(we|partners|site|website) uses? cookies`)
	templateSlot  = regexp.MustCompile(`\{\{[^{}]{1,80}\}\}`)
)

func (p *Page) text(text string, at place) bool {
	size := countLetters(text)
	switch {
	case size == 0:
		return false
	case at&inBoilerplate != 0:
		return true
	case at&inHidden != 0:
		if size > 25 && !strings.ContainsAny(text, "{<") {
			p.hidden += size
		}
		return false
	case size < aSentence && lexicon.IsLoadingNotice(strings.TrimSpace(text)):
		p.placeholder = true
		return false
	}
	p.opensWithTracking = p.opensWithTracking || p.own < aFewLines && lexicon.Tracking.In(text)
	if p.own < aFewLines && size < aParagraph {
		p.opening = append(p.opening, text)
		switch {
		case size < aFewLines && copyrightLine.MatchString(text),
			at&inMain == 0 && strings.Contains(text, "ookies") && cookieNotice.MatchString(text):
			return true
		case at&inCode == 0 && strings.Contains(text, "{{") && templateSlot.MatchString(text):
			p.unfilled = true
		case size < aFewLines && p.prose < aSentence && mentionsJavaScript(text) && asksForJavaScript.MatchString(text):
			p.wantsScripts = true
			return false
		}
	}
	p.own += size
	if at&inLabel == 0 {
		p.prose += size
		if at&inMain != 0 {
			p.mainProse += size
		}
	}
	return true
}

// mayBePlaceholder spares nearly all text the slow search for a notice of loading.
func mayBePlaceholder(text string) bool {
	const longest = 80
	text = strings.TrimSpace(text)
	return len(text) <= longest && (strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…") || strings.EqualFold(text, "loading"))
}

// mentionsJavaScript spares nearly all text a slow search.
func mentionsJavaScript(text string) bool {
	return strings.Contains(strings.ToLower(text), "javascript")
}

func countLetters(text string) (n int) {
	for _, r := range text {
		switch {
		case r <= ' ', !unicode.IsLetter(r) && !unicode.IsDigit(r):
		case r >= '\u2e80':
			n += 2
		default:
			n++
		}
		if n >= plenty {
			break
		}
	}
	return n
}
