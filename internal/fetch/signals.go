package fetch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

// Signals are what a page asks of those who use it.
type Signals struct {
	NoIndex bool `json:"noindex,omitempty"`
	// MetaRobots is the content of the page's robots meta tags.
	MetaRobots     string `json:"meta_robots,omitempty"`
	XRobotsTag     string `json:"x_robots_tag,omitempty"`
	ContentSignal  string `json:"content_signal,omitempty"`
	TDMReservation bool   `json:"tdm_reservation,omitempty"`
	TDMPolicy      string `json:"tdm_policy,omitempty"`
	// AIOptOut sums up the others: noai, ai-train=no, ai-input=no or a TDM reservation.
	AIOptOut bool `json:"ai_opt_out,omitempty"`
}

// The response headers that signals come from. The last two are also names of meta tags.
const (
	robotsTagHeader      = "x-robots-tag"
	contentSignalHeader  = "content-signal"
	tdmReservationHeader = "tdm-reservation"
	tdmPolicyHeader      = "tdm-policy"
)

// SignalHeaders lists them.
var SignalHeaders = []string{robotsTagHeader, contentSignalHeader, tdmReservationHeader, tdmPolicyHeader}

// SignalsOf gathers the signals of a response. meta returns the contents of the page's meta tags that have one of some names.
func SignalsOf(headers Headers, meta func(names ...string) []string) Signals {
	// As TDMRep has it, the page's own tag overrides the header.
	tdm := func(name string) string { return cmp.Or(cmp.Or(meta(name)...), headers[name]) }
	return Signals{
		MetaRobots:     strings.Join(meta("robots", jobs.Product), ", "),
		XRobotsTag:     headers[robotsTagHeader],
		ContentSignal:  headers[contentSignalHeader],
		TDMReservation: tdm(tdmReservationHeader) == "1",
		TDMPolicy:      tdm(tdmPolicyHeader),
	}.summedUp()
}

// Revalidated returns the signals of a stored response after a 304, whose headers replace their namesakes among the stored ones.
// What robots.txt had added is left out, since that is read anew.
func (s Signals) Revalidated(stored, fresh Headers) Signals {
	s.XRobotsTag = cmp.Or(fresh[robotsTagHeader], s.XRobotsTag)
	s.ContentSignal = cmp.Or(fresh[contentSignalHeader], stored[contentSignalHeader])
	s.TDMPolicy = cmp.Or(fresh[tdmPolicyHeader], s.TDMPolicy)
	if value, sent := fresh[tdmReservationHeader]; sent {
		byMetaTag := s.TDMReservation && stored[tdmReservationHeader] != "1"
		s.TDMReservation = byMetaTag || value == "1"
	}
	return s.summedUp()
}

// UnderRobots returns the signals of a stored response under the Content-Signal that robots.txt has now.
func (s Signals) UnderRobots(stored Headers, contentSignal string) Signals {
	s.ContentSignal = cmp.Or(stored[contentSignalHeader], contentSignal)
	return s.summedUp()
}

// AddContentSignal notes the Content-Signal of robots.txt, unless the response has its own.
func (s *Signals) AddContentSignal(value string) {
	s.ContentSignal = cmp.Or(s.ContentSignal, value)
	*s = s.summedUp()
}

func (s Signals) summedUp() Signals {
	directives := slices.Concat(directivesForUs(s.MetaRobots), directivesForUs(s.XRobotsTag))
	uses := strings.ToLower(strings.ReplaceAll(s.ContentSignal, " ", ""))
	s.NoIndex = slices.Contains(directives, "noindex") || slices.Contains(directives, "none")
	s.AIOptOut = s.TDMReservation || slices.Contains(directives, "noai") ||
		strings.Contains(uses, "ai-train=no") || strings.Contains(uses, "ai-input=no")
	return s
}

// directivesForUs splits a list such as "noarchive, otherbot: noindex", and leaves out what follows another crawler's name.
func directivesForUs(list string) []string {
	var directives []string
	forUs := true
	for item := range strings.SplitSeq(strings.ToLower(list), ",") {
		if name, rest, found := strings.Cut(item, ":"); found {
			name = strings.TrimSpace(name)
			if strings.HasPrefix(name, "max-") || name == "unavailable_after" || strings.Contains(name, " ") {
				continue // a directive with a value, or the rest of its date
			}
			forUs, item = name == jobs.Product, rest
		}
		if forUs {
			directives = append(directives, strings.Fields(item)...)
		}
	}
	return directives
}
