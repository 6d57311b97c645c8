package store

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// Each of these is in a batch's limits once its flag has kept out a URL that the batch does not have.
const (
	limitDepth    = "depth"
	limitMaxPages = "max-pages"
)

// crawl is what a group of outcomes found for one batch.
type crawl struct {
	batch    BatchID
	options  jobs.Crawling
	outcomes []*Sealed
	found    Admission
	limits   []string
	// rows are the found URLs that are new, and within the batch's limits.
	rows []jobRow
	// nearer has the jobs to which a shorter path has turned up.
	nearer map[jobs.URL]shortcut
}

// screenCrawls works out which of the URLs that a group found become jobs.
// It locks their batches, in order: against admissions, and also against other crawlers if there is a limit to keep.
func screenCrawls(ctx context.Context, tx pgx.Tx, group []*Sealed) ([]*crawl, error) {
	byBatch := map[BatchID]*crawl{}
	for _, outcome := range group {
		if !outcome.Found() && len(outcome.limits) == 0 {
			continue
		}
		batch := outcome.claim.Batch
		c := byBatch[batch]
		if c == nil {
			c = &crawl{batch: batch, options: outcome.crawling, found: Admission{Batch: batch, Reuse: outcome.found.Reuse}}
			byBatch[batch] = c
		}
		c.outcomes = append(c.outcomes, outcome)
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
	lock := `SELECT pg_advisory_xact_lock_shared($1, $2)`
	if c.options.MaxPages > 0 || c.options.Depth != nil {
		lock = `SELECT pg_advisory_xact_lock($1, $2)`
	}
	if _, err := tx.Exec(ctx, lock, admissionLocks, c.batch); err != nil {
		return err
	}
	if c.options.Depth != nil {
		if err := c.takeShortcuts(ctx, tx); err != nil {
			return err
		}
	}
	slices.SortStableFunc(c.found.Jobs, func(a, b NewJob) int { return a.Depth - b.Depth }) // of twins, screen keeps the first
	if c.rows, err = screen(ctx, tx, c.found); err != nil {
		return err
	}
	if depth := c.options.Depth; depth != nil {
		c.leaveOut(limitDepth, func(row jobRow) bool { return row.Kind == jobs.KindPage && row.Depth > *depth })
	}
	if c.options.MaxPages > 0 {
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
	c.leaveOut(limitMaxPages, func(row jobRow) bool {
		full := pages >= c.options.MaxPages
		if row.Kind == jobs.KindPage {
			pages++
		}
		return full
	})
	return err
}

func (c *crawl) leaveOut(limit string, beyond func(jobRow) bool) {
	wanted := len(c.rows)
	if c.rows = slices.DeleteFunc(c.rows, beyond); len(c.rows) < wanted {
		c.limits = append(c.limits, limit)
	}
}

// sites are those whose locks write needs.
func (c *crawl) sites() []jobs.Site {
	sites := sitesOf(c.rows)
	for _, job := range c.nearer {
		sites = append(sites, job.LaneSite)
	}
	return sites
}

func (c *crawl) write(ctx context.Context, tx pgx.Tx) error {
	if _, err := insertJobs(ctx, tx, c.batch, c.rows, false); err != nil {
		return err
	}
	return c.writeShortcuts(ctx, tx)
}
