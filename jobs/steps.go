package jobs

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// The limits of a list of steps.
const (
	maxSteps     = 50
	maxStepsWait = time.Minute
	maxStepText  = 10_000
)

// Steering says what the browser does with each page before it is read. Each field implies RenderAlways.
type Steering struct {
	Steps      []Step     `json:"steps"`      // what the browser does on each page before it is read
	Screenshot Screenshot `json:"screenshot"` // keep a PNG of the window or of the page
}

// Screenshot says how much of a page is kept as a PNG. It is empty for none.
type Screenshot string

// The kinds of screenshot.
const (
	ScreenshotViewport Screenshot = "viewport"
	ScreenshotPage     Screenshot = "page"
)

// StepType names what a step does.
type StepType string

// The types of step.
const (
	StepWait   StepType = "wait"
	StepClick  StepType = "click"
	StepWrite  StepType = "write"
	StepPress  StepType = "press"
	StepScroll StepType = "scroll"
)

// Step is one thing that the browser does, in the JSON of Firecrawl's actions. It prints without its text.
type Step struct {
	Type StepType `json:"type"`
	// Selector is CSS. A click needs one. A write or a press with none goes to what has the focus, and a scroll to the page.
	Selector string `json:"selector,omitempty"`
	// Milliseconds is what a wait takes in place of a Selector.
	Milliseconds int `json:"milliseconds,omitempty"`
	// All makes a click go to every match.
	All  bool   `json:"all,omitempty"`
	Text string `json:"text,omitempty"`
	// Key is a character, or a name such as Enter.
	Key string `json:"key,omitempty"`
	// Direction is up or down, and down if it is empty.
	Direction string `json:"direction,omitempty"`
}

func (s Step) String() string {
	if target := cmp.Or(s.Selector, s.Key); target != "" {
		return fmt.Sprintf("%s %.200q", s.Type, target)
	}
	return string(s.Type)
}

// Key is a key of the keyboard, as its events name it.
type Key struct {
	Name string
	// Code is its keyCode, and Text what it types.
	Code int
	Text string
}

var namedKeys = []Key{
	{"Enter", 13, "\r"}, {"Tab", 9, ""}, {"Escape", 27, ""}, {"Backspace", 8, ""}, {"Delete", 46, ""}, {"Space", 32, " "},
	{"ArrowLeft", 37, ""}, {"ArrowUp", 38, ""}, {"ArrowRight", 39, ""}, {"ArrowDown", 40, ""},
	{"PageUp", 33, ""}, {"PageDown", 34, ""}, {"End", 35, ""}, {"Home", 36, ""},
}

// KeyNamed returns the key for a character, or for a name in any case.
func KeyNamed(name string) (key Key, found bool) {
	if utf8.RuneCountInString(name) == 1 {
		key = Key{Name: name, Text: name}
		if c := strings.ToUpper(name)[0]; c == ' ' || '0' <= c && c <= '9' || 'A' <= c && c <= 'Z' {
			key.Code = int(c)
		}
		return key, true
	}
	i := slices.IndexFunc(namedKeys, func(k Key) bool { return strings.EqualFold(k.Name, name) })
	if i < 0 {
		return key, false
	}
	return namedKeys[i], true
}

var passwordName = regexp.MustCompile(`(?i)passw|passcode|pwd|(^|[^a-z])(pass|pw)([^a-z]|$)`)

// typesPassword reports whether the steps write, and name a field for a password.
func (s Steering) typesPassword() bool {
	return slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Type == StepWrite }) &&
		slices.ContainsFunc(s.Steps, func(step Step) bool { return passwordName.MatchString(step.Selector) })
}

func (s Steering) check(render RenderMode) error {
	const turnedOff = "needs the browser, but rendering is turned off"
	switch {
	case render == RenderNever && len(s.Steps) > 0:
		return BadOption("steps", turnedOff)
	case render == RenderNever && s.Screenshot != "":
		return BadOption("screenshot", turnedOff)
	}
	return cmp.Or(CheckFilter("screenshot", s.Screenshot, ScreenshotViewport, ScreenshotPage), CheckSteps("steps", s.Steps))
}

// CheckSteps returns an OptionError of that option for the first step that could not be run.
func CheckSteps(option string, steps []Step) error {
	if len(steps) > maxSteps {
		return BadOption(option, "has %d steps, and may have %d", len(steps), maxSteps)
	}
	var waited int64
	for i, step := range steps {
		if err := step.check(); err != nil {
			return BadOption(option, "has a fault in step %d (%.250s): %v", i+1, step, err)
		}
		if waited += min(int64(step.Milliseconds), maxCount); waited > maxStepsWait.Milliseconds() {
			return BadOption(option, "waits for more than %d seconds in all", int(maxStepsWait.Seconds()))
		}
	}
	return nil
}

// check leaves selectors to the browser, which knows more of them.
func (s Step) check() error {
	own, problem := Step{Type: s.Type, Selector: s.Selector}, ""
	switch s.Type {
	case StepWait:
		if own.Milliseconds = s.Milliseconds; s.Milliseconds < 0 || (s.Milliseconds > 0) == (s.Selector != "") {
			problem = "it needs either milliseconds above 0 or a selector"
		}
	case StepClick:
		if own.All = s.All; strings.TrimSpace(s.Selector) == "" {
			problem = "it needs a selector"
		}
	case StepWrite:
		if own.Text = s.Text; s.Text == "" || len(s.Text) > maxStepText {
			problem = fmt.Sprintf("it needs a text of 1 to %d bytes", maxStepText)
		}
	case StepPress:
		own.Key = s.Key
		if _, isKey := KeyNamed(s.Key); !isKey {
			problem = "it needs a key: a character, Enter, Tab, Escape, Backspace, Delete, Space, " +
				"Home, End, PageUp, PageDown, or an arrow such as ArrowUp"
		}
	case StepScroll:
		if own.Direction = s.Direction; !slices.Contains([]string{"", "up", "down"}, s.Direction) {
			problem = "its direction must be up or down"
		}
	default:
		problem = "its type must be wait, click, write, press or scroll"
	}
	switch {
	case problem != "":
		return errors.New(problem)
	case own != s:
		return errors.New("it has a field that belongs to another type")
	case len(s.Selector) > maxStepText || strings.ContainsRune(s.Selector+s.Text+s.Key, 0):
		return errors.New("it has a NUL character, or too long a selector")
	default:
		return nil
	}
}
