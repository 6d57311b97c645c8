// Package tiers turns one URL into one result by the cheapest means that works: Markdown
// from the origin, extraction from its HTML, PDF or text, or a browser. It knows no queue and no database.
package tiers

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"log/slog"
	"runtime/debug"

	"github.com/fetchmill/fetchmill/internal/botauth"
	"github.com/fetchmill/fetchmill/internal/cookies"
	"github.com/fetchmill/fetchmill/internal/extract/documents"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/internal/tiers/browser"
	"github.com/fetchmill/fetchmill/internal/tiers/httpfetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// Config sets up a Ladder. Every zero field has a default.
type Config struct {
	// Tabs is the most pages that render at once.
	Tabs                 int
	BrowserPath, TempDir string
	// CacheDir keeps the PDF reader's compiled code.
	CacheDir string
	Resolver netguard.Resolver
	// Roots are the authorities that the HTTP tier trusts.
	Roots *x509.CertPool
	// Signer, if set, signs the requests of both tiers.
	Signer *botauth.Signer
	Memory Memory
	Log    *slog.Logger
}

// Ladder holds the connections and child processes that fetches share. It is safe for concurrent use.
type Ladder struct {
	resolver  netguard.Resolver
	signer    *botauth.Signer
	log       *slog.Logger
	http      *httpfetch.Client
	documents *documents.Converter
	browsers  *browser.Pool
	memory    Memory
	readers   *readers
}

// New returns a ladder. It starts no process.
func New(config Config) *Ladder {
	log := cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	config.Memory.Budget = cmp.Or(config.Memory.Budget, DefaultMemory)
	return &Ladder{
		resolver: config.Resolver, signer: config.Signer, log: log,
		http:      httpfetch.NewClient(config.Roots, config.Memory.Budget/3),
		documents: documents.NewConverter(config.CacheDir),
		browsers: browser.New(browser.Config{
			Tabs: config.Tabs, CacheBytes: int(config.Memory.Budget / 16), Path: config.BrowserPath, TempDir: config.TempDir, Log: log,
		}),
		memory: config.Memory, readers: newReaders(config.Memory),
	}
}

// Close ends the idle connections and every child process.
func (l *Ladder) Close() error {
	l.http.CloseIdle()
	l.documents.Close()
	return l.browsers.Close()
}

// Request is one run of a job.
type Request struct {
	// URL is the job's own.
	URL jobs.URL
	// Start is the URL whose origin gets --header.
	Start jobs.URL
	// Kind may be a listing, which yields only a Response, of any type and up to jobs.MaxListingBytes.
	Kind    jobs.Kind
	Options *jobs.Options
	// Jar, if set, takes the place of Options.Cookies, and gets the cookies that either tier is sent.
	Jar *cookies.Jar
	// NeedsMenus asks for HTML alone, since the Markdown that an origin offers lacks the links of its menus.
	NeedsMenus bool
	// Call is nil for a batch job.
	Call *fetch.Call
	// Redirects is a chain begun earlier, which goes on at Next.
	Redirects []fetch.Redirect
	Next      jobs.URL
	// Validators are sent to ValidatorsFor alone. A 304 yields only a Response.
	Validators    fetch.Validators
	ValidatorsFor jobs.URL
	// Stored is read in place of asking the origin. It may still move up to the browser.
	Stored *fetch.Response
	// Gate may be nil, which permits everything.
	Gate Gate
	// Answered, if set, is called when a good response has arrived in full, before it is decoded and read.
	Answered func()
	// AwaitMemory, if set, runs the wait of a heavy page, and Fetch returns its error.
	// If parked is set, all that the run holds is counted, so that another may start in its place.
	AwaitMemory func(ctx context.Context, parked bool, wait func(context.Context) error) error
	// Keep, if set, is asked before a result is returned, while its memory is still counted here.
	// It must not wait for Read, which may be waiting for that memory. It gets a reader that needs none.
	Keep func(ctx context.Context, result fetch.Result, read Reader) error
}

// Gate lets whoever schedules jobs have a say in each request and each render.
type Gate interface {
	// Permit is asked right before every document request that the guard allows. A *jobs.Failure fails the
	// fetch at that hop, and Fetch returns any other error. Its time does not count toward --timeout.
	Permit(ctx context.Context, next jobs.URL, chain []fetch.Redirect) error
	// EnterBrowser is asked before a render; origin is nil with a profile. Fetch returns its error.
	EnterBrowser(ctx context.Context, origin *fetch.Response) error
	// EnterOCR is asked before a PDF goes to Tesseract. Fetch returns its error.
	EnterOCR(ctx context.Context, origin *fetch.Response) error
}

type openGate struct{}

func (openGate) Permit(context.Context, jobs.URL, []fetch.Redirect) error { return nil }
func (openGate) EnterBrowser(context.Context, *fetch.Response) error      { return nil }
func (openGate) EnterOCR(context.Context, *fetch.Response) error          { return nil }

// Fetch runs a job. The error is the Gate's or the context's: all that the web can do is in the result.
func (l *Ladder) Fetch(ctx context.Context, req Request) (fetch.Result, error) {
	return l.attempt(req, func(r *run) (result fetch.Result, err error) {
		switch {
		case req.Kind == jobs.KindListing:
			result, err = r.listing(ctx)
		case req.verbatim():
			result, err = r.verbatim(ctx)
		default:
			result, err = r.page(ctx)
		}
		if err == nil && req.Keep != nil {
			r.turn.leaveCore()
			err = req.Keep(ctx, result, l.reader(r.turn.held()))
		}
		return result, err
	})
}

// Reader is the type of Read.
type Reader func(ctx context.Context, response *fetch.Response, how jobs.Extraction, scans jobs.Scans) fetch.Result

// Read extracts a stored response again, with no request and no browser.
func (l *Ladder) Read(ctx context.Context, response *fetch.Response, how jobs.Extraction, scans jobs.Scans) fetch.Result {
	return l.reader(false)(ctx, response, how, scans)
}

func (l *Ladder) reader(inTurn bool) Reader {
	return func(ctx context.Context, response *fetch.Response, how jobs.Extraction, scans jobs.Scans) fetch.Result {
		req := Request{URL: response.URL, Options: &jobs.Options{Extraction: how, Scans: scans}}
		result, err := l.attempt(req, func(r *run) (fetch.Result, error) {
			r.turn.borrowed = inTurn
			found, err := r.read(ctx, response)
			return found.Result, err
		})
		if err != nil {
			return fetch.Result{Response: response, Failure: jobs.Fail(jobs.InternalError, "reading was interrupted: %v", err)}
		}
		return result
	}
}

// attempt does work in a new run, so that a panic fails that job alone and leaves nothing held.
func (l *Ladder) attempt(req Request, work func(*run) (fetch.Result, error)) (result fetch.Result, err error) {
	r := l.newRun(req)
	defer func() {
		r.rest()
		if cause := recover(); cause != nil {
			l.log.Error("panic while fetching", "url", req.URL, "cause", cause, "stack", string(debug.Stack()))
			failure := jobs.Fail(jobs.InternalError, "this page met a bug in fetchmill, which the worker's log shows: %v", cause)
			result, err = fetch.Result{Response: r.last, Failure: failure}, nil
		}
	}()
	return work(r)
}

// outcome sorts an error into a failure of the job, or an error of Fetch.
func outcome(response *fetch.Response, err error) (fetch.Result, error) {
	if failure, ok := errors.AsType[*jobs.Failure](err); ok {
		return fetch.Result{Response: response, Failure: failure}, nil
	}
	return fetch.Result{}, err
}
