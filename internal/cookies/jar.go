// Package cookies reads cookie files, and keeps cookies as RFC 6265 has it.
//
// The jar of net/http would not do: it cannot list its cookies, which a batch must store and hand to the browser.
package cookies

import (
	"cmp"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// maxCookies is what one jar holds. Past it the expired ones go, and then the oldest.
	maxCookies = 1000
	// maxBytes is the size of a name and value past which browsers ignore a cookie.
	maxBytes = 4096
	// longAgo is the expiry of a deleted cookie. It stays in the jar, so that its deletion can be passed on.
	longAgo = 1
)

// Jar holds cookies, and knows which have changed since it was made. It is for one goroutine.
type Jar struct {
	cookies []jobs.Cookie
	changes []jobs.Cookie
}

// NewJar takes cookies as BySite or another jar gave them.
func NewJar(cookies []jobs.Cookie) *Jar { return &Jar{cookies: slices.Clone(cookies)} }

// Live returns the cookies that have not expired.
func (j *Jar) Live() []jobs.Cookie { return slices.DeleteFunc(slices.Clone(j.cookies), hasExpired) }

// Changes returns the cookies that have been set or deleted, for Merge.
func (j *Jar) Changes() []jobs.Cookie { return j.changes }

// For returns the cookies that a request for u carries, those with the longest paths first.
func (j *Jar) For(u jobs.URL) (sent []jobs.Cookie) {
	for _, c := range j.cookies {
		if coversHost(c.Domain, u.Host()) && coversPath(c.Path, u.Path()) && (!c.Secure || isSecure(u)) && !hasExpired(c) {
			sent = append(sent, c)
		}
	}
	slices.SortStableFunc(sent, func(a, b jobs.Cookie) int { return cmp.Compare(len(b.Path), len(a.Path)) })
	return sent
}

// Receive takes the Set-Cookie lines with which u has answered.
func (j *Jar) Receive(u jobs.URL, lines []string) {
	for _, line := range lines {
		if cookie, ok := parseSetCookie(u, line); ok {
			j.set(cookie)
		}
	}
}

// Replace takes all the cookies that a browser has ended with, having begun with those of Live.
func (j *Jar) Replace(all []jobs.Cookie) {
	for _, old := range j.Live() {
		if !slices.ContainsFunc(all, sameAs(old)) {
			old.Value, old.Expires = "", longAgo
			j.set(old)
		}
	}
	for _, cookie := range all {
		i := slices.IndexFunc(j.cookies, sameAs(cookie))
		if cookie.Sendable() && (i < 0 || j.cookies[i].Value != cookie.Value || j.cookies[i].Expires < cookie.Expires) {
			j.set(cookie)
		}
	}
}

func (j *Jar) set(cookie jobs.Cookie) {
	if slices.Contains(j.cookies, cookie) {
		return
	}
	j.cookies = Merge(j.cookies, cookie)
	j.changes = Merge(j.changes, cookie)
}

// Merge puts each change in the place of its namesake, or else at the end. It may reuse the slice.
func Merge(cookies []jobs.Cookie, changes ...jobs.Cookie) []jobs.Cookie {
	for _, change := range changes {
		if i := slices.IndexFunc(cookies, sameAs(change)); i >= 0 {
			cookies[i] = change
			continue
		}
		if len(cookies) >= maxCookies {
			victim := max(0, slices.IndexFunc(cookies, hasExpired))
			cookies = slices.Delete(cookies, victim, victim+1)
		}
		cookies = append(cookies, change)
	}
	return cookies
}

