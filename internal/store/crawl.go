package store

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// LimitMaxPages is in a batch's limits once --max-pages has kept a URL out.
const LimitMaxPages = "max-pages"

// crawl is what a group of outcomes found for one batch.
type crawl struct {
	batch    BatchID
	found    Admission
	maxPages int
	limits   []string
	// rows are those that are new, and within maxPages.
	rows []jobRow
}

// screenCrawls works out which of the URLs that a group found become jobs.
// It locks, in order, the batches that have a limit to keep or to note.
func screenCrawls(ctx context.Context, tx pgx.Tx, group []*Sealed) ([]*crawl, error) {
	byBatch := map[BatchID]*crawl{}
	for _, outcome := range group {
		if !outcome.Found() && len(outcome.limits) == 0 {
			continue
		}
		batch := outcome.claim.Batch
		c := byBatch[batch]
		if c == nil {
			c = &crawl{batch: batch, found: Admission{Batch: batch, Reuse: outcome.found.Reuse}, maxPages: outcome.maxPages}
			byBatch[batch] = c
		}
		c.found.Jobs = append(c.found.Jobs, outcome.found.Jobs...)
		c.limits = append(c.limits, outcome.limits...)
	}
	var crawls []*crawl
	for _, batch := range slices.Sorted(maps.Keys(byBatch)) {
		if err := byBatch[batch].screen(ctx, tx); err != nil {
			return nil, err
		}
		crawls = append(crawls, byBatch[batch])
	}
	return crawls, nil
}

func (c *crawl) screen(ctx context.Context, tx pgx.Tx) (err error) {
	if c.maxPages > 0 {
		if _, err := tx.Exec(ctx, `SELECT FROM fetchmill.batch WHERE id = $1 FOR NO KEY UPDATE`, c.batch); err != nil {
			return err
		}
	}
	if c.rows, err = screen(ctx, tx, c.found); err != nil {
		return err
	}
	if c.maxPages > 0 {
		if err := c.keepWithinMaxPages(ctx, tx); err != nil {
			return err
		}
	}
	if len(c.limits) > 0 {
		_, err = tx.Exec(ctx, `
			UPDATE fetchmill.batch SET limits = ARRAY(SELECT DISTINCT unnest(limits || $2) ORDER BY 1)
			WHERE id = $1 AND NOT limits @> $2`, c.batch, c.limits)
	}
	return err
}

func (c *crawl) keepWithinMaxPages(ctx context.Context, tx pgx.Tx) error {
	var pages int
	err := tx.QueryRow(ctx, `SELECT coalesce(sum(n), 0) FROM fetchmill.tally WHERE batch_id = $1 AND kind = 'page'`, c.batch).Scan(&pages)
	if err != nil {
		return err
	}
	wanted := len(c.rows)
	c.rows = slices.DeleteFunc(c.rows, func(row jobRow) bool {
		full := pages >= c.maxPages
		if row.Kind == jobs.KindPage {
			pages++
		}
		return full
	})
	if len(c.rows) < wanted {
		c.limits = append(c.limits, LimitMaxPages)
	}
	return nil
}
