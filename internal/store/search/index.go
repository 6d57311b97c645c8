package search

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

const (
	// indexAtOnce is how many pages one transaction indexes.
	indexAtOnce = 200
	// catchUpTime bounds what a search waits for pages that are not indexed yet.
	catchUpTime = 2 * time.Second
)

// IndexPages brings some entries of the search index up to date, and reports whether there may be more.
// Any number of processes may call it at once. New and changed pages come before those of a rebuild.
func (s *Index) IndexPages(ctx context.Context) (more bool, err error) {
	taken, err := s.indexBacklog(ctx)
	if err != nil || taken == indexAtOnce {
		return err == nil, err
	}
	return s.continueRebuild(ctx)
}

// indexBacklog takes URLs off the backlog, and gives those that have a page new entries in place of their old ones.
func (s *Index) indexBacklog(ctx context.Context) (taken int, err error) {
	// It runs on the pool of reads, since the engine's connections are cut off if they think for long inside a transaction.
	// To lose its commit is only to index again.
	const begin = `
		BEGIN ISOLATION LEVEL READ COMMITTED;
		SET LOCAL synchronous_commit = off; SET LOCAL idle_in_transaction_session_timeout = '5min';
		SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off`
	err = pgx.BeginTxFunc(ctx, s.db.Reads, pgx.TxOptions{BeginQuery: begin}, func(tx pgx.Tx) error {
		// A URL may be listed twice. Its lock keeps a slow indexer from writing over a later one.
		var stale []postgres.Key
		err := tx.QueryRow(ctx, `
			WITH taken AS (
				DELETE FROM fetchmill.search_backlog
				WHERE id = ANY (ARRAY(
					SELECT id FROM fetchmill.search_backlog WHERE pg_try_advisory_xact_lock(uuid_hash_extended(url_key, 0))
					ORDER BY id LIMIT $1 FOR UPDATE SKIP LOCKED))
				RETURNING url_key)
			SELECT ARRAY(SELECT url_key FROM taken)`, indexAtOnce).Scan(&stale)
		if taken = len(stale); err != nil || taken == 0 {
			return err
		}
		return s.replaceEntries(ctx, tx, stale)
	})
	return taken, err
}

// continueRebuild moves the next pages of a rebuild to the backlog, and reports whether there were any.
func (s *Index) continueRebuild(ctx context.Context) (moved bool, err error) {
	tag, err := s.db.Engine.Exec(ctx, `
		WITH rebuild AS (
			DELETE FROM fetchmill.search_rebuild
			WHERE next_key = (SELECT next_key FROM fetchmill.search_rebuild LIMIT 1 FOR UPDATE SKIP LOCKED)
			RETURNING ARRAY(SELECT url_key FROM fetchmill.page WHERE url_key >= next_key ORDER BY url_key LIMIT $1::integer + 1) AS keys
		), rest AS (
			INSERT INTO fetchmill.search_rebuild SELECT keys[$1 + 1] FROM rebuild WHERE cardinality(keys) > $1 ON CONFLICT DO NOTHING)
		INSERT INTO fetchmill.search_backlog (url_key) SELECT unnest(keys[:$1]) FROM rebuild`, indexAtOnce)
	return tag.RowsAffected() > 0, err
}

// CatchUp lets a search find the pages of a moment ago, and reports whether no page is left waiting.
// It leaves a long backlog to the workers. If it may not write, or runs out of time, the search is still right for all other pages.
func (s *Index) CatchUp(ctx context.Context) (complete bool) {
	ctx, cancel := context.WithTimeout(ctx, catchUpTime)
	defer cancel()
	var waiting int
	if err := s.db.Engine.QueryRow(ctx, `SELECT fetchmill.unindexed_pages($1)`, indexAtOnce+1).Scan(&waiting); err != nil || waiting == 0 || waiting > indexAtOnce {
		return waiting == 0
	}
	if _, err := s.continueRebuild(ctx); err != nil {
		return false
	}
	if _, err := s.indexBacklog(ctx); err != nil {
		return false
	}
	// This waits for the workers that had taken some of them.
	_, err := s.db.Reads.Exec(ctx, `SELECT FROM fetchmill.search_backlog ORDER BY id LIMIT $1 FOR KEY SHARE`, indexAtOnce)
	return err == nil
}
