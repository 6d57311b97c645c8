package discover

import (
	"slices"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

// fewLinks is the most links to other pages that count as next to nothing.
const fewLinks = 4

// withoutNoFollow drops a page's nofollow links, unless its site marks nearly all links so.
func withoutNoFollow(start Start, page *Page, links []Link) []Link {
	isNoFollow := func(link Link) bool { return link.Marks.Has(fetch.LinkNoFollow) }
	if !slices.ContainsFunc(links, isNoFollow) {
		return links
	}
	// A tool adds to the query of the page's own URL, as Reply and Share do. But so does every link of a site that is one script.
	isTool := func(link Link) bool {
		return link.URL.Path() == page.URL.Path() && len(paramsOf(link.URL)) > len(paramsOf(page.URL))
	}
	var open, closed int
	for _, link := range links {
		switch {
		case link.URL == page.URL, link.URL == start.Landed, link.URL == start.Given:
		case !isNoFollow(link):
			open++
		case !isTool(link):
			closed++
		}
	}
	isMostlyClosed := open <= fewLinks && closed > 2*open
	switch {
	case page.Depth == 0 && open+closed == 0 && !start.Listed:
		return links
	case page.Lead&despiteNoFollow != 0, isMostlyClosed && (page.Depth == 0 && !start.Listed || page.Depth <= 1 && closed > fewLinks):
		return slices.DeleteFunc(links, func(link Link) bool { return isNoFollow(link) && isTool(link) && !link.Marks.Has(fetch.LinkNext) })
	default:
		return slices.DeleteFunc(links, isNoFollow)
	}
}
