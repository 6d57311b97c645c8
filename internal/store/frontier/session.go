package frontier

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/cookies"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Session is what a batch knows, at one moment, of being signed in at an origin.
type Session struct {
	// Stopped says that the batch's run has been stopped.
	Stopped bool
	// Cookies is nil unless the batch was given some for the site. Generation rises whenever it is.
	Cookies    []jobs.Cookie
	Generation int
	// SignIn is nil unless the batch can get cookies by itself. SignInDue says that it must, and OnProbation that it just has.
	SignIn                 *jobs.SignIn
	SignInDue, OnProbation bool
	// Witnesses have shown the sign of a session if Marked is set. Else they could only be read.
	Witnesses []Witness
	Marked    bool
}

// Witness is a job whose page can show whether a session still holds.
type Witness struct {
	Job jobs.ID  `json:"id"`
	URL jobs.URL `json:"url"`
}

// SessionOf returns the cookies of a site, and the witnesses of an origin.
func (s *Frontier) SessionOf(ctx context.Context, batch jobs.BatchID, site jobs.Site, origin string) (Session, error) {
	return postgres.One[Session](ctx, s.db.Engine, `
		SELECT b.stopped IS NOT NULL, c.cookies, coalesce(c.generation, 0),
		       c.sign_in, c.sign_in_at IS NOT NULL, (c.probation_until > now()) IS TRUE,
		       (SELECT json_agg(json_build_object('id', id, 'url', url) ORDER BY array_position(w.job_ids, id))
		        FROM fetchmill.job WHERE id = ANY (w.job_ids)),
		       w.marked IS TRUE
		FROM fetchmill.batch b
		LEFT JOIN fetchmill.site_cookies c ON (c.batch_id, c.site) = (b.id, @site)
		LEFT JOIN fetchmill.session_witness w ON (w.batch_id, w.origin) = (b.id, @origin)
		WHERE b.id = @batch`,
		pgx.NamedArgs{"batch": batch, "site": site, "origin": origin})
}

// SaveWitnesses replaces those of an origin, though never marked ones by others.
func (s *Frontier) SaveWitnesses(ctx context.Context, batch jobs.BatchID, origin string, witnesses []Witness, marked bool) error {
	_, err := s.db.Engine.Exec(ctx, `
		INSERT INTO fetchmill.session_witness AS w VALUES ($1, $2, $3, $4)
		ON CONFLICT (batch_id, origin) DO UPDATE SET job_ids = excluded.job_ids, marked = excluded.marked
		WHERE excluded.marked OR NOT w.marked`,
		batch, origin, postgres.Column(witnesses, func(w Witness) jobs.ID { return w.Job }), marked)
	return err
}

// BindCookies gives each site its cookies, in place of any that it had in the batch.
func (s *Frontier) BindCookies(ctx context.Context, batch jobs.BatchID, bySite map[jobs.Site][]jobs.Cookie) error {
	_, err := s.db.Reads.Exec(ctx, `
		WITH bound AS (
			INSERT INTO fetchmill.site_cookies AS c (batch_id, site, cookies) SELECT $1, key, value FROM jsonb_each($2) ORDER BY key
			ON CONFLICT (batch_id, site) DO UPDATE
			SET cookies = excluded.cookies, generation = c.generation + 1, sign_in_at = NULL, probation_until = NULL
			RETURNING 1
		)
		UPDATE fetchmill.batch SET revision = revision + 1 WHERE id = $1 AND EXISTS (SELECT FROM bound)`,
		batch, postgres.JSONB(bySite))
	return err
}

// StartSites returns those of the sites on which the batch has start URLs.
func (s *Frontier) StartSites(ctx context.Context, batch jobs.BatchID, among []jobs.Site) (sites []jobs.Site, err error) {
	err = s.db.Reads.QueryRow(ctx, `
		SELECT ARRAY(SELECT DISTINCT site FROM fetchmill.job WHERE batch_id = $1 AND start_url IS NULL AND site = ANY ($2))`,
		batch, among).Scan(&sites)
	return sites, err
}

// KeepCookies adds what a site has set to its cookies, unless the batch has got others since.
func (s *Frontier) KeepCookies(ctx context.Context, key CookiesKey, changes []jobs.Cookie) error {
	return s.db.Transact(ctx, func(tx pgx.Tx) error {
		var stored []jobs.Cookie
		err := tx.QueryRow(ctx, `SELECT cookies FROM fetchmill.site_cookies`+ofCookiesKey+` FOR UPDATE`, key.with(pgx.NamedArgs{})).Scan(&stored)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		}
		if err != nil {
			return err
		}
		merged := pgx.NamedArgs{"cookies": postgres.JSONB(cookies.Merge(stored, changes...))}
		_, err = tx.Exec(ctx, `UPDATE fetchmill.site_cookies SET cookies = @cookies`+ofCookiesKey, key.with(merged))
		return err
	})
}

// HasShownSession reports whether any page of a batch has had the sign of a session.
func (s *Frontier) HasShownSession(ctx context.Context, batch jobs.BatchID) (shown bool, err error) {
	err = s.db.Reads.QueryRow(ctx, `SELECT EXISTS (SELECT FROM fetchmill.session_witness WHERE batch_id = $1 AND marked)`, batch).Scan(&shown)
	return shown, err
}
