package dashboard

import (
	"net/http"

	"github.com/fetchmill/fetchmill/internal/access"
)

func (s *Server) guard(next http.Handler) http.Handler {
	return access.Rules{Token: s.Token, ForBrowsers: true}.Guard(next, func(w http.ResponseWriter, _ *http.Request, refusal access.Refusal) {
		http.Error(w, refusal.Message, refusal.Status)
	})
}

// withSecurityHeaders is the second line of defence: should a page's text ever become markup, it could still run and load nothing.
func withSecurityHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "+
			"form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("X-DNS-Prefetch-Control", "off")
		h.Set("Referrer-Policy", "same-origin") // with no-referrer, our own forms would come with Origin: null
		h.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}
