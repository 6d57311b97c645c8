package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/terms"
)

const (
	// indexAtOnce is how many pages one transaction indexes.
	indexAtOnce = 200
	// catchUpTime bounds what a search waits for pages that are not indexed yet.
	catchUpTime = 2 * time.Second
)

type searchEntry struct {
	urlKey  key
	version VersionID
	terms.Entry
}

// HasIndexBacklog reports whether any page waits for IndexPages.
func (s *Store) HasIndexBacklog(ctx context.Context) (waiting bool, err error) {
	err = s.engine.QueryRow(ctx, `SELECT EXISTS (SELECT FROM fetchmill.search_backlog)`).Scan(&waiting)
	return waiting, err
}

// IndexPages brings some entries of the search index up to date, and reports whether there may be more.
// Any number of processes may call it at once.
func (s *Store) IndexPages(ctx context.Context) (more bool, err error) {
	// The engine's connections are cut off if they think for long inside a transaction.
	err = pgx.BeginTxFunc(ctx, s.reads, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		// To lose this commit is only to index again.
		_, err := tx.Exec(ctx, `
			SET LOCAL synchronous_commit = off; SET LOCAL work_mem = '64MB'; SET LOCAL idle_in_transaction_session_timeout = '1min';
			SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off`)
		if err != nil {
			return err
		}
		// A URL may be listed twice. Its lock keeps a slow indexer from writing over a later one.
		var stale []key
		err = tx.QueryRow(ctx, `
			WITH taken AS (
				DELETE FROM fetchmill.search_backlog
				WHERE ctid = ANY (ARRAY(
					SELECT ctid FROM fetchmill.search_backlog WHERE pg_try_advisory_xact_lock(uuid_hash_extended(url_key, 0))
					LIMIT $1 FOR UPDATE SKIP LOCKED))
				RETURNING url_key)
			SELECT ARRAY(SELECT url_key FROM taken)`, indexAtOnce).Scan(&stale)
		if err != nil || len(stale) == 0 {
			return err
		}
		more = len(stale) == indexAtOnce
		entries, err := readEntries(ctx, tx, stale)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `DELETE FROM fetchmill.search_entry WHERE url_key = ANY ($1)`, stale); err != nil {
			return err
		}
		return copyRows(ctx, tx, "search_entry", entries, []string{"url_key", "version_id", "keys", "weights"},
			func(e searchEntry) []any { return []any{e.urlKey, e.version, e.Keys, e.Weights} })
	})
	return more, err
}

// readEntries makes the entries of those URLs that have a page.
func readEntries(ctx context.Context, tx pgx.Tx, urls []key) ([]searchEntry, error) {
	rows, _ := tx.Query(ctx, `
		SELECT p.url_key, c.id, c.site, coalesce(c.title, ''),
		       -- Counting characters costs more than sending them.
		       CASE WHEN octet_length(c.markdown) <= fetchmill.searched_length() THEN c.markdown
		            ELSE left(c.markdown, fetchmill.searched_length()) END
		FROM fetchmill.page p JOIN fetchmill.version c ON c.id = p.version_id
		WHERE p.url_key = ANY ($1) AND NOT p.gone`, urls) // rows carry the error
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (e searchEntry, err error) {
		var site, title, markdown string
		if err = row.Scan(&e.urlKey, &e.version, &site, &title, &markdown); err == nil {
			e.Entry = terms.Of(site, title, markdown)
		}
		return e, err
	})
}

// CatchUpIndex lets a search find the pages of a moment ago. It leaves a long backlog to the workers,
// and gives up in silence, since the search is still right for all other pages.
func (s *Store) CatchUpIndex(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, catchUpTime)
	defer cancel()
	var waiting []key
	err := s.engine.QueryRow(ctx, `SELECT ARRAY(SELECT url_key FROM fetchmill.search_backlog LIMIT $1)`, indexAtOnce+1).Scan(&waiting)
	if err != nil || len(waiting) == 0 || len(waiting) > indexAtOnce {
		return
	}
	if _, err := s.IndexPages(ctx); err == nil {
		// This waits for the workers that had taken some of them.
		_, _ = s.reads.Exec(ctx, `SELECT FROM fetchmill.search_backlog WHERE url_key = ANY ($1) FOR KEY SHARE`, waiting)
	}
}
