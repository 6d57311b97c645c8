package worker

import (
	"cmp"
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/tiers"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// signInLease is the most that a sign-in takes, and so how long one whose worker has died holds its batch up.
	signInLease = 3 * time.Minute
	// signInPoll is how long the other jobs wait before they look again.
	signInPoll = time.Second
)

// signIn runs the batch's sign-in, unless another job does. If that works, the job goes back to its lane, to start with the new cookies.
// A sign-in that is refused stops the batch, since more tries with a wrong password could lock the account.
func (s *session) signIn(ctx context.Context) (*jobs.Failure, error) {
	j, stored := s.job, s.job.store.Frontier
	isOurs, err := stored.TakeSignIn(ctx, s.key(), signInLease)
	if err != nil {
		return nil, err
	}
	if !isOurs {
		return nil, &postponed{Requeue: frontier.Requeue{After: signInPoll}}
	}
	options := j.plan.options
	options.SignIn = s.SignIn
	running, cancel := context.WithTimeout(ctx, signInLease-statementTimeout)
	defer cancel()
	cookies, failure, err := j.ladder.SignIn(running, tiers.Request{Start: j.start(), Options: &options, Gate: signInGate{ownGate{j}}})
	if err != nil && ctx.Err() == nil && running.Err() != nil {
		failure, err = jobs.Fail(jobs.UpstreamRefused, "it took too long"), nil
	}

	saving, cancel := context.WithTimeout(context.WithoutCancel(ctx), statementTimeout)
	defer cancel()
	var wait time.Duration
	switch {
	case err != nil:
	case failure == nil:
		j.Log.Info("signed in", "batch", j.plan.batch, "site", j.start().Site())
		return nil, cmp.Or[error](stored.FinishSignIn(saving, s.key(), cookies), &postponed{})
	case failure.Retryable():
		failure.Message, wait = "the sign-in has failed: "+failure.Message, j.retryWait(j.claim.Attempts, failure)
	default:
		failure, err = s.stop(saving, "the sign-in has failed, and was not tried again: "+failure.Message)
	}
	return failure, cmp.Or(stored.ReleaseSignIn(saving, s.key(), wait), err)
}

// signInGate asks no robots.txt: sign-in forms are mostly forbidden to crawlers, and the user has named this one.
type signInGate struct{ ownGate }

func (g signInGate) Permit(ctx context.Context, next jobs.URL, _ []fetch.Redirect) error {
	return g.job.awaitRequest(ctx, next)
}
