package worker

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
)

const (
	// claimEarly is how long before the next slot a claim is made.
	claimEarly = frontier.Lookahead * 3 / 4
	// A job that is due and was not to be had is on a site that someone has locked.
	firstRetry, lastRetry = 2 * time.Millisecond, 100 * time.Millisecond
)

// claimJobs keeps the free slots filled until the worker drains. It asks only when there is a reason to.
func (w *worker) claimJobs(ctx context.Context) {
	due := time.NewTimer(0)
	defer due.Stop()
	retry := firstRetry
	for pause := new(backoff); ; {
		select {
		case <-w.draining:
			return
		case <-w.mayClaim:
		case <-due.C:
		}
		rooms := w.held.rooms()
		if len(rooms) == 0 || w.isDraining() {
			continue
		}
		claimed, err := w.claim(ctx, rooms)
		pause.after(ctx, w.Log, "cannot claim jobs", err)
		if retry = min(2*retry, lastRetry); len(claimed.Jobs) > 0 {
			retry = firstRetry
		}
		switch {
		case err != nil:
			due.Reset(0)
		case claimed.NextDue == nil:
			due.Stop()
		case w.clock.until(*claimed.NextDue) > claimEarly:
			retry = firstRetry
			due.Reset(w.clock.until(*claimed.NextDue) - claimEarly)
		default:
			due.Reset(retry)
		}
	}
}

func (w *worker) claim(ctx context.Context, rooms []frontier.Room) (frontier.Claimed, error) {
	asking, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	askedAt := time.Now()
	claimed, err := w.store.Frontier.Claim(asking, rooms, w.Lease)
	if err != nil {
		return claimed, err
	}
	w.clock.observe(askedAt, claimed.Now)
	for _, c := range claimed.Jobs {
		go w.run(w.held.add(ctx, c, askedAt), c)
	}
	return claimed, nil
}

func (w *worker) isDraining() bool {
	select {
	case <-w.draining:
		return true
	default:
		return false
	}
}
