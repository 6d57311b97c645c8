package jobs

import "time"

// Options are the settings of a batch or a fetch. Start from [Defaults], and assign the fields to change: a zero is a value
// of its own, so the zero Options are invalid. Each field's key in JSON is also its name in an [OptionError], and that of its flag
// in docs/settings.md. Stored batches rely on the keys. The comments of the fields give their defaults.
type Options struct {
	Budget
	Fetching
	Extraction
	Scraping
	Scans
	Indexing
	Browsing
	Steering
	Guard
	Crawling
	SigningIn
}

// Budget is the pace at which a job may ask its site, over all workers.
type Budget struct {
	SiteRPM         float64 `json:"site-rpm"`         // 30 fetches a minute from one site, over all workers; 0 is no limit
	SiteConcurrency int     `json:"site-concurrency"` // 2 fetches in flight to one site
	SiteDaily       int     `json:"site-daily"`       // fetches a UTC day from one site; 0 is no limit
	IgnoreRobots    bool    `json:"ignore-robots"`    // do not obey robots.txt
}

// Fetching shapes a job's requests.
type Fetching struct {
	MaxAge   time.Duration `json:"max-age"`   // 10m: reuse a response this fresh; 0 always fetches
	MaxBytes ByteSize      `json:"max-bytes"` // 10 MiB of body, after decompression
	// MaxDocumentBytes is 0 unless it was chosen: see DocumentCap.
	MaxDocumentBytes ByteSize      `json:"max-document-bytes"`
	Timeout          time.Duration `json:"timeout"`       // 25s for one HTTP fetch
	MaxRedirects     int           `json:"max-redirects"` // 10
	Retries          int           `json:"retries"`       // 3 more attempts after a retryable failure
	RetryWait        time.Duration `json:"retry-wait"`    // 5s before the first retry; it doubles
	UserAgent        string        `json:"user-agent"`    // fetchmill/VERSION
	Contact          string        `json:"contact"`       // added to the default User-Agent
	Headers          []Header      `json:"header"`        // sent to the origins of the URLs that they are submitted with
	Proxy            string        `json:"proxy"`         // an HTTP, HTTPS or SOCKS5 URL
	Locale           string        `json:"locale"`        // such as de-DE
	HTMLOnly         bool          `json:"html-only"`     // never take the Markdown that an origin offers
}

// Extractor names what chooses a page's main content.
type Extractor string

// The extractors.
const (
	ExtractAuto        Extractor = "auto"
	ExtractTrafilatura Extractor = "trafilatura"
	ExtractFull        Extractor = "full"
)

// Extraction says how main content is chosen. A Selector overrides the Extractor.
type Extraction struct {
	Extractor Extractor `json:"extractor"` // ExtractAuto
	Selector  string    `json:"selector"`  // CSS: keep only what matches, whatever the Extractor
	// Drop is a CSS selector of elements to leave out of whatever is chosen.
	Drop string `json:"drop"`
	// Comments keeps the readers' comments under an article.
	Comments bool `json:"comments"`
}

// OCRMode says whether Tesseract may read a PDF's pages that have no text.
type OCRMode string

// The OCR modes.
const (
	OCRAuto  OCRMode = "auto"
	OCRNever OCRMode = "never"
)

// Scans says how a PDF's pages that have no text are read.
type Scans struct {
	OCR     OCRMode `json:"ocr"`      // OCRAuto
	OCRLang string  `json:"ocr-lang"` // eng
}

// Indexing says whether pages can be searched.
type Indexing struct {
	NoIndex bool `json:"no-index"` // keep the pages out of search
}

// RenderMode says whether the browser tier may, may not or must run.
type RenderMode string

// The render modes.
const (
	RenderAuto   RenderMode = "auto"
	RenderNever  RenderMode = "never"
	RenderAlways RenderMode = "always"
)

// Browsing shapes the browser tier.
type Browsing struct {
	Render         RenderMode    `json:"render"`          // RenderAuto
	Viewport       Viewport      `json:"viewport"`        // 1280 by 800
	Headed         bool          `json:"headed"`          // show the browser's window
	BrowserProfile string        `json:"browser-profile"` // a folder; a cluster's workers use their own instead
	WaitFor        time.Duration `json:"wait-for"`        // let each page run this long in the browser, up to 1m
}

