package browser

import (
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// maxReloads spares the origin of a page that reloads itself for ever. Challenges need two or three.
const maxReloads = 5

// stage is how far the main frame's document has come.
type stage int

const (
	committed stage = iota + 1
	parsed
	loaded
)

// history is where the main frame has been.
type history struct {
	// earlierHops holds the hops that were taken before the browser began.
	earlierHops []fetch.Redirect
	// last is the document that shows, nil before the first.
	last    *fetch.Response
	stage   stage
	commits int
	// visit is the navigation under way, if any.
	visit   *visit
	visits  int
	reloads int
	// frozen keeps the page that shows, and triedToLeave says that it tried to leave all the same.
	frozen, triedToLeave bool
	// meansToLeave says that the page has asked for a navigation, whose request has not come yet.
	meansToLeave bool
	// step is the number of the user's step that was last begun, or zero.
	step int
	// revealing keeps it too: a move that our own scrolling or clicking caused is not the page's.
	revealing bool
	// pressing says that a "Load more" or a pager has been pressed, or is about to be.
	pressing bool
}

// visit is one navigation, with its HTTP redirects. It may be given up, and then leaves no trace.
type visit struct {
	id    proto.NetworkRequestID
	first bool
	began time.Time
	// url is the latest that was asked for, and hops led there.
	url      jobs.URL
	hops     []fetch.Redirect
	response *fetch.Response
}

// visitFor returns the visit that a paused document belongs to: nil for the answer to one that is over.
func (h *history) visitFor(id proto.NetworkRequestID, mayBegin bool) *visit {
	if h.visit != nil && h.visit.id == id {
		return h.visit
	}
	if !mayBegin {
		return nil
	}
	h.visit = &visit{id: id, first: h.visits == 0, began: time.Now()}
	h.visits++
	h.meansToLeave = false
	return h.visit
}

// approach records that v is about to ask for next, and reports whether it may.
// A script's move to another URL is a hop, with the status of the page that it leaves.
func (h *history) approach(v *visit, next jobs.URL) bool {
	redirected := v.url != ""
	v.url = next
	switch {
	case redirected:
		return true
	case h.last == nil:
		v.hops = slices.Clone(h.earlierHops)
		return true
	}
	v.hops = slices.Clone(h.last.Redirects)
	if withoutRoute(next) == withoutRoute(h.last.URL) {
		h.reloads++
	} else {
		v.hops = append(v.hops, fetch.Redirect{URL: h.last.URL, Status: h.last.Status, Location: string(next)})
	}
	if h.revealing {
		return false
	}
	refused := h.frozen || h.reloads > maxReloads
	h.triedToLeave = h.triedToLeave || refused
	return !refused
}

func (h *history) commit() {
	if h.visit != nil && h.visit.response != nil {
		h.last, h.visit, h.revealing, h.pressing = h.visit.response, nil, false, false
	}
	if h.last != nil { // or it is the blank page that a tab starts with
		h.stage = committed
		h.commits++
	}
}
