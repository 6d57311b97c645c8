package browser

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// ReasonStillLoading refines jobs.NoContent: the page showed a spinner and nothing else to the end.
const ReasonStillLoading jobs.Reason = "still_loading"

const (
	// leastGap keeps a page that changes fast from being looked at faster.
	leastGap = 25 * time.Millisecond
	// grace is how long past its budget a page may keep its thread before its scripts are stopped.
	grace = 5 * time.Second
	// lastGrace is how long it then has to be read.
	lastGrace = 20 * time.Second
)

var errMoved = errors.New("the page moved on")

// watch is the settling of one document.
type watch struct {
	*tab

	start state
	// budget ends the watch. It grows, up to patience, while there is nothing to read yet and cause to hope.
	budget, patience time.Duration
	// looking ends when the page's scripts are stopped, as a look may be waiting on them.
	looking context.Context //nolint:containedctx // lives as long as one call of settle

	sight     sight
	changedAt time.Duration
	// challenged says that the text was still a challenge when it was last read.
	challenged bool
}

// settle reads the page once its text has stopped changing, or the budget is spent.
func (t *tab) settle(budget, patience time.Duration) (*jobs.Rendering, error) {
	looking, interrupt := context.WithCancel(t.ctx)
	defer interrupt()
	w := watch{tab: t, start: t.state(), budget: budget, patience: patience, looking: looking}
	w.changedAt = w.start.now
	defer t.clock.at(w.start.now+patience+grace, func() { t.stopScripts(); interrupt() })()
	defer t.clock.at(w.start.now+patience+grace+lastGrace, func() { t.fail(t.timedOut()) })()
	for {
		rendering, pause, err := w.step()
		if rendering != nil || err != nil {
			return rendering, err
		}
		if err := t.nap(max(leastGap, min(pause, t.wait.PollInterval)), nil); err != nil {
			return nil, err
		}
	}
}

// stopScripts ends a script that never yields. Only the second call can reach a busy page; the first takes effect after it.
func (t *tab) stopScripts() {
	go func() { _ = t.page.send(proto.EmulationSetScriptExecutionDisabled{Value: true}) }()
	_ = t.nap(leastGap, nil)
	_ = t.page.send(proto.RuntimeTerminateExecution{})
}

// step looks at the page once, and returns either its end or how long to pause.
func (w *watch) step() (*jobs.Rendering, time.Duration, error) {
	before := w.state()
	if !before.sameDocument(w.start) {
		return nil, 0, errMoved
	}
	stopped := w.looking.Err() != nil
	ctx := w.looking
	if stopped {
		ctx = w.ctx
	}
	seen, err := w.look(ctx, w.sight.Body == 0 && before.requests == 0 && before.now-w.changedAt > restlessQuiet)
	if err != nil {
		return nil, w.wait.PollInterval, nil //nolint:nilerr // the document is being replaced, or a deadline will end this
	}
	after := w.state()
	if seen.Text != w.sight.Text {
		w.changedAt = after.now
	}
	w.sight = seen

	// Stillness is counted up to the start of this look, so the time that a slow look takes is never taken for it.
	still, elapsed := before.now-w.changedAt, after.now-w.start.now
	after.quietFor -= after.now - before.now
	left := seen.waitLeft(after, still)
	if w.challenged || seen.unready() && after.requests > 0 {
		w.budget = min(w.patience, max(w.budget, elapsed+leastWatch)) // so that what comes late has time to settle
	}
	switch {
	case stopped || elapsed >= w.budget:
		return w.finish(after, stopped || left > 0 && (seen.unready() || still < busyQuiet), true)
	case left <= 0:
		return w.finish(after, false, false)
	case after.requests > 0 || seen.unready():
		left = min(left, elapsed/2) // content is due at any moment, and soonest on a quick page
	}
	return nil, min(left, w.budget-elapsed), nil
}

// finish reads the page. Unless this is the last chance, a challenge is given more time.
func (w *watch) finish(s state, partial, spent bool) (*jobs.Rendering, time.Duration, error) {
	rendering, err := w.read(s.last.URL)
	if !w.state().sameDocument(w.start) {
		return nil, 0, errMoved
	}
	if failure, ok := errors.AsType[*jobs.Failure](err); ok {
		return nil, 0, failure
	} else if err != nil {
		return nil, w.wait.PollInterval, nil //nolint:nilerr // as in step
	}
	w.challenged = w.request.Pending != nil && w.request.Pending(rendering.HTML)
	if w.challenged && (!spent || s.now-w.start.now < w.patience) {
		return nil, w.wait.PollInterval, nil
	}
	if !w.challenged && s.last.Status < http.StatusMultipleChoices && w.sight.empty() {
		switch {
		case s.cut || w.looking.Err() != nil:
			return nil, 0, w.timedOut()
		case w.sight.Spinner:
			failure := jobs.Fail(jobs.NoContent, "the page still said that it was loading after %s", (s.now - w.start.now).Round(time.Second))
			failure.Reason = ReasonStillLoading
			return nil, 0, failure
		}
	}
	switch {
	case s.cut:
		rendering.Partial = jobs.PartialCut
	case partial || s.restless:
		rendering.Partial = jobs.PartialStillChanging
	}
	return rendering, 0, nil
}
