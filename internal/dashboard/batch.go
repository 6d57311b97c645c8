package dashboard

import (
	"context"
	"slices"

	"github.com/fetchmill/fetchmill/internal/operator"
)

type batchScreen struct {
	activity
	Status batchRow
	// Partial counts the pages that are known to lack something.
	Partial int64
	Jobs    jobTable
	Actions []action
	// SignIn is the command that gives it a new session.
	SignIn string
	// Control says that each action has a button, and Outcome what the last one did.
	Control bool
	Outcome string
}

func (s *Server) batch(ctx context.Context, r request) (screen, error) {
	b := batchScreen{Control: s.Control, Outcome: outcomeOf(r)}
	shown := screen{Title: r.text("name"), Live: true, Content: &b}
	if shown.Title == "" {
		return shown, redirect("/batches")
	}
	batch, err := s.Client.Batch(ctx, r.text("name"))
	if err != nil {
		return shown, err
	}
	counts := operator.Totals{
		Queued: batch.Queued, Running: batch.Running, Done: batch.Done, Failed: batch.Failed, Cancelled: batch.Cancelled,
		Errors: batch.Errors, Tiers: batch.Tiers,
	}
	if b.activity, err = s.activityOf(ctx, batch.Name, counts); err != nil {
		return shown, err
	}
	status, err := s.Client.Status(ctx, batch, listedSites+1)
	if err != nil {
		return shown, err
	}
	b.Status = b.row(status)
	b.Actions = s.actionsFor(b.Status.Batch, listOf(r))
	b.SignIn = s.Command(slices.Concat([]string{"enqueue"}, batchFlag(batch.Name), []string{"--cookies", "FILE"})...)
	for _, n := range batch.Partial {
		b.Partial += n
	}
	if err = s.explainWaits(ctx, &b.activity, status.Waiting, b.Status); err != nil {
		return shown, err
	}
	b.Jobs, err = s.jobTable(ctx, r)
	return shown, err
}
