package frontier

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// candidateLink is a link that is no job of the batch yet.
type candidateLink struct {
	JobRow
	// same is the key of the form in which its URL is compared.
	same postgres.Key
	site siteKey
	// waitsIn is the lead under which it waits already, at waitsAt links deep, or zero.
	waitsIn discover.Lead
	waitsAt int
	// isRetried says that it was set aside, or is on a page that was and has nothing new.
	isRetried bool
}

// choose decides which of the unseen URLs become jobs now, which wait, and which of those that wait have their turn.
func (c *crawl) choose(ctx context.Context, tx pgx.Tx, unseen []JobRow) error {
	links, err := c.withoutTwins(ctx, tx, c.candidates(slices.DeleteFunc(unseen, c.isTooDeep)))
	if err != nil {
		return err
	}
	book, err := c.openBook(ctx, tx, links)
	if err != nil {
		return err
	}
	for _, d := range c.discoveries {
		book.record(d)
	}
	for _, link := range links {
		book.offer(link)
	}
	return book.settle(ctx, tx)
}

// candidates gives each link the likeliest lead that any of its pages gives it, and puts the likeliest first.
// It admits the other rows, such as a listing's entries, at once.
func (c *crawl) candidates(rows []JobRow) []*candidateLink {
	if len(rows) == 0 {
		return nil
	}
	pageJobs, failedTrial := map[*discover.Page]jobs.ID{}, map[*discover.Page]bool{}
	for _, d := range c.discoveries {
		if d.Reading != nil {
			pageJobs[d.Reading.Page] = d.Claim.Job
			failedTrial[d.Reading.Page] = d.Claim.OnTrial && !d.Novelty().IsNew()
		}
	}
	type source struct {
		*discover.Link
		lead discover.Lead
	}
	isUnseen, best := urlsOf(rows), map[jobs.URL]source{}
	for _, job := range c.found.Jobs {
		if job.Link == nil || !isUnseen[job.URL] {
			continue
		}
		found := source{job.Link, job.Link.Lead()}
		if known, isKnown := best[job.URL]; !isKnown || found.lead.Kind() < known.lead.Kind() {
			best[job.URL] = found
		}
	}

	var links []*candidateLink
	seen := map[jobs.URL]bool{}
	for _, row := range rows {
		from, isLink := best[row.URL]
		if !isLink || row.Depth == 0 || row.Error != "" {
			c.admit(row)
			continue
		}
		if seen[from.Same] {
			continue
		}
		seen[from.Same], row.Lead = true, from.lead
		if !from.From.Novelty.IsNew() {
			row.Via = from.From.Lead
		}
		if row.Lead.Kind() <= discover.LeadListed {
			row.After = pageJobs[from.From]
		}
		links = append(links, &candidateLink{
			JobRow: row, same: postgres.URLKey(from.Same), site: siteKeyOf(row.Root), isRetried: failedTrial[from.From],
		})
	}
	slices.SortStableFunc(links, func(a, b *candidateLink) int { return cmp.Compare(a.Lead.Kind(), b.Lead.Kind()) })
	return links
}

// withoutTwins drops the links that the batch has as jobs in another form, and notes which of the others wait already.
func (c *crawl) withoutTwins(ctx context.Context, tx pgx.Tx, links []*candidateLink) (kept []*candidateLink, err error) {
	var steps pgx.Batch
	for _, d := range c.discoveries {
		if same := discover.SameAs(d.Claim.URL); d.Reading != nil && d.Claim.Root == "" && same != d.Claim.URL { // no link has noted it
			c.queueTwins(&steps, []postgres.Key{postgres.URLKey(same)}, []postgres.Key{postgres.URLKey(d.Claim.URL)})
		}
	}
	if len(links) > 0 {
		steps.Queue(`
			SELECT number, coalesce(waiting.lead, 0), coalesce(waiting.depth, 0)
			FROM unnest(@same::uuid[]) WITH ORDINALITY AS new (same, number)
			LEFT JOIN LATERAL (SELECT * FROM fetchmill.crawl_link WHERE batch_id = @batch AND same = new.same LIMIT 1) waiting ON true
			WHERE waiting.lead IS NOT NULL OR (
				SELECT true FROM fetchmill.job
				WHERE batch_id = @batch AND key = ANY (ARRAY[
					new.same, (SELECT key FROM fetchmill.crawl_twin WHERE batch_id = @batch AND same = new.same)])
				LIMIT 1) IS NULL
			ORDER BY number`,
			pgx.NamedArgs{"batch": c.batch, "same": postgres.Column(links, func(l *candidateLink) postgres.Key { return l.same })},
		).Query(func(rows pgx.Rows) error {
			var number, depth int
			var lead discover.Lead
			_, err := pgx.ForEachRow(rows, []any{&number, &lead, &depth}, func() error {
				link := links[number-1]
				link.waitsIn, link.waitsAt = lead, depth
				kept = append(kept, link)
				return nil
			})
			return err
		})
	}
	err = send(ctx, tx, &steps)
	return kept, err
}

func (c *crawl) queueTwins(steps *pgx.Batch, same, keys []postgres.Key) {
	steps.Queue(`
		INSERT INTO fetchmill.crawl_twin (batch_id, same, key) SELECT $1, * FROM unnest($2::uuid[], $3::uuid[])
		ON CONFLICT (batch_id, same) DO UPDATE SET key = excluded.key`, c.batch, same, keys)
}

func send(ctx context.Context, tx pgx.Tx, steps *pgx.Batch) error {
	if steps.Len() == 0 {
		return nil
	}
	return tx.SendBatch(ctx, steps).Close()
}
