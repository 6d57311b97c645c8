package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

const (
	// maxFrames bounds the frames that are read, at any depth, and maxFrameTries those that are considered.
	maxFrames     = 16
	maxFrameTries = 100
	// frameTimeout keeps a frame that loops, in a process of its own, from holding up the page.
	frameTimeout = 10 * time.Second
)

var errScript = errors.New("the probe threw an exception")

// frame is one document in the tab. A frame that navigates is replaced by a new value.
type frame struct {
	id, parent proto.PageFrameID
	session    session

	// Only the render's goroutine uses the rest.

	// world is where probe.js runs, where the page cannot see or reach it. It is zero until then.
	world proto.RuntimeExecutionContextID
	hung  bool
}

func (t *tab) frameIndex(id proto.PageFrameID) int {
	return slices.IndexFunc(t.frames, func(f *frame) bool { return f.id == id })
}

func (t *tab) renewFrame(id proto.PageFrameID, in session) {
	if i := t.frameIndex(id); i >= 0 {
		t.frames[i] = &frame{id: id, parent: t.frames[i].parent, session: in}
	}
}

// eachContentFrame calls use for the frames that show, each after its parent.
// A frame that fails is left out, with all within it. It reports whether more than maxFrames show.
func (t *tab) eachContentFrame(ctx context.Context, frames []*frame, use func(context.Context, *frame) error) (tooMany bool) {
	used := map[proto.PageFrameID]*frame{t.main: frames[0]}
	for _, f := range frames[1:min(len(frames), maxFrameTries)] {
		parent := used[f.parent]
		if parent == nil || f.hung || !parent.shows(ctx, f) {
			continue
		}
		if len(used) > maxFrames {
			return true
		}
		limited, cancel := context.WithTimeout(ctx, frameTimeout)
		err := use(limited, f)
		cancel()
		if f.hung = errors.Is(err, context.DeadlineExceeded); err == nil {
			used[f.id] = f
		}
	}
	return false
}

func (t *tab) allFrames() []*frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.frames)
}

// shows reports whether a child is visible and large enough for content, and if so marks its element.
func (f *frame) shows(ctx context.Context, child *frame) bool {
	owner, err := proto.DOMGetFrameOwner{FrameID: child.id}.Call(f.session.within(ctx))
	if err != nil {
		return false
	}
	shown, err := f.probeNode(ctx, owner.BackendNodeID, fmt.Sprintf("probe.markFrame(this, %q, %q)", frameMark, child.id))
	return err == nil && string(shown.Value) == "true"
}

// remote is a script's value, or a handle on it.
type remote struct {
	Value  json.RawMessage             `json:"value"`
	Object proto.RuntimeRemoteObjectID `json:"objectId"`
}

func run(s session, call proto.Request) (remote, error) {
	answer, err := ask[struct {
		Result    remote          `json:"result"`
		Exception json.RawMessage `json:"exceptionDetails"`
	}](s, call)
	if err == nil && answer.Exception != nil {
		err = fmt.Errorf("%w: %.300s", errScript, answer.Exception)
	}
	return answer.Result, err
}

// evaluate runs an expression beside probe.js, which it loads on first use.
func (f *frame) evaluate(ctx context.Context, expression string, byValue bool) (remote, error) {
	s, world := f.session.within(ctx), f.world
	if world == 0 {
		created, err := proto.PageCreateIsolatedWorld{FrameID: f.id, WorldName: channel}.Call(s)
		if err != nil {
			return remote{}, err
		}
		world, expression = created.ExecutionContextID, probeScript+";"+expression
	}
	result, err := run(s, proto.RuntimeEvaluate{Expression: expression, ContextID: world, ReturnByValue: byValue, AwaitPromise: true})
	if f.world = world; err != nil {
		f.world = 0
	}
	return result, err
}

func evaluate[Value any](ctx context.Context, f *frame, expression string) (value Value, err error) {
	result, err := f.evaluate(ctx, expression, true)
	if err == nil {
		err = json.Unmarshal(result.Value, &value)
	}
	return value, err
}

// probeNode runs an expression in which this is a node of the frame. The frame must have been probed before.
func (f *frame) probeNode(ctx context.Context, node proto.DOMBackendNodeID, expression string) (remote, error) {
	s := f.session.within(ctx)
	resolved, err := proto.DOMResolveNode{BackendNodeID: node, ExecutionContextID: f.world}.Call(s)
	if err != nil {
		return remote{}, err
	}
	return run(s, proto.RuntimeCallFunctionOn{
		ObjectID: resolved.Object.ObjectID, FunctionDeclaration: "function () { return " + expression + " }", ReturnByValue: true,
	})
}
