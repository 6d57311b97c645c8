package corpus

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Period is a run of visits that all found a URL with one content, or gone.
type Period struct {
	// Version is zero if the URL was gone.
	Version VersionID
	// From and To are the times of the first and the last visit.
	From, To time.Time
	Checks   int
}

// History is a URL's periods, oldest first.
type History []Period

// verdicts are the visits that tell what the URL $1 said. Other failures leave that open.
const verdicts = `fetchmill.visit WHERE url_key = $1 AND NOT aside AND (version_id IS NOT NULL OR change = 'gone')`

// History is empty for a URL that never had a page.
func (s *Corpus) History(ctx context.Context, u jobs.URL) (History, error) {
	return postgres.Collect[Period](ctx, s.db.Reads, `
		SELECT coalesce(version_id, 0), min(fetched_at), max(fetched_at), count(DISTINCT fetched_at)
		FROM (
			SELECT *, count(*) FILTER (WHERE differs) OVER (ORDER BY fetched_at, id) AS period
			FROM (
				SELECT id, version_id, fetched_at, version_id IS DISTINCT FROM lag(version_id) OVER (ORDER BY fetched_at, id) AS differs
				FROM `+verdicts+`) checks
		) numbered
		GROUP BY period, version_id ORDER BY period`, postgres.URLKey(u))
}

// Before returns the content that a URL had before it last changed to this one, or zero.
func (h History) Before(version VersionID) VersionID {
	passed := false
	for _, period := range slices.Backward(h) {
		if period.Version == version {
			passed = true
		} else if passed && period.Version != 0 {
			return period.Version
		}
	}
	return 0
}

// Visit is one fetch of a URL that found a page, or found it gone.
type Visit struct {
	At    time.Time `json:"fetched_at"`
	Batch string    `json:"batch"`
	// Version is zero if the URL was gone.
	Version VersionID `json:"version"`
	Status  int       `json:"status"`
}

// VisitsAround returns the last visit up to a moment and the first after it. Each is nil if there is none.
func (s *Corpus) VisitsAround(ctx context.Context, u jobs.URL, at time.Time) (before, after *Visit, err error) {
	find := func(side string) (*Visit, error) {
		visit, err := postgres.One[Visit](ctx, s.db.Engine, `
			SELECT fetched_at, batch, coalesce(version_id, 0), status FROM `+verdicts+` AND `+side+` LIMIT 1`, postgres.URLKey(u), at)
		if errors.Is(err, postgres.ErrNotFound) {
			return nil, nil
		}
		return &visit, err
	}
	if before, err = find(`fetched_at <= $2 ORDER BY fetched_at DESC, id DESC`); err != nil {
		return nil, nil, err
	}
	after, err = find(`fetched_at > $2 ORDER BY fetched_at, id`)
	return before, after, err
}

// PageAt returns a URL's version as the origin last sent it up to a moment, with bytes that are still stored if there are any.
func (s *Corpus) PageAt(ctx context.Context, u jobs.URL, version VersionID, at time.Time) (Page, error) {
	return postgres.One[Page](ctx, s.db.Engine, `
		SELECT `+pageColumns+` FROM fetchmill.reading
		WHERE visit_id = (
			SELECT id FROM fetchmill.visit v
			WHERE url_key = @key AND version_id = @version AND bytes IS NOT NULL
			ORDER BY fetched_at > @at, (SELECT true FROM fetchmill.body WHERE sha256 = v.body_sha256), fetched_at DESC, id DESC LIMIT 1)`,
		pgx.NamedArgs{"key": postgres.URLKey(u), "version": version, "at": at})
}

// LastBytes returns a URL's last visit up to a moment whose bytes are stored, whether or not they gave a page.
func (s *Corpus) LastBytes(ctx context.Context, u jobs.URL, at time.Time) (visit VisitID, err error) {
	err = s.db.Engine.QueryRow(ctx, `
		SELECT id FROM fetchmill.visit v
		WHERE url_key = $1 AND fetched_at <= $2 AND status < 300 AND EXISTS (SELECT FROM fetchmill.body WHERE sha256 = v.body_sha256)
		ORDER BY fetched_at DESC, id DESC LIMIT 1`, postgres.URLKey(u), at).Scan(&visit)
	return visit, postgres.NotFound(err)
}
