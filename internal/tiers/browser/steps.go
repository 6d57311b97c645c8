package browser

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/jobs"
)

// ReasonStepFailed refines jobs.NoContent: one of the job's steps could not be done.
const ReasonStepFailed jobs.Reason = "step_failed"

const (
	// maxSeek is how long a step waits for its element. A wait for a selector has --timeout.
	maxSeek = 10 * time.Second
	// maxCalm is how long the next step waits for the requests of the last.
	maxCalm = 3 * time.Second
	// maxStepsTime bounds all the steps of a page.
	maxStepsTime = 3 * time.Minute
	// maxTyped is the longest text that is typed key by key. A longer one is pasted.
	maxTyped = 200
)

// presence is what steps.js finds for a selector.
type presence string

const (
	usable  presence = "usable"
	hidden  presence = "hidden"
	invalid presence = "invalid"
)

// fieldKind is what has the focus.
type fieldKind string

const (
	noField       fieldKind = "none"
	passwordField fieldKind = "password"
)

// steeredMark ends a rendering on which steps were done, so that this is stored with the page.
const steeredMark = "<!--fetchmill-steps-->"

// WasSteered reports whether a rendered page is what a user's steps have made of it.
func WasSteered(page []byte) bool { return bytes.HasSuffix(page, []byte(steeredMark)) }

func stepFailure(steps []jobs.Step, number int, cause error) *jobs.Failure {
	failure := jobs.Fail(jobs.NoContent, "step %d (%s) failed: %v", number, steps[number-1], cause)
	failure.Reason = ReasonStepFailed
	return failure
}

// runSteps does the job's steps. If one fails on a page that has itself failed, that is the cause that is told.
func (t *tab) runSteps() error {
	steps := t.request.Options.Steps
	defer t.clock.at(t.clock.now()+maxStepsTime, func() {
		t.fail(stepFailure(steps, max(t.state().step, 1), fmt.Errorf("the steps took more than %s", maxStepsTime)))
	})()
	for i, step := range steps {
		if err := t.awaitCalm(); err != nil {
			return err
		}
		t.update(func() { t.history.step, t.history.reloads, t.history.meansToLeave = i+1, 0, false })
		err := t.do(step)
		if errors.Is(err, errElementGone) && t.awaitCalm() == nil {
			err = t.do(step)
		}
		switch {
		case t.ctx.Err() != nil:
			return context.Cause(t.ctx)
		case err == nil:
			continue
		case t.state().last.Status >= http.StatusBadRequest:
			return nil
		}
		if seen, unseen := t.measure(t.ctx, false); unseen == nil {
			if _, lacking := t.judgeFaults(seen); lacking != nil {
				return lacking
			}
		}
		return stepFailure(steps, i+1, err)
	}
	return t.awaitCalm()
}

// awaitCalm returns once the page, or the one that it has gone to, has had no request for a moment.
func (t *tab) awaitCalm() error {
	for end := t.clock.now() + maxCalm; ; {
		_, _ = t.allFrames()[0].evaluate(t.ctx, "probe.measure()", true) // which lets the page's queued work go first
		if err := t.sleep(recheck, nil); err != nil {
			return err
		}
		if err := t.awaitDocument(t.clock.now() + t.wait.Navigation); err != nil {
			return err
		}
		if s := t.state(); s.requests == 0 && s.quietFor >= recheck && !s.meansToLeave || s.now >= end {
			return nil
		}
	}
}

func (t *tab) do(step jobs.Step) error {
	if step.Selector != "" {
		if err := t.seek(step); err != nil {
			return cmp.Or(t.checkSite(step), err)
		}
	}
	selector, _ := json.Marshal(step.Selector) // which makes it a string of JavaScript
	switch step.Type {
	case jobs.StepClick:
		return t.click(fmt.Sprintf("probe.steps.aim(%s, %t)", selector, step.All))
	case jobs.StepWrite, jobs.StepPress:
		field, err := evaluate[fieldKind](t.ctx, t.allFrames()[0], fmt.Sprintf("probe.steps.focus(%s)", selector))
		if err != nil {
			return errElementGone
		}
		return t.useKeys(step, field)
	case jobs.StepScroll:
		sign := 1
		if step.Direction == "up" {
			sign = -1
		}
		if _, err := t.allFrames()[0].evaluate(t.ctx, fmt.Sprintf("probe.steps.scroll(%s, %d)", selector, sign), true); err != nil {
			return errElementGone
		}
		return nil
	default:
		return t.sleep(time.Duration(step.Milliseconds)*time.Millisecond, nil)
	}
}

