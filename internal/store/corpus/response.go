package corpus

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// VisitID identifies one fetch of a URL: a row of the view fetches.
type VisitID int64

// ErrNoBytes says that a response is known and its bytes are not: it was an error page, or they were pruned or lost.
var ErrNoBytes = errors.New("the origin's bytes are not stored")

// Reuse says which stored responses a job may read in place of a request.
type Reuse struct {
	// Scope stands for all that shapes a response, and is zero for one that must not be shared.
	Scope  int64
	MaxAge time.Duration
}

const selectResponse = `
	SELECT final_url, status, headers, redirects, fetched_at, coalesce(user_agent, ''), body_complete, body_sha256,
	       coalesce(rendered_url, ''), rendered_sha256, coalesce(partial_reason, CASE WHEN partial THEN 'still_changing' END, ''),
	       CASE WHEN @screenshot THEN screenshot_sha256 END
	FROM fetchmill.visit `

// Response returns what the origin answered on a visit, and no screenshot. With ErrNoBytes it comes without its body.
func (s *Corpus) Response(ctx context.Context, visit VisitID) (*fetch.Response, error) {
	return s.loadResponse(ctx, `WHERE id = @visit AND status IS NOT NULL`, pgx.NamedArgs{"visit": visit, "screenshot": false})
}

// Reusable returns the freshest response that a job may read in place of a request, or nil.
func (s *Corpus) Reusable(ctx context.Context, u jobs.URL, reuse Reuse) (*fetch.Response, error) {
	response, err := s.loadResponse(ctx, `
		WHERE url_key = @key AND reuse_scope = @scope AND fetched_at > now() - @age::interval
		ORDER BY fetched_at DESC, id DESC LIMIT 1`,
		pgx.NamedArgs{"key": postgres.URLKey(u), "scope": reuse.Scope, "age": reuse.MaxAge, "screenshot": true})
	if errors.Is(err, postgres.ErrNotFound) || errors.Is(err, ErrNoBytes) {
		return nil, nil
	}
	return response, err
}

func (s *Corpus) loadResponse(ctx context.Context, where string, args pgx.NamedArgs) (*fetch.Response, error) {
	var r fetch.Response
	var rendering fetch.Rendering
	var bodyHash, renderedHash, screenshotHash []byte
	err := s.db.Engine.QueryRow(ctx, selectResponse+where, args).Scan(
		&r.URL, &r.Status, &r.Headers, &r.Redirects, &r.FetchedAt, &r.UserAgent, &r.Body.Complete, &bodyHash,
		&rendering.URL, &renderedHash, &rendering.Partial, &screenshotHash)
	if err != nil {
		return nil, postgres.NotFound(err)
	}
	body, err := s.loadBody(ctx, bodyHash)
	if err != nil {
		return &r, err
	}
	if rendering.URL != "" {
		if rendering.HTML, err = s.loadBody(ctx, renderedHash); err != nil {
			return &r, err
		}
		r.Rendering = &rendering
	}
	if screenshotHash != nil {
		if rendering.Screenshot, err = s.loadBody(ctx, screenshotHash); err != nil {
			return &r, err
		}
	}
	r.Body.Bytes = body
	return &r, nil
}

func (s *Corpus) loadBody(ctx context.Context, hash []byte) ([]byte, error) {
	if hash == nil {
		return nil, ErrNoBytes
	}
	body, err := s.bodies.Load(ctx, jobs.Hash(hash))
	if errors.Is(err, postgres.ErrNotFound) {
		return nil, ErrNoBytes
	}
	if errors.Is(err, bodies.ErrLost) {
		return nil, fmt.Errorf("%w: %w", ErrNoBytes, err)
	}
	return body, err
}
