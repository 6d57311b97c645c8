// Package finish writes the outcomes of jobs. All that a run leaves behind goes into one transaction:
// its page, its job's new state, the jobs that it found, what it learned of its site, and its event.
package finish

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/calls"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/losses"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Finisher writes outcomes.
type Finisher struct{ corpus *corpus.Corpus }

// New returns the Finisher of a corpus.
func New(corpus *corpus.Corpus) *Finisher { return &Finisher{corpus} }

// Finish writes a group of outcomes, no two of which have one URL. It skips an outcome whose lease is lost, so it is safe to repeat.
// Locks are taken in the order body, batch, site.
func (f *Finisher) Finish(ctx context.Context, group []*Prepared) error {
	for len(group) > 0 {
		entries := postgres.Column(group, func(p *Prepared) corpus.Entry { return p.entry })
		err := f.corpus.Transact(ctx, entries, func(tx pgx.Tx) error { return write(ctx, tx, group) })
		if unfounded, isAny := errors.AsType[unfoundedOmissions](err); isAny {
			for _, p := range group {
				if slices.Contains(unfounded, p.claim.Job) {
					*p = *p.fallback
				}
			}
			continue
		}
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

// unfoundedOmissions rolls a transaction back, for these jobs to store their pages.
type unfoundedOmissions []jobs.ID

func (unfoundedOmissions) Error() string { return "some pages that were left out must be stored" }

func checkOmissions(ctx context.Context, tx pgx.Tx, group []*Prepared) error {
	var omissions []frontier.Omission
	for _, p := range group {
		if p.fallback != nil {
			omissions = append(omissions, p.omission)
		}
	}
	unfounded, err := frontier.Unfounded(ctx, tx, omissions)
	if len(unfounded) > 0 {
		return unfoundedOmissions(unfounded)
	}
	return err
}

func write(ctx context.Context, tx pgx.Tx, group []*Prepared) error {
	crawls, err := frontier.ScreenCrawls(ctx, tx, postgres.Column(group, func(p *Prepared) *frontier.Discovery { return &p.discovery }))
	if err != nil {
		return err
	}
	sites := sitesTouched(group, crawls)
	var held []frontier.Lease
	var lock pgx.Batch
	lock.Queue(politeness.LockSQL, sites)
	frontier.QueueHeld(&lock, postgres.Column(group, func(p *Prepared) frontier.Lease { return p.claim.Lease }), &held)
	watched := losses.QueueLoad(&lock, postgres.Column(group, (*Prepared).Claim))
	budgets := politeness.QueueLoad(&lock, sitesCharged(group))
	if err := tx.SendBatch(ctx, &lock).Close(); err != nil {
		return err
	}
	if len(held) < len(group) {
		return lostLeases{held}
	}
	if err := crawls.Write(ctx, tx); err != nil {
		return err
	}
	if err := checkOmissions(ctx, tx, group); err != nil {
		return err
	}

	var steps pgx.Batch
	written, err := corpus.Write(ctx, tx, &steps, postgres.Column(group, func(p *Prepared) corpus.Entry {
		return p.entry.Guarded(p.Ends() && watched.Doubts(p.claim))
	}))
	if err != nil {
		return err
	}
	var queuing []jobs.BatchID
	updates := make([]frontier.JobUpdate, len(group))
	for i, p := range group {
		updates[i] = frontier.NewJobUpdate(p.claim, p.requeue, p.failure)
		updates[i].Link(written[i])
		updates[i].Novelty = p.discovery.Novelty()
		watched.Record(&steps, p.claim, &updates[i], written[i].Loss)
		budgets[p.claim.Site].Record(p.report)
		if p.claim.Call != nil {
			calls.End(&steps, budgets, p.claim, p.answer, &updates[i])
		}
		if updates[i].State == jobs.Queued || p.Found() {
			queuing = append(queuing, p.claim.Batch)
		}
	}
	budgets.QueueSave(&steps) // first, since the trigger on job reads when the sites are due
	frontier.QueueJobUpdates(&steps, updates)
	watched.QueueSave(&steps)
	if len(queuing) > 0 {
		frontier.QueueCancellation(&steps, queuing, sites) // their batch may have been cancelled while they ran
	}
	return tx.SendBatch(ctx, &steps).Close()
}

// sitesCharged are those whose budgets the group can change: where each job ran, and where it goes on.
func sitesCharged(group []*Prepared) (sites []jobs.Site) {
	for _, p := range group {
		if sites = append(sites, p.claim.Site); p.requeue != nil && p.requeue.Next != "" {
			sites = append(sites, p.requeue.Next.Site())
		}
	}
	return sites
}

// sitesTouched includes each job's own site, whose lock also guards the versions of its URL.
func sitesTouched(group []*Prepared, crawls frontier.Crawls) []jobs.Site {
	sites := append(crawls.Sites(), sitesCharged(group)...)
	for _, p := range group {
		if sites = append(sites, p.claim.URL.Site()); p.claim.Call != nil {
			sites = append(sites, politeness.Unmetered(p.claim.URL.Site())) // its followers wait there
		}
	}
	slices.Sort(sites)
	return slices.Compact(sites)
}
