package export

import (
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
)

// digest stands for a string, in little memory.
type digest [16]byte

func digestOf(s string) digest {
	hash := jobs.HashOf([]byte(s))
	return digest(hash[:len(digest{})])
}

// twins knows, for each Markdown, which URL is to carry it. That is the one that has had it
// longest, so that a newcomer never displaces a page that an index already holds.
type twins map[digest]keeper

type keeper struct {
	url digest
	// since is in microseconds, and zero while there is no keeper.
	since int64
	// vacated says that a URL has lately stopped carrying this Markdown.
	vacated bool
}

func (t twins) note(s corpus.ExportStatus) {
	for _, markdown := range s.Former {
		if k := t[digestOf(markdown)]; markdown != s.Markdown || !s.Selected {
			k.vacated = true
			t[digestOf(markdown)] = k
		}
	}
	if k, since := t[digestOf(s.Markdown)], s.ChangedAt.UnixMicro(); s.Selected && (k.since == 0 || since < k.since) {
		t[digestOf(s.Markdown)] = keeper{digestOf(string(s.URL)), since, k.vacated}
	}
}

// judge tells a duplicate, and an heir: a page that may have been dropped for a twin that has since changed or gone.
func (t twins) judge(s corpus.ExportStatus) (duplicate, heir bool) {
	k := t[digestOf(s.Markdown)]
	keeps := k.url == digestOf(string(s.URL))
	return k.since != 0 && !keeps, keeps && k.vacated
}
