package tiers

import (
	"net/http"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestBrowserSendsEveryKindOfCookie(t *testing.T) {
	t.Parallel()
	site := testweb.NewSite(t)
	host := site.Addr().Addr().String()
	site.Handle("/api/me", testweb.Text(story))
	req := browse(site.Handle("/", testweb.HTML(`<div id="root"></div>
		<script>fetch("/api/me").then(r => r.text()).then(text => root.innerHTML = text)</script>`)))
	req.Options.Cookies = []jobs.Cookie{
		{Name: "__Host-sid", Value: "1", Domain: host, Secure: true, HTTPOnly: true, SameSite: "Strict"},
		{Name: "loose", Value: "2", Domain: host, SameSite: "None"},
		{Name: "narrow", Value: "3", Domain: "." + host, Path: "/api"},
	}
	wantPage(t, fetchURL(t, req), jobs.TierBrowser, story)
	sent := &http.Request{Header: site.RequestsFor("/api/me")[0].Header}
	if len(sent.Cookies()) != len(req.Options.Cookies) {
		t.Errorf("the page's script sent %q", sent.Header.Get("Cookie"))
	}
}
