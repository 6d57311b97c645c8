package corpus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// A load of pages ends at whichever of these limits comes first.
const (
	loadPages = 200
	loadBytes = 8 << 20
)

// ErrBadCondition comes with the error that Postgres gave for a Selection's Where.
var ErrBadCondition = errors.New("the condition failed")

// Export reads the pages of one Selection. It holds no transaction between its steps, and nothing that must be closed.
type Export struct {
	Selection
	// Watermark is the Since of an export that is to follow on from this one.
	Watermark time.Time

	corpus *Corpus
	news   news
}

// firstNews is how many rows of the change log a listing takes at first. Its caller may want no more than one part.
const firstNews = 10_000

// List yields the pages that are selected and whose status is wanted, in the order of Export.Statuses.
func (s *Corpus) List(ctx context.Context, sel Selection, wanted func(ExportStatus) bool) iter.Seq2[Exported, error] {
	return func(yield func(Exported, error) bool) {
		for part := (logPart{after: sel.afterKey(), rows: firstNews}); ; {
			e, err := s.export(ctx, sel, part)
			if err != nil {
				yield(Exported{}, err)
				return
			}
			for page, err := range e.Pages(ctx, wanted) {
				if !yield(page, err) || err != nil {
					return
				}
			}
			if !e.news.isCut {
				return
			}
			part = logPart{after: e.news.keys[len(e.news.keys)-1]}
		}
	}
}

// Export begins an export. If the change log no longer reaches back to Since, the error is a jobs.OptionError.
func (s *Corpus) Export(ctx context.Context, sel Selection) (*Export, error) {
	return s.export(ctx, sel, logPart{})
}

func (s *Corpus) export(ctx context.Context, sel Selection, part logPart) (*Export, error) {
	e := &Export{Selection: sel, corpus: s}
	if err := s.db.Engine.QueryRow(ctx, `SELECT fetchmill.watermark()`).Scan(&e.Watermark); err != nil {
		return nil, err
	}
	// A watermark from after a batch was pruned would pass for one of the next batch with that name.
	if sel.Batch != 0 {
		err := s.db.Engine.QueryRow(ctx, `SELECT id FROM fetchmill.batch WHERE id = $1`, sel.Batch).Scan(nil)
		if err != nil {
			return nil, fmt.Errorf("read the batch to export: %w", postgres.NotFound(err))
		}
	}
	if sel.Since.IsZero() {
		return e, nil
	}
	return e, e.readNews(ctx, part)
}

// ExportStatus is what decides whether a URL is exported, or deleted from a copy.
type ExportStatus struct {
	URL jobs.URL
	// Markdown is its hash.
	Markdown  string
	Size      int
	ChangedAt time.Time
	// Canonical is the URL that the page names as canonical, if any.
	Canonical jobs.URL
	Gone      bool
	// Passes says that the page passes the filters or, if it is gone, last did.
	Passes bool
	// Changed says that it came, changed or went after Since.
	Changed bool `db:"-"`
	// Stale says that an earlier export may have what no longer holds. Without Since, only a gone page is.
	Stale bool `db:"-"`
}

// Selected reports whether a whole export has the page, duplicates aside.
func (s ExportStatus) Selected() bool { return s.Passes && !s.Gone }

// Exported is a page with the meta of its job.
type Exported struct {
	Page
	Meta json.RawMessage `json:"meta"`
}

// selectRowsSQL takes the columns, the view's rows for one key, and a user's condition. That may hold anything,
// and so the arguments go by position: the keys, the batch, the hosts, and whether to drop what opts out.
const selectRowsSQL = `
	SELECT %s
	FROM unnest($1::uuid[]) WITH ORDINALITY AS wanted (key, number),
	LATERAL (%s) pages,
	LATERAL (SELECT NOT ($4 AND signals @> '{"ai_opt_out": true}' IS TRUE) AND %s AS passes FROM (SELECT pages.*) pages) filters
	WHERE fetchmill.is_on_hosts(pages.url, $3) AND %s
	ORDER BY wanted.number`

