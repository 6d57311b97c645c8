package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// VisitID identifies one check of a URL.
type VisitID int64

// ErrNoBytes says that a response is known and its bytes are not: it was an error page, or they were pruned.
var ErrNoBytes = errors.New("the origin's bytes are not stored")

const selectResponse = `
	SELECT v.final_url, v.status, v.headers, v.redirects, v.fetched_at, coalesce(v.user_agent, ''), v.body_complete,
	       origin.packing, origin.data, v.rendered_url, v.partial, rendered.packing, rendered.data
	FROM fetchmill.visit v
	LEFT JOIN fetchmill.body origin ON origin.sha256 = v.body_sha256
	LEFT JOIN fetchmill.body rendered ON rendered.sha256 = v.rendered_sha256 `

// Response returns what the origin answered on a visit. With ErrNoBytes it comes without its body.
func (s *Store) Response(ctx context.Context, visit VisitID) (*jobs.Response, error) {
	return scanResponse(s.engine.QueryRow(ctx, selectResponse+`WHERE v.id = $1 AND v.status IS NOT NULL`, visit))
}

// Reusable returns the freshest response that a job may read in place of a request, or nil.
func (s *Store) Reusable(ctx context.Context, u jobs.URL, reuse Reuse) (*jobs.Response, error) {
	response, err := scanResponse(s.engine.QueryRow(ctx, selectResponse+`
		WHERE v.id = (
			SELECT id FROM fetchmill.visit
			WHERE url_key = $1 AND reuse_scope = $2 AND fetched_at > now() - $3::interval
			ORDER BY fetched_at DESC, id DESC LIMIT 1)`, urlKey(u), reuse.Scope, reuse.MaxAge))
	if errors.Is(err, ErrNotFound) || errors.Is(err, ErrNoBytes) {
		return nil, nil
	}
	return response, err
}

func scanResponse(row pgx.Row) (*jobs.Response, error) {
	var r jobs.Response
	var rendering jobs.Rendering
	var renderedURL *jobs.URL
	var packing, renderedPacking *string
	var data, renderedData []byte
	var partial bool
	err := row.Scan(&r.URL, &r.Status, &r.Headers, &r.Redirects, &r.FetchedAt, &r.UserAgent, &r.Body.Complete,
		&packing, &data, &renderedURL, &partial, &renderedPacking, &renderedData)
	if err != nil {
		return nil, notFound(err)
	}
	if packing == nil || renderedURL != nil && renderedPacking == nil {
		return &r, ErrNoBytes
	}
	if r.Body.Bytes, err = unpack(*packing, data); err != nil || renderedURL == nil {
		return &r, err
	}
	if partial {
		rendering.Partial = jobs.PartialStillChanging
	}
	r.Rendering, rendering.URL = &rendering, *renderedURL
	rendering.HTML, err = unpack(*renderedPacking, renderedData)
	return &r, err
}
