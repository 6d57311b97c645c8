package export

import (
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// digest stands for a string, in little memory.
type digest [16]byte

func digestOf(s string) digest {
	hash := jobs.HashOf([]byte(s))
	return digest(hash[:len(digest{})])
}

// duplicates knows, for each Markdown, which URL is its original. That is the canonical one or else the one that has had it
// longest, so that a newcomer seldom displaces a page that a copy already holds.
type duplicates map[digest]original

type original struct {
	url digest
	// since is in microseconds.
	since int64
	// claim is zero while no page has this Markdown.
	claim claim
	// changed says that the original is news, and vacated that some URL had this Markdown before it changed.
	changed, vacated bool
}

// isOpen reports whether an earlier export may have had another original.
func (o original) isOpen() bool { return o.changed || o.vacated }

// claim is how well a page's canonical URL speaks for it.
type claim int8

const (
	namesAnother claim = iota + 1
	namesNone
	namesItself
)

func claimOf(s operator.ExportStatus) claim {
	switch s.Canonical {
	case s.URL:
		return namesItself
	case "":
		return namesNone
	default:
		return namesAnother
	}
}

// vacate notes that a URL had the Markdown with this hash before it changed.
func (d duplicates) vacate(markdown string) {
	o := d[digestOf(markdown)]
	o.vacated = true
	d[digestOf(markdown)] = o
}

// note lets a page compete. Of equals, the first wins.
func (d duplicates) note(s operator.ExportStatus) {
	if s.Stale { // an export may have caught it between two changes
		d.vacate(s.Markdown)
	}
	o, claim, since := d[digestOf(s.Markdown)], claimOf(s), s.ChangedAt.UnixMicro()
	if s.Selected() && (claim > o.claim || claim == o.claim && since < o.since) {
		o.url, o.since, o.claim, o.changed = digestOf(string(s.URL)), since, claim, s.Changed
		d[digestOf(s.Markdown)] = o
	}
}

// isDuplicate is false for a page that has got its Markdown since the survey.
func (d duplicates) isDuplicate(s operator.ExportStatus) bool {
	o := d[digestOf(s.Markdown)]
	return s.Selected() && o.claim != 0 && o.url != digestOf(string(s.URL))
}

// isDisplaced reports whether a page is a duplicate that an earlier export may have had as the original.
func (d duplicates) isDisplaced(s operator.ExportStatus) bool {
	return d.isDuplicate(s) && (s.Changed || d[digestOf(s.Markdown)].isOpen())
}

// isHeir reports whether a page is an original that an earlier export may have dropped for another.
func (d duplicates) isHeir(s operator.ExportStatus) bool {
	return !d.isDuplicate(s) && d[digestOf(s.Markdown)].vacated
}