// Guard says which addresses a job may reach beyond the public ones.
type Guard struct {
	AllowPrivate []CIDR     `json:"allow-private"` // a cluster's workers use their own instead
	AllowPorts   []Port     `json:"allow-ports"`   // 80 and 443; likewise
	DenyHosts    []string   `json:"deny-hosts"`    // never fetched, with their subdomains
	AllowHosts   []HostPort `json:"allow-host"`    // likewise
}

// Scope says which links a crawl follows.
type Scope string

// The scopes, narrowest first.
const (
	ScopeBelow Scope = "below"
	ScopePath  Scope = "path"
	ScopeHost  Scope = "host"
	ScopeSite  Scope = "site"
)

// Crawling says which links and listing entries become jobs.
type Crawling struct {
	Crawl        bool     `json:"crawl"`         // follow links; no other field implies it
	Depth        *int     `json:"depth"`         // nil is no limit
	MaxPages     int      `json:"max-pages"`     // 0 is no limit
	Scope        Scope    `json:"scope"`         // ScopePath
	Include      []string `json:"include"`       // globs on the path
	Exclude      []string `json:"exclude"`       // globs on the paths never to follow
	StripParams  []string `json:"strip-params"`  // globs on the names of query parameters
	IncludeRegex []string `json:"include-regex"` // regular expressions that match any part of the path
	ExcludeRegex []string `json:"exclude-regex"` // the same, for the paths never to follow
	IncludeURL   []string `json:"include-url"`   // the same, on the whole URL with its query
	ExcludeURL   []string `json:"exclude-url"`   // the same, for the URLs never to follow
	FollowAll    bool     `json:"follow-all"`    // also follow nofollow links and tracking parameters, and set no URLs aside
	// Within, if set, is the URL to whose scope the entries of listings are kept.
	Within string `json:"within"`
}

// Defaults returns the options that hold where a user has chosen none.
func Defaults() Options {
	return Options{
		Budget: Budget{SiteRPM: 30, SiteConcurrency: 2},
		Fetching: Fetching{
			MaxAge: 10 * time.Minute, MaxBytes: 10 << 20, Timeout: 25 * time.Second, MaxRedirects: 10,
			Retries: 3, RetryWait: 5 * time.Second,
		},
		Extraction: Extraction{Extractor: ExtractAuto},
		Scans:      Scans{OCR: OCRAuto, OCRLang: "eng"},
		Browsing:   Browsing{Render: RenderAuto, Viewport: Viewport{Width: 1280, Height: 800}},
		Guard:      Guard{AllowPorts: []Port{80, 443}},
		Crawling:   Crawling{Scope: ScopePath},
	}
}

// Gap is the time between the starts of two fetches, zero if there is no limit.
func (b Budget) Gap() time.Duration {
	if b.SiteRPM <= 0 {
		return 0
	}
	return time.Duration(float64(time.Minute) / b.SiteRPM)
}

// DocumentCap is the cap on a PDF, Office or EPUB file: MaxDocumentBytes, or else a MaxBytes that was chosen, or else 64 MiB.
func (f Fetching) DocumentCap() ByteSize {
	switch {
	case f.MaxDocumentBytes > 0:
		return f.MaxDocumentBytes
	case f.MaxBytes != Defaults().MaxBytes:
		return f.MaxBytes
	default:
		return 64 << 20
	}
}

// Agent is the User-Agent of an HTTP fetch.
func (f Fetching) Agent() string {
	switch {
	case f.UserAgent != "":
		return f.UserAgent
	case f.Contact != "":
		return Product + "/" + Version() + " (+" + f.Contact + ")"
	default:
		return Product + "/" + Version()
	}
}

// Private reports whether a fetch carries the user's credentials, so that
// it must be neither reused nor shown to an MCP caller.
func (o *Options) Private() bool {
	return len(o.Headers) > 0 || len(o.Cookies) > 0 || o.SignIn != nil || o.BrowserProfile != "" || o.typesPassword()
}

// Trusts reports whether u is on a server named by --allow-host.
func (g Guard) Trusts(u URL) bool {
	for _, allowed := range g.AllowHosts {
		if allowed == u.HostPort() {
			return true
		}
	}
	return false
}

// HasFilters reports whether any URL is included or excluded by name.
func (c Crawling) HasFilters() bool {
	return len(c.Include)+len(c.Exclude)+len(c.IncludeRegex)+len(c.ExcludeRegex)+len(c.IncludeURL)+len(c.ExcludeURL) > 0
}
