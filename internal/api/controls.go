package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
)

func (s *Server) addControls(v1 huma.API) {
	resume := func(ctx context.Context, name string) error {
		_, err := s.Client.Resume(ctx, name)
		return err
	}
	for _, control := range []struct {
		verb, summary string
		apply         func(context.Context, string) error
	}{
		{"pause", "Hold a batch's queued jobs back", s.Client.Pause},
		{"resume", "Let a paused or cancelled batch go on", resume},
		{"cancel", "End a batch's queued jobs", s.Client.Cancel},
		{"refresh", "Start a batch's next run, with conditional requests", s.Client.Refresh},
	} {
		route(s, v1, "POST /v1/batches/{name}/"+control.verb, describe(control.verb+"Batch", control.summary),
			func(ctx context.Context, in *Named) (fetchmill.Batch, error) {
				// A caller who hangs up must not leave the change half made.
				if err := control.apply(context.WithoutCancel(ctx), in.Name); err != nil {
					return fetchmill.Batch{}, err
				}
				return s.Client.Batch(ctx, in.Name)
			})
	}
	route(s, v1, "POST /v1/batches/{name}/retry", describe("retryBatch", "Queue a batch's failed jobs again"), s.retry)
	route(s, v1, "POST /v1/batches/{name}/accept-losses", describe("acceptLosses", "Apply what a batch's refresh has held"), s.acceptLosses)
	route(s, v1, "DELETE /v1/batches/{name}", describe("pruneBatch", "Drop a batch that has ended, with its jobs; its pages stay"), s.prune)
}

// RetryFilter narrows a retry.
type RetryFilter struct {
	Error fetchmill.ErrorCode `json:"error,omitempty"`
	Site  string              `json:"site,omitempty"`
}

// Retried is the batch after a retry.
type Retried struct {
	fetchmill.Batch
	Retried int64 `json:"retried"`
}

type retryRequest struct {
	Named
	Body *RetryFilter
}

func (s *Server) retry(ctx context.Context, in *retryRequest) (out Retried, err error) {
	var filter RetryFilter
	if given := in.Body; given != nil {
		filter = *given
	}
	if out.Retried, err = s.Client.Retry(ctx, in.Name, fetchmill.RetryFilter(filter)); err == nil {
		out.Batch, err = s.Client.Batch(ctx, in.Name)
	}
	return out, err
}

// Accepted is the batch after its held losses were applied.
type Accepted struct {
	fetchmill.Batch
	Accepted int64 `json:"accepted"`
}

func (s *Server) acceptLosses(ctx context.Context, in *Named) (out Accepted, err error) {
	if out.Accepted, err = s.Client.AcceptLosses(context.WithoutCancel(ctx), in.Name); err == nil {
		out.Batch, err = s.Client.Batch(ctx, in.Name)
	}
	return out, err
}

func (s *Server) prune(ctx context.Context, in *Named) (operator.PruneCounts, error) {
	plan, err := s.Client.PlanPrune(ctx, operator.PruneRules{Batches: []string{in.Name}})
	if err != nil {
		return operator.PruneCounts{}, err
	}
	return plan.Apply(ctx)
}
