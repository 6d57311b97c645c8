package worker

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// unlessIncomplete fails a batch's job that has got less than the whole page which is stored, so that it is tried again.
// A read gets what it has got, marked as partial.
func (j *job) unlessIncomplete(ctx context.Context, result fetch.Result) (fetch.Result, error) {
	page, policy := result.Page, j.plan.recipe.Policy
	if page == nil || policy == corpus.Bystander || !page.Partial.Unfinished() && !mayBeCut(result) {
		return result, nil
	}
	whole, err := j.store.Corpus.WholePage(ctx, j.claim.URL, j.plan.batch, &j.plan.options)
	if whole == nil {
		return result, err
	}
	switch hasSameText := whole.Markdown == jobs.HashOf([]byte(page.Markdown)); {
	case hasSameText && result.Response.Body.Complete:
		markWhole(result)
	case !page.Partial.Unfinished():
		if err := j.markIfCut(ctx, result, whole); err != nil {
			return result, err
		}
	}
	if policy != corpus.Owner || !page.Partial.Unfinished() {
		return result, nil
	}
	failure := jobs.Fail(jobs.NoContent, "the stored page is whole, and so stays; this copy is not: %s", jobs.ExplainPartial(page.Partial))
	failure.Reason = jobs.ReasonIncomplete
	return fetch.Result{Response: result.Response, Links: result.Links, Failure: failure}, nil
}

// markWhole is for a render that has run out of time with all the text that a finished one had.
func markWhole(result fetch.Result) {
	if rendering := result.Response.Rendering; rendering != nil && result.Page.Partial.Unfinished() {
		rendering.Partial, result.Page.Partial = "", ""
	}
}

// mayBeCut reports whether nothing but a comparison could show that the origin broke off: it has stated no length,
// and HTML lacks its end tag, or any other body ended with its connection.
func mayBeCut(result fetch.Result) bool {
	response := result.Response
	switch {
	case response.Rendering != nil || response.Headers["content-length"] != "":
		return false
	case result.Page.FromHTML:
		return !hasEndTag(response.Body.Bytes)
	default:
		return response.Body.Unframed
	}
}

func hasEndTag(html []byte) bool {
	const tail = 4 << 10 // comments and scripts often follow it
	return bytes.Contains(bytes.ToLower(html[max(0, len(html)-tail):]), []byte("</html>"))
}

// markIfCut marks a result whose body is the start of the whole one. HTML may differ in a nonce, and so its text counts too.
func (j *job) markIfCut(ctx context.Context, result fetch.Result, whole *corpus.Whole) error {
	stored, err := j.store.Corpus.Response(ctx, whole.Visit)
	if errors.Is(err, postgres.ErrNotFound) || errors.Is(err, corpus.ErrNoBytes) {
		return nil
	} else if err != nil {
		return err
	}
	before, now := stored.Body.Bytes, result.Response.Body.Bytes
	lostEndTag := result.Page.FromHTML && hasEndTag(before)
	isCut := (lostEndTag || result.Response.Body.Unframed) && len(now) < len(before) && bytes.HasPrefix(before, now)
	if lostEndTag && !isCut {
		page, err := j.store.Corpus.Version(ctx, whole.Version)
		if err != nil {
			return err
		}
		isCut = strings.HasPrefix(page.Markdown, strings.TrimSpace(result.Page.Markdown))
	}
	if isCut {
		result.Response.Body.Complete, result.Page.Partial = false, jobs.PartialCut
	}
	return nil
}
