package survey

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/jobs"
)

var (
	// challengeTitle allows a site's name before or after, but no other words.
	challengeTitle = regexp.MustCompile(`(?i)(^|[|·–—-] )(just a moment|one moment, please|access denied|attention required|` +
		`pardon our interruption|access to this page has been denied|checking your browser.*|(please )?verify(ing)? (that )?you are (a )?human|` +
		`are you a (robot|human)|robot or human|robot check|human verification|bot verification|vercel security checkpoint|` +
		`client challenge|ddos-guard|making sure you.re not a bot|you have been blocked)[\s.…!?]*($|[|·–—-] )`)
	asksIfHuman = regexp.MustCompile(`(?i)you( a|.)re (a human|human|not a (ro)?bot)|are you (a )?(human|robot)|unusual traffic|` +
		`checking (your browser|if the site connection is secure)`)

	// challengeMarks stand only in the scripts and frames of a challenge. The sensors
	// that the same vendors put on every page of a site are not among them.
	challengeMarks = strings.Fields(`_cf_chl_opt /cdn-cgi/challenge-platform/h/ /orchestrate/ captcha-delivery.com captcha.px-cdn.net
		px-captcha _Incapsula_Resource?SWUDNSAI _Incapsula_Resource?CWUDNSAI gokuProps AwsWafIntegration.checkForceRefresh
		sucuri_cloudproxy_js /.within.website/x/ /.well-known/ddos-guard/ /_sec/cp_challenge/ /_fs-ch-`)
)

// IsWall reports whether the page is a bot wall: it has little text, and a challenge's title or script.
func (p *Page) IsWall() bool {
	if p.own >= plenty {
		return false
	}
	if challengeTitle.MatchString(p.title[:min(len(p.title), 300)]) {
		return true
	}
	for _, n := range slices.Concat(p.scripts, p.frames) {
		src := dom.Attr(n, "src")
		if containsAny(src, challengeMarks) || containsAny(source(n), challengeMarks) {
			return true
		}
		// A CAPTCHA also guards forms, so it takes the question too.
		isCAPTCHA := strings.Contains(src, "captcha") || strings.Contains(src, "challenge")
		if isCAPTCHA && (p.own == 0 && strings.Contains(src, "challenge") || asksIfHuman.MatchString(strings.Join(p.opening, " "))) {
			return true
		}
	}
	return false
}

// DeclaresWall reports whether a response's headers say that it is a challenge.
func DeclaresWall(headers jobs.Headers) bool {
	for _, name := range [...]string{"cf-mitigated", "x-vercel-mitigated", "x-amzn-waf-action"} {
		if value := strings.ToLower(headers[name]); value == "challenge" || value == "captcha" {
			return true
		}
	}
	return false
}

var signInPath = regexp.MustCompile(`(?i)(^|[/._-])(log[_-]?[io]n|sign[_-]?in|sso|oauth2?|authorize)($|[/._-])`)

// IsSignIn reports whether the page at u is there to ask for credentials. Some ask for the name alone at first.
func (p *Page) IsSignIn(u jobs.URL) bool {
	if signInPath.MatchString(u.Path()) {
		return p.password || p.userName && p.own < aParagraph
	}
	return p.password && p.own < aParagraph
}
