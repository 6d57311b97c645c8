package tiers

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/internal/tiers/httpfetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// accept returns the Accept header of the request.
func (req *Request) accept() string {
	switch {
	case req.verbatim(), req.Kind == jobs.KindListing:
		return "*/*"
	case req.mustRender(req.URL), req.Options.NeedsHTML(), req.NeedsMenus:
		return "text/html, application/xhtml+xml, */*;q=0.8" // Markdown cannot be run or selected from, and has no menus
	default:
		return "text/markdown, text/html;q=0.9, */*;q=0.8"
	}
}

func (req *Request) start() jobs.URL { return cmp.Or(req.Start, req.URL) }

func (req *Request) verbatim() bool { return req.Call != nil && req.Call.Verbatim }

func (req *Request) mustRender(u jobs.URL) bool {
	o := req.Options
	return o.Render == jobs.RenderAlways || o.BrowserProfile != "" || o.WaitFor > 0 || len(o.Steps) > 0 || o.Screenshot != "" || u.IsRoute()
}

// run is the state of one Fetch.
type run struct {
	Request
	ladder *Ladder
	guard  *netguard.Guard
	fetch  *httpfetch.Fetch
	turn   turn
	// last is the latest response.
	last *fetch.Response
}

func (l *Ladder) newRun(req Request) *run {
	if req.Gate == nil {
		req.Gate = openGate{}
	}
	req.Jar = req.jar()
	guard := netguard.New(req.Options.Guard, l.resolver).ForJob(req.URL).Via(req.Options.Proxy)
	r := &run{Request: req, ladder: l, guard: guard}

	ask := httpfetch.Request{
		Guard: guard, Fetching: req.Options.Fetching, Start: req.start(), Accept: req.accept(), Jar: req.Jar,
		Urgent: req.Call != nil, Permit: req.Gate.Permit, Answered: req.Answered, Decode: r.decodeInTurn, Signer: l.signer,
	}
	if !req.verbatim() && req.Kind != jobs.KindListing {
		ask.IsDocument = isDocument
	}
	switch {
	case req.verbatim():
		ask.Jar, ask.Headers, ask.Contact = nil, nil, ""
		ask.RangeFrom, ask.RangeBytes = req.Call.RangeFrom, req.Call.RangeBytes
	case req.Kind == jobs.KindListing:
		ask.MaxBytes = jobs.MaxListingBytes
		fallthrough
	case !req.mustRender(req.URL): // the document of an app stays the same while its content changes
		ask.Validators, ask.ValidatorsFor = req.Validators, req.ValidatorsFor
	}
	r.fetch = l.http.Begin(ask)
	return r
}

// first returns the response with which the run begins.
func (r *run) first(ctx context.Context) (*fetch.Response, error) {
	if r.Stored != nil && !(r.NeedsMenus && isMarkdown(r.Stored)) {
		r.last = r.Stored
		return r.Stored, nil
	}
	if len(r.Redirects) > 0 { // it stands for the chain so far, should the next hop get no answer
		hop := r.Redirects[len(r.Redirects)-1]
		r.last = &fetch.Response{URL: hop.URL, Status: hop.Status, Headers: fetch.Headers{}, Redirects: r.Redirects, FetchedAt: time.Now()}
	}
	return r.get(ctx, cmp.Or(r.Next, r.URL), r.Redirects)
}

// get returns the run's latest response, also beside an error.
func (r *run) get(ctx context.Context, u jobs.URL, chain []fetch.Redirect) (*fetch.Response, error) {
	r.rest()
	response, err := r.fetch.Get(ctx, u, chain)
	r.last = cmp.Or(response, r.last)
	return r.last, err
}

func isMarkdown(response *fetch.Response) bool {
	return strings.Contains(strings.ToLower(response.Headers["content-type"]), "markdown")
}
