package browser

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

// event holds the fields that we read, of all the events that we heed.
// rod's own types decode much more, and fail on what newer browsers send.
type event struct {
	RequestID     proto.NetworkRequestID    `json:"requestId"`
	Type          proto.NetworkResourceType `json:"type"`
	ErrorText     string                    `json:"errorText"`
	DataLength    int                       `json:"dataLength"`
	Reason        string                    `json:"reason"`
	FrameID       proto.PageFrameID         `json:"frameId"`
	ParentFrameID proto.PageFrameID         `json:"parentFrameId"`
	Frame         struct {
		ID proto.PageFrameID `json:"id"`
	} `json:"frame"`
	SessionID  proto.TargetSessionID `json:"sessionId"`
	TargetInfo struct {
		ID      proto.PageFrameID             `json:"targetId"`
		Type    string                        `json:"type"`
		Context proto.BrowserBrowserContextID `json:"browserContextId"`
	} `json:"targetInfo"`
}

// traffic is what the page has asked of the network.
type traffic struct {
	inFlight map[proto.NetworkRequestID]bool
	// pictures are the images and fonts in flight, for which only a screenshot waits.
	pictures map[proto.NetworkRequestID]bool
	// resources are those that we have sent on, and queued counts those that await their turn.
	resources map[proto.NetworkRequestID]*resource
	queued    int
	// data are the first answers that the page's scripts got.
	data   []resource
	faults []fault
	// browsed is from before a "Load more" or a pager was first pressed, and pressed from then on.
	browsed, pressed provoked
	// latest is when a request last began or ended.
	latest time.Duration
	// live says that the page has a socket, a stream, a worker or a late script, whose work we cannot see.
	live bool
	// cut says that requests which held up the page were failed on purpose.
	cut bool
}

// handlers run under tab.mu, in the order of the events, and must not wait.
var handlers = map[string]func(t *tab, from session, e *event){
	"Network.requestWillBeSent":     (*tab).onRequest,
	"Network.dataReceived":          (*tab).onData,
	"Network.loadingFinished":       (*tab).onRequestEnd,
	"Network.loadingFailed":         (*tab).onRequestEnd,
	"Network.webSocketCreated":      func(t *tab, _ session, _ *event) { t.traffic.live = true },
	"Page.frameRequestedNavigation": (*tab).onLeaving,
	"Page.frameNavigated":           (*tab).onCommit,
	"Page.domContentEventFired":     func(t *tab, from session, _ *event) { t.reach(from, parsed) },
	"Page.loadEventFired":           func(t *tab, from session, _ *event) { t.reach(from, loaded) },
	"Page.frameStoppedLoading":      (*tab).onStop,
	"Page.frameAttached":            (*tab).onFrame,
	"Page.frameDetached":            (*tab).onFrameGone,
	"Page.javascriptDialogOpening":  (*tab).onDialog,
	"Target.attachedToTarget":       (*tab).onTarget,
	"Inspector.targetCrashed":       (*tab).onCrash,
}

func (t *tab) handle(raw *cdp.Event) {
	from := session{t.page.Client, proto.TargetSessionID(raw.SessionID), t.ctx}
	if raw.Method == "Fetch.requestPaused" {
		t.intercept(from, raw.Params)
		return
	}
	var e event
	if handler := handlers[raw.Method]; handler != nil && json.Unmarshal(raw.Params, &e) == nil {
		t.update(func() { handler(t, from, &e) })
	}
}

// update changes the tab's state, and wakes the render.
func (t *tab) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

func (t *tab) onRequest(_ session, e *event) {
	switch e.Type { //nolint:exhaustive // the rest may bring content
	case proto.NetworkResourceTypeImage, proto.NetworkResourceTypeFont:
		t.traffic.pictures[e.RequestID] = true
	case proto.NetworkResourceTypeMedia, proto.NetworkResourceTypePing:
	case proto.NetworkResourceTypeEventSource:
		t.traffic.live = true
	default:
		t.traffic.inFlight[e.RequestID] = true
		t.traffic.latest = t.clock.now()
		t.traffic.live = t.traffic.live || e.Type == proto.NetworkResourceTypeScript && t.history.stage >= parsed
	}
}

func (t *tab) endRequest(id proto.NetworkRequestID) {
	if t.traffic.inFlight[id] {
		delete(t.traffic.inFlight, id)
		t.traffic.latest = t.clock.now()
	}
}

func (t *tab) onRequestEnd(_ session, e *event) {
	t.endRequest(e.RequestID)
	delete(t.traffic.pictures, e.RequestID)
	t.endResource(e.RequestID, e.ErrorText)
	if v := t.history.visit; v != nil && v.id == e.RequestID && e.ErrorText != "" {
		t.onDocumentError(v, e.ErrorText)
	}
}

func (t *tab) onLeaving(_ session, e *event) {
	t.history.meansToLeave = t.history.meansToLeave || e.FrameID == t.main
}

func (t *tab) onCommit(from session, e *event) {
	if e.Frame.ID == t.main {
		t.history.commit()
		t.frames, t.traffic.live = t.frames[:1], false
		t.traffic.data, t.traffic.faults = nil, nil
		clear(t.traffic.inFlight)
		clear(t.traffic.pictures)
	}
	t.renewFrame(e.Frame.ID, from)
}

func (t *tab) reach(from session, next stage) {
	if from.id == t.page.id && t.history.stage >= committed {
		t.history.stage = max(t.history.stage, next)
	}
}

// onStop covers a page that stopped its own loading, and so fires no more events.
func (t *tab) onStop(from session, e *event) {
	if e.FrameID == t.main {
		t.reach(from, loaded)
	}
}

func (t *tab) onFrame(from session, e *event) {
	if t.frameIndex(e.FrameID) < 0 {
		t.frames = append(t.frames, &frame{id: e.FrameID, parent: e.ParentFrameID, session: from})
	}
}

func (t *tab) onFrameGone(_ session, e *event) {
	// A frame that is swapped lives on in another process.
	if i := t.frameIndex(e.FrameID); i > 0 && e.Reason != "swap" {
		t.frames = slices.Delete(t.frames, i, i+1)
	}
}

func (t *tab) onTarget(from session, e *event) {
	target := session{from.Client, e.SessionID, t.ctx}
	isFrame := e.TargetInfo.Type == "iframe"
	if isFrame {
		t.renewFrame(e.TargetInfo.ID, target)
	} else {
		t.traffic.live = true
	}
	if e.TargetInfo.Type != "worker" { // only a dedicated worker is sure to end with its page
		t.spoiled.Store(true)
	}
	t.chromium.subscribe(target.id, t)
	go t.adopt(target, isFrame)
}

// onDialog dismisses a question, as a yes might act in the user's name, but lets the page be left.
func (t *tab) onDialog(from session, e *event) {
	go func() { _ = from.send(proto.PageHandleJavaScriptDialog{Accept: e.Type == "beforeunload"}) }()
}

func (t *tab) onCrash(from session, _ *event) {
	t.spoiled.Store(true)
	if from.id == t.page.id {
		t.fail(fmt.Errorf("%w: the page's process died, perhaps for want of memory", errCrashed))
	}
}
