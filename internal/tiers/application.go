package tiers

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/openapi"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/tiers/browser"
	"github.com/fetchmill/fetchmill/jobs"
)

// ReasonErrorScreen refines jobs.NoContent: an application shows only that it has failed.
const ReasonErrorScreen jobs.Reason = "error_screen"

// dataFailure judges a page by the answer that its application got, as if the page had got it.
func dataFailure(answer *fetch.Response) *jobs.Failure {
	switch answer.Status {
	case 0:
		return jobs.Down(jobs.PhaseConnect, "the page has next to nothing without %s, which gave no answer", answer.URL)
	case http.StatusNotFound, http.StatusGone:
		return noContent(jobs.ReasonSoft404, "the page shows only an error, since %s answered %d", answer.URL, answer.Status)
	}
	failure := judgeStatus(answer)
	failure.Message = "the page has next to nothing without " + string(answer.URL) + ": " + failure.Message
	failure.Hint = strings.TrimSuffix(strings.TrimSuffix(failure.Hint, archiveHint+string(answer.URL)), "; ")
	return failure
}

// readReference returns the page of an OpenAPI document, or nil if source is none.
func readReference(source []byte, tier jobs.Tier) *fetch.Page {
	document := openapi.Parse(source)
	if document == nil {
		return nil
	}
	text, partial := document.Markdown()
	return &fetch.Page{Tier: tier, Title: jobs.CleanText(document.Title()), Markdown: jobs.CleanText(text), Partial: partial}
}

// readRendering improves on what was extracted from a rendered page, by the better sources that it has.
func (r *run) readRendering(b *body, found *reading) {
	found.Links = withoutAnchors(found.Links, b, r.start())
	if r.Options.NeedsHTML() {
		return
	}
	if reference := readReference(browser.ReferenceIn(b.Rendering.HTML), jobs.TierBrowser); reference != nil {
		if found.Page != nil {
			reference.Markdown += proseBeside(found.Page.Markdown, reference.Markdown)
			reference.Lang = found.Page.Lang
		}
		reference.FromHTML = true
		found.Page, found.Failure = reference, nil
		// The viewer's routes are places in the document.
		found.Links = slices.DeleteFunc(found.Links, func(link fetch.Link) bool { return strings.HasPrefix(string(link.URL), string(b.URL)+"#") })
		return
	}
	if browser.WasSteered(b.Rendering.HTML) {
		return // what a user's steps took away was not wanted
	}
	if found.Failure == nil || found.Failure.Reason == ReasonEmpty || found.Failure.Reason == ReasonErrorScreen {
		r.keepWhatHTMLHad(b, found)
	}
}

// aSentence is in words.
const aSentence = 15

var prose = regexp.MustCompile(`^[^#|{\n][^|{\n]*[.!?:。]\s*$`)

// proseBeside returns the paragraphs that a page has of its own, around its view of a reference.
func proseBeside(page, reference string) string {
	const run = 3
	known, words := map[[run]string]bool{}, wordsOf(reference)
	for i := range len(words) - run + 1 {
		known[[run]string(words[i:])] = true
	}
	var own string
	for paragraph := range strings.SplitSeq(page, "\n\n") {
		words, repeated := wordsOf(paragraph), 0
		for i := range len(words) - run + 1 {
			if known[[run]string(words[i:])] {
				repeated++
			}
		}
		if len(words) >= aSentence/2 && prose.MatchString(paragraph) && 3*repeated < len(words) {
			own += "\n" + strings.TrimSpace(paragraph) + "\n"
		}
	}
	if own == "" {
		return ""
	}
	return "\n## Also on this page\n" + own
}

// keepWhatHTMLHad takes the content of the origin's HTML in place of the rendering's, if scripts took more of it away than they added.
func (r *run) keepWhatHTMLHad(b *body, found *reading) {
	origin := *b.Response
	origin.Rendering = nil
	plain := identify(&origin)
	plain.parse()
	if plain.survey == nil || !plain.survey.HasText() || plain.survey.Shell() != "" {
		return
	}
	before, failure := r.extractPage(plain, jobs.TierBrowser)
	if failure != nil {
		return
	}
	var after []string
	if found.Page != nil {
		after = wordsOf(found.Page.Markdown)
	}
	lost, added := difference(wordsOf(before.Markdown), after)
	if lost < aSentence || lost <= added || 2*added > len(after) {
		return
	}
	if added >= aSentence || found.Page == nil && plain.survey.Gap() != "" {
		before.Partial = jobs.PartialNeedsBrowser
	}
	found.Page, found.Failure = before, nil
}
