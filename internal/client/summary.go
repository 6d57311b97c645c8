package client

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/reports"
)

// Summary accounts for a submission: Input + Found = Done + Failed + Cancelled + Queued + InJetStream + Duplicates.
// One with no input, and a refresh, account for the whole batch instead.
type Summary struct {
	Batch   string             `json:"batch"`
	State   reports.BatchState `json:"state"`
	Seconds float64            `json:"seconds"`
	Input   int64              `json:"input"`
	// Found counts the jobs that links and sitemaps added.
	Found     int64 `json:"found"`
	Done      int64 `json:"done"`
	Failed    int64 `json:"failed"`
	Cancelled int64 `json:"cancelled"`
	// Queued includes the jobs that run.
	Queued      int64 `json:"queued"`
	InJetStream int64 `json:"in_jetstream"`
	// Duplicates were in the input twice, or in the batch already.
	Duplicates int64                 `json:"duplicates"`
	Errors     map[jobs.Code]int64   `json:"errors"`
	Tiers      map[jobs.Tier]int64   `json:"tiers"`
	Changes    map[jobs.Change]int64 `json:"changes"`
	Limits     []string              `json:"limits"`
	Whole      reports.Progress      `json:"whole_batch"`
}

// Total counts the jobs that the summary is about.
func (s Summary) Total() int64 { return s.Done + s.Failed + s.Cancelled + s.Queued }

// Summary accounts for the submission as it stands.
func (r *Receipt) Summary(ctx context.Context, standing Standing) (_ Summary, err error) {
	own, given := standing.Progress, standing.Added
	switch {
	case r.Sent == 0 || r.refresh && r.hadJobs:
		given = own.Total
	case r.hadJobs:
		if own, given, err = r.client.Reports.ProgressSince(ctx, r.Batch.ID, r.upload.BeganAt); err != nil {
			return Summary{}, err
		}
	}
	s := Summary{
		Batch: standing.Name, State: standing.State, Seconds: time.Since(r.beganAt).Round(time.Millisecond).Seconds(),
		Input: r.Sent, Done: own.Done, Failed: own.Failed, Cancelled: own.Cancelled, Queued: own.Open(),
		Errors: own.Errors, Tiers: own.Tiers, Changes: own.Changes, Limits: standing.Limits, Whole: standing.Progress,
	}
	if rest := max(0, r.Sent-given); standing.Admitted {
		s.Found, s.Duplicates = own.Total-given, rest
	} else {
		s.InJetStream = rest
	}
	return s, nil
}
