package frontier

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Each of these is in a batch's limits once its flag has kept out a URL that the batch does not have.
const (
	limitDepth    = "depth"
	limitMaxPages = "max-pages"
)

// Discovery is what one job found to follow: a page's links, or a listing's entries.
type Discovery struct {
	Claim    *Claim
	Crawling jobs.Crawling
	Reuse    corpus.Reuse
	Jobs     []NewJob
	// Limits names what kept other links out.
	Limits []string
	// Follow is set beside Jobs, for the links of pages that have ended.
	Follow Follower
}

// Crawls are the new jobs that a group of discoveries leads to, batch by batch.
type Crawls []*crawl

// crawl is what a group of jobs found for one batch.
type crawl struct {
	batch       jobs.BatchID
	options     jobs.Crawling
	discoveries []*Discovery
	found       Admission
	limits      []string
	// rows are the found URLs that are new, and within the batch's limits.
	rows []JobRow
	// nearer has the jobs to which a shorter path has turned up.
	nearer map[jobs.URL]shortcut
}

// ScreenCrawls works out which of the URLs that a group found become jobs.
// It locks their batches, in order: against admissions, and also against other crawlers if there is a limit to keep.
func ScreenCrawls(ctx context.Context, tx pgx.Tx, group []*Discovery) (Crawls, error) {
	byBatch := map[jobs.BatchID]*crawl{}
	for _, discovery := range group {
		if len(discovery.Jobs) == 0 && len(discovery.Limits) == 0 {
			continue
		}
		batch := discovery.Claim.Batch
		c := byBatch[batch]
		if c == nil {
			c = &crawl{batch: batch, options: discovery.Crawling, found: Admission{Batch: batch, Reuse: discovery.Reuse}}
			byBatch[batch] = c
		}
		c.discoveries = append(c.discoveries, discovery)
		c.found.Jobs = append(c.found.Jobs, discovery.Jobs...)
		c.limits = append(c.limits, discovery.Limits...)
	}
	var crawls Crawls
	for _, batch := range slices.Sorted(maps.Keys(byBatch)) {
		if err := byBatch[batch].screen(ctx, tx); err != nil {
			return nil, err
		}
		crawls = append(crawls, byBatch[batch])
	}
	return crawls, nil
}

func (c *crawl) screen(ctx context.Context, tx pgx.Tx) (err error) {
	if err := c.lock(ctx, tx); err != nil {
		return err
	}
	if c.options.Depth != nil {
		if err := c.takeShortcuts(ctx, tx); err != nil {
			return err
		}
	}
	slices.SortStableFunc(c.found.Jobs, func(a, b NewJob) int { return a.Depth - b.Depth }) // of duplicates, screen keeps the first
	if c.rows, err = screen(ctx, tx, c.found); err != nil {
		return err
	}
	if depth := c.options.Depth; depth != nil {
		c.leaveOut(limitDepth, func(row JobRow) bool { return row.Kind == jobs.KindPage && row.Depth > *depth })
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

// lock also drops the links that --include or --exclude have come to refuse while their pages were being fetched.
func (c *crawl) lock(ctx context.Context, tx pgx.Tx) error {
	var steps pgx.Batch
	if c.options.MaxPages > 0 || c.options.Depth != nil {
		steps.Queue(`SELECT pg_advisory_xact_lock($1, $2)`, postgres.AdmissionLocks, c.batch)
	} else {
		steps.Queue(`SELECT pg_advisory_xact_lock_shared($1, $2)`, postgres.AdmissionLocks, c.batch)
	}
	var newer *jobs.Crawling
	revision := slices.Min(postgres.Column(c.discoveries, func(d *Discovery) int32 { return d.Claim.Revision }))
	steps.Queue(`SELECT (SELECT options FROM fetchmill.batch WHERE id = $1 AND revision > $2)`, c.batch, revision).
		QueryRow(func(row pgx.Row) error { return row.Scan(&newer) })
	if err := tx.SendBatch(ctx, &steps).Close(); err != nil || newer == nil {
		return err
	}
	rules, err := discover.NewRules(*newer)
	if err == nil {
		c.found.Jobs = slices.DeleteFunc(c.found.Jobs, func(job NewJob) bool { return job.Kind == jobs.KindPage && job.URL != "" && !rules.Wants(job.URL) })
	}
	return err
}

func (c *crawl) keepWithinMaxPages(ctx context.Context, tx pgx.Tx) error {
	var pages int
	err := tx.QueryRow(ctx, `SELECT coalesce(sum(n), 0) FROM fetchmill.tally WHERE batch_id = $1 AND kind = 'page'`, c.batch).Scan(&pages)
	c.leaveOut(limitMaxPages, func(row JobRow) bool {
		full := pages >= c.options.MaxPages
		if row.Kind == jobs.KindPage {
			pages++
		}
		return full
	})
	return err
}

func (c *crawl) leaveOut(limit string, beyond func(JobRow) bool) {
	wanted := len(c.rows)
	if c.rows = slices.DeleteFunc(c.rows, beyond); len(c.rows) < wanted {
		c.limits = append(c.limits, limit)
	}
}

// AdmitEarly makes jobs of a part of a long listing ahead of its job's end, which would otherwise hold its locks for seconds.
// It does nothing if the job's lease is lost.
func (s *Frontier) AdmitEarly(ctx context.Context, part *Discovery) error {
	return s.db.Transact(ctx, func(tx pgx.Tx) error {
		crawls, err := ScreenCrawls(ctx, tx, []*Discovery{part})
		if err != nil {
			return err
		}
		var held []Lease
		var lock, cancel pgx.Batch
		sites := append(crawls.Sites(), part.Claim.Site)
		lock.Queue(politeness.LockSQL, sites)
		QueueHeld(&lock, []Lease{part.Claim.Lease}, &held)
		if err := tx.SendBatch(ctx, &lock).Close(); err != nil || len(held) == 0 {
			return err
		}
		if err := crawls.Write(ctx, tx); err != nil {
			return err
		}
		QueueCancellation(&cancel, []jobs.BatchID{part.Claim.Batch}, sites)
		return tx.SendBatch(ctx, &cancel).Close()
	})
}

// Sites are those whose locks Write needs.
func (crawls Crawls) Sites() (sites []jobs.Site) {
	for _, c := range crawls {
		sites = append(sites, sitesOf(c.rows)...)
		for _, job := range c.nearer {
			sites = append(sites, job.LaneSite)
		}
	}
	return sites
}

// Write inserts the new jobs.
func (crawls Crawls) Write(ctx context.Context, tx pgx.Tx) error {
	for _, c := range crawls {
		if _, err := InsertJobs(ctx, tx, c.batch, c.rows, false); err != nil {
			return err
		}
		if err := c.writeShortcuts(ctx, tx); err != nil {
			return err
		}
	}
	return nil
}
