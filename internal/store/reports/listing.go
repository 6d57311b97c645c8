package reports

import (
	"context"
	"encoding/json"
	"iter"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// listWindow is how many rows one statement of a listing returns.
const listWindow = 200

// windows yields the rows of a listing that is read window by window, each time after the last row so far.
// It holds no transaction while it yields.
func windows[Row any](start Row, read func(after Row) ([]Row, error)) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for last := start; ; {
			rows, err := read(last)
			if err != nil {
				yield(*new(Row), err)
				return
			}
			for _, last = range rows {
				if !yield(last, nil) {
					return
				}
			}
			if len(rows) < listWindow {
				return
			}
		}
	}
}

// BatchNames yields, in order, the names that sort after one.
func (s *Reports) BatchNames(ctx context.Context, after string) iter.Seq2[string, error] {
	return windows(jobs.CleanText(after), func(after string) (names []string, err error) {
		err = s.db.Reads.QueryRow(ctx, `
			SELECT ARRAY(SELECT name FROM fetchmill.batch WHERE name > $1 ORDER BY name LIMIT $2)`, after, listWindow).Scan(&names)
		return names, err
	})
}

// JobQuery selects jobs of one batch. An empty field takes all.
type JobQuery struct {
	Batch   jobs.BatchID
	After   postgres.Key
	State   jobs.State
	Error   jobs.Code
	Tier    jobs.Tier
	Change  jobs.Change
	Site    jobs.Site
	Partial bool
}

// filters is the condition of a JobQuery's args on the columns that job and tally share.
const filters = `@state IN ('', state) AND @error IN ('', error) AND @tier IN ('', tier) AND @change IN ('', change)
	AND (NOT @partial OR partial_reason <> '')`

func (q JobQuery) args() pgx.NamedArgs {
	return pgx.NamedArgs{
		"batch": q.Batch, "state": q.State, "error": q.Error, "tier": q.Tier, "change": q.Change, "site": q.Site, "partial": q.Partial,
		"after": q.After, "window": listWindow,
	}
}

// candidates is a condition that all of the query's jobs meet. If it can be, it is that of the index job_notable.
func (q JobQuery) candidates() string {
	if q.State == jobs.Failed || q.Error != "" || q.Tier == jobs.TierBrowser || q.Change == jobs.Changed || q.Change == jobs.Gone || q.Partial {
		return `(state = 'failed' OR error <> '' OR tier = 'browser' OR change IN ('changed', 'gone') OR partial_reason <> '')`
	}
	return `true`
}

// Job is a row of the view jobs, with zero values for NULL.
type Job struct {
	Key                     postgres.Key
	ID                      jobs.ID
	URL, Input              string
	Kind                    jobs.Kind
	State                   jobs.State
	Status, Attempts, Depth int
	Tier                    jobs.Tier
	Change                  jobs.Change
	PartialReason           jobs.PartialReason
	Error                   jobs.Code
	Message                 string
	Detail, Meta, Fields    json.RawMessage
	CreatedAt               time.Time
	FinishedAt              *time.Time
}

// matching is the whole condition on the table job.
func (q JobQuery) matching() string {
	return `batch_id = @batch AND key > @after AND @site IN ('', site) AND ` + filters + ` AND ` + q.candidates()
}

// Jobs yields jobs in the order of their keys.
func (s *Reports) Jobs(ctx context.Context, q JobQuery) iter.Seq2[Job, error] {
	return windows(Job{Key: q.After}, func(after Job) ([]Job, error) {
		q := q
		q.After = after.Key
		source, ids, err := s.jobSource(ctx, q)
		if err != nil {
			return nil, err
		}
		args := q.args()
		args["ids"] = ids
		return postgres.Collect[Job](ctx, s.db.Engine, `
			SELECT key, id, url, coalesce(input, url), kind, state,
			       coalesce((SELECT status FROM fetchmill.visit WHERE id = j.visit_id), 0), attempts, depth,
			       coalesce(tier, ''), coalesce(change, ''), coalesce(partial_reason, ''),
			       coalesce(error, ''), coalesce(detail ->> 'message', ''), detail, meta,
			       (SELECT fields FROM fetchmill.visit WHERE id = j.good_visit_id), created_at, finished_at
			FROM `+source+` j WHERE `+q.matching()+` ORDER BY key LIMIT @window`, args)
	})
}

// Where a listing reads its jobs. OFFSET 0 keeps the planner from walking the batch's index for the sake of the order.
const (
	jobsByKey   = `fetchmill.job`
	jobsByID    = `(SELECT * FROM fetchmill.job WHERE id = ANY (@ids) OFFSET 0)`
	runningJobs = `(SELECT * FROM fetchmill.job WHERE state = 'running' OFFSET 0)`
	queuedJobs  = `(
		SELECT own.* FROM fetchmill.lane l, LATERAL (
			SELECT * FROM fetchmill.job WHERE (lane_site, batch_id, class) = (l.site, l.batch_id, l.class) AND state = 'queued'
			ORDER BY run_at, id OFFSET 0) own
		WHERE l.batch_id = @batch OFFSET 0)`
	// The first part is the index job_site, and the others have what that leaves out.
	jobsOnSite = `(
		SELECT * FROM fetchmill.job
		WHERE (site, batch_id) = (@site, @batch) AND CASE WHEN state IN ('queued', 'running') THEN lane_site <> site ELSE true END
		UNION ALL
		SELECT * FROM fetchmill.job WHERE (lane_site, batch_id) = (@site, @batch) AND state = 'queued'
		UNION ALL
		SELECT * FROM ` + runningJobs + ` running WHERE lane_site = @site OFFSET 0)`
)

