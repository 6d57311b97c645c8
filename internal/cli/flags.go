package cli

import (
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/jobs"
)

// serverFlags say where Postgres and NATS are.
type serverFlags struct {
	DatabaseURL string    `placeholder:"URL" help:"Postgres, such as postgres://user:password@host:5432/database. With --nats-url it means cluster mode."`
	NATS        natsFlags `embed:""`
}

type natsFlags struct {
	URL      string `name:"nats-url" placeholder:"URLS" help:"NATS servers, separated by commas, such as nats://user:password@host:4222."`
	Creds    string `name:"nats-creds" type:"path" placeholder:"FILE" help:"NATS credentials file."`
	CA       string `name:"nats-ca" type:"path" placeholder:"FILE" help:"Authority that signed the NATS servers' certificates."`
	Cert     string `name:"nats-cert" type:"path" placeholder:"FILE" help:"Client certificate for NATS."`
	Key      string `name:"nats-key" type:"path" placeholder:"FILE" help:"Key of that certificate."`
	Replicas int    `name:"nats-replicas" default:"1" placeholder:"N" help:"Replicas of each stream that is created (default: ${default})."`
	Prefix   string `name:"nats-prefix" placeholder:"NAME" help:"Start of the names of subjects and streams; databases that share a NATS account need one each (default: fetchmill)."`
}

func (f serverFlags) config() fetchmill.Config {
	return fetchmill.Config{DatabaseURL: f.DatabaseURL, NATS: fetchmill.NATSConfig(f.NATS)}
}

// optionFlags are jobs.Options as flags. Each group converts to its namesake there, so the compiler keeps the two
// in step. A flag's name is its option's key in the stored JSON.
type optionFlags struct {
	Budget     budgetFlags     `embed:"" group:"Politeness"`
	Fetching   fetchingFlags   `embed:"" group:"Fetching"`
	Extraction extractionFlags `embed:"" group:"Extraction"`
	Scraping   scrapingFlags   `embed:"" group:"Extraction"`
	Scans      scansFlags      `embed:"" group:"Extraction"`
	Indexing   indexingFlags   `embed:"" group:"Extraction"`
	Browsing   browsingFlags   `embed:"" group:"Browser"`
	Guard      guardFlags      `embed:"" group:"Address guard"`
}

// options has the default Crawling, since only enqueue has those flags.
func (f optionFlags) options() jobs.Options {
	return jobs.Options{
		Budget: jobs.Budget(f.Budget), Fetching: jobs.Fetching(f.Fetching), Extraction: jobs.Extraction(f.Extraction),
		Scraping: jobs.Scraping(f.Scraping), Scans: jobs.Scans(f.Scans), Indexing: jobs.Indexing(f.Indexing), Browsing: jobs.Browsing(f.Browsing),
		Guard: jobs.Guard(f.Guard), Crawling: jobs.Defaults().Crawling,
	}
}

type budgetFlags struct {
	SiteRPM         float64 `name:"site-rpm" default:"30" placeholder:"N" help:"Fetches a minute from one site, over all workers; 0 is no limit (default: ${default})."`
	SiteConcurrency int     `default:"2" placeholder:"N" help:"Fetches in flight to one site, over all workers (default: ${default})."`
	SiteDaily       int     `placeholder:"N" help:"Fetches a UTC day from one site; 0 is no limit (default: none, but 1000 for mcp)."`
	IgnoreRobots    bool    `help:"Do not obey robots.txt."`
}

type fetchingFlags struct {
	MaxAge           time.Duration `default:"10m" help:"Reuse a 200 response this fresh without a request; 0 always fetches."`
	MaxBytes         jobs.ByteSize `default:"10MiB" help:"Cap on a body, after decompression."`
	MaxDocumentBytes jobs.ByteSize `help:"Cap on a PDF, Office or EPUB file: 64MiB, or --max-bytes if that is given."`
	Timeout          time.Duration `default:"25s" help:"Time for one HTTP fetch, all hops included."`
	MaxRedirects     int           `default:"10" help:"Redirects to follow in one fetch."`
	Retries          int           `default:"3" help:"Further attempts after a passing fault."`
	RetryWait        time.Duration `default:"5s" help:"Wait before the first retry; it doubles, with jitter."`
	UserAgent        string        `placeholder:"TEXT" help:"User-Agent to send (default: fetchmill/VERSION, and Chromium's own in the browser)."`
	Contact          string        `placeholder:"TEXT" help:"URL or address at which sites can reach you, added to the default User-Agent."`
	Headers          []jobs.Header `name:"header" sep:"none" placeholder:"'K: V'" help:"Header for the origins of the URLs that are given with it, or @FILE with one a line. Repeatable."`
	Proxy            string        `placeholder:"URL" help:"HTTP, HTTPS or SOCKS5 proxy for every tier."`
	Locale           string        `placeholder:"TAG" help:"Language to ask for, such as de-DE."`
	HTMLOnly         bool          `name:"html-only" help:"Ask for HTML, and not for the Markdown that an origin may offer."`
}

