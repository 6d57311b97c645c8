package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// minRenderingCap is the cap on a rendered page, unless --max-bytes is higher.
	minRenderingCap = 32 << 20
	// maxClosedRoots bounds the closed shadow roots that are watched. All of them are read.
	maxClosedRoots = 20
)

var (
	errNoText   = errors.New("the frame has no content")
	errTooLarge = errors.New("the frame is too large")
)

// measure measures the page, and its frames too if it has little text of its own.
// Closed shadow roots are costly to find, and so are sought only when asked.
func (t *tab) measure(ctx context.Context, seekClosedRoots bool) (measurement, error) {
	frames := t.allFrames()
	if seekClosedRoots {
		frames[0].watchClosedRoots(ctx)
	}
	page, err := evaluate[measurement](ctx, frames[0], "probe.measure()")
	if err == nil && page.Body < thinText {
		t.eachContentFrame(ctx, frames, func(ctx context.Context, f *frame) error {
			seen, err := evaluate[measurement](ctx, f, "probe.measure()")
			page = page.plus(seen)
			return err
		})
	}
	return page, err
}

// treeNode is what watchClosedRoots needs of DOM.Node.
type treeNode struct {
	ID          proto.DOMBackendNodeID `json:"backendNodeId"`
	RootType    string                 `json:"shadowRootType"`
	Children    []treeNode             `json:"children"`
	ShadowRoots []treeNode             `json:"shadowRoots"`
}

func (n treeNode) closedRoots(found []proto.DOMBackendNodeID) []proto.DOMBackendNodeID {
	if n.RootType == "closed" {
		found = append(found, n.ID)
	}
	for _, child := range slices.Concat(n.ShadowRoots, n.Children) {
		found = child.closedRoots(found)
	}
	return found
}

// watchClosedRoots hands the probe the shadow roots that no script can find. If it fails, they are only not watched.
func (f *frame) watchClosedRoots(ctx context.Context) {
	const depth = 32
	document, err := f.evaluate(ctx, "document", false)
	if err != nil {
		return
	}
	tree, _ := ask[struct {
		Node treeNode `json:"node"`
	}](f.session.within(ctx), proto.DOMDescribeNode{ObjectID: document.Object, Depth: new(depth), Pierce: true})
	roots := tree.Node.closedRoots(nil)
	for _, root := range roots[:min(len(roots), maxClosedRoots)] {
		_, _ = f.probeNode(ctx, root, "probe.addClosedRoot(this)")
	}
}

// snapshot is one frame's document.
type snapshot struct {
	URL  string `json:"url"`
	Base string `json:"base"`
	// Size is about that of html, and known before it.
	Size int `json:"size"`
	// Readable is false for an error page, and one with no text.
	Readable bool `json:"readable"`
	// Failed says that a large frame shows an error page.
	Failed bool `json:"failed"`
	// Unfinished is the action that would have brought more, had it not reached its limit.
	Unfinished action `json:"unfinished"`
	html       string
}

// read returns the page as one document. fallback is its URL if a script has left it with none that a job could have.
func (t *tab) read(fallback jobs.URL) (*fetch.Rendering, error) {
	limit := max(minRenderingCap, int(t.request.Options.MaxBytes))
	room, frames := limit, t.allFrames()
	framed := map[string]snapshot{}
	tooManyFrames := t.eachContentFrame(t.ctx, frames, func(ctx context.Context, f *frame) error {
		_, err := f.evaluate(ctx, "0", true) // its own frames need its probe, and are marked before it is read
		if err == nil {
			framed[string(f.id)] = snapshot{}
		}
		return err
	})
	page, err := frames[0].snapshot(t.ctx, &room)
	if errors.Is(err, errTooLarge) {
		return nil, jobs.Fail(jobs.TooLarge, "the rendered page is over %s; raise --max-bytes", humanize.IBytes(uint64(limit)))
	} else if err != nil {
		return nil, err
	}
	partial := page.Unfinished.partial()
	if tooManyFrames {
		partial = cmp.Or(partial, jobs.PartialFrameFailed)
	}
	for _, f := range frames {
		if _, shown := framed[string(f.id)]; shown {
			ctx, cancel := context.WithTimeout(t.ctx, frameTimeout)
			shot, err := f.snapshot(ctx, &room)
			cancel()
			if framed[string(f.id)] = shot; errors.Is(err, errTooLarge) {
				partial = jobs.PartialCut
			} else if shot.Failed {
				partial = cmp.Or(partial, jobs.PartialFrameFailed)
			}
		}
	}
	address, failure := jobs.URL("").Resolve(page.URL)
	if failure != nil {
		address = fallback
	}
	return &fetch.Rendering{URL: address, HTML: compose(page.html, framed), Partial: partial}, nil
}

// outerHTML is DOM.getOuterHTML, with an argument that is newer than rod.
type outerHTML struct {
	Object    proto.RuntimeRemoteObjectID `json:"objectId"`
	ShadowDOM bool                        `json:"includeShadowDOM"`
}

// ProtoReq implements proto.Request.
func (outerHTML) ProtoReq() string { return "DOM.getOuterHTML" }

// snapshot takes the document's size out of room.
func (f *frame) snapshot(ctx context.Context, room *int) (snapshot, error) {
	shot, err := evaluate[snapshot](ctx, f, "probe.prepare()")
	switch {
	case err != nil:
		return snapshot{}, err
	case shot.Size > *room:
		return snapshot{}, errTooLarge
	case f.parent != "" && !shot.Readable:
		return snapshot{Failed: shot.Failed}, errNoText
	}
	document, err := f.evaluate(ctx, "document", false)
	if err != nil {
		return snapshot{}, err
	}
	result, err := ask[proto.DOMGetOuterHTMLResult](f.session.within(ctx), outerHTML{document.Object, true})
	if err != nil {
		return snapshot{}, fmt.Errorf("reading the page: %w", err)
	}
	if shot.html = result.OuterHTML; len(shot.html) > *room {
		return snapshot{}, errTooLarge
	}
	*room -= len(shot.html)
	return shot, nil
}
