package access

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestGuard(t *testing.T) {
	open, secret := Rules{}, Rules{Token: "flour", Origins: []string{"https://app.example"}}
	pages := Rules{Token: "flour", ForBrowsers: true}
	const bearer, password = "Authorization: bearer flour", "Authorization: Basic OmZsb3Vy"
	for _, test := range []struct {
		rules            Rules
		request, headers string
		want             int
	}{
		{open, "GET http://localhost/", "", 200},
		{open, "POST http://[::1]:1/", "Origin: http://127.0.0.1:3000", 200},
		{open, "GET http://rebound.example/", "", 403},
		{open, "POST http://localhost/", "Origin: null", 403},
		{secret, "GET http://mill.example/", bearer, 200},
		{secret, "GET http://mill.example/", bearer + "|Origin: https://app.example", 200},
		{secret, "GET http://mill.example/", bearer + "|Origin: https://other.example", 403},
		{secret, "GET http://localhost/", "", 401},
		{secret, "GET http://localhost/", password, 401},
		{pages, "GET http://mill.example/", password + "|Sec-Fetch-Site: cross-site|Sec-Fetch-Dest: document", 200},
		{pages, "GET http://mill.example/", password + "|Sec-Fetch-Site: same-site|Sec-Fetch-Dest: image", 403},
		{pages, "POST http://mill.example/", password + "|Sec-Fetch-Site: same-origin|Origin: https://proxy.example", 200},
		{pages, "POST http://mill.example/", password + "|Sec-Fetch-Site: cross-site|Sec-Fetch-Dest: document", 403},
		{pages, "POST http://localhost:1/", password + "|Origin: http://localhost:2", 403},
	} {
		method, url, _ := strings.Cut(test.request, " ")
		r, w := httptest.NewRequestWithContext(t.Context(), method, url, nil), httptest.NewRecorder()
		for header := range strings.SplitSeq(test.headers, "|") {
			name, value, _ := strings.Cut(header, ": ")
			r.Header.Set(name, value)
		}
		refuse := func(w http.ResponseWriter, _ *http.Request, refusal Refusal) { w.WriteHeader(refusal.Status) }
		if test.rules.Guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}), refuse).ServeHTTP(w, r); w.Code != test.want {
			t.Errorf("%s with %q under %+v: got %d, want %d", test.request, test.headers, test.rules, w.Code, test.want)
		}
	}
}
