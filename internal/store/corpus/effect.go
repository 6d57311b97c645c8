package corpus

import (
	"bytes"
	"cmp"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

// effect is all that one entry does to its URL. It is worked out with no I/O, and leaves the entry as it is for another try.
type effect struct {
	entry Entry
	known urlState

	verdict verdict
	visit   visitRow
	// version is nil unless the visit has brought a page.
	version *versionRow
	// found is the page that the visit has brought or confirmed, or nil.
	found *sight
	// after is nil if the URL's copies stay as they are.
	after copies
}

func newEffect(e Entry, known urlState, clockLag time.Duration) *effect {
	f := &effect{entry: e, known: known, visit: *e.visit}
	f.visit.id = cmp.Or(f.visit.id, known.NextVisit)
	if !f.visit.reused && !e.isReleased() {
		f.visit.fetchedAt = f.visit.fetchedAt.Add(clockLag).Truncate(time.Microsecond)
	}
	switch {
	case e.version != nil:
		f.found = new(e.seen)
	case e.notModified():
		f.found = known.previous
	}

	stored, c := known.copies.of(e.audience()), f.check()
	f.verdict = decide(stored, c)
	if f.verdict == withhold {
		f.withhold()
		return f
	}
	f.visit.aside = f.verdict == leave && c.finding != foundNothing
	if e.version != nil {
		f.addVersion()
	}
	if f.found != nil {
		f.visit.version, f.visit.tier, f.visit.markdownHash = f.found.Version, f.found.Tier, f.found.MarkdownHash
	}
	f.visit.change = f.change(stored)

	switch {
	case f.verdict == replace:
		f.after = known.copies.with(f.replacement(stored), c.comesBefore(known.copies.front()))
	case f.verdict == gone && !stored.Gone:
		own := *stored
		own.Gone, own.ChangedAt = true, f.visit.fetchedAt
		f.after = known.copies.with(own, false)
	case c.finding == foundNothing && e.robotsSignal != "" && stored != nil && c.speaksFor(stored):
		own := *stored
		own.setSignals(stored.signals().UnderRobots(stored.seen.SignalHeaders, e.robotsSignal))
		f.after = known.copies.with(own, false)
	}
	return f
}

func (f *effect) check() check {
	e := f.entry
	c := check{
		Recipe: e.recipe, at: f.visit.fetchedAt, extraction: e.extraction, steered: e.steered, private: f.visit.private,
		othersHaveIt: len(f.known.copies) > 0, disputed: f.known.Disputed, echo: e.echo,
	}
	if e.guarded {
		stored := f.known.copies.of(e.audience())
		hasPage := f.known.previous != nil || stored != nil && !stored.Gone
		c.doubted = hasPage && (e.missing || e.losesText())
	}
	switch {
	case f.found != nil && f.found.Partial.Unfinished():
		c.finding, c.tier = foundUnfinished, f.found.Tier
	case f.found != nil:
		c.finding, c.tier = foundWhole, f.found.Tier
	case e.missing:
		c.finding = foundMissing
	}
	return c
}

// addVersion takes a stored version with the same content if there is one. What is left aside shares none with the history.
func (f *effect) addVersion() {
	f.version = new(*f.entry.version)
	f.version.id = f.known.SameVersion
	if f.visit.aside {
		f.version.id = f.known.SameAside
	}
	if f.version.id == 0 {
		f.version.id, f.version.visit = f.known.NextVersion, f.visit.id
	}
	f.found.Visit, f.found.Version, f.found.Aside = f.visit.id, f.version.id, f.visit.aside
}

// change compares the visit with what its batch last saw. The same file is no change even if it reads differently,
// as it does once OCR is installed.
func (f *effect) change(stored *pageCopy) jobs.Change {
	previous := f.known.previous
	switch {
	case f.entry.missing && (previous != nil || f.verdict == gone && !stored.Gone):
		return jobs.Gone
	case f.found == nil:
		return ""
	case previous == nil:
		return jobs.New
	case f.version == nil:
		return jobs.Same
	}
	sameFile := f.found.SourceHash != nil && bytes.Equal(f.found.SourceHash, previous.SourceHash)
	if (sameFile || f.entry.asPrevious || f.found.hasContentOf(*previous)) && !f.known.FieldsDiffer {
		return jobs.Same
	}
	return jobs.Changed
}

// replacement returns the audience's copy once the visit has replaced or confirmed it.
func (f *effect) replacement(stored *pageCopy) pageCopy {
	e := f.entry
	own := pageCopy{Key: e.urlKey, Audience: e.audience(), Recipe: &e.recipe}
	if stored != nil {
		own = *stored
	}
	if e.recipe.Policy == Owner || own.isMakeshift() {
		own.Recipe = &e.recipe
	}
	own.vote(f.noIndex())

	// A 304 leaves the copy with bytes that another job has brought since, if those gave the same version.
	if f.version != nil || own.seen.Version != f.found.Version || own.Visit < f.found.Visit {
		own.Visit, own.seen = f.found.Visit, *f.found
	}
	own.Gone, own.FetchedAt, own.ChangedAt = false, f.visit.fetchedAt, f.changedAt(stored)
	own.Rechecked = nil
	if f.version == nil {
		signals := own.seen.Signals.Revalidated(own.seen.SignalHeaders, e.seen.SignalHeaders)
		signals.AddContentSignal(e.robotsSignal)
		own.setSignals(signals)
	}
	return own
}

// noIndex is the job's vote. An Owner's follows its batch, whose stored pages may have been given a new value since the job began.
func (f *effect) noIndex() *bool {
	if f.entry.recipe.Policy == Owner {
		return cmp.Or(f.known.NoIndex, f.entry.noIndex)
	}
	return f.entry.noIndex
}

// changedAt is when the content that was found became the page. An Owner's copy comes to the front, and so follows on from that one.
func (f *effect) changedAt(stored *pageCopy) time.Time {
	before := stored
	if f.entry.recipe.Policy == Owner {
		before = cmp.Or(f.known.copies.front(), stored)
	}
	switch {
	case before != nil && !before.Gone && before.seen.hasContentOf(*f.found):
		return before.ChangedAt
	case f.visit.reused:
		return f.known.Now
	default:
		return f.visit.fetchedAt
	}
}
