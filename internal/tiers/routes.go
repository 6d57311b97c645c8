package tiers

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// withoutAnchors makes an application's links to places in a page into links to that page.
// A router that has taken the fragment for itself names a place by a second "#", or by a parameter as in #/guide?id=install.
func withoutAnchors(links []fetch.Link, b *body, start jobs.URL) []fetch.Link {
	parameter := anchorParameter(links, b)
	kept, seen := links[:0], map[jobs.URL]bool{}
	for _, link := range links {
		if link.URL.Origin() == b.URL.Origin() {
			link.URL = withoutSecondFragment(link.URL)
			if page, name, _ := lastParameter(link.URL); name != "" && name == parameter {
				link.URL = page
			}
		}
		if link.URL == start+"#/" || link.URL == start+"#!/" { // the route at which the application opens
			link.URL = start
		}
		if !seen[link.URL] {
			kept, seen[link.URL] = append(kept, link), true
		}
	}
	return kept
}

func withoutSecondFragment(u jobs.URL) jobs.URL {
	document, route, isRoute := strings.Cut(string(u), "#")
	if !isRoute {
		return u
	}
	route, _, _ = strings.Cut(route, "#")
	return jobs.URL(document + "#" + route)
}

// lastParameter takes the last parameter off a URL's query, or off that of its route.
func lastParameter(u jobs.URL) (page jobs.URL, name, value string) {
	at := strings.LastIndexAny(string(u), "?&#")
	if at < 0 || u[at] == '#' || !strings.Contains(string(u), "?") {
		return u, "", ""
	}
	name, value, _ = strings.Cut(string(u[at+1:]), "=")
	value, _ = url.PathUnescape(value)
	return u[:at], name, value
}

// anchorParameter returns the parameter by which the page links to its own headings, or "".
func anchorParameter(links []fetch.Link, b *body) string {
	here := b.address()
	herePage, _, _ := lastParameter(here)
	var headings map[string]bool
	for _, link := range links {
		page, name, value := lastParameter(link.URL)
		if name == "" || page != here && page != herePage && page != here+"#/" {
			continue
		}
		if headings == nil {
			headings = headingIDs(b.document.Root())
		}
		if headings[value] {
			return name
		}
	}
	return ""
}

// headingIDs leaves out numbers, which may as well be those of other pages.
func headingIDs(root *html.Node) map[string]bool {
	ids := map[string]bool{}
	for n := range root.Descendants() {
		if id := dom.Attr(n, "id"); strings.Trim(id, "0123456789") != "" && dom.HeadingLevel(n) > 0 {
			ids[id] = true
		}
	}
	return ids
}