// BySite sorts the cookies that have not expired by the site that they belong to, and brings them into a jar's form.
func BySite(cookies []jobs.Cookie) map[jobs.Site][]jobs.Cookie {
	bySite := map[jobs.Site][]jobs.Cookie{}
	for _, cookie := range cookies {
		name, hasSubdomains := strings.CutPrefix(cookie.Domain, ".")
		host, err := jobs.ParseHost(name)
		if err != nil || cookie.Name == "" || hasExpired(cookie) {
			continue
		}
		cookie.Domain, cookie.Path = domainOf(host, hasSubdomains), cmp.Or(cookie.Path, "/")
		bySite[host.Site()] = Merge(bySite[host.Site()], cookie)
	}
	return bySite
}

// SiteOf returns the site of a cookie that comes from a jar.
func SiteOf(c jobs.Cookie) jobs.Site {
	return jobs.URL("https://" + strings.TrimPrefix(c.Domain, ".") + "/").Site()
}

func domainOf(host jobs.URL, hasSubdomains bool) string {
	if hasSubdomains && !addressOf(host).IsValid() {
		return "." + host.Host()
	}
	return host.Host()
}

// parseSetCookie takes any name and value, as browsers do. net/http drops a cookie that has quotes, brackets or letters outside ASCII.
func parseSetCookie(u jobs.URL, line string) (cookie jobs.Cookie, ok bool) {
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, hasValue := strings.Cut(pair, "=")
	given, err := http.ParseSetCookie("name=value;" + attributes)
	if err != nil || !hasValue || len(pair) > maxBytes {
		return cookie, false
	}
	cookie = jobs.Cookie{
		Name: strings.TrimSpace(name), Value: strings.TrimSpace(value), Domain: u.Host(), Path: given.Path,
		Expires: expiryOf(given), HTTPOnly: given.HttpOnly, Secure: given.Secure, SameSite: sameSiteNames[given.SameSite],
	}
	if !strings.HasPrefix(cookie.Path, "/") {
		cookie.Path = cmp.Or(u.Path()[:strings.LastIndexByte(u.Path(), '/')], "/")
	}
	if given.Domain != "" {
		parent, err := jobs.ParseHost(strings.TrimPrefix(given.Domain, "."))
		if err != nil || parent.Site() != u.Site() { // as a public suffix is
			return cookie, false
		}
		cookie.Domain = domainOf(parent, true)
	}
	return cookie, cookie.Name != "" && cookie.Sendable() && coversHost(cookie.Domain, u.Host())
}

var sameSiteNames = map[http.SameSite]string{
	http.SameSiteStrictMode: "Strict", http.SameSiteLaxMode: "Lax", http.SameSiteNoneMode: "None",
}

func expiryOf(cookie *http.Cookie) float64 {
	switch {
	case cookie.MaxAge < 0:
		return longAgo
	case cookie.MaxAge > 0:
		return float64(time.Now().Unix()) + float64(cookie.MaxAge)
	case cookie.Expires.IsZero():
		return 0
	default:
		return max(float64(cookie.Expires.Unix()), longAgo)
	}
}

func hasExpired(c jobs.Cookie) bool { return c.Expires > 0 && c.Expires < float64(time.Now().Unix()) }

// sameAs matches the cookie whose place c would take.
func sameAs(c jobs.Cookie) func(jobs.Cookie) bool {
	return func(other jobs.Cookie) bool {
		return other.Name == c.Name && other.Domain == c.Domain && other.Path == c.Path
	}
}

func coversHost(domain, host string) bool {
	return host == domain || strings.HasPrefix(domain, ".") && strings.HasSuffix("."+host, domain)
}

func coversPath(own, path string) bool {
	rest, found := strings.CutPrefix(path, own)
	return found && (rest == "" || rest[0] == '/' || strings.HasSuffix(own, "/"))
}

// isSecure counts this machine as secure, as browsers and curl do.
func isSecure(u jobs.URL) bool {
	return u.Scheme() == "https" || coversHost(".localhost", u.Host()) || addressOf(u).IsLoopback()
}

// addressOf is zero for a host that has a name.
func addressOf(u jobs.URL) netip.Addr {
	address, _ := netip.ParseAddr(strings.Trim(u.Host(), "[]"))
	return address
}
