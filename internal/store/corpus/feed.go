package corpus

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// news is a range of the change log, for the corpus or for one batch.
type news struct {
	// keys are those of the URLs that have come, changed or gone, in order.
	keys []postgres.Key
	// replaced are those among them that had a page before, unless it is known to have failed the condition.
	replaced []postgres.Key
	// duplicates are other URLs, which have had a text that has come or gone. It is read only for WithDuplicates.
	duplicates []postgres.Key
	// isCut says that the log may have more keys after these.
	isCut bool
}

// logPart narrows a range of the log to some of its rows, in the order of their keys. The zero value takes all.
type logPart struct {
	after postgres.Key
	rows  int
}

func (n *news) has(key postgres.Key) bool      { return containsKey(n.keys, key) }
func (n *news) replaces(key postgres.Key) bool { return containsKey(n.replaced, key) }

func containsKey(sorted []postgres.Key, key postgres.Key) bool {
	_, found := slices.BinarySearchFunc(sorted, key, compareKeys)
	return found
}

const (
	selectNewsSQL = `
		SELECT url_key, bool_or(replaced), count(*) FROM (
			SELECT url_key, former IS NOT NULL AS replaced FROM fetchmill.change
			WHERE at > @since AND (feeds IS NULL OR @batch = ANY (feeds)) AND url IS NULL AND url_key > @after
			ORDER BY url_key LIMIT @limit) part
		GROUP BY url_key ORDER BY url_key`
	selectDuplicatesSQL = `
		WITH changed AS MATERIALIZED (
			SELECT url_key, former FROM fetchmill.change WHERE at > @since AND (feeds IS NULL OR @batch = ANY (feeds))
		), text (hash) AS (
			SELECT unnest(former) FROM changed
			UNION SELECT markdown_sha256 FROM fetchmill.version WHERE url_key IN (SELECT url_key FROM changed))
		SELECT DISTINCT url_key FROM fetchmill.version WHERE substr(markdown_sha256, 1, 8) IN (SELECT substr(hash, 1, 8) FROM text)`
	selectFormerSQL = `
		SELECT DISTINCT encode(unnest(former), 'hex') FROM fetchmill.change
		WHERE at > @since AND (feeds IS NULL OR @batch = ANY (feeds))`
	selectTombstonesSQL = `
		SELECT at, url_key, url FROM fetchmill.change
		WHERE at >= @at AND at > @since AND (at, url_key) > (@at, @key) AND @batch = ANY (feeds) AND url IS NOT NULL
		  AND fetchmill.is_on_hosts(url, @hosts)
		ORDER BY at, url_key LIMIT @limit`
	selectFeedStartSQL = `
		SELECT max(at) FROM fetchmill.feed_start WHERE batch IN ('', (SELECT name FROM fetchmill.batch WHERE id = @batch))`
)

func (e *Export) logRange() pgx.NamedArgs {
	return pgx.NamedArgs{"since": e.Since, "batch": e.Batch, "hosts": e.Hosts}
}

// readNews reads to the end of the log, which may lie past the watermark. The next export then repeats those changes.
func (e *Export) readNews(ctx context.Context, part logPart) error {
	var key postgres.Key
	var replaced bool
	var count, total int
	args := e.logRange()
	args["after"], args["limit"] = part.after, postgres.OrNull(part.rows)
	rows, _ := e.corpus.db.Reads.Query(ctx, selectNewsSQL, args) // rows carry the error
	_, err := pgx.ForEachRow(rows, []any{&key, &replaced, &count}, func() error {
		total += count
		e.news.keys = append(e.news.keys, key)
		if replaced {
			e.news.replaced = append(e.news.replaced, key)
		}
		return nil
	})
	e.news.isCut = part.rows > 0 && total == part.rows
	if err == nil && e.WithDuplicates {
		err = e.readDuplicates(ctx)
	}
	if err != nil {
		return err
	}
	if err := e.dropOutsiders(ctx); err != nil {
		return err
	}
	return e.checkLogReaches(ctx)
}

func (e *Export) readDuplicates(ctx context.Context) error {
	rows, _ := e.corpus.db.Reads.Query(ctx, selectDuplicatesSQL, e.logRange()) // rows carry the error
	keys, err := pgx.CollectRows(rows, pgx.RowTo[postgres.Key])
	e.news.duplicates = slices.DeleteFunc(keys, e.news.has)
	return err
}

// checkLogReaches follows each reading of the log, since a prune may have shortened it meanwhile.
func (e *Export) checkLogReaches(ctx context.Context) error {
	var start *time.Time
	if err := e.corpus.db.Reads.QueryRow(ctx, selectFeedStartSQL, e.logRange()).Scan(&start); err != nil {
		return err
	}
	if start == nil || e.Since.IsZero() || !e.Since.Before(*start) {
		return nil
	}
	return &jobs.OptionError{Option: "changed-since", Problem: fmt.Sprintf(
		"is older than the change log, which a prune has cut at %s; export the whole again, and follow on from there",
		start.UTC().Format(time.RFC3339Nano))}
}

// Former returns the hash of each Markdown that some URL had before a change after Since.
func (e *Export) Former(ctx context.Context) ([]string, error) {
	if e.Since.IsZero() {
		return nil, nil
	}
	rows, _ := e.corpus.db.Reads.Query(ctx, selectFormerSQL, e.logRange()) // rows carry the error
	hashes, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return nil, err
	}
	return hashes, e.checkLogReaches(ctx)
}

// Tombstones yields each URL that was deleted, or left the batch, after Since. Where does not apply, since nothing is left to ask it of.
func (e *Export) Tombstones(ctx context.Context) iter.Seq2[jobs.URL, error] {
	type tombstone struct {
		At  time.Time
		Key postgres.Key
		URL jobs.URL
	}
	return func(yield func(jobs.URL, error) bool) {
		last := tombstone{At: e.Since}
		for more := true; more; {
			args := e.logRange()
			args["at"], args["key"], args["limit"] = last.At, last.Key, exportWindow
			window, err := postgres.Collect[tombstone](ctx, e.corpus.db.Reads, selectTombstonesSQL, args)
			if err == nil {
				err = e.checkLogReaches(ctx)
			}
			if err != nil {
				yield("", err)
				return
			}
			for _, last = range window {
				if !yield(last.URL, nil) {
					return
				}
			}
			more = len(window) == exportWindow
		}
	}
}
