package corpus

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// An outsider is a changed URL whose earlier pages all failed the export's condition. No copy has it, and so it needs no delete.
// Wherever the log cannot show that, the delete is sent.

var meta = regexp.MustCompile(`(?i)\bmeta\b`)

// beyondReading is what a condition can name that a page's former visit does not tell: three columns, and the row as a whole.
var beyondReading = regexp.MustCompile(`(?i)\b(signals|fields|changed_at)\b|\bpages\b"?\s*($|[^."\s]|\.\s*\*)`)

const (
	selectFormerVisitsSQL = `
		SELECT url_key, former_visit FROM fetchmill.change
		WHERE at > @since AND @batch = ANY (feeds) AND former_visit IS NOT NULL`
	// selectSuspectsSQL takes the present row for one key, and the condition. Its arguments are the keys, the batch,
	// the visits, and whether the condition names meta. That may have changed with no row in the log while a page was gone.
	selectSuspectsSQL = `
		SELECT key FROM unnest($1::uuid[], $3::bigint[]) AS wanted (key, visit)
		WHERE NOT EXISTS (
			SELECT FROM (
				SELECT r.*, present.meta FROM fetchmill.reading r, (%s) present
				WHERE r.visit_id = wanted.visit AND NOT ($4 AND present.gone) LIMIT 1) pages
			WHERE NOT (%s) OFFSET 0)`
	// A change to any export counts here, since it may have rewritten what a former visit reads as.
	selectUntracedSQL = `
		SELECT DISTINCT url_key FROM fetchmill.change
		WHERE at > @since AND former_visit IS NULL AND (former IS NOT NULL OR @of_meta AND @batch = ANY (feeds))`
)

// suspect is a URL that may have passed the condition.
type suspect struct{ Key postgres.Key }

// dropOutsiders takes them out of the URLs that are replaced.
func (e *Export) dropOutsiders(ctx context.Context) error {
	if len(e.news.replaced) == 0 || !e.hasCondition() || e.driftsUnlogged() || e.conditionNames(beyondReading) {
		return nil
	}
	suspects, err := e.formerMatches(ctx)
	if errors.Is(err, ErrBadCondition) { // as a cast may, on an earlier text alone
		return nil
	} else if err != nil {
		return err
	}
	// This comes second, so that it sees each rewrite which the condition has seen.
	args := e.logRange()
	args["of_meta"] = e.conditionNames(meta)
	untraced, err := postgres.Collect[suspect](ctx, e.corpus.db.Reads, selectUntracedSQL, args)
	if err != nil {
		return err
	}
	keys := postgres.Column(append(suspects, untraced...), func(s suspect) postgres.Key { return s.Key })
	slices.SortFunc(keys, compareKeys)
	e.news.replaced = slices.DeleteFunc(e.news.replaced, func(key postgres.Key) bool { return !containsKey(keys, key) })
	return nil
}

// formerMatches returns the URLs with a former visit that passes the condition, or is no longer stored.
func (e *Export) formerMatches(ctx context.Context) (suspects []suspect, err error) {
	type former struct {
		Key   postgres.Key
		Visit VisitID
	}
	formers, err := postgres.Collect[former](ctx, e.corpus.db.Reads, selectFormerVisitsSQL, e.logRange())
	if err != nil {
		return nil, err
	}
	query := fmt.Sprintf(selectSuspectsSQL, e.source(), e.condition())
	for window := range slices.Chunk(formers, exportWindow) {
		keys := postgres.Column(window, func(f former) postgres.Key { return f.Key })
		visits := postgres.Column(window, func(f former) VisitID { return f.Visit })
		found, err := ask[suspect](ctx, e, query, keys, e.Batch, visits, e.conditionNames(meta))
		if err != nil {
			return nil, err
		}
		suspects = append(suspects, found...)
	}
	return suspects, nil
}
