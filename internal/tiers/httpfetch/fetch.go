package httpfetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill/internal/botauth"
	"github.com/fetchmill/fetchmill/internal/cookies"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/jobs"
)

// Request describes every hop of one fetch.
type Request struct {
	Guard *netguard.Guard
	// Fetching gives the limits, the agent, the locale and the user's headers.
	jobs.Fetching
	// Start is the URL whose origin gets the user's headers.
	Start  jobs.URL
	Accept string
	// Jar, if set, has the cookies to send, and gets those that each hop sets.
	Jar *cookies.Jar
	// Signer, if set, signs each hop.
	Signer *botauth.Signer
	// RangeFrom, if above zero, asks for the body from this offset on: all of it, or RangeBytes if that is above zero.
	RangeFrom, RangeBytes int64
	// Validators are sent to ValidatorsFor alone.
	Validators    fetch.Validators
	ValidatorsFor jobs.URL
	// Urgent reads a large body at once, where others wait for memory.
	Urgent bool
	// IsDocument, if set, says which bodies have DocumentCap in place of MaxBytes. The start of a compressed one is nil.
	IsDocument func(u jobs.URL, contentType string, start []byte) bool
	// Permit, if set, is asked right before each request. Its time does not count toward Timeout.
	Permit func(ctx context.Context, next jobs.URL, chain []fetch.Redirect) error
	// Answered, if set, is called when the last byte of a 2xx response has arrived, and so the origin has no more work with it.
	Answered func()
	// Decode, if set, runs the decoding of a compressed body that has arrived. Its time does not count either.
	// Each call of decode drops what the last one gave, and yields at most so many bytes. The last call's are the body.
	Decode func(ctx context.Context, decode func(most int64) []byte) error

	// forIssuer is set on the fetch of a missing certificate, which leads to no other.
	forIssuer bool
}

// Fetch is one chain of requests, with one time limit. It is for one goroutine.
type Fetch struct {
	req    Request
	client *Client
	// left is what remains of the timeout.
	left time.Duration
	// share is the last body's part of the client's memory.
	share share
}

// Begin returns a fetch that has made no request yet. Release it when done.
func (c *Client) Begin(req Request) *Fetch { return &Fetch{req: req, client: c, left: req.Timeout} }

// AddContact puts a contact into the default agent of the requests to come.
func (f *Fetch) AddContact(contact string) { f.req.Contact = contact }

// Get asks for u, which chain has led to, and follows redirects. It does not judge the final status.
// The response is the last that came, also beside an error. That is a *jobs.Failure, or else Permit's or the context's.
func (f *Fetch) Get(ctx context.Context, u jobs.URL, chain []fetch.Redirect) (*fetch.Response, error) {
	var last *fetch.Response
	for {
		response, location, err := f.hop(ctx, u, chain)
		if response != nil {
			last = response
		}
		if failure, ok := errors.AsType[*jobs.Failure](err); ok && failure.Code == jobs.BlockedURL {
			err = failure.AtHop(len(chain))
		}
		if err != nil || !isRedirect(response.Status) {
			return last, err
		}
		var failure *jobs.Failure
		if u, chain, failure = f.Next(response, response.URL, location); failure != nil {
			last.Redirects = chain
			return last, failure
		}
		last.Redirects = chain // shows where it pointed, should the next hop get no answer
	}
}

func isRedirect(status int) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	default:
		return false
	}
}

// Next reads the location that a response points to, in a header or a meta refresh, against base.
// It returns the URL and the chain with which Get goes on.
func (f *Fetch) Next(from *fetch.Response, base jobs.URL, location string) (jobs.URL, []fetch.Redirect, *jobs.Failure) {
	chain := append(slices.Clip(from.Redirects), fetch.Redirect{URL: from.URL, Status: from.Status, Location: jobs.CleanText(location)})
	next, failure := base.Resolve(escapeStrayBytes(location))
	switch {
	case location == "":
		failure = jobs.Blocked(jobs.RuleInvalidRedirect, "status %d came with no Location", from.Status)
	case failure != nil && failure.Rule == jobs.RuleInvalidURL:
		failure = jobs.Blocked(jobs.RuleInvalidRedirect, "the redirect cannot be followed: %s", failure.Message)
	case failure == nil && len(chain) > f.req.MaxRedirects:
		failure = jobs.Blocked(jobs.RuleTooManyRedirects, "more than %d redirects, the limit of --max-redirects", f.req.MaxRedirects)
	}
	if failure != nil {
		return "", chain, failure.AtHop(len(chain))
	}
	if _, route, ok := strings.Cut(string(from.URL), "#"); ok && isRedirect(from.Status) && !strings.Contains(location, "#") {
		next += jobs.URL("#" + route) // a redirect keeps the fragment
	}
	return next, chain, nil
}

// escapeStrayBytes percent-encodes a Location that is not UTF-8 byte by byte, as browsers do.
func escapeStrayBytes(location string) string {
	if utf8.ValidString(location) {
		return location
	}
	var escaped strings.Builder
	for _, c := range []byte(location) {
		if c < utf8.RuneSelf {
			escaped.WriteByte(c)
		} else {
			fmt.Fprintf(&escaped, "%%%02X", c)
		}
	}
	return escaped.String()
}

// hop makes one request, and returns its response with the raw Location.
func (f *Fetch) hop(ctx context.Context, u jobs.URL, chain []fetch.Redirect) (*fetch.Response, string, error) {
	f.Release()
	if failure := f.req.Guard.Check(u); failure != nil {
		return nil, "", failure
	}
	pool, request := f.poolFor(u), f.newRequest(u)
	if f.req.Permit != nil {
		if err := f.req.Permit(ctx, u, chain); err != nil {
			return nil, "", err
		}
	}

	f.req.Signer.Sign(request.Header, cmp.Or(request.Host, u.Authority())) // after the wait, since a signature expires
	x := f.startExchange(ctx, u)
	defer x.end()
	answer, err := x.send(pool, request.WithContext(x.ctx))
	if err != nil {
		return nil, "", x.explainNoAnswer(err)
	}
	defer answer.Body.Close()
	f.keepCookies(u, answer)
	response := &fetch.Response{
		URL: u, Status: answer.StatusCode, Headers: flatten(answer.Header), Redirects: chain,
		FetchedAt: time.Now(), UserAgent: request.UserAgent(),
	}
	if isRedirect(answer.StatusCode) {
		x.discard(answer.Body)
		return response, answer.Header.Get("Location"), nil
	}
	if f.req.Answered != nil && answer.StatusCode/100 == 2 {
		answer.Body = &watchedBody{ReadCloser: answer.Body, atEnd: f.req.Answered}
	}
	response.Body, err = x.readBody(answer)
	if _, failed := errors.AsType[*jobs.Failure](err); failed && answer.StatusCode >= http.StatusMultipleChoices {
		err = nil // the status says more than a broken error page
	}
	return response, "", err
}

// watchedBody calls atEnd once it has been read to its end.
type watchedBody struct {
	io.ReadCloser
	atEnd func()
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err == io.EOF && b.atEnd != nil {
		b.atEnd()
		b.atEnd = nil
	}
	return n, err
}

func flatten(header http.Header) fetch.Headers {
	flat := make(fetch.Headers, len(header))
	for name, values := range header {
		if name = strings.ToLower(strings.TrimSpace(name)); name != "set-cookie" && name != "set-cookie2" {
			flat[jobs.CleanText(name)] = jobs.CleanText(strings.Join(values, ", "))
		}
	}
	return flat
}
