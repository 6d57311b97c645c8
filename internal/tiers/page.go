package tiers

import (
	"cmp"
	"context"
	"errors"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/tiers/browser"
	"github.com/fetchmill/fetchmill/internal/tiers/survey"
	"github.com/fetchmill/fetchmill/jobs"
)

// need is what a response wants of the browser.
type need int

const (
	needsNothing need = iota
	// lacksPart is a page with a part that only a browser fills. It stands, as partial, whatever goes wrong there.
	lacksPart
	// mayGainFromBrowser is a page whose result stands if there is no browser.
	mayGainFromBrowser
	// needsBrowser is a page that is nothing without one.
	needsBrowser
	// needsAnotherTry is a refusal that a browser may not meet, so it asks by itself.
	needsAnotherTry
)

// reading is what came of one response.
type reading struct {
	// Result stands if the run goes no further.
	fetch.Result
	need need
	// refresh is the location in a meta refresh, to be read against base.
	refresh string
	base    jobs.URL
}

// page climbs the tiers.
func (r *run) page(ctx context.Context) (fetch.Result, error) {
	if r.Options.BrowserProfile != "" && r.Stored == nil {
		target := cmp.Or(r.Next, r.URL)
		if failure := r.guard.Check(target); failure != nil {
			return fetch.Result{Failure: failure.AtHop(len(r.Redirects))}, nil
		}
		return r.render(ctx, reading{need: needsBrowser}, browser.Request{URL: target, Redirects: r.Redirects})
	}

	response, err := r.first(ctx)
	for err == nil {
		var found reading
		if found, err = r.read(ctx, response); err != nil {
			break
		}
		if found.refresh == "" {
			return r.moveUp(ctx, found)
		}
		next, chain, failure := r.fetch.Next(response, found.base, found.refresh)
		if failure != nil {
			return outcome(response, failure)
		}
		response, err = r.get(ctx, next, chain)
	}
	return outcome(response, err)
}

// moveUp gives the browser its one try, if the reading calls for it.
func (r *run) moveUp(ctx context.Context, found reading) (fetch.Result, error) {
	origin := found.Response
	if found.need == needsNothing || origin.Rendering != nil || r.Options.Render == jobs.RenderNever {
		return found.Result, nil
	}
	request := browser.Request{URL: origin.URL}
	if found.need == needsAnotherTry {
		request.Redirects = origin.Redirects
	} else {
		request.Origin = origin
	}
	return r.render(ctx, found, request)
}

func (r *run) render(ctx context.Context, without reading, request browser.Request) (fetch.Result, error) {
	r.rest()
	if err := r.Gate.EnterBrowser(ctx, without.Response); err != nil {
		return fetch.Result{}, err
	}
	request.Start, request.Options, request.Guard = r.start(), r.Options, r.guard
	request.Signer = r.ladder.signer
	request.Jar, request.Permit, request.Pending = r.Jar, r.Gate.Permit, isChallenge
	if r.Call != nil {
		request.Wait = r.Call.Wait
	}
	rendered, err := r.ladder.browsers.Render(ctx, request)
	if lacking, ok := errors.AsType[*browser.DataError](err); ok {
		return without.withoutData(dataFailure(lacking.Answer)), nil
	}
	if failure, ok := errors.AsType[*jobs.Failure](err); ok {
		return without.orElse(failure), nil
	} else if err != nil {
		return fetch.Result{}, err
	}
	r.last = rendered
	found, err := r.read(ctx, rendered)
	if err != nil {
		return outcome(rendered, err)
	}
	if found.Failure != nil && without.need == lacksPart {
		return without.Result, nil
	}
	return found.Result, nil
}

// orElse returns the result of a page whose render failed: the reading, where that says more than the failure.
func (found reading) orElse(failure *jobs.Failure) fetch.Result {
	switch {
	case found.need == lacksPart,
		found.need == needsAnotherTry && failure.Code != jobs.BlockedURL,
		found.need == mayGainFromBrowser && failure.Code == jobs.BrowserUnavailable:
		return found.Result
	case failure.Code == jobs.NoContent:
		return fetch.Result{Response: found.Response, Links: found.Links, Failure: failure}
	default:
		return fetch.Result{Response: found.Response, Failure: failure}
	}
}

// withoutData returns the result of a page that had next to nothing to show for want of its data.
// Its HTML stands only if it has more than that.
func (found reading) withoutData(failure *jobs.Failure) fetch.Result {
	const aFewSentences = 3 * aSentence
	if found.need == lacksPart && len(wordsOf(found.Page.Markdown)) >= aFewSentences {
		found.Page.Partial = jobs.PartialDataFailed
		return found.Result
	}
	return fetch.Result{Response: found.Response, Failure: failure}
}

// maxChallenge is more than any challenge page weighs, and spares real pages a parse at each poll.
const maxChallenge = 512 << 10

func isChallenge(page []byte) bool {
	if len(page) > maxChallenge {
		return false
	}
	document, err := extract.Parse(page, "")
	return err == nil && survey.Of(document.Root()).IsWall()
}
