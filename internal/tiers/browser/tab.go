package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/text/language"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// openTimeout is generous: a browser that hangs outright is caught sooner, by its pings.
const openTimeout = 90 * time.Second

// errNoPage ends a render whose last document is nothing that a browser would run.
var errNoPage = errors.New("the document is no HTML page")

// tab is one run of one request.
type tab struct {
	chromium *chromium
	request  *Request
	wait     jobs.Wait
	identity proto.EmulationSetUserAgentOverride

	// ctx ends with the render, and its cause is the render's error.
	ctx  context.Context //nolint:containedctx // events arrive with no context of their own
	fail context.CancelCauseFunc
	// changed wakes the render after an event.
	changed chan struct{}
	clock   clock

	// These are set by open.
	proxy   *proxy
	context proto.BrowserBrowserContextID
	page    session
	// main is the id of the main frame, and of its target.
	main proto.PageFrameID

	mu      sync.Mutex
	history history
	traffic traffic
	frames  []*frame
}

func newTab(ctx context.Context, c *chromium, request *Request) *tab {
	t := &tab{
		chromium: c, request: request, wait: request.wait(), identity: identity(request.Options, c.version),
		changed: make(chan struct{}, 1),
		history: history{earlierHops: request.hops()},
		traffic: traffic{inFlight: map[proto.NetworkRequestID]bool{}},
	}
	t.ctx, t.fail = context.WithCancelCause(ctx)
	return t
}

func (t *tab) render() (*jobs.Response, error) {
	defer context.AfterFunc(t.chromium.life, func() { t.fail(errCrashed) })()
	rendering, err := t.run()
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

func (t *tab) run() (*jobs.Rendering, error) {
	if err := t.open(); err != nil {
		return nil, fmt.Errorf("%w while opening a tab: %w", errCrashed, err)
	}
	return t.visitAndRead()
}

// open does not heed t.ctx until the target exists: a call that is given up would leave it open unseen.
func (t *tab) open() error {
	ctx, cancel := context.WithTimeout(t.chromium.life, openTimeout)
	defer cancel()
	browser := t.chromium.browser.within(ctx)
	if err := t.openContext(browser); err != nil {
		return err
	}
	size := t.request.Options.Viewport
	target, err := proto.TargetCreateTarget{
		URL: "about:blank", BrowserContextID: t.context, NewWindow: true, Width: &size.Width, Height: &size.Height,
	}.Call(browser)
	if err != nil {
		return err
	}
	t.main = proto.PageFrameID(target.TargetID)
	attached, err := proto.TargetAttachToTarget{TargetID: target.TargetID, Flatten: true}.Call(browser)
	if err != nil {
		return err
	}
	t.page = session{browser.Client, attached.SessionID, t.ctx}
	t.frames = []*frame{{id: t.main, session: t.page}}
	t.chromium.subscribe(t.page.id, t)

	defer context.AfterFunc(t.ctx, cancel)()
	return t.page.within(ctx).sendTogether(append(t.frameSetup(), t.pageSetup()...)...)
}

func (t *tab) openContext(browser session) (err error) {
	if t.proxy = t.chromium.profileProxy; t.proxy != nil {
		return nil
	}
	if t.proxy, err = newProxy(t.request.Guard); err != nil {
		return err
	}
	created, err := proto.TargetCreateBrowserContext{ProxyServer: t.proxy.rules, ProxyBypassList: noBypass}.Call(browser)
	if err != nil {
		return err
	}
	t.context = created.BrowserContextID
	return browser.send(proto.BrowserSetDownloadBehavior{Behavior: proto.BrowserSetDownloadBehaviorBehaviorDeny, BrowserContextID: t.context})
}

// workerSetup readies any target. Runtime is never enabled: it is costly, and pages can tell.
func (t *tab) workerSetup() []proto.Request {
	return []proto.Request{
		proto.NetworkEnable{MaxTotalBufferSize: new(0), MaxResourceBufferSize: new(0), MaxPostDataSize: new(1)},
		t.identity,
		proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true},
	}
}

// frameSetup readies the page, or a frame that has a process of its own.
func (t *tab) frameSetup() []proto.Request {
	return append(t.workerSetup(),
		proto.PageEnable{},
		proto.PageAddScriptToEvaluateOnNewDocument{Source: timersScript},
		proto.NetworkSetBypassServiceWorker{Bypass: true},
		proto.FetchEnable{Patterns: t.patterns()},
	)
}

func (t *tab) pageSetup() []proto.Request {
	size := t.request.Options.Viewport
	metrics := proto.EmulationSetDeviceMetricsOverride{
		Width: size.Width, Height: size.Height, DeviceScaleFactor: 1,
		ScreenWidth: new(max(size.Width, 1920)), ScreenHeight: new(max(size.Height, 1080)),
	}
	if !t.request.Options.Headed {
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

// close ends the tab's processes and connections, whatever the page is doing.
func (t *tab) close() {
	t.chromium.unsubscribe(t)
	if t.proxy != nil && t.proxy != t.chromium.profileProxy {
		t.proxy.close()
	}
	ctx, cancel := context.WithTimeout(t.chromium.life, openTimeout)
	defer cancel()
	var err error
	if browser := t.chromium.browser.within(ctx); t.context != "" {
		err = browser.send(proto.TargetDisposeBrowserContext{BrowserContextID: t.context})
	} else if t.main != "" {
		err = browser.send(proto.TargetCloseTarget{TargetID: proto.TargetTargetID(t.main)})
	}
	if errors.Is(err, context.DeadlineExceeded) {
		t.chromium.died() // a tab that will not close would leak
	}
}
