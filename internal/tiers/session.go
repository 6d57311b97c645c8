package tiers

import (
	"cmp"

	"github.com/andybalholm/cascadia"

	"github.com/fetchmill/fetchmill/internal/cookies"
)

// jar returns the cookies with which a run begins.
func (req *Request) jar() *cookies.Jar {
	if req.Jar != nil {
		return req.Jar
	}
	if len(req.Options.Cookies) == 0 {
		return &cookies.Jar{}
	}
	return cookies.NewJar(cookies.BySite(req.Options.Cookies)[cmp.Or(req.Start, req.URL).Site()])
}

// showsSession reports whether a page that was fetched with credentials has the sign of a session.
func (r *run) showsSession(b *body) bool {
	if b.document == nil || !r.Options.Private() {
		return false
	}
	if r.Options.SignedInIf == "" {
		return b.survey.OffersSignOut()
	}
	sign, err := cascadia.ParseGroup(r.Options.SignedInIf)
	return err == nil && cascadia.Query(b.document.Root(), sign) != nil
}
