package browser

import (
	"net/http"
	"time"
)

// How long the text must stand still, by what else the page is doing.
const (
	// idleQuiet is for a page with no request, timer, socket or worker: nothing is left that could change it.
	idleQuiet = 100 * time.Millisecond
	// restlessQuiet is for a page with scripts at work.
	restlessQuiet = 300 * time.Millisecond
	// busyQuiet is for a page with a request in flight or a spinner, either of which may never end.
	busyQuiet = 2 * time.Second
	// hopefulQuiet is for a page that has a request in flight, and wants content.
	hopefulQuiet = 4 * time.Second
	forever      = time.Hour
)

// The longest timer that is waited out, on a page with much text and with little.
const (
	shortHorizon = time.Second
	longHorizon  = 3 * time.Second
)

// Amounts of text, in characters.
const (
	// labelText is too little to be content beside a spinner.
	labelText = 30
	// scantText is so little that a spinner beside it stands for the page's content.
	scantText = 200
	// thinText is so little that more is likely to come.
	thinText = 500
)

// sight is what a person would see of a page, as probe.js measures it.
type sight struct {
	// Text counts the visible characters. Body leaves out navigation, banners and
	// placeholders, and Prose leaves out headings, links and buttons as well.
	Text  int `json:"text"`
	Body  int `json:"body"`
	Prose int `json:"prose"`
	// Spinner says that a placeholder shows, and Hollow that the place for the content is empty.
	Spinner bool `json:"spinner"`
	Hollow  bool `json:"hollow"`
	// Timers are the delays of those that are pending, in milliseconds.
	Timers []float64 `json:"timers"`
}

func (s sight) plus(frame sight) sight {
	return sight{
		Text: s.Text + frame.Text, Body: s.Body + frame.Body, Prose: s.Prose + frame.Prose,
		Spinner: s.Spinner || frame.Spinner, Hollow: s.Hollow && frame.Body == 0 || frame.Hollow,
		Timers: append(s.Timers, frame.Timers...),
	}
}

// unready reports whether the page is plainly not yet what it will be.
func (s sight) unready() bool { return s.Body == 0 || (s.Spinner || s.Hollow) && s.Prose < scantText }

// empty reports whether the page has nothing to read.
func (s sight) empty() bool { return s.Body == 0 || s.Spinner && s.Prose < labelText }

// waitLeft is the rule for settling: how much longer the text must stand still, having done so for still.
func (s sight) waitLeft(page state, still time.Duration) time.Duration {
	awaited := s.Spinner || s.Hollow
	switch busy := page.requests > 0 || page.stage < parsed; {
	case s.unready() && page.last.Status < http.StatusBadRequest:
		return forever
	case busy && (s.Body < scantText || awaited && s.Prose < 2*thinText):
		return hopefulQuiet - still
	case busy || awaited:
		return max(busyQuiet, s.quietWanted(page)) - still
	}
	// A page that polls is never quiet for long, so its text alone decides in the end.
	wanted := s.quietWanted(page)
	return min(wanted-min(still, page.quietFor), max(wanted, busyQuiet)-still)
}

// quietWanted is long enough for each timer that may bring content to fire.
func (s sight) quietWanted(page state) time.Duration {
	wanted, horizon, unseenWork := idleQuiet, shortHorizon, restlessQuiet
	if s.Body < thinText {
		horizon, unseenWork = longHorizon, 2*restlessQuiet
	}
	if page.live {
		wanted = unseenWork
	}
	for _, milliseconds := range s.Timers {
		if delay := time.Duration(milliseconds) * time.Millisecond; delay <= horizon {
			wanted = max(wanted, restlessQuiet, delay+idleQuiet)
		}
	}
	return wanted
}
