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

// duplicates knows, for each Markdown, which URL is its original. That is the one that has had it
// longest, so that a newcomer never displaces a page that an index already holds.
type duplicates map[digest]original

type original struct {
	url digest
	// since is in microseconds, and zero while there is no original.
	since int64
	// vacated says that a URL has lately stopped carrying this Markdown.
	vacated bool
}

func (d duplicates) note(s operator.ExportStatus) {
	for _, markdown := range s.Former {
		if k := d[digestOf(markdown)]; markdown != s.Markdown || !s.Selected {
			k.vacated = true
			d[digestOf(markdown)] = k
		}
	}
	if k, since := d[digestOf(s.Markdown)], s.ChangedAt.UnixMicro(); s.Selected && (k.since == 0 || since < k.since) {
		d[digestOf(s.Markdown)] = original{digestOf(string(s.URL)), since, k.vacated}
	}
}

// judge reports whether a page is a duplicate, or is promoted: it may have been dropped earlier, for an original that has since changed or gone.
func (d duplicates) judge(s operator.ExportStatus) (duplicate, heir bool) {
	k := d[digestOf(s.Markdown)]
	keeps := k.url == digestOf(string(s.URL))
	return k.since != 0 && !keeps, keeps && k.vacated
}
