package httpfetch

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/fetchmill/fetchmill/jobs"
)

func (f *Fetch) newRequest(u jobs.URL) *http.Request {
	header := http.Header{
		"User-Agent":      {f.req.Agent()},
		"Accept":          {f.req.Accept},
		"Accept-Encoding": {"gzip, deflate, br, zstd"},
	}
	if f.req.Locale != "" {
		header.Set("Accept-Language", acceptLanguage(f.req.Locale))
	}
	if f.req.RangeFrom > 0 {
		span := "bytes=" + strconv.FormatInt(f.req.RangeFrom, 10) + "-"
		if last := f.req.RangeFrom + f.req.RangeBytes - 1; last >= f.req.RangeFrom {
			span += strconv.FormatInt(last, 10)
		}
		header.Set("Range", span)
		header.Set("Accept-Encoding", "identity") // a range of compressed bytes cannot be read
	}
	if u == f.req.ValidatorsFor {
		setIfValid(header, "If-None-Match", f.req.Validators.ETag)
		setIfValid(header, "If-Modified-Since", f.req.Validators.LastModified)
	}
	if len(f.req.Headers) > 0 && u.Origin() == f.req.Start.Origin() {
		addUserHeaders(header, f.req.Headers)
	}
	f.addCookies(header, u)
	return &http.Request{Method: http.MethodGet, URL: exactURL(u, f.req.Guard.Forwards(u)), Host: header.Get("Host"), Header: header}
}

// acceptLanguage adds the bare language to a tag such as de-DE.
func acceptLanguage(locale string) string {
	locale = strings.ReplaceAll(locale, "_", "-")
	if language, _, regional := strings.Cut(locale, "-"); regional {
		return locale + "," + language + ";q=0.9"
	}
	return locale
}

func setIfValid(header http.Header, name, value string) {
	if value != "" && httpguts.ValidHeaderFieldValue(value) {
		header.Set(name, value)
	}
}

// addUserHeaders replaces our headers with the user's, which may repeat.
func addUserHeaders(header http.Header, own []jobs.Header) {
	for _, h := range own {
		name, _ := h.Split()
		header.Del(name)
	}
	for _, h := range own {
		header.Add(h.Split())
	}
}

// exactURL returns a URL that net/http sends byte for byte. Parsing would refuse /100% and re-encode /a|b.
func exactURL(u jobs.URL, absoluteForm bool) *url.URL {
	path, query, hasQuery := strings.Cut(u.Target(), "?")
	exact := &url.URL{Scheme: u.Scheme(), Host: u.Authority(), RawPath: path, RawQuery: query, ForceQuery: hasQuery}
	exact.Path, _ = url.PathUnescape(path)
	switch {
	case exact.EscapedPath() == path:
	case absoluteForm, strings.HasPrefix(path, "//"): // an opaque //a would be read as a host
		exact.Opaque = "//" + exact.Host + path
	default:
		exact.Opaque = path
	}
	return exact
}
