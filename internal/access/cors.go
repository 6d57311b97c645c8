package access

import (
	"net/http"
	"slices"
	"strings"
)

// names reports whether an origin is among Origins, which people copy from an address bar.
func (a Rules) names(origin string) bool {
	return slices.ContainsFunc(a.Origins, func(given string) bool { return strings.EqualFold(strings.TrimRight(given, "/"), origin) })
}

// share lets the pages of Origins read an answer, a refusal too. It answers their preflight, which has no token, and then reports true.
func (a Rules) share(w http.ResponseWriter, r *http.Request) (answered bool) {
	header, origin := w.Header(), r.Header.Get("Origin")
	if len(a.Origins) > 0 {
		header.Add("Vary", "Origin")
	}
	if !a.names(origin) {
		return false
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "*")
	if r.Method != http.MethodOptions || r.Header.Get("Access-Control-Request-Method") == "" {
		return false
	}
	header.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
	header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	header.Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
	return true
}
