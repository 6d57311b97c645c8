// Package finish writes the outcomes of jobs. All that a run leaves behind goes into one transaction:
// its page, its job's new state, the jobs that it found, what it learned of its site, and its event.
package finish

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/calls"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Finisher writes outcomes.
type Finisher struct {
	db     *postgres.DB
	corpus *corpus.Corpus
}

// New returns the Finisher of a database.
func New(db *postgres.DB, corpus *corpus.Corpus) *Finisher { return &Finisher{db, corpus} }

// Finish writes a group of outcomes, no two of which have one URL. It skips an outcome whose lease is lost, so it is safe to repeat.
// Locks are taken in the order body, batch, site.
func (f *Finisher) Finish(ctx context.Context, group []*Prepared) error {
	for len(group) > 0 {
		err := f.db.Transact(ctx, func(tx pgx.Tx) error { return f.write(ctx, tx, group) })
		lost, someLost := errors.AsType[lostLeases](err)
		if !someLost {
			return err
		}
		group = slices.DeleteFunc(slices.Clone(group), func(p *Prepared) bool { return !slices.Contains(lost.held, p.claim.Lease) })
	}
	return nil
}

// lostLeases rolls a transaction back. A lease can be checked only under its site's lock, and bodies and limits are written before that.
type lostLeases struct{ held []frontier.Lease }

func (lostLeases) Error() string { return "some leases have passed to other workers" }

func (f *Finisher) write(ctx context.Context, tx pgx.Tx, group []*Prepared) error {
	entries := postgres.Column(group, func(p *Prepared) corpus.Entry { return p.entry })
	if err := f.corpus.SaveBodies(ctx, tx, entries); err != nil {
		return err
	}
	crawls, err := frontier.ScreenCrawls(ctx, tx, postgres.Column(group, func(p *Prepared) *frontier.Discovery { return &p.discovery }))
	if err != nil {
		return err
	}
	sites := sitesTouched(group, crawls)
	held, err := frontier.LockHeld(ctx, tx, sites, postgres.Column(group, func(p *Prepared) frontier.Lease { return p.claim.Lease }))
	if err != nil {
		return err
	}
	if len(held) < len(group) {
		return lostLeases{held}
	}
	if err := crawls.Write(ctx, tx); err != nil {
		return err
	}

	var steps pgx.Batch
	written, err := corpus.Write(ctx, tx, &steps, entries)
	if err != nil {
		return err
	}
	updates := make([]frontier.JobUpdate, len(group))
	for i, p := range group {
		updates[i] = frontier.NewJobUpdate(p.claim, p.requeue, p.failure)
		updates[i].Link(written[i])
		if p.claim.Call != nil {
			if err := calls.End(ctx, tx, &steps, p.claim, p.answer, &updates[i]); err != nil {
				return err
			}
		}
	}
	// Sites come first: the trigger on job reschedules them.
	politeness.QueueReports(&steps, postgres.Column(group, func(p *Prepared) politeness.Report { return p.report }))
	frontier.QueueJobUpdates(&steps, updates)
	if slices.ContainsFunc(group, func(p *Prepared) bool { return p.requeue != nil || p.Found() }) {
		frontier.QueueCancellation(&steps, sites) // their batch may have been cancelled while they ran
	}
	return tx.SendBatch(ctx, &steps).Close()
}

// sitesTouched includes each job's own site, whose lock also guards the versions of its URL.
func sitesTouched(group []*Prepared, crawls frontier.Crawls) []jobs.Site {
	sites := crawls.Sites()
	for _, p := range group {
		sites = append(sites, p.claim.Site, p.claim.URL.Site())
		if p.requeue != nil && p.requeue.Next != "" {
			sites = append(sites, p.requeue.Next.Site())
		}
		if p.claim.Call != nil {
			sites = append(sites, politeness.NoSite) // its followers wait there
		}
	}
	slices.Sort(sites)
	return slices.Compact(sites)
}
