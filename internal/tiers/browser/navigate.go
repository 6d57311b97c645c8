package browser

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// networkIdle is the silence that wait_until=networkidle asks for.
	networkIdle = 500 * time.Millisecond
	// maxStall is how long a silent script or style sheet may hold up the parser.
	maxStall = 8 * time.Second
	// minSettle is what a document gets to settle if it comes when the budget is all but spent.
	minSettle = 2 * time.Second
	// recheck is the pause between two looks at a page that is awaited.
	recheck = 100 * time.Millisecond
)

// state is what the events have told of the page, at one moment.
type state struct {
	now time.Duration
	history
	requests, queued int
	quietFor         time.Duration
	live, cut        bool
}

func (t *tab) state() state {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.clock.now()
	return state{now, t.history, len(t.traffic.inFlight), t.traffic.queued, now - t.traffic.latest, t.traffic.live, t.traffic.cut}
}

// sameDocument reports whether the page that showed earlier still does, and is not leaving.
func (s state) sameDocument(earlier state) bool {
	return s.visit == nil && s.commits == earlier.commits
}

// visitAndRead follows the page from document to document until one settles.
// All of them share the time for navigation, and the budget for settling.
func (t *tab) visitAndRead() (*fetch.Rendering, error) {
	if err := t.page.sendTogether(t.giveCookies()...); err != nil {
		t.chromium.log.Debug("the browser refused a cookie", "url", t.request.URL, "cause", err)
	}
	defer t.takeCookies()
	deadline := t.clock.now() + t.wait.Navigation
	go t.navigate()
	for watched := time.Duration(0); ; {
		if err := t.awaitDocument(deadline + watched); err != nil {
			return nil, err
		}
		if watched == 0 {
			began := t.clock.now()
			if err := t.obeyOptions(); err != nil {
				return nil, err
			}
			deadline += t.clock.now() - began
		}
		if watched >= t.request.maxSettle() {
			t.update(func() { t.history.frozen = true })
		}
		left := func(budget time.Duration) time.Duration { return max(budget-watched, min(budget, minSettle)) }
		began := t.clock.now()
		rendering, err := t.settle(left(t.wait.Settle), left(t.request.maxSettle()))
		if !errors.Is(err, errMoved) {
			return rendering, err
		}
		watched += t.clock.now() - began
	}
}

// obeyOptions does what the job asks for before a page is watched.
func (t *tab) obeyOptions() error {
	if err := t.sleep(t.request.Options.WaitFor, nil); err != nil || len(t.request.Options.Steps) == 0 {
		return err
	}
	return t.runSteps()
}

// navigate reports only what stops the first visit from beginning: events tell the rest.
func (t *tab) navigate() {
	address := t.request.address()
	result, err := proto.PageNavigate{URL: string(address)}.Call(t.page)
	switch {
	case t.state().visits > 0:
	case err != nil:
		t.fail(jobs.Blocked(jobs.RuleInvalidURL, "the browser cannot open this URL: %v", err))
	case result.ErrorText != "":
		t.fail(networkFailure(address, result.ErrorText))
	}
}

// awaitDocument returns once a document shows, has come as far as Wait.Until, and is not leaving.
func (t *tab) awaitDocument(deadline time.Duration) error {
	stall := min(maxStall, t.wait.Navigation/2)
	for {
		s := t.state()
		switch {
		case s.visit == nil && s.reached(t.wait.Until):
			return nil
		case s.now >= deadline:
			return t.timedOut()
		case t.wait.Until == fetch.WaitDOMContentLoaded && s.visit == nil && s.stage == committed && s.requests > 0 &&
			(s.quietFor >= stall || s.cut && s.quietFor >= stall/4):
			// The parser goes on once the request fails. Chromium may try it again first.
			t.update(func() { t.traffic.cut, t.traffic.latest = true, s.now })
			t.proxy.cut()
		}
		if err := t.sleep(recheck, t.changed); err != nil {
			return err
		}
	}
}

func (s state) reached(until fetch.WaitUntil) bool {
	switch until {
	case fetch.WaitCommit:
		return s.stage >= committed
	case fetch.WaitLoad:
		return s.stage >= loaded
	case fetch.WaitNetworkIdle:
		return s.stage >= loaded && s.requests == 0 && s.quietFor >= networkIdle
	default:
		return s.stage >= parsed
	}
}

func (t *tab) sleep(d time.Duration, wake <-chan struct{}) error {
	select {
	case <-time.After(d):
	case <-wake:
	case <-t.ctx.Done():
	}
	return context.Cause(t.ctx)
}

func (t *tab) timedOut() *jobs.Failure {
	failure := jobs.Down(jobs.PhaseTimeout, "navigation to %s timed out after %dms", t.request.URL, t.wait.Navigation.Milliseconds())
	failure.Reason = fetch.ReasonNavigation
	return failure
}
