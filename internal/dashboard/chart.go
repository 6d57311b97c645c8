package dashboard

import (
	"time"

	"github.com/fetchmill/fetchmill/internal/operator"
)

// chartHeight is in the units of the SVG, in which each bar is one wide.
const chartHeight = 100

// chart has a bar for each step, with the failed jobs on top of those that are done.
type chart struct {
	Bars []bar
	// Peak is the rate of the highest bar, a second.
	Peak float64
	Span time.Duration
}

type bar struct {
	operator.Throughput
	DoneTop, DoneHeight, FailedTop, FailedHeight float64
}

func chartOf(steps []operator.Throughput) chart {
	var most int64
	for _, step := range steps {
		most = max(most, step.Done+step.Failed)
	}
	c := chart{Peak: float64(most) / operator.ThroughputStep.Seconds(), Span: time.Duration(len(steps)) * operator.ThroughputStep}
	scale := chartHeight / float64(max(most, 1))
	for _, step := range steps {
		done, failed := scale*float64(step.Done), scale*float64(step.Failed)
		c.Bars = append(c.Bars, bar{step, chartHeight - done, done, chartHeight - done - failed, failed})
	}
	return c
}
