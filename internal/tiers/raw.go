package tiers

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// listing gets a sitemap, feed or llms.txt, which whoever asked judges by its bytes.
func (r *run) listing(ctx context.Context) (fetch.Result, error) {
	response, err := r.first(ctx)
	if err == nil {
		err = r.takeTurn(ctx, 0)
	}
	if err != nil {
		return outcome(response, err)
	}
	if r.isUnchanged(response) {
		return fetch.Result{Response: response}, nil
	}
	b := identify(response)
	if len(response.Body.Bytes) <= maxChallenge {
		b.parse()
	}
	return fetch.Result{Response: response, Failure: r.refusal(b)}, nil
}

// verbatim is fetch_url's way: the bytes of one GET, and their plain text if the call asks.
func (r *run) verbatim(ctx context.Context) (fetch.Result, error) {
	response, err := r.first(ctx)
	if err == nil && response.Status == http.StatusForbidden && r.Options.Contact != "" && r.Options.UserAgent == "" {
		r.fetch.AddContact(r.Options.Contact)
		response, err = r.get(ctx, response.URL, response.Redirects)
	}
	if err != nil {
		return outcome(response, err)
	}
	b, err := r.open(ctx, response)
	if err != nil {
		return outcome(response, err)
	}

	result := fetch.Result{Response: response, Failure: judgeRange(response, r.Call.RangeFrom)}
	if result.Failure == nil {
		result.Failure = r.refusal(b)
	}
	if plain := formatOf(b).plain; plain != nil && result.Failure == nil {
		if result.Plain, err = plain(r, ctx, b); err != nil {
			return outcome(response, err)
		}
	}
	return result, nil
}

// judgeRange returns a failure if the bytes from an offset were asked for, and cannot be had from this response.
func judgeRange(response *fetch.Response, from int64) *jobs.Failure {
	switch {
	case from == 0:
		return nil
	case response.Status == http.StatusRequestedRangeNotSatisfiable:
		return jobs.Fail(jobs.InvalidArgument, "offset %d is past the end of the body", from)
	case !isSuccess(response.Status), response.Body.Complete,
		response.Status == http.StatusPartialContent &&
			strings.HasPrefix(response.Headers["content-range"], "bytes "+strconv.FormatInt(from, 10)+"-"):
		return nil
	default:
		return tooLarge(response, "offset %d is past the %d bytes that can be read, and the origin ignores Range", from, len(response.Body.Bytes))
	}
}
