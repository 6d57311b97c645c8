package operator

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/store/prune"
	"github.com/fetchmill/fetchmill/jobs"
)

// A batch that is named to Prune is refused with one of these, in a fetchmill.BatchError.
var (
	ErrPermanent = errors.New("may get new jobs at any time, and so stays")
	ErrHasWork   = errors.New("still has work")
)

// PruneRules say what may be dropped.
type PruneRules struct {
	// OlderThan is the age from which things may go.
	OlderThan time.Duration
	// Batches, if set, are the only ones that may go, at any age.
	Batches []string
	// History drops the visits and versions that no page or job needs, with their bytes.
	History bool
	// Bytes drops the origins' bytes except those of current pages. PageBytes drops those too.
	Bytes, PageBytes bool
}

// What a prune works with.
type (
	// PrunePlan lists what may go, and drops it on Apply.
	PrunePlan = prune.Plan
	// PruneCounts say what a prune drops.
	PruneCounts = prune.Prunable
)

// PlanPrune finds what the rules allow to be dropped, and drops nothing.
func (c *Client) PlanPrune(ctx context.Context, r PruneRules) (*PrunePlan, error) {
	rules := prune.Rules{OlderThan: r.OlderThan, History: r.History, Bytes: r.Bytes, PageBytes: r.PageBytes}
	for _, name := range r.Batches {
		batch, err := c.Store.Frontier.Batch(ctx, name)
		if err != nil {
			return nil, err
		}
		if batch.Source == jobs.SourceNATS || batch.Source == jobs.SourceCalls {
			return nil, &fetchmill.BatchError{Batch: name, Err: ErrPermanent}
		}
		rules.Batches = append(rules.Batches, batch.ID)
	}
	plan, err := c.Store.Pruner.Plan(ctx, rules)
	if err != nil {
		return nil, err
	}
	for _, name := range r.Batches {
		if !slices.Contains(plan.Batches, name) {
			return nil, &fetchmill.BatchError{Batch: name, Err: ErrHasWork}
		}
	}
	return plan, nil
}
