package mcptools

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// parkedLife is how long a job is kept after its call has timed out, for a repeat of that call to collect.
const parkedLife = 15 * time.Minute

var errCallWait = errors.New("no answer came within --call-wait")

// jobRequest is the job that a call asks for. Calls with equal requests repeat each other.
type jobRequest struct {
	Input   string
	Options jobs.Options
	Call    fetch.Call
}

// pendingJob is a job that is awaited on behalf of one call, and then of those that repeat it.
type pendingJob struct {
	key    string
	cancel context.CancelFunc
	ended  chan struct{}
	result operator.CallResult
	err    error
	// expiry runs while the job is parked.
	expiry *time.Timer
}

// fetch submits a job, or takes over the one that the same call has left, and awaits it. The error of a failed job is its Failure.
func (s *Server) fetch(ctx context.Context, request jobRequest) (none operator.CallResult, err error) {
	key := encode(request)
	job := s.parked.take(key)
	if job == nil || s.wasErased(ctx, job) {
		if failure := s.hour.spend(1); failure != nil {
			return none, failure
		}
		job = s.launch(key, request)
	}
	select {
	case <-job.ended:
	case <-ctx.Done():
		if !errors.Is(context.Cause(ctx), errCallWait) {
			job.cancel()
			return none, jobs.Fail(codeCancelled, "the call was cancelled")
		}
		s.parked.put(job)
		return none, jobs.Fail(codeStillRunning, "no answer after %s, but the job goes on: repeat this call to collect it", s.callWait)
	}
	switch {
	case job.err != nil:
		return none, job.err
	case job.result.Failure != nil:
		return job.result, job.result.Failure
	case job.result.State == jobs.Cancelled:
		return none, jobs.Fail(codeCancelled, "the job was cancelled on the server")
	default:
		return job.result, nil
	}
}

// wasErased reports whether a parked job has an answer whose page has been deleted since.
func (s *Server) wasErased(ctx context.Context, job *pendingJob) bool {
	select {
	case <-job.ended:
	default:
		return false
	}
	_, err := withClient(ctx, s, func(ctx context.Context, c *operator.Client) (*fetch.Response, error) {
		return c.Store.Corpus.Response(ctx, job.result.Visit)
	})
	return job.result.Visit != 0 && errors.Is(err, fetchmill.ErrNotFound)
}

func (s *Server) launch(key string, request jobRequest) *pendingJob {
	ctx, cancel := context.WithCancel(s.life)
	job := &pendingJob{key: key, cancel: cancel, ended: make(chan struct{})}
	go func() {
		defer cancel()
		defer close(job.ended)
		job.result, job.err = withClient(ctx, s, func(ctx context.Context, c *operator.Client) (operator.CallResult, error) {
			return c.Call(ctx, request.Input, request.Options, request.Call)
		})
	}()
	return job
}

// parkedJobs holds the jobs that no call is waiting for.
type parkedJobs struct {
	mu      sync.Mutex
	pending []*pendingJob
}

func (p *parkedJobs) put(job *pendingJob) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pending = append(p.pending, job)
	job.expiry = time.AfterFunc(parkedLife, func() {
		if p.remove(func(other *pendingJob) bool { return other == job }) != nil {
			job.cancel()
		}
	})
}

// take returns the oldest job with this key, or nil.
func (p *parkedJobs) take(key string) *pendingJob {
	return p.remove(func(job *pendingJob) bool { return job.key == key })
}

func (p *parkedJobs) remove(wanted func(*pendingJob) bool) *pendingJob {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.pending, wanted)
	if i < 0 {
		return nil
	}
	job := p.pending[i]
	p.pending = slices.Delete(p.pending, i, i+1)
	job.expiry.Stop()
	return job
}
