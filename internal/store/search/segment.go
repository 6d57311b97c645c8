package search

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/terms"
)

const (
	// A search looks into every segment. So mergeWidth segments of about one size become one,
	// until that has fullSegment postings, which bounds the memory of a merge.
	mergeWidth  = 8
	fullSegment = 1 << 18

	likeSegments = `
		SELECT id FROM fetchmill.search_segment WHERE postings < $2 AND floor(log($1::integer, postings)) = (
			SELECT floor(log($1::integer, postings)) FROM fetchmill.search_segment WHERE postings < $2
			GROUP BY 1 HAVING count(*) >= $1::integer ORDER BY 1 LIMIT 1)
		LIMIT $1::integer FOR UPDATE SKIP LOCKED`
	// hollowSegment looks at one segment, at random, and returns it if most of its pages have changed or gone since.
	hollowSegment = `
		SELECT id FROM fetchmill.search_segment s
		WHERE id = (SELECT id FROM fetchmill.search_segment ORDER BY random() LIMIT 1)
		  AND 2 * (SELECT count(*) FROM fetchmill.search_entry WHERE id = ANY (s.entries)) < pages
		FOR UPDATE SKIP LOCKED`
)

func insertSegment(ctx context.Context, tx pgx.Tx, segment *terms.Segment) error {
	if segment.Postings() == 0 {
		return nil
	}
	var id int64
	err := tx.QueryRow(ctx, `INSERT INTO fetchmill.search_segment (postings, pages, entries) VALUES ($1, $2, $3) RETURNING id`,
		segment.Postings(), len(segment.Entries), segment.Entries).Scan(&id)
	if err != nil {
		return err
	}
	return postgres.CopyRows(ctx, tx, "search_block", segment.Blocks(), []string{"segment", "last_key", "keys", "ends", "entries", "weights"},
		func(b terms.Block) []any {
			return []any{id, b.Keys[len(b.Keys)-1], b.Keys, b.Ends, b.Entries, b.Weights}
		})
}

// tidySegments merges small segments and, after entries were replaced, looks for one that is mostly dead weight.
func (s *Index) tidySegments(ctx context.Context, replaced bool) (err error) {
	for merged := true; merged && err == nil; {
		merged, err = s.mergeSegments(ctx, mergeWidth, likeSegments, mergeWidth, fullSegment)
	}
	for merged := replaced; merged && err == nil; {
		merged, err = s.mergeSegments(ctx, 1, hollowSegment)
	}
	return err
}

// mergeSegments replaces the segments that a query locks, if they are at least atLeast, by one that has their living entries.
func (s *Index) mergeSegments(ctx context.Context, atLeast int, query string, args ...any) (merged bool, err error) {
	err = s.indexing(ctx, func(tx pgx.Tx) error {
		var ids []int64
		if err := tx.QueryRow(ctx, `SELECT ARRAY(`+query+`)`, args...).Scan(&ids); err != nil || len(ids) < atLeast {
			return err
		}
		var living []terms.EntryID
		var postings int
		err := tx.QueryRow(ctx, `
			WITH old AS (DELETE FROM fetchmill.search_segment WHERE id = ANY ($1) RETURNING *)
			SELECT ARRAY(SELECT id FROM fetchmill.search_entry WHERE id = ANY (ARRAY(SELECT unnest(entries) FROM old))),
			       (SELECT sum(postings) FROM old)`, ids).Scan(&living, &postings)
		if err != nil {
			return err
		}
		segment := terms.MergeOf(living, postings)
		var block terms.Block
		rows, _ := tx.Query(ctx, `
			DELETE FROM fetchmill.search_block WHERE segment = ANY ($1) RETURNING keys, ends, entries, weights`, ids) // rows carry the error
		_, err = pgx.ForEachRow(rows, []any{&block.Keys, &block.Ends, &block.Entries, &block.Weights}, func() error {
			segment.Merge(block)
			return nil
		})
		if merged = true; err != nil {
			return err
		}
		return insertSegment(ctx, tx, segment)
	})
	return merged, err
}
