// Package erase removes URLs from the corpus or from one batch, and keeps the list of those that are blocked.
package erase

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// urlsAtOnce is how many URLs one transaction erases. No worker stores a body meanwhile.
	urlsAtOnce = 200
	// maxPasses bounds the chase of a crawl that finds URLs again while they are being erased.
	maxPasses = 10
)

// Eraser erases URLs.
type Eraser struct {
	db       *postgres.DB
	corpus   *corpus.Corpus
	bodies   *bodies.Store
	frontier *frontier.Frontier
}

// New returns the Eraser of a database.
func New(db *postgres.DB, corpus *corpus.Corpus, bodies *bodies.Store, frontier *frontier.Frontier) *Eraser {
	return &Eraser{db, corpus, bodies, frontier}
}

// Counts say what was erased.
type Counts struct {
	Pages    int64 `json:"pages"`
	Versions int64 `json:"versions"`
	Checks   int64 `json:"checks"`
	Jobs     int64 `json:"jobs"`
	// Blocks counts the URLs and hosts that were blocked, or unblocked.
	Blocks int64 `json:"blocks"`
}

func (c *Counts) add(more Counts) {
	*c = Counts{c.Pages + more.Pages, c.Versions + more.Versions, c.Checks + more.Checks, c.Jobs + more.Jobs, c.Blocks + more.Blocks}
}

// Count returns what Erase would erase, and changes nothing.
func (e *Eraser) Count(ctx context.Context, filter Filter) (total Counts, err error) {
	keys, err := e.choose(ctx, filter)
	if err != nil {
		return total, err
	}
	for some := range slices.Chunk(keys, urlsAtOnce) {
		counts, err := postgres.One[Counts](ctx, e.db.Reads, `
			SELECT (SELECT count(*) FROM fetchmill.page WHERE url_key = ANY ($1) AND NOT gone),
			       (SELECT count(*) FROM fetchmill.version WHERE url_key = ANY ($1)),
			       (SELECT count(*) FROM fetchmill.visit WHERE url_key = ANY ($1)),
			       (SELECT count(*) FROM (`+jobsOfURLs+`) j), 0::bigint`, some)
		if err != nil {
			return total, err
		}
		total.add(counts)
	}
	return total, nil
}

// Erase removes all that is stored of the URLs that the filter takes and, with block, refuses them from then on.
// Each URL goes whole or stays whole, so to repeat an interrupted call finishes it.
func (e *Eraser) Erase(ctx context.Context, filter Filter, block bool) (total Counts, err error) {
	// Without its index, the search for a body's other users would stop all workers for minutes.
	if err := e.db.BuildIndexes(ctx); err != nil {
		return total, err
	}
	if block {
		if total.Blocks, err = e.blockNamed(ctx, filter); err != nil {
			return total, err
		}
	}
	var vacancies []frontier.Vacancy
	for range maxPasses {
		keys, err := e.choose(ctx, filter)
		if err != nil {
			return total, err
		}
		before := total
		for some := range slices.Chunk(keys, urlsAtOnce) {
			var counts Counts
			var vacated []frontier.Vacancy
			err := bodies.WhileNoneArrives(ctx, e.db, func(tx pgx.Tx) (err error) {
				counts, vacated, err = eraseURLs(ctx, tx, some, block && !filter.isWholeHost())
				return err
			})
			if err != nil {
				return total, err
			}
			total.add(counts)
			vacancies = append(vacancies, vacated...)
		}
		if total == before || len(filter.URLs) > 0 || filter.Where != "" {
			break
		}
	}
	if err := e.dropWaitingLinks(ctx, filter); err != nil {
		return total, err
	}
	if err := e.frontier.Refill(ctx, vacancies); err != nil { // with none of the links that were to go
		return total, err
	}
	return total, e.bodies.Sweep(ctx)
}

