package fetch

import (
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

// WaitUntil is the event after which the browser starts to watch a page settle.
type WaitUntil string

// The events that a call can wait for.
const (
	WaitCommit           WaitUntil = "commit"
	WaitDOMContentLoaded WaitUntil = "domcontentloaded"
	WaitLoad             WaitUntil = "load"
	WaitNetworkIdle      WaitUntil = "networkidle"
)

// Wait bounds the browser's work on one page. A zero field means the browser tier's default.
type Wait struct {
	Until        WaitUntil     `json:"until,omitempty"`
	Navigation   time.Duration `json:"navigation,omitempty"`
	Settle       time.Duration `json:"settle,omitempty"`
	PollInterval time.Duration `json:"poll_interval,omitempty"`
}

// CallNavigation is the Wait.Navigation of a call that names none.
const CallNavigation = time.Minute

// ReasonNavigation refines PhaseTimeout: the time that ran out was Wait.Navigation.
const ReasonNavigation jobs.Reason = "navigation"

// Use says how a call relates to the stored page of its URL.
type Use string

// The uses.
const (
	// AsStored reads with the stored page's extraction, unless the call has one that is not the default.
	AsStored Use = ""
	// AsAsked reads with the call's extraction, even if that is the default.
	AsAsked Use = "asked"
	// Apart is AsAsked, and stores no page.
	Apart Use = "apart"
)

// Call holds what an MCP call can ask for beyond Options.
type Call struct {
	// Verbatim is fetch_url's way: one GET with Accept */*, no cookies, no --header,
	// no meta refresh and no browser. It yields a Response and no Page.
	Verbatim bool `json:"verbatim,omitempty"`
	// Text asks a verbatim call for the plain text of HTML or a PDF.
	Text bool `json:"text,omitempty"`
	// RangeFrom, if above zero, asks a verbatim call for the body from this offset on.
	RangeFrom int64 `json:"range_from,omitempty"`
	// RangeBytes, if above zero, is the length of that range.
	RangeBytes int64 `json:"range_bytes,omitempty"`
	Wait       Wait  `json:"wait,omitzero"`
	// Use says how the call relates to the stored page. A verbatim call has nothing to do with that.
	Use Use `json:"use,omitempty"`
	// Links asks for the page's links too.
	Links bool `json:"links,omitempty"`
}
