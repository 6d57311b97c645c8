package survey

import (
	"cmp"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/signin"
)

// OffersSignOut reports whether the page has a link or button that signs out, and shows none that signs in.
// The first may be in a closed menu. A page that shows both only writes of sessions, or leaves the choice to a script.
func (p *Page) OffersSignOut() bool {
	return dom.Find(p.root, signsOut) != nil && !showsSignIn(p.root)
}

func signsOut(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Form:
		return signin.IsSignOutAddress(dom.Attr(n, "action"))
	case atom.A:
		return signin.IsSignOutLabel(labelOf(n)) || signin.IsSignOutAddress(dom.Attr(n, "href"))
	default:
		return signin.IsSignOutLabel(labelOf(n))
	}
}

func showsSignIn(n *html.Node) bool {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type != html.ElementNode || dom.Inspect(c).Has(dom.Hidden) {
			continue
		}
		if signin.IsSignInLabel(labelOf(c)) || c.DataAtom != atom.Template && showsSignIn(c) {
			return true
		}
	}
	return false
}

// labelOf is empty for an element that cannot be pressed.
func labelOf(n *html.Node) string {
	switch {
	case n.DataAtom == atom.Input && dom.Attr(n, "type") == "submit":
		return dom.Attr(n, "value")
	case n.DataAtom == atom.A, n.DataAtom == atom.Button, dom.Attr(n, "role") == "menuitem":
		return cmp.Or(dom.Text(n), dom.Attr(n, "aria-label"), dom.Attr(n, "title"))
	default:
		return ""
	}
}