// jobsOfURLs selects the jobs of the URLs with the keys $1. A call's job has the call's id for its key.
const jobsOfURLs = `
	SELECT j.* FROM fetchmill.batch b, LATERAL (SELECT * FROM fetchmill.job WHERE batch_id = b.id AND key = ANY ($1) OFFSET 0) j
	UNION ALL
	SELECT j.* FROM fetchmill.batch b,
	LATERAL (SELECT * FROM fetchmill.job WHERE batch_id = b.id AND fetchmill.url_key(url) = ANY ($1) OFFSET 0) j
	WHERE b.source = 'calls' AND (
		b.name IN (SELECT batch FROM fetchmill.visit WHERE url_key = ANY ($1)) OR EXISTS (SELECT FROM fetchmill.call WHERE url_key = ANY ($1)))`

func eraseURLs(ctx context.Context, tx pgx.Tx, keys []postgres.Key, block bool) (counts Counts, vacated []frontier.Vacancy, err error) {
	var urls []jobs.URL
	err = tx.QueryRow(ctx, `
		SELECT ARRAY(SELECT url FROM fetchmill.visit WHERE url_key = ANY ($1) UNION SELECT url FROM (`+jobsOfURLs+`) j WHERE site <> '')`, keys).Scan(&urls)
	if err != nil {
		return counts, nil, err
	}
	dropped, err := dropJobs(ctx, tx, postgres.Column(urls, jobs.URL.Site), jobsOfURLs, keys)
	if err != nil {
		return counts, nil, err
	}
	counts.Jobs = dropped.count
	if block {
		if counts.Blocks, err = blockURLs(ctx, tx, urls); err != nil {
			return counts, nil, err
		}
	}
	var hashes [][]byte
	err = tx.QueryRow(ctx, `
		WITH page AS (DELETE FROM fetchmill.page WHERE url_key = ANY ($1) RETURNING url_key, gone),
		     version AS (DELETE FROM fetchmill.version WHERE url_key = ANY ($1) RETURNING url_key, url, markdown_sha256),
		     visit AS (DELETE FROM fetchmill.visit WHERE url_key = ANY ($1) RETURNING body_sha256, rendered_sha256, screenshot_sha256),
		     behind AS (DELETE FROM fetchmill.page_behind WHERE url_key = ANY ($1)),
		     logged AS (
		         INSERT INTO fetchmill.change (url_key, feeds, former, url)
		         SELECT url_key, '{0}', array_agg(markdown_sha256), url FROM version JOIN page USING (url_key) GROUP BY url_key, url)
		SELECT (SELECT count(*) FROM page WHERE NOT gone), (SELECT count(*) FROM version), (SELECT count(*) FROM visit),
		       ARRAY(SELECT DISTINCT hash FROM visit, unnest(ARRAY[body_sha256, rendered_sha256, screenshot_sha256]) AS hash
		             WHERE hash IS NOT NULL)`,
		keys).Scan(&counts.Pages, &counts.Versions, &counts.Checks, &hashes)
	if err != nil {
		return counts, nil, err
	}
	return counts, dropped.vacancies, dropUnusedBodies(ctx, tx, hashes)
}

func dropUnusedBodies(ctx context.Context, tx pgx.Tx, hashes [][]byte) error {
	err := tx.QueryRow(ctx, `
		SELECT ARRAY(
			SELECT hash FROM unnest($1::bytea[]) AS hash
			WHERE NOT EXISTS (SELECT FROM fetchmill.visit WHERE body_sha256 = hash OFFSET 0)
			  AND NOT EXISTS (SELECT FROM fetchmill.visit WHERE rendered_sha256 = hash OFFSET 0)
			  AND NOT EXISTS (SELECT FROM fetchmill.visit WHERE screenshot_sha256 = hash OFFSET 0))`, hashes).Scan(&hashes)
	if err == nil {
		_, _, err = bodies.Delete(ctx, tx, postgres.Column(hashes, func(hash []byte) jobs.Hash { return jobs.Hash(hash) }))
	}
	return err
}