// Walking an index by key costs about thirty times more for each row than reading the table in its own order.
// So where fewMatches or less lie among over manyCandidates, it is cheaper to read all and sort.
const fewMatches, manyCandidates = 30 * listWindow, 20_000

// jobSource chooses where to read a query's next jobs. The tallies know how many there are, which the planner can only guess.
func (s *Reports) jobSource(ctx context.Context, q JobQuery) (source string, ids []jobs.ID, err error) {
	if q.State == jobs.Running {
		return runningJobs, nil, nil
	}
	var matches, candidates, onSite int64
	err = s.db.Engine.QueryRow(ctx, `
		SELECT coalesce(sum(n) FILTER (WHERE `+filters+`), 0), coalesce(sum(n), 0),
		       (SELECT coalesce(sum(queued), 0) FROM fetchmill.lane WHERE site = @site AND batch_id = @batch)
		FROM fetchmill.tally WHERE batch_id = @batch AND `+q.candidates(), q.args()).Scan(&matches, &candidates, &onSite)
	switch queued := q.State == jobs.Queued; {
	case candidates <= manyCandidates:
	case matches == 0:
		return jobsByID, nil, err
	case queued && matches <= fewMatches:
		return queuedJobs, nil, err
	case q.Site != "" && s.isRareSite(ctx, q):
		return jobsOnSite, nil, err
	case matches <= fewMatches, queued && q.Site != "" && onSite <= fewMatches:
		ids, err = s.scanJobs(ctx, q)
		return jobsByID, ids, err
	}
	return jobsByKey, nil, err
}

// isRareSite judges by the next few thousand jobs, since no tally counts sites.
func (s *Reports) isRareSite(ctx context.Context, q JobQuery) (rare bool) {
	_ = s.db.Engine.QueryRow(ctx, `
		SELECT count(*) = 3000 AND count(*) FILTER (WHERE site = @site) < 30
		FROM (SELECT site FROM fetchmill.job WHERE batch_id = @batch AND key > @after ORDER BY key LIMIT 3000) next`,
		q.args()).Scan(&rare) // the listing's own query reports an error
	return rare
}

// scanJobs finds a query's next jobs by reading all candidates in the order of the table.
func (s *Reports) scanJobs(ctx context.Context, q JobQuery) (ids []jobs.ID, err error) {
	var steps pgx.Batch // one transaction
	steps.Queue(`SELECT set_config('enable_indexscan', 'off', true), set_config('plan_cache_mode', 'force_custom_plan', true)`)
	steps.Queue(`SELECT array_agg(id) FROM (SELECT id FROM fetchmill.job WHERE `+q.matching()+` ORDER BY key LIMIT @window) found`, q.args()).
		QueryRow(func(row pgx.Row) error { return row.Scan(&ids) })
	err = s.db.Reads.SendBatch(ctx, &steps).Close()
	return ids, err
}

// BatchCount is how many of a batch's jobs a query selects.
type BatchCount struct {
	ID   jobs.BatchID
	Name string
	Jobs int64
}

// CountJobs counts from the tallies, and so heeds neither Site nor After. With no Batch it looks at all that are older than
// before, unless that is zero. The newest comes first. A batch with no such job is left out, unless the query takes all jobs.
func (s *Reports) CountJobs(ctx context.Context, q JobQuery, before jobs.BatchID, limit int) ([]BatchCount, error) {
	args := q.args()
	args["before"], args["limit"], args["all"] = before, limit, q == JobQuery{Batch: q.Batch}
	return postgres.Collect[BatchCount](ctx, s.db.Engine, `
		WITH running AS MATERIALIZED (
			SELECT batch_id, error, tier, change, partial_reason, count(*) AS n FROM fetchmill.job WHERE state = 'running' GROUP BY 1, 2, 3, 4, 5
		)
		SELECT id, name, coalesce(n, 0) FROM fetchmill.batch b, LATERAL (
			SELECT sum(n) AS n FROM (
				SELECT state, error, tier, change, partial_reason, n FROM fetchmill.tally WHERE batch_id = b.id
				UNION ALL -- the tallies have running jobs as queued
				SELECT state, error, tier, change, partial_reason, n * sign
				FROM running, (VALUES ('running', 1), ('queued', -1)) AS move (state, sign) WHERE batch_id = b.id
			) own WHERE `+filters+`) counted
		WHERE @batch IN (0, id) AND (@before = 0 OR id < @before) AND (@all OR n > 0) ORDER BY id DESC LIMIT @limit`, args)
}

// CountMatches counts, up to a limit, the pages that have any word of a search query.
func (s *Reports) CountMatches(ctx context.Context, query string, limit int) (n int64, err error) {
	err = s.db.Reads.QueryRow(ctx, `SELECT count(*) FROM public.search($1, max_results => $2, match => 'any')`, jobs.CleanText(query), limit).Scan(&n)
	return n, err
}
