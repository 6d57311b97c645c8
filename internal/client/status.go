package client

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/store/reports"
)

// BatchStatus says how far a batch is, and what holds it back.
type BatchStatus struct {
	reports.Progress
	// SecondsLeft is the longer of what the budgets allow and what the present rate gives; nil if nothing runs.
	SecondsLeft *float64 `json:"seconds_left"`
	// Waiting has the sites that will take longest.
	Waiting []reports.SiteWait `json:"waiting"`
}

// Status adds to a batch's counts its estimate, and up to sites of its waiting sites.
func (c *Client) Status(ctx context.Context, progress reports.Progress, sites int) (status BatchStatus, err error) {
	status = BatchStatus{Progress: progress, Waiting: []reports.SiteWait{}}
	if progress.Open() == 0 {
		return status, nil
	}
	if status.Waiting, err = c.Reports.SiteWaits(ctx, progress.ID, max(sites, 1)); err != nil || progress.State == reports.BatchPaused {
		return status, err
	}
	var seconds float64
	if len(status.Waiting) > 0 {
		seconds = status.Waiting[0].Seconds
	}
	if progress.PerSecond > 0 {
		seconds = max(seconds, float64(progress.Open())/progress.PerSecond)
	}
	if seconds > 0 {
		status.SecondsLeft = &seconds
	}
	return status, nil
}
