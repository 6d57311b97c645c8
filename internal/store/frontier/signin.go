package frontier

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// probation is how long a sign-in that no page has borne out stands in the way of another.
const probation = 10 * time.Minute

// CookiesKey names one generation of the cookies that a batch has for a site. What is done under it fails to touch a later one.
type CookiesKey struct {
	Batch      jobs.BatchID
	Site       jobs.Site
	Generation int
}

const ofCookiesKey = ` WHERE (batch_id, site, generation) = (@batch, @site, @generation)`

func (k CookiesKey) with(args pgx.NamedArgs) pgx.NamedArgs {
	args["batch"], args["site"], args["generation"] = k.Batch, k.Site, k.Generation
	return args
}

// BindSignIn gives a site its sign-in, which the next job there runs. The same one again changes nothing.
func (s *Frontier) BindSignIn(ctx context.Context, batch jobs.BatchID, site jobs.Site, form *jobs.SignIn) error {
	_, err := s.db.Reads.Exec(ctx, `
		WITH bound AS (
			INSERT INTO fetchmill.site_cookies AS c (batch_id, site, cookies, sign_in, sign_in_at) VALUES ($1, $2, '[]', $3, now())
			ON CONFLICT (batch_id, site) DO UPDATE SET sign_in = excluded.sign_in, sign_in_at = now(), generation = c.generation + 1
			WHERE c.sign_in IS DISTINCT FROM excluded.sign_in
			RETURNING 1
		)
		UPDATE fetchmill.batch SET revision = revision + 1 WHERE id = $1 AND EXISTS (SELECT FROM bound)`,
		batch, site, postgres.JSONB(form))
	return err
}

// TakeSignIn reports whether the caller is the one of the fleet who runs a sign-in that is due, for as long as the lease.
func (s *Frontier) TakeSignIn(ctx context.Context, key CookiesKey, lease time.Duration) (bool, error) {
	tag, err := s.db.Engine.Exec(ctx, `
		UPDATE fetchmill.site_cookies SET sign_in_at = now() + @lease::interval`+ofCookiesKey+`
		AND sign_in_at <= now() AND (SELECT stopped IS NULL FROM fetchmill.batch WHERE id = @batch)`,
		key.with(pgx.NamedArgs{"lease": lease}))
	return tag.RowsAffected() > 0, err
}

// ReleaseSignIn ends the lease of a sign-in that has failed. It is due again after a wait.
func (s *Frontier) ReleaseSignIn(ctx context.Context, key CookiesKey, wait time.Duration) error {
	_, err := s.db.Engine.Exec(ctx, `UPDATE fetchmill.site_cookies SET sign_in_at = now() + @wait::interval`+ofCookiesKey,
		key.with(pgx.NamedArgs{"wait": wait}))
	return err
}

// FinishSignIn stores the cookies that a sign-in has brought, as a new generation on probation.
func (s *Frontier) FinishSignIn(ctx context.Context, key CookiesKey, cookies []jobs.Cookie) error {
	_, err := s.db.Engine.Exec(ctx, `
		UPDATE fetchmill.site_cookies
		SET cookies = @cookies, generation = generation + 1, sign_in_at = NULL, probation_until = now() + @probation::interval`+ofCookiesKey,
		key.with(pgx.NamedArgs{"cookies": postgres.JSONB(cookies), "probation": probation}))
	return err
}

// EndProbation notes that a page has borne a sign-in out.
func (s *Frontier) EndProbation(ctx context.Context, key CookiesKey) error {
	_, err := s.db.Engine.Exec(ctx, `UPDATE fetchmill.site_cookies SET probation_until = NULL`+ofCookiesKey, key.with(pgx.NamedArgs{}))
	return err
}

// RequestSignIn makes the sign-in due, unless it is already.
func (s *Frontier) RequestSignIn(ctx context.Context, key CookiesKey) error {
	_, err := s.db.Engine.Exec(ctx, `UPDATE fetchmill.site_cookies SET sign_in_at = coalesce(sign_in_at, now())`+ofCookiesKey,
		key.with(pgx.NamedArgs{}))
	return err
}
