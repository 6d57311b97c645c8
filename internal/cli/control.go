package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/fetchmill/fetchmill/internal/client"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
)

// batchName takes a batch as an argument, or by the flag that enqueue has.
type batchName struct {
	Argument string `arg:"" optional:"" name:"batch" help:"The name of the batch."`
	Flag     string `name:"batch" placeholder:"NAME" help:"The same, as a flag."`
}

func (b batchName) name() string { return cmp.Or(b.Argument, b.Flag) }

// control changes a batch, wakes the workers, and says where the batch then stands.
func (b batchName) control(ctx context.Context, a *app, change func(*client.Client, frontier.Batch) error) error {
	if b.name() == "" {
		return wrongUsage("name the batch; `fetchmill status` lists them")
	}
	return a.withClient(ctx, func(cl *client.Client) error {
		batch, err := cl.Frontier.Batch(ctx, b.name())
		if err != nil {
			return err
		}
		if batch.Source == frontier.FromCalls {
			return fmt.Errorf("batch %s holds MCP calls, which only their callers manage", batch.Name)
		}
		if err := change(cl, batch); err != nil {
			return err
		}
		cl.WakeWorkers()
		p, err := cl.Reports.Progress(ctx, batch.ID)
		if err == nil {
			say("Batch %s is %s: %s queued, %s running, %s done, %s failed, %s cancelled.",
				p.Name, p.State, number(p.Queued), number(p.Running), number(p.Done), number(p.Failed), number(p.Cancelled))
		}
		return err
	})
}

type pauseCommand struct {
	Batch batchName `embed:""`
}

func (c *pauseCommand) Run(ctx context.Context, a *app) error {
	return c.Batch.control(ctx, a, func(cl *client.Client, batch frontier.Batch) error { return cl.Frontier.Pause(ctx, batch.ID) })
}

type resumeCommand struct {
	Batch batchName `embed:""`
}

func (c *resumeCommand) Run(ctx context.Context, a *app) error {
	return c.Batch.control(ctx, a, func(cl *client.Client, batch frontier.Batch) error {
		killed, err := cl.Frontier.ForgetKilledUploads(ctx, batch.ID)
		if err != nil {
			return err
		}
		if killed {
			note("An enqueue of this batch was stopped before the end of its input. Run it again to send the rest.")
		}
		return cl.Frontier.Resume(ctx, batch)
	})
}

type cancelCommand struct {
	Batch batchName `embed:""`
}

func (c *cancelCommand) Run(ctx context.Context, a *app) error {
	return c.Batch.control(ctx, a, func(cl *client.Client, batch frontier.Batch) error { return cl.Frontier.Cancel(ctx, batch.ID) })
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
	if err := c.Error.Check(); err != nil {
		return err
	}
	return c.Batch.control(ctx, a, func(cl *client.Client, batch frontier.Batch) error {
		if batch.Cancelled {
			return fmt.Errorf("batch %s is cancelled; first run: %s", batch.Name, a.command("resume", batch.Name))
		}
		if err := cl.Sites.ForgetDownOrigins(ctx); err != nil {
			return err
		}
		queued, err := cl.Frontier.Retry(ctx, batch.ID, frontier.RetryFilter{Error: c.Error, Site: c.Site})
		say("Queued %s again.", count(queued, "failed job"))
		return err
	})
}
