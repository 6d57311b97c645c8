// Package discover decides which URLs a batch takes on next: the links that
// a crawl follows, and the entries of sitemaps and feeds. It does no I/O.
package discover

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// Limit names what kept links out of a crawl.
type Limit string

// The limits that Follow applies. --depth and --max-pages need the whole batch, and so are the store's.
const (
	// LimitDepthCeiling is the backstop of a crawl with neither --depth nor --max-pages.
	LimitDepthCeiling Limit = "depth-ceiling"
	// LimitCalendar is a date far from today, at the end of a chain of links.
	LimitCalendar Limit = "calendar"
	// LimitSessionID says that links were followed without their session id.
	LimitSessionID Limit = "session-id"
	// LimitRepeatingPath is a path or query that grows by repeating itself.
	LimitRepeatingPath Limit = "repeating-path"
	// LimitURLLength is a link longer than any that people write.
	LimitURLLength Limit = "url-length"
	// LimitScope, LimitInclude and LimitExclude are those flags. Nearly every crawl meets them, so they are
	// named only where they leave a start page with one link to follow, or none.
	LimitScope   Limit = "scope"
	LimitInclude Limit = "include"
	LimitExclude Limit = "exclude"
)

// DepthCeiling ends the chains that no rule can tell from real ones, such as endless pagination.
const DepthCeiling = 1000

// Rules are a batch's crawl options, ready for use by many goroutines.
type Rules struct {
	options          jobs.Crawling
	include, exclude *regexp.Regexp // nil if not given
	within           jobs.URL
	signedIn         bool
	now              func() time.Time
}

// NewRules returns a jobs.OptionError if a glob or a regular expression is malformed.
func NewRules(c jobs.Crawling) (*Rules, error) {
	include, err := compileFilter("include", c.Include, c.IncludeRegex)
	if err != nil {
		return nil, err
	}
	exclude, err := compileFilter("exclude", c.Exclude, c.ExcludeRegex)
	if err != nil {
		return nil, err
	}
	if err := checkParamGlobs(c.StripParams); err != nil {
		return nil, err
	}
	within, invalid := jobs.ParseURL(c.Within)
	if invalid != nil && c.Within != "" {
		return nil, jobs.BadOption("within", "is invalid: %s", invalid.Message)
	}
	return &Rules{options: c, within: within, include: include, exclude: exclude, now: time.Now}, nil
}

// Follow returns the links to queue, each once, and the limits that kept others out.
// Depth is that of the page that holds the links.
func (r *Rules) Follow(start Start, depth int, links []jobs.Link) (next []jobs.URL, limits []Limit) {
	note := func(limit Limit) {
		if !slices.Contains(limits, limit) {
			limits = append(limits, limit)
		}
	}
	root, inScope := start.Landed, r.scope(start)
	var candidates []jobs.URL
	links, limits = r.withoutActions(start, links)
	for _, link := range links {
		if inScope(link.URL) {
			candidates = append(candidates, StripParams(link.URL, r.options.StripParams))
		}
	}

	session, mirrors, now := sharedSession(candidates), mirrorFolders(root, candidates), r.now()
	seen := make(map[jobs.URL]bool, len(candidates))
	for _, link := range candidates {
		u := withoutSession(link, session)
		if seen[u] || isAsset(u.Path()) || r.filteredBy(u) != "" {
			continue
		}
		seen[u] = true
		switch {
		case r.options.Depth == nil && r.options.MaxPages == 0 && depth >= DepthCeiling:
			note(LimitDepthCeiling)
		case len(u) > maxLinkLength:
			note(LimitURLLength)
		case repeats(root, u), isInside(mirrors, u):
			note(LimitRepeatingPath)
		case depth >= calendarDepth && isFarDate(u, now):
			note(LimitCalendar)
		default:
			if next = append(next, u); u != link {
				note(LimitSessionID)
			}
		}
	}
	if depth == 0 && !start.Listed && leadsNowhere(start, next) {
		for _, link := range links {
			switch filter := r.filteredBy(link.URL); {
			case link.URL == root, isAsset(link.URL.Path()):
			case !inScope(link.URL):
				note(LimitScope)
			case filter != "":
				note(filter)
			}
		}
	}
	return next, limits
}

// leadsNowhere reports whether a start page has at most one other page to go on to.
func leadsNowhere(start Start, next []jobs.URL) bool {
	others := 0
	for _, u := range next {
		if u != start.Given && u != start.Landed {
			others++
		}
	}
	return others <= 1
}

// Wants reports whether --include and --exclude let a URL pass.
func (r *Rules) Wants(u jobs.URL) bool { return r.filteredBy(u) == "" }

// WithCredentials returns the rules of a crawl that has a session to lose.
func (r *Rules) WithCredentials() *Rules {
	own := *r
	own.signedIn = true
	return &own
}

// filteredBy applies --include and --exclude to the path, as it is sent and as it is read. It returns the one that refuses u, or "".
func (r *Rules) filteredBy(u jobs.URL) Limit {
	matches := func(globs *regexp.Regexp) bool {
		sent := u.Path()
		return globs.MatchString(sent) || strings.Contains(sent, "%") && globs.MatchString(unescape(sent))
	}
	switch {
	case r.exclude != nil && matches(r.exclude):
		return LimitExclude
	case r.include != nil && !matches(r.include):
		return LimitInclude
	default:
		return ""
	}
}

func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

var (
	assetExtensions = wordSet(`.png .jpg .jpeg .gif .webp .avif .svg .ico .bmp .tif .tiff .heic .psd .eps
		.mp3 .wav .ogg .oga .flac .m4a .aac .opus .mp4 .m4v .mov .avi .mkv .webm .wmv .flv .mpg .mpeg
		.woff .woff2 .ttf .otf .eot .css .wasm .swf .webmanifest
		.zip .gz .tgz .bz2 .xz .zst .7z .rar .tar .jar .whl .exe .msi .dmg .deb .rpm .apk .iso .dll`)
	scriptPath = regexp.MustCompile(`(?:\.min|/(?:app|main|bundle|scripts?)|/(?:js|scripts|_?static|assets|dist)/.*)\.m?js$`)
)

// isAsset reports whether a path is surely no page. Scripts need more than their extension: /wiki/Node.js is a page.
func isAsset(p string) bool {
	ext := strings.ToLower(path.Ext(p))
	return assetExtensions[ext] || strings.HasSuffix(ext, "js") && scriptPath.MatchString(p)
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
