package erase

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

const jobsAtOnce = 2000

// droppedJobs counts deleted jobs, and has the places that the unfinished ones had in their crawls.
type droppedJobs struct {
	count     int64
	vacancies []frontier.Vacancy
}

// dropJobs deletes the jobs that a query with one parameter selects, with their calls.
// A worker that runs one loses its lease, and so stores nothing. It locks their sites, and also those given.
func dropJobs[Parameter any](
	ctx context.Context, tx pgx.Tx, sites []jobs.Site, query string, parameter Parameter,
) (dropped droppedJobs, err error) {
	type job struct {
		ID   jobs.ID
		Site jobs.Site
	}
	var locked []jobs.Site
	var found []job
	for { // until no job has moved to a site whose lock we lack
		if found, err = postgres.Collect[job](ctx, tx, `SELECT id, lane_site FROM (`+query+`) j`, parameter); err != nil {
			return dropped, err
		}
		sites = append(sites, postgres.Column(found, func(j job) jobs.Site { return j.Site })...)
		if sites = slices.Compact(slices.Sorted(slices.Values(sites))); len(sites) == len(locked) {
			break
		}
		if err := politeness.Lock(ctx, tx, sites...); err != nil {
			return dropped, err
		}
		locked = slices.Clone(sites)
	}
	ids := postgres.Column(found, func(j job) jobs.ID { return j.ID })
	dropped.count = int64(len(ids))
	dropped.vacancies, err = postgres.Collect[frontier.Vacancy](ctx, tx, `
		SELECT DISTINCT `+frontier.VacancyColumns+` FROM fetchmill.job
		WHERE id = ANY ($1) AND state IN ('queued', 'running', 'cancelled')`, ids)
	if err != nil {
		return dropped, err
	}
	var steps pgx.Batch
	// The triggers on job take these out of their lanes, and then out of their batches' counts and exports.
	steps.Queue(`
		UPDATE fetchmill.job SET state = 'cancelled', lease_until = NULL, finished_at = now()
		WHERE id = ANY ($1) AND state IN ('queued', 'running')`, ids)
	steps.Queue(`
		WITH job AS (DELETE FROM fetchmill.job WHERE id = ANY ($1) RETURNING key, class)
		DELETE FROM fetchmill.call WHERE id = ANY (ARRAY(SELECT key FROM job WHERE class = 'call'))`, ids)
	return dropped, tx.SendBatch(ctx, &steps).Close()
}

// Exclude takes out of a batch the pages that its links and listings led to and that are no longer wanted, and returns how many.
// They stay in the corpus.
func (e *Eraser) Exclude(ctx context.Context, batch jobs.BatchID, wanted func(jobs.URL) bool) (total int64, err error) {
	// This outwaits the workers that are adding links by the old rules.
	if _, err := e.db.Engine.Exec(ctx, `SELECT pg_advisory_xact_lock($1, $2)`, postgres.AdmissionLocks, batch); err != nil {
		return 0, err
	}
	type job struct {
		Key postgres.Key
		ID  jobs.ID
		URL jobs.URL
	}
	var vacancies []frontier.Vacancy
	for after := (postgres.Key{}); ; {
		found, err := postgres.Collect[job](ctx, e.db.Reads, `
			SELECT key, id, url FROM fetchmill.job
			WHERE batch_id = $1 AND key > $2 AND start_url IS NOT NULL AND kind = 'page' AND site <> '' ORDER BY key LIMIT $3`, batch, after, jobsAtOnce)
		if err != nil {
			return total, err
		}
		if len(found) == 0 {
			return total, e.frontier.Refill(ctx, vacancies)
		}
		after = found[len(found)-1].Key
		ids := postgres.Column(slices.DeleteFunc(found, func(j job) bool { return wanted(j.URL) }), func(j job) jobs.ID { return j.ID })
		var dropped droppedJobs
		err = e.db.Transact(ctx, func(tx pgx.Tx) (err error) {
			dropped, err = dropJobs(ctx, tx, nil, `SELECT * FROM fetchmill.job WHERE id = ANY ($1)`, ids)
			return err
		})
		if err != nil {
			return total, err
		}
		total += dropped.count
		vacancies = append(vacancies, dropped.vacancies...)
	}
}

// dropWaitingLinks deletes the links that crawls have not yet made jobs of. A condition on pages takes none, since they have no page.
func (e *Eraser) dropWaitingLinks(ctx context.Context, f Filter) error {
	if f.Where != "" || len(f.URLs) == 0 && f.Host == "" && f.Batch == 0 {
		return nil
	}
	_, err := e.db.Reads.Exec(ctx, `
		DELETE FROM fetchmill.crawl_link WHERE (batch_id, same) IN (
			SELECT batch_id, same FROM fetchmill.crawl_link
			WHERE (@batch = 0 OR batch_id = @batch) AND (@host = '' OR fetchmill.is_on_host(url, @host))
			  AND (coalesce(cardinality(@urls::text[]), 0) = 0 OR url = ANY (@urls))
			FOR UPDATE SKIP LOCKED)`, pgx.NamedArgs{"batch": f.Batch, "host": f.Host, "urls": f.URLs})
	return err
}