const (
	corpusRowSQL  = `SELECT * FROM fetchmill.corpus_page WHERE $2::integer = 0 AND url_key = wanted.key LIMIT 1`
	copyRowsSQL   = `(` + corpusRowSQL + `) UNION ALL (SELECT * FROM fetchmill.behind_page WHERE url_key = wanted.key OFFSET 0)`
	batchRowSQL   = `SELECT * FROM fetchmill.batch_page WHERE batch_id = $2 AND url_key = wanted.key LIMIT 1`
	statusColumns = `url, coalesce(markdown_sha256, ''), coalesce(octet_length(markdown), 0), coalesce(changed_at, now()),
		coalesce(canonical_url, ''), gone, passes`
)

// source selects the rows of one key.
func (e *Export) source() string {
	switch {
	case e.Batch != 0:
		return batchRowSQL
	case e.EveryCopy:
		return copyRowsSQL
	default:
		return corpusRowSQL
	}
}

func selectRows[Row any](ctx context.Context, e *Export, keys []postgres.Key, columns, taken string) ([]Row, error) {
	query := fmt.Sprintf(selectRowsSQL, columns, e.source(), e.condition(), taken)
	return ask[Row](ctx, e, query, keys, e.Batch, e.Hosts, e.DropOptedOut)
}

// ask runs a query that holds a user's condition, and so may not write.
func ask[Row any](ctx context.Context, e *Export, query string, args ...any) (rows []Row, err error) {
	err = pgx.BeginTxFunc(ctx, e.corpus.db.Reads, pgx.TxOptions{AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		// The extended protocol takes one statement only, whatever mode the database's URL asks for.
		rows, err = postgres.Collect[Row](ctx, tx, query, append([]any{pgx.QueryExecModeDescribeExec}, args...)...)
		return err
	})
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && e.Where != "" {
		return nil, fmt.Errorf("%w: %w", ErrBadCondition, refusal)
	}
	return rows, err
}

// Statuses yields, in a fixed order, the status of every URL that has or had a page, or only of those that have changed after Since.
func (e *Export) Statuses(ctx context.Context) iter.Seq2[ExportStatus, error] {
	return func(yield func(ExportStatus, error) bool) {
		incremental := !e.Since.IsZero()
		allChanged := incremental && e.driftsUnlogged()
		urls := e.Selection
		if incremental && !allChanged {
			urls.Keys = slices.Concat(e.news.keys, e.news.duplicates)
			if len(urls.Keys) == 0 {
				return
			}
		}
		for keys, err := range e.corpus.windows(ctx, urls) {
			var window []ExportStatus
			if err == nil {
				window, err = selectRows[ExportStatus](ctx, e, keys, statusColumns, "true")
			}
			if err != nil {
				yield(ExportStatus{}, err)
				return
			}
			for _, status := range window {
				key := postgres.URLKey(status.URL)
				status.Changed = allChanged || e.news.has(key)
				status.Stale = allChanged || e.news.replaces(key) || !incremental && status.Gone
				if !yield(status, nil) {
					return
				}
			}
		}
	}
}

// Pages yields, in the same order, the pages that are selected and whose status is wanted.
// It loads a few at a time, and leaves out one that is no longer selected by then.
func (e *Export) Pages(ctx context.Context, wanted func(ExportStatus) bool) iter.Seq2[Exported, error] {
	return func(yield func(Exported, error) bool) {
		var keys []postgres.Key
		var size int
		load := func() bool {
			pages, err := selectRows[Exported](ctx, e, keys, pageColumns+", meta", "passes AND NOT gone")
			if err != nil {
				yield(Exported{}, err)
				return false
			}
			keys, size = keys[:0], 0
			for _, page := range pages {
				if !yield(page, nil) {
					return false
				}
			}
			return true
		}
		for status, err := range e.Statuses(ctx) {
			if err != nil {
				yield(Exported{}, err)
				return
			}
			if status.Selected() && wanted(status) {
				keys = append(keys, postgres.URLKey(status.URL))
				size += status.Size
			}
			if (len(keys) == loadPages || size >= loadBytes) && !load() {
				return
			}
		}
		load() // even with no page, so that a bad condition is reported
	}
}
