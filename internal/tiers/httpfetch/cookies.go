package httpfetch

import (
	"net/http"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

func (f *Fetch) keepCookies(u jobs.URL, answer *http.Response) {
	if f.req.Jar != nil {
		f.req.Jar.Receive(u, answer.Header["Set-Cookie"])
	}
}

// addCookies sends each one back as it came, where Request.AddCookie would quote some and strip others.
// The jar's take the place of their namesakes in the user's Cookie header.
func (f *Fetch) addCookies(header http.Header, u jobs.URL) {
	var sent []jobs.Cookie
	if f.req.Jar != nil {
		sent = f.req.Jar.For(u)
	}
	var pairs []string
	for pair := range strings.SplitSeq(strings.Join(header["Cookie"], ";"), ";") {
		pair = strings.TrimSpace(pair)
		replaces := func(cookie jobs.Cookie) bool { return strings.HasPrefix(pair, cookie.Name+"=") }
		if pair != "" && !slices.ContainsFunc(sent, replaces) {
			pairs = append(pairs, pair)
		}
	}
	for _, cookie := range sent {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	if len(pairs) > 0 {
		header.Set("Cookie", strings.Join(pairs, "; "))
	}
}
