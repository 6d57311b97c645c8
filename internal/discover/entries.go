package discover

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// LimitListingDepth is a sitemap that is nested deeper than maxListingDepth.
const LimitListingDepth Limit = "listing-depth"

// maxListingDepth is more than robots.txt, an index of indexes and a sitemap need.
const maxListingDepth = 8

// ReasonNoSitemap is why the last of the sitemap's usual names fails as no_content.
const ReasonNoSitemap jobs.Reason = "no_sitemap"

// sitemapNames are tried in turn where no robots.txt names a sitemap, and in a folder that was given for one.
var sitemapNames = []string{"sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "wp-sitemap.xml", "sitemap.xml.gz", "sitemap.txt"}

// Listing is a sitemap, a feed, a robots.txt or a folder that is to lead to pages.
type Listing struct {
	URL jobs.URL
	// Start is the listing that the user gave. Depth counts the listings between, but not the names that were only tried.
	Start jobs.URL
	Depth int
}

// Entry is a page or a further listing. One that is no URL has only Input and Invalid.
type Entry struct {
	URL   jobs.URL
	Kind  jobs.Kind
	Depth int
	// Root is the URL whose scope a page's links keep to. It is empty unless --within is given.
	Root    jobs.URL
	Input   string
	Invalid *jobs.Failure
}

// Entries returns where a listing leads, given what its fetch has brought, and the failure that stands after that.
// A listing that is not there is no failure as long as there is another name to try.
func (r *Rules) Entries(from Listing, response *fetch.Response, failure *jobs.Failure) ([]Entry, []Limit, *jobs.Failure) {
	var listed []jobs.Entry
	if failure == nil {
		listed, failure = r.List(from.URL, response)
	}
	if len(listed) == 0 {
		next, failure := from.nextName(response, failure)
		return next, nil, failure
	}
	var entries []Entry
	var limits limitSet
	for _, entry := range listed {
		switch u, invalid := from.URL.Resolve(entry.Input); {
		case invalid != nil:
			entries = append(entries, Entry{Input: entry.Input, Invalid: invalid})
		case entry.Kind != jobs.KindListing:
			if root, inScope := r.rootOfEntry(u); inScope {
				entries = append(entries, Entry{URL: u, Kind: jobs.KindPage, Root: root})
			}
		case from.Depth < maxListingDepth:
			entries = append(entries, Entry{URL: u, Kind: jobs.KindListing, Depth: from.Depth + 1})
		default:
			limits.add(LimitListingDepth)
		}
	}
	return entries, limits, failure
}

// nextName returns the usual place of a sitemap to try after a listing with no entries, or else the listing's failure.
func (l Listing) nextName(response *fetch.Response, failure *jobs.Failure) ([]Entry, *jobs.Failure) {
	if response == nil {
		return nil, failure
	}
	try := func(beside jobs.URL, name string) ([]Entry, *jobs.Failure) {
		folder, _ := path.Split(beside.Path())
		return []Entry{{URL: jobs.URL(beside.Origin() + folder + name), Kind: jobs.KindListing}}, nil
	}
	isAbsent := failure != nil && !failure.Retryable() && (response.Status >= http.StatusBadRequest || failure.Reason == ReasonNotListing)
	tried := slices.Index(sitemapNames, path.Base(l.URL.Path()))
	switch {
	case l.URL.Path() == robotsPath && (failure == nil || response.Status/100 == 4):
		return try(l.URL, sitemapNames[0])
	case !isAbsent || l.Depth > 0:
		return nil, failure
	case l.URL == l.Start && strings.HasSuffix(response.URL.Target(), "/"):
		return try(response.URL, sitemapNames[0])
	case l.URL == l.Start || tried < 0:
		return nil, failure
	case tried+1 < len(sitemapNames):
		return try(l.URL, sitemapNames[tried+1])
	default:
		return nil, unreadable(ReasonNoSitemap, "there is no sitemap under any of the usual names: %s", strings.Join(sitemapNames, ", "))
	}
}
