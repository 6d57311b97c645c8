package frontier

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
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
