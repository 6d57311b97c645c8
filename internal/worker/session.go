package worker

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/fetchmill/fetchmill/internal/cookies"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/tiers"
	"github.com/fetchmill/fetchmill/jobs"
)

// session is one job's view of its batch's sign-in. Each job reads it anew, since any worker may have been sent new cookies.
type session struct {
	frontier.Session
	job *job
	jar *cookies.Jar
}

// fetchInSession is the ladder's Fetch. For a batch's job with credentials it also keeps the cookies that the site sets,
// and lets no result pass that an ended session has brought.
func (j *job) fetchInSession(ctx context.Context, request tiers.Request) (none fetch.Result, err error) {
	c := j.claim
	if c.Call != nil || !j.plan.options.Private() {
		return j.ladder.Fetch(ctx, request)
	}
	s := &session{job: j}
	if s.Session, err = s.load(ctx); err != nil {
		return none, err
	}
	if s.SignInDue {
		failure, err := s.signIn(ctx)
		return fetch.Result{Failure: failure}, err
	}
	s.jar = cookies.NewJar(s.Cookies)
	request.Jar, request.Stored = s.jar, nil // what the job kept while it waited may be of an earlier session
	if s.Cookies != nil {
		request.Answered = nil // the next job must not start before it can have this one's cookies
	}
	result, err := j.ladder.Fetch(ctx, request)
	ended, unchecked := s.check(ctx, result, err)
	if ended != nil || unchecked != nil {
		result, err = fetch.Result{Failure: ended}, unchecked // with no response, so that nothing of that is stored
	}
	if failed := s.keepCookies(ctx); failed != nil {
		return none, failed
	}
	return result, err
}

func (s *session) key() frontier.CookiesKey {
	return frontier.CookiesKey{Batch: s.job.claim.Batch, Site: s.job.start().Site(), Generation: s.Generation}
}

// load sends the job back to its lane if its batch has been stopped.
func (s *session) load(ctx context.Context) (frontier.Session, error) {
	j := s.job
	stored, err := j.store.Frontier.SessionOf(ctx, j.claim.Batch, j.start().Site(), j.claim.URL.Origin())
	if err == nil && stored.Stopped {
		err = &postponed{}
	}
	return stored, err
}

// awaitTurn returns when the job may make an extra request. Other jobs may go first, and so cookies are passed to them and back.
func (s *session) awaitTurn(ctx context.Context) error {
	if err := s.keepCookies(ctx); err != nil {
		return err
	}
	s.jar = cookies.NewJar(nil) // its changes are stored, and must not be again
	s.job.ticket.paceNext()
	if err := s.job.ticket.awaitSlot(ctx, nil); err != nil {
		return err
	}
	latest, err := s.load(ctx)
	if err == nil && (latest.Generation != s.Generation || latest.SignInDue) {
		return &postponed{} // new cookies say nothing of a response that the old ones brought
	}
	s.jar, s.OnProbation = cookies.NewJar(latest.Cookies), latest.OnProbation
	return err
}

// keepCookies stores what the start URL's site has set, also if the job is being broken off: the old ones may be void by now.
func (s *session) keepCookies(ctx context.Context) error {
	site := s.job.start().Site()
	changes := slices.DeleteFunc(s.jar.Changes(), func(c jobs.Cookie) bool { return cookies.SiteOf(c) != site })
	if s.Cookies == nil || len(changes) == 0 {
		return nil
	}
	saving, cancel := context.WithTimeout(context.WithoutCancel(ctx), statementTimeout)
	defer cancel()
	return s.job.store.Frontier.KeepCookies(saving, s.key(), changes)
}

// end has the batch sign in again, if it can and has not just done so in vain. Else it stops the batch.
func (s *session) end(ctx context.Context, evidence string) (*jobs.Failure, error) {
	if s.SignIn == nil {
		return s.stop(ctx, fmt.Sprintf("the session at %s has ended: %s", s.job.claim.URL.Authority(), evidence))
	}
	if !s.OnProbation {
		return nil, cmp.Or[error](s.job.store.Frontier.RequestSignIn(ctx, s.key()), &postponed{})
	}
	failure, err := s.stop(ctx, fmt.Sprintf("the sign-in has brought no session at %s: %s", s.job.claim.URL.Authority(), evidence))
	if err != nil {
		return nil, err
	}
	return failure, s.job.store.Frontier.RequestSignIn(ctx, s.key()) // for when it is resumed
}

// holds notes that a page has shown the session to hold.
func (s *session) holds(ctx context.Context) error {
	if !s.OnProbation {
		return nil
	}
	return s.job.store.Frontier.EndProbation(ctx, s.key())
}

// stop stops the batch, and returns the failure of the job that has noticed.
func (s *session) stop(ctx context.Context, message string) (*jobs.Failure, error) {
	j, c := s.job, s.job.claim
	stopped, err := j.store.Runs.Stop(ctx, c.Batch, c.Revision, jobs.StopSignedOut)
	if err != nil {
		return nil, err
	}
	if !stopped {
		return nil, &postponed{} // to be tried with the batch's new credentials
	}
	j.Log.Warn("a batch is stopped", "batch", j.plan.batch, "reason", message)
	failure := jobs.Fail(jobs.UpstreamRefused, "%s", message)
	failure.Reason, failure.Hint = jobs.ReasonSignedOut, "give the batch new --cookies, --header or --sign-in"
	return failure, nil
}
