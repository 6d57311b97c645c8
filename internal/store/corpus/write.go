package corpus

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Written is what an entry has added to the corpus. It is zero for an entry with no visit.
type Written struct {
	Visit VisitID
	// HasPage says that the visit brought the bytes of a page.
	HasPage bool
	Tier    jobs.Tier
	Change  jobs.Change
	Partial jobs.PartialReason
}

// Transact runs do in a transaction that has first stored the bytes which the entries name.
func (s *Corpus) Transact(ctx context.Context, entries []Entry, do func(pgx.Tx) error) error {
	return s.bodies.Transact(ctx, slices.Concat(postgres.Column(entries, func(e Entry) []bodies.Packed { return e.bodies })...), do)
}

// Write stores the entries' visits, versions and pages, and returns what each has added. It copies the bulk in at once,
// and adds the rest to steps. The caller holds the lock of each URL's site, and no two entries have one URL.
func Write(ctx context.Context, tx pgx.Tx, steps *pgx.Batch, entries []Entry) ([]Written, error) {
	asked := time.Now()
	known, err := lookUp(ctx, tx, entries)
	if err != nil || len(known) == 0 {
		return nil, err
	}
	// The reading was taken between the question and now, so only a difference beyond that is the clock's.
	reading := known[0].Now
	rows := pendingRows{clockLag: min(max(0, time.Until(reading)), reading.Sub(asked))}
	written := make([]Written, len(entries))
	for i, e := range entries {
		if e.visit != nil {
			written[i] = rows.add(e, known[i])
		}
	}
	return written, rows.write(ctx, tx, steps)
}

// pendingRows gathers what a group of entries adds to visits, versions and pages.
type pendingRows struct {
	// clockLag puts this process's times on the database's clock, with which exports and --max-age compare them.
	clockLag time.Duration
	visits   []*visitRow
	// fresh are new versions, and seenAgain those that the corpus has already.
	fresh, seenAgain []*versionRow
	pages            []pageRow
	gone             []postgres.Key
	// touched are the URLs that are news to their batch, while the corpus may have known it already.
	touched []postgres.Key
	// withFields are the visits that have read fields from a page.
	withFields []VisitID
}

type pageRow struct {
	urlKey  postgres.Key
	version VersionID
	// visit brought the bytes; latest is the one that has just seen the page, and may be a 304.
	visit   VisitID
	latest  *visitRow
	noIndex *bool
}

// add decides what an entry has changed.
func (w *pendingRows) add(e Entry, known urlState) (written Written) {
	visit := *e.visit // the entry's own stays as it is, should the transaction be tried again
	visit.id = known.NextVisit
	if !visit.reused {
		visit.fetchedAt = visit.fetchedAt.Add(w.clockLag)
	}
	switch {
	case e.version != nil:
		version := *e.version
		if version.id = known.SameVersion; version.id != 0 {
			w.seenAgain = append(w.seenAgain, &version)
		} else {
			version.id, version.visit = known.NextVersion, visit.id
			w.fresh = append(w.fresh, &version)
		}
		visit.version, visit.change = version.id, changeFrom(e.previous, version.id, known)
		written.HasPage, written.Partial = true, version.partial
		if !known.OtherView {
			w.pages = append(w.pages, pageRow{e.urlKey, version.id, visit.id, &visit, e.noIndex})
		}
		if visit.fields != nil {
			visit.fieldsReadAt = known.Now
			w.withFields = append(w.withFields, visit.id)
		}
	case e.notModified():
		visit.version, visit.change = e.previous.Version, jobs.Same
		visit.tier, visit.markdownHash, written.Partial = e.previous.Tier, known.PreviousHash, known.PreviousPartial
		if !known.OtherView {
			w.pages = append(w.pages, pageRow{e.urlKey, e.previous.Version, e.previous.Visit, &visit, e.noIndex})
		}
	case e.writesPage && known.HadPage:
		visit.change = jobs.Gone
		w.gone = append(w.gone, e.urlKey)
	}
	if visit.change != "" && visit.change != jobs.Same && (e.version == nil || known.SameVersion != 0 || visit.reused || known.OtherView) {
		w.touched = append(w.touched, e.urlKey)
	}
	w.visits = append(w.visits, &visit)
	written.Visit, written.Tier, written.Change = visit.id, visit.tier, visit.change
	return written
}

