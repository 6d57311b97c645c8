package httpfetch

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/publicsuffix"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// Cookies returns those that the fetch has been given for u.
func (f *Fetch) Cookies(u jobs.URL) []*http.Cookie {
	if f.jar == nil {
		return nil
	}
	return f.jar.Cookies(cookieURL(u))
}

func (f *Fetch) keepCookies(u jobs.URL, answer *http.Response) {
	if !f.req.Cookies || len(answer.Header["Set-Cookie"]) == 0 {
		return
	}
	if f.jar == nil {
		f.jar, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	}
	var cookies []*http.Cookie
	for _, line := range answer.Header["Set-Cookie"] {
		if cookie := parseCookie(line); cookie != nil {
			cookies = append(cookies, cookie)
		}
	}
	f.jar.SetCookies(cookieURL(u), cookies)
}

func cookieURL(u jobs.URL) *url.URL {
	return &url.URL{Scheme: u.Scheme(), Host: u.Authority(), Path: u.Path()}
}

// parseCookie takes any name and value, as browsers do. net/http drops a cookie that has quotes, brackets or letters outside ASCII.
func parseCookie(line string) *http.Cookie {
	const mostBytes = 4096
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, found := strings.Cut(pair, "=")
	cookie, err := http.ParseSetCookie("name=value;" + attributes)
	if name = strings.TrimSpace(name); err != nil || !found || name == "" || len(pair) > mostBytes || !httpguts.ValidHeaderFieldValue(pair) {
		return nil
	}
	cookie.Name, cookie.Value = name, strings.TrimSpace(value)
	return cookie
}

// addCookies sends each one back as it came. Request.AddCookie would quote some and strip others.
func addCookies(header http.Header, cookies []*http.Cookie) {
	pairs := header["Cookie"]
	for _, cookie := range cookies {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	if len(pairs) > 0 {
		header.Set("Cookie", strings.Join(pairs, "; "))
	}
}
