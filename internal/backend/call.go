package backend

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/queue"
	"github.com/fetchmill/fetchmill/internal/store/calls"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	callPoll = 250 * time.Millisecond
	// resendAfter is when a call that is not yet admitted may have been lost.
	resendAfter = 2 * time.Second
	// callOutage is how long a call waits for a server that is down.
	callOutage = 20 * time.Second
)

// Call submits one job ahead of all batches, and awaits its end. It is never retried, so the first failure is its answer.
// An error means that there is no answer; the job is then cancelled, as it is when ctx ends.
func (c *Conn) Call(ctx context.Context, input string, options jobs.Options, call fetch.Call) (calls.Result, error) {
	q, err := c.QueueToSubmit(ctx)
	if err != nil {
		return calls.Result{}, err
	}
	options.Retries = 0
	if !call.Verbatim && call.Use == fetch.AsStored && options.Extraction == jobs.Defaults().Extraction {
		if options.Extraction, err = c.storedExtraction(ctx, input); err != nil {
			return calls.Result{}, err
		}
	}
	pending := &pendingCall{conn: c, queue: q, request: frontier.CallRequest{ID: uuid.New(), Input: input, Options: options, Call: call}}
	result, err := pending.await(ctx)
	if err != nil {
		pending.cancel(context.WithoutCancel(ctx))
	}
	return result, err
}

func (c *Conn) storedExtraction(ctx context.Context, input string) (jobs.Extraction, error) {
	u, _ := jobs.ParseURL(input) // the worker reports an invalid one
	ctx, cancel := context.WithTimeout(ctx, StatementTimeout)
	defer cancel()
	return c.store.Corpus.ExtractionOf(ctx, u)
}

type pendingCall struct {
	conn    *Conn
	queue   *queue.Queue
	request frontier.CallRequest
	sentAt  time.Time
}

func (p *pendingCall) await(ctx context.Context) (calls.Result, error) {
	ended := make(chan struct{}, 1)
	stop, err := p.queue.OnCallEnd(p.request.ID, func() {
		select {
		case ended <- struct{}{}:
		default:
		}
	})
	if err != nil {
		return calls.Result{}, err
	}
	defer stop()

	workers, healthyAt := p.conn.WatchWorkers(), time.Now()
	for {
		result, err := p.advance(ctx)
		switch {
		case err == nil && result.State.Ended():
			return result, nil
		case err == nil:
			healthyAt = time.Now()
		case postgres.IsDataError(err), time.Since(healthyAt) > callOutage:
			return result, err
		}
		if err == nil && workers.Missing(ctx) {
			return result, ErrNoWorker
		}
		select {
		case <-ended:
		case <-time.After(callPoll):
		case <-ctx.Done():
			return result, context.Cause(ctx)
		}
	}
}

// advance returns where the call stands, and sends it if no server is known to have it.
func (p *pendingCall) advance(ctx context.Context) (result calls.Result, err error) {
	ctx, cancel := context.WithTimeout(ctx, StatementTimeout)
	defer cancel()
	if !p.sentAt.IsZero() {
		result, err = p.conn.store.Calls.Result(ctx, p.request)
		lost := errors.Is(err, postgres.ErrNotFound) || err == nil && !result.Admitted && time.Since(p.sentAt) > resendAfter
		if !lost {
			return result, err
		}
	}
	p.sentAt = time.Time{}
	if err := p.conn.store.Calls.Save(ctx, p.request); err != nil {
		return result, err
	}
	if err := p.queue.PublishCall(ctx, p.request.ID); err != nil {
		return result, err
	}
	p.sentAt = time.Now()
	return result, nil
}

func (p *pendingCall) cancel(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	_ = p.conn.store.Calls.Cancel(ctx, p.request.ID) // failing that, the job runs to its end for nobody
	p.queue.CancelCall(p.request.ID)
	p.queue.WakeWorkers() // for the calls that waited for this one
}
