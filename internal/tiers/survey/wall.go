package survey

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

var (
	// challengeTitle allows a site's name before or after, but no other words.
	challengeTitle = regexp.MustCompile(`(?i)(^|[|·–—-] )(just a moment|one moment, please|access denied|attention required|` +
		`pardon our interruption|access to this page has been denied|checking your browser.*|(please )?verify(ing)? (that )?you are (a )?human|` +
		`are you a (robot|human)|robot or human|robot check|human verification|bot verification|vercel security checkpoint|` +
		`client challenge|ddos-guard|making sure you.re not a bot|you have been blocked)[\s.…!?]*($|[|·–—-] )`)
	asksIfHuman = regexp.MustCompile(`(?i)you( a|.)re (a human|human|not a (ro)?bot)|are you (a )?(human|robot)|unusual traffic|` +
		`checking (your browser|if the site connection is secure)`)
	// challengeText is what only a challenge says.
	challengeText = regexp.MustCompile(`(?i)^\s*((please )?verify(ing)? (that )?you are (a )?human|enable javascript and cookies to continue|` +
		`checking your browser before accessing|request unsuccessful\. incapsula incident)`)

	// challengeMarks stand only in the scripts and frames of a challenge.
	challengeMarks = marks(`_cf_chl_opt /orchestrate/chl_ /orchestrate/jsch/ /orchestrate/managed/ captcha-delivery.com captcha.px-cdn.net
		px-captcha _Incapsula_Resource?SWUDNSAI _Incapsula_Resource?CWUDNSAI gokuProps AwsWafIntegration.checkForceRefresh
		sucuri_cloudproxy_js /.within.website/x/ /.well-known/ddos-guard/ /_sec/cp_challenge/ /_fs-ch-`)
	// sensorMarks may stand on every page of a guarded site, and so count only where there is nothing else.
	sensorMarks = marks(`challenge _Incapsula_Resource perimeterx px-cloud.net datadome awswaf.com`)
)

// IsWall reports whether the page is a bot wall: it has little text, and a challenge's title, words or script.
func (p *Page) IsWall() bool {
	if p.own >= plenty {
		return false
	}
	if challengeTitle.MatchString(p.title[:min(len(p.title), 300)]) ||
		p.own < aFewLines && slices.ContainsFunc(p.opening, challengeText.MatchString) {
		return true
	}
	if p.own+p.hidden >= 2*plenty {
		return false
	}
	isBare := p.own < aSentence && !p.hasMountPoint()
	asks := sync.OnceValue(func() bool { return asksIfHuman.MatchString(strings.Join(p.opening, " ")) })
	return slices.ContainsFunc(slices.Concat(p.scripts(), p.frames), func(n *html.Node) bool {
		src := dom.Attr(n, "src")
		isSensor := sensorMarks.InExactly(src)
		return challengeMarks.InExactly(src) || challengeMarks.InExactly(source(n)) ||
			strings.Contains(src, "/cdn-cgi/challenge-platform/") || isSensor && isBare ||
			(isSensor || strings.Contains(src, "captcha")) && asks() // a CAPTCHA also guards forms
	})
}

// DeclaresWall reports whether a response's headers say that it is a challenge.
func DeclaresWall(headers fetch.Headers) bool {
	for _, name := range [...]string{"cf-mitigated", "x-vercel-mitigated", "x-amzn-waf-action"} {
		if value := strings.ToLower(headers[name]); value == "challenge" || value == "captcha" {
			return true
		}
	}
	return false
}

var signInPath = regexp.MustCompile(`(?i)(^|[/._-])(log[_-]?[io]n|sign[_-]?in|sso|oauth2?|authorize)($|[/._-])`)

// IsSignInPath reports whether u is named as sign-in pages are.
func IsSignInPath(u jobs.URL) bool { return signInPath.MatchString(u.Path()) }

// IsSignIn reports whether the page at u is there to ask for credentials. Some ask for the name alone at first.
func (p *Page) IsSignIn(u jobs.URL) bool {
	if (p.password || p.userName) && IsSignInPath(u) {
		return p.password || p.userName && p.prose < aParagraph
	}
	return p.password && p.prose < aParagraph
}
