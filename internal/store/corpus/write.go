package corpus

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Written is what an entry has added to the corpus. It is zero for an entry with no visit.
type Written struct {
	Visit VisitID
	// HasPage says that the visit brought the bytes of a page.
	HasPage bool
	Tier    jobs.Tier
	Change  jobs.Change
	Partial jobs.PartialReason
	// Loss is set if the entry was withheld.
	Loss *Loss
}

// Transact runs do in a transaction that has first stored the bytes which the entries name.
func (s *Corpus) Transact(ctx context.Context, entries []Entry, do func(pgx.Tx) error) error {
	return s.bodies.Transact(ctx, slices.Concat(postgres.Column(entries, func(e Entry) []bodies.Packed { return e.bodies })...), do)
}

// Write stores the entries' visits, versions, pages and changes, and returns what each has added. It copies the bulk in at once,
// and adds the rest to steps. The caller holds the lock of each URL's site, and no two entries have one URL.
func Write(ctx context.Context, tx pgx.Tx, steps *pgx.Batch, entries []Entry) ([]Written, error) {
	asked := time.Now()
	known, err := lookUp(ctx, tx, entries)
	if err != nil || len(known) == 0 {
		return nil, err
	}
	lag := clockLag(asked, known[0].Now)
	entries, reworded, err := steady(ctx, tx, entries, known)
	if reworded {
		known, err = lookUp(ctx, tx, entries)
	}
	if err != nil {
		return nil, err
	}
	var rows pendingRows
	written := make([]Written, len(entries))
	for i, e := range entries {
		if e.visit != nil {
			written[i] = rows.add(newEffect(e, known[i], lag))
		}
	}
	return written, rows.write(ctx, tx, steps)
}

// clockLag is what puts this process's times on the database's clock, with which --max-age and other workers compare them.
// The reading was taken between the question and now, so only a difference beyond that is the clock's.
func clockLag(asked, reading time.Time) time.Duration {
	return min(max(0, time.Until(reading)), reading.Sub(asked))
}

// pendingRows gathers what a group of entries adds to the corpus.
type pendingRows struct {
	// released are the visits that were stored when they were withheld.
	visits, released []*visitRow
	// fresh are new versions, and seenAgain those that the corpus has already.
	fresh, seenAgain []*versionRow
	// repeats are the visits that have brought the bytes of such a version again, or bytes that gave none.
	repeats []VisitID
	copies  copyRows
	changes changeRows
}

func (w *pendingRows) add(f *effect) Written {
	if f.entry.isReleased() {
		w.released = append(w.released, &f.visit)
	} else {
		w.visits = append(w.visits, &f.visit)
	}
	if f.verdict == withhold {
		return Written{Visit: f.visit.id, Loss: f.loss()}
	}
	switch {
	case f.version == nil && f.visit.failure != "" && len(f.entry.bodies) > 0:
		w.repeats = append(w.repeats, f.visit.id)
	case f.version == nil:
	case f.version.visit == f.visit.id:
		w.fresh = append(w.fresh, f.version)
	case f.verdict != outdated:
		w.seenAgain = append(w.seenAgain, f.version)
		w.repeats = append(w.repeats, f.visit.id)
	}
	w.copies.add(f.known.copies, f.after, f.entry.audience())
	w.changes.add(f)

	written := Written{Visit: f.visit.id, HasPage: f.version != nil, Tier: f.visit.tier, Change: f.visit.change}
	if f.found != nil {
		written.Partial = f.found.Partial
	}
	return written
}

func (w *pendingRows) write(ctx context.Context, tx pgx.Tx, steps *pgx.Batch) error {
	if err := insertVisits(ctx, tx, w.visits); err != nil {
		return err
	}
	if err := insertVersions(ctx, tx, w.fresh); err != nil {
		return err
	}
	queueReleasedVisits(steps, w.released)
	for _, version := range w.seenAgain {
		steps.Queue(updateVersionSQL, version.updateArgs())
	}
	queueSpareBodies(steps, w.repeats)
	w.copies.queue(steps)
	w.changes.queue(steps)
	return nil
}