type extractionFlags struct {
	Extractor jobs.Extractor `default:"auto" enum:"auto,trafilatura,full" help:"What chooses the main content: auto, trafilatura, or full for the whole page."`
	Selector  string         `placeholder:"CSS" help:"Keep only the elements that match."`
	Drop      string         `placeholder:"CSS" help:"Leave out the elements that match."`
	Comments  bool           `help:"Keep the readers' comments under an article."`
}

type scrapingFlags struct {
	Fields []jobs.Field `name:"field" sep:"none" placeholder:"NAME=CSS" help:"Put the text of the first match into jobs.fields. CSS@ATTR takes an attribute, and NAME[] every match. Repeatable."`
}

type scansFlags struct {
	OCR     jobs.OCRMode `name:"ocr" default:"auto" enum:"auto,never" help:"Read a PDF's pages that have no text with Tesseract, if it is installed (auto), or never."`
	OCRLang string       `name:"ocr-lang" default:"eng" placeholder:"LANGS" help:"Tesseract's names of the languages in scans, such as deu+eng (default: ${default})."`
}

type indexingFlags struct {
	NoIndex bool `help:"Keep the pages out of search, and save that cost."`
}

type browsingFlags struct {
	Render         jobs.RenderMode `default:"auto" enum:"auto,never,always" help:"Whether the browser may (auto), may not (never) or must (always) run."`
	Viewport       jobs.Viewport   `default:"1280x800" help:"Size of the browser's window."`
	Headed         bool            `help:"Show the browser's window."`
	BrowserProfile string          `type:"path" placeholder:"DIR" help:"Chromium profile whose cookies persist; implies --render always."`
	WaitFor        time.Duration   `placeholder:"DURATION" help:"Let each page run this long, up to 1m, before watching for it to settle; implies --render always."`
}

type guardFlags struct {
	AllowPrivate []jobs.CIDR     `placeholder:"CIDRS" help:"Private address ranges that may be fetched."`
	AllowPorts   []jobs.Port     `default:"80,443" placeholder:"LIST" help:"Ports that may be fetched, or any (default: ${default})."`
	DenyHosts    []string        `placeholder:"HOSTS" help:"Hosts never to fetch, with their subdomains."`
	AllowHosts   []jobs.HostPort `name:"allow-host" placeholder:"HOST:PORT" help:"Your own server: its URLs pass the guard, with no reuse, budget or robots.txt."`
}

type crawlingFlags struct {
	Crawl        bool       `help:"Follow links."`
	Depth        *int       `placeholder:"N" help:"Follow links N deep."`
	MaxPages     int        `placeholder:"N" help:"Follow links, or a sitemap, until the batch has N pages."`
	Scope        jobs.Scope `default:"path" enum:"below,path,host,site" help:"Which links to follow: those below the start URL itself (below), in the start URL's folder (path), on its host, or on its site."`
	Include      []string   `sep:"none" placeholder:"GLOB" help:"Follow only paths that match; * stops at /, ** does not. Repeatable."`
	Exclude      []string   `sep:"none" placeholder:"GLOB" help:"Never follow paths that match. Repeatable."`
	StripParams  []string   `placeholder:"GLOBS" help:"Query parameters to drop, such as utm_*."`
	IncludeRegex []string   `sep:"none" placeholder:"RE" help:"As --include, with a regular expression that matches any part of the path."`
	ExcludeRegex []string   `sep:"none" placeholder:"RE" help:"As --exclude, with a regular expression."`
	IncludeURL   []string   `sep:"none" placeholder:"RE" help:"As --include-regex, on the whole URL with its query."`
	ExcludeURL   []string   `sep:"none" placeholder:"RE" help:"As --exclude-regex, on the whole URL with its query."`
	FollowAll    bool       `help:"Also follow nofollow links and tracking parameters, and set no URLs aside."`
	Within       string     `placeholder:"URL" help:"Take only those entries of a sitemap that lie in the --scope of this URL."`
}
