package search

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/terms"
)

const (
	// indexAtOnce is how many pages one transaction indexes.
	indexAtOnce = 200
	// catchUpTime bounds what a search waits for pages that are not indexed yet.
	catchUpTime = 2 * time.Second
)

// Indexing runs on the pool of reads, since the engine's connections are cut off if they think for long inside a transaction.
// To lose its commit is only to index again.
const beginIndexing = `
	BEGIN ISOLATION LEVEL READ COMMITTED;
	SET LOCAL synchronous_commit = off; SET LOCAL idle_in_transaction_session_timeout = '5min';
	SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off`

// IndexPages brings some entries of the search index up to date, and reports whether there may be more.
// Any number of processes may call it at once. New and changed pages come before those of a rebuild.
func (s *Index) IndexPages(ctx context.Context) (more bool, err error) {
	if err := s.followStemmers(ctx); err != nil {
		return false, err
	}
	taken, err := s.indexBacklog(ctx)
	if err != nil || taken == indexAtOnce {
		return err == nil, err
	}
	return s.continueRebuild(ctx)
}

const followStemmersSQL = `
	WITH server AS MATERIALIZED (SELECT fetchmill.stemmers() AS name),
	changed AS (UPDATE fetchmill.search_stemmers SET stemmers = name FROM server WHERE stemmers <> name RETURNING true),
	rebuild AS (INSERT INTO fetchmill.search_rebuild SELECT FROM changed ON CONFLICT DO NOTHING)
	SELECT name FROM server`

// followStemmers starts a rebuild if the server's stemmers are not those of the index, as after a move to another major version.
func (s *Index) followStemmers(ctx context.Context) error {
	var stemmers string
	if err := s.db.Engine.QueryRow(ctx, followStemmersSQL).Scan(&stemmers); err != nil {
		return err
	}
	s.vocabularyLock.Lock()
	defer s.vocabularyLock.Unlock()
	if stemmers != s.stemmers {
		s.stemmers, s.vocabulary = stemmers, terms.Vocabulary{}
	}
	return nil
}

// Settle merges the latest entries into the GIN indexes. Until then, each word of each query reads them all.
func (s *Index) Settle(ctx context.Context) error {
	_, err := s.db.Reads.Exec(ctx, `
		SELECT gin_clean_pending_list(oid) FROM pg_class
		WHERE oid IN ('fetchmill.search_entry_terms'::regclass, to_regclass('fetchmill.search_entry_sample'))
		  AND pg_has_role(relowner, 'USAGE') AND (SELECT indisvalid FROM pg_index WHERE indexrelid = oid)`)
	return err
}

const (
	embedLaterSQL = `
		INSERT INTO fetchmill.embed_backlog (url_key)
		SELECT DISTINCT url_key FROM unnest(@urls::uuid[]) AS url_key WHERE EXISTS (SELECT FROM fetchmill.embedder)`
	// What may have no vectors loses them here, since the embed backlog stands still while its server is away.
	dropBarredChunksSQL = `
		DELETE FROM fetchmill.search_chunk WHERE id = ANY (ARRAY(
			SELECT c.id FROM unnest(@urls::uuid[]) AS u (key),
			LATERAL (SELECT bool_and(opts_out) IS NOT false AS is_barred, array_agg(version_id) FILTER (WHERE opts_out) AS opted_out
			         FROM fetchmill.searchable WHERE url_key = u.key) s,
			LATERAL (SELECT id, version_id FROM fetchmill.search_chunk WHERE url_key = u.key OFFSET 0) c
			WHERE EXISTS (SELECT FROM fetchmill.embedder)
			  AND (is_barred OR c.version_id = ANY (opted_out) OR NOT EXISTS (SELECT FROM fetchmill.version WHERE id = c.version_id))))`
)

// indexBacklog takes URLs off the backlog, gives those that have a page new entries in place of their old ones,
// and lists them to be embedded.
func (s *Index) indexBacklog(ctx context.Context) (taken int, err error) {
	err = pgx.BeginTxFunc(ctx, s.db.Reads, pgx.TxOptions{BeginQuery: beginIndexing}, func(tx pgx.Tx) error {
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
		if err := s.replaceEntries(ctx, tx, stale); err != nil {
			return err
		}
		steps := &pgx.Batch{}
		steps.Queue(embedLaterSQL, pgx.NamedArgs{"urls": stale})
		steps.Queue(dropBarredChunksSQL, pgx.NamedArgs{"urls": stale})
		return tx.SendBatch(ctx, steps).Close()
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

// Unindexed counts the pages that wait to be indexed, and reports whether that is because all are indexed anew.
func (s *Index) Unindexed(ctx context.Context) (waiting int64, rebuilding bool, err error) {
	err = s.db.Reads.QueryRow(ctx, `
		SELECT fetchmill.unindexed_pages(NULL), EXISTS (SELECT FROM fetchmill.search_rebuild) OR stemmers <> fetchmill.stemmers()
		FROM fetchmill.search_stemmers`).Scan(&waiting, &rebuilding)
	return waiting, rebuilding, err
}

// CatchUp lets a search find the pages of a moment ago, and reports whether no page is left waiting.
// It leaves a long backlog to the workers. If it may not write, or runs out of time, the search is still right for all other pages.
func (s *Index) CatchUp(ctx context.Context) (complete bool) {
	ctx, cancel := context.WithTimeout(ctx, catchUpTime)
	defer cancel()
	var waiting int
	err := s.db.Engine.QueryRow(ctx, `SELECT fetchmill.unindexed_pages($1)`, indexAtOnce+1).Scan(&waiting)
	if err != nil || waiting == 0 || waiting > indexAtOnce {
		return err == nil && waiting == 0
	}
	if err := s.followStemmers(ctx); err != nil {
		return false
	}
	if _, err := s.continueRebuild(ctx); err != nil {
		return false
	}
	if _, err := s.indexBacklog(ctx); err != nil {
		return false
	}
	// This waits for the workers that had taken some of them.
	_, err = s.db.Reads.Exec(ctx, `SELECT FROM fetchmill.search_backlog ORDER BY id LIMIT $1 FOR KEY SHARE`, indexAtOnce)
	return err == nil
}
