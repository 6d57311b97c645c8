package worker

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/sleep"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/jobs"
)

// postponed is the error with which the gate sends a job back to its lane.
type postponed struct {
	frontier.Requeue
	// keep is the response that the job will go on from.
	keep *fetch.Response
}

func (*postponed) Error() string { return "the job goes back to its lane" }

// Permit holds each document request to its site's robots.txt and budget.
func (j *job) Permit(ctx context.Context, next jobs.URL, chain []fetch.Redirect) error {
	switch {
	case j.refusesHop(next, chain):
		return wouldAct()
	case j.trusted() && j.plan.options.Trusts(next):
	case next.Site() != j.claim.Site:
		return &postponed{Requeue: frontier.Requeue{Next: next, Redirects: chain}}
	default:
		if err := j.obeyRobots(ctx, next); err != nil {
			return err
		}
	}
	return j.awaitRequest(ctx, next)
}

// awaitRequest returns when the job's budget lets a request go out.
func (j *job) awaitRequest(ctx context.Context, next jobs.URL) error {
	if err := j.ticket.awaitStart(ctx, j.stop(), j.mayBegin); err != nil {
		return err
	}
	j.asked, j.secure = true, next.Scheme() == "https"
	return nil
}

// mayBegin is asked right before the first request. A worker that was frozen past the lease may have lost its slots.
func (j *job) mayBegin() bool {
	return (!j.isDraining() || j.claim.Call != nil) && j.held.age(j.claim.Lease) < j.Lease
}

// stop is closed once a job that has not begun should go back. A caller waits for its job, so that one goes on.
func (j *job) stop() <-chan struct{} {
	if j.claim.Call != nil {
		return nil
	}
	return j.draining
}

// awaitIsolation returns once the job is its worker's only batch job, and Postgres knows that.
func (j *job) awaitIsolation(ctx context.Context) error {
	for !j.held.tryIsolate(j.claim.Lease) {
		if sleep.For(ctx, isolationPoll) != nil || j.isDraining() {
			return &postponed{}
		}
	}
	return j.store.Frontier.MarkIsolated(ctx, j.claim.Lease)
}

// EnterBrowser waits for one of the worker's renders. A render makes requests of its own, and so takes one of its site's slots.
func (j *job) EnterBrowser(ctx context.Context, origin *fetch.Response) error {
	if err := j.ticket.awaitSlot(ctx, nil); err != nil {
		return err
	}
	return j.enterSlow(ctx, frontier.ClassBrowser, j.renders, origin)
}

// EnterOCR waits for one of the worker's scans.
func (j *job) EnterOCR(ctx context.Context, origin *fetch.Response) error {
	j.ticket.releaseSlot()
	return j.enterSlow(ctx, frontier.ClassScan, j.scans, origin)
}

// enterSlow makes a batch job give up its plain room, so that slow work never starves fetches.
func (j *job) enterSlow(ctx context.Context, class frontier.Class, slots chan struct{}, origin *fetch.Response) error {
	if j.claim.Call != nil || j.slow.of != nil {
		return nil
	}
	later := &postponed{Requeue: frontier.Requeue{Class: class}, keep: origin}
	if !j.held.moveTo(class, j.claim.Lease) {
		return later
	}
	j.stored.release() // its class bounds it from here on
	j.mayClaim.raise()
	select {
	case slots <- struct{}{}:
		j.slow.of = slots
		return nil
	case <-j.draining:
		return later
	case <-ctx.Done():
		return ctx.Err()
	}
}
