package browser

import (
	"context"
	"time"
)

// kind is what pages must have in common to share a browser.
type kind struct {
	headed  bool
	profile string
	// route is the key of a profile's guard: its tabs share one context, and so one proxy.
	route string
}

func kindFor(request *Request) kind {
	k := kind{headed: request.Options.Headed, profile: request.Options.BrowserProfile}
	if k.profile != "" {
		k.route = request.Guard.Key()
	}
	return k
}

// instance is the pool's account of one browser, from before its start until it is gone.
type instance struct {
	kind kind
	// ready is closed once chromium or err is set.
	ready    chan struct{}
	chromium *chromium
	err      error
	stop     context.CancelFunc

	// Pool.mu guards the rest.
	tabs, pages int
	// memoryCheckedAt is the count of pages at which its memory was last read.
	memoryCheckedAt int
	idle            *time.Timer
}

// lease returns a running browser, which stays until release.
func (p *Pool) lease(ctx context.Context, request *Request) (*instance, error) {
	in, err := p.join(request)
	if err != nil {
		return nil, err
	}
	select {
	case <-in.ready:
		err = in.err
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		p.release(in)
		return nil, err
	}
	return in, nil
}

func (p *Pool) join(request *Request) (*instance, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.life.Err() != nil {
		return nil, errClosed
	}
	k := kindFor(request)
	in := p.current[k]
	if in == nil || in.failed() {
		in = p.start(k, request)
	}
	if in.idle != nil {
		in.idle.Stop()
	}
	in.tabs++
	in.pages++
	p.running.Add(1)
	if in.pages >= p.limits.pages {
		p.retire(in)
	}
	return in, nil
}

func (in *instance) failed() bool {
	select {
	case <-in.ready:
		return in.err != nil || in.chromium.life.Err() != nil
	default:
		return false
	}
}

// start needs p.mu.
func (p *Pool) start(k kind, request *Request) *instance {
	for _, other := range p.current {
		if other.kind == k || k.profile != "" && other.kind.profile == k.profile {
			p.retire(other) // a profile has one browser at a time, and launch waits its turn
		}
	}
	ctx, stop := context.WithCancel(p.life)
	in := &instance{kind: k, ready: make(chan struct{}), stop: stop}
	p.current[k] = in
	p.running.Go(func() {
		defer stop()
		in.chromium, in.err = launch(ctx, p.config, k, request.Guard)
		close(in.ready)
		if in.err == nil {
			in.chromium.supervise(ctx, p.limits.silence)
		}
	})
	return in
}

func (p *Pool) release(in *instance) {
	defer p.running.Done()
	p.mu.Lock()
	defer p.mu.Unlock()
	in.tabs--
	if p.current[in.kind] != in || p.usesTooMuchMemory(in) {
		p.retire(in)
	} else if in.tabs == 0 {
		in.idle = time.AfterFunc(p.idleLimit(in.kind), func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			if in.tabs == 0 {
				p.retire(in)
			}
		})
	}
}

func (p *Pool) usesTooMuchMemory(in *instance) bool {
	if in.pages-in.memoryCheckedAt < p.limits.checkMemoryEvery {
		return false
	}
	select {
	case <-in.ready:
		in.memoryCheckedAt = in.pages
		return in.err == nil && lastingMemory(in.chromium.pid) > p.limits.memory
	default:
		return false
	}
}

func (p *Pool) idleLimit(k kind) time.Duration {
	switch {
	case k.profile != "":
		return p.limits.profileIdle
	case k.headed:
		return 0
	default:
		return p.limits.idle
	}
}

// retire gives a browser no more pages, and closes it after its last. It needs p.mu.
func (p *Pool) retire(in *instance) {
	if p.current[in.kind] == in {
		delete(p.current, in.kind)
	}
	if in.tabs == 0 {
		in.stop()
	}
}
