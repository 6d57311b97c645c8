package frontier

import (
	"context"
	"errors"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// ErrHeadersDiffer says that a batch's origins have different headers, so that it is not clear whose are to be replaced.
var ErrHeadersDiffer = errors.New("the batch's origins have different headers")

// BindHeaders gives these origins, and no others, the headers. They replace any that those origins had in the batch.
func (s *Frontier) BindHeaders(ctx context.Context, batch jobs.BatchID, origins []string, headers []jobs.Header) error {
	_, err := s.db.Reads.Exec(ctx, `
		WITH bound AS (
			INSERT INTO fetchmill.origin_header AS h SELECT DISTINCT $1::integer, origin, $3::jsonb FROM unnest($2::text[]) AS origin ORDER BY 2
			ON CONFLICT (batch_id, origin) DO UPDATE SET headers = excluded.headers WHERE h.headers <> excluded.headers
			RETURNING 1
		)
		UPDATE fetchmill.batch SET revision = revision + 1 WHERE id = $1 AND EXISTS (SELECT FROM bound)`,
		batch, origins, postgres.JSONB(headers))
	return err
}

// startOriginsSQL selects the origins of the start URLs of the batch $1.
const startOriginsSQL = `
	SELECT DISTINCT substring(url FROM '^[a-z]+://[^/]+') FROM fetchmill.job
	WHERE batch_id = $1 AND start_url IS NULL AND url ~ '^https?://[^/]'`

// RebindHeaders replaces the headers of the origins that have some. If none has, they go to the origins of the batch's start URLs.
func (s *Frontier) RebindHeaders(ctx context.Context, batch jobs.BatchID, headers []jobs.Header) error {
	var origins []string
	var kinds int
	err := s.db.Reads.QueryRow(ctx, `
		SELECT coalesce(array_agg(origin), ARRAY(`+startOriginsSQL+`)), count(DISTINCT headers)
		FROM fetchmill.origin_header WHERE batch_id = $1`, batch).Scan(&origins, &kinds)
	switch {
	case err != nil:
		return err
	case kinds > 1:
		return ErrHeadersDiffer
	default:
		return s.BindHeaders(ctx, batch, origins, headers)
	}
}

// Credentials are what the jobs of one start URL sign in with, and the steps that they may type secrets by.
type Credentials struct {
	Headers []jobs.Header
	Cookies []jobs.Cookie
	SignIn  *jobs.SignIn
	Steps   []jobs.Step
}

// CredentialsOf returns the headers and steps of a start URL's origin, and the cookies and sign-in of its site.
func (s *Frontier) CredentialsOf(ctx context.Context, batch jobs.BatchID, start jobs.URL) (Credentials, error) {
	return postgres.One[Credentials](ctx, s.db.Engine, `
		SELECT (SELECT headers FROM fetchmill.origin_header WHERE (batch_id, origin) = ($1, $2)),
		       (SELECT cookies FROM fetchmill.site_cookies WHERE (batch_id, site) = ($1, $3)),
		       (SELECT sign_in FROM fetchmill.site_cookies WHERE (batch_id, site) = ($1, $3)),
		       (SELECT steps FROM fetchmill.origin_steps WHERE (batch_id, origin) = ($1, $2))`, batch, start.Origin(), start.Site())
}
