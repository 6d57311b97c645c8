package tiers

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/tiers/survey"
	"github.com/fetchmill/fetchmill/jobs"
)

// ReasonConsentWall refines jobs.UpstreamRefused: the page only asks for consent to cookies or tracking.
const ReasonConsentWall jobs.Reason = "consent_wall"

const (
	maxSummary  = 300
	archiveHint = "a public web archive may have a copy: https://web.archive.org/web/"
)

// refusal returns why a response is not what was asked for, whatever is done with it next, or nil.
func (r *run) refusal(b *body) *jobs.Failure {
	failure := judgeStatus(b.Response)
	switch {
	case isWall(b):
		failure = refused(b.Response, jobs.ReasonBotWall, "a bot wall stands before the page")
	case failure != nil:
	case b.survey != nil && b.survey.IsSignIn(b.address()) && wasSentElsewhere(b):
		failure = refused(b.Response, jobs.ReasonLoginRequired, "the page redirects to a sign-in form")
	case b.Kind == content.Media && r.Kind != jobs.KindListing:
		failure = jobs.Fail(jobs.UnsupportedContentType, "the response is %s, which holds no text", b.MediaType)
		failure.ContentType = b.MediaType
	}
	if quote := formatOf(b).quote; failure != nil && failure.Code == jobs.UpstreamRefused && quote != nil {
		failure.BodySummary = r.summarize(quote(b))
	}
	return failure
}

// isWall believes a page's looks only under a status that walls use: a 404 titled "Access Denied" is a 404.
func isWall(b *body) bool {
	if survey.DeclaresWall(b.Headers) {
		// A challenge may write the page in place, under the headers that it came with.
		return b.Rendering == nil || !isSuccess(b.Status) || b.survey == nil || b.survey.IsWall() || !b.survey.HasText()
	}
	switch b.Status {
	case http.StatusForbidden, http.StatusMethodNotAllowed, http.StatusTooManyRequests, http.StatusServiceUnavailable:
	default:
		if !isSuccess(b.Status) {
			return false
		}
	}
	return b.survey != nil && b.survey.IsWall() && !(isSuccess(b.Status) && b.survey.IsDenial())
}

// requested is the URL before any redirect.
func (b *body) requested() jobs.URL {
	if len(b.Redirects) > 0 {
		return b.Redirects[0].URL
	}
	return b.URL
}

// address is the URL after all redirects, those by a script included.
func (b *body) address() jobs.URL {
	if b.Rendering != nil {
		return b.Rendering.URL
	}
	return b.URL
}

// wasSentElsewhere is false for a sign-in page that was itself asked for, under whatever scheme, www or trailing slash.
func wasSentElsewhere(b *body) bool {
	asked, reached := b.requested(), b.address()
	samePath := strings.TrimRight(asked.Path(), "/") == strings.TrimRight(reached.Path(), "/")
	sameHost := strings.TrimPrefix(asked.Host(), "www.") == strings.TrimPrefix(reached.Host(), "www.")
	// Some sites choose the page by the query, as in /index.php?page=login.
	sameQuery := asked.Target()[len(asked.Path()):] == reached.Target()[len(reached.Path()):]
	return !samePath || !sameHost || !sameQuery && !survey.IsSignInPath(asked)
}

func isSuccess(status int) bool {
	return status >= http.StatusOK && status < http.StatusMultipleChoices
}

// judgeStatus returns nil for a 2xx.
func judgeStatus(response *fetch.Response) *jobs.Failure {
	status := response.Status
	if isSuccess(status) {
		return nil
	}
	answered := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", response.URL.Authority(), status, http.StatusText(status)))
	var failure *jobs.Failure
	switch status {
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusProxyAuthRequired,
		http.StatusTooManyRequests, http.StatusUnavailableForLegalReasons:
		return refused(response, jobs.Reason("http_"+strconv.Itoa(status)), answered)
	default:
		failure = jobs.Fail(jobs.UpstreamStatus, "%s", answered)
		if status/100 == 5 {
			failure = jobs.Down(jobs.PhaseStatus, "%s", answered)
		}
	}
	failure.Status, failure.RetryAfter = status, response.RetryAfter()
	return failure
}

func refused(response *fetch.Response, reason jobs.Reason, message string) *jobs.Failure {
	failure := jobs.Fail(jobs.UpstreamRefused, "%s", message)
	failure.Status, failure.Reason, failure.RetryAfter = response.Status, reason, response.RetryAfter()
	asked := response.URL
	if len(response.Redirects) > 0 {
		asked = response.Redirects[0].URL
	}
	switch {
	case reason == jobs.ReasonLoginRequired, reason == jobs.ReasonPermissionDenied, response.Status == http.StatusUnauthorized:
		failure.Hint = "send valid credentials with --cookies, --header or --browser-profile; "
	case reason == jobs.ReasonBotWall:
		failure.Hint = "the site may admit a bot that says who it is, with --sign-key; "
	case reason == ReasonConsentWall:
		failure.Hint = "answer it yourself in a browser, and pass that on with --cookies or --browser-profile; "
	case response.Status == http.StatusTooManyRequests:
		failure.Hint = "lower --site-rpm, or try later; "
	case response.Status == http.StatusProxyAuthRequired:
		failure.Hint = "check the user name and password in --proxy; "
	}
	failure.Hint += archiveHint + string(asked)
	return failure
}

// summarize returns the start of what a refusal says, without any credential that it repeats.
func (r *run) summarize(text string) string {
	for _, header := range r.Options.Headers {
		_, value := header.Split()
		for secret := range strings.FieldsFuncSeq(value, func(c rune) bool { return strings.ContainsRune(" ;,=", c) }) {
			if len(secret) > 3 || secret == value {
				text = strings.ReplaceAll(text, secret, "[hidden]")
			}
		}
	}
	for _, cookie := range r.Jar.Live() {
		if len(cookie.Value) > 3 && r.Options.Private() {
			text = strings.ReplaceAll(text, cookie.Value, "[hidden]")
		}
	}
	return shorten(text, maxSummary)
}

func tooLarge(response *fetch.Response, format string, args ...any) *jobs.Failure {
	failure := jobs.Fail(jobs.TooLarge, format, args...)
	failure.BytesRead = new(int64(len(response.Body.Bytes)))
	total, err := strconv.ParseInt(response.Headers["content-length"], 10, 64)
	if err == nil && response.Headers["content-encoding"] == "" {
		failure.BytesTotal = &total
	}
	return failure
}
