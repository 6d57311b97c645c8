package worker

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
)

// A job that is due and was not to be had is on a site that someone has locked.
const firstRetry, lastRetry = 2 * time.Millisecond, 100 * time.Millisecond

// claimJobs keeps the worker supplied until it drains. It asks only when there is a reason to.
func (w *worker) claimJobs(ctx context.Context) {
	due := time.NewTimer(0)
	defer due.Stop()
	retry, clockSet := firstRetry, false
	for pause := new(backoff); ; {
		select {
		case <-w.draining:
		case <-w.mayClaim:
		case <-due.C:
		}
		if w.isDraining() {
			return
		}
		request := frontier.Request{Worker: w.id, Lease: w.Lease, Room: w.held.room()}
		stalled := w.sites.addDemands(&request, w.Concurrency/2)
		claimed, err := w.claim(ctx, &request, clockSet)
		pause.after(ctx, w.Log, "cannot claim jobs", err)
		if retry = min(2*retry, lastRetry); len(claimed.Jobs) > 0 {
			retry = firstRetry
		}
		// A claim is made when the next job has come well within its sight.
		early := request.Lookahead() * 3 / 4
		switch clockSet = err == nil; { // after an error, another server may answer
		case err != nil:
			due.Reset(0)
		case stalled:
			due.Reset(retry)
		case claimed.NextDue == nil:
			due.Stop()
		case w.clock.until(*claimed.NextDue) > early:
			retry = firstRetry
			due.Reset(w.clock.until(*claimed.NextDue) - early)
		default:
			due.Reset(retry)
		}
	}
}

func (w *worker) claim(ctx context.Context, request *frontier.Request, clockSet bool) (none frontier.Claimed, _ error) {
	asking, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	if !clockSet {
		if err := w.setClock(asking); err != nil {
			return none, err
		}
	}
	askedAt := time.Now()
	claimed, err := w.store.Frontier.Claim(asking, *request)
	if err != nil {
		return none, err
	}
	tickets, contexts := w.sites.accept(request, claimed, time.Since(askedAt)), make([]context.Context, len(claimed.Jobs))
	for i, c := range claimed.Jobs {
		contexts[i] = w.held.add(ctx, c, tickets[i], askedAt)
	}
	for i, c := range claimed.Jobs { // only now, so that one that must run alone sees all the others
		go w.run(contexts[i], c, tickets[i])
	}
	return claimed, nil
}

// setClock reads the database's clock a few times, since a single answer may be slow. Heartbeats keep it right afterwards.
func (w *worker) setClock(ctx context.Context) error {
	for range 3 {
		askedAt := time.Now()
		reading, err := w.store.Frontier.Now(ctx)
		if err != nil {
			return err
		}
		w.clock.observe(askedAt, reading, time.Now())
	}
	return nil
}

func (w *worker) isDraining() bool {
	select {
	case <-w.draining:
		return true
	default:
		return false
	}
}
