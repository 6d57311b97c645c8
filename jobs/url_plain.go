package jobs

import (
	"net/netip"
	"strconv"
	"strings"
)

// resolvePlain resolves the references that the WHATWG parser would only join to their
// base. They are nearly all links, and the parser costs as much as the rest of a page.
func (u URL) resolvePlain(ref string) (URL, bool) {
	cut := len(before(ref, '#'))
	if isRoute(ref[cut:]) || strings.ContainsAny(ref[cut:], "\t\r\n") {
		return "", false
	}
	ref = ref[:cut]
	if !isPlainText(ref) {
		return "", false
	}
	switch {
	case strings.HasPrefix(ref, "https://"), strings.HasPrefix(ref, "http://"):
		whole := URL(ref)
		if whole.Origin() == ref {
			whole += "/"
		}
		return whole, isPlainAuthority(whole.Authority()) && isPlainPath(whole.Path())
	case u == "", strings.HasPrefix(ref, "?"):
		return "", false
	case strings.HasPrefix(ref, "//"):
		scheme, _, _ := strings.Cut(string(u), "//")
		return u.resolvePlain(scheme + ref)
	case ref == "":
		return URL(before(string(u), '#')), true
	case ref[0] == '/':
		return URL(u.Origin() + ref), isPlainPath(ref)
	default:
		path := u.Path()
		folder := path[:strings.LastIndexByte(path, '/')+1]
		return URL(u.Origin() + folder + ref), ref[0] != '.' && !strings.Contains(ref, ":") && isPlainPath(ref)
	}
}

// unescaped marks the bytes that stand for themselves in both a path and a query.
var unescaped = func() (set [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~!$&()*+,;=:@/?%" {
		set[c] = true
	}
	return set
}()

func isPlainText(s string) bool {
	for i := range len(s) {
		if !unescaped[s[i]] {
			return false
		}
	}
	return true
}

// isPlainPath rules out dot segments, in every spelling.
func isPlainPath(path string) bool {
	return !strings.Contains(path, "/.") && !strings.Contains(path, "%2e") && !strings.Contains(path, "%2E")
}

func isPlainAuthority(authority string) bool {
	host, port, hasPort := strings.Cut(authority, ":")
	if hasPort {
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || port[0] == '0' || n == 80 || n == 443 {
			return false
		}
	}
	// A host whose last label starts with a digit may be an IPv4 address in one of many spellings.
	if last := host[strings.LastIndexByte(host, '.')+1:]; last == "" || last[0] < 'a' {
		_, err := netip.ParseAddr(host)
		return err == nil
	}
	return !strings.Contains(host, "xn--") && !strings.ContainsFunc(host, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '.'
	})
}
