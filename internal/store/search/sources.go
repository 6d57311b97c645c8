package search

import (
	"context"
	"slices"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Source is a batch or a site to which a search can be narrowed.
type Source struct {
	Name  string `json:"name"`
	Pages int64  `json:"pages"`
}

// sampled is the share of the index that is read to count the pages of each site: all, up to some 20,000 pages.
const sampled = `least(1, 4e6 / greatest(1, pg_relation_size('fetchmill.search_entry')))`

// PublicSources returns some of the batches, newest first, and of the sites, largest first, whose pages a search with PublicOnly finds.
// It leaves out the batches of submit_batch, since whoever knows the name of one may cancel it.
func (s *Index) PublicSources(ctx context.Context, offset, limit int) (batches, sites []Source, err error) {
	s.CatchUp(ctx)
	type batch struct {
		Source
		Options jobs.Options
	}
	all, err := postgres.Collect[batch](ctx, s.db.Reads, `
		SELECT name, (SELECT coalesce(sum(n), 0)::bigint FROM fetchmill.tally WHERE batch_id = b.id AND state = 'done' AND kind = 'page'), options
		FROM fetchmill.batch b
		WHERE source IN ('enqueue', 'nats') AND NOT EXISTS (SELECT FROM fetchmill.origin_header WHERE batch_id = b.id)
		  AND NOT EXISTS (SELECT FROM fetchmill.site_cookies WHERE batch_id = b.id)
		  AND NOT EXISTS (SELECT FROM fetchmill.origin_steps WHERE batch_id = b.id AND private) ORDER BY id DESC`)
	if err != nil {
		return nil, nil, err
	}
	all = slices.DeleteFunc(all, func(b batch) bool { return b.Options.Private() || b.Options.NoIndex })
	all = all[min(offset, len(all)):]
	batches = postgres.Column(all[:min(limit, len(all))], func(b batch) Source { return b.Source })
	sites, err = postgres.Collect[Source](ctx, s.db.Reads, `
		SELECT site, (count(*) / (SELECT `+sampled+`))::bigint
		FROM fetchmill.search_entry TABLESAMPLE SYSTEM (100 * `+sampled+`) REPEATABLE (0) WHERE part = 0 AND NOT private
		GROUP BY site ORDER BY count(*) DESC, site OFFSET $1 LIMIT $2`, offset, limit)
	return batches, sites, err
}
