package browser

import (
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/jobs"
)

// action is what reveal.js does to a page.
type action string

const (
	scroll action = "scroll"
	click  action = "click"
	// press is of a "Load more" button or a pager.
	press action = "press"
)

// partial is the reason of a page on which more of this action was left to do.
func (a action) partial() jobs.PartialReason {
	return map[action]jobs.PartialReason{
		scroll: jobs.PartialMoreOnScroll, click: jobs.PartialMoreInTabs, press: jobs.PartialMoreBehindButton,
	}[a]
}

// reveal scrolls the page, opens its tabs or turns its pages, and reports whether there was any of that to do.
// It begins once the page has settled, and then goes on whenever no request is in flight.
func (w *settler) reveal(s state, settled bool) bool {
	hasBegun := w.lastAction != ""
	if !settled && (!hasBegun || s.requests > 0) || s.last.Status >= http.StatusMultipleChoices || w.challenged {
		return false
	}
	if !hasBegun {
		_ = w.capture() // finish tries again
		if w.reference = w.findReference(); w.reference != nil {
			return false
		}
	}
	var lasting []proto.NetworkRequestID
	w.update(func() { w.history.revealing, lasting = true, slices.Collect(maps.Keys(w.traffic.inFlight)) })
	before := w.checkpoint()
	taken, err := w.act(settled, s.pressing)
	if err != nil || taken.Action == "" {
		w.update(func() { w.history.revealing = s.revealing })
		return false
	}
	if !hasBegun {
		w.address, _ = jobs.URL("").Resolve(taken.Address)
		w.textBefore, w.budget = w.measurement.Text, w.maxBudget
		w.update(func() {
			for _, id := range lasting { // the page has settled in spite of them, so no action need wait for them
				delete(w.traffic.inFlight, id)
			}
		})
	}
	before.action = taken.Action
	w.checkpoints = append(w.checkpoints, before)
	w.lastAction, w.changedAt = taken.Action, w.clock.now()
	return true
}

// move is what one call of reveal.js has done.
type move struct {
	// Address is from before the action, since a tab or the next article may push its own.
	Address string `json:"address"`
	Action  action `json:"action"`
	// WantsPress says that it has found something to press.
	WantsPress bool `json:"wantsPress"`
}

// act lets reveal.js go on. That asks before its first press, so that the requests of a press are known for such.
func (w *settler) act(settled, mayPress bool) (move, error) {
	taken, err := evaluate[move](w.probing, w.allFrames()[0], fmt.Sprintf("probe.reveal(%t, %t)", settled, mayPress))
	if err != nil || mayPress || !taken.WantsPress {
		return taken, err
	}
	w.update(func() { w.history.pressing = true })
	if taken.Action != "" {
		return taken, nil
	}
	return w.act(settled, true)
}

// cutShort says what a page lacks when its time has run out, or returns "".
func (w *settler) cutShort(isChanging bool) jobs.PartialReason {
	switch {
	case !isChanging:
		return ""
	case w.lastAction == "":
		return jobs.PartialStillChanging
	case w.lastAction == scroll && w.measurement.Text == w.textBefore:
		return "" // the page had settled, and scrolling brought nothing
	default:
		return w.lastAction.partial()
	}
}
