package corpus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// A load of pages ends at whichever of these limits comes first.
const (
	loadPages = 200
	loadBytes = 8 << 20
)

// ErrBadCondition comes with the error that Postgres gave for a Selection's Where.
var ErrBadCondition = errors.New("the condition failed")

// ExportStatus is what decides whether a URL is exported, or deleted from an index.
type ExportStatus struct {
	URL       jobs.URL
	Markdown  string // its hash
	Size      int
	ChangedAt time.Time
	// Canonical is the URL that the page names as canonical, if any.
	Canonical jobs.URL
	// Selected is false for a page that is gone, or that a filter drops.
	Selected bool
	// Changed says that it came, changed or went after Since.
	Changed bool
	// Stale says that an earlier export with this Where may have what no longer holds. Without Since, only a gone page is.
	Stale bool
	// Former has the hash of each Markdown that a changed URL has had.
	Former []string
}

// Exported is a page with the meta of its job.
type Exported struct {
	Page
	Meta json.RawMessage `json:"meta"`
}

// exportSource says the state of each of the URLs $1, in the corpus or in the batch $2.
type exportSource struct {
	keys, states string
	// fields are those of a page. fieldsChanged finds the changes in them that a state's changed_at does not show.
	fields, fieldsChanged string
}

var corpusSource = exportSource{
	fields: pageFields, fieldsChanged: pageFieldsChanged,
	keys: `SELECT url_key FROM fetchmill.page WHERE $1::integer = 0 AND url_key > $2 ORDER BY url_key LIMIT $3`,
	states: `
		SELECT p.url_key, p.visit_id, p.gone, p.fetched_at, p.changed_at,
		       (SELECT count(*) = 1 AND bool_and((SELECT change = 'new' FROM fetchmill.visit WHERE id = c.visit_id))
		        FROM fetchmill.version c WHERE c.url_key = p.url_key) AS first_content,
		       (SELECT j.meta
		        FROM fetchmill.visit v JOIN fetchmill.batch b ON b.name = v.batch,
		        LATERAL (SELECT meta FROM fetchmill.job WHERE batch_id = b.id AND key = p.url_key LIMIT 1) j
		        WHERE v.url_key = p.url_key AND j.meta IS NOT NULL ORDER BY v.fetched_at DESC, v.id DESC LIMIT 1) AS meta
		FROM fetchmill.page p
		WHERE p.url_key = ANY ($1) AND $2::integer = 0`,
}

// A reused response is older than the moment at which the batch learned of it.
var batchSource = exportSource{
	fields: versionFields, fieldsChanged: "false",
	keys: `SELECT key FROM fetchmill.job WHERE batch_id = $1 AND key > $2 ORDER BY key LIMIT $3`,
	states: `
		SELECT j.key AS url_key, j.good_visit_id IS NULL AS gone, history.*, j.meta,
		       coalesce(j.good_visit_id, (SELECT visit_id FROM fetchmill.page WHERE url_key = j.key)) AS visit_id
		FROM fetchmill.job j, LATERAL (
			SELECT max(fetched_at) FILTER (WHERE change <> 'gone') AS fetched_at,
			       coalesce(max(learned_at) FILTER (WHERE news), min(learned_at)) AS changed_at,
			       array_agg(change) FILTER (WHERE news) = '{new}' AS first_content
			FROM (
				SELECT change, fetched_at,
				       greatest(fetched_at, CASE WHEN reused AND id = j.visit_id THEN j.finished_at
				                                 WHEN reused THEN j.created_at END) AS learned_at,
				       change <> 'same' AND (change, lag(change) OVER (ORDER BY id)) IS DISTINCT FROM ('gone', 'gone') AS news
				FROM fetchmill.visit
				WHERE url_key = j.key AND change IS NOT NULL AND batch = (SELECT name FROM fetchmill.batch WHERE id = $2)
			) checks
		) history
		WHERE j.batch_id = $2 AND j.key = ANY ($1) AND history.changed_at IS NOT NULL`,
}

func (sel Selection) source() exportSource {
	if sel.Batch == 0 {
		return corpusSource
	}
	return batchSource
}

const optsOut = `signals @> '{"ai_opt_out": true}'`

// pageAt is the row of pages, with meta, for a visit of the state s. Each LIMIT keeps the planner on an index.
func pageAt(visit, fields string) string {
	return `LATERAL (
			SELECT ` + pageColumns("coalesce(s.fetched_at, v.fetched_at)", "s.changed_at", fields) + `, s.meta
			FROM (SELECT * FROM fetchmill.visit WHERE id = ` + visit + ` LIMIT 1) v,
			LATERAL (SELECT * FROM fetchmill.version WHERE id = v.version_id LIMIT 1) c
		) pages`
}

// from joins each state s to its row of pages, and to the verdict of the filters.
func (sel Selection) from() string {
	source := sel.source()
	return `
		FROM (` + source.states + `) s, ` + pageAt("s.visit_id", source.fields) + `,
		LATERAL (SELECT NOT s.gone AND NOT ($3 AND pages.` + optsOut + ` IS TRUE) AND ` + sel.matches() + ` AS selected) filters`
}

