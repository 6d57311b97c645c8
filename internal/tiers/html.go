package tiers

import (
	"strings"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/tiers/survey"
	"github.com/fetchmill/fetchmill/jobs"
)

// readHTML extracts a page or names why it is none, and says whether the browser should run.
func (r *run) readHTML(b *body) reading {
	found := reading{Result: fetch.Result{Response: b.Response}}
	if b.document == nil {
		found.Failure = noContent(ReasonTooComplex, "%v", b.parseErr)
		return found
	}
	sentToConsent := b.address() != b.requested() && survey.IsConsentAddress(b.address()) && !survey.IsConsentAddress(b.requested())
	isConsentWall := b.survey.IsConsentWall(sentToConsent)
	if isConsentWall && sentToConsent {
		found.Failure = r.consentWall(b)
		return found
	}
	found.Links, found.base = b.document.Links(), b.document.Base()
	tier, shell := jobs.TierBrowser, ""
	if b.Rendering == nil {
		tier, shell, found.refresh = jobs.TierHTTP, b.survey.Shell(), b.refresh()
	}
	mustRender := b.Rendering == nil && r.mustRender(b.URL)

	switch {
	case b.Rendering == nil && b.URL.IsRoute():
		found.Failure = noContent(ReasonScriptShell, "only a script can read the route in this URL, and the browser may not run; see --render")
	case shell != "" && (isConsentWall || !b.survey.HasText()): // a banner may be all that an app shows before it has run
		found.Failure = noContent(ReasonScriptShell, "the page needs the browser (%s), which may not run; see --render", shell)
	case isConsentWall:
		found.Failure, found.Links = r.consentWall(b), nil
	case b.survey.IsOnlySignIn(b.address()):
		found.Failure, found.Links = r.turnedAway(b, jobs.ReasonLoginRequired, "the page is a sign-in form"), nil
	case b.survey.IsDenial():
		found.Failure, found.Links = r.turnedAway(b, jobs.ReasonPermissionDenied, "the page only says that permission is denied"), nil
	case b.survey.IsNotFound():
		found.Failure, found.Links = softNotFound(b), nil
	case b.Rendering != nil && b.survey.IsErrorScreen():
		found.Failure = noContent(ReasonErrorScreen, "the page shows only an error: %s", r.summarize(b.document.PlainText()))
	case b.survey.IsPlaceholder():
		found.Failure = noContent(ReasonEmpty, "the page shows only that it is loading")
	case !mustRender: // else the browser's page takes the place of whatever is extracted here
		found.Page, found.Failure = r.extractPage(b, tier)
	}

	switch {
	case mustRender:
		found.need = needsBrowser
	case b.Rendering != nil:
		if found.Page != nil && b.Rendering.Partial == "" && b.survey.ShowsLoading() {
			found.Page.Partial = jobs.PartialStillLoading
		}
		r.readRendering(b, &found)
	default:
		if found.need = r.needOf(found.Result, b.survey, shell != ""); found.Page != nil && found.need != needsNothing {
			found.Page.Partial = jobs.PartialNeedsBrowser // the browser's page replaces this one, if it runs
		}
	}
	return found
}

// needOf says what the browser could add to the result of a page that it has not run.
func (r *run) needOf(result fetch.Result, page *survey.Page, isShell bool) need {
	switch failure := result.Failure; {
	case isShell && (failure == nil || failure.Reason == jobs.ReasonSoft404):
		return mayGainFromBrowser
	case isShell:
		return needsBrowser
	case failure == nil && page.Gap() != "":
		return lacksPart
	case failure == nil, failure.Reason == jobs.ReasonSoft404, failure.Code == jobs.UpstreamRefused:
		return needsNothing
	case page.HasScripts(), page.Gap() != "", r.Call != nil && !page.HasText():
		return mayGainFromBrowser
	default:
		return needsNothing
	}
}

func (r *run) consentWall(b *body) *jobs.Failure {
	return r.turnedAway(b, ReasonConsentWall, "the page only asks for consent to cookies or tracking, which fetchmill never gives")
}

// turnedAway is the failure of a page that stands in the place of the one that was asked for.
func (r *run) turnedAway(b *body, reason jobs.Reason, message string) *jobs.Failure {
	failure := refused(b.Response, reason, message)
	failure.BodySummary = r.summarize(b.document.PlainText())
	return failure
}

func softNotFound(b *body) *jobs.Failure {
	return noContent(jobs.ReasonSoft404, "the page says that it was not found, though its status is %d", b.Status)
}

func (r *run) extractPage(b *body, tier jobs.Tier) (*fetch.Page, *jobs.Failure) {
	extracted, err := b.document.Content(r.Options.Extraction)
	switch {
	case err != nil:
		return nil, jobs.Fail(jobs.InvalidArgument, "%v", err)
	case strings.TrimSpace(extracted.Markdown) != "":
		page := pageOf(tier, extracted)
		page.FromHTML = true
		return page, nil
	case r.Options.Selector != "":
		return nil, noContent(ReasonNoMatch, "nothing readable matches the selector %.200q", r.Options.Selector)
	default:
		return nil, noContent(ReasonEmpty, "the page has no readable text")
	}
}
