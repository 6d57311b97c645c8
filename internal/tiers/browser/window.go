package browser

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// openTimeout is generous: a browser that hangs outright is caught sooner, by its pings.
	openTimeout = 90 * time.Second
	// wipeTimeout is how long a page may take to leave.
	wipeTimeout = 5 * time.Second
	// windowPages is how many pages one window shows, since its process grows.
	windowPages = 50
	blankPage   = "about:blank"
)

// window is a browser context with one target, which shows one page after another and is wiped in between.
// Most of a new context's cost is its process, and compiling the site's scripts again.
type window struct {
	chromium *chromium
	purpose  purpose

	// These are set by open.
	proxy   *proxy
	context proto.BrowserBrowserContextID
	session proto.TargetSessionID
	// main is the id of the main frame, and of its target.
	main proto.PageFrameID

	pages int
	// spoiled says that the window may hold something that wipe does not remove.
	spoiled atomic.Bool
}

// purpose is what pages must have in common to follow each other in a window.
type purpose struct {
	visitor  visitor
	origin   string
	viewport jobs.Viewport
	// isFullSize says that the window is seen, by a person, a screenshot or a step's mouse.
	isFullSize bool
}

// takeWindow returns a wiped window for the purpose, or one that is yet to be opened.
// So that the browser has no more windows than the pool has tabs, it leaves at most spare others idle.
func (c *chromium) takeWindow(p purpose, spare int) *window {
	taken := &window{chromium: c, purpose: p}
	c.mu.Lock()
	for i, w := range slices.Backward(c.idle) {
		if w.purpose == p && !w.spoiled.Load() {
			taken, c.idle = w, slices.Delete(c.idle, i, i+1)
			break
		}
	}
	c.mu.Unlock()
	c.closeIdle(spare)
	return taken
}

// closeIdle closes all idle windows but the latest few.
func (c *chromium) closeIdle(spare int) {
	c.mu.Lock()
	surplus := slices.Clone(c.idle[:max(0, len(c.idle)-spare)])
	c.idle = slices.Delete(c.idle, 0, len(surplus))
	c.mu.Unlock()
	for _, w := range surplus {
		w.close()
	}
}

// open makes the context and its blank target.
func (w *window) open(browser session, request *Request) error {
	if err := w.openContext(browser, request); err != nil {
		return err
	}
	size := w.purpose.viewport
	target, err := proto.TargetCreateTarget{
		URL: blankPage, BrowserContextID: w.context, NewWindow: true, Width: &size.Width, Height: &size.Height,
	}.Call(browser)
	if err != nil {
		return err
	}
	w.main = proto.PageFrameID(target.TargetID)
	attached, err := proto.TargetAttachToTarget{TargetID: target.TargetID, Flatten: true}.Call(browser)
	if err != nil {
		return err
	}
	w.session = attached.SessionID
	return nil
}

func (w *window) openContext(browser session, request *Request) (err error) {
	if w.proxy = w.chromium.profileProxy; w.proxy != nil {
		return nil
	}
	if w.proxy, err = newProxy(request.Guard); err != nil {
		return err
	}
	created, err := proto.TargetCreateBrowserContext{ProxyServer: w.proxy.rules, ProxyBypassList: noBypass}.Call(browser)
	if err != nil {
		return err
	}
	w.context = created.BrowserContextID
	return browser.send(proto.BrowserSetDownloadBehavior{Behavior: proto.BrowserSetDownloadBehaviorBehaviorDeny, BrowserContextID: w.context})
}

// giveBack keeps the window for another page if it is sure to be clean, and closes it otherwise.
func (w *window) giveBack() {
	w.pages++
	isOwn := w.context != ""
	if !isOwn || w.pages >= windowPages || w.spoiled.Load() || w.wipe() != nil || w.spoiled.Load() {
		w.close()
		return
	}
	c := w.chromium
	c.mu.Lock()
	c.idle = append(c.idle, w)
	c.mu.Unlock()
	if c.life.Err() != nil { // it died meanwhile, and nothing else would close the proxy
		c.closeIdle(0)
	}
}

// wipe removes all that a page of the window's origin can leave behind. The page goes first, as it may write while it leaves.
func (w *window) wipe() error {
	ctx, cancel := context.WithTimeout(w.chromium.life, wipeTimeout)
	defer cancel()
	page := session{w.chromium.browser.Client, w.session, ctx}
	w.proxy.suspend() // or a late answer could set a cookie
	if err := page.send(proto.PageNavigate{URL: blankPage}); err != nil {
		return err
	}
	address, err := run(page, proto.RuntimeEvaluate{Expression: "name = '', location.href", ReturnByValue: true})
	if err != nil {
		return err
	}
	if string(address.Value) != `"`+blankPage+`"` {
		return errors.New("the page did not leave")
	}
	return page.sendTogether(
		proto.StorageClearDataForOrigin{Origin: w.purpose.origin, StorageTypes: "all"},
		proto.NetworkClearBrowserCookies{},
		proto.NetworkClearBrowserCache{},
		proto.PageResetNavigationHistory{},
	)
}

// close ends the window's processes and connections, whatever its page is doing.
func (w *window) close() {
	w.chromium.unsubscribe(w)
	if w.proxy != nil && w.proxy != w.chromium.profileProxy {
		w.proxy.close()
	}
	ctx, cancel := context.WithTimeout(w.chromium.life, openTimeout)
	defer cancel()
	var err error
	if browser := w.chromium.browser.within(ctx); w.context != "" {
		err = browser.send(proto.TargetDisposeBrowserContext{BrowserContextID: w.context})
	} else if w.main != "" {
		err = browser.send(proto.TargetCloseTarget{TargetID: proto.TargetTargetID(w.main)})
	}
	if errors.Is(err, context.DeadlineExceeded) {
		w.chromium.died() // a window that will not close would leak
	}
}
