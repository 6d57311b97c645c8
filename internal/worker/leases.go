package worker

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill/internal/extract/documents"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	callRoom = 64
	// jobsPerTab may wait in the worker for its browser. The rest wait in Postgres.
	jobsPerTab = 4
	// maxClaim bounds the sites that one claim locks for each class.
	maxClaim = 256
	// suspectMemory is how long after the last suspect a worker starts again with one at a time.
	suspectMemory = time.Minute
	isolationPoll = 20 * time.Millisecond
)

// classParked is for the plain jobs that wait for memory, or have waited. It has no limit, and no job is claimed for it.
const classParked frontier.Class = "parked"

// classResolving is for the plain jobs that wait for a slow name server.
const classResolving frontier.Class = "resolving"

// resolvingPerSlot is how many of those a worker may have for each plain job that it has room for.
const resolvingPerSlot = 4

// leasedJob is a claimed job, from its claim until its outcome is stored.
type leasedJob struct {
	call uuid.UUID
	// class is that of the room that it takes up.
	class  frontier.Class
	ticket *ticket
	cancel context.CancelFunc
	// renewedAt is no later than the start of its lease.
	renewedAt time.Time
	// awaitsIsolation says that it must run alone, and has not begun.
	awaitsIsolation bool
	// release, if set, frees the memory of its result.
	release func()
}

// leasedJobs are a worker's jobs, and the room that they take up.
type leasedJobs struct {
	mu           sync.Mutex
	byJob        map[frontier.Lease]*leasedJob
	limit, taken map[frontier.Class]int
	open         sync.WaitGroup
	// isolating counts the jobs that must run alone. While there is one, the worker takes only calls.
	isolating     int
	lastSuspectAt time.Time
}

func newLeasedJobs(s Settings) *leasedJobs {
	return &leasedJobs{byJob: map[frontier.Lease]*leasedJob{}, taken: map[frontier.Class]int{}, limit: map[frontier.Class]int{
		frontier.ClassCall: callRoom, frontier.ClassSuspect: 1, frontier.ClassBrowser: jobsPerTab * s.BrowserTabs, frontier.ClassPlain: s.Concurrency,
		frontier.ClassScan: documents.BatchScans, // a scan takes minutes, so none waits here while another worker is idle
	}}
}

// room returns how many more jobs of each class the worker can take.
func (h *leasedJobs) room() map[frontier.Class]int {
	h.mu.Lock()
	defer h.mu.Unlock()
	if time.Since(h.lastSuspectAt) > suspectMemory {
		h.limit[frontier.ClassSuspect] = 1
	}
	room := map[frontier.Class]int{}
	for class, limit := range h.limit {
		if free := limit - h.taken[class]; free > 0 && (h.isolating == 0 || class == frontier.ClassCall) {
			room[class] = min(free, maxClaim)
		}
	}
	return room
}

// add returns the job's context, which ends if its lease is lost or its call cancelled.
func (h *leasedJobs) add(ctx context.Context, c *frontier.Claim, t *ticket, askedAt time.Time) context.Context {
	ctx, cancel := context.WithCancel(context.WithValue(ctx, leaseKey{}, c.Lease))
	job := &leasedJob{class: c.Class, ticket: t, cancel: cancel, renewedAt: askedAt, awaitsIsolation: c.NeedsIsolation()}
	if c.Call != nil {
		job.call = c.Call.ID
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.byJob[c.Lease] = job
	if h.taken[c.Class]++; c.NeedsIsolation() {
		h.isolating++
	}
	h.open.Add(1)
	return ctx
}

// remove forgets a job whose outcome is stored. Each suspect that has come to its end makes room for one more beside the others:
// the many bystanders of a crash are soon through, and whoever caused it has few beside it the next time.
func (h *leasedJobs) remove(c *frontier.Claim, ended bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	job := h.byJob[c.Lease]
	job.cancel()
	if job.ticket.stored(); job.release != nil {
		job.release()
	}
	delete(h.byJob, c.Lease)
	if h.taken[job.class]--; c.NeedsIsolation() {
		h.isolating--
	}
	if c.Class == frontier.ClassSuspect && ended {
		h.limit[c.Class], h.lastSuspectAt = min(h.limit[c.Class]+1, h.limit[frontier.ClassPlain]), time.Now()
	}
	h.open.Done()
}

// tryIsolate lets a job begin if no other batch job is running, and reports whether it did.
func (h *leasedJobs) tryIsolate(lease frontier.Lease) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, job := range h.byJob {
		if job.class != frontier.ClassCall && !job.awaitsIsolation {
			return false
		}
	}
	h.byJob[lease].awaitsIsolation = false
	return true
}

func (h *leasedJobs) wait() { h.open.Wait() }

func (h *leasedJobs) count() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.byJob)
}

// moveTo trades plain room for that of another class, and reports whether the job may go on.
func (h *leasedJobs) moveTo(class frontier.Class, lease frontier.Lease) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	job := h.byJob[lease]
	if job.class != frontier.ClassPlain && job.class != classParked && job.class != classResolving {
		return true
	}
	if h.taken[class] >= h.limit[class] {
		return false
	}
	h.reclass(job, class)
	return true
}

// park frees the room of a plain job.
func (h *leasedJobs) park(lease frontier.Lease) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if job := h.byJob[lease]; job.class == frontier.ClassPlain {
		h.reclass(job, classParked)
	}
}

// yieldRoom frees the room of a plain job until retakeRoom. The job may have ended, since a dial outlives its request.
func (h *leasedJobs) yieldRoom(lease frontier.Lease) {
	h.mu.Lock()
	defer h.mu.Unlock()
	full := h.taken[classResolving] >= resolvingPerSlot*h.limit[frontier.ClassPlain]
	if job := h.byJob[lease]; job != nil && job.class == frontier.ClassPlain && !full {
		h.reclass(job, classResolving)
	}
}

// retakeRoom does not wait, as the job's time is running. If that overfills the worker, it claims nothing until it has room again.
func (h *leasedJobs) retakeRoom(lease frontier.Lease) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if job := h.byJob[lease]; job != nil && job.class == classResolving {
		h.reclass(job, frontier.ClassPlain)
	}
}

func (h *leasedJobs) reclass(job *leasedJob, class frontier.Class) {
	h.taken[job.class]--
	h.taken[class]++
	job.class = class
}

func (h *leasedJobs) onRemoval(lease frontier.Lease, release func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.byJob[lease].release = release
}

func (h *leasedJobs) cancelCall(id uuid.UUID) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, job := range h.byJob {
		if job.call == id && id != uuid.Nil {
			job.cancel()
		}
	}
}

// age is the time since a lease was last known to be good.
func (h *leasedJobs) age(lease frontier.Lease) time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Since(h.byJob[lease].renewedAt)
}

func (h *leasedJobs) olderThan(age time.Duration) (leases []frontier.Lease) {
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
func (h *leasedJobs) renewed(leases []frontier.Lease, kept []jobs.ID, askedAt time.Time) {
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
