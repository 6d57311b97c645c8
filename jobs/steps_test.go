package jobs

import (
	"slices"
	"strings"
	"testing"
)

func TestStepsAreChecked(t *testing.T) {
	pause := Step{Type: StepWait, Milliseconds: 40_000}
	for want, steps := range map[string][]Step{
		"":                      {pause, {Type: StepClick, Selector: "a", All: true}, {Type: StepPress, Key: "enter"}, {Type: StepScroll}},
		"its type must be":      {{Type: "executeJavascript"}},
		"step 2 (click)":        {pause, {Type: StepClick}},
		"either milliseconds":   {{Type: StepWait, Milliseconds: 1, Selector: "a"}},
		"more than 60 seconds":  {pause, pause},
		"needs a key":           {{Type: StepPress, Key: "Launch"}},
		"up or down":            {{Type: StepScroll, Direction: "left"}},
		"belongs to another":    {{Type: StepClick, Selector: "a", Text: "secret"}},
		"has 51 steps, and may": slices.Repeat([]Step{{Type: StepScroll}}, 51),
	} {
		err := CheckSteps("steps", steps)
		if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret")) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStepsThatTypeAPasswordArePrivate(t *testing.T) {
	for selector, want := range map[string]bool{"input[type=password]": true, "#user_pass": true, "#passengers": false, "#q": false} {
		o := Options{Steering: Steering{Steps: []Step{{Type: StepClick, Selector: selector}, {Type: StepWrite, Text: "x"}}}}
		if o.Private() != want {
			t.Errorf("%s: private is %t", selector, !want)
		}
	}
}
