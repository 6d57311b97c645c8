package worker

import (
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

func TestRetryWait(t *testing.T) {
	for _, tc := range []struct {
		flag     time.Duration
		failures int
		least    time.Duration
	}{
		{0, 3, 0},
		{5 * time.Second, 0, 5 * time.Second},
		{5 * time.Second, 3, 40 * time.Second},
		{59 * time.Minute, 100, time.Hour},
		{6 * time.Hour, 0, 6 * time.Hour},
		{24 * time.Hour, 100, 24 * time.Hour},
	} {
		j := job{plan: &plan{}}
		j.plan.options.RetryWait = tc.flag
		if got := j.retryWait(tc.failures, &jobs.Failure{}); got < tc.least || got > tc.least*3/2 {
			t.Errorf("--retry-wait %s after %d failures: %s, want %s and up to half as much again", tc.flag, tc.failures, got, tc.least)
		}
	}
}
