package store

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// visitRow is a row of the table visit. Zero values are written as NULL.
type visitRow struct {
	id      VisitID
	version VersionID
	change  jobs.Change

	batch              string
	url, finalURL      jobs.URL
	fetchedAt          time.Time
	status             int
	failure            jobs.Code
	userAgent          string
	headers, redirects json.RawMessage
	bodyHash           []byte
	bytes              *int
	complete           bool
	renderedURL        jobs.URL
	renderedHash       []byte
	partial            bool
	tier               jobs.Tier
	markdownHash       []byte
	signals            json.RawMessage
	private, reused    bool
	reuseScope         int64
}

// newVisit returns an outcome's visit, and the bodies to keep with it.
func newVisit(o Outcome) (*visitRow, []packedBody) {
	v := &visitRow{
		batch: o.BatchName, url: o.Claim.URL, fetchedAt: time.Now(), redirects: json.RawMessage(`[]`),
		private: o.Options.Private(), reused: o.Reused,
	}
	if failure := o.Result.Failure; failure != nil {
		v.failure = failure.Code
	}
	r := o.Result.Response
	if r == nil {
		return v, nil
	}
	v.finalURL, v.fetchedAt, v.status = r.URL, r.FetchedAt, r.Status
	v.userAgent, v.headers = jobs.CleanText(r.UserAgent), jsonb(r.Headers)
	if len(r.Redirects) > 0 {
		v.redirects = jsonb(r.Redirects)
	}
	if r.Status == http.StatusNotModified {
		return v, nil
	}
	hash := jobs.HashOf(r.Body.Bytes)
	v.bodyHash, v.bytes, v.complete = hash[:], new(len(r.Body.Bytes)), r.Body.Complete
	if o.Claim.Kind == jobs.KindListing || r.Status >= http.StatusMultipleChoices && o.Result.Page == nil {
		return v, nil
	}

	var bodies []packedBody
	if !o.Reused {
		bodies = append(bodies, pack(hash, r.Body))
	}
	if r.Rendering != nil {
		hash := jobs.HashOf(r.Rendering.HTML)
		v.renderedURL, v.renderedHash, v.partial = r.Rendering.URL, hash[:], r.Rendering.Partial != ""
		bodies = append(bodies, pack(hash, jobs.Body{Bytes: r.Rendering.HTML}))
	}
	// What has no content for one job may have some for another, with its own selector.
	if r.Status == http.StatusOK && len(bodies) > 0 && (v.failure == "" || v.failure == jobs.NoContent) {
		v.reuseScope = o.Reuse.Scope
	}
	return v, bodies
}

func insertVisits(ctx context.Context, tx pgx.Tx, visits []*visitRow) error {
	return copyRows(ctx, tx, "visit", visits, []string{
		"id", "url_key", "url", "batch", "fetched_at", "version_id", "change", "error",
		"final_url", "status", "user_agent", "headers", "redirects", "body_sha256", "bytes", "body_complete",
		"rendered_url", "rendered_sha256", "partial", "tier", "markdown_sha256", "signals",
		"private", "reused", "reuse_scope",
	}, func(v *visitRow) []any {
		return []any{
			v.id, urlKey(v.url), v.url, v.batch, v.fetchedAt, orNull(v.version), orNull(v.change), orNull(v.failure),
			orNull(v.finalURL), orNull(v.status), orNull(v.userAgent), v.headers, v.redirects, v.bodyHash, v.bytes, v.complete,
			orNull(v.renderedURL), v.renderedHash, v.partial, orNull(v.tier), v.markdownHash, v.signals,
			v.private, v.reused, orNull(v.reuseScope),
		}
	})
}

func copyRows[Row any](ctx context.Context, tx pgx.Tx, table string, rows []Row, columns []string, values func(Row) []any) error {
	if len(rows) == 0 {
		return nil
	}
	source := pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) { return values(rows[i]), nil })
	_, err := tx.CopyFrom(ctx, pgx.Identifier{"fetchmill", table}, columns, source)
	return err
}
