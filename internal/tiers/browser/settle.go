package browser

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// ReasonStillLoading refines jobs.NoContent: the page showed a spinner and nothing else to the end.
const ReasonStillLoading jobs.Reason = "still_loading"

const (
	// minPollInterval keeps a page that changes fast from being measured too often.
	minPollInterval = 25 * time.Millisecond
	// grace is how long past its budget a page may keep its thread before its scripts are stopped.
	grace = 5 * time.Second
	// lastGrace is how long it then has to be read.
	lastGrace = 20 * time.Second
)

var errMoved = errors.New("the page moved on")

// settler waits for one document to stop changing.
type settler struct {
	*tab

	start state
	// budget ends the wait. It grows, up to maxBudget, while content is still expected, and once the page is scrolled or clicked.
	budget, maxBudget time.Duration
	// probing ends when the page's scripts are stopped, as a call of the probe may be waiting on them.
	probing context.Context //nolint:containedctx // lives as long as one call of settle

	measurement measurement
	changedAt   time.Duration
	// challenged says that the text was still a challenge when it was last read.
	challenged bool
	// lastAction is the latest scroll or click. textBefore and address are the page's from before the first.
	lastAction action
	textBefore int
	address    jobs.URL
	// checkpoints has one for each action.
	checkpoints []checkpoint
	// reference is the OpenAPI document of which the page is a view, if any.
	reference  []byte
	screenshot []byte
}

// settle reads the page once its text has stopped changing, or the budget is spent.
func (t *tab) settle(budget, maxBudget time.Duration) (*fetch.Rendering, error) {
	probing, interrupt := context.WithCancel(t.ctx)
	defer interrupt()
	w := settler{tab: t, start: t.state(), budget: budget, maxBudget: maxBudget, probing: probing}
	w.changedAt = w.start.now
	defer t.clock.at(w.start.now+maxBudget+grace, func() { t.stopScripts(); interrupt() })()
	defer t.clock.at(w.start.now+maxBudget+grace+lastGrace, func() { t.fail(t.timedOut()) })()
	for {
		rendering, pause, err := w.step()
		if rendering != nil || err != nil {
			return rendering, err
		}
		if err := t.sleep(max(minPollInterval, min(pause, t.wait.PollInterval)), nil); err != nil {
			return nil, err
		}
	}
}

// stopScripts ends a script that never yields. Only the second call can reach a busy page; the first takes effect after it.
func (t *tab) stopScripts() {
	t.spoiled.Store(true)
	go func() { _ = t.page.send(proto.EmulationSetScriptExecutionDisabled{Value: true}) }()
	_ = t.sleep(minPollInterval, nil)
	_ = t.page.send(proto.RuntimeTerminateExecution{})
}

// step measures the page once, and returns either its end or how long to pause.
func (w *settler) step() (*fetch.Rendering, time.Duration, error) {
	before := w.state()
	if !before.sameDocument(w.start) {
		return nil, 0, errMoved
	}
	stopped := w.probing.Err() != nil
	ctx := w.probing
	if stopped {
		ctx = w.ctx
	}
	seen, err := w.measure(ctx, w.measurement.Body == 0 && before.requests == 0 && before.now-w.changedAt > activeQuiet)
	if err != nil {
		return nil, w.wait.PollInterval, nil //nolint:nilerr // the document is being replaced, or a deadline will end this
	}
	after := w.state()
	if seen.Text != w.measurement.Text {
		w.changedAt = after.now
	}
	w.measurement = seen

	// Stillness is counted up to the start of this measurement, so the time that a slow one takes is never taken for it.
	still, elapsed := before.now-w.changedAt, after.now-w.start.now
	after.quietFor -= after.now - before.now
	left := seen.waitLeft(after, still)
	if w.challenged || after.queued > 0 || seen.isIncomplete() && after.requests > 0 {
		w.budget = min(w.maxBudget, max(w.budget, elapsed+minSettle)) // so that what comes late has time to settle
	}
	isChanging := stopped || left > 0 && (seen.isIncomplete() || still < busyQuiet || after.queued > 0)
	switch {
	case elapsed >= w.budget && elapsed < w.maxBudget && !isChanging && w.reveal(after, true):
		return nil, 0, nil // which has raised the budget
	case stopped || elapsed >= w.budget:
		return w.finish(after, w.cutShort(isChanging), true)
	case w.reveal(after, left <= 0):
		return nil, 0, nil
	case left <= 0:
		return w.finish(after, "", false)
	case after.requests > 0 || seen.isIncomplete():
		left = min(left, elapsed/2) // content is due at any moment, and soonest on a quick page
	}
	return nil, min(left, w.budget-elapsed), nil
}

// finish reads the page. Unless this is the last chance, a challenge is given more time.
func (w *settler) finish(s state, partial jobs.PartialReason, spent bool) (*fetch.Rendering, time.Duration, error) {
	if err := w.capture(); err != nil {
		return nil, w.wait.PollInterval, nil //nolint:nilerr // as in step
	}
	if spent && w.lastAction == "" && w.reference == nil { // a viewer need not come to rest for its document to be read
		w.reference = w.findReference()
	}
	if s.revealing { // or the page would undo what reveal.js puts back
		_, _ = w.allFrames()[0].evaluate(w.probing, "probe.markSources()", true)
		_ = w.page.send(proto.EmulationSetScriptExecutionDisabled{Value: true})
	}
	rendering, err := w.read(s.last.URL)
	if s.revealing && w.probing.Err() == nil {
		_ = w.page.send(proto.EmulationSetScriptExecutionDisabled{Value: false})
	}
	if !w.state().sameDocument(w.start) {
		return nil, 0, errMoved
	}
	if failure, ok := errors.AsType[*jobs.Failure](err); ok {
		return nil, 0, failure
	} else if err != nil {
		return nil, w.wait.PollInterval, nil //nolint:nilerr // as in step
	}
	w.challenged = w.request.Pending != nil && w.request.Pending(rendering.HTML)
	if w.challenged && (!spent || s.now-w.start.now < w.maxBudget) {
		w.screenshot = nil
		w.update(func() { w.history.revealing = false }) // a challenge clears by leaving
		return nil, w.wait.PollInterval, nil
	}
	isPage := !w.challenged && s.last.Status < http.StatusMultipleChoices
	lacksPart, err := w.judgeFaults(w.measurement)
	if isPage && err != nil && w.reference == nil {
		return nil, 0, err
	}
	if isPage && w.measurement.empty() {
		switch {
		case s.cut || w.probing.Err() != nil:
			return nil, 0, w.timedOut()
		case w.measurement.Spinner:
			failure := jobs.Fail(jobs.NoContent, "the page still said that it was loading after %s", (s.now - w.start.now).Round(time.Second))
			failure.Reason = ReasonStillLoading
			return nil, 0, failure
		}
	}
	if s.step > 0 {
		rendering.HTML = append(rendering.HTML, steeredMark...)
	}
	switch {
	case w.reference != nil:
		rendering.HTML, rendering.Partial = withReference(rendering.HTML, w.reference), ""
	case s.cut:
		rendering.Partial = jobs.PartialCut
	case lacksPart:
		rendering.Partial = jobs.PartialDataFailed
	case s.triedToLeave:
		rendering.Partial = jobs.PartialStillChanging
	case partial != "":
		rendering.Partial = partial
	case rendering.Partial == "":
		rendering.Partial = w.withheldPart()
	}
	rendering.URL, rendering.Screenshot = cmp.Or(w.address, rendering.URL), w.screenshot
	return rendering, 0, nil
}
