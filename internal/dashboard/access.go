package dashboard

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"github.com/fetchmill/fetchmill/internal/access"
)

// CheckAddress refuses an address that is malformed, or that lies beyond loopback while there is no token.
func CheckAddress(address, token string) error {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return fmt.Errorf("--listen takes an address such as 127.0.0.1:9090: %w", err)
	}
	if token == "" && !access.IsLoopback(address) {
		return errors.New("listening beyond loopback needs --token, which `fetchmill worker` and `fetchmill ui` take; " +
			"or give --listen a loopback address such as 127.0.0.1:9090")
	}
	return nil
}

// guard keeps out a page of the web that has pointed its own name at this machine, or that times our searches.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch from := r.Header.Get("Sec-Fetch-Site"); {
		case s.Token == "" && !access.IsLoopback(r.Host):
			http.Error(w, "a Host beyond loopback is served only with --token", http.StatusForbidden)
		case strings.HasSuffix(from, "-site") && r.Header.Get("Sec-Fetch-Dest") != "document":
			http.Error(w, "another site may link to the dashboard, and no more", http.StatusForbidden)
		case s.Token != "" && subtle.ConstantTimeCompare([]byte(tokenOf(r)), []byte(s.Token)) != 1:
			w.Header().Set("WWW-Authenticate", `Basic realm="fetchmill", charset="UTF-8"`)
			http.Error(w, "give the --token as the password, with any user name, or as Authorization: Bearer TOKEN", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func tokenOf(r *http.Request) string {
	if _, password, ok := r.BasicAuth(); ok {
		return password
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// withSecurityHeaders is the second line of defence: should a page's text ever become markup, it could still run and load nothing.
func withSecurityHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "+
			"form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("X-DNS-Prefetch-Control", "off")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}