// ExportStatuses yields the status of every URL that has or had a page, in a fixed order.
// It holds no transaction while it yields.
func (s *Corpus) ExportStatuses(ctx context.Context, sel Selection) iter.Seq2[ExportStatus, error] {
	// Opting out, or in again, changes no content, yet an index must follow it. So it is with fields.
	// Where may have held for any earlier values of those, and versions do not keep them.
	query := `
		SELECT pages.url, pages.markdown_sha256, octet_length(pages.markdown), s.changed_at, coalesce(pages.canonical_url, ''),
		       selected, changed,
		       CASE WHEN s.gone AND $4::timestamptz IS NULL OR changed AND (s.gone OR turned OR fields_changed OR s.first_content IS NOT TRUE)
		            THEN ` + sel.matches() + ` OR $4::timestamptz IS NOT NULL AND pages.fields IS NOT NULL OR EXISTS (
		                SELECT FROM fetchmill.version old, ` + pageAt("old.visit_id", versionFields) + `
		                WHERE old.url_key = s.url_key AND ` + sel.matches() + `)
		            ELSE false END,
		       CASE WHEN changed THEN ARRAY(SELECT encode(markdown_sha256, 'hex') FROM fetchmill.version WHERE url_key = s.url_key) END
		` + sel.from() + `,
		LATERAL (
			SELECT $3 AND $4::timestamptz IS NOT NULL AND (pages.` + optsOut + ` <> (
				SELECT ` + optsOut + ` FROM fetchmill.visit
				WHERE url_key = s.url_key AND fetched_at <= $4 AND signals IS NOT NULL
				ORDER BY fetched_at DESC LIMIT 1)) IS TRUE AS turned
		) opting,
		LATERAL (SELECT $4::timestamptz IS NOT NULL AND ` + sel.source().fieldsChanged + ` AS fields_changed OFFSET 0) scraping,
		LATERAL (SELECT turned OR fields_changed OR (s.changed_at > $4) IS TRUE AS changed) news
		ORDER BY s.url_key`
	return func(yield func(ExportStatus, error) bool) {
		for keys, err := range s.windows(ctx, sel) {
			var window []ExportStatus
			if err == nil {
				window, err = collectSelected[ExportStatus](ctx, s, sel, query, keys, sel.Batch, sel.DropOptedOut, postgres.OrNull(sel.Since))
			}
			if err != nil {
				yield(ExportStatus{}, err)
				return
			}
			for _, status := range window {
				if !yield(status, nil) {
					return
				}
			}
		}
	}
}

// ExportPages yields, in the same order, the pages that are selected and whose status is wanted.
// It loads a few at a time, and leaves out one that is no longer selected by then.
func (s *Corpus) ExportPages(ctx context.Context, sel Selection, wanted func(ExportStatus) bool) iter.Seq2[Exported, error] {
	return func(yield func(Exported, error) bool) {
		var keys []postgres.Key
		var size int
		load := func() bool {
			pages, err := collectSelected[Exported](ctx, s, sel, `SELECT pages.* `+sel.from()+` WHERE selected ORDER BY s.url_key`,
				keys, sel.Batch, sel.DropOptedOut)
			if keys, size = keys[:0], 0; err != nil {
				yield(Exported{}, err)
				return false
			}
			for _, page := range pages {
				if !yield(page, nil) {
					return false
				}
			}
			return true
		}
		for status, err := range s.ExportStatuses(ctx, sel) {
			if err != nil {
				yield(Exported{}, err)
				return
			}
			if status.Selected && wanted(status) {
				keys, size = append(keys, postgres.URLKey(status.URL)), size+status.Size
			}
			if (len(keys) == loadPages || size >= loadBytes) && !load() {
				return
			}
		}
		load()
	}
}

// collectSelected runs a query that holds a user's condition, and so may not write.
func collectSelected[T any](ctx context.Context, s *Corpus, sel Selection, query string, args ...any) (rows []T, err error) {
	err = pgx.BeginTxFunc(ctx, s.db.Reads, pgx.TxOptions{AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		// The extended protocol takes one statement only, whatever mode the database's URL asks for.
		rows, err = postgres.Collect[T](ctx, tx, query, append([]any{pgx.QueryExecModeDescribeExec}, args...)...)
		return err
	})
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && sel.Where != "" {
		return nil, fmt.Errorf("%w: %w", ErrBadCondition, refusal)
	}
	return rows, err
}

// Watermark returns a time such that an export that starts now has every change up to it.
// A running job may yet store a response that it got some minutes ago.
func (s *Corpus) Watermark(ctx context.Context) (at time.Time, err error) {
	err = s.db.Engine.QueryRow(ctx, `
		SELECT now() - CASE WHEN EXISTS (SELECT FROM fetchmill.job WHERE state = 'running')
		                    THEN interval '10 minutes' ELSE '0' END`).Scan(&at)
	return at, err
}
