package frontier

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Each of these is in a batch's limits once its flag has kept out a URL that the batch does not have.
const (
	limitDepth    discover.Limit = "depth"
	limitMaxPages discover.Limit = "max-pages"
)

// Discovery is what one job found to follow: a page's links, or a listing's entries.
type Discovery struct {
	Claim    *Claim
	Crawling jobs.Crawling
	Reuse    corpus.Reuse
	Jobs     []NewJob
	// Limits names what kept other links out.
	Limits []discover.Limit
	// Follow is set beside Jobs, for the links of pages that have ended.
	Follow Follower
	// Ends says that the job does not go back to its lane.
	Ends bool
	// Reading is set for a page of a crawl.
	Reading *Reading
}

// Emptied returns the discovery of a job that ends with nothing.
func (d *Discovery) Emptied() Discovery {
	return Discovery{Claim: d.Claim, Crawling: d.Crawling, Reuse: d.Reuse, Ends: true}
}

// MayAddJobs reports whether it has found any, or makes room for links that wait.
func (d *Discovery) MayAddJobs() bool { return len(d.Jobs) > 0 || !d.Claim.Lead.IsSure() }

// Crawls are the new jobs that a group of discoveries leads to, batch by batch.
type Crawls []*crawl

// crawl is what a group of jobs found for one batch.
type crawl struct {
	batch jobs.BatchID
	// options are those of this revision or a later one. filters are the latest.
	revision         int32
	options, filters jobs.Crawling
	run              int
	follow           Follower
	discoveries      []*Discovery
	// sites are those of its pages.
	sites  []siteKey
	found  Admission
	limits []discover.Limit
	// pagesLeft is what --max-pages still allows.
	pagesLeft int
	// rows are the found URLs that are new, and within the batch's limits.
	rows []JobRow
	// nearer has the jobs to which a shorter path has turned up.
	nearer   map[jobs.URL]shortcut
	promoted promotion
}

