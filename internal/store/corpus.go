package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// corpusWrite gathers what a group of endings adds to visits, versions and pages.
type corpusWrite struct {
	visits         []*visitRow
	fresh, sighted []*versionRow
	pages          []pageRow
	gone           []key
}

type pageRow struct {
	urlKey  key
	version VersionID
	// visit brought the bytes; check is the one that has just seen the page, and may be a 304.
	visit VisitID
	check *visitRow
}

// add decides what an ending has changed, and notes that in its job's update too.
func (w *corpusWrite) add(e ending, job *jobUpdate) {
	if e.visit == nil {
		return
	}
	visit := *e.visit // the ending's own stays as it is, should the transaction be tried again
	visit.id = e.visitID
	switch previous := e.claim.Previous; {
	case e.version != nil:
		version := *e.version
		if version.id = e.known; e.known != 0 {
			w.sighted = append(w.sighted, &version)
		} else {
			version.id, version.visit = e.fresh, visit.id
			w.fresh = append(w.fresh, &version)
		}
		visit.version, visit.change = version.id, changeFrom(previous, version.id)
		job.GoodVisit = visit.id
		w.pages = append(w.pages, pageRow{e.urlKey, version.id, visit.id, &visit})
	case e.notModified():
		visit.version, visit.change = previous.Version, jobs.Same
		visit.tier, visit.markdownHash = previous.Tier, e.previousHash
		w.pages = append(w.pages, pageRow{e.urlKey, previous.Version, previous.Visit, &visit})
	case e.writesPages && e.hadPage:
		visit.change = jobs.Gone
		w.gone = append(w.gone, e.urlKey)
	}
	w.visits = append(w.visits, &visit)
	job.Visit, job.Tier, job.Change = visit.id, visit.tier, visit.change
}

func changeFrom(previous *Previous, now VersionID) jobs.Change {
	switch {
	case previous == nil:
		return jobs.New
	case previous.Version == now:
		return jobs.Same
	default:
		return jobs.Changed
	}
}

// write copies the bulk in at once, and adds the rest to steps.
func (w *corpusWrite) write(ctx context.Context, tx pgx.Tx, steps *pgx.Batch) error {
	if err := insertVisits(ctx, tx, w.visits); err != nil {
		return err
	}
	if err := insertVersions(ctx, tx, w.fresh); err != nil {
		return err
	}
	for _, version := range w.sighted {
		queueSighting(steps, version)
	}
	if len(w.gone) > 0 {
		steps.Queue(`UPDATE fetchmill.page SET gone = true, changed_at = now() WHERE url_key = ANY ($1) AND NOT gone`, w.gone)
	}
	if len(w.pages) == 0 {
		return nil
	}
	// A reused response may be older than the page, and then leaves it alone.
	steps.Queue(`
		INSERT INTO fetchmill.page AS p (url_key, version_id, visit_id, fetched_at, changed_at)
		SELECT url_key, version_id, visit_id, fetched_at, CASE WHEN reused THEN now() ELSE fetched_at END
		FROM unnest($1::uuid[], $2::bigint[], $3::bigint[], $4::timestamptz[], $5::boolean[])
		     AS seen (url_key, version_id, visit_id, fetched_at, reused)
		ON CONFLICT (url_key) DO UPDATE
		SET version_id = excluded.version_id, fetched_at = excluded.fetched_at, gone = false,
		    visit_id = CASE WHEN p.version_id = excluded.version_id THEN greatest(p.visit_id, excluded.visit_id)
		                    ELSE excluded.visit_id END,
		    changed_at = CASE WHEN p.version_id = excluded.version_id AND NOT p.gone THEN p.changed_at
		                      ELSE excluded.changed_at END
		WHERE excluded.fetched_at >= CASE WHEN p.gone THEN p.changed_at ELSE p.fetched_at END`,
		column(w.pages, func(p pageRow) key { return p.urlKey }),
		column(w.pages, func(p pageRow) VersionID { return p.version }),
		column(w.pages, func(p pageRow) VisitID { return p.visit }),
		column(w.pages, func(p pageRow) time.Time { return p.check.fetchedAt }),
		column(w.pages, func(p pageRow) bool { return p.check.reused }))
	return nil
}
