package fetchmill

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/fetchmill/fetchmill/internal/backend"
	"github.com/fetchmill/fetchmill/internal/queue"
	"github.com/fetchmill/fetchmill/internal/sleep"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

const (
	firstPoll = 10 * time.Millisecond
	lastPoll  = 500 * time.Millisecond
	// stuckAfter is how long no job may end before Postgres is asked what ails it.
	stuckAfter = 2 * time.Second
)

// Progress is what [Client.Submit] and [Client.Wait] report while they block.
type Progress struct {
	// Batch has the latest counts that could be read.
	Batch Batch
	// NoWorker says that no worker has been running for three seconds, so that nothing moves.
	NoWorker bool
	// Outage, if set, is the error that is being waited out: a server is away, the stream is full, or workers cannot store.
	Outage error
}

// Wait blocks until a batch will do no more by itself, and returns its counts: it is finished, or it is paused or
// cancelled and none of its jobs still runs. Failed jobs are no error; see Batch.Failed.
//
// Wait outlasts a restart of either server, and a time with no worker, so bound it with ctx. It calls onProgress,
// which may be nil, in the caller's goroutine after each poll: every 10 ms at first, and later twice a second.
func (c *Client) Wait(ctx context.Context, batch string, onProgress func(Progress)) (Batch, error) {
	p := c.newPoller(onProgress)
	var stored frontier.Batch
	err := p.retry(ctx, func(ctx context.Context) (err error) {
		stored, err = c.conn().Store().Frontier.Batch(ctx, batch)
		return err
	})
	if err == nil {
		err = p.poll(ctx, func(ctx context.Context) error { return p.count(ctx, stored) }, func() bool { return p.progress.Batch.settled() })
	}
	return p.progress.Batch, err
}

// poller follows a batch through outages, and reports what it sees.
type poller struct {
	client     *Client
	onProgress func(Progress)
	progress   Progress
	// nextCheck is when to ask whether workers can store.
	nextCheck time.Time
}

func (c *Client) newPoller(onProgress func(Progress)) *poller {
	if onProgress == nil {
		onProgress = func(Progress) {}
	}
	return &poller{client: c, onProgress: onProgress, nextCheck: time.Now().Add(stuckAfter)}
}

// poll calls read, at growing intervals, until done returns true.
func (p *poller) poll(ctx context.Context, read func(context.Context) error, done func() bool) error {
	workers := p.client.conn().WatchWorkers()
	for wait := firstPoll; ; wait = min(wait+wait/8, lastPoll) {
		err := p.retry(ctx, func(ctx context.Context) error {
			ctx, cancel := context.WithTimeout(ctx, backend.StatementTimeout)
			defer cancel()
			return read(ctx)
		})
		if err != nil {
			return err
		}
		p.progress.NoWorker = workers.Missing(ctx)
		if p.onProgress(p.progress); done() {
			return nil
		}
		if err := sleep.For(ctx, wait); err != nil {
			return err
		}
	}
}

// count renews the counts in the progress, and looks for the cause if they stand still.
func (p *poller) count(ctx context.Context, stored frontier.Batch) error {
	batch, err := p.client.counts(ctx, stored)
	if err != nil {
		return err
	}
	switch before := p.progress.Batch; {
	case batch.Total != before.Total || batch.Open() != before.Open():
		p.progress.Outage, p.nextCheck = nil, time.Now().Add(stuckAfter)
	case time.Now().After(p.nextCheck):
		p.progress.Outage, p.nextCheck = p.client.conn().Store().Fleet.CheckStoring(ctx), time.Now().Add(stuckAfter)
	}
	p.progress.Batch = batch
	return nil
}

// retry calls try until it succeeds, fails in a way that waiting cannot mend, or ctx ends.
func (p *poller) retry(ctx context.Context, try func(context.Context) error) error {
	for wait := 20 * time.Millisecond; ; wait = min(2*wait, time.Second) {
		err := try(ctx)
		if err == nil || ctx.Err() != nil || isFinal(err) {
			return err
		}
		delayed := p.progress
		if delayed.Outage = err; errors.Is(err, queue.ErrFull) && !p.client.conn().WorkerAlive(ctx) {
			delayed.Outage = fmt.Errorf("%w, and %w", err, ErrNoWorker)
		}
		p.onProgress(delayed)
		if err := sleep.For(ctx, wait); err != nil {
			return err
		}
	}
}

// isFinal reports whether waiting cannot mend an error.
func isFinal(err error) bool {
	return errors.Is(err, queue.ErrTooLarge) || queue.IsRefusal(err) || errors.Is(err, ErrNotFound) || postgres.IsDataError(err)
}
