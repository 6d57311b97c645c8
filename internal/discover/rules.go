// Package discover decides which URLs a batch takes on next: the links that
// a crawl follows, and the entries of sitemaps and feeds. It does no I/O.
package discover

import (
	"net/url"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

// Limit names what kept links out of a crawl.
type Limit string

// The limits of a crawl. --depth and --max-pages need the whole batch, and so are the store's.
const (
	// LimitDepthCeiling is the backstop of a crawl with neither --depth nor --max-pages.
	LimitDepthCeiling Limit = "depth-ceiling"
	// LimitCalendar is a date far from today, at the end of a chain of links.
	LimitCalendar Limit = "calendar"
	// LimitSessionID says that links were followed without their session id.
	LimitSessionID Limit = "session-id"
	// LimitRepeatingPath is a path or query that grows by repeating itself.
	LimitRepeatingPath Limit = "repeating-path"
	// LimitNoFollow is a link with rel=nofollow.
	LimitNoFollow Limit = "nofollow"
	// LimitNoNewText says that a Ledger has set links aside.
	LimitNoNewText Limit = "no-new-text"
	// LimitNotStored is a page that was fetched for its links alone: one of the site's tools, or a view with nothing new.
	LimitNotStored Limit = "not-stored"
	// LimitURLLength is a link longer than any that people write.
	LimitURLLength Limit = "url-length"
	// LimitScope, LimitInclude and LimitExclude are those flags. Nearly every crawl meets them, so they are
	// named only where they leave a start page with one link to follow, or none.
	LimitScope   Limit = "scope"
	LimitInclude Limit = "include"
	LimitExclude Limit = "exclude"
)

// YieldsToFollowAll reports whether --follow-all is the advice for a crawl that the limit has met.
func (l Limit) YieldsToFollowAll() bool {
	return l == LimitNoNewText || l == LimitNoFollow || l == LimitNotStored
}

// DepthCeiling ends the chains that no rule can tell from real ones, such as endless pagination.
const DepthCeiling = 1000

// Rules are a batch's crawl options, ready for use by many goroutines.
type Rules struct {
	options          jobs.Crawling
	include, exclude filter
	within           jobs.URL
	signedIn         bool
	now              func() time.Time
}

// NewRules returns a jobs.OptionError if a glob or a regular expression is malformed.
func NewRules(c jobs.Crawling) (*Rules, error) {
	include, err := newFilter("include", c.Include, c.IncludeRegex, c.IncludeURL)
	if err != nil {
		return nil, err
	}
	exclude, err := newFilter("exclude", c.Exclude, c.ExcludeRegex, c.ExcludeURL)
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

// Wants reports whether --include and --exclude let a URL pass.
func (r *Rules) Wants(u jobs.URL) bool { return r.filteredBy(u) == "" }

// WithCredentials returns the rules of a crawl that has a session to lose.
func (r *Rules) WithCredentials() *Rules {
	own := *r
	own.signedIn = true
	return &own
}

// filteredBy returns which of --include and --exclude refuses u, or "".
func (r *Rules) filteredBy(u jobs.URL) Limit {
	switch {
	case r.exclude.matches(u):
		return LimitExclude
	case r.include != filter{} && !r.include.matches(u):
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
