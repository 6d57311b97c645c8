package reports

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/jobs"
)

// Pattern counts a batch's URLs of one kind.
type Pattern struct {
	Pattern string `json:"pattern"`
	// Fetched counts the jobs that are done or have failed, and NewText those whose page added to a crawl's text.
	Fetched int64 `json:"fetched"`
	NewText int64 `json:"new_text"`
	// Queued includes the links that wait for their turn to become jobs.
	Queued   int64    `json:"queued"`
	SetAside int64    `json:"set_aside"`
	Example  jobs.URL `json:"example"`
}

// Total counts its URLs.
func (p Pattern) Total() int64 { return p.Fetched + p.Queued + p.SetAside }

const (
	// maxPatterns bounds the memory of Patterns. The URLs of any more count as otherPatterns.
	maxPatterns   = 100_000
	otherPatterns = "(other)"
)

// Patterns reads every URL of a batch, and returns their patterns, largest first.
func (s *Reports) Patterns(ctx context.Context, batch jobs.BatchID) ([]Pattern, error) {
	rows, _ := s.db.Reads.Query(ctx, `
		SELECT url, (state IN ('done', 'failed'))::integer, (novelty >= @new IS TRUE)::integer, (state IN ('queued', 'running'))::integer, 0
		FROM fetchmill.job WHERE batch_id = @batch AND kind = 'page' AND site <> '' AND state <> 'cancelled'
		UNION ALL
		SELECT url, 0, 0, (NOT set_aside)::integer, set_aside::integer
		FROM fetchmill.crawl_link JOIN fetchmill.crawl_ledger USING (batch_id, site, lead) WHERE batch_id = @batch`,
		pgx.NamedArgs{"batch": batch, "new": discover.Unindexed})
	byName := map[string]Pattern{}
	var row Pattern
	_, err := pgx.ForEachRow(rows, []any{&row.Example, &row.Fetched, &row.NewText, &row.Queued, &row.SetAside}, func() error {
		name := discover.Pattern(row.Example)
		if _, isKnown := byName[name]; !isKnown && len(byName) >= maxPatterns {
			name = otherPatterns
		}
		sum := byName[name]
		byName[name] = Pattern{
			Pattern: name, Example: cmp.Or(sum.Example, row.Example),
			Fetched: sum.Fetched + row.Fetched, NewText: sum.NewText + row.NewText,
			Queued: sum.Queued + row.Queued, SetAside: sum.SetAside + row.SetAside,
		}
		return nil
	})
	patterns := slices.AppendSeq([]Pattern{}, maps.Values(byName))
	slices.SortFunc(patterns, func(a, b Pattern) int {
		return cmp.Or(cmp.Compare(b.Total(), a.Total()), cmp.Compare(a.Pattern, b.Pattern))
	})
	return patterns, err
}

// IsGrowing reports whether a batch crawls, and has found new URLs in the last minute or has some waiting.
func (s *Reports) IsGrowing(ctx context.Context, batch jobs.BatchID) (growing bool, err error) {
	err = s.db.Reads.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM fetchmill.batch WHERE id = $1 AND options -> 'crawl' = 'true' AND NOT 'max-pages' = ANY (limits))
		   AND (coalesce((SELECT sum(n) > 0 FROM fetchmill.tally WHERE batch_id = $1 AND at > now() - interval '1 minute'), false)
		        OR EXISTS (SELECT FROM fetchmill.crawl_ledger WHERE batch_id = $1 AND waiting > 0 AND NOT set_aside))`, batch).Scan(&growing)
	return growing, err
}
