package browser

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

// pingsPerSilence is how many beats make up limits.silence.
const pingsPerSilence = 10

const sharedWorker = "shared_worker"

// chromium is one running browser.
type chromium struct {
	log     *slog.Logger
	pid     int
	version string
	browser session
	// stderr may be read once the process has ended.
	stderr head
	// profileProxy is set if the tabs share a profile in place of having contexts of their own.
	profileProxy *proxy

	life     context.Context //nolint:containedctx // ends every call when the browser dies
	died     context.CancelFunc
	cleanups []func()

	mu   sync.Mutex
	tabs map[proto.TargetSessionID]*tab
	// idle are the wiped windows, the least recently used first.
	idle []*window
}

// supervise returns once the browser is gone: because it crashed or hung, or because ctx ended.
func (c *chromium) supervise(ctx context.Context, silence time.Duration) {
	defer c.destroy()
	beat := time.NewTicker(silence / pingsPerSilence)
	defer beat.Stop()
	pong := make(chan bool, 1)
	// Beats are counted, not seconds, so a pause of this process or the machine is no hang.
	for unanswered := 0; unanswered <= pingsPerSilence; {
		select {
		case <-ctx.Done():
			c.saveProfile()
			return
		case <-c.life.Done():
			c.log.Warn("the browser crashed", "pid", c.pid)
			return
		case <-pong:
			unanswered = 0
		case <-beat.C:
			if unanswered++; unanswered == 1 {
				go func() { pong <- c.answers(c.life) }()
			}
		}
	}
	c.log.Warn("the browser hung", "pid", c.pid)
}

// answers waits until the browser answers, or is found dead.
func (c *chromium) answers(ctx context.Context) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	return c.browser.within(ctx).send(proto.BrowserGetVersion{}) == nil
}

func (c *chromium) onDestroy(cleanup func()) { c.cleanups = append(c.cleanups, cleanup) }

func (c *chromium) destroy() {
	c.died()
	c.closeIdle(0)
	for _, cleanup := range slices.Backward(c.cleanups) {
		cleanup()
	}
}

// route hands each event to the tab whose session sent it, until the pipe closes.
func (c *chromium) route() {
	defer c.died()
	for event := range c.browser.Event() {
		if t := c.tabFor(event); t != nil {
			t.handle(event)
		}
	}
}

// tabFor gives a shared worker to a tab of its context. In a profile that is any tab.
func (c *chromium) tabFor(raw *cdp.Event) *tab {
	c.mu.Lock()
	defer c.mu.Unlock()
	if raw.SessionID != "" {
		return c.tabs[proto.TargetSessionID(raw.SessionID)]
	}
	var e event
	if json.Unmarshal(raw.Params, &e) != nil || e.TargetInfo.Type != sharedWorker {
		return nil
	}
	for _, t := range c.tabs {
		if t.context == e.TargetInfo.Context || t.context == "" && t.ctx.Err() == nil {
			return t
		}
	}
	return nil
}

func (c *chromium) subscribe(id proto.TargetSessionID, t *tab) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if t.ctx.Err() == nil { // or it may have unsubscribed already
		c.tabs[id] = t
	}
}

func (c *chromium) unsubscribe(w *window) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.tabs, func(_ proto.TargetSessionID, t *tab) bool { return t.window == w })
}
