package worker

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/signin"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/jobs"
)

// check returns nil if the session held when the ladder gave a result or an error, and else the failure that takes their place.
//
// A page that has the sign of a session vouches for itself. One without may just have another template, and a 404 may be real.
// So a witness is asked then: a page that has had the sign before.
func (s *session) check(ctx context.Context, result fetch.Result, cause error) (*jobs.Failure, error) {
	c := s.job.claim
	later, isPostponed := errors.AsType[*postponed](cause)
	switch {
	case ctx.Err() != nil:
		return nil, nil
	case c.Next != "" && c.Next.Site() != c.URL.Site(): // it was checked as it left, while it could still ask its own site
		if cause == nil && s.isRefusedAtStart(result.Failure) && !s.Marked {
			return s.end(ctx, result.Failure.Message)
		}
		return nil, nil
	case isPostponed && later.Next != "":
		return s.checkDeparture(ctx)
	case cause != nil:
		return nil, nil
	}
	if err := s.recallSign(ctx, result); err != nil {
		return nil, err
	}
	switch {
	case result.SignedIn:
	case s.knowsSign() && s.mayBeSignedOut(result):
		return s.askWitnesses(ctx, s.signIsGone())
	case s.isShutOut(result.Failure):
		return s.askWitnesses(ctx, result.Failure.Message)
	}
	if result.SignedIn || result.Page != nil && !s.knowsSign() {
		if err := s.holds(ctx); err != nil {
			return nil, err
		}
	}
	return nil, s.enlist(ctx, result)
}

// checkDeparture checks a redirect to another site, where a sign-in form may be.
func (s *session) checkDeparture(ctx context.Context) (*jobs.Failure, error) {
	c := s.job.claim
	switch {
	case s.knowsSign():
		return s.askWitnesses(ctx, s.signIsGone())
	case c.Previous != nil && c.Previous.URL.Site() == c.URL.Site():
		return s.askWitnesses(ctx, "its pages now redirect to another site")
	default:
		return nil, nil
	}
}

// knowsSign reports whether the origin's pages are known to show a session.
func (s *session) knowsSign() bool { return s.Marked || s.job.plan.options.SignedInIf != "" }

func (s *session) signIsGone() string {
	if s.job.plan.options.SignedInIf != "" {
		return "its pages have no match for --signed-in-if"
	}
	return "its pages no longer offer to sign out"
}

// recallSign looks for a sign-out link in the page that a job has lost. A batch from before an upgrade has no witnesses yet.
func (s *session) recallSign(ctx context.Context, result fetch.Result) error {
	previous := s.job.claim.Previous
	if s.knowsSign() || previous == nil || result.Failure == nil || result.SignedIn {
		return nil
	}
	links, err := s.job.store.Corpus.Links(ctx, previous.Version)
	has := func(label func(string) bool) bool {
		return slices.ContainsFunc(links, func(link fetch.Link) bool { return label(link.Text) })
	}
	s.Marked = has(signin.IsSignOutLabel) && !has(signin.IsSignInLabel)
	return err
}

// mayBeSignedOut reports whether a result with no sign of a session may be what a signed-out visitor gets.
// A file can have no sign, and is checked only where it would replace another.
func (s *session) mayBeSignedOut(result fetch.Result) bool {
	if page := result.Page; page != nil {
		return page.FromHTML || page.Tier == jobs.TierMarkdown || s.job.claim.Previous != nil
	}
	failure := result.Failure
	if failure == nil || failure.Retryable() {
		return false
	}
	switch failure.Code {
	case jobs.BlockedURL: // a redirect, perhaps to a sign-in
		return result.Response != nil
	case jobs.NoContent:
		return failure.SaysMissing() || s.job.claim.Previous != nil
	default:
		return failure.SaysMissing() || failure.Code == jobs.UpstreamRefused
	}
}

// isShutOut is all that tells of an ended session where pages have no sign of one.
func (s *session) isShutOut(failure *jobs.Failure) bool {
	return s.job.claim.Previous != nil && deniesEntry(failure) && s.canTellRefusalsApart() || s.isRefusedAtStart(failure)
}

// canTellRefusalsApart reports whether another page, or a new sign-in, can show that a refusal is of the job's page alone.
func (s *session) canTellRefusalsApart() bool {
	isOther := func(w frontier.Witness) bool { return w.URL != s.job.claim.URL }
	return slices.ContainsFunc(s.Witnesses, isOther) || s.SignIn != nil && !s.OnProbation
}

// isRefusedAtStart reports whether a URL that was given with cookies asks to sign in.
func (s *session) isRefusedAtStart(failure *jobs.Failure) bool {
	return s.Cookies != nil && s.job.claim.Start == "" && asksToSignIn(failure)
}

func asksToSignIn(failure *jobs.Failure) bool {
	return failure != nil && (failure.Reason == jobs.ReasonLoginRequired || failure.Status == http.StatusUnauthorized)
}

func deniesEntry(failure *jobs.Failure) bool {
	if failure == nil || failure.Reason == jobs.ReasonBotWall {
		return false
	}
	return asksToSignIn(failure) || failure.Status == http.StatusForbidden || failure.Reason == jobs.ReasonPermissionDenied
}
