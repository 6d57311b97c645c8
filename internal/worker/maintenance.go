package worker

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/fetchmill/fetchmill/internal/sleep"
	"github.com/fetchmill/fetchmill/internal/store/fleet"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// statementTimeout ends a short statement to a server that has gone silent.
	statementTimeout = 15 * time.Second
	maintainEvery    = 30 * time.Second
	publishEvery     = 100 * time.Millisecond
)

// beat renews leases and reports that the worker lives. Its answer stands in for any hint that was lost.
func (w *worker) beat(ctx context.Context, stop context.CancelCauseFunc) {
	host, _ := os.Hostname() // only for people
	self := fleet.Worker{ID: w.id, Host: host, PID: os.Getpid(), Version: jobs.Version(), Slots: w.Concurrency}
	period := min(w.Lease/4, fleet.MaxBeat)
	healthy := true
	for ok := true; ok; ok = sleep.For(ctx, period) == nil {
		beat, err := w.beatOnce(ctx, self, period)
		if errors.Is(err, postgres.ErrNewerSchema) {
			stop(err)
			continue
		}
		if healthy {
			w.logFault(ctx, "send a heartbeat", err)
		}
		// After an outage, the other workers get one beat in which to renew.
		if beat.ExpiredLeases && healthy {
			w.mayReap.raise()
		}
		if healthy = err == nil; beat.Events {
			w.mayPublish.raise()
		}
		if beat.Unindexed {
			w.mayIndex.raise()
		}
		if beat.Losses {
			w.maySettle.raise()
		}
		if beat.NextDue != nil && w.clock.until(*beat.NextDue) < period {
			w.mayClaim.raise()
		}
	}
	leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = w.store.Fleet.Leave(leaving, self.ID) // failing that, it drops off the list by itself
}

func (w *worker) beatOnce(ctx context.Context, self fleet.Worker, period time.Duration) (fleet.Beat, error) {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	if leases := w.held.olderThan(period / 2); len(leases) > 0 {
		askedAt := time.Now()
		kept, err := w.store.Frontier.Renew(ctx, leases, w.Lease)
		if err != nil {
			return fleet.Beat{}, err
		}
		w.held.renewed(leases, kept, askedAt)
	}
	self.Running = w.held.count()
	askedAt := time.Now()
	beat, err := w.store.Fleet.Heartbeat(ctx, self)
	if err == nil {
		w.clock.observe(askedAt, beat.Now, time.Now())
		w.hasSchedules.Store(beat.Schedules)
	}
	return beat, err
}

// maintain does what may take long, apart from the heartbeat.
func (w *worker) maintain(ctx context.Context) {
	ticker := time.NewTicker(maintainEvery)
	defer ticker.Stop()
	var sweptTo jobs.Site
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			w.logFault(ctx, "maintain the queues", w.store.Frontier.Maintain(ctx))
			var err error
			sweptTo, err = w.store.Sites.Expire(ctx, sweptTo)
			w.logFault(ctx, "forget idle sites", err)
		case <-w.mayReap:
			reaped, err := w.store.Frontier.Reap(ctx)
			if w.logFault(ctx, "take back expired jobs", err); reaped > 0 {
				w.Log.Warn("took back the jobs of a worker that died or froze", "jobs", reaped)
				w.wake()
				w.mayPublish.raise()
			}
		}
	}
}

// sweepBodies runs by itself, so that a slow bucket holds up no other maintenance.
func (w *worker) sweepBodies(ctx context.Context) {
	for ok := true; ok; ok = sleep.For(ctx, maintainEvery) == nil {
		w.logFault(ctx, "drop superseded bytes", w.store.Corpus.DropSpareBodies(ctx))
		w.logFault(ctx, "sweep the bucket", w.store.Bodies.Sweep(ctx))
	}
}

// publishEvents moves result events from Postgres, where they were committed with their jobs, to JetStream.
// A round under way outlasts ctx, until abort ends: cut short, it would leave its events locked, and the last round would skip them.
func (w *worker) publishEvents(ctx, abort context.Context) {
	for pause := new(backoff); sleep.For(ctx, publishEvery) == nil; {
		select {
		case <-ctx.Done():
		case <-w.mayPublish:
			err := w.drainEvents(abort)
			if pause.after(ctx, w.Log, "cannot publish result events", err); err != nil {
				w.mayPublish.raise()
			}
		}
	}
}

func (w *worker) drainEvents(ctx context.Context) (err error) {
	for more := true; more && err == nil; {
		more, err = w.store.Fleet.DrainEvents(ctx, func(events []jobs.Event) error { return w.queue.PublishResults(ctx, events) })
	}
	return err
}
