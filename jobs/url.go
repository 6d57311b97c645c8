package jobs

import (
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/publicsuffix"
)

// MaxURLLength is the longest URL that becomes a job, in bytes.
const MaxURLLength = 32 << 10

const maxOriginLength = len("https://") + 254 + len(":65535")

// URL is an http or https URL in WHATWG form, with no user info, and with no
// fragment unless that is a route. Two URLs name one page if they are equal.
// Only ParseURL and Resolve make one: the methods rely on the form.
type URL string

// Site is a registrable domain or an IP address: the unit that budgets count.
type Site string

// ParseURL reads a URL as a browser's address bar does: example.org/a means https.
func ParseURL(input string) (URL, *Failure) {
	input = strings.TrimSpace(input)
	if startsWithHost(input) {
		input = "https://" + input
	}
	return URL("").Resolve(input)
}

// ParseHost reads a host name, an IP address or a URL, for a caller that wants only its Host or Site.
func ParseHost(input string) (URL, error) {
	address := strings.TrimSpace(input)
	if ip, err := netip.ParseAddr(address); err == nil && ip.Is6() {
		address = "[" + address + "]"
	}
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, failure := ParseURL(address)
	if failure != nil {
		return "", fmt.Errorf("%q is not a site such as example.org", input)
	}
	return u, nil
}

// startsWithHost tells example.org/a and localhost:3000 from mailto:a, and from words that are no URL.
func startsWithHost(input string) bool {
	authority := before(before(before(input, '/'), '?'), '#')
	host, port, hasPort := strings.Cut(authority, ":")
	if _, err := strconv.ParseUint(port, 10, 16); hasPort && err != nil {
		return false
	}
	return host == "localhost" || strings.Contains(strings.Trim(host, "."), ".") && !strings.ContainsAny(host, " \t@")
}

// Resolve reads ref as a browser would in a page at u.
func (u URL) Resolve(ref string) (URL, *Failure) {
	if len(ref) > MaxURLLength {
		return "", Blocked(RuleInvalidURL, "the URL is longer than %d bytes", MaxURLLength)
	}
	resolved, ok := u.resolvePlain(ref)
	if !ok {
		var failure *Failure
		if resolved, failure = u.resolveAny(ref); failure != nil {
			return "", failure
		}
	}
	if len(resolved.Origin()) > maxOriginLength {
		return "", Blocked(RuleInvalidURL, "the host name is longer than DNS allows")
	}
	return resolved, nil
}

func (u URL) resolveAny(ref string) (URL, *Failure) {
	parsed, err := whatwg.ParseRef(string(u), ref)
	switch {
	case err != nil:
		return "", Blocked(RuleInvalidURL, "%.200q is not a URL", HideUserinfo(ref))
	case parsed.Scheme() != "http" && parsed.Scheme() != "https":
		return "", Blocked(RuleScheme, "only http and https URLs are fetched, not %.40q", parsed.Protocol())
	case parsed.Username() != "" || parsed.Password() != "":
		return "", Blocked(RuleUserinfo, "the URL holds a user name or password; send credentials with --header")
	}
	return URL(parsed.Href(!isRoute(parsed.Hash()))), nil
}

func isRoute(fragment string) bool {
	return strings.HasPrefix(fragment, "#/") || strings.HasPrefix(fragment, "#!")
}

// IsRoute reports whether u ends in a #/ or #! fragment, which only a script can read.
func (u URL) IsRoute() bool { return strings.Contains(string(u), "#") }

// At returns the address that opens u's page at an element's id. A route has its fragment already, and stays as it is.
func (u URL) At(id string) string {
	if id == "" || u.IsRoute() {
		return string(u)
	}
	return string(u) + (&url.URL{Fragment: id}).String()
}

// Scheme returns http or https.
func (u URL) Scheme() string { return before(string(u), ':') }

// Origin returns scheme://host[:port], with no slash after it.
func (u URL) Origin() string {
	start := min(len(u.Scheme())+len("://"), len(u))
	return string(u[:start+len(before(string(u[start:]), '/'))])
}

// Authority returns host[:port], as the Host header has it.
func (u URL) Authority() string {
	_, authority, _ := strings.Cut(u.Origin(), "://")
	return authority
}

// Host returns the host name or address, without brackets or port.
func (u URL) Host() string {
	host, _ := u.splitAuthority()
	return strings.Trim(host, "[]")
}

// Port returns the port, which may be the scheme's own.
func (u URL) Port() uint16 {
	_, port := u.splitAuthority()
	n, _ := strconv.ParseUint(port, 10, 16)
	return uint16(n)
}

// HostPort returns the address to dial.
func (u URL) HostPort() HostPort {
	host, port := u.splitAuthority()
	return HostPort(host + ":" + port)
}

func (u URL) splitAuthority() (host, port string) {
	authority := u.Authority()
	if colon := strings.LastIndexByte(authority, ':'); colon > strings.LastIndexByte(authority, ']') {
		return authority[:colon], authority[colon+1:]
	}
	if u.Scheme() == "https" {
		return authority, "443"
	}
	return authority, "80"
}

// Target returns the path and query, byte for byte as a request line has them.
func (u URL) Target() string {
	return before(string(u[len(u.Origin()):]), '#')
}

// Path returns the path, still percent-encoded.
func (u URL) Path() string {
	return before(u.Target(), '?')
}

// Site returns the site that u belongs to.
func (u URL) Site() Site {
	host := u.Host()
	if addr, err := netip.ParseAddr(host); err == nil {
		return Site(addr.Unmap().String())
	}
	if trimmed := strings.TrimRight(host, "."); trimmed != "" {
		host = trimmed
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return Site(domain)
	}
	return Site(host)
}

// before returns s up to its first mark, or all of it.
func before(s string, mark byte) string {
	if i := strings.IndexByte(s, mark); i >= 0 {
		return s[:i]
	}
	return s
}
