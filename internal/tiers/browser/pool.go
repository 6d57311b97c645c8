// Package browser renders pages in a bounded pool of Chromium tabs. Each page gets a
// new or wiped context whose only way out is a proxy that dials through the address guard.
package browser

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	defaultTabs       = 4
	defaultCacheBytes = 64 << 20
	// maxAttempts bounds the runs of a page whose tab or browser dies under it.
	maxAttempts = 3
)

var (
	errCrashed = errors.New("the browser crashed or hung")
	errClosed  = errors.New("the browser pool is closed")
)

// Config sets up a Pool. Every zero field has a default.
type Config struct {
	// Tabs is the most pages that render at once.
	Tabs int
	// CacheBytes bounds the scripts and style sheets that are kept.
	CacheBytes int
	// Path names the browser; see Find.
	Path string
	// TempDir holds a folder for each running browser.
	TempDir string
	Log     *slog.Logger
}

// limits say when a browser is replaced or closed.
type limits struct {
	pages int
	// memory is in bytes, of the processes that outlive a page. It is read every checkMemoryEvery pages.
	memory           int64
	checkMemoryEvery int
	idle             time.Duration
	// profileIdle is short, because a profile is locked, and its cookies unsaved, until its browser closes.
	profileIdle time.Duration
	// silence is how long a browser may leave a ping unanswered.
	silence time.Duration
}

// Pool starts browsers when pages need them, and replaces or closes them by itself.
type Pool struct {
	config Config
	limits limits
	slots  chan struct{}
	cache  *cache

	life    context.Context //nolint:containedctx // ends every render and browser on Close
	end     context.CancelCauseFunc
	running sync.WaitGroup

	mu      sync.Mutex
	current map[kind]*instance
}

// New returns a pool. It starts no process.
func New(config Config) *Pool {
	config.TempDir = cmp.Or(config.TempDir, os.TempDir())
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	sweep(config.TempDir)
	life, end := context.WithCancelCause(context.Background())
	return &Pool{
		config: config,
		limits: limits{
			pages: 500, memory: 1 << 30, checkMemoryEvery: 20,
			idle: 2 * time.Minute, profileIdle: 5 * time.Second, silence: 20 * time.Second,
		},
		slots:   make(chan struct{}, cmp.Or(max(config.Tabs, 0), defaultTabs)),
		cache:   newCache(cmp.Or(config.CacheBytes, defaultCacheBytes)),
		life:    life,
		end:     end,
		current: map[kind]*instance{},
	}
}

// Close ends the renders in progress, and returns once every browser and its folder are gone.
func (p *Pool) Close() error {
	p.mu.Lock()
	p.end(errClosed)
	p.mu.Unlock()
	p.running.Wait()
	return nil
}

// Render waits for a free tab and returns the last document of the main frame, whatever
// its status. Its Rendering is set unless that document is empty or no HTML page.
// An error is a *jobs.Failure or a *DataError, unless it comes from ctx, Request.Permit or Close.
func (p *Pool) Render(ctx context.Context, request Request) (*fetch.Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(p.life, func() { cancel(errClosed) })()

	request.Guard = request.Guard.Via(request.Options.Proxy)
	if failure := request.Guard.Check(request.address()); failure != nil {
		return nil, failure.AtHop(len(request.hops()))
	}
	for attempt := 1; ; attempt++ {
		response, err := p.attempt(ctx, &request)
		switch {
		case err == nil:
			return response, nil
		case errors.Is(context.Cause(ctx), errClosed):
			return nil, errClosed
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case !errors.Is(err, errCrashed):
			return nil, err
		case attempt == maxAttempts:
			return nil, jobs.Fail(jobs.InternalError, "on each of %d tries at this page, %v", maxAttempts, err)
		}
		p.config.Log.Warn("rendering a page again", "url", request.URL, "cause", err)
	}
}

func (p *Pool) attempt(ctx context.Context, request *Request) (*fetch.Response, error) {
	select {
	case p.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	leased, err := p.lease(ctx, request)
	if err != nil {
		<-p.slots
		return nil, err
	}
	window := leased.chromium.takeWindow(request.purpose(), cap(p.slots)-len(p.slots))
	tab := newTab(ctx, window, p.cache, request)
	defer func() {
		// The caller need not wait for the window to be wiped or closed, but the next page must.
		go func() {
			window.giveBack()
			p.release(leased)
			<-p.slots
		}()
	}()
	response, err := tab.render()
	if err != nil && !leased.chromium.answers(ctx) {
		return nil, errCrashed // what looked like the page's fault was the browser's
	}
	return response, err
}
