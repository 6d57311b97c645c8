package search

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/terms"
)

const (
	// indexAtOnce is how many pages one transaction indexes.
	indexAtOnce = 200
	// catchUpTime bounds what a search waits for pages that are not indexed yet.
	catchUpTime = 2 * time.Second
)

type searchEntry struct {
	id      terms.EntryID
	urlKey  postgres.Key
	version corpus.VersionID
}

// IndexPages brings some entries of the search index up to date, and reports whether there may be more.
// Any number of processes may call it at once.
func (s *Index) IndexPages(ctx context.Context) (more bool, err error) {
	taken, replaced, err := s.addSegment(ctx)
	if err != nil || taken == 0 {
		return false, err
	}
	return taken == indexAtOnce, s.tidySegments(ctx, replaced > 0)
}

// indexing runs a transaction on the pool of reads, since the engine's connections are cut off if they think for long inside one.
func (s *Index) indexing(ctx context.Context, do func(pgx.Tx) error) error {
	// To lose its commit is only to index again.
	const begin = `
		BEGIN ISOLATION LEVEL READ COMMITTED;
		SET LOCAL synchronous_commit = off; SET LOCAL idle_in_transaction_session_timeout = '1min';
		SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off`
	return pgx.BeginTxFunc(ctx, s.db.Reads, pgx.TxOptions{BeginQuery: begin}, do)
}

// addSegment takes URLs off the backlog, and gives those that have a page new entries in place of their old ones.
func (s *Index) addSegment(ctx context.Context) (taken int, replaced int64, err error) {
	err = s.indexing(ctx, func(tx pgx.Tx) error {
		// A URL may be listed twice. Its lock keeps a slow indexer from writing over a later one.
		var stale []postgres.Key
		err := tx.QueryRow(ctx, `
			WITH taken AS (
				DELETE FROM fetchmill.search_backlog
				WHERE ctid = ANY (ARRAY(
					SELECT ctid FROM fetchmill.search_backlog WHERE pg_try_advisory_xact_lock(uuid_hash_extended(url_key, 0))
					LIMIT $1 FOR UPDATE SKIP LOCKED))
				RETURNING url_key)
			SELECT ARRAY(SELECT url_key FROM taken)`, indexAtOnce).Scan(&stale)
		if taken = len(stale); err != nil || taken == 0 {
			return err
		}
		tag, err := tx.Exec(ctx, `DELETE FROM fetchmill.search_entry WHERE url_key = ANY ($1)`, stale)
		if replaced = tag.RowsAffected(); err != nil {
			return err
		}
		var segment terms.Segment
		entries, err := readEntries(ctx, tx, stale, &segment)
		if err != nil {
			return err
		}
		err = postgres.CopyRows(ctx, tx, "search_entry", entries, []string{"id", "url_key", "version_id"},
			func(e searchEntry) []any { return []any{e.id, e.urlKey, e.version} })
		if err != nil {
			return err
		}
		return insertSegment(ctx, tx, &segment)
	})
	return taken, replaced, err
}

// readEntries adds the pages of some URLs to a segment.
func readEntries(ctx context.Context, tx pgx.Tx, urls []postgres.Key, segment *terms.Segment) ([]searchEntry, error) {
	rows, _ := tx.Query(ctx, `
		SELECT nextval('fetchmill.search_entry_id_seq'), p.url_key, c.id, c.site, coalesce(c.title, ''),
		       -- Counting characters costs more than sending them.
		       CASE WHEN octet_length(c.markdown) <= fetchmill.searched_length() THEN c.markdown
		            ELSE left(c.markdown, fetchmill.searched_length()) END
		FROM (SELECT * FROM fetchmill.page WHERE url_key = ANY ($1) AND NOT gone ORDER BY version_id) p,
		LATERAL (SELECT * FROM fetchmill.version WHERE id = p.version_id LIMIT 1) c`, urls) // rows carry the error
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (e searchEntry, err error) {
		var site, title, markdown string
		if err = row.Scan(&e.id, &e.urlKey, &e.version, &site, &title, &markdown); err == nil {
			segment.Add(e.id, terms.Of(site, title, markdown))
		}
		return e, err
	})
}

// CatchUpIndex lets a search find the pages of a moment ago. It leaves a long backlog to the workers,
// and gives up in silence, since the search is still right for all other pages.
func (s *Index) CatchUpIndex(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, catchUpTime)
	defer cancel()
	var waiting []postgres.Key
	err := s.db.Engine.QueryRow(ctx, `SELECT ARRAY(SELECT url_key FROM fetchmill.search_backlog LIMIT $1)`, indexAtOnce+1).Scan(&waiting)
	if err != nil || len(waiting) == 0 || len(waiting) > indexAtOnce {
		return
	}
	if _, _, err := s.addSegment(ctx); err == nil {
		// This waits for the workers that had taken some of them.
		_, _ = s.db.Reads.Exec(ctx, `SELECT FROM fetchmill.search_backlog WHERE url_key = ANY ($1) FOR KEY SHARE`, waiting)
	}
}
