package cli

import (
	"cmp"
	"context"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// batchName takes a batch as an argument, or by the flag that enqueue has.
type batchName struct {
	Argument string `arg:"" optional:"" name:"batch" help:"The name of the batch."`
	Flag     string `name:"batch" placeholder:"NAME" help:"The same, as a flag."`
}

func (b batchName) name() string { return cmp.Or(b.Argument, b.Flag) }

// control changes a batch, and prints its counts.
func (b batchName) control(ctx context.Context, a *app, change func(cl *fetchmill.Client, batch string) error) error {
	if b.name() == "" {
		return wrongUsage("name the batch; `fetchmill status` lists them")
	}
	return a.withClient(ctx, func(cl *operator.Client) error {
		if err := change(cl.Client, b.name()); err != nil {
			return err
		}
		p, err := cl.Batch(ctx, b.name())
		if err != nil {
			return err
		}
		say("Batch %s is %s: %s queued, %s running, %s done, %s failed, %s cancelled.",
			p.Name, p.State, number(p.Queued), number(p.Running), number(p.Done), number(p.Failed), number(p.Cancelled))
		return a.printSchedule(ctx, cl, p, note)
	})
}

type pauseCommand struct {
	Batch batchName `embed:""`
}

func (c *pauseCommand) Run(ctx context.Context, a *app) error {
	return c.Batch.control(ctx, a, func(cl *fetchmill.Client, batch string) error { return cl.Pause(ctx, batch) })
}

type resumeCommand struct {
	Batch batchName `embed:""`
}

func (c *resumeCommand) Run(ctx context.Context, a *app) error {
	return c.Batch.control(ctx, a, func(cl *fetchmill.Client, batch string) error {
		inputCut, err := cl.Resume(ctx, batch)
		if inputCut {
			note("An enqueue of this batch was stopped before the end of its input. Run it again to send the rest.")
		}
		return err
	})
}

type cancelCommand struct {
	Batch batchName `embed:""`
}

func (c *cancelCommand) Run(ctx context.Context, a *app) error {
	return c.Batch.control(ctx, a, func(cl *fetchmill.Client, batch string) error { return cl.Cancel(ctx, batch) })
}

type retryCommand struct {
	Batch batchName `embed:""`
	Error jobs.Code `placeholder:"ERROR" help:"Only the jobs that failed with this error, such as upstream_down."`
	Site  jobs.Site `placeholder:"SITE" help:"Only the jobs of this site."`
}

func (*retryCommand) Help() string {
	return `Examples:

    fetchmill retry shops
    fetchmill retry shops --error upstream_down --site example.org`
}

func (c *retryCommand) Run(ctx context.Context, a *app) error {
	if err := jobs.CheckFilter("error", c.Error, jobs.Codes...); err != nil {
		return err
	}
	return c.Batch.control(ctx, a, func(cl *fetchmill.Client, batch string) error {
		queued, err := cl.Retry(ctx, batch, fetchmill.RetryFilter{Error: c.Error, Site: string(c.Site)})
		if err == nil || queued > 0 {
			say("Queued %s again.", count(queued, "failed job"))
		}
		return err
	})
}
