// Package access has what the API, MCP over HTTP and the dashboard share: who may call them, and how they serve.
package access

import (
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// Rules say who may call a server.
type Rules struct {
	// Token is the bearer token. With none, only a loopback Host is served, so that no web page can point its own name at us.
	Token string
	// Origins are those whose pages may call, and read the answers. Other pages on loopback may only call.
	Origins []string
	// ForBrowsers is for pages that people open. The token may then be a password too, which a browser sends unasked,
	// and so another origin may link to the server and no more.
	ForBrowsers bool
}

// Refusal says why a request is not served.
type Refusal struct {
	Status  int
	Message string
}

// CheckAddress refuses the address in a flag if it is malformed, or lies beyond loopback while there is no token.
// It also refuses an origin that no browser would send.
func (a Rules) CheckAddress(flag, address string) error {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return fmt.Errorf("%s takes an address such as 127.0.0.1:8080: %w", flag, err)
	}
	for _, origin := range a.Origins {
		if u, err := url.Parse(origin); err != nil || u.Scheme == "" || u.Host == "" || strings.Trim(u.Path, "/") != "" {
			return fmt.Errorf("--allow-origin takes a scheme and a host, such as https://app.example.org, and not %q", origin)
		}
	}
	if a.Token == "" && !IsLoopback(address) {
		return fmt.Errorf("listening beyond loopback needs --token; or give %s a loopback address such as 127.0.0.1:8080", flag)
	}
	return nil
}

// Guard passes on the requests that the rules allow. Refuse words the answer to the others.
func (a Rules) Guard(next http.Handler, refuse func(http.ResponseWriter, *http.Request, Refusal)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if a.share(w, r) {
			return
		}
		switch {
		case a.ForBrowsers && !isOwnOrLink(r):
			refuse(w, r, Refusal{http.StatusForbidden, "another site may link to the dashboard, and no more"})
		case !a.ForBrowsers && !a.allowsOrigin(r.Header.Get("Origin")):
			refuse(w, r, Refusal{http.StatusForbidden, "requests from this Origin are not served; see --allow-origin"})
		case a.Token == "" && !IsLoopback(r.Host):
			refuse(w, r, Refusal{http.StatusForbidden, "a Host beyond loopback is served only with --token"})
		case a.Token == "" || subtle.ConstantTimeCompare([]byte(a.tokenOf(r)), []byte(a.Token)) == 1:
			next.ServeHTTP(w, r)
		case a.ForBrowsers:
			w.Header().Set("WWW-Authenticate", `Basic realm="fetchmill", charset="UTF-8"`)
			refuse(w, r, Refusal{http.StatusUnauthorized, "give the --token as the password, with any user name, or as Authorization: Bearer TOKEN"})
		default:
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, r, Refusal{http.StatusUnauthorized, "send the server's --token as Authorization: Bearer TOKEN"})
		}
	})
}

// isOwnOrLink keeps out a forged form, and a page that would time our searches.
func isOwnOrLink(r *http.Request) bool {
	embedded := strings.HasSuffix(r.Header.Get("Sec-Fetch-Site"), "-site") && r.Header.Get("Sec-Fetch-Dest") != "document"
	return !embedded && new(http.CrossOriginProtection).Check(r) == nil
}

func (a Rules) allowsOrigin(origin string) bool {
	u, err := url.Parse(origin)
	return origin == "" || err == nil && IsLoopback(u.Host) || a.names(origin)
}

func (a Rules) tokenOf(r *http.Request) string {
	if _, password, ok := r.BasicAuth(); ok && a.ForBrowsers {
		return password
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	if IsWebSocket(r) {
		return r.Header.Get(SubprotocolHeader)
	}
	return ""
}

// SubprotocolHeader carries the token of a WebSocket, on which a browser can set no other header.
const SubprotocolHeader = "Sec-WebSocket-Protocol"

// IsWebSocket reports whether a request asks to open one.
func IsWebSocket(r *http.Request) bool {
	return strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
}

// IsLoopback reports whether a host, with or without a port, names this machine. It looks up no name.
func IsLoopback(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
