package jobs

import "time"

// Options are the settings of a batch or an MCP call. Start from Defaults: the zero value does not pass Check.
// An option's JSON key is also its name in an OptionError, and that of its flag. Stored batches rely on the keys.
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
	SiteRPM         float64 `json:"site-rpm"`
	SiteConcurrency int     `json:"site-concurrency"`
	SiteDaily       int     `json:"site-daily"`
	IgnoreRobots    bool    `json:"ignore-robots"`
}

// Fetching shapes a job's requests.
type Fetching struct {
	MaxAge   time.Duration `json:"max-age"`
	MaxBytes ByteSize      `json:"max-bytes"`
	// MaxDocumentBytes is 0 unless it was chosen: see DocumentCap.
	MaxDocumentBytes ByteSize      `json:"max-document-bytes"`
	Timeout          time.Duration `json:"timeout"`
	MaxRedirects     int           `json:"max-redirects"`
	Retries          int           `json:"retries"`
	RetryWait        time.Duration `json:"retry-wait"`
	UserAgent        string        `json:"user-agent"`
	Contact          string        `json:"contact"`
	Headers          []Header      `json:"header"`
	Proxy            string        `json:"proxy"`
	Locale           string        `json:"locale"`
	HTMLOnly         bool          `json:"html-only"`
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
	Extractor Extractor `json:"extractor"`
	Selector  string    `json:"selector"`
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
	OCR     OCRMode `json:"ocr"`
	OCRLang string  `json:"ocr-lang"`
}

// Indexing says whether pages can be searched.
type Indexing struct {
	NoIndex bool `json:"no-index"`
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
	Render         RenderMode    `json:"render"`
	Viewport       Viewport      `json:"viewport"`
	Headed         bool          `json:"headed"`
	BrowserProfile string        `json:"browser-profile"`
	WaitFor        time.Duration `json:"wait-for"`
}

// Guard says which addresses a job may reach beyond the public ones.
type Guard struct {
	AllowPrivate []CIDR     `json:"allow-private"`
	AllowPorts   []Port     `json:"allow-ports"`
	DenyHosts    []string   `json:"deny-hosts"`
	AllowHosts   []HostPort `json:"allow-host"`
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
	Crawl        bool     `json:"crawl"`
	Depth        *int     `json:"depth"`
	MaxPages     int      `json:"max-pages"`
	Scope        Scope    `json:"scope"`
	Include      []string `json:"include"`
	Exclude      []string `json:"exclude"`
	StripParams  []string `json:"strip-params"`
	IncludeRegex []string `json:"include-regex"`
	ExcludeRegex []string `json:"exclude-regex"`
	IncludeURL   []string `json:"include-url"`
	ExcludeURL   []string `json:"exclude-url"`
	FollowAll    bool     `json:"follow-all"`
	// Within, if set, is the URL to whose scope the entries of listings are kept.
	Within string `json:"within"`
}

// Defaults returns the options that hold where a user has chosen none.
func Defaults() Options {
	return Options{
		Budget:     Budget{SiteRPM: 30, SiteConcurrency: 2},
		Fetching:   Fetching{MaxAge: 10 * time.Minute, MaxBytes: 10 << 20, Timeout: 25 * time.Second, MaxRedirects: 10, Retries: 3, RetryWait: 5 * time.Second},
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
