package worker

import (
	"context"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/sleep"
	"github.com/fetchmill/fetchmill/internal/store/runs"
	"github.com/fetchmill/fetchmill/internal/webhook"
)

const (
	schedulePoll = time.Second
	// maxDeliveries is how many webhooks one worker sends at once.
	maxDeliveries = 64
)

// scheduler starts the runs that are due, and sends the webhooks of those that have ended.
type scheduler struct {
	*worker
	// tasks are what may take long: queueing a large batch, and waiting for a receiver.
	tasks      sync.WaitGroup
	deliveries chan struct{}
}

func (w *worker) keepSchedules(ctx context.Context) {
	s := &scheduler{worker: w, deliveries: make(chan struct{}, maxDeliveries)}
	defer s.tasks.Wait()
	for pause := new(backoff); sleep.For(ctx, schedulePoll) == nil; {
		if w.hasSchedules.Load() {
			pause.after(ctx, w.Log, "cannot look at the schedules", s.poll(ctx))
		}
	}
}

func (s *scheduler) poll(ctx context.Context) error {
	polling, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	due, err := s.store.Runs.Due(polling)
	if err != nil || len(due.Batches) == 0 && !due.Deliveries {
		return err
	}
	for _, batch := range due.Batches {
		start, err := s.store.Runs.Advance(polling, batch, s.Lease)
		if err != nil {
			return err
		}
		if start != nil {
			s.tasks.Go(func() { s.startRun(ctx, *start) })
		}
	}
	claimed, err := s.store.Runs.ClaimDeliveries(polling, maxDeliveries-len(s.deliveries), 2*webhook.Timeout)
	for _, delivery := range claimed {
		s.deliveries <- struct{}{}
		s.tasks.Go(func() {
			defer func() { <-s.deliveries }()
			s.logFault(ctx, "settle a webhook", s.deliver(ctx, delivery))
		})
	}
	return err
}

func (s *scheduler) startRun(ctx context.Context, start runs.Start) {
	s.Log.Info("starting a run", "batch", start.Name, "run", start.Run)
	s.logFault(ctx, "queue the jobs of a run", s.store.Runs.Requeue(ctx, start, s.Lease))
	s.wake()
}

// deliver sends a webhook through the guard that its batch's jobs have.
func (s *scheduler) deliver(ctx context.Context, d runs.Delivery) error {
	batch, err := s.store.Frontier.BatchByID(ctx, d.Batch)
	if err != nil {
		return err
	}
	message := webhook.Message{ID: "msg_" + d.ID.String(), Body: d.Body, URL: d.URL, Secret: d.Secret, Headers: d.Headers}
	failure := webhook.Send(ctx, s.planOf(batch).guard, message)
	if failure != nil && ctx.Err() == nil {
		s.Log.Warn("a webhook failed", "batch", batch.Name, "to", d.URL.Origin(), "attempt", d.Attempt, "last", d.Last, "error", failure)
	}
	return s.store.Runs.Settle(ctx, d, failure)
}
