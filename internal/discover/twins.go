package discover

import (
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

var (
	// trackingNames only tell a site where its visitor came from.
	trackingNames = wordSet(`fbclid gclid gclsrc gbraid wbraid gad_source gad_campaignid dclid msclkid yclid twclid ttclid igshid srsltid
		li_fat_id epik mc_cid mc_eid _ga _gl _hsenc _hsmi __hstc __hssc __hsfp hsctatracking mkt_tok vero_id oly_anon_id oly_enc_id
		s_kwcid ef_id _openstat pk_campaign pk_kwd pk_source pk_medium pk_content pk_vid`)
	trackingPrefixes = []string{"utm_", "mtm_", "hsa_"}
	// tokenNames may be new on every visit, but may also name a page or let a visitor in.
	tokenNames = wordSet("token _token tk _ _t rnd rand random cb nocache cachebust cachebuster visit visitid visit_id rid requestid")
)

func withoutTracking(u jobs.URL) jobs.URL {
	return dropParams(u, func(param string) bool {
		name := strings.ToLower(nameOf(param))
		return trackingNames[name] || slices.ContainsFunc(trackingPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
}

// sharedTokens returns the parameters with a token's name and a long value that several links have in common.
func sharedTokens(links []Link) (shared []string) {
	const tokenLength = 8
	seen := map[string]bool{}
	for _, link := range links {
		for param := range strings.SplitSeq(queryOf(link.URL), "&") {
			name, value, _ := strings.Cut(param, "=")
			if len(value) < tokenLength || !tokenNames[strings.ToLower(name)] || !strings.ContainsAny(value, "0123456789") {
				continue
			}
			if seen[param] && len(shared) < len(tokenNames) && !slices.Contains(shared, param) {
				shared = append(shared, param)
			}
			seen[param] = true
		}
	}
	return shared
}

// SameAs returns the form in which u is compared with other links: its parameters sorted, and without empty ones and these tokens.
// It is not fetched in that form, since a site may mind.
func SameAs(u jobs.URL, tokens ...string) jobs.URL {
	if !strings.Contains(u.Target(), "?") {
		return u
	}
	params := slices.DeleteFunc(paramsOf(u), func(param string) bool { return slices.Contains(tokens, param) })
	return withTarget(u, strings.TrimSuffix(u.Path()+"?"+strings.Join(params, "&"), "?"))
}

// isWWWTwin reports whether two hosts differ in a leading www.
func isWWWTwin(a, b string) bool {
	return a != b && strings.TrimPrefix(a, "www.") == strings.TrimPrefix(b, "www.")
}
