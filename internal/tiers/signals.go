package tiers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// signalsOf gathers what the headers and meta tags ask of those who use the page.
func signalsOf(b *body) jobs.Signals {
	meta := func(names ...string) []string {
		if b.survey == nil {
			return nil
		}
		return b.survey.Meta(names...)
	}
	// As TDMRep has it, the page's own tag overrides the header.
	tdm := func(name string) string { return cmp.Or(cmp.Or(meta(name)...), b.Headers[name]) }
	signals := jobs.Signals{
		MetaRobots:     strings.Join(meta("robots", jobs.Product), ", "),
		XRobotsTag:     b.Headers["x-robots-tag"],
		TDMReservation: tdm("tdm-reservation") == "1",
		TDMPolicy:      tdm("tdm-policy"),
	}
	directives := slices.Concat(directivesForUs(signals.MetaRobots), directivesForUs(signals.XRobotsTag))
	signals.NoIndex = slices.Contains(directives, "noindex") || slices.Contains(directives, "none")
	signals.AIOptOut = signals.TDMReservation || slices.Contains(directives, "noai")
	signals.AddContentSignal(b.Headers["content-signal"])
	return signals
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