var errElementGone = errors.New("the page changed while the step was done")

// seek waits for a step's element, through any change of document.
func (t *tab) seek(step jobs.Step) error {
	patience := min(maxSeek, t.request.Options.Timeout)
	if step.Type == jobs.StepWait {
		patience = t.request.Options.Timeout
	}
	selector, _ := json.Marshal(step.Selector)
	for end := t.clock.now() + patience; ; {
		found, _ := evaluate[presence](t.ctx, t.allFrames()[0], fmt.Sprintf("probe.steps.seek(%s)", selector))
		switch isLate := t.clock.now() >= end; {
		case found == usable, found == hidden && isLate && step.Type == jobs.StepWait:
			return nil
		case found == invalid:
			return errors.New("that is no CSS selector")
		case found == hidden && isLate:
			return fmt.Errorf("all that matches was still hidden or disabled after %s", patience)
		case isLate:
			return fmt.Errorf("nothing matched within %s", patience)
		}
		if err := t.sleep(recheck, nil); err != nil {
			return err
		}
	}
}

func (t *tab) click(aim string) error {
	point, err := evaluate[*proto.Point](t.ctx, t.allFrames()[0], aim)
	if err != nil {
		return errElementGone
	}
	if point == nil {
		return nil
	}
	mouse := func(kind proto.InputDispatchMouseEventType) proto.Request {
		return proto.InputDispatchMouseEvent{Type: kind, X: point.X, Y: point.Y, Button: proto.InputMouseButtonLeft, ClickCount: 1}
	}
	return t.page.send(
		proto.InputDispatchMouseEvent{Type: proto.InputDispatchMouseEventTypeMouseMoved, X: point.X, Y: point.Y},
		mouse(proto.InputDispatchMouseEventTypeMousePressed), mouse(proto.InputDispatchMouseEventTypeMouseReleased))
}

// checkSite refuses a step that would type text, which may be a secret, on a site that it was not given for.
// The steps of a sign-in may, since its form is often another site's.
func (t *tab) checkSite(step jobs.Step) error {
	options, here, given := t.request.Options, t.state().last.URL.Site(), t.request.Start.Site()
	types := step.Type == jobs.StepWrite || step.Type == jobs.StepPress && utf8.RuneCountInString(step.Key) == 1
	signsIn := options.SignIn != nil && slices.Equal(options.Steps, options.SignIn.Steps)
	if !types || signsIn || here == given {
		return nil
	}
	return fmt.Errorf("it would type on another site, %s, and was given for %s; if that is meant, give it that site's URL", here, given)
}

func (t *tab) useKeys(step jobs.Step, field fieldKind) error {
	if err := t.checkSite(step); err != nil {
		return err
	}
	switch {
	case step.Type == jobs.StepPress:
		return t.page.send(keystroke(step.Key)...)
	case field == noField:
		return errors.New("no field has the focus; click one first, or give the step its selector")
	case field == passwordField && !t.request.Options.Private():
		return errors.New(`it would type a password; give it the selector "[type=password]", so that the page is kept private`)
	case len(step.Text) > maxTyped:
		return t.page.send(proto.InputInsertText{Text: step.Text})
	}
	var calls []proto.Request
	for _, character := range step.Text {
		if character < ' ' { // as a key, it would send the form or leave the field
			calls = append(calls, proto.InputInsertText{Text: string(character)})
		} else {
			calls = append(calls, keystroke(string(character))...)
		}
	}
	return t.page.send(calls...)
}

func keystroke(name string) []proto.Request {
	key, _ := jobs.KeyNamed(name)
	up := proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeKeyUp, Key: key.Name, WindowsVirtualKeyCode: key.Code}
	if key.Name != key.Text {
		up.Code = key.Name
	}
	if key.Text == " " {
		up.Key = " "
	}
	down := up
	down.Type, down.Text = proto.InputDispatchKeyEventTypeKeyDown, key.Text
	return []proto.Request{down, up}
}

// unlessStepLeft replaces the refusal of a permit for another site. The job would go on there, and do its steps on the wrong page.
func (t *tab) unlessStepLeft(next jobs.URL, refusal error) error {
	s := t.state()
	if _, isFinal := errors.AsType[*jobs.Failure](refusal); isFinal || s.step == 0 || next.Site() == s.last.URL.Site() {
		return refusal
	}
	return stepFailure(t.request.Options.Steps, s.step, fmt.Errorf("it leads to another site, %s; fetch that by itself", next.Site()))
}
