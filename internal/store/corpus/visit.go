package corpus

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// visitRow is a row of the table visit. Zero values are written as NULL.
type visitRow struct {
	id      VisitID
	version VersionID
	change  jobs.Change
	aside   bool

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
	screenshotHash     []byte
	partial            jobs.PartialReason
	tier               jobs.Tier
	markdownHash       []byte
	signals, fields    json.RawMessage
	fieldsDigest       int64
	private, reused    bool
	reuseScope         int64
}

// newVisit returns an observation's visit, and the bodies to keep with it.
func newVisit(o Observation) (*visitRow, []bodies.Packed) {
	v := &visitRow{
		batch: o.Batch, url: o.URL, fetchedAt: time.Now(), redirects: json.RawMessage(`[]`),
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
	v.userAgent, v.headers = jobs.CleanText(r.UserAgent), postgres.JSONB(r.Headers)
	if len(r.Redirects) > 0 {
		v.redirects = postgres.JSONB(r.Redirects)
	}
	if r.Status == http.StatusNotModified {
		return v, nil
	}
	hash := jobs.HashOf(r.Body.Bytes)
	v.bodyHash, v.bytes, v.complete = hash[:], new(len(r.Body.Bytes)), r.Body.Complete
	if o.Kind == jobs.KindListing || r.Status >= http.StatusMultipleChoices && o.Result.Page == nil {
		return v, nil
	}

	var packed []bodies.Packed
	if !o.Reused {
		packed = append(packed, bodies.Pack(hash, r.Body))
	}
	if r.Rendering != nil {
		hash := jobs.HashOf(r.Rendering.HTML)
		v.renderedURL, v.renderedHash, v.partial = r.Rendering.URL, hash[:], r.Rendering.Partial
		packed = append(packed, bodies.Pack(hash, fetch.Body{Bytes: r.Rendering.HTML}))
		if picture := r.Rendering.Screenshot; picture != nil {
			hash := jobs.HashOf(picture)
			v.screenshotHash, packed = hash[:], append(packed, bodies.Pack(hash, fetch.Body{Bytes: picture}))
		}
	}
	// What has no content for one job may have some for another, with its own selector.
	if r.Status == http.StatusOK && len(packed) > 0 && (v.failure == "" || v.failure == jobs.NoContent) {
		v.reuseScope = o.Reuse.Scope
	}
	return v, packed
}

func insertVisits(ctx context.Context, tx pgx.Tx, visits []*visitRow) error {
	return postgres.CopyRows(ctx, tx, "visit", visits, []string{
		"id", "url_key", "url", "batch", "fetched_at", "version_id", "change", "error",
		"final_url", "status", "user_agent", "headers", "redirects", "body_sha256", "bytes", "body_complete",
		"rendered_url", "rendered_sha256", "partial", "partial_reason", "tier", "markdown_sha256", "signals",
		"private", "reused", "reuse_scope", "fields", "fields_digest", "aside", "screenshot_sha256",
	}, func(v *visitRow) []any {
		return []any{
			v.id, postgres.URLKey(v.url), v.url, v.batch, v.fetchedAt,
			postgres.OrNull(v.version), postgres.OrNull(v.change), postgres.OrNull(v.failure),
			postgres.OrNull(v.finalURL), postgres.OrNull(v.status), postgres.OrNull(v.userAgent), v.headers, v.redirects,
			v.bodyHash, v.bytes, v.complete,
			postgres.OrNull(v.renderedURL), v.renderedHash, v.partial != "", postgres.OrNull(v.partial),
			postgres.OrNull(v.tier), v.markdownHash, v.signals,
			v.private, v.reused, postgres.OrNull(v.reuseScope), v.fields, postgres.OrNull(v.fieldsDigest), v.aside, v.screenshotHash,
		}
	})
}
