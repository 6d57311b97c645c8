package browser

import (
	"net/http"
	"time"
)

// How long the text must stand still, by what else the page is doing.
const (
	// idleQuiet is for a page with no request, timer, socket or worker: nothing is left that could change it.
	idleQuiet = 100 * time.Millisecond
	// activeQuiet is for a page with scripts at work.
	activeQuiet = 300 * time.Millisecond
	// busyQuiet is for a page with a request in flight or a spinner, either of which may never end.
	busyQuiet = 2 * time.Second
	// sparseQuiet is for a page with little text and a request in flight.
	sparseQuiet = 4 * time.Second
	forever     = time.Hour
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
	// leftoverText is so little that a page whose data has failed has nothing of its own.
	leftoverText = 150
	// scantText is so little that a spinner beside it stands for the page's content.
	scantText = 200
	// thinText is so little that more is likely to come.
	thinText = 500
)

// measurement is what a person would see of a page, as probe.js measures it.
type measurement struct {
	// Text counts the visible characters. Body leaves out navigation, banners and
	// placeholders, and Prose leaves out headings, links and buttons as well.
	Text  int `json:"text"`
	Body  int `json:"body"`
	Prose int `json:"prose"`
	// Substance is Body without the messages of failure, and with labels at a quarter. Apology says that such a message shows.
	Substance int  `json:"substance"`
	Apology   bool `json:"apology"`
	// Spinner says that a placeholder shows, and EmptyMain that the place for the content is empty.
	Spinner   bool `json:"spinner"`
	EmptyMain bool `json:"emptyMain"`
	// Timers are the delays of those that are pending, in milliseconds.
	Timers []float64 `json:"timers"`
}

func (s measurement) plus(frame measurement) measurement {
	return measurement{
		Text: s.Text + frame.Text, Body: s.Body + frame.Body, Prose: s.Prose + frame.Prose,
		Substance: s.Substance + frame.Substance, Apology: s.Apology || frame.Apology,
		Spinner: s.Spinner || frame.Spinner, EmptyMain: s.EmptyMain && frame.Body == 0 || frame.EmptyMain,
		Timers: append(s.Timers, frame.Timers...),
	}
}

// isIncomplete reports whether the page is plainly not yet what it will be.
func (s measurement) isIncomplete() bool {
	return s.Body == 0 || (s.Spinner || s.EmptyMain) && s.Prose < scantText
}

// empty reports whether the page has nothing to read.
func (s measurement) empty() bool { return s.Body == 0 || s.Spinner && s.Prose < labelText }

// waitLeft is the rule for settling: how much longer the text must stand still, having done so for still.
func (s measurement) waitLeft(page state, still time.Duration) time.Duration {
	awaited := s.Spinner || s.EmptyMain
	switch busy := page.requests > 0 || page.stage < parsed; {
	case page.queued > 0, s.isIncomplete() && page.last.Status < http.StatusBadRequest:
		return forever
	case busy && (s.Body < scantText || awaited && s.Prose < 2*thinText):
		return sparseQuiet - still
	case busy || awaited:
		return max(busyQuiet, s.quietWanted(page)) - still
	}
	// A page that polls is never quiet for long, so its text alone decides in the end.
	wanted := s.quietWanted(page)
	return min(wanted-min(still, page.quietFor), max(wanted, busyQuiet)-still)
}

// quietWanted is long enough for each timer that may bring content to fire.
func (s measurement) quietWanted(page state) time.Duration {
	wanted, horizon, unseenWork := idleQuiet, shortHorizon, activeQuiet
	if s.Body < thinText {
		horizon, unseenWork = longHorizon, 2*activeQuiet
	}
	if page.live {
		wanted = unseenWork
	}
	for _, milliseconds := range s.Timers {
		if delay := time.Duration(milliseconds) * time.Millisecond; delay <= horizon {
			wanted = max(wanted, activeQuiet, delay+idleQuiet)
		}
	}
	return wanted
}