// changeFrom takes the same file for no change, even if it reads differently, as it does once OCR is installed.
func changeFrom(previous *Previous, now VersionID, known urlState) jobs.Change {
	switch {
	case previous == nil:
		return jobs.New
	case (previous.Version == now || known.SameSource) && !known.FieldsDiffer:
		return jobs.Same
	default:
		return jobs.Changed
	}
}

func (w *pendingRows) write(ctx context.Context, tx pgx.Tx, steps *pgx.Batch) error {
	if err := insertVisits(ctx, tx, w.visits); err != nil {
		return err
	}
	if err := insertVersions(ctx, tx, w.fresh); err != nil {
		return err
	}
	for _, version := range w.seenAgain {
		queueMetadataUpdate(steps, version)
	}
	if len(w.gone) > 0 {
		steps.Queue(`UPDATE fetchmill.page SET gone = true, changed_at = now() WHERE url_key = ANY ($1) AND NOT gone`, w.gone)
	}
	if len(w.touched) > 0 {
		steps.Queue(`UPDATE fetchmill.page SET touched_at = clock_timestamp() WHERE url_key = ANY ($1)`, w.touched)
	}
	if len(w.withFields) > 0 {
		steps.Queue(touchOnNewFields, w.withFields)
	}
	if len(w.pages) == 0 {
		return nil
	}
	// A reused response may be older than the page, and then leaves it alone.
	steps.Queue(`
		INSERT INTO fetchmill.page AS p (url_key, version_id, visit_id, fetched_at, changed_at, no_index)
		SELECT url_key, version_id, visit_id, fetched_at, CASE WHEN reused THEN now() ELSE fetched_at END, no_index
		FROM unnest($1::uuid[], $2::bigint[], $3::bigint[], $4::timestamptz[], $5::boolean[], $6::boolean[])
		     AS seen (url_key, version_id, visit_id, fetched_at, reused, no_index)
		ON CONFLICT (url_key) DO UPDATE
		SET version_id = excluded.version_id, fetched_at = excluded.fetched_at, gone = false,
		    no_index = coalesce(p.no_index AND excluded.no_index, p.no_index, excluded.no_index),
		    visit_id = CASE WHEN p.version_id = excluded.version_id THEN greatest(p.visit_id, excluded.visit_id)
		                    ELSE excluded.visit_id END,
		    changed_at = CASE WHEN p.version_id = excluded.version_id AND NOT p.gone THEN p.changed_at
		                      ELSE excluded.changed_at END,
		    touched_at = CASE WHEN p.version_id = excluded.version_id AND NOT p.gone AND (p.visit_id >= excluded.visit_id OR (
		                          SELECT bool_and(`+optsOut+`) = bool_or(`+optsOut+`)
		                          FROM fetchmill.visit WHERE id IN (p.visit_id, excluded.visit_id)) IS NOT FALSE)
		                      THEN p.touched_at ELSE clock_timestamp() END
		WHERE excluded.fetched_at >= CASE WHEN p.gone THEN p.changed_at ELSE p.fetched_at END`,
		postgres.Column(w.pages, func(p pageRow) postgres.Key { return p.urlKey }),
		postgres.Column(w.pages, func(p pageRow) VersionID { return p.version }),
		postgres.Column(w.pages, func(p pageRow) VisitID { return p.visit }),
		postgres.Column(w.pages, func(p pageRow) time.Time { return p.latest.fetchedAt }),
		postgres.Column(w.pages, func(p pageRow) bool { return p.latest.reused }),
		postgres.Column(w.pages, func(p pageRow) *bool { return p.noIndex }))
	return nil
}
