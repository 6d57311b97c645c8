package browser

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

var redirectStatuses = []int{
	http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect,
}

// requestDocument decides on a main-frame request, or a hop of one, before it is sent.
func (t *tab) requestDocument(p *paused, v *visit) (proto.Request, error) {
	if origin := t.request.Origin; origin != nil && v.first {
		return t.show(p, v, origin)
	}
	next, failure := jobs.URL("").Resolve(p.Request.URL + p.Request.Fragment)
	var allowed bool
	var hops []fetch.Redirect
	t.update(func() { allowed, hops = t.history.approach(v, next), slices.Clone(v.hops) })
	if !allowed {
		return abort(p), nil
	}
	if most := t.request.Options.MaxRedirects; len(hops) > most {
		failure = jobs.Blocked(jobs.RuleTooManyRedirects, "more than %d redirects; raise --max-redirects if they do end", most)
	}
	if failure == nil {
		failure = t.request.Guard.Check(next)
	}
	if failure != nil {
		return nil, failure.AtHop(len(hops))
	}
	if permit := t.request.Permit; permit != nil {
		defer t.clock.hold()()
		if err := permit(t.ctx, next, hops); err != nil {
			return nil, t.unlessStepLeft(next, err)
		}
	}
	return proto.FetchContinueRequest{RequestID: p.ID, Headers: t.headersFor(p), InterceptResponse: true}, nil
}

// receiveDocument reads the origin's answer itself, which keeps the exact bytes and bounds them.
func (t *tab) receiveDocument(p *paused, v *visit) (proto.Request, error) {
	t.mu.Lock()
	response := &fetch.Response{
		URL: withoutRoute(v.url), Status: p.Status, Headers: headersOf(p.Headers), Redirects: slices.Clone(v.hops),
		FetchedAt: time.Now(), UserAgent: t.identity.UserAgent,
	}
	t.mu.Unlock()

	if location := response.Headers["location"]; location != "" && slices.Contains(redirectStatuses, p.Status) {
		hops := append(response.Redirects, fetch.Redirect{URL: response.URL, Status: p.Status, Location: location}) //nolint:gocritic // response ends here
		if _, failure := response.URL.Resolve(location); failure != nil {
			if failure.Rule == jobs.RuleInvalidURL {
				failure.Rule = jobs.RuleInvalidRedirect
			}
			return nil, failure.AtHop(len(hops))
		}
		t.update(func() { v.hops = hops })
		return proto.FetchContinueRequest{RequestID: p.ID}, nil
	}
	if !v.first && leavesPageShowing(response) {
		return abort(p), nil
	}
	var err error
	if response.Body, err = t.readBody(p); err != nil || endsEarly(response, t.proxy.hungUpSince(response.URL, v.began)) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.history.visit != v {
			return abort(p), nil
		}
		return nil, jobs.Down(jobs.PhaseBody, "the body of %s was cut short or could not be decoded", response.URL)
	}
	return t.show(p, v, response)
}

// leavesPageShowing reports whether a script's move to this answer is a download beside the page, not a redirect.
func leavesPageShowing(response *fetch.Response) bool {
	kind := content.Declared(response.Headers["content-type"]).Kind
	return kind == content.Archive || kind == content.Media || kind == content.Binary && response.Headers["content-type"] != "" ||
		response.Status == http.StatusNoContent || response.Status == http.StatusResetContent
}

// show hands the browser a document, or ends the render with one that is no page.
func (t *tab) show(p *paused, v *visit, response *fetch.Response) (proto.Request, error) {
	contentType, isPage := pageType(response)
	if !isPage {
		t.update(func() { t.history.last, t.history.visit = response, &visit{} })
		return nil, errNoPage
	}
	t.update(func() { v.response = response })
	headers := fetch.Headers{}
	maps.Copy(headers, response.Headers)
	for _, stale := range []string{"content-encoding", "content-length", "transfer-encoding", "content-disposition", "location"} {
		delete(headers, stale)
	}
	headers["content-type"] = contentType
	return proto.FetchFulfillRequest{
		RequestID: p.ID, ResponseCode: response.Status, ResponsePhrase: cmp.Or(http.StatusText(response.Status), "Unknown"),
		ResponseHeaders: entries(headers), Body: response.Body.Bytes,
	}, nil
}

// pageType names the charset that the other tiers would find, so that all read the same text.
func pageType(response *fetch.Response) (contentType string, isPage bool) {
	declared := response.Headers["content-type"]
	found := content.Identify(declared, response.Body.Bytes)
	if found.Kind != content.HTML || len(response.Body.Bytes) == 0 {
		return "", false
	}
	return found.MediaType + "; charset=" + content.FindCharset(declared, content.HTML, response.Body).Name, true
}

// onDocumentError takes the name of one of Chromium's network errors. It runs under t.mu.
func (t *tab) onDocumentError(v *visit, name string) {
	if name == "net::ERR_ABORTED" && !v.first {
		t.history.visit = nil
		return
	}
	at := cmp.Or(v.url, t.request.address())
	failure := t.proxy.failureAt(at)
	if failure == nil {
		failure = networkFailure(at, name)
	}
	if failure.Code == jobs.BlockedURL {
		failure = failure.AtHop(len(v.hops))
	}
	t.fail(failure)
}

func networkFailure(at jobs.URL, name string) *jobs.Failure {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	}
	phase := jobs.PhaseConnect
	switch {
	case has("UNSAFE_PORT"):
		return jobs.Blocked(jobs.RulePort, "browsers refuse port %d; try --render never", at.Port())
	case has("TOO_MANY_REDIRECTS"):
		return jobs.Blocked(jobs.RuleTooManyRedirects, "more redirects than a browser follows")
	case has("REDIRECT"):
		return jobs.Blocked(jobs.RuleInvalidRedirect, "%s redirects to where a browser will not go: %s", at, name)
	case has("CERT", "SSL"):
		phase = jobs.PhaseTLS
	case has("TIMED_OUT"):
		phase = jobs.PhaseTimeout
	case has("CONTENT_", "CHUNKED"):
		phase = jobs.PhaseBody
	}
	return jobs.Down(phase, "the browser could not load %s: %s", at, name)
}
