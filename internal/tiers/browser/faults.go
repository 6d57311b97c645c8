package browser

import (
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// maxFaults bounds the failed requests that a page is remembered for.
const maxFaults = 50

// DataError says that a page has next to nothing to show, because a request for its data or its code failed.
type DataError struct {
	// Answer has no body, and its URL no query. Its Status is zero if the request got no answer.
	Answer *fetch.Response
}

func (e *DataError) Error() string {
	return "the page's request for " + string(e.Answer.URL) + " failed"
}

// fault is a request for data or code that failed, and has not succeeded since.
type fault struct {
	url    string
	answer *fetch.Response
	// isVital says that the page surely lacks something: its own site could not deliver what it wanted to read.
	isVital bool
}

var (
	// trackerAddress matches the hosts and paths that count visitors, take reports or serve advertisements.
	trackerAddress = regexp.MustCompile(`(?i)[/._-](analytics?|track(er|ing)?|telemetry|beacons?|collect|pixel|pageviews?|impressions?|` +
		`hit|ping|heartbeat|rum|vitals|insights|log|logging|csp-report|sentry|envelope|ads?|adserver|advert\w*|banners?|doubleclick|` +
		`googlesyndication|googletagmanager|gtag|gtm|matomo|piwik|plausible|umami|posthog|segment|mixpanel|hotjar|cdn-cgi|api/event)([/._-]|$)`)
	// brokenBody matches the errors of an answer that ended early.
	brokenBody = regexp.MustCompile(`CONTENT_LENGTH|CHUNKED|CONNECTION_(RESET|CLOSED)|HTTP2`)
)

// noteAnswer keeps the account of faults. It runs under t.mu.
func (t *tab) noteAnswer(p *paused, headers fetch.Headers, isOwn bool) {
	if !p.isData() && p.Type != proto.NetworkResourceTypeScript || p.Frame != t.main && !isOwn {
		return
	}
	t.traffic.faults = slices.DeleteFunc(t.traffic.faults, func(f fault) bool { return f.url == p.Request.URL })
	u, invalid := jobs.URL("").Resolve(p.Request.URL)
	if invalid != nil || p.Error == "" && p.Status < http.StatusBadRequest {
		return
	}
	if p.Error != "" {
		cause := t.proxy.failureAt(u)
		if !isOwn || p.Error == string(proto.NetworkErrorReasonAborted) || t.traffic.cut || cause != nil && !cause.Retryable() {
			return
		}
	}
	t.endRequest(p.NetworkID) // a script seldom reads the body of an error, and until then the request would seem to go on
	named := u.Path()
	if !isOwn {
		named = "/" + u.Host() + named
	}
	if trackerAddress.MatchString(named) || len(t.traffic.faults) >= maxFaults {
		return
	}
	answer := &fetch.Response{URL: jobs.URL(u.Origin() + u.Path()), Status: p.Status, Headers: headers, FetchedAt: time.Now()}
	isRead := p.Request.Method == http.MethodGet || p.Request.Method == http.MethodPost && p.intent() == discover.IntentRead
	t.traffic.faults = append(t.traffic.faults, fault{p.Request.URL, answer, isOwn && isRead && mayClear(p.Status)})
}

// mayClear reports whether a status, or zero for none, speaks of the server's state and not of the request.
func mayClear(status int) bool {
	return status == 0 || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

// judgeFaults returns the error of a page that its failed requests have left with next to nothing,
// or else whether they have cost it a part.
func (t *tab) judgeFaults(seen measurement) (lacksPart bool, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	isLittle := seen.Substance < leftoverText
	var cause *fetch.Response
	for _, f := range t.traffic.faults {
		lacksPart = lacksPart || f.isVital
		explains := f.isVital || seen.Apology || seen.empty() && mayClear(f.answer.Status)
		if isLittle && explains && (cause == nil || weight(f.answer) > weight(cause)) {
			cause = f.answer
		}
	}
	if cause != nil {
		return false, &DataError{cause}
	}
	return lacksPart, nil
}

// weight ranks the answers that may explain a failure, by how much they ask of us.
func weight(answer *fetch.Response) int {
	switch {
	case !mayClear(answer.Status):
		return 0
	case answer.Headers["retry-after"] == "":
		return 1
	default:
		return 2
	}
}
