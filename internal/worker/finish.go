package worker

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/finish"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	groupJobs  = 128
	groupBytes = 8 << 20
	// A group waits lingerPerJob for each job that could still join it, and at most maxLinger.
	lingerPerJob = time.Millisecond
	maxLinger    = 100 * time.Millisecond
	// finishTimeout is far more than a group takes. It ends a write to a server that has gone silent.
	finishTimeout = 2 * time.Minute
)

// finisher writes outcomes in groups, since one transaction for many costs a tenth of one for each.
type finisher struct {
	*worker
	outcomes chan *finish.Prepared
	pause    backoff
	// failingSince is zero unless the latest write has failed.
	failingSince time.Time
}

func newFinisher(w *worker) *finisher {
	return &finisher{worker: w, outcomes: make(chan *finish.Prepared, groupJobs)}
}

// run returns once outcomes is closed. After the end of ctx it drops them, and their leases run out.
func (f *finisher) run(ctx context.Context) {
	for first := range f.outcomes {
		for group := f.gather(first); len(group) > 0; {
			var now []*finish.Prepared
			now, group = distinctURLs(group)
			f.write(ctx, now)
			f.announce(now)
		}
	}
}

// gather waits for company while most of the worker's jobs are still under way, and nobody waits for these.
func (f *finisher) gather(first *finish.Prepared) []*finish.Prepared {
	group, size, urgent := []*finish.Prepared{first}, first.Size(), first.Urgent()
	linger := time.NewTimer(min(lingerPerJob*time.Duration(f.held.count()), maxLinger))
	defer linger.Stop()
	for len(group) < groupJobs && size < groupBytes {
		if len(f.outcomes) == 0 && (urgent || 2*len(group) >= f.held.count()) {
			break
		}
		select {
		case next := <-f.outcomes:
			group, size, urgent = append(group, next), size+next.Size(), urgent || next.Urgent()
		case <-linger.C:
			return group
		}
	}
	return group
}

func distinctURLs(group []*finish.Prepared) (now, later []*finish.Prepared) {
	seen := make(map[jobs.URL]bool, len(group))
	for _, outcome := range group {
		if u := outcome.Claim().URL; seen[u] {
			later = append(later, outcome)
		} else {
			now, seen[u] = append(now, outcome), true
		}
	}
	return now, later
}

// write outlasts an outage. If the database refuses the group, it finds the row to blame.
func (f *finisher) write(ctx context.Context, group []*finish.Prepared) {
	refusal := f.persist(ctx, group)
	switch {
	case refusal == nil:
	case len(group) > 1:
		f.write(ctx, group[:len(group)/2])
		f.write(ctx, group[len(group)/2:])
	default:
		f.Log.Error("Postgres refuses a result", "url", group[0].Claim().URL, "error", refusal)
		f.logFault(ctx, "record that", f.persist(ctx, []*finish.Prepared{group[0].Unstorable(refusal)}))
	}
}

// persist gives up only when the worker drains and no write has worked for a lease: the cause may be the worker's own,
// such as its credentials, and then only its end can mend it. The jobs run again once their leases have run out.
func (f *finisher) persist(ctx context.Context, group []*finish.Prepared) (refusal error) {
	for ctx.Err() == nil {
		writing, cancel := context.WithTimeout(ctx, finishTimeout)
		began := time.Now()
		err := f.store.Finisher.Finish(writing, group)
		if cancel(); err == nil {
			f.sites.timeFinish(time.Since(began))
			f.failingSince = time.Time{}
		} else if f.failingSince.IsZero() {
			f.failingSince = began
		}
		if postgres.IsDataError(err) {
			return err
		}
		if err != nil && f.isDraining() && time.Since(f.failingSince) > f.Lease {
			f.Log.Warn("leaving results unstored; their jobs will run again", "jobs", len(group), "error", err)
			break
		}
		if f.pause.after(ctx, f.Log, "cannot store results", err); err == nil {
			break
		}
	}
	return nil
}

func (f *finisher) announce(group []*finish.Prepared) {
	newWork := f.isDraining()
	for _, outcome := range group {
		c := outcome.Claim()
		if c.Call != nil {
			f.queue.EndCall(c.Call.ID)
		}
		if c.Refresh {
			f.maySettle.raise()
		}
		newWork = newWork || outcome.Found()
		f.held.remove(c, outcome.Ends())
	}
	if f.mayClaim.raise(); newWork {
		f.queue.WakeWorkers()
	}
	f.mayPublish.raise()
	f.mayIndex.raise()
}
