package operator

import (
	"context"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/jobs"
)

// Summary accounts for a submission: Input + Found = Done + Failed + Cancelled + Queued + InJetStream + Duplicates.
// One with no input, and a refresh, account for the whole batch instead.
type Summary struct {
	Batch string               `json:"batch"`
	State fetchmill.BatchState `json:"state"`
	// Seconds is how long it took. The caller measures that.
	Seconds float64 `json:"seconds"`
	Input   int64   `json:"input"`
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
	Whole      fetchmill.Batch       `json:"whole_batch"`
	// Excluded counts the jobs that a narrower --include or --exclude took out of the batch.
	Excluded int64 `json:"excluded"`
	// Partial counts, by reason, the pages among Done that are known to lack something.
	Partial map[jobs.PartialReason]int64 `json:"partial"`
}

// Total counts the jobs that the summary is about.
func (s Summary) Total() int64 { return s.Done + s.Failed + s.Cancelled + s.Queued }

// Summarize accounts for a submission, given the latest counts of its batch.
func (c *Client) Summarize(ctx context.Context, receipt fetchmill.Receipt, refresh bool, b fetchmill.Batch) (s Summary, err error) {
	s = Summary{
		Batch: b.Name, State: b.State, Input: receipt.Sent, Done: b.Done, Failed: b.Failed, Cancelled: b.Cancelled, Queued: b.Open(),
		Errors: b.Errors, Tiers: b.Tiers, Changes: b.Changes, Limits: b.Limits, Whole: b, Partial: b.Partial, Excluded: receipt.Excluded,
	}
	given := receipt.Added
	switch {
	case receipt.Sent == 0 || refresh && receipt.Extended:
		given = b.Total
	case receipt.Extended:
		if given, err = c.countOwnJobs(ctx, receipt, &s); err != nil {
			return Summary{}, err
		}
	}
	if rest := max(0, receipt.Sent-given); receipt.Admitted {
		s.Found, s.Duplicates = s.Total()-given, rest
	} else {
		s.InJetStream = rest
	}
	return s, nil
}

// countOwnJobs narrows s to the jobs that the submission added, and returns how many of them were in its input.
func (c *Client) countOwnJobs(ctx context.Context, receipt fetchmill.Receipt, s *Summary) (given int64, err error) {
	id, err := c.batchID(ctx, receipt.Batch)
	if err != nil {
		return 0, err
	}
	own, given, err := c.Store.Reports.ProgressSince(ctx, id, receipt.StartedAt)
	s.Done, s.Failed, s.Cancelled, s.Queued = own.Done, own.Failed, own.Cancelled, own.Open()
	s.Errors, s.Tiers, s.Changes, s.Partial = own.Errors, own.Tiers, own.Changes, own.Partial
	return given, err
}

// GoneJobs counts a batch's jobs that failed only because their page has gone, in this run or an earlier one.
func (c *Client) GoneJobs(ctx context.Context, batch string) (int64, error) {
	id, err := c.batchID(ctx, batch)
	if err != nil {
		return 0, err
	}
	return c.Store.Reports.GoneJobs(ctx, id)
}
