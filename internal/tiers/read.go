package tiers

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/tiers/survey"
	"github.com/fetchmill/fetchmill/jobs"
)

// The reasons for NoContent, besides those of the document readers.
const (
	ReasonEmpty       jobs.Reason = "empty"
	ReasonScriptShell jobs.Reason = "script_shell"
	ReasonNoMatch     jobs.Reason = "no_match"
	ReasonTooComplex  jobs.Reason = "too_complex"
	ReasonArchive     jobs.Reason = "archive"
	ReasonBinary      jobs.Reason = "binary"
)

func noContent(reason jobs.Reason, format string, args ...any) *jobs.Failure {
	failure := jobs.Fail(jobs.NoContent, format, args...)
	failure.Reason = reason
	return failure
}

// read makes what it can of a response, with no request. Its error is the context's.
func (r *run) read(ctx context.Context, response *fetch.Response) (found reading, err error) {
	found = reading{Result: fetch.Result{Response: response}}
	if r.isUnchanged(response) {
		return found, nil
	}
	b, err := r.open(ctx, response)
	if err != nil {
		found.Result, err = outcome(response, err)
		return found, err
	}
	defer func() { found.SignedIn = r.showsSession(b) }()
	if found.Failure = r.refusal(b); found.Failure != nil {
		isWall := found.Failure.Reason == jobs.ReasonBotWall && found.Failure.RetryAfter == 0
		if isWall || r.Call != nil && response.Status == http.StatusForbidden {
			found.need = needsAnotherTry
		}
		return found, nil
	}

	if len(response.Body.Bytes) == 0 && response.Rendering == nil {
		found.Failure = noContent(ReasonEmpty, "the response is empty")
	} else {
		found, err = formatOf(b).read(r, ctx, b)
	}
	if f := found.Failure; f != nil && !b.Body.Complete && b.Rendering == nil && (f.Reason == ReasonEmpty || f.Reason == ReasonNoMatch) {
		f.Message += fmt.Sprintf(" in the %d bytes that were read; raise --max-bytes", len(b.Body.Bytes))
	}
	if found.Page != nil {
		found.Page.ContentType, found.Page.Signals = b.MediaType, signalsOf(b)
		found.Page.Partial = cmp.Or(b.partial(), found.Page.Partial)
		r.addFacts(b, found.Page)
		found.Page.Lang = cmp.Or(found.Page.Lang, soleLanguage(response.Headers["content-language"]))
	}
	return found, err
}

// isUnchanged tells an answer to our validators from a 304 that nobody asked for.
func (r *run) isUnchanged(response *fetch.Response) bool {
	return response.Status == http.StatusNotModified && response.URL == r.ValidatorsFor && r.Validators != fetch.Validators{}
}

func soleLanguage(header string) string {
	if strings.Contains(header, ",") {
		return ""
	}
	return header
}

func pageOf(tier jobs.Tier, c extract.Content) *fetch.Page {
	return &fetch.Page{
		Tier: tier, Title: jobs.CleanText(c.Title), Author: jobs.CleanText(c.Author), PublishedAt: c.PublishedAt,
		Lang: jobs.CleanText(c.Lang), Markdown: jobs.CleanText(c.Markdown), Anchors: c.Anchors, KeptShare: c.KeptShare,
	}
}

// readText keeps Markdown as it is, which it knows by its type or its file name.
func readText(b *body) fetch.Result {
	result := fetch.Result{Response: b.Response}
	text := jobs.CleanText(string(b.text()))
	switch {
	case strings.TrimSpace(text) == "":
		result.Failure = noContent(ReasonEmpty, "the response holds only white space")
	case survey.IsNotFoundText(text):
		result.Failure = softNotFound(b)
	case b.Kind == content.Markdown, content.HasMarkdownName(b.URL) && !b.IsXML():
		var read extract.Content
		read, result.Links = extract.FromMarkdown(upToBrackets(text, maxBrackets), b.URL)
		read.Markdown = text
		result.Page = pageOf(jobs.TierHTTP, read)
		if b.Kind == content.Markdown {
			result.Page.Tier = jobs.TierMarkdown
		}
	default:
		if result.Page = readReference(b.text(), jobs.TierHTTP); result.Page == nil {
			result.Page, result.Links = readData(b, text)
		}
	}
	return result
}

// maxBrackets bounds the search for links in Markdown, where each one that leads nowhere is slow to rule out.
const maxBrackets = 100_000

func upToBrackets(text string, most int) string {
	rest := text
	for ; most >= 0 && rest != ""; most-- {
		_, rest, _ = strings.Cut(rest, "[")
	}
	return text[:len(text)-len(rest)]
}
