package store

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// Finish writes outcomes, with their pages and the jobs that they found, in one transaction.
// It skips an outcome whose lease is lost, so it is safe to repeat. No two may have one URL.
func (s *Store) Finish(ctx context.Context, group []*Sealed) error {
	return s.transact(ctx, func(tx pgx.Tx) error {
		var bodies []packedBody
		for _, outcome := range group {
			bodies = append(bodies, outcome.bodies...)
		}
		if err := insertBodies(ctx, tx, bodies); err != nil {
			return err
		}
		crawls, err := screenCrawls(ctx, tx, group)
		if err != nil {
			return err
		}
		sites := sitesTouched(group, crawls)
		if err := lockSites(ctx, tx, sites...); err != nil {
			return err
		}
		endings, err := stillHeld(ctx, tx, group)
		if err != nil {
			return err
		}
		for _, crawl := range crawls {
			if err := crawl.write(ctx, tx); err != nil {
				return err
			}
		}
		queues := func(s *Sealed) bool { return s.requeue != nil || s.Found() }
		if err := writeEndings(ctx, tx, endings); err != nil || !slices.ContainsFunc(group, queues) {
			return err
		}
		_, err = tx.Exec(ctx, cancelSliceSQL, sites, slice) // their batch may have been cancelled while they ran
		return err
	})
}

// sitesTouched includes each job's own site, whose lock also guards the versions of its URL.
func sitesTouched(group []*Sealed, crawls []*crawl) []jobs.Site {
	sites := map[jobs.Site]bool{}
	for _, outcome := range group {
		c := outcome.claim
		sites[c.Site], sites[c.URL.Site()] = true, true
		if outcome.requeue != nil && outcome.requeue.Next != "" {
			sites[outcome.requeue.Next.Site()] = true
		}
		if c.Call != nil {
			sites[NoSite] = true // its followers wait there
		}
	}
	for _, crawl := range crawls {
		for _, site := range crawl.sites() {
			sites[site] = true
		}
	}
	return slices.Collect(maps.Keys(sites))
}

// ending is an outcome whose lease still holds, with what the corpus knows of its URL.
type ending struct {
	*Sealed
	visitID VisitID
	// known is the version that has this content, or else fresh is the id for a new one.
	known, fresh VersionID
	// previousHash is that of the Markdown that the batch last saw.
	previousHash []byte
	// hadPage says that there is, or was, a page which this job could have seen.
	hadPage bool
}

func stillHeld(ctx context.Context, tx pgx.Tx, group []*Sealed) ([]ending, error) {
	content := func(s *Sealed) versionRow {
		if s.version == nil {
			return versionRow{}
		}
		return *s.version
	}
	rows, err := tx.Query(ctx, `
		SELECT o.number, nextval('fetchmill.visit_id_seq'), coalesce(known.id, 0),
		       CASE WHEN o.markdown_sha256 IS NOT NULL AND known.id IS NULL THEN nextval('fetchmill.version_id_seq') ELSE 0 END,
		       CASE WHEN o.previous > 0 THEN (SELECT markdown_sha256 FROM fetchmill.version WHERE id = o.previous) END,
		       o.missing AND (
		           SELECT o.private OR NOT c.private
		           FROM fetchmill.page p JOIN fetchmill.version c ON c.id = p.version_id WHERE p.url_key = o.url_key) IS TRUE
		FROM unnest($1::bigint[], $2::integer[], $3::uuid[], $4::bytea[], $5::bytea[], $6::bigint[], $7::boolean[], $8::boolean[])
		     WITH ORDINALITY AS o (id, claims, url_key, markdown_sha256, source_sha256, previous, missing, private, number)
		LEFT JOIN LATERAL (
			SELECT id FROM fetchmill.version c
			WHERE c.url_key = o.url_key AND c.markdown_sha256 = o.markdown_sha256
			  AND c.source_sha256 IS NOT DISTINCT FROM o.source_sha256
			ORDER BY id = o.previous DESC, id DESC LIMIT 1
		) known ON true
		WHERE (SELECT claims = o.claims AND state = 'running' FROM fetchmill.job WHERE id = o.id)`,
		column(group, func(s *Sealed) jobs.ID { return s.claim.Job }),
		column(group, func(s *Sealed) int32 { return s.claim.Claims }),
		column(group, func(s *Sealed) key { return s.urlKey }),
		column(group, func(s *Sealed) []byte { return content(s).markdownHash }),
		column(group, func(s *Sealed) []byte { return content(s).sourceHash }),
		column(group, (*Sealed).previousVersion),
		column(group, (*Sealed).missing),
		column(group, func(s *Sealed) bool { return s.visit != nil && s.visit.private }))
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (e ending, err error) {
		var number int
		if err = row.Scan(&number, &e.visitID, &e.known, &e.fresh, &e.previousHash, &e.hadPage); err == nil {
			e.Sealed = group[number-1]
		}
		return e, err
	})
}

