package worker

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill/internal/extract/documents"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
)

const (
	callSlots = 64
	// browserLine is how many jobs may wait for each tab. The rest wait in Postgres.
	browserLine = 4
	// maxClaim bounds the sites that one claim locks.
	maxClaim = 256
)

// holding is a claimed job, from its claim until its outcome is written.
type holding struct {
	call uuid.UUID
	// class is that of the slot that it takes up.
	class  frontier.Class
	cancel context.CancelFunc
	// renewedAt is no later than the start of its lease.
	renewedAt time.Time
}

// holdings are a worker's jobs, and the slots that they take up.
type holdings struct {
	mu    sync.Mutex
	byJob map[frontier.Lease]*holding
	free  map[frontier.Class]int
	open  sync.WaitGroup
}

func newHoldings(s Settings) *holdings {
	return &holdings{byJob: map[frontier.Lease]*holding{}, free: map[frontier.Class]int{
		frontier.ClassCall: callSlots, frontier.ClassSuspect: 1, frontier.ClassBrowser: browserLine * s.BrowserTabs, frontier.ClassPlain: s.Concurrency,
		frontier.ClassScan: documents.BatchScans, // a scan takes minutes, so none waits here while another worker is idle
	}}
}

func (h *holdings) rooms() (rooms []frontier.Room) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, class := range []frontier.Class{frontier.ClassCall, frontier.ClassSuspect, frontier.ClassBrowser, frontier.ClassScan, frontier.ClassPlain} {
		if free := h.free[class]; free > 0 {
			rooms = append(rooms, frontier.Room{Class: class, Slots: min(free, maxClaim)})
		}
	}
	return rooms
}

// add returns the job's context, which ends if its lease is lost or its call cancelled.
func (h *holdings) add(ctx context.Context, c *frontier.Claim, askedAt time.Time) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	job := &holding{class: c.Class, cancel: cancel, renewedAt: askedAt}
	if c.Call != nil {
		job.call = c.Call.ID
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.byJob[c.Lease] = job
	h.free[c.Class]--
	h.open.Add(1)
	return ctx
}

func (h *holdings) remove(lease frontier.Lease) {
	h.mu.Lock()
	defer h.mu.Unlock()
	job := h.byJob[lease]
	job.cancel()
	delete(h.byJob, lease)
	h.free[job.class]++
	h.open.Done()
}

func (h *holdings) wait() { h.open.Wait() }

func (h *holdings) count() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.byJob)
}

// moveTo trades a plain slot for one of another class, and reports whether the job may go on.
func (h *holdings) moveTo(class frontier.Class, lease frontier.Lease) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	job := h.byJob[lease]
	if job.class != frontier.ClassPlain {
		return true
	}
	if h.free[class] <= 0 {
		return false
	}
	job.class = class
	h.free[class]--
	h.free[frontier.ClassPlain]++
	return true
}

func (h *holdings) cancelCall(id uuid.UUID) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, job := range h.byJob {
		if job.call == id && id != uuid.Nil {
			job.cancel()
		}
	}
}

// age is the time since a lease was last known to be good.
func (h *holdings) age(lease frontier.Lease) time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Since(h.byJob[lease].renewedAt)
}

func (h *holdings) olderThan(age time.Duration) (leases []frontier.Lease) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for lease, job := range h.byJob {
		if time.Since(job.renewedAt) >= age {
			leases = append(leases, lease)
		}
	}
	return leases
}

// renewed notes which of the leases held at askedAt, and stops the jobs of the others.
func (h *holdings) renewed(leases []frontier.Lease, kept []jobs.ID, askedAt time.Time) {
	slices.Sort(kept)
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, lease := range leases {
		job := h.byJob[lease]
		if _, isKept := slices.BinarySearch(kept, lease.Job); job != nil && isKept {
			job.renewedAt = askedAt
		} else if job != nil {
			job.cancel()
		}
	}
}
