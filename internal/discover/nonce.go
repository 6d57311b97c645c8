package discover

import (
	"regexp"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

var (
	// nonceName is a parameter that proves a request to come from the site's own page, which only a request that acts needs.
	nonceName = regexp.MustCompile(`(?i)(?:^|[^n]|[^a]n)nonce|[cx]srf|sectok|sesskey|forgery|` +
		`(?:authenticity|security|form|request|verification|action|post)[-_]?(?:token|key|hash)$`)
	// tokenName may be a nonce too, or else sign a download or continue a list.
	tokenName  = regexp.MustCompile(`(?i)token$`)
	pagingName = regexp.MustCompile(`(?i)page|next|prev|continu|cursor|skip|start`)
)

// nonceOf returns the parameter of u that is a nonce, with its value, or "".
func nonceOf(u jobs.URL) string {
	return findParam(u, func(name, value string) bool {
		const shortestName = 4
		return value != "" && len(name) >= shortestName && nonceName.MatchString(name)
	})
}

// hasToken reports whether u has a parameter that may be a nonce.
func hasToken(u jobs.URL) bool {
	const shortest = 8
	return findParam(u, func(name, value string) bool {
		return len(value) >= shortest && tokenName.MatchString(name) && !pagingName.MatchString(name)
	}) != ""
}

func findParam(u jobs.URL, matches func(name, value string) bool) string {
	for param := range strings.FieldsFuncSeq(queryOf(u), isParamEnd) {
		if name, value, _ := strings.Cut(param, "="); matches(name, value) {
			return param
		}
	}
	return ""
}

func isParamEnd(r rune) bool { return r == '&' || r == ';' }
