package frontier

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// isGiven reports whether the user or a listing has named the URL. The page of such a job is always stored.
func (job NewJob) isGiven() bool { return job.Depth == 0 }

// promotion is the jobs that a link has brought, that have no page, and whose URLs have now been given.
// Those that are done are made anew. The others get depth 0, and keep their lead, since its ledger waits for their end.
type promotion struct {
	ids   []jobs.ID
	anew  []JobRow
	sites []jobs.Site
}

// findPromotion needs the batch's admission lock for itself alone, so that none of the jobs ends meanwhile.
func findPromotion(ctx context.Context, tx pgx.Tx, a Admission) (p promotion, err error) {
	var given []NewJob
	for _, job := range a.Jobs {
		if job.isGiven() {
			given = append(given, job)
		}
	}
	if len(given) == 0 {
		return p, nil
	}
	type linked struct {
		Number   int
		ID       jobs.ID
		LaneSite jobs.Site
		IsDone   bool
	}
	keys := postgres.Column(given, func(job NewJob) postgres.Key { return postgres.URLKey(job.identity()) })
	found, err := postgres.Collect[linked](ctx, tx, `
		SELECT DISTINCT ON (j.id) number, j.id, j.lane_site, j.state = 'done'
		FROM unnest(@keys::uuid[]) WITH ORDINALITY AS given (key, number),
		LATERAL (SELECT * FROM fetchmill.job WHERE batch_id = @batch AND key = given.key LIMIT 1) j
		WHERE j.lead IS NOT NULL AND j.depth > 0 AND j.good_visit_id IS NULL
		  AND EXISTS (SELECT FROM fetchmill.crawl_ledger WHERE batch_id = @batch)
		ORDER BY j.id, number`, pgx.NamedArgs{"batch": a.Batch, "keys": keys})
	for _, job := range found {
		p.ids, p.sites = append(p.ids, job.ID), append(p.sites, job.LaneSite)
		if job.IsDone {
			p.anew = append(p.anew, NewJobRow(given[job.Number-1]))
		}
	}
	p.sites = append(p.sites, sitesOf(p.anew)...)
	return p, err
}

// write returns how many jobs it made anew. The caller holds the locks of its sites.
func (p promotion) write(ctx context.Context, tx pgx.Tx, batch jobs.BatchID) (int64, error) {
	if len(p.ids) == 0 {
		return 0, nil
	}
	var steps pgx.Batch
	steps.Queue(`DELETE FROM fetchmill.job WHERE id = ANY ($1) AND state = 'done'`, p.ids)
	queueDepths(&steps, p.ids, make([]int, len(p.ids)))
	if err := send(ctx, tx, &steps); err != nil {
		return 0, err
	}
	return InsertJobs(ctx, tx, batch, p.anew, false)
}

// An Omission is a job that is to end without its page.
type Omission struct {
	Job jobs.ID
	// Targets, if set, are the URLs under which a job of its own would store the page instead.
	Targets []jobs.URL
}

// Unfounded returns the jobs whose pages must be stored after all: their URL was given while they ran, or no target has a job.
// It follows the Write of their crawls.
func Unfounded(ctx context.Context, tx pgx.Tx, omissions []Omission) ([]jobs.ID, error) {
	if len(omissions) == 0 {
		return nil, nil
	}
	type row struct {
		Job     jobs.ID     `json:"job"`
		Targets []uuid.UUID `json:"targets,omitempty"`
	}
	rows := postgres.Column(omissions, func(o Omission) row {
		forms := slices.Concat(o.Targets, postgres.Column(o.Targets, func(u jobs.URL) jobs.URL { return discover.SameAs(u) }))
		return row{o.Job, postgres.Column(forms, func(u jobs.URL) uuid.UUID { return postgres.URLKey(u) })}
	})
	var unfounded []jobs.ID
	err := tx.QueryRow(ctx, `
		SELECT ARRAY(
			SELECT j.id FROM jsonb_to_recordset($1) AS omitted (job bigint, targets uuid[]),
			LATERAL (SELECT id, batch_id, depth FROM fetchmill.job WHERE id = omitted.job LIMIT 1) j
			WHERE j.depth = 0 OR targets IS NOT NULL AND (
				SELECT true FROM fetchmill.job target
				WHERE target.batch_id = j.batch_id AND target.id <> j.id AND target.state <> 'failed' AND target.key = ANY (
					targets || ARRAY(SELECT key FROM fetchmill.crawl_twin WHERE batch_id = j.batch_id AND same = ANY (targets)))
				LIMIT 1) IS NULL)`, postgres.JSONB(rows)).Scan(&unfounded)
	return unfounded, err
}
