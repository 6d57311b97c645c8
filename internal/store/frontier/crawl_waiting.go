package frontier

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// writeWaiting adds the links that are to wait, and removes those that have become jobs by another lead.
func (b *book) writeWaiting(ctx context.Context, tx pgx.Tx) error {
	var steps pgx.Batch
	var gone []postgres.Key
	for _, link := range b.admitted {
		if link.waitsIn != 0 {
			gone = append(gone, link.same)
		}
	}
	if len(gone) > 0 {
		steps.Queue(`DELETE FROM fetchmill.crawl_link WHERE batch_id = $1 AND same = ANY ($2)`, b.batch, gone)
	}
	type row struct {
		JobRow
		Same    uuid.UUID `json:"same"`
		SiteKey siteKey   `json:"site_key"`
	}
	if len(b.held) > 0 {
		steps.Queue(`
			INSERT INTO fetchmill.crawl_link (batch_id, same, site, lead, via, depth, trusted, url, start_url, scope_root)
			SELECT $1, same, site_key, lead, coalesce(via, 0), depth, trusted IS TRUE, url, start_url, scope_root
			FROM jsonb_to_recordset($2) AS new (
				same uuid, site_key integer, lead integer, via integer, depth integer, trusted boolean, url text, start_url text, scope_root text)
			ON CONFLICT (batch_id, same) DO UPDATE SET (lead, via, depth) = (excluded.lead, excluded.via, excluded.depth)`,
			b.batch, postgres.JSONB(postgres.Column(b.held, func(link *candidateLink) row { return row{link.JobRow, link.same, link.site} })))
	}
	return send(ctx, tx, &steps)
}

// takeWaiting removes some links from a ledger's queue, from a place on. It returns those that the batch still wants, and how many it took.
func (b *book) takeWaiting(ctx context.Context, tx pgx.Tx, l *ledger, place, count int) (links []*candidateLink, taken int, err error) {
	type waiting struct {
		Same             postgres.Key
		Via              discover.Lead
		Depth            int
		Trusted          bool
		URL, Start, Root jobs.URL
	}
	found, err := postgres.Collect[waiting](ctx, tx, `
		WITH taken AS (
			DELETE FROM fetchmill.crawl_link
			WHERE batch_id = @batch AND same = ANY (ARRAY(
				SELECT same FROM fetchmill.crawl_link WHERE (batch_id, site, lead) = (@batch, @site, @lead)
				ORDER BY id OFFSET @place LIMIT @count))
			RETURNING *)
		SELECT same, via, depth, trusted, url, start_url, scope_root FROM taken ORDER BY id`,
		pgx.NamedArgs{"batch": b.batch, "site": l.site, "lead": l.Lead, "place": place, "count": count})
	if err != nil {
		return nil, 0, err
	}
	rules, err := discover.NewRules(b.filters)
	if err != nil {
		return nil, 0, err
	}
	admission, byURL := Admission{Batch: b.batch, Reuse: b.found.Reuse}, map[jobs.URL]waiting{}
	for _, w := range found {
		if byURL[w.URL] = w; rules.Wants(w.URL) {
			job := NewJob{URL: w.URL, Input: string(w.URL), Kind: jobs.KindPage, Start: w.Start, Root: w.Root, Depth: w.Depth, Trusted: w.Trusted}
			admission.Jobs = append(admission.Jobs, job)
		}
	}
	rows, err := screen(ctx, tx, admission)
	for _, row := range slices.DeleteFunc(rows, b.isTooDeep) {
		row.Lead, row.Via = l.Lead, byURL[row.URL].Via
		links = append(links, &candidateLink{JobRow: row, same: byURL[row.URL].Same, site: l.site})
	}
	return links, len(found), err
}
