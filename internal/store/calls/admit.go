package calls

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// followerPatience is when a call that waits for another's response goes by itself.
const followerPatience = 2 * time.Minute

// Admit makes a job of a saved call, as plan describes it, and reports whether the call has ended already.
// A call that can reuse a response, or wait for one, is free; any other is charged now, or refused.
func (s *Calls) Admit(ctx context.Context, id uuid.UUID, plan func(frontier.CallRequest) (frontier.NewJob, corpus.Reuse)) (ended bool, err error) {
	err = s.db.Transact(ctx, func(tx pgx.Tx) error {
		call := frontier.CallRequest{ID: id}
		var batch jobs.BatchID
		var request []byte
		// The claim that follows waits for the disk. The row's lock comes before the sites', but only a cancel waits for it.
		err := tx.QueryRow(ctx, `
			SELECT batch_id, input, request FROM fetchmill.call c, set_config('synchronous_commit', 'off', true)
			WHERE id = $1 AND NOT cancelled AND (SELECT true FROM fetchmill.job j WHERE (j.batch_id, j.key) = (c.batch_id, c.id)) IS NULL
			FOR NO KEY UPDATE OF c`, id).Scan(&batch, &call.Input, &request)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(request, &call); err != nil {
			return err
		}
		job, reuse := plan(call)
		row := frontier.NewJobRow(job)
		row.Key, row.Class = id, frontier.ClassCall
		if job.Trusted {
			row.LaneSite = politeness.Unmetered(row.Site)
		} else if job.Failure == nil {
			if ended, err = repeatCall(ctx, tx, batch, row, request, reuse); ended || err != nil {
				return err
			}
			if err := placeCall(ctx, tx, &row, call.Options.Budget, reuse); err != nil {
				return err
			}
		}
		ended = row.Error != ""
		_, err = frontier.InsertJobs(ctx, tx, batch, []frontier.JobRow{row}, false)
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil // cancelled, expired or delivered twice
	}
	return ended, err
}

// placeCall queues a call to reuse a response, to wait for another call's, or to ask its site.
// It takes the site's lock, so that of two calls for one URL only one asks.
func placeCall(ctx context.Context, tx pgx.Tx, row *frontier.JobRow, budget jobs.Budget, reuse corpus.Reuse) error {
	var reusable bool
	var leader *uuid.UUID
	var read, write pgx.Batch
	key, unmetered := postgres.URLKey(row.URL), politeness.Unmetered(row.Site)
	read.Queue(politeness.LockSQL, []jobs.Site{row.Site, unmetered})
	sites := politeness.QueueLoad(&read, []jobs.Site{row.Site})
	if reuse.Scope != 0 && reuse.MaxAge > 0 {
		read.Queue(`
			SELECT EXISTS (SELECT FROM fetchmill.visit WHERE url_key = $1 AND reuse_scope = $2 AND fetched_at > now() - $3::interval),
			       (SELECT c.id FROM fetchmill.call c
			        WHERE c.url_key = $1 AND c.reuse_scope = $2 AND c.created_at > now() - $4::interval
			          AND (SELECT state IN ('queued', 'running') FROM fetchmill.job j WHERE (j.batch_id, j.key) = (c.batch_id, c.id))
			        LIMIT 1)`, key, reuse.Scope, reuse.MaxAge, followerPatience,
		).QueryRow(func(row pgx.Row) error { return row.Scan(&reusable, &leader) })
	}
	if err := tx.SendBatch(ctx, &read).Close(); err != nil {
		return err
	}
	switch {
	case reusable:
		row.LaneSite = unmetered
		write.Queue(`UPDATE fetchmill.call SET url_key = $2 WHERE id = $1`, row.Key, key)
	case leader != nil:
		row.LaneSite, row.WaitS = unmetered, followerPatience.Seconds()
		write.Queue(`UPDATE fetchmill.call SET follows = $2 WHERE id = $1`, row.Key, leader)
	default:
		if refusal := sites[row.Site].ChargeCall(budget); refusal != nil {
			row.Fail(refusal)
		}
		sites.QueueSave(&write)
		write.Queue(`UPDATE fetchmill.call SET url_key = $2, reuse_scope = $3 WHERE id = $1`, row.Key, key, reuse.Scope)
	}
	return tx.SendBatch(ctx, &write).Close()
}
