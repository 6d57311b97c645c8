package worker

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/sleep"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
)

const (
	// A slot is stale once this share of its gap has passed, so that requests never bunch.
	staleShare = 20
	// minStale is as exactly as a timer fires on a busy machine.
	minStale = 4 * time.Millisecond
	// Below finestGap, lateness is no longer told from jitter, unless it is gross.
	finestGap, grossStale = 20 * time.Millisecond, 250 * time.Millisecond
	maxRebooks            = 3
)

// postponed is the error with which the gate sends a job back into line.
type postponed struct {
	frontier.Requeue
	// keep is the response that the job will go on from.
	keep *jobs.Response
}

func (*postponed) Error() string { return "the job goes back into line" }

// Permit holds each document request to its site's robots.txt and budget.
func (j *job) Permit(ctx context.Context, next jobs.URL, chain []jobs.Redirect) error {
	switch {
	case j.trusted() && j.plan.options.Trusts(next):
	case next.Site() != j.claim.Site:
		return &postponed{Requeue: frontier.Requeue{Next: next, Redirects: chain}}
	default:
		if err := j.obeyRobots(ctx, next); err != nil {
			return err
		}
	}
	if j.asked {
		return nil // hops within a site cost no budget
	}
	if err := j.awaitSlot(ctx); err != nil {
		return err
	}
	j.asked = true
	return nil
}

// awaitSlot returns at the moment for which the site was charged.
func (j *job) awaitSlot(ctx context.Context) error {
	c := j.claim
	tolerance := max(c.Gap/staleShare, minStale)
	if c.Gap < finestGap {
		tolerance = grossStale
	}
	for range maxRebooks + 1 {
		if wait := j.clock.until(c.StartAt); wait > 0 && sleep.For(ctx, wait) != nil {
			return ctx.Err()
		}
		if j.isDraining() && c.Call == nil || j.held.age(c.Lease) >= j.Lease {
			break
		}
		if c.Gap == 0 || -j.clock.until(c.StartAt) <= tolerance {
			return nil
		}
		if rebooked, err := j.store.Frontier.Rebook(ctx, c); err != nil {
			return err
		} else if !rebooked {
			break
		}
	}
	return &postponed{}
}

// EnterBrowser waits for one of the worker's renders.
func (j *job) EnterBrowser(ctx context.Context, origin *jobs.Response) error {
	return j.enterSlow(ctx, frontier.ClassBrowser, j.renders, origin)
}

// EnterOCR waits for one of the worker's scans.
func (j *job) EnterOCR(ctx context.Context, origin *jobs.Response) error {
	return j.enterSlow(ctx, frontier.ClassScan, j.scans, origin)
}

// enterSlow makes a batch job give up its plain slot, so that slow work never starves fetches.
func (j *job) enterSlow(ctx context.Context, class frontier.Class, slots chan struct{}, origin *jobs.Response) error {
	if j.claim.Call != nil || j.slow != nil {
		return nil
	}
	later := &postponed{Requeue: frontier.Requeue{Class: class}, keep: origin}
	if !j.held.moveTo(class, j.claim.Lease) {
		return later
	}
	j.mayClaim.raise()
	select {
	case slots <- struct{}{}:
		j.slow = slots
		return nil
	case <-j.draining:
		return later
	case <-ctx.Done():
		return ctx.Err()
	}
}
