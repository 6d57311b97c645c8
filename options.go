package fetchmill

import (
	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/jobs"
)

// Options are the settings of a batch or a fetch. Start from [DefaultOptions], and assign the fields to change:
// a zero is a value of its own, so the zero Options are invalid. Each field is the flag of the same name in
// docs/settings.md, which is also its key in JSON. The fields, in their embedded groups and with their defaults:
//
//	Budget
//	  SiteRPM         float64       // 30 fetches a minute from one site, over all workers; 0 is no limit
//	  SiteConcurrency int           // 2 fetches in flight to one site
//	  SiteDaily       int           // fetches a UTC day from one site; 0 is no limit
//	  IgnoreRobots    bool
//	Fetching
//	  MaxAge          time.Duration // 10m: reuse a response this fresh; 0 always fetches
//	  MaxBytes        ByteSize      // 10 MiB of body, after decompression
//	  MaxDocumentBytes ByteSize     // 64 MiB of PDF, Office or EPUB, or MaxBytes if that was changed
//	  Timeout         time.Duration // 25s for one HTTP fetch
//	  MaxRedirects    int           // 10
//	  Retries         int           // 3 more attempts after a retryable failure
//	  RetryWait       time.Duration // 5s before the first retry; it doubles
//	  UserAgent       string        // fetchmill/VERSION
//	  Contact         string        // added to the default User-Agent
//	  Headers         []Header      // sent to the origins of the URLs that they are submitted with
//	  Proxy           string        // an HTTP, HTTPS or SOCKS5 URL
//	  Locale          string        // such as de-DE
//	  HTMLOnly        bool          // never take the Markdown that an origin offers
//	Extraction
//	  Extractor       Extractor     // ExtractAuto
//	  Selector        string        // CSS: keep only what matches, whatever the Extractor
//	  Drop            string        // CSS: leave out what matches
//	  Comments        bool          // keep the readers' comments under an article
//	Scraping
//	  Fields          []Field       // values to take from each page, for Job.Fields and Page.Fields
//	Scans
//	  OCR             OCRMode       // OCRAuto
//	  OCRLang         string        // eng
//	Indexing
//	  NoIndex         bool          // keep the pages out of search
//	Browsing
//	  Render          RenderMode    // RenderAuto
//	  Viewport        Viewport      // 1280 by 800
//	  Headed          bool
//	  BrowserProfile  string        // a folder; a cluster's workers use their own instead
//	  WaitFor         time.Duration // let each page run this long in the browser, up to 1m
//	Steering
//	  Steps           []Step        // what the browser does on each page before it is read
//	  Screenshot      Screenshot    // keep a PNG of the window or of the page
//	Guard
//	  DenyHosts       []string      // never fetched, with their subdomains
//	  AllowPrivate    []CIDR        // a cluster's workers use their own instead
//	  AllowPorts      []Port        // 80 and 443; likewise
//	  AllowHosts      []HostPort    // likewise
//	Crawling
//	  Crawl           bool          // follow links; no other field implies it
//	  Depth           *int          // nil is no limit
//	  MaxPages        int           // 0 is no limit
//	  Scope           Scope         // ScopePath
//	  Include         []string      // globs on the path
//	  Exclude         []string
//	  StripParams     []string      // globs on the names of query parameters
//	  IncludeRegex    []string      // regular expressions that match any part of the path
//	  ExcludeRegex    []string
//	  IncludeURL      []string      // the same, on the whole URL with its query
//	  ExcludeURL      []string
//	  FollowAll       bool          // also follow nofollow links and tracking parameters, and set no URLs aside
//	  Within          string        // a URL: take only the entries of sitemaps that lie in its Scope
//	SigningIn
//	  Cookies         []Cookie      // see [ReadCookies]; a batch keeps those of its sites, and those that the sites set
//	  SignIn          *SignIn       // run in the browser for a batch's cookies, and again when its session ends
//	  SignedInIf      string        // CSS: what a page has only while the session holds
type Options = jobs.Options

// DefaultOptions returns the options that "fetchmill enqueue" has with no flags.
func DefaultOptions() Options { return jobs.Defaults() }

// The groups that [Options] embeds.
type (
	// Budget limits how hard a site is asked.
	Budget = jobs.Budget
	// Fetching shapes the HTTP requests.
	Fetching = jobs.Fetching
	// Extraction says how the main content is chosen.
	Extraction = jobs.Extraction
	// Scraping names the values to take from each HTML page.
	Scraping = jobs.Scraping
	// Scans says how a PDF's pages that have no text are read.
	Scans = jobs.Scans
	// Indexing says whether pages can be searched.
	Indexing = jobs.Indexing
	// Browsing shapes the browser tier.
	Browsing = jobs.Browsing
	// Guard says which addresses may be fetched.
	Guard = jobs.Guard
	// Crawling says which links and sitemap entries become jobs.
	Crawling = jobs.Crawling
	// SigningIn lets a batch fetch as a signed-in visitor.
	SigningIn = jobs.SigningIn
)

// The types of the fields of [Options].
type (
	// ByteSize is an int64 that counts bytes.
	ByteSize = jobs.ByteSize
	// Header is a string such as "Name: value". It prints without its value.
	Header = jobs.Header
	// Cookie is a struct with the fields Name, Value, Domain, Path, Expires, HTTPOnly, Secure and SameSite. It prints without its value.
	Cookie = jobs.Cookie
	// SignIn is a struct with the fields URL, of a form, and Steps. Their texts are taken as they are, and are secrets.
	SignIn = jobs.SignIn
	// Field is a string: NAME=CSS for the text of the first match, or NAME=CSS@ATTR for its attribute. NAME[] takes every match.
	Field = jobs.Field
	// Viewport is a struct with the fields Width and Height, in pixels.
	Viewport = jobs.Viewport
	// CIDR is a struct that embeds a netip.Prefix.
	CIDR = jobs.CIDR
	// Port is a uint16. Zero allows any port.
	Port = jobs.Port
	// HostPort is a string such as "localhost:3000".
	HostPort = jobs.HostPort
	// Extractor is a string that names what chooses a page's main content.
	Extractor = jobs.Extractor
	// OCRMode is a string that says whether Tesseract may run.
	OCRMode = jobs.OCRMode
	// RenderMode is a string that says whether the browser may, may not or must run.
	RenderMode = jobs.RenderMode
	// Scope is a string that says which links a crawl follows.
	Scope = jobs.Scope
)

// The values of [Extractor], [OCRMode], [RenderMode] and [Scope].
const (
	ExtractAuto        = jobs.ExtractAuto
	ExtractTrafilatura = jobs.ExtractTrafilatura
	ExtractFull        = jobs.ExtractFull // the whole page

	OCRAuto  = jobs.OCRAuto // if Tesseract is installed
	OCRNever = jobs.OCRNever

	RenderAuto   = jobs.RenderAuto // if the page needs scripts
	RenderNever  = jobs.RenderNever
	RenderAlways = jobs.RenderAlways

	ScopeBelow = jobs.ScopeBelow // the start URL itself, as a folder
	ScopePath  = jobs.ScopePath  // the start URL's folder
	ScopeHost  = jobs.ScopeHost
	ScopeSite  = jobs.ScopeSite // the registrable domain, with its subdomains
)

// checkOptions accepts nil.
func checkOptions(options *Options) error {
	if options == nil {
		return nil
	}
	if err := options.Check(); err != nil {
		return err
	}
	_, err := discover.NewRules(options.Crawling)
	return err
}
