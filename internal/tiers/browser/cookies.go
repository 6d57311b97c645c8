package browser

import (
	"context"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/jobs"
)

const cookiesTimeout = 10 * time.Second

// giveCookies returns a call for each cookie of the request's jar, so that one that Chromium refuses costs no other.
func (t *tab) giveCookies() (calls []proto.Request) {
	if t.request.Jar == nil {
		return nil
	}
	for _, cookie := range t.request.Jar.Live() {
		call := proto.NetworkSetCookie{
			Name: cookie.Name, Value: cookie.Value, Domain: cookie.Domain, Path: cookie.Path,
			Secure: cookie.Secure, HTTPOnly: cookie.HTTPOnly, SameSite: proto.NetworkCookieSameSite(cookie.SameSite),
		}
		if cookie.SameSite == "None" && !cookie.Secure {
			call.SameSite = "" // Playwright writes this pair, which Chromium refuses
		}
		if !strings.HasPrefix(cookie.Domain, ".") {
			call.Domain, call.URL = "", "http://"+cookie.Domain+"/"
		}
		calls = append(calls, call)
	}
	return calls
}

// takeCookies puts into the jar what the render has made of a batch's cookies.
func (t *tab) takeCookies() {
	if t.request.Jar == nil || len(t.request.Options.Cookies) == 0 && t.request.Options.SignIn == nil {
		return
	}
	ctx, cancel := context.WithTimeout(t.chromium.life, cookiesTimeout)
	defer cancel()
	all, err := ask[struct{ Cookies []jobs.Cookie }](t.page.within(ctx), proto.NetworkGetAllCookies{})
	if err != nil {
		t.chromium.log.Debug("the browser's cookies could not be read", "url", t.request.URL, "cause", err)
		return
	}
	t.request.Jar.Replace(all.Cookies)
}
