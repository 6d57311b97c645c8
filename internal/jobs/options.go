package jobs

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/alecthomas/kong"
)

// Options are the settings of a batch or an MCP call. Each field is at once a
// flag, a default and a key of the stored JSON, under the same name.
type Options struct {
	Budget     `embed:"" group:"Politeness"`
	Fetching   `embed:"" group:"Fetching"`
	Extraction `embed:"" group:"Extraction"`
	Scans      `embed:"" group:"Extraction"`
	Indexing   `embed:"" group:"Extraction"`
	Browsing   `embed:"" group:"Browser"`
	Guard      `embed:"" group:"Address guard"`
	Crawling   `kong:"-"`
}

// Budget is the pace at which a job may ask its site, over all workers.
type Budget struct {
	SiteRPM         float64 `json:"site-rpm" name:"site-rpm" default:"30" placeholder:"N" help:"Fetches a minute from one site, over all workers; 0 is no limit (default: ${default})."`
	SiteConcurrency int     `json:"site-concurrency" default:"2" placeholder:"N" help:"Fetches in flight to one site, over all workers (default: ${default})."`
	SiteDaily       int     `json:"site-daily" placeholder:"N" help:"Fetches a UTC day from one site; 0 is no limit (default: none, but 1000 for mcp)."`
	IgnoreRobots    bool    `json:"ignore-robots" help:"Do not obey robots.txt."`
}

// Fetching shapes a job's requests.
type Fetching struct {
	MaxAge       time.Duration `json:"max-age" default:"10m" help:"Reuse a 200 response this fresh without a request; 0 always fetches."`
	MaxBytes     ByteSize      `json:"max-bytes" default:"10MiB" help:"Cap on a body, after decompression."`
	Timeout      time.Duration `json:"timeout" default:"25s" help:"Time for one HTTP fetch, all hops included."`
	MaxRedirects int           `json:"max-redirects" default:"10" help:"Redirects to follow in one fetch."`
	Retries      int           `json:"retries" default:"3" help:"Further attempts after a passing fault."`
	RetryWait    time.Duration `json:"retry-wait" default:"5s" help:"Wait before the first retry; it doubles, with jitter."`
	UserAgent    string        `json:"user-agent" placeholder:"TEXT" help:"User-Agent to send (default: fetchmill/VERSION, and Chromium's own in the browser)."`
	Contact      string        `json:"contact" placeholder:"TEXT" help:"URL or address at which sites can reach you, added to the default User-Agent."`
	Headers      []Header      `json:"header" name:"header" sep:"none" placeholder:"'K: V'" help:"Header for the origin of each start URL, or @FILE with one a line. Repeatable."`
	Proxy        string        `json:"proxy" placeholder:"URL" help:"HTTP, HTTPS or SOCKS5 proxy for every tier."`
	Locale       string        `json:"locale" placeholder:"TAG" help:"Language to ask for, such as de-DE."`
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
	Extractor Extractor `json:"extractor" default:"auto" enum:"auto,trafilatura,full" help:"What chooses the main content: auto, trafilatura, or full for the whole page."`
	Selector  string    `json:"selector" placeholder:"CSS" help:"Keep only the elements that match."`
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
	OCR     OCRMode `json:"ocr" name:"ocr" default:"auto" enum:"auto,never" help:"Read a PDF's pages that have no text with Tesseract, if it is installed (auto), or never."`
	OCRLang string  `json:"ocr-lang" name:"ocr-lang" default:"eng" placeholder:"LANGS" help:"Tesseract's names of the languages in scans, such as deu+eng (default: ${default})."`
}

// Indexing says whether pages can be searched.
type Indexing struct {
	NoIndex bool `json:"no-index" help:"Keep the pages out of search, and save that cost."`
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
	Render         RenderMode `json:"render" default:"auto" enum:"auto,never,always" help:"Whether the browser may (auto), may not (never) or must (always) run."`
	Viewport       Viewport   `json:"viewport" default:"1280x800" help:"Size of the browser's window."`
	Headed         bool       `json:"headed" help:"Show the browser's window."`
	BrowserProfile string     `json:"browser-profile" type:"path" placeholder:"DIR" help:"Chromium profile whose cookies persist; implies --render always."`
}

// Guard says which addresses a job may reach beyond the public ones.
type Guard struct {
	AllowPrivate []CIDR     `json:"allow-private" placeholder:"CIDRS" help:"Private address ranges that may be fetched."`
	AllowPorts   []Port     `json:"allow-ports" default:"80,443" placeholder:"LIST" help:"Ports that may be fetched, or any (default: ${default})."`
	DenyHosts    []string   `json:"deny-hosts" placeholder:"HOSTS" help:"Hosts never to fetch, with their subdomains."`
	AllowHosts   []HostPort `json:"allow-host" name:"allow-host" placeholder:"HOST:PORT" help:"Your own server: its URLs pass the guard, with no reuse, budget or robots.txt."`
}

// Scope says which links a crawl follows.
type Scope string

// The scopes, narrowest first.
const (
	ScopePath Scope = "path"
	ScopeHost Scope = "host"
	ScopeSite Scope = "site"
)

// Crawling says which links and listing entries become jobs. Only enqueue has these flags.
type Crawling struct {
	Crawl       bool     `json:"crawl" help:"Follow links."`
	Depth       *int     `json:"depth" placeholder:"N" help:"Follow links N deep."`
	MaxPages    int      `json:"max-pages" placeholder:"N" help:"Follow links, or a sitemap, until the batch has N pages."`
	Scope       Scope    `json:"scope" default:"path" enum:"path,host,site" help:"Which links to follow: those in the start URL's folder (path), on its host, or on its site."`
	Include     []string `json:"include" sep:"none" placeholder:"GLOB" help:"Follow only paths that match; * stops at /, ** does not. Repeatable."`
	Exclude     []string `json:"exclude" sep:"none" placeholder:"GLOB" help:"Never follow paths that match. Repeatable."`
	StripParams []string `json:"strip-params" placeholder:"GLOBS" help:"Query parameters to drop, such as utm_*."`
}

// Defaults returns the options of a command that was given no flags.
func Defaults() Options {
	var flags struct {
		Options  Options  `embed:""`
		Crawling Crawling `embed:""`
	}
	if err := kong.ApplyDefaults(&flags); err != nil {
		panic(err) // a malformed tag above
	}
	flags.Options.Crawling = flags.Crawling
	return flags.Options
}

// With returns o with the named flags as they are in given.
func (o *Options) With(given Options, flags []string) (merged Options, err error) {
	var values, givenValues map[string]json.RawMessage
	if err := errors.Join(recode(o, &values), recode(given, &givenValues)); err != nil {
		return merged, err
	}
	for _, flag := range flags {
		if value, isOption := givenValues[flag]; isOption {
			values[flag] = value
		}
	}
	err = recode(values, &merged)
	return merged, err
}

func recode[From, To any](from From, to *To) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, to)
}

// Gap is the time between the starts of two fetches, zero if there is no limit.
func (b Budget) Gap() time.Duration {
	if b.SiteRPM <= 0 {
		return 0
	}
	return time.Duration(float64(time.Minute) / b.SiteRPM)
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
func (o *Options) Private() bool { return len(o.Headers) > 0 || o.BrowserProfile != "" }

// Trusts reports whether u is on a server named by --allow-host.
func (g Guard) Trusts(u URL) bool {
	for _, allowed := range g.AllowHosts {
		if allowed == u.HostPort() {
			return true
		}
	}
	return false
}
