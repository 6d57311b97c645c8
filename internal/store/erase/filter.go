package erase

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Filter takes the URLs that match every field that is set. With none set it takes none.
type Filter struct {
	// URLs and Host also take the URLs that have redirected there. Host stands for its subdomains too.
	URLs  []jobs.URL
	Host  string
	Batch jobs.BatchID
	// Where is a user's SQL condition on the columns of pages, and meta. It must hold for the copy of Batch or, without one, for any copy.
	Where string
}

func (f Filter) isWholeHost() bool {
	return f.Host != "" && len(f.URLs) == 0 && f.Batch == 0 && f.Where == ""
}

// Each of these selects the keys of the URLs that one part of a filter takes.
const (
	ofURLsSQL = `
		SELECT fetchmill.url_key(wanted) FROM unnest(@urls::text[]) AS wanted
		UNION
		SELECT url_key FROM unnest(@urls::text[]) AS wanted, LATERAL (SELECT * FROM fetchmill.redirected_to(wanted) OFFSET 0) v`
	ofHostSQL = `
		SELECT url_key FROM fetchmill.visit WHERE fetchmill.is_on_host(url, @host)
		UNION
		SELECT url_key FROM fetchmill.redirection WHERE fetchmill.is_on_host(final_url, @host)
		UNION
		SELECT fetchmill.url_key(url) FROM fetchmill.job WHERE (state = 'queued' OR state = 'running') AND fetchmill.is_on_host(url, @host)
		UNION
		SELECT fetchmill.url_key(url)
		FROM (SELECT batch_id FROM fetchmill.tally WHERE state = 'cancelled' GROUP BY 1 HAVING sum(n) > 0) t,
		LATERAL (
			SELECT url FROM fetchmill.job
			WHERE batch_id = t.batch_id AND state = 'cancelled' AND fetchmill.is_on_host(url, @host) OFFSET 0) j`
	ofBatchSQL = `SELECT key FROM fetchmill.job WHERE batch_id = @batch`
)

// choose returns the keys of the URLs that a filter takes.
func (e *Eraser) choose(ctx context.Context, f Filter) (keys []postgres.Key, err error) {
	var parts []string
	if len(f.URLs) > 0 {
		parts = append(parts, ofURLsSQL)
	}
	if f.Host != "" {
		parts = append(parts, ofHostSQL)
	}
	if f.Batch != 0 {
		parts = append(parts, ofBatchSQL)
	}
	if len(parts) > 0 {
		query := `SELECT ARRAY((` + strings.Join(parts, `) INTERSECT (`) + `))`
		err := e.db.Reads.QueryRow(ctx, query, pgx.NamedArgs{"urls": f.URLs, "host": f.Host, "batch": f.Batch}).Scan(&keys)
		if err != nil || len(keys) == 0 {
			return nil, err
		}
	}
	if f.Where == "" {
		return keys, nil
	}
	return e.matching(ctx, corpus.Selection{Batch: f.Batch, EveryCopy: true, Where: f.Where, Keys: keys})
}

// matching includes the pages that are gone, since their history is still stored.
func (e *Eraser) matching(ctx context.Context, selection corpus.Selection) (keys []postgres.Key, err error) {
	export, err := e.corpus.Export(ctx, selection)
	if err != nil {
		return nil, err
	}
	for status, err := range export.Statuses(ctx) {
		if err != nil {
			return nil, err
		}
		if status.Passes {
			keys = append(keys, postgres.URLKey(status.URL))
		}
	}
	return slices.Compact(keys), nil
}
