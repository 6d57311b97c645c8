// Package losses keeps a broken site from emptying the corpus.
//
// A refresh withholds each check that would remove a page or much of its text, and parks its job. Once half of the site's pages
// have come back well, or the batch has nothing else to do, those checks are applied, unless most of the site's pages are missing
// or have turned into one text. Then they are held, until the operator accepts them or a later check supersedes them.
package losses

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// MinPages is how many pages a batch must have on a site for most of them to say something about it.
const MinPages = 10

// Losses watches the refreshes of a database.
type Losses struct {
	db     *postgres.DB
	corpus *corpus.Corpus
}

// New returns the Losses of a database.
func New(db *postgres.DB, corpus *corpus.Corpus) *Losses { return &Losses{db, corpus} }

// watchKey names a row of site_watch.
type watchKey struct {
	Batch jobs.BatchID
	Site  jobs.Site
}

// watch is such a row.
type watch struct {
	watchKey
	Run         int
	Pages, Well int64
	Accepted    bool
	Unsettled   int64
}

const watchColumns = `w.batch_id, w.site, w.run, w.pages, w.well, w.accepted, w.unsettled`

// isOpen reports whether no loss at the site can be held any more in this run.
func (w watch) isOpen() bool { return w.Accepted || !isMost(w.Pages-w.Well, w.Pages) }

func isMost(some, all int64) bool { return 2*some > all }

const beginRunSQL = `
	INSERT INTO fetchmill.site_watch AS w (batch_id, site, run, pages)
	SELECT @batch, site, @run, coalesce(pages, 0)
	FROM (SELECT site, count(*) AS pages FROM fetchmill.job
	      WHERE batch_id = @batch AND good_visit_id IS NOT NULL AND NOT @accept GROUP BY site HAVING count(*) >= @min_pages) counted
	FULL JOIN (SELECT site FROM fetchmill.site_watch WHERE batch_id = @batch) earlier USING (site)
	ORDER BY site
	ON CONFLICT (batch_id, site) DO UPDATE
	SET run = excluded.run, pages = excluded.pages, well = 0, accepted = false,
	    unsettled = w.unsettled + EXISTS (SELECT FROM fetchmill.loss l WHERE (l.batch_id, l.site) = (w.batch_id, w.site))::integer
	WHERE w.run < excluded.run`

// BeginRun counts a batch's pages by site, before any job of the run is queued. It is safe to repeat.
// With accept, the run applies all that it finds.
func (s *Losses) BeginRun(ctx context.Context, batch jobs.BatchID, run int, accept bool) error {
	_, err := s.db.Reads.Exec(ctx, beginRunSQL, pgx.NamedArgs{"batch": batch, "run": run, "accept": accept, "min_pages": MinPages})
	return err
}

const acceptSQL = `
	WITH broken AS (
		SELECT batch_id, site, held FROM fetchmill.site_watch w,
		LATERAL (SELECT count(*) AS held FROM fetchmill.loss l WHERE (l.batch_id, l.site) = (w.batch_id, w.site) AND l.held) l
		WHERE batch_id = @batch AND held > 0 ORDER BY site FOR NO KEY UPDATE OF w)
	UPDATE fetchmill.site_watch w SET accepted = true, unsettled = unsettled + 1
	FROM broken b WHERE (w.batch_id, w.site) = (b.batch_id, b.site)
	RETURNING ` + watchColumns + `, b.held`

// Accept applies a batch's held losses, and returns how many there were. At their sites, a run that is under way holds no more.
// If it is cut short, a worker goes on.
func (s *Losses) Accept(ctx context.Context, batch jobs.BatchID) (accepted int64, err error) {
	type site struct {
		watch
		Held int64
	}
	sites, err := postgres.Collect[site](ctx, s.db.Reads, acceptSQL, pgx.NamedArgs{"batch": batch})
	if err != nil {
		return 0, err
	}
	for _, site := range sites {
		if err := s.settle(ctx, site.watch); err != nil {
			return accepted, err
		}
		accepted += site.Held
	}
	return accepted, nil
}
