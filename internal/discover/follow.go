package discover

import (
	"path"
	"slices"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// limitSet gathers limits, each once.
type limitSet []Limit

func (s *limitSet) add(limit Limit) {
	if !slices.Contains(*s, limit) {
		*s = append(*s, limit)
	}
}

// Follow returns those of a page's links that may become jobs, each once, and the limits that kept others out.
func (r *Rules) Follow(start Start, page *Page, links []fetch.Link) ([]Link, []Limit) {
	var limits limitSet
	inScope := r.scope(start)
	page.folder, _ = path.Split(start.Landed.Path())

	links = r.onOwnHost(start, page, links)
	if !r.options.FollowAll || r.signedIn {
		links, limits = r.withoutActions(start, links)
	}
	next := make([]Link, 0, len(links))
	for _, link := range links {
		if inScope(link.URL) {
			next = append(next, Link{Link: link, From: page, isTwin: page.leavesForTwin(start, link.URL)})
		}
	}
	next = r.withoutTraps(start, page, r.cleaned(next, &limits), &limits)
	if all := len(next); !r.options.FollowAll {
		if next = withoutNoFollow(start, page, next); len(next) < all {
			limits.add(LimitNoFollow)
		}
	}
	page.links = next

	if page.Depth == 0 && !start.Listed && leadsNowhere(start, next) {
		for _, link := range links {
			switch filter := r.filteredBy(link.URL); {
			case link.URL == start.Landed, isAsset(link.URL.Path()):
			case !inScope(link.URL):
				limits.add(LimitScope)
			case filter != "":
				limits.add(filter)
			}
		}
	}
	return next, limits
}

// leavesForTwin reports whether a link leads from the page to the start's host with or without www.
func (p *Page) leavesForTwin(start Start, u jobs.URL) bool {
	host := u.Authority()
	return isWWWTwin(host, start.Landed.Authority()) && host != p.URL.Authority()
}

// onOwnHost takes each such link for one to the start's host. Where the scope has room for a site of its own
// on the twin, the link is also tried as it is, after the twin of the start page.
func (r *Rules) onOwnHost(start Start, page *Page, links []fetch.Link) []fetch.Link {
	if !slices.ContainsFunc(links, func(link fetch.Link) bool { return page.leavesForTwin(start, link.URL) }) {
		return links
	}
	var own, twins []fetch.Link
	for _, link := range links {
		if origin := link.URL.Origin(); page.leavesForTwin(start, link.URL) {
			twins = append(twins, fetch.Link{URL: jobs.URL(origin + start.Landed.Target())}, link)
			link.URL = jobs.URL(start.Landed.Origin()) + link.URL[len(origin):]
		}
		own = append(own, link)
	}
	if r.options.Scope != jobs.ScopeSite {
		return own
	}
	return append(own, twins...)
}

// cleaned strips the links' parameters and session ids, and drops repeats, assets and what the filters refuse.
func (r *Rules) cleaned(links []Link, limits *limitSet) []Link {
	for i := range links {
		links[i].URL = StripParams(links[i].URL, r.options.StripParams)
		if !r.options.FollowAll {
			links[i].URL = withoutTracking(links[i].URL)
		}
	}
	session, tokens := sharedSession(urlsOf(links)), sharedTokens(links)
	kept, places := links[:0], make(map[jobs.URL]int, len(links))
	for _, link := range links {
		written := link.URL
		link.URL = withoutSession(written, session)
		link.Same = SameAs(link.URL, tokens...)
		if place, isRepeat := places[link.Same]; isRepeat {
			kept[place].Marks = kept[place].Marks.Merge(link.Marks)
			continue
		}
		if isAsset(link.URL.Path()) || r.filteredBy(link.URL) != "" {
			continue
		}
		if link.URL != written {
			limits.add(LimitSessionID)
		}
		places[link.Same] = len(kept)
		kept = append(kept, link)
	}
	return kept
}

func (r *Rules) withoutTraps(start Start, page *Page, links []Link, limits *limitSet) []Link {
	mirrors, now := mirrorFolders(start.Landed, urlsOf(links)), r.now()
	return slices.DeleteFunc(links, func(link Link) bool {
		switch u := link.URL; {
		case r.options.Depth == nil && r.options.MaxPages == 0 && page.Depth >= DepthCeiling:
			limits.add(LimitDepthCeiling)
		case len(u) > maxLinkLength:
			limits.add(LimitURLLength)
		case repeats(start.Landed, u), isInside(mirrors, u):
			limits.add(LimitRepeatingPath)
		case page.Depth >= calendarDepth && isFarDate(u, now):
			limits.add(LimitCalendar)
		default:
			return false
		}
		return true
	})
}

func urlsOf(links []Link) []jobs.URL {
	urls := make([]jobs.URL, len(links))
	for i, link := range links {
		urls[i] = link.URL
	}
	return urls
}

// leadsNowhere reports whether a start page has at most one other page to go on to.
func leadsNowhere(start Start, next []Link) bool {
	others := 0
	for _, link := range next {
		if link.URL != start.Given && link.URL != start.Landed {
			others++
		}
	}
	return others <= 1
}