// ScreenCrawls works out which of the URLs that a group found become jobs.
// It locks their batches, in order: against admissions, and also against other crawlers if there is a limit to keep,
// or a listing whose entries they may have as links.
func ScreenCrawls(ctx context.Context, tx pgx.Tx, group []*Discovery) (Crawls, error) {
	byBatch := map[jobs.BatchID]*crawl{}
	for _, discovery := range group {
		if discovery.Reading == nil && discovery.Ends && !discovery.Claim.Lead.IsSure() {
			discovery.Reading = &Reading{Page: &discover.Page{}, Otherwise: discover.Unread} // it was refused, and its ledger must know
		}
		if len(discovery.Jobs) == 0 && len(discovery.Limits) == 0 && discovery.Reading == nil {
			continue
		}
		claim := discovery.Claim
		if byBatch[claim.Batch] == nil {
			byBatch[claim.Batch] = &crawl{
				batch: claim.Batch, revision: claim.Revision, options: discovery.Crawling,
				found: Admission{Batch: claim.Batch, Reuse: discovery.Reuse},
			}
		}
		byBatch[claim.Batch].add(discovery)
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

func (c *crawl) add(d *Discovery) {
	c.discoveries = append(c.discoveries, d)
	c.revision = min(c.revision, d.Claim.Revision)
	c.found.Jobs = append(c.found.Jobs, d.Jobs...)
	c.limits = append(c.limits, d.Limits...)
	if d.Follow != nil {
		c.follow = d.Follow
	}
	if d.Reading != nil {
		c.sites = append(c.sites, d.site())
	}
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
	unseen, err := screen(ctx, tx, c.found)
	if err != nil {
		return err
	}
	if c.promoted, err = findPromotion(ctx, tx, c.found); err != nil {
		return err
	}
	if err := c.judge(ctx, tx, unseen); err != nil {
		return err
	}
	if err := c.choose(ctx, tx, unseen); err != nil {
		return err
	}
	if len(c.limits) > 0 {
		_, err = tx.Exec(ctx, `
			UPDATE fetchmill.batch SET limits = ARRAY(SELECT DISTINCT unnest(limits || $2) ORDER BY 1)
			WHERE id = $1 AND NOT limits @> $2`, c.batch, c.limits)
	}
	return err
}

// lock also takes up the options that the batch has got while its pages were being fetched, and drops the links that they refuse.
func (c *crawl) lock(ctx context.Context, tx pgx.Tx) error {
	var steps pgx.Batch
	hasEntries := c.options.Crawl && slices.ContainsFunc(c.found.Jobs, NewJob.isGiven)
	if c.options.MaxPages > 0 || c.options.Depth != nil || hasEntries {
		steps.Queue(`SELECT pg_advisory_xact_lock($1, $2)`, postgres.AdmissionLocks, c.batch)
	} else {
		steps.Queue(`SELECT pg_advisory_xact_lock_shared($1, $2)`, postgres.AdmissionLocks, c.batch)
	}
	c.queueSiteLocks(&steps)
	var newer *jobs.Crawling
	c.filters = c.options
	steps.Queue(`SELECT run, CASE WHEN revision > $2 THEN options END FROM fetchmill.batch WHERE id = $1`, c.batch, c.revision).
		Query(func(rows pgx.Rows) error {
			_, err := pgx.ForEachRow(rows, []any{&c.run, &newer}, func() error { return nil })
			return err
		})
	c.queuePagesLeft(&steps)
	if err := tx.SendBatch(ctx, &steps).Close(); err != nil || newer == nil {
		return err
	}
	c.filters = *newer
	rules, err := discover.NewRules(c.filters)
	if err != nil {
		return err
	}
	c.found.Jobs = slices.DeleteFunc(c.found.Jobs, func(job NewJob) bool {
		return job.Kind == jobs.KindPage && job.URL != "" && !rules.Wants(job.URL)
	})
	return nil
}

func (c *crawl) queuePagesLeft(steps *pgx.Batch) {
	c.pagesLeft = math.MaxInt
	if c.options.MaxPages > 0 {
		steps.Queue(`SELECT greatest(0, $2 - coalesce(sum(n), 0)) FROM fetchmill.tally WHERE batch_id = $1 AND kind = 'page'`,
			c.batch, c.options.MaxPages).QueryRow(func(row pgx.Row) error { return row.Scan(&c.pagesLeft) })
	}
}

// isTooDeep and isFull name their limit if it keeps a row out.
func (c *crawl) isTooDeep(row JobRow) bool {
	return c.meets(limitDepth, c.options.Depth != nil && row.Kind == jobs.KindPage && row.Depth > *c.options.Depth)
}

func (c *crawl) isFull() bool { return c.meets(limitMaxPages, c.pagesLeft == 0) }

func (c *crawl) meets(limit discover.Limit, isMet bool) bool {
	if isMet && !slices.Contains(c.limits, limit) {
		c.limits = append(c.limits, limit)
	}
	return isMet
}

// admit makes a job of a row, unless the batch is full.
func (c *crawl) admit(row JobRow) bool {
	if c.isFull() {
		return false
	}
	if row.Kind == jobs.KindPage {
		c.pagesLeft--
	}
	c.rows = append(c.rows, row)
	return true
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
		sites = append(sites, c.promoted.sites...)
		for _, job := range c.nearer {
			sites = append(sites, job.LaneSite)
		}
	}
	return sites
}

// Write inserts the new jobs.
func (crawls Crawls) Write(ctx context.Context, tx pgx.Tx) error {
	for _, c := range crawls {
		if _, err := c.promoted.write(ctx, tx, c.batch); err != nil {
			return err
		}
		if _, err := InsertJobs(ctx, tx, c.batch, c.rows, false); err != nil {
			return err
		}
		if err := c.writeShortcuts(ctx, tx); err != nil {
			return err
		}
	}
	return nil
}