func (s *Sealed) previousVersion() VersionID {
	if s.claim.Previous == nil {
		return 0
	}
	return s.claim.Previous.Version
}

func writeEndings(ctx context.Context, tx pgx.Tx, endings []ending) error {
	var corpus corpusWrite
	var steps pgx.Batch
	updates := make([]jobUpdate, len(endings))
	for i, e := range endings {
		updates[i] = newJobUpdate(e.Sealed)
		corpus.add(e, &updates[i])
		if e.claim.Call != nil {
			if err := endCall(ctx, tx, &steps, e.Sealed, &updates[i]); err != nil {
				return err
			}
		}
	}
	if err := corpus.write(ctx, tx, &steps); err != nil {
		return err
	}
	// Sites come first: the trigger on job reschedules them.
	queueSiteReports(&steps, column(endings, func(e ending) siteReport { return e.report }))
	queueJobUpdates(&steps, updates)
	return tx.SendBatch(ctx, &steps).Close()
}

// jobUpdate is a job's new state. Empty fields keep their column, or clear it where the SQL says so.
type jobUpdate struct {
	ID        jobs.ID         `json:"id"`
	State     jobs.State      `json:"state"`
	Attempts  int             `json:"attempts"`
	Error     jobs.Code       `json:"error,omitempty"`
	Detail    *jobs.Detail    `json:"detail,omitempty"`
	Visit     VisitID         `json:"visit,omitempty"`
	GoodVisit VisitID         `json:"good_visit,omitempty"`
	Tier      jobs.Tier       `json:"tier,omitempty"`
	Change    jobs.Change     `json:"change,omitempty"`
	WaitS     float64         `json:"wait_s,omitempty"`
	Class     Class           `json:"class,omitempty"`
	LaneSite  jobs.Site       `json:"lane_site,omitempty"`
	Next      jobs.URL        `json:"next_url,omitempty"`
	Redirects []jobs.Redirect `json:"redirects,omitempty"`
}

func newJobUpdate(s *Sealed) jobUpdate {
	u := jobUpdate{ID: s.claim.Job, State: jobs.Done, Attempts: s.claim.Attempts}
	if s.requeue == nil || s.failure != nil {
		u.Attempts++
	}
	switch requeue := s.requeue; {
	case requeue != nil:
		u.State, u.WaitS = jobs.Queued, requeue.After.Seconds()
		if requeue.Browser && s.claim.Class == ClassPlain {
			u.Class = ClassBrowser
		}
		if requeue.Next != "" {
			u.LaneSite, u.Next, u.Redirects = requeue.Next.Site(), requeue.Next, requeue.Redirects
		}
	case s.failure != nil:
		u.fail(s.failure)
	}
	return u
}

func (u *jobUpdate) fail(failure *jobs.Failure) {
	u.State, u.Error, u.Detail = jobs.Failed, failure.Code, &failure.Detail
}

func queueJobUpdates(steps *pgx.Batch, updates []jobUpdate) {
	steps.Queue(`
		UPDATE fetchmill.job j
		SET state = u.state, attempts = u.attempts, lease_until = NULL,
		    error = u.error, detail = u.detail, tier = u.tier, change = u.change,
		    finished_at = CASE WHEN u.state <> 'queued' THEN clock_timestamp() END,
		    visit_id = coalesce(u.visit, j.visit_id),
		    good_visit_id = CASE WHEN u.change IS DISTINCT FROM 'gone' THEN coalesce(u.good_visit, j.good_visit_id) END,
		    run_at = coalesce(clock_timestamp() + make_interval(secs => u.wait_s), j.run_at),
		    class = coalesce(u.class, j.class), lane_site = coalesce(u.lane_site, j.lane_site),
		    next_url = CASE WHEN u.state = 'queued' THEN coalesce(u.next_url, j.next_url) END,
		    redirects = CASE WHEN u.state = 'queued' THEN coalesce(u.redirects, j.redirects) END
		FROM jsonb_to_recordset($1) AS u (
			id bigint, state text, attempts integer, error text, detail jsonb, visit bigint, good_visit bigint,
			tier text, change text, wait_s float8, class fetchmill.class, lane_site text, next_url text, redirects jsonb)
		WHERE j.id = u.id`, jsonb(updates))
}
