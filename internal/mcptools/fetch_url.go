package mcptools

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

var fetchURLTool = tool{
	name: "fetch_url",
	description: "One plain GET, without JavaScript: the exact body with its SHA-256, status, headers and redirects, as JSON. " +
		"Best for APIs, CSV, source files and archives (base64), or to prove what a URL served. Page on with next_offset.",
	hints:      readsWeb,
	newRequest: func() request { return new(fetchURL) },
}

// The server's options may lower these, and never raise them.
const (
	verbatimTimeout   = 25 * time.Second
	verbatimRedirects = 4
	verbatimBytes     = 10 << 20
)

type format string

const (
	formatAuto format = "auto"
	formatRaw  format = "raw"
	formatText format = "text"
)

type fetchURL struct {
	url              string
	format           format
	maxBytes, offset int64
	maxAge           maxAge

	// response is set once an origin has answered.
	response *fetch.Response
}

func (r *fetchURL) params() []param {
	return []param{
		address("url", &r.url, "").required(),
		choice("format", &r.format, "auto is plain text for HTML and PDF, else raw", formatAuto, formatRaw, formatText),
		number("max_bytes", &r.maxBytes, span{byDefault: 100_000, least: 1}, "Size of the window"),
		number("offset", &r.offset, span{}, ""),
		r.maxAge.param(),
	}
}

// fetched is the result of fetch_url.
type fetched struct {
	URLRequested  string       `json:"url_requested"`
	URLFinal      jobs.URL     `json:"url_final"`
	Redirects     []hop        `json:"redirects,omitempty"`
	Transport     string       `json:"transport"`
	Status        int          `json:"status"`
	FetchedAt     string       `json:"fetched_at"`
	ServedFrom    string       `json:"served_from"`
	CacheAgeS     *int         `json:"cache_age_s"`
	FetchedVia    string       `json:"fetched_via"`
	Colo          *string      `json:"colo"`
	UserAgentUsed string       `json:"user_agent_used"`
	Budget        string       `json:"budget"`
	Headers       shownHeaders `json:"headers"`
	SHA256        *string      `json:"sha256"`
	view
}

type shownHeaders struct {
	ContentType     *string `json:"content-type"`
	ContentLength   *string `json:"content-length"`
	LastModified    *string `json:"last-modified"`
	ETag            *string `json:"etag"`
	ContentLanguage *string `json:"content-language"`
	Date            *string `json:"date"`
}

type hop struct {
	Status   int    `json:"status"`
	Location string `json:"location"`
}

func (r *fetchURL) answer(ctx context.Context, s *Server) (reply, error) {
	options := r.maxAge.applyTo(s.options)
	options.Timeout = min(options.Timeout, verbatimTimeout)
	options.MaxRedirects = min(options.MaxRedirects, verbatimRedirects)
	options.MaxBytes = min(options.MaxBytes, verbatimBytes)
	call := r.call(int64(options.MaxBytes))

	result, err := s.fetch(ctx, jobRequest{r.url, options, call})
	if r.response = result.Response; err != nil {
		return reply{}, err
	}
	shown, err := r.view(result.Response, result.Plain, call)
	if err != nil {
		return reply{}, err
	}
	return jsonReply(r.fetched(result, shown)), nil
}

// call asks for a range if the character at a raw offset may not be whole within the cap.
func (r *fetchURL) call(bodyCap int64) fetch.Call {
	if r.format == formatText || r.offset == 0 || r.offset+utf8.UTFMax <= bodyCap {
		return fetch.Call{Verbatim: true, Text: r.format != formatRaw}
	}
	return fetch.Call{Verbatim: true, RangeFrom: r.offset, RangeBytes: min(r.maxBytes, maxTextWindow) + utf8.UTFMax}
}

func (r *fetchURL) fetched(result operator.CallResult, shown view) fetched {
	response, header := result.Response, result.Response.Headers
	f := fetched{
		URLRequested: r.url, URLFinal: response.URL, Redirects: hopsOf(response), Transport: response.URL.Scheme(), Status: response.Status,
		FetchedAt: timestamp(response.FetchedAt), ServedFrom: "origin", FetchedVia: jobs.Product, UserAgentUsed: response.UserAgent,
		Budget: "ok", SHA256: orNull(result.SHA256), view: shown,
		Headers: shownHeaders{
			orNull(header["content-type"]), orNull(header["content-length"]), orNull(header["last-modified"]),
			orNull(header["etag"]), orNull(header["content-language"]), orNull(header["date"]),
		},
	}
	if result.Reused {
		f.ServedFrom, f.CacheAgeS = "cache", new(max(0, int(time.Since(response.FetchedAt).Seconds())))
	}
	if dash := strings.LastIndexByte(header["cf-ray"], '-'); dash >= 0 {
		f.Colo = orNull(header["cf-ray"][dash+1:])
	}
	return f
}

func hopsOf(response *fetch.Response) []hop {
	hops := []hop{}
	for _, redirect := range response.Redirects {
		hops = append(hops, hop{redirect.Status, redirect.Location})
	}
	return hops
}

// fetchFailure is the result of a fetch_url that yields no body.
type fetchFailure struct {
	flatFailure
	URLRequested  string   `json:"url_requested"`
	URLFinal      jobs.URL `json:"url_final,omitempty"`
	Redirects     []hop    `json:"redirects,omitzero"`
	UserAgentUsed string   `json:"user_agent_used,omitempty"`
}

func (r *fetchURL) failed(failure *jobs.Failure) reply {
	f := fetchFailure{flatFailure: flatFailure{failure.Code, failure.Detail}, URLRequested: r.url}
	if r.response != nil {
		f.URLFinal, f.Redirects, f.UserAgentUsed = r.response.URL, hopsOf(r.response), r.response.UserAgent
	}
	return jsonReply(f)
}
