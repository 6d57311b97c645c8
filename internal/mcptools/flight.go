package mcptools

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/client"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/calls"
)

// parkedLife is how long a job is kept for a call that repeats the one that it has outlasted.
const parkedLife = 15 * time.Minute

var errOutlasted = errors.New("no answer came within --call-wait")

// order is the job that a call asks for. Calls with equal orders repeat each other.
type order struct {
	Input   string
	Options jobs.Options
	Call    jobs.Call
}

// flight is a job that is awaited on behalf of one call, and then of those that repeat it.
type flight struct {
	key    string
	cancel context.CancelFunc
	landed chan struct{}
	result calls.Result
	err    error
	// expiry runs while the flight is parked.
	expiry *time.Timer
}

// fetch submits a job, or takes over the one that the same call has left, and awaits it. The error of a failed job is its Failure.
func (s *Server) fetch(ctx context.Context, o order) (none calls.Result, err error) {
	o.Options.Retries = 0
	key := encode(o)
	f := s.parked.take(key)
	if f == nil {
		if failure := s.hour.spend(1); failure != nil {
			return none, failure
		}
		f = s.launch(key, o)
	}
	select {
	case <-f.landed:
	case <-ctx.Done():
		if !errors.Is(context.Cause(ctx), errOutlasted) {
			f.cancel()
			return none, jobs.Fail(codeCancelled, "the call was cancelled")
		}
		s.parked.put(f)
		return none, jobs.Fail(codeStillRunning, "no answer after %s, but the job goes on: repeat this call to collect it", s.patience)
	}
	switch {
	case f.err != nil:
		return none, f.err
	case f.result.Failure != nil:
		return f.result, f.result.Failure
	case f.result.State == jobs.Cancelled:
		return none, jobs.Fail(codeCancelled, "the job was cancelled on the server")
	default:
		return f.result, nil
	}
}

func (s *Server) launch(key string, o order) *flight {
	ctx, cancel := context.WithCancel(s.life)
	f := &flight{key: key, cancel: cancel, landed: make(chan struct{})}
	go func() {
		defer cancel()
		defer close(f.landed)
		f.result, f.err = withClient(ctx, s, func(ctx context.Context, c *client.Client) (calls.Result, error) {
			return c.Call(ctx, o.Input, o.Options, o.Call)
		})
	}()
	return f
}

// parking holds the flights that no call is waiting for.
type parking struct {
	mu      sync.Mutex
	flights []*flight
}

func (p *parking) put(f *flight) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.flights = append(p.flights, f)
	f.expiry = time.AfterFunc(parkedLife, func() {
		if p.remove(func(other *flight) bool { return other == f }) != nil {
			f.cancel()
		}
	})
}

// take returns the oldest flight with this key, or nil.
func (p *parking) take(key string) *flight {
	return p.remove(func(f *flight) bool { return f.key == key })
}

func (p *parking) remove(wanted func(*flight) bool) *flight {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.flights, wanted)
	if i < 0 {
		return nil
	}
	f := p.flights[i]
	p.flights = slices.Delete(p.flights, i, i+1)
	f.expiry.Stop()
	return f
}
