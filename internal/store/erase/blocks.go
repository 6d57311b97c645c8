package erase

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/jobs"
)

// blockNamed blocks a host or URLs that are the whole filter, whether or not anything is stored of them.
func (e *Eraser) blockNamed(ctx context.Context, f Filter) (added int64, err error) {
	switch {
	case f.isWholeHost():
		tag, err := e.db.Engine.Exec(ctx, `INSERT INTO fetchmill.blocked_host VALUES (fetchmill.host_key('//' || $1)) ON CONFLICT DO NOTHING`, f.Host)
		return tag.RowsAffected(), err
	case f.Host == "" && f.Batch == 0 && f.Where == "":
		err = e.db.Transact(ctx, func(tx pgx.Tx) (err error) {
			added, err = blockURLs(ctx, tx, f.URLs)
			return err
		})
	}
	return added, err
}

func blockURLs(ctx context.Context, tx pgx.Tx, urls []jobs.URL) (added int64, err error) {
	tag, err := tx.Exec(ctx, `
		INSERT INTO fetchmill.blocked_url SELECT fetchmill.url_key(url), url FROM unnest($1::text[]) AS url ORDER BY 1 ON CONFLICT DO NOTHING`, urls)
	return tag.RowsAffected(), err
}

// Unblock lifts the blocks of some URLs, and all those on a host and its subdomains. It returns how many there were.
func (e *Eraser) Unblock(ctx context.Context, urls []jobs.URL, host string) (lifted int64, err error) {
	err = e.db.Engine.QueryRow(ctx, `
		WITH url AS (
			DELETE FROM fetchmill.blocked_url
			WHERE url_key = ANY (ARRAY(SELECT fetchmill.url_key(unnest($1::text[])))) OR $2 <> '' AND fetchmill.is_on_host(url, $2) RETURNING 1
		), host AS (
			DELETE FROM fetchmill.blocked_host WHERE $2 <> '' AND starts_with(host_key, fetchmill.host_key('//' || $2)) RETURNING 1)
		SELECT (SELECT count(*) FROM url) + (SELECT count(*) FROM host)`, urls, host).Scan(&lifted)
	return lifted, err
}

// Blocked reports whether a URL is blocked.
func (e *Eraser) Blocked(ctx context.Context, u jobs.URL) (blocked bool, err error) {
	err = e.db.Engine.QueryRow(ctx, `SELECT fetchmill.is_blocked($1)`, u).Scan(&blocked)
	return blocked, err
}
