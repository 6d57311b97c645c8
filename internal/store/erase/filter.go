package erase

import (
	"context"
	"slices"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Filter takes the URLs that match every field that is set. With none set it takes none.
type Filter struct {
	// URLs and Host also take the URLs that have redirected there. Host stands for its subdomains too.
	URLs  []jobs.URL
	Host  string
	Batch jobs.BatchID
	// Where is a user's SQL condition on the columns of pages, and meta.
	Where string
}

func (f Filter) isWholeHost() bool {
	return f.Host != "" && len(f.URLs) == 0 && f.Batch == 0 && f.Where == ""
}

// choose returns the keys of the URLs that a filter takes.
func (e *Eraser) choose(ctx context.Context, f Filter) (keys []postgres.Key, err error) {
	narrowed := false
	for _, part := range []struct {
		given bool
		query string
		arg   any
	}{
		{len(f.URLs) > 0, `
			SELECT fetchmill.url_key(wanted) FROM unnest($1::text[]) AS wanted
			UNION SELECT url_key FROM unnest($1::text[]) AS wanted, LATERAL (` + corpus.RedirectedTo("wanted") + ` OFFSET 0) v`, f.URLs},
		{f.Host != "", `
			SELECT url_key FROM fetchmill.visit WHERE ` + corpus.OnHost("url", "$1") + `
			UNION SELECT url_key FROM fetchmill.visit WHERE ` + corpus.Redirected + ` AND ` + corpus.OnHost(corpus.FinalURL, "$1") + `
			UNION SELECT fetchmill.url_key(url) FROM fetchmill.job WHERE (state = 'queued' OR state = 'running') AND ` + corpus.OnHost("url", "$1") + `
			UNION SELECT fetchmill.url_key(url) FROM (SELECT batch_id FROM fetchmill.tally WHERE state = 'cancelled' GROUP BY 1 HAVING sum(n) > 0) t,
			LATERAL (SELECT url FROM fetchmill.job WHERE batch_id = t.batch_id AND state = 'cancelled' AND ` + corpus.OnHost("url", "$1") + ` OFFSET 0) j`, f.Host},
		{f.Batch != 0, `SELECT key FROM fetchmill.job WHERE batch_id = $1`, f.Batch},
	} {
		if !part.given {
			continue
		}
		err := e.db.Reads.QueryRow(ctx, `SELECT ARRAY(SELECT * FROM (`+part.query+`) AS taken (key) WHERE NOT $2 OR key IN (SELECT unnest($3::uuid[])))`,
			part.arg, narrowed, keys).Scan(&keys)
		if narrowed = true; err != nil {
			return nil, err
		}
	}
	if f.Where == "" || narrowed && len(keys) == 0 {
		return keys, nil
	}
	return e.matching(ctx, corpus.Selection{Batch: f.Batch, Where: f.Where, Keys: keys})
}

// matching includes the pages that are gone, since their history is still stored.
func (e *Eraser) matching(ctx context.Context, selection corpus.Selection) (keys []postgres.Key, err error) {
	for status, err := range e.corpus.ExportStatuses(ctx, selection) {
		if err != nil {
			return nil, err
		}
		if status.Selected || status.Stale {
			keys = append(keys, postgres.URLKey(status.URL))
		}
	}
	return slices.Clip(keys), nil
}
