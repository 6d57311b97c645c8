package losses

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// One transaction settles at most this many losses, and about this many bytes of them.
const lossesAtOnce, bytesAtOnce = 200, 8 << 20

// loss is a row of the table loss, with the state of its job.
type loss struct {
	Job      jobs.ID
	LaneSite jobs.Site
	State    jobs.State
	Attempts int
	Parked   bool
	Held     bool
	Wording  int64
	Error    jobs.Code
	Detail   *jobs.Detail
	Entry    []byte
}

const (
	selectSliceSQL = `
		SELECT job_id, (SELECT lane_site FROM fetchmill.job WHERE id = job_id)
		FROM (SELECT job_id, sum(octet_length(entry)) OVER (ORDER BY job_id) - octet_length(entry) AS bytes_before
		      FROM (SELECT job_id, entry FROM fetchmill.loss
		            WHERE (batch_id, site) = (@batch, @site) AND job_id > @after ORDER BY job_id LIMIT @limit) next) sized
		WHERE bytes_before < @bytes ORDER BY job_id`
	// selectLossesSQL finds nothing if the verdict is out of date. A job that has moved to another lane is no longer parked.
	selectLossesSQL = `
		SELECT l.job_id, j.lane_site, j.state, j.attempts, j.state = 'queued' AND fetchmill.is_parked(j.run_at), l.held, l.wording,
		       coalesce(l.error, ''), l.detail, l.entry
		FROM fetchmill.loss l, LATERAL (SELECT * FROM fetchmill.job WHERE id = l.job_id LIMIT 1) j
		WHERE l.job_id = ANY (@jobs) AND j.lane_site = ANY (@locked)
		  AND (SELECT (run, unsettled) = (@run, @unsettled) FROM fetchmill.site_watch WHERE (batch_id, site) = (@batch, @site))`
	dropLossesSQL = `DELETE FROM fetchmill.loss WHERE job_id = ANY (@jobs)`
	holdLossesSQL = `UPDATE fetchmill.loss SET held = true WHERE job_id = ANY (@jobs)`
	settledSQL    = `
		UPDATE fetchmill.site_watch SET unsettled = 0 WHERE (batch_id, site, run, unsettled) = (@batch, @site, @run, @unsettled)`
)

func (w watch) args() pgx.NamedArgs {
	return pgx.NamedArgs{"batch": w.Batch, "site": w.Site, "run": w.Run, "unsettled": w.Unsettled}
}

// settle carries out the verdict on a site, slice by slice. If more has happened there meanwhile, the site stays unsettled.
func (s *Losses) settle(ctx context.Context, w watch) error {
	v, err := s.judge(ctx, w)
	if err != nil {
		return err
	}
	type place struct {
		Job      jobs.ID
		LaneSite jobs.Site
	}
	args := w.args()
	args["after"], args["limit"], args["bytes"] = 0, lossesAtOnce, bytesAtOnce
	for {
		slice, err := postgres.Collect[place](ctx, s.db.Engine, selectSliceSQL, args)
		if err != nil {
			return err
		}
		if len(slice) == 0 {
			_, err := s.db.Engine.Exec(ctx, settledSQL, args)
			return err
		}
		ids := postgres.Column(slice, func(p place) jobs.ID { return p.Job })
		sites := append(postgres.Column(slice, func(p place) jobs.Site { return p.LaneSite }), w.Site)
		if err := s.db.Transact(ctx, func(tx pgx.Tx) error { return v.carryOut(ctx, tx, ids, sites) }); err != nil {
			return err
		}
		args["after"] = slices.Max(ids)
	}
}

func (v verdict) carryOut(ctx context.Context, tx pgx.Tx, ids []jobs.ID, sites []jobs.Site) error {
	if err := politeness.Lock(ctx, tx, sites...); err != nil {
		return err
	}
	args := v.args()
	args["jobs"], args["locked"] = ids, sites
	slice, err := postgres.Collect[loss](ctx, tx, selectLossesSQL, args)
	if err != nil {
		return err
	}
	byFate := map[fate][]loss{}
	for _, l := range slice {
		fate := v.fateOf(l)
		byFate[fate] = append(byFate[fate], l)
	}

	var steps pgx.Batch
	updates, err := release(ctx, tx, &steps, byFate[apply])
	if err != nil {
		return err
	}
	for _, l := range byFate[hold] {
		update := frontier.JobUpdate{ID: l.Job, Attempts: l.Attempts}
		update.Fail(v.failureOf(l))
		updates = append(updates, update)
	}
	if len(updates) > 0 {
		frontier.QueueJobUpdates(&steps, updates)
	}
	jobOf := func(l loss) jobs.ID { return l.Job }
	steps.Queue(holdLossesSQL, pgx.NamedArgs{"jobs": postgres.Column(byFate[hold], jobOf)})
	steps.Queue(dropLossesSQL, pgx.NamedArgs{"jobs": postgres.Column(slices.Concat(byFate[apply], byFate[drop]), jobOf)})
	return tx.SendBatch(ctx, &steps).Close()
}

// release writes losses to the corpus, and returns the ends that their jobs would have had.
func release(ctx context.Context, tx pgx.Tx, steps *pgx.Batch, applied []loss) (ends []frontier.JobUpdate, err error) {
	if len(applied) == 0 {
		return nil, nil
	}
	entries := make([]corpus.Entry, len(applied))
	for i, l := range applied {
		if entries[i], err = corpus.Release(l.Entry); err != nil {
			return nil, err
		}
	}
	written, err := corpus.Write(ctx, tx, steps, entries)
	if err != nil {
		return nil, err
	}
	var reopened []frontier.JobUpdate
	for i, l := range applied {
		end := frontier.JobUpdate{ID: l.Job, State: jobs.Done, Attempts: l.Attempts}
		if !l.Parked { // the trigger on job counts and announces only the end of one that was open
			parked := end
			parked.Park()
			reopened = append(reopened, parked)
		}
		if l.Error != "" {
			end.Fail(&jobs.Failure{Code: l.Error, Detail: *l.Detail})
		}
		end.Link(written[i])
		ends = append(ends, end)
	}
	if len(reopened) > 0 {
		frontier.QueueJobUpdates(steps, reopened)
	}
	return ends, nil
}
