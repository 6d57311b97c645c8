package fetchmill

import (
	"cmp"
	"context"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/jobs"
)

// Pause holds a batch's queued jobs back. Those that run go on to their end. It leaves a paused or cancelled batch as it is.
func (c *Client) Pause(ctx context.Context, batch string) error {
	return c.change(ctx, batch, func(b frontier.Batch) error { return c.conn().Store().Frontier.Pause(ctx, b.ID) })
}

// Resume lets a paused batch go on, and queues the cancelled jobs of a cancelled one again.
//
// It also stops the batch from waiting for a submission that was interrupted before the end of its input.
// If there was one, inputCut is true: submit that input again to add the rest.
func (c *Client) Resume(ctx context.Context, batch string) (inputCut bool, err error) {
	err = c.change(ctx, batch, func(b frontier.Batch) (err error) {
		if inputCut, err = c.conn().Store().Frontier.ForgetKilledUploads(ctx, b.ID); err != nil {
			return err
		}
		return c.conn().Store().Frontier.Resume(ctx, b)
	})
	return inputCut, err
}

// Cancel ends a batch's queued jobs, and any that it gets until it is resumed. Those that run go on to their end, and pages stay.
func (c *Client) Cancel(ctx context.Context, batch string) error {
	return c.change(ctx, batch, func(b frontier.Batch) error { return c.conn().Store().Frontier.Cancel(ctx, b.ID) })
}

// RetryFilter narrows [Client.Retry]. The zero value takes every failed job.
type RetryFilter struct {
	Error ErrorCode
	// Site is a domain, an IP address or a URL, and stands for its whole [Site].
	Site string
}

// Retry queues a batch's failed jobs again, and returns how many. It leaves out input that is no URL.
// Hosts that were known to be down are tried again at once. For a cancelled batch the error is [ErrCancelled].
func (c *Client) Retry(ctx context.Context, batch string, filter RetryFilter) (queued int64, err error) {
	site, err := parseSite(filter.Site)
	if err = cmp.Or(err, jobs.CheckFilter("error", filter.Error, jobs.Codes...)); err != nil {
		return 0, err
	}
	db := c.conn().Store()
	err = c.change(ctx, batch, func(b frontier.Batch) (err error) {
		if b.Cancelled {
			return &BatchError{Batch: b.Name, Err: ErrCancelled}
		}
		if err := db.Sites.ForgetRobotsFailures(ctx, b.ID); err != nil {
			return err
		}
		queued, err = db.Frontier.Retry(ctx, b.ID, frontier.RetryFilter{Error: filter.Error, Site: site})
		return err
	})
	return queued, err
}

// Refresh starts a batch's next run, with the options that it has, and resumes it. Every job that has ended is
// fetched again with a conditional request. After [Client.Wait], Batch.Changes and Job.Change say what changed.
func (c *Client) Refresh(ctx context.Context, batch string) error {
	b, err := c.ordinaryBatch(ctx, batch)
	if err == nil {
		_, err = c.submit(ctx, Submission{Batch: b.Name, Source: b.Source, Options: &b.Options, Refresh: true})
	}
	return err
}

// AcceptLosses applies what a batch's refresh has held, with no request, and returns how many pages that is. See [StopLossesHeld].
// If a run is under way, it holds no more at those sites.
func (c *Client) AcceptLosses(ctx context.Context, batch string) (accepted int64, err error) {
	err = c.change(ctx, batch, func(b frontier.Batch) (err error) {
		accepted, err = c.conn().Store().Runs.AcceptLosses(ctx, b.ID)
		return err
	})
	return accepted, err
}

// restart resumes a batch for a submission, in a new run if that is a refresh.
func (c *Client) restart(ctx context.Context, batch frontier.Batch, refresh, acceptLosses bool) error {
	defer c.conn().WakeWorkers()
	db := c.conn().Store()
	if refresh {
		if err := db.Sites.ForgetRobotsFailures(ctx, batch.ID); err != nil {
			return err
		}
		if err := db.Runs.Refresh(ctx, batch.ID, acceptLosses); err != nil {
			return err
		}
	}
	return db.Frontier.Resume(ctx, batch)
}

// change applies a change to a batch, and tells the workers.
func (c *Client) change(ctx context.Context, name string, apply func(frontier.Batch) error) error {
	batch, err := c.ordinaryBatch(ctx, name)
	if err != nil {
		return err
	}
	defer c.conn().WakeWorkers()
	return apply(batch)
}

// ordinaryBatch finds a batch that is not reserved.
func (c *Client) ordinaryBatch(ctx context.Context, name string) (frontier.Batch, error) {
	batch, err := c.conn().Store().Frontier.Batch(ctx, name)
	return batch, cmp.Or(err, refuseReserved(batch))
}

func refuseReserved(batch frontier.Batch) error {
	if batch.Source == jobs.SourceCalls {
		return &BatchError{Batch: batch.Name, Err: ErrReserved}
	}
	return nil
}
