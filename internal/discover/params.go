package discover

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

// StripParams drops the query parameters whose names match a glob, and leaves the rest byte for byte.
func StripParams(u jobs.URL, globs []string) jobs.URL {
	if len(globs) == 0 {
		return u
	}
	return dropParams(u, func(param string) bool {
		name, _, _ := strings.Cut(param, "=")
		return slices.ContainsFunc(globs, func(glob string) bool {
			matched, _ := path.Match(strings.TrimSpace(glob), unescape(name))
			return matched && glob != ""
		})
	})
}

func checkParamGlobs(globs []string) error {
	for _, glob := range globs {
		if _, err := path.Match(glob, ""); err != nil {
			return jobs.BadOption("strip-params", "%q: %v", glob, err)
		}
	}
	return nil
}

func queryOf(u jobs.URL) string {
	_, query, _ := strings.Cut(u.Target(), "?")
	return query
}

func dropParams(u jobs.URL, drop func(param string) bool) jobs.URL {
	query := queryOf(u)
	if query == "" {
		return u
	}
	params := strings.Split(query, "&")
	kept := slices.DeleteFunc(params, drop)
	if len(kept) == len(params) {
		return u
	}
	target := u.Path()
	if len(kept) > 0 {
		target += "?" + strings.Join(kept, "&")
	}
	return withTarget(u, target)
}

func withTarget(u jobs.URL, target string) jobs.URL {
	origin := u.Origin()
	return jobs.URL(origin+target) + u[len(origin)+len(u.Target()):]
}

var (
	// sessionNames never name anything else.
	sessionNames = wordSet("jsessionid phpsessid aspsessionid cfid cftoken oscsid zenid")
	// doubtfulNames may also number a story, or a session of a conference.
	doubtfulNames = wordSet("sid sess sessid session sessionid session_id session-id sessionkey session_key sessiontoken session_token")
	// pathSession is how Java and ASP.NET put a session in the path.
	pathSession = regexp.MustCompile(`(?i);(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|/\((?:[a-z]\([\w-]{16,}\))+\)`)
)

// withoutSession drops session ids. Crawls keep no cookies, so such a site mints a new id for
// every page: skipping its links would lose it, and following them as they are would never end.
func withoutSession(u jobs.URL, shared string) jobs.URL {
	if p := u.Path(); WithoutPathSession(p) != p {
		if clean, failure := u.Resolve(string(withTarget(u, WithoutPathSession(p)+u.Target()[len(p):]))); failure == nil {
			u = clean
		}
	}
	return dropParams(u, func(param string) bool {
		name, value, _ := strings.Cut(param, "=")
		name = strings.ToLower(name)
		return sessionNames[name] || doubtfulNames[name] && (param == shared || isToken(value))
	})
}

// isToken tells a value that was drawn at random, or from a clock, from a number or a slug.
func isToken(value string) bool {
	isHex := strings.Trim(value, "0123456789abcdefABCDEF-") == ""
	hasLetter := strings.Trim(value, "0123456789-") != ""
	isSlug := strings.ContainsAny(value, "-_+%/") || !strings.ContainsAny(value, "0123456789")
	return isHex && (len(value) >= 16 || len(value) >= 8 && hasLetter) || len(value) >= 16 && !isSlug
}

// IsOfVisit reports whether a parameter of this name, in lowercase, is a session id or tracks the visitor, whatever its value.
func IsOfVisit(name string) bool { return sessionNames[name] || trackingNames[name] }

// WithoutPathSession drops the session id that Java or ASP.NET has put in a path.
func WithoutPathSession(p string) string {
	if !strings.ContainsAny(p, ";(") {
		return p
	}
	return pathSession.ReplaceAllString(p, "")
}

// sharedSession returns the parameter with a doubtful name that every link carries, if there are several.
func sharedSession(links []jobs.URL) string {
	if len(links) < 2 {
		return ""
	}
	for param := range strings.SplitSeq(queryOf(links[0]), "&") {
		name, _, _ := strings.Cut(param, "=")
		lacks := func(u jobs.URL) bool { return !strings.Contains("&"+queryOf(u)+"&", "&"+param+"&") }
		if doubtfulNames[strings.ToLower(name)] {
			if slices.ContainsFunc(links, lacks) {
				break
			}
			return param
		}
	}
	return ""
}
