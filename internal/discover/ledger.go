package discover

import "math"

// A Ledger is what the links of one Lead have brought on a site. It decides how many more become jobs.
// The others wait, and are set aside once a long enough run of pages has brought nothing.
type Ledger struct {
	Lead Lead
	// Open counts its jobs that have not ended, and Waiting its links that are no jobs yet.
	Open, Waiting int
	// Gains counts its pages with new text, if its kind earns by them.
	Gains int
	// Misses weighs the pages since the last of those, and Samples counts the links that were tried since it was set aside.
	Misses  float64
	Samples int
}

// terms are how far the links of one kind are trusted.
type terms struct {
	// window is how many jobs may be open before any has brought text.
	window int
	// patience is the misses after which the rest is set aside. With earns, each gain adds to it.
	patience int
	earns    bool
	// The weights of a miss.
	copy, echo, rearranged, backstage float64
}

var termsOf = [1 << kindBits]terms{
	LeadListed:   {window: 256, patience: 256, earns: true, copy: 1, echo: 0, rearranged: 1},
	LeadPlain:    {window: 256, patience: 256, earns: true, copy: 1, echo: 0.125, rearranged: 1, backstage: 1},
	LeadStep:     {window: 2, patience: 24, earns: true, copy: 3, echo: 1, backstage: 1},
	LeadDoubtful: {window: 2, patience: 8, earns: true, copy: 1, echo: 1, rearranged: 1},
	LeadStale:    {window: 2, patience: 6, earns: true, copy: 1, echo: 1, rearranged: 1},
	LeadView:     {window: 2, patience: 4, earns: true, copy: 1, echo: 0.5, rearranged: 1},
	LeadTool:     {window: 2, patience: 6, earns: true, copy: 1, echo: 1, rearranged: 1, backstage: 2},
	LeadRemote:   {window: 4, patience: 12, copy: 1, echo: 1, rearranged: 1},
	LeadTwin:     {window: 1, patience: 1, earns: true, copy: 1, echo: 1, rearranged: 1},
}

func (t terms) missOf(novelty Novelty) float64 {
	switch novelty {
	case Backstage:
		return t.backstage
	case Copy:
		return t.copy
	case Echo:
		return t.echo
	case Rearranged:
		return t.rearranged
	default:
		return 0
	}
}

const (
	// Each gain widens the window by windowPerGain, and adds one to the patience, up to maxEarnedPatience.
	windowPerGain     = 2
	maxEarnedPatience = 256
	// maxSetAside is how many links a ledger keeps once it is set aside.
	maxSetAside = 100_000
)

// Record notes the end of a job. Before is what it brought in an earlier run, or zero.
func (l *Ledger) Record(before, now Novelty) {
	if before == 0 {
		l.Open = max(0, l.Open-1)
	}
	switch {
	case now.IsNew() && !before.IsNew():
		if termsOf[l.Lead.Kind()].earns {
			l.Gains++
		}
		l.forgive()
	case now == Rearranged && before < now && l.Lead.Kind() == LeadStep: // the chain has not come to repeat itself
		l.forgive()
	case before <= Unread:
		l.Misses += termsOf[l.Lead.Kind()].missOf(now)
	}
}

// LedTo notes the end of a job that one of its pages with nothing new has led to. Before is as in Record.
// An edit form leads to the very page that it would create, so a tool must lead to one that the site wants found.
func (l *Ledger) LedTo(before, now Novelty) {
	isTool := l.Lead.MayBeBackstage() && l.Lead.Kind() == LeadTool
	if now.IsNew() && !before.IsNew() && (now == Novel || !isTool) {
		l.forgive()
	}
}

// forgive takes the links up again.
func (l *Ledger) forgive() { l.Misses, l.Samples = 0, 0 }

// BeginRun starts a refresh, which fetches all samples again. Runs 2, 4, 8 and so on take one more, so that a batch does not creep.
func (l *Ledger) BeginRun(run int) {
	l.Open = 0
	if l.IsSetAside() && run&(run-1) == 0 {
		l.Samples = l.samplesDue() - 1
	}
}

func (l *Ledger) patienceLeft() int {
	return termsOf[l.Lead.Kind()].patience + min(l.Gains, maxEarnedPatience) - int(l.Misses)
}

// IsSetAside reports whether its links have been found to bring nothing.
func (l *Ledger) IsSetAside() bool { return l.patienceLeft() <= 0 }

// IsFull reports whether it takes no more links to wait.
func (l *Ledger) IsFull() bool { return l.IsSetAside() && l.Waiting >= maxSetAside }

// Room is how many more jobs it may have now, samples aside.
func (l *Ledger) Room() int {
	if l.IsSetAside() {
		return 0
	}
	return max(0, min(termsOf[l.Lead.Kind()].window, l.patienceLeft())+windowPerGain*l.Gains-l.Open)
}

// samplesDue grows slower than the links that samples add, so that a crawl ends.
func (l *Ledger) samplesDue() int {
	if l.Waiting < 2 { // the one link at the end of a chain
		return 0
	}
	return max(1, int(math.Sqrt(float64(l.Waiting))/2))
}

// NextSample returns the place, among the links that are set aside, of one to try now. The first is the latest, and the rest spread evenly.
func (l *Ledger) NextSample() (place int, isDue bool) {
	if !l.IsSetAside() || l.Open > 0 || l.Waiting == 0 || l.Samples >= l.samplesDue() {
		return 0, false
	}
	_, fromEnd := math.Modf(float64(max(0, l.Samples)) * math.Phi)
	return l.Waiting - 1 - int(fromEnd*float64(l.Waiting)), true
}
