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
)

// DepthCeiling ends the chains that no rule can tell from real ones, such as endless pagination.
const DepthCeiling = 1000

// Rules are a batch's crawl options, ready for use by many goroutines.
type Rules struct {
	options          jobs.Crawling
	include, exclude *regexp.Regexp // nil if not given
	now              func() time.Time
}

// NewRules returns a jobs.OptionError if a glob is malformed.
func NewRules(c jobs.Crawling) (*Rules, error) {
	include, err := compileGlobs("include", c.Include)
	if err != nil {
		return nil, err
	}
	exclude, err := compileGlobs("exclude", c.Exclude)
	if err != nil {
		return nil, err
	}
	if err := checkParamGlobs(c.StripParams); err != nil {
		return nil, err
	}
	return &Rules{options: c, include: include, exclude: exclude, now: time.Now}, nil
}

// Follow returns the links to queue, each once, and the limits that kept others out. Root is
// the start URL after its redirects, and depth is that of the page that holds the links.
func (r *Rules) Follow(root jobs.URL, depth int, links []jobs.Link) (next []jobs.URL, limits []Limit) {
	note := func(limit Limit) {
		if !slices.Contains(limits, limit) {
			limits = append(limits, limit)
		}
	}
	inScope := r.scope(root)
	var candidates []jobs.URL
	for _, link := range links {
		if inScope(link.URL) {
			candidates = append(candidates, StripParams(link.URL, r.options.StripParams))
		}
	}

	session, mirrors, now := sharedSession(candidates), mirrorFolders(root, candidates), r.now()
	seen := make(map[jobs.URL]bool, len(candidates))
	for _, link := range candidates {
		u := withoutSession(link, session)
		if seen[u] || isAsset(u.Path()) || !r.wanted(u) {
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
	return next, limits
}

// scope takes http and https for one, since sites link to themselves by both.
func (r *Rules) scope(root jobs.URL) func(jobs.URL) bool {
	root = withoutSession(root, "")
	authority, folder := root.Authority(), "/"
	switch r.options.Scope {
	case jobs.ScopeSite:
		site := root.Site()
		return func(u jobs.URL) bool { return u.Authority() == authority || u.Site() == site }
	case jobs.ScopePath:
		folder, _ = path.Split(root.Path())
	case jobs.ScopeHost:
	}
	folder = unescape(folder)
	return func(u jobs.URL) bool {
		return u.Authority() == authority && strings.HasPrefix(unescape(withoutPathSession(u.Path())), folder)
	}
}

// wanted applies --include and --exclude to the path, as it is sent and as it is read.
func (r *Rules) wanted(u jobs.URL) bool {
	matches := func(globs *regexp.Regexp) bool {
		sent := u.Path()
		return globs.MatchString(sent) || strings.Contains(sent, "%") && globs.MatchString(unescape(sent))
	}
	return (r.include == nil || matches(r.include)) && (r.exclude == nil || !matches(r.exclude))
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
