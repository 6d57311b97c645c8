package fetchmill

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/jobs"
)

// Batch is a named set of jobs, with its counts at one moment. Its JSON is that of "fetchmill status --json".
type Batch struct {
	Name   string     `json:"batch"`
	Source Source     `json:"source"`
	State  BatchState `json:"state"`
	// Run is 1, and one more after each refresh.
	Run       int       `json:"run"`
	CreatedAt time.Time `json:"created_at"`
	// Total is the sum of the next five, which count the jobs in each state.
	Total     int64 `json:"total"`
	Queued    int64 `json:"queued"`
	Running   int64 `json:"running"`
	Done      int64 `json:"done"`
	Failed    int64 `json:"failed"`
	Cancelled int64 `json:"cancelled"`
	// Listings counts the sitemaps and feeds among Total.
	Listings int64               `json:"listings"`
	Errors   map[ErrorCode]int64 `json:"errors"`
	Tiers    map[Tier]int64      `json:"tiers"`
	Changes  map[Change]int64    `json:"changes"`
	// Limits names what kept links out of a crawl, such as "max-pages".
	Limits []string `json:"limits"`
	// PerSecond is the rate at which jobs ended in the last minute.
	PerSecond float64 `json:"per_second"`
	// Partial counts, by reason, the done pages that are known to lack something.
	Partial map[PartialReason]int64 `json:"partial"`
	// NextRunAt is when the schedule's next run is due. It is nil if the batch has none, or is paused or cancelled.
	NextRunAt *time.Time `json:"next_run_at"`
	// Stopped says why a worker has paused the batch or held its losses, to protect the corpus. It is empty if none has.
	Stopped StopReason `json:"stopped,omitempty"`
	// Held counts the pages that a refresh would have lost at a broken site. See [StopLossesHeld].
	Held int64 `json:"held,omitempty"`
	// Private says that some of the batch's requests carry headers, cookies or a browser profile. MCP callers never see those pages.
	Private bool `json:"private"`
	// Options are left out of the JSON, since a proxy may hold a secret. They lack the headers, cookies and steps that were submitted.
	Options Options `json:"-"`
}

// Open counts the jobs that have not ended.
func (b Batch) Open() int64 { return b.Queued + b.Running }

// settled reports whether the batch will do no more by itself.
func (b Batch) settled() bool {
	return b.State == BatchFinished || b.State == BatchPaused && b.Running == 0 || b.State == BatchCancelled && b.Open() == 0
}

// BatchState is the column state of the view batches.
type BatchState string

// The states of a batch.
const (
	// BatchReceiving has URLs that are still being sent, or that wait in JetStream. Its other jobs run meanwhile.
	BatchReceiving BatchState = "receiving"
	BatchRunning   BatchState = "running"
	BatchPaused    BatchState = "paused"
	BatchCancelled BatchState = "cancelled"
	// BatchFinished has no job that is queued or running. Some may have failed.
	BatchFinished BatchState = "finished"
)

// StopReason is the column stopped of the view batches.
type StopReason string

// StopSignedOut says that the batch's session has ended. Submit new Options.Cookies or Options.Headers, and it goes on.
const StopSignedOut = StopReason(jobs.StopSignedOut)

// StopLossesHeld says that most of a site's pages were missing in a refresh, or had turned into one text. They stay as they were,
// and the batch is not paused. [Client.AcceptLosses] applies what was found, and a refresh that finds the site well drops it.
const StopLossesHeld = StopReason(jobs.StopLossesHeld)

// Batch returns a batch, or [ErrNotFound]. It costs the same for ten jobs as for ten million.
func (c *Client) Batch(ctx context.Context, name string) (Batch, error) {
	stored, err := c.conn().Store().Frontier.Batch(ctx, name)
	if err != nil {
		return Batch{}, err
	}
	return c.counts(ctx, stored)
}

// BatchFilter narrows [Client.Batches]. The zero value takes all.
type BatchFilter struct {
	// After is the name of the last batch of an earlier listing, to go on from there.
	After string
}

// Batches yields batches in the order of their names. An error is the last thing that it yields.
func (c *Client) Batches(ctx context.Context, filter BatchFilter) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		for name, err := range c.conn().Store().Reports.BatchNames(ctx, filter.After) {
			var batch Batch
			if err == nil {
				batch, err = c.Batch(ctx, name)
			}
			if errors.Is(err, ErrNotFound) { // pruned meanwhile
				continue
			}
			if !yield(batch, err) || err != nil {
				return
			}
		}
	}
}

func (c *Client) counts(ctx context.Context, stored frontier.Batch) (Batch, error) {
	p, err := c.conn().Store().Reports.Progress(ctx, stored.ID)
	if errors.Is(err, ErrNotFound) {
		err = &BatchError{Batch: stored.Name, Err: err}
	}
	return Batch{
		Name: p.Name, Source: p.Source, State: BatchState(p.State), Run: p.Run, CreatedAt: p.CreatedAt,
		Total: p.Total, Queued: p.Queued, Running: p.Running, Done: p.Done, Failed: p.Failed, Cancelled: p.Cancelled,
		Listings: p.Listings, Errors: p.Errors, Tiers: p.Tiers, Changes: p.Changes, Limits: p.Limits, PerSecond: p.PerSecond,
		Partial: p.Partial, NextRunAt: p.NextRunAt, Private: stored.Private(), Options: stored.Options,
		Stopped: StopReason(p.Stopped), Held: p.Held,
	}, err
}
