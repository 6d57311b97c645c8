package fetchmill

import "github.com/fetchmill/fetchmill/internal/jobs"

// The types of what the browser does with a page.
type (
	// Steering is the group of [Options] that has the steps and the screenshot.
	Steering = jobs.Steering
	// Step has a Type and, as that needs them, a Selector, Milliseconds, All, Text, a Key or a Direction.
	Step = jobs.Step
	// StepType is a string that names what a step does.
	StepType = jobs.StepType
	// Screenshot is a string that says how much of a page is kept as a PNG.
	Screenshot = jobs.Screenshot
)

// The types of step.
const (
	StepWait   = jobs.StepWait
	StepClick  = jobs.StepClick
	StepWrite  = jobs.StepWrite
	StepPress  = jobs.StepPress
	StepScroll = jobs.StepScroll
)

// The kinds of screenshot.
const (
	ScreenshotViewport = jobs.ScreenshotViewport
	ScreenshotPage     = jobs.ScreenshotPage
)
