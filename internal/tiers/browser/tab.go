package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/text/language"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

// errNoPage ends a render whose last document is nothing that a browser would run.
var errNoPage = errors.New("the document is no HTML page")

// tab is one run of one request.
type tab struct {
	*window

	cache    *cache
	request  *Request
	wait     fetch.Wait
	identity proto.EmulationSetUserAgentOverride

	// ctx ends with the render, and its cause is the render's error.
	ctx  context.Context //nolint:containedctx // events arrive with no context of their own
	fail context.CancelCauseFunc
	// changed wakes the render after an event.
	changed chan struct{}
	clock   clock

	// turns holds a token for each request that awaits an answer from the page's own site.
	turns chan struct{}
	// page is set by open.
	page session

	mu      sync.Mutex
	history history
	traffic traffic
	frames  []*frame
}

func newTab(ctx context.Context, w *window, assets *cache, request *Request) *tab {
	t := &tab{
		window: w, cache: assets, request: request, wait: request.wait(), identity: identity(request.Options, w.chromium.version),
		changed: make(chan struct{}, 1), turns: make(chan struct{}, maxOwnRequests),
		history: history{earlierHops: request.hops()},
		traffic: traffic{
			inFlight: map[proto.NetworkRequestID]bool{}, pictures: map[proto.NetworkRequestID]bool{},
			resources: map[proto.NetworkRequestID]*resource{},
		},
	}
	t.ctx, t.fail = context.WithCancelCause(ctx)
	return t
}

func (t *tab) render() (*fetch.Response, error) {
	defer context.AfterFunc(t.chromium.life, func() { t.fail(errCrashed) })()
	rendering, err := t.run()
	if _, isSound := errors.AsType[*DataError](err); err != nil && !isSound || t.request.Options.Headed {
		t.spoiled.Store(true)
	}
	t.fail(err) // an earlier cause stays, and explains the errors that followed it
	if cause := context.Cause(t.ctx); err != nil && !errors.Is(cause, errNoPage) {
		return nil, cause
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	response := *t.history.last
	response.Rendering = rendering
	return &response, nil
}

func (t *tab) run() (*fetch.Rendering, error) {
	if err := t.open(); err != nil {
		return nil, fmt.Errorf("%w while opening a tab: %w", errCrashed, err)
	}
	return t.visitAndRead()
}

// open does not heed t.ctx until the target exists: a call that is given up would leave it open unseen.
func (t *tab) open() error {
	ctx, cancel := context.WithTimeout(t.chromium.life, openTimeout)
	defer cancel()
	isNew := t.session == ""
	if isNew {
		if err := t.window.open(t.chromium.browser.within(ctx), t.request); err != nil {
			return err
		}
	}
	t.page = session{t.chromium.browser.Client, t.session, t.ctx}
	t.frames = []*frame{{id: t.main, session: t.page}}
	t.chromium.unsubscribe(t.window)
	t.chromium.subscribe(t.page.id, t)
	if !isNew {
		t.proxy.resume()
		return nil
	}
	defer context.AfterFunc(t.ctx, cancel)()
	return t.page.within(ctx).sendTogether(append(t.frameSetup(), t.pageSetup()...)...)
}

// workerSetup readies any target. Runtime is never enabled: it is costly, and pages can tell.
func (t *tab) workerSetup() []proto.Request {
	return []proto.Request{
		proto.NetworkEnable{MaxTotalBufferSize: new(maxBodiesKept), MaxResourceBufferSize: new(maxBodyKept), MaxPostDataSize: new(1)},
		t.identity,
		proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true},
	}
}

// frameSetup readies the page, or a frame that has a process of its own.
func (t *tab) frameSetup() []proto.Request {
	return append(t.workerSetup(),
		proto.PageEnable{},
		proto.PageAddScriptToEvaluateOnNewDocument{Source: pageScript},
		proto.NetworkSetBypassServiceWorker{Bypass: true},
		proto.FetchEnable{}, // every request is paused, but that is no part of the guard: the proxy is
	)
}

func (t *tab) pageSetup() []proto.Request {
	size := t.request.Options.Viewport
	metrics := proto.EmulationSetDeviceMetricsOverride{
		Width: size.Width, Height: size.Height, DeviceScaleFactor: 1,
		ScreenWidth: new(max(size.Width, 1920)), ScreenHeight: new(max(size.Height, 1080)),
	}
	if !t.purpose.isFullSize {
		// A window that nobody sees is drawn small, which makes scrolling cheap. The page cannot observe this.
		metrics.Viewport = &proto.PageViewport{Width: float64(size.Width), Height: float64(size.Height), Scale: 0.125}
	}
	setup := []proto.Request{metrics}
	if locale := t.request.Options.Locale; locale != "" {
		setup = append(setup, proto.EmulationSetLocaleOverride{Locale: language.Make(locale).String()})
	}
	return setup
}

// adopt readies a frame or worker that Chromium holds at its start, and lets it run.
// Errors mean that it is gone already.
func (t *tab) adopt(target session, isFrame bool) {
	if isFrame {
		_ = target.sendTogether(t.frameSetup()...)
	} else {
		target.post(t.workerSetup()...) // a service worker answers nothing until it runs
	}
	target.post(proto.RuntimeRunIfWaitingForDebugger{})
}
