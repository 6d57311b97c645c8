package firecrawl

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/jobs"
)

// harmless has the options that we lack, each with the values that ask for nothing that we do not do anyway. With none listed,
// any value does: the option only tells who asks, or allows a shortcut that we need not take.
var harmless = map[string][]string{
	"origin": nil, "integration": nil, "auditMetadata": nil, "toolDetail": nil,
	"fastMode": nil, "skipTlsVerification": nil, "deduplicateSimilarURLs": nil,
	"blockAds": {"true"}, "removeBase64Images": {"true"}, "storeInCache": {"true"}, "minAge": {"0"},
	"proxy": {`"basic"`, `"auto"`}, "parsers": {`["pdf"]`, `[{"type":"pdf"}]`},
	"mobile": {"false"}, "zeroDataRetention": {"false"}, "lockdown": {"false"}, "redactPII": {"false"}, "domainTools": {"false"},
	"checkPromptInjection": {"false"}, "allowExternalLinks": {"false"}, "prompt": {`""`},
}

// members maps each name in a JSON object to a pointer that takes its value.
type members map[string]any

// decode refuses any other member that would change the result, so that nothing is ignored in silence.
func (m members) decode(object json.RawMessage) error {
	var given map[string]json.RawMessage
	if err := json.Unmarshal(object, &given); err != nil {
		return badRequest("expected a JSON object of options: %v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		var value bytes.Buffer
		_ = json.Compact(&value, given[name]) // it has just been parsed
		values, isKnown := harmless[name]
		switch target := m[name]; {
		case value.String() == "null":
		case target != nil:
			if err := json.Unmarshal(value.Bytes(), target); err != nil {
				if inner, ok := errors.AsType[*problem](err); ok {
					return inner
				}
				return badRequest("%s cannot be %.100s", name, &value)
			}
		case !isKnown || values != nil && !slices.Contains(values, value.String()):
			return badRequest("fetchmill does not support %.100s: %.100s", name, &value)
		}
	}
	return nil
}

func (m members) read(r *http.Request) (body []byte, err error) {
	if body, err = io.ReadAll(r.Body); err != nil {
		if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
			failure := badRequest("a request may have at most %d MiB", tooLarge.Limit>>20)
			failure.status = http.StatusRequestEntityTooLarge
			return nil, failure
		}
		return nil, badRequest("the body cannot be read: %v", err)
	}
	return body, m.decode(body)
}

// with returns these members and some more.
func (m members) with(more members) members {
	maps.Copy(m, more)
	return m
}

// milliseconds is a length of time that is not negative.
type milliseconds time.Duration

func (m *milliseconds) UnmarshalJSON(data []byte) error {
	const century = 100 * 365 * 24 * 3600e3
	var n float64
	if err := json.Unmarshal(data, &n); err != nil || n < 0 {
		return errors.New("no length of time")
	}
	*m = milliseconds(min(n, century) * float64(time.Millisecond))
	return nil
}

// location has only languages: we fetch from where the worker is.
type location struct{ languages []string }

func (l *location) UnmarshalJSON(data []byte) error {
	return members{"languages": &l.languages}.decode(data)
}

func (l *location) applyTo(o *fetchmill.Options) {
	if len(l.languages) > 0 {
		o.Locale = l.languages[0]
	}
}

// maxTimeout bounds a request that waits for its answer.
const maxTimeout = 5 * time.Minute

// scrapeOptions say how to fetch each page.
type scrapeOptions struct {
	formats                  formatList
	onlyMainContent          *bool
	includeTags, excludeTags []string
	headers                  map[string]string
	waitFor, timeout         milliseconds
	maxAge                   *milliseconds
	location                 location
	actions                  actions
}

func (s *scrapeOptions) members() members {
	return members{
		"formats": &s.formats, "onlyMainContent": &s.onlyMainContent, "includeTags": &s.includeTags, "excludeTags": &s.excludeTags,
		"headers": &s.headers, "waitFor": &s.waitFor, "timeout": &s.timeout, "maxAge": &s.maxAge, "location": &s.location,
		"actions": &s.actions,
	}
}

func (s *scrapeOptions) UnmarshalJSON(data []byte) error { return s.members().decode(data) }

func (s *scrapeOptions) isWholePage() bool { return s.onlyMainContent != nil && !*s.onlyMainContent }

func (s *scrapeOptions) wanted() formats {
	wanted := s.formats.formats
	if len(wanted.Names) == 0 {
		wanted.Names = []format{asMarkdown}
	}
	if wanted.has(asChanges) {
		wanted.Tracking.View = fmt.Sprintf("%t %q %q %q", s.isWholePage(), s.includeTags, s.excludeTags, s.location.languages)
		wanted.Tracking.Credentials = s.credentials()
		if steps := s.actions.steps; steps != nil {
			encoded, _ := json.Marshal(steps) // plain data
			wanted.Tracking.View += " " + jobs.HashOf(encoded).String()
		}
	}
	if s.actions.screenshot != nil {
		wanted.Names = append(wanted.Names, asScreenshot)
	}
	return wanted
}

// credentials returns a digest of the headers that make a fetch private, or "" if there are none.
func (s *scrapeOptions) credentials() string {
	var headers []string
	for name, value := range s.headers {
		if !strings.EqualFold(name, "User-Agent") {
			headers = append(headers, strings.ToLower(name)+": "+value)
		}
	}
	if len(headers) == 0 {
		return ""
	}
	slices.Sort(headers)
	return jobs.HashOf(fmt.Appendf(nil, "%q", headers)).String()
}

// over returns the server's options with these laid over them.
func (s *scrapeOptions) over(o fetchmill.Options) fetchmill.Options {
	if s.isWholePage() {
		o.Extractor = fetchmill.ExtractFull
	}
	o.Selector, o.Drop = cmp.Or(strings.Join(s.includeTags, ", "), o.Selector), cmp.Or(strings.Join(s.excludeTags, ", "), o.Drop)
	o.WaitFor, o.Timeout = cmp.Or(time.Duration(s.waitFor), o.WaitFor), cmp.Or(min(time.Duration(s.timeout), maxTimeout), o.Timeout)
	if s.maxAge != nil {
		o.MaxAge = time.Duration(*s.maxAge)
	}
	if s.formats.has(asChanges) {
		o.MaxAge = 0 // the Python SDK allows four hours unless it is told otherwise
	}
	for _, name := range slices.Sorted(maps.Keys(s.headers)) {
		if strings.EqualFold(name, "User-Agent") {
			o.UserAgent = s.headers[name]
		} else {
			o.Headers = append(o.Headers, fetchmill.Header(name+": "+s.headers[name]))
		}
	}
	o.HTMLOnly = o.HTMLOnly || s.formats.needSource()
	o.Steps = s.actions.steps
	cmp.Or(s.formats.screenshot, s.actions.screenshot).applyTo(&o)
	s.location.applyTo(&o)
	return o
}

// absolute completes a URL that is given without its scheme.
func absolute(url string) string {
	if url = strings.TrimSpace(url); url == "" || strings.Contains(url, "://") {
		return url
	}
	return "https://" + url
}
