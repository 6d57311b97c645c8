package frontier

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Reconsider gives a crawl's waiting links their turn under the batch's present options.
// The jobs that they waited for may have been excluded or deleted, and so will never end.
func (s *Frontier) Reconsider(ctx context.Context, batch Batch) error {
	if !batch.Options.Crawl {
		return nil
	}
	type waiting struct {
		Site  siteKey
		Leads []discover.Lead
	}
	sites, err := postgres.Collect[waiting](ctx, s.db.Engine, `
		SELECT site, array_agg(lead) FROM fetchmill.crawl_ledger WHERE batch_id = $1 AND waiting > 0 AND (NOT set_aside OR $2) GROUP BY site`,
		batch.ID, batch.Options.FollowAll)
	for _, site := range sites {
		if err == nil {
			err = s.db.Transact(ctx, func(tx pgx.Tx) error { return reconsider(ctx, tx, batch, site.Site, site.Leads) })
		}
	}
	return err
}

// A Vacancy is the place in a crawl's ledger of a job that has ended without a worker's result.
type Vacancy struct {
	Batch jobs.BatchID
	Root  jobs.URL
	Lead  discover.Lead
}

// VacancyColumns are the fields of a Vacancy, from a row of job.
const VacancyColumns = `batch_id, coalesce(scope_root, ''), coalesce(lead, 0)`

func (v Vacancy) hasLedger() bool { return !v.Lead.IsSure() }

// Refill gives these places to the links that wait for them. Ledgers are locked before sites, so it needs transactions of its own.
func (s *Frontier) Refill(ctx context.Context, vacancies []Vacancy) error {
	type crawledSite struct {
		batch jobs.BatchID
		site  siteKey
	}
	leadsOf := map[crawledSite][]discover.Lead{}
	for _, v := range vacancies {
		if v.hasLedger() {
			at := crawledSite{v.Batch, siteKeyOf(v.Root)}
			leadsOf[at] = append(leadsOf[at], v.Lead)
		}
	}
	for at, leads := range leadsOf {
		batch, err := s.BatchByID(ctx, at.batch)
		if errors.Is(err, postgres.ErrNotFound) || err == nil && !batch.Options.Crawl {
			continue
		} else if err != nil {
			return err
		}
		if err := s.db.Transact(ctx, func(tx pgx.Tx) error { return reconsider(ctx, tx, batch, at.site, leads) }); err != nil {
			return err
		}
		if err := s.CancelQueued(ctx, batch.ID); err != nil { // only if the batch is cancelled
			return err
		}
	}
	return nil
}

func reconsider(ctx context.Context, tx pgx.Tx, batch Batch, site siteKey, leads []discover.Lead) error {
	c := &crawl{batch: batch.ID, revision: batch.Revision, options: batch.Options.Crawling, sites: []siteKey{site}}
	if err := c.lock(ctx, tx); err != nil {
		return err
	}
	b := &book{crawl: c, ledgers: map[ledgerKey]*ledger{}}
	b.include(site, leads...)
	if err := b.load(ctx, tx); err != nil {
		return err
	}
	for _, l := range b.order {
		l.Open = 0
	}
	if err := b.settle(ctx, tx); err != nil {
		return err
	}
	if err := politeness.Lock(ctx, tx, sitesOf(c.rows)...); err != nil {
		return err
	}
	return Crawls{c}.Write(ctx, tx)
}
