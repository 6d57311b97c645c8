package worker

import (
	"context"
	"math"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/tiers"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// usualConcurrency is the most that tiers.DefaultMemory is meant for. Each further job adds memoryPerJob to the budget.
	usualConcurrency, memoryPerJob = 256, 2 << 20
	// smallResult is held without being counted.
	smallResult = 256 << 10
	// largeStored responses may be in hand at once.
	largeStored = 8
	// A listing may hold thousands of entries from longListing bytes on, since it may be gzipped.
	longListing, hugeListing = 32 << 10, 2 << 20
)

// LimitMemory works out a worker's memory, and holds the process's collector to it.
// GOMEMLIMIT is the budget if it is set. A container's limit only lowers it. Call it once.
func LimitMemory(s Settings) tiers.Memory {
	container, _ := memlimit.FromCgroup() // zero if there is none
	m := memoryWithin(s, debug.SetMemoryLimit(-1), int64(min(container, math.MaxInt64)))
	debug.SetMemoryLimit(m.Budget / 5 * 4) // the rest is for what the collector does not count, such as the program's code
	return m
}

// memoryWithin takes math.MaxInt64 for a goLimit that is not set, and zero for no container.
func memoryWithin(s Settings, goLimit, container int64) tiers.Memory {
	m := tiers.Memory{Budget: tiers.DefaultMemory + memoryPerJob*int64(max(0, s.Concurrency-usualConcurrency))}
	if goLimit < math.MaxInt64 {
		m = tiers.Memory{Budget: goLimit, Limit: goLimit}
	}
	if container > 0 {
		m = tiers.Memory{Budget: min(m.Budget, container), Limit: min(goLimit, container)}
	}
	return m
}

// awaitMemory lets a heavy page wait without holding up light ones: it gives up its room if it is parked,
// and its site gets no jobs ahead of need meanwhile. A worker that drains hands it back.
func (j *job) awaitMemory(ctx context.Context, parked bool, wait func(context.Context) error) error {
	if j.claim.Call != nil {
		return wait(ctx)
	}
	j.ticket.markHeavy()
	if parked {
		j.held.park(j.claim.Lease)
		j.mayClaim.raise()
	}
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-j.draining:
			cancel()
		case <-waiting.Done():
		}
	}()
	if wait(waiting) != nil {
		return &postponed{}
	}
	return nil
}

// keepResult counts a result until it is stored, so that a slow Postgres holds reading up and does not fill memory.
func (j *job) keepResult(ctx context.Context, result fetch.Result, read tiers.Reader) error {
	if err := j.rereadPrevious(ctx, result, read); err != nil {
		return err
	}
	if result.Response == nil || j.claim.Call != nil {
		return nil
	}
	size := int64(len(result.Response.Body.Bytes))
	if j.claim.Kind == jobs.KindListing {
		if size > hugeListing {
			return j.awaitListingTurn(ctx)
		}
		return nil
	}
	if result.Page != nil {
		size += int64(len(result.Page.Markdown))
	}
	if size <= smallResult {
		return nil
	}
	size = min(size, j.unstoredSize())
	err := j.unstored.Acquire(ctx, size)
	if err == nil {
		j.held.onRemoval(j.claim.Lease, func() { j.unstored.Release(size) })
	}
	return err
}

func (w *worker) unstoredSize() int64 { return w.Memory.Budget / 16 }

// permit is a job's place among the few that may do something at once. The zero value holds none.
type permit struct{ of chan struct{} }

func (p *permit) take(ctx context.Context, of chan struct{}) error {
	if p.of != nil {
		return nil
	}
	select {
	case of <- struct{}{}:
		p.of = of
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *permit) release() {
	if p.of != nil {
		<-p.of
		p.of = nil
	}
}

// awaitListingTurn lets one long listing be read and admitted at a time, which leaves memory and connections for all else.
func (j *job) awaitListingTurn(ctx context.Context) error { return j.listing.take(ctx, j.listings) }

// loadStored bounds the large responses that are read back from Postgres, since their size is known only once they are here.
func (j *job) loadStored(ctx context.Context, load func() (*fetch.Response, error)) (*fetch.Response, error) {
	if j.claim.Call != nil {
		return load()
	}
	if err := j.stored.take(ctx, j.storedBodies); err != nil {
		return nil, err
	}
	response, err := load()
	if response == nil || len(response.Body.Bytes) <= smallResult {
		j.stored.release()
	}
	return response, err
}
