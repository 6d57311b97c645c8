package export

import (
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/operator"
)

// digest stands for a string, in little memory.
type digest [16]byte

func digestOf(s string) digest {
	hash := jobs.HashOf([]byte(s))
	return digest(hash[:len(digest{})])
}

// duplicates knows, for each Markdown, which URL is its original. That is the canonical one or else the one that has had it
// longest, so that a newcomer seldom displaces a page that an index already holds.
type duplicates map[digest]original

type original struct {
	url digest
	// since is in microseconds, and zero while there is no original.
	since int64
	// vacated says that a URL has lately stopped carrying this Markdown.
	vacated bool
	claim   claim
	// changed says that the original is news. heldClaim is the best claim of the pages that are not, or zero.
	changed   bool
	heldClaim claim
}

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

func (d duplicates) note(s operator.ExportStatus) {
	for _, markdown := range s.Former {
		if k := d[digestOf(markdown)]; markdown != s.Markdown || !s.Selected {
			k.vacated = true
			d[digestOf(markdown)] = k
		}
	}
	if !s.Selected {
		return
	}
	k, claim, since := d[digestOf(s.Markdown)], claimOf(s), s.ChangedAt.UnixMicro()
	if claim > k.claim || claim == k.claim && since < k.since {
		k.url, k.since, k.claim, k.changed = digestOf(string(s.URL)), since, claim, s.Changed
	}
	if !s.Changed {
		k.heldClaim = max(k.heldClaim, claim)
	}
	d[digestOf(s.Markdown)] = k
}

func (k original) displaces() bool { return k.changed && k.heldClaim != 0 }

func (d duplicates) anyDisplaced() bool {
	for _, k := range d {
		if k.displaces() {
			return true
		}
	}
	return false
}

// isDisplaced reports whether an earlier export may have had this page, whose canonical URL has come since.
func (d duplicates) isDisplaced(s operator.ExportStatus) bool {
	k := d[digestOf(s.Markdown)]
	return s.Selected && !s.Changed && k.displaces() && claimOf(s) == k.heldClaim
}

// judge reports whether a page is a duplicate, or is promoted: it may have been dropped earlier, for an original that has since changed or gone.
func (d duplicates) judge(s operator.ExportStatus) (duplicate, heir bool) {
	k := d[digestOf(s.Markdown)]
	keeps := k.url == digestOf(string(s.URL))
	return k.since != 0 && !keeps, keeps && k.vacated
}
